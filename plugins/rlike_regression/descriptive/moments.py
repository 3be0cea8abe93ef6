"""The statistics that `numSummary`, `describe` and `skewness` share. Too few values give NA."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import NA_REAL, Array, quantiles


def mean(x: Array) -> float:
    if len(x) == 0:
        return math.nan
    first = x.mean(dtype=np.longdouble)
    return float(first + (x - first).mean())


def standard_deviation(x: Array) -> float:
    return float(x.std(ddof=1)) if len(x) > 1 else NA_REAL


def standard_error(x: Array) -> float:
    return standard_deviation(x) / math.sqrt(len(x)) if len(x) > 1 else NA_REAL


def quantile(x: Array, share: float) -> float:
    return NA_REAL if np.isnan(x).any() else float(quantiles(x, [share])[0])


def interquartile_range(x: Array) -> float:
    return quantile(x, 0.75) - quantile(x, 0.25)


def _standardised_moment(x: Array, order: int) -> float:
    deviations = x - x.mean()
    squares = deviations * deviations
    return float(
        (squares * (deviations if order == 3 else squares)).mean() / squares.mean() ** (order / 2)
    )


def skewness(x: Array, kind: int) -> float:
    """By one of the three definitions in Joanes and Gill (1998)."""
    n = len(x)
    if n < 2 + (kind == 2):
        return NA_REAL
    plain = _standardised_moment(x, 3)
    if kind == 2:
        return plain * math.sqrt(n * (n - 1)) / (n - 2)
    return plain * math.pow(1 - 1 / n, 1.5) if kind == 3 else plain


def kurtosis(x: Array, kind: int) -> float:
    """The excess over a normal distribution's, likewise."""
    n = len(x)
    if n < 2 + 2 * (kind == 2):
        return NA_REAL
    plain = _standardised_moment(x, 4)
    if kind == 2:
        return ((n + 1) * (plain - 3) + 6) * (n - 1) / ((n - 2) * (n - 3))
    return plain * (1 - 1 / n) ** 2 - 3 if kind == 3 else plain - 3
