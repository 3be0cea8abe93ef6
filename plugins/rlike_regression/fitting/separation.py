"""Why a logit or probit gave probabilities of 0 or 1: separation, or merely extreme rows."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    ModelFrame,
    Vector,
    as_double,
    as_factor,
    codes_of,
    levels_of,
    note,
)
from rlike_regression.fitting.families import Outcome
from rlike_regression.fitting.irls import GlmFit
from rlike_regression.fitting.responses import is_categorical

_SUSPICIOUS = 1e-6  # separation often converges this near to 0 or 1, with no warning from R
_SAMPLE = 500

_CONSEQUENCE = (
    "No finite coefficient fits best, so the large estimates and their standard errors and"
    " p-values mean nothing."
)


def explain_extreme_fit(frame: ModelFrame, outcome: Outcome, fit: GlmFit, certain: int) -> None:
    """Give a Note, if one is due. `certain` counts the rows that R's warning is about."""
    if fit.mu.min() > _SUSPICIOUS and fit.mu.max() < 1 - _SUSPICIOUS:
        return
    y, eta, response = outcome.y, fit.eta, frame.response_name
    if not outcome.weights.all():
        used = np.flatnonzero(outcome.weights)
        y, eta, frame = y[used], eta[used], frame.take(used)
    if len(y) == 0 or y.min() == y.max():
        note(f"{response} has the same value in every row used, so there is nothing to predict.")
        return
    causes = (_separates(name, column, y, response) for name, column in frame.predictors.items())
    if cause := next(filter(None, causes), None):
        note(f"{cause} {_CONSEQUENCE} Drop that predictor, merge its levels, or get more data.")
    elif _splits(eta, y):
        note(f"Together the predictors separate {response} perfectly. {_CONSEQUENCE} Use fewer.")
    elif certain:
        rows = "1 row is" if certain == 1 else f"{certain} rows are"
        note(
            f"No single predictor separates {response}; {rows} merely extreme, with a probability"
            " that rounds to 0 or 1. If the standard errors look ordinary, the fit is sound."
        )


def _separates(name: str, column: Vector, y: Array, response: str) -> str | None:
    if len(column) != len(y):
        return None
    if not is_categorical(column):
        if not _splits(as_double(column).data, y):
            return None
        return f"{name} separates {response}: the outcomes lie on either side of a cut-off."
    factor = as_factor(column)
    codes = codes_of(factor)
    seen = np.flatnonzero(np.bincount(codes))
    shares = np.bincount(codes, y)[seen] / np.bincount(codes)[seen]
    pure = seen[(shares == 0) | (shares == 1)]
    if len(pure) == 0:
        return None
    level = levels_of(factor)[pure[0]]
    return f"{name} separates {response}: every row where it is '{level}' has the same outcome."


def _splits(x: Array, y: Array) -> bool:
    """Whether a cut-off on x leaves no successes on one side and no failures on the other."""
    # Where the outcomes overlap in the first rows they overlap in all, which settles most cases.
    return _apart(x[:_SAMPLE], y[:_SAMPLE]) and _apart(x, y) and bool(x.min() < x.max())


def _apart(x: Array, y: Array) -> bool:
    successes, failures = x[y > 0], x[y < 1]
    return bool(
        successes.min(initial=np.inf) >= failures.max(initial=-np.inf)
        or failures.min(initial=np.inf) >= successes.max(initial=-np.inf)
    )
