"""Reading the left side of a formula as the numbers that a family expects."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Logical,
    Mask,
    ModelFrame,
    RError,
    Unsupported,
    Value,
    as_double,
    as_factor,
    codes_of,
    format_number,
    is_factor,
    is_text,
    levels_of,
    note,
    parse_number,
    require_weights,
    warn,
)
from rlike_regression.fitting.families import (
    BINOMIAL,
    POISSON,
    Family,
    Outcome,
    is_whole,
)

_OUT_OF_RANGE = "y values must be 0 <= y <= 1"


def is_categorical(column: Value) -> bool:
    return is_text(column) or isinstance(column, Logical)


def numeric_response(frame: ModelFrame) -> Array:
    response, name = frame.response, frame.response_name
    if len(response) != frame.size:
        raise Unsupported(
            "rlike fits one response at a time",
            hint="Successes and failures in cbind() need glm() with family = binomial.",
        )
    if not is_text(response):
        return as_double(response).data
    labels = Character(levels_of(as_factor(response)))
    not_numbers = [label for label in labels.tolist() if parse_number(label) is None]
    if isinstance(response, Character) and not not_numbers:
        return as_double(response).data
    if len(labels) == 2:
        advice = "For a yes-or-no outcome, use glm() with family = binomial on a factor or 0/1."
    elif not_numbers:
        advice = f"It holds '{not_numbers[0]}', and a regression needs numbers."
    else:
        advice = f"For its numbers, use as.numeric(as.character({name}))."
    kind = "a factor" if is_factor(response) else "text"
    raise RError("NA/NaN/Inf in 'y'", hint=f"{name} is {kind}. {advice}")


def outcome_of(frame: ModelFrame, family: Family) -> Outcome:
    weights = frame.weights
    require_weights(weights, frame.size, "negative weights not allowed")
    weights = np.ones(frame.size) if weights is None else weights
    if family.variance is BINOMIAL:
        return _binomial_outcome(frame, weights, warns=family.name == "binomial")
    y = numeric_response(frame)
    if family.variance is POISSON:
        label = "quasiPoisson" if family.has_dispersion else "Poisson"
        _refuse(y < 0, y, frame, f"negative values not allowed for the '{label}' family")
    elif family.name == "Gamma":
        _refuse(y <= 0, y, frame, "non-positive values not allowed for the 'Gamma' family")
    elif family.name == "inverse.gaussian":
        _refuse(
            y <= 0, y, frame, "positive values only are allowed for the 'inverse.gaussian' family"
        )
    if family.name == "poisson" and not is_whole(y, 1e-7):
        warn(f"non-integer x = {y[y != y.round()][0]:f}")
    return Outcome(y, weights)


def _refuse(wrong: Mask, y: Array, frame: ModelFrame, message: str, advice: str = "") -> None:
    if wrong.any():
        row = int(wrong.argmax())
        found = f"{frame.response_name} is {format_number(y[row])} in row {frame.rows.data[row]}."
        raise RError(message, hint=found + advice)


def _binomial_outcome(frame: ModelFrame, weights: Array, warns: bool) -> Outcome:
    response, name = frame.response, frame.response_name
    if is_factor(response):
        levels = levels_of(response)
        if len(levels) > 2:
            note(
                f"{name} has {len(levels)} levels, and a binomial model has two outcomes:"
                f" '{levels[0]}' counts as 0 and all the others as 1. multinom() keeps them apart."
            )
        return Outcome(np.where(response.is_na(), np.nan, codes_of(response) > 0), weights)
    if isinstance(response, Character):
        last = levels_of(as_factor(response))[-1]
        hint = f'{name} is text. Make it a factor, factor({name}), or 0/1: {name} == "{last}".'
        raise RError(_OUT_OF_RANGE, hint=hint)
    y = as_double(response).data
    if len(y) != frame.size:
        return _counted_outcome(as_double(response).array, weights, warns)
    advice = f" Recode it as 0 and 1, or use factor({name}) if it has two values."
    _refuse(((y < 0) | (y > 1)) & (weights > 0), y, frame, _OUT_OF_RANGE, advice)
    may_be_shares = isinstance(response, Double) or frame.weights is not None
    if warns and may_be_shares and not is_whole(weights * y, 1e-3):
        warn("non-integer #successes in a binomial glm!")
    return Outcome(y if frame.weights is None else np.where(weights == 0, 0, y), weights)


def _counted_outcome(counts: Array, weights: Array, warns: bool) -> Outcome:
    if counts.shape[1] != 2:
        raise RError(
            "for the 'binomial' family, y must be a vector of 0 and 1's\nor a 2 column matrix"
            " where col 1 is no. successes and col 2 is no. failures"
        )
    if (counts < 0).any():
        hint = "Write cbind(successes, failures), where failures = trials - successes."
        raise RError("negative counts are not allowed in a binomial glm", hint=hint)
    if warns and not is_whole(counts, 1e-3):
        warn("non-integer counts in a binomial glm!")
    trials = counts.sum(axis=1)
    return Outcome(counts[:, 0] / np.where(trials == 0, 1, trials), weights * trials, trials)
