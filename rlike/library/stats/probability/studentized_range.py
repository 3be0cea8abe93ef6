"""The distribution of the range of several means, in units of their estimated standard error."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.calculus.root_finding import find_root, widened
from rlike.library.stats.probability.distributions import elementwise
from rlike.runtime import builtin
from rlike.values import Array, Value

_ARGUMENTS = "nmeans, df, nranges = 1, lower.tail = TRUE, log.p = FALSE"


def range_probability(q: float, means: float, df: float, ranges: float = 1) -> float:
    """As `ptukey`: average the normal range's distribution over the estimate of the scale."""
    if not (means >= 2 and df >= 2 and ranges >= 1) or np.isnan(q):
        return np.nan
    if not 0 < q < np.inf:
        return float(q > 0)
    scales, weights = _scales(df)
    z, widths = _quadrature(-9, 9, 8)
    within = special.ndtr(z) - special.ndtr(z - q * scales[:, None])
    normal = means * within ** (means - 1) @ (widths * np.exp(-z * z / 2) / np.sqrt(2 * np.pi))
    return min(float(normal**ranges @ weights), 1.0)


def range_quantile(p: float, means: float, df: float, ranges: float = 1) -> float:
    """As `qtukey`."""
    if not (means >= 2 and df >= 2 and ranges >= 1 and 0 <= p <= 1):
        return np.nan
    if p in (0, 1):
        return np.inf if p else 0.0

    def excess(q: float) -> float:
        return range_probability(q, means, df, ranges) - p

    lower, upper, _ = widened(excess, 0, 8, direction=1)
    return find_root(excess, lower, upper, 1e-11).x


def _scales(df: float) -> tuple[Array, Array]:
    """Points and weights for integrating over the ratio of the estimated scale to the true one."""
    if df > 25000:
        return np.ones(1), np.ones(1)
    ends = special.gammaincinv(df / 2, 1e-16), special.gammainccinv(df / 2, 1e-16)
    low, high = np.log(np.array(ends) * 2 / df) / 2
    logs, widths = _quadrature(low, high, 6 if df > 10 else 16)
    weights = widths * np.exp(df * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum()


def _quadrature(low: float, high: float, panels: int) -> tuple[Array, Array]:
    nodes, weights = _gauss_legendre()
    half = (high - low) / panels / 2
    centres = low + half * np.arange(1, 2 * panels, 2)
    return np.add.outer(centres, half * nodes).ravel(), np.tile(half * weights, panels)


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(20)


def _each(function: Callable[..., float], *arrays: Array) -> Array:
    return np.array([function(*case) for case in np.broadcast(*arrays)])


@builtin(f"ptukey(q, {_ARGUMENTS})")
def ptukey(
    q: Value, nmeans: Value, df: Value, nranges: Value, lower_tail: bool, log_p: bool
) -> Value:
    """The probability that the studentized range, as in Tukey's comparisons, is q or less."""

    def compute(q: Array, **shape: Array) -> Array:
        p = _each(range_probability, q, *shape.values())
        p = p if lower_tail else 1 - p
        return np.log(p) if log_p else p

    return elementwise(q, {"nmeans": nmeans, "df": df, "nranges": nranges}, compute)


@builtin(f"qtukey(p, {_ARGUMENTS})")
def qtukey(
    p: Value, nmeans: Value, df: Value, nranges: Value, lower_tail: bool, log_p: bool
) -> Value:
    """The studentized range that has probability p at or below it."""

    def compute(p: Array, **shape: Array) -> Array:
        p = np.exp(p) if log_p else p
        return _each(range_quantile, p if lower_tail else 1 - p, *shape.values())

    return elementwise(p, {"nmeans": nmeans, "df": df, "nranges": nranges}, compute)
