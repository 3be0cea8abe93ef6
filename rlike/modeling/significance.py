"""The p-values and critical values that model summaries need. NA gives NA."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.values import NA_REAL, Array

Numbers = Array | float

_WORTH_SCIPY = 5000  # with fewer values, as in a course's probit, its import costs the most


def normal_cdf(z: Array) -> Array:
    if z.size >= _WORTH_SCIPY:
        from scipy.special import ndtr

        return np.asarray(ndtr(z))
    return _each(math.erfc, -z / math.sqrt(2)) / 2


def normal_quantile(p: Array) -> Array:
    if p.size >= _WORTH_SCIPY or not ((p > 0) & (p < 1)).all():
        from scipy.special import ndtri

        return np.asarray(ndtri(p))
    from statistics import NormalDist

    return _each(NormalDist().inv_cdf, p)


def _each(function: Callable[[float], float], values: Array) -> Array:
    return np.fromiter(map(function, values.ravel().tolist()), float).reshape(values.shape)


def two_sided_p(statistics: Array, df: float = math.inf) -> Array:
    """Of t statistics, or of z statistics when `df` is infinite."""
    if df == math.inf:
        p_values = 2 * normal_cdf(-np.abs(statistics))
    else:
        from scipy.special import stdtr

        p_values = 2 * stdtr(df, -np.abs(statistics))
    return np.where(np.isnan(statistics), statistics, p_values)


def t_quantile(probabilities: Array, df: float = math.inf) -> Array:
    if df == math.inf:
        return normal_quantile(np.asarray(probabilities))
    from scipy.special import stdtrit

    return np.asarray(stdtrit(df, probabilities))


def chi_square_p(statistics: Numbers, df: Numbers) -> Array:
    from scipy.special import chdtrc

    return _where_defined(chdtrc(df, statistics), statistics, df)


def f_p_value(statistics: Numbers, df: Numbers, residual_df: Numbers) -> Array:
    from scipy.special import fdtrc

    if np.all(residual_df == math.inf):
        return chi_square_p(statistics * df, df)
    return _where_defined(fdtrc(df, residual_df, statistics), statistics, df)


def _where_defined(p_values: Array, statistics: Numbers, df: Numbers) -> Array:
    return np.where(np.greater_equal(statistics, 0) & np.greater(df, 0), p_values, NA_REAL)
