"""How well a regression's predictions fit, on the training rows or on others."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array, List, RError, codes_of, fitted_model, is_factor
from rlike_regression.fitting.families import Family, Outcome


def observed_numbers(model: List, rows: List) -> Array:
    """The response of new rows, where a class is its position among the levels: 0, 1 and so on."""
    y = fitted_model(model).observed(rows)
    return np.where(y.is_na(), np.nan, codes_of(y)) if is_factor(y) else y.data


def r_square(family: Family, outcome: Outcome, mu: Array) -> float:
    """The share of the deviance about the mean that is explained. For a logit it is McFadden's."""
    with np.errstate(all="ignore"):
        total = family.null_deviance(outcome)
        return 1 - family.deviance(outcome, mu) / total if total > 0 else math.nan


def validation_table(validation: object) -> List:
    if not isinstance(validation, List) or not validation.inherits("data.frame"):
        hint = "Fit the model to the training rows, and pass the others: validation = d[-train, ]."
        raise RError("'validation' must be a data frame", hint=hint)
    return validation
