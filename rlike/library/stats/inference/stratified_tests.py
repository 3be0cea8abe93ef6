"""The Mantel-Haenszel test of a table in strata."""

from __future__ import annotations

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.inference.arguments import supplied
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.records import amended, label
from rlike.runtime import builtin, call
from rlike.values import Array, List, Promise, RError, as_double


@builtin(
    f"mantelhaen.test(x, y = NULL, z = NULL, {ALTERNATIVE}, correct = TRUE, exact = FALSE,"
    " conf.level = 0.95)"
)
def mantel_haenszel(
    x: Promise,
    y: Promise | None,
    z: Promise | None,
    alternative: Alternative,
    correct: bool,
    conf_level: float,
) -> List:
    """Whether two factors are related within the strata of a third."""
    given = [argument for argument in map(supplied, (x, y, z)) if argument]
    table = call("table", *(a.value() for a in given)) if len(given) > 1 else x.value()
    counts = as_double(table).array
    if counts.ndim != 3:
        raise RError("'x' must be a 3-dimensional array")
    if np.isnan(counts).any():
        raise RError("NAs are not allowed")
    if (counts.sum(axis=(0, 1)) < 2).any():
        raise RError("sample size in each stratum must be > 1")
    strata = map(_departure, np.moveaxis(counts, 2, 0))
    excess, variance = (np.sum(parts, axis=0) for parts in zip(*strata, strict=True))
    if counts.shape[:2] == (2, 2):
        result = _two_by_two(excess.item(), variance.item(), alternative, correct)
        return _with_odds_ratio(result, counts, alternative, conf_level, label(*given))
    statistic = float(excess @ np.linalg.lstsq(variance, excess)[0])
    return htest(
        statistic={"Cochran-Mantel-Haenszel M^2": statistic},
        parameter={"df": float(len(excess))},
        p_value=float(special.chdtrc(len(excess), statistic)),
        method="Cochran-Mantel-Haenszel test",
        data_name=label(*given),
    )


def _departure(table: Array) -> tuple[Array, Array]:
    """How far a stratum's free cells are from independence, and the covariance of that."""
    total, rows, columns = table.sum(), table.sum(axis=1)[:-1], table.sum(axis=0)[:-1]
    spreads = (total * np.diag(margin) - np.outer(margin, margin) for margin in (rows, columns))
    excess = table[:-1, :-1] - np.outer(rows, columns) / total
    return excess.ravel(), np.kron(*spreads) / (total**2 * (total - 1))


def _two_by_two(excess: float, variance: float, alternative: str, correct: bool) -> List:
    correction = 0.5 if correct and abs(excess) >= 0.5 else 0
    z = np.sign(excess) * (abs(excess) - correction) / np.sqrt(variance)
    corrected = "with" if correction else "without"
    return htest(
        statistic={"Mantel-Haenszel X-squared": z * z},
        parameter={"df": 1.0},
        p_value=sided(alternative, special.ndtr(z), special.ndtr(-z)),
        alternative=alternative,
        method=f"Mantel-Haenszel chi-squared test {corrected} continuity correction",
    )


def _with_odds_ratio(test: List, counts: Array, alternative: str, level: float, name: str) -> List:
    """The interval is that of Robins, Breslow and Greenland (1986)."""
    (a, b), (c, d) = counts
    n = a + b + c + d
    agree, differ, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
    r, s = agree.sum(), differ.sum()
    variance = (p @ agree / r**2 + (p @ differ + q @ agree) / (r * s) + q @ differ / s**2) / 2
    below, above = tail_areas(alternative, level)
    low, high = r / s * np.exp(special.ndtri(np.array([below, 1 - above])) * np.sqrt(variance))
    return amended(
        test,
        conf_int=interval(low, high, level),
        estimate={"common odds ratio": r / s},
        null_value={"common odds ratio": 1.0},
        data_name=name,
    )
