"""The p-values and critical values that model summaries need. NA gives NA."""

from __future__ import annotations

import math

import numpy as np

from rlike.values import NA_REAL, Array

Numbers = Array | float


def two_sided_p(statistics: Array, df: float = math.inf) -> Array:
    """Of t statistics, or of z statistics when `df` is infinite."""
    if df == math.inf:  # spares a logit's summary the import of scipy
        p_values = np.array([math.erfc(abs(z) / math.sqrt(2)) for z in statistics.tolist()])
    else:
        from scipy.special import stdtr

        p_values = 2 * stdtr(df, -np.abs(statistics))
    return np.where(np.isnan(statistics), statistics, p_values)


def t_quantile(probabilities: Array, df: float = math.inf) -> Array:
    from scipy.special import ndtri, stdtrit

    return np.asarray(ndtri(probabilities) if df == math.inf else stdtrit(df, probabilities))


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
