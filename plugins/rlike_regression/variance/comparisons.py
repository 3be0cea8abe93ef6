"""The tests that compare a model with a larger one, which `anova`, `drop1` and `add1` share."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Logical,
    RError,
    Value,
    least_squares,
    match_choice,
    warn,
)
from rlike_regression.model import Regression


def chosen_test(test: Value | None, choices: list[str], usual: str = "none") -> str:
    """The name of a test. "LRT" is another name for "Chisq", and FALSE for "none"."""
    if isinstance(test, Logical) and not test.is_true().any():
        return "none"
    name = match_choice(test, choices) if isinstance(test, Character) else usual
    return "Chisq" if name == "LRT" else name


def require_same_size(sizes: list[int]) -> None:
    if len(set(sizes)) > 1:
        raise RError(
            "models were not all fitted to the same size of dataset",
            hint=f"They used {' and '.join(map(str, sizes))} rows. If missing values are the cause,"
            " fit them all to the same complete rows: see na.omit().",
        )


def differences(values: Array) -> Array:
    """How much each value falls from the one before, with NaN for the first."""
    return np.append(np.nan, values[:-1] - values[1:])


def score_statistic(x: Array, residuals: Array, weights: Array) -> float:
    """Rao's: how much of a smaller model's working residuals the larger design explains."""
    return float((least_squares(x, residuals, weights).effects ** 2).sum())


def warn_if_perfect(model: Regression, message: str) -> None:
    if model.deviance < 1e-10 * (model.working_weights @ model.fitted**2):
        warn(message)
