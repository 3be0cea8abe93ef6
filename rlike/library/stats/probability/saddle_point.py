"""Binomial and Poisson probabilities by Loader's (2000) saddle-point expansion.

A difference of log-factorials loses digits as the counts grow, and this does not. The counts need
not be whole, so the gamma, beta and related densities are built on it too.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from rlike.library.stats import special
from rlike.values import Array

LOG_TWO_PI = 1.8378770664093456  # math.log(2 * math.pi) is one bit short
_TABULATED = 15


def log_binomial(x: Array, n: Array, p: Array, q: Array) -> Array:
    """The log probability of `x` successes in `n` trials, where `q` is `1 - p`."""
    errors = _stirling_error(n) - _stirling_error(x) - _stirling_error(n - x)
    exponent = errors - _deviance(x, n * p) - _deviance(n - x, n * q)
    inner = exponent - 0.5 * (LOG_TWO_PI + np.log(x) + np.log1p(-x / n))
    none, every = (n * np.where(a > b, np.log1p(-b), np.log(a)) for a, b in ((q, p), (p, q)))
    cases = [(x < 0) | (x > n), n == 0, x == 0, x == n, (p == 0) | (q == 0)]
    return np.select(cases, [-np.inf, 0, none, every, -np.inf], inner)


def log_poisson(x: Array, mean: Array) -> Array:
    inner = -0.5 * (LOG_TWO_PI + np.log(x)) - _stirling_error(x) - _deviance(x, mean)
    impossible = (x < 0) | (mean == 0) | np.isinf(mean) | np.isinf(x)
    return np.where(x == 0, -mean, np.where(impossible, -np.inf, inner))


def _stirling_error(n: Array) -> Array:
    """What Stirling's formula misses of `log(n!)`."""
    error = _stirling_series(n)
    small = (n > 0) & (n <= _TABULATED)
    if not small.any():
        return error
    if (n == np.floor(n)).all():
        return np.where(small, _small_errors()[np.where(small, n, 0).astype(int)], error)
    return np.where(
        small, special.gammaln(n + 1) - (n + 0.5) * np.log(n) + n - LOG_TWO_PI / 2, error
    )


def _stirling_series(n: Array) -> Array:
    square = n * n
    tail = 1 / 1680 - (1 / 1188 - (691 / 360360 - 1 / 156 / square) / square) / square
    return np.asarray((1 / 12 - (1 / 360 - (1 / 1260 - tail / square) / square) / square) / n)


@cache
def _small_errors() -> Array:
    """Each error exceeds the next by a quickly converging series, which loses no digits."""
    last = float(_stirling_series(np.array(40.0)))
    steps = [[1 / (k * (2 * n + 1) ** (k - 1)) for k in range(3, 43, 2)] for n in range(1, 40)]
    tails = ([last, *(term for step in steps[n:] for term in step)] for n in range(_TABULATED))
    return np.array([0, *map(math.fsum, tails)])


def _deviance(x: Array, mean: Array) -> Array:
    """`x log(x / mean) + mean - x`, by a series where its terms would cancel."""
    v = (x - mean) / (x + mean)
    series, term = (x - mean) * v, 2 * x * v
    for odd in range(3, 21, 2):
        term = term * (v * v)
        series = series + term / odd
    ratio = np.log(x / mean)
    direct = np.where(x > mean, x * (ratio - 1) + mean, x * ratio + mean - x)
    return np.asarray(np.where(np.abs(v) < 0.1, series, direct))
