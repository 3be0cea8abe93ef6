"""e1071's measures of a distribution's shape."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.plugin.api import NA_REAL, Array, RError, Value, builtin, numbers_of
from rlike_regression.descriptive import moments

R_PACKAGE = "e1071"


def _measured(measure: Callable[[Array, int], float], x: Value, na_rm: bool, kind: int) -> float:
    if kind not in (1, 2, 3):
        raise RError("Invalid 'type' argument.")
    data = numbers_of(x, "'x' must be numeric")
    missing = np.isnan(data)
    return NA_REAL if missing.any() and not na_rm else measure(data[~missing], kind)


@builtin("skewness(x, na.rm = FALSE, type = 3)")
def skewness(x: Value, na_rm: bool, type_: int) -> float:
    """Positive when the longer tail is to the right. `type = 2` is Excel's SKEW.

    Example:
        c(skewness(mtcars$hp), kurtosis(mtcars$hp))
    """
    return _measured(moments.skewness, x, na_rm, type_)


@builtin("kurtosis(x, na.rm = FALSE, type = 3)")
def kurtosis(x: Value, na_rm: bool, type_: int) -> float:
    """Positive when the tails are heavier than a normal's. `type = 2` is Excel's KURT."""
    return _measured(moments.kurtosis, x, na_rm, type_)
