"""Tests that two variables are uncorrelated."""

from __future__ import annotations

import math
from itertools import permutations

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.covariance import Method, correlations, kendall_score
from rlike.library.stats.inference.arguments import complete_pairs, note_ignored
from rlike.library.stats.inference.formula_methods import (
    FORMULA_ARGUMENTS,
    formula_columns,
    run_default,
)
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.inference.mean_tests import t_p_value
from rlike.library.stats.records import amended, label
from rlike.library.stats.samples import midranks, numbers_of
from rlike.runtime import LazyDots, builtin
from rlike.values import NA_REAL, Array, Promise, RError, Value, warn

_TIES = "Cannot compute exact p-value with ties"
_MOST_EXACT_SPEARMAN = 1290  # in R, whose n^3 must fit an integer
_MOST_EXACT_KENDALL = 1000
_Findings = dict[str, object]


@builtin(
    f'cor.test(x, y, {ALTERNATIVE}, method = c("pearson", "kendall", "spearman"), exact = NULL,'
    " conf.level = 0.95, continuity = FALSE, ...)",
    generic=True,
)
def cor_test(
    x: Promise,
    y: Promise,
    alternative: Alternative,
    method: Method,
    exact: bool | None,
    conf_level: float,
    continuity: bool,
    dots: LazyDots,
) -> Value:
    """The test that the correlation of two variables is zero.

    Example:
        cor.test(mtcars$mpg, mtcars$wt)
    """
    note_ignored(dots)
    a, b = complete_pairs(
        numbers_of(x.value(), "'x' must be a numeric vector"),
        numbers_of(y.value(), "'y' must be a numeric vector"),
        "'x' and 'y' must have the same length",
    )
    if len(a) < (3 if method == "pearson" else 2):
        raise RError("not enough finite observations")
    if method == "pearson":
        title, findings = "Pearson's product-moment correlation", _pearson(a, b, alternative)
    elif method == "spearman":
        title = "Spearman's rank correlation rho"
        findings = _spearman(a, b, alternative, exact is not False, continuity)
    else:
        title = "Kendall's rank correlation tau"
        findings = _kendall(a, b, alternative, len(a) < 50 if exact is None else exact, continuity)
    result = htest(**findings, alternative=alternative, method=title, data_name=label(x, y))
    if method != "pearson" or len(a) == 3:
        return result
    reach = special.ndtri(tail_areas(alternative, conf_level)) / math.sqrt(len(a) - 3) * [1, -1]
    z = np.arctanh(correlations(a[:, None], b[:, None]).item())
    low, high = np.tanh(np.where(np.isinf(reach), reach, z + reach))
    return amended(result, conf_int=interval(low, high, conf_level))


@builtin("cor.test.formula" + FORMULA_ARGUMENTS)
def cor_test_formula(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    dots: LazyDots,
) -> Value:
    """The correlation test, for ~ x + y."""
    columns = formula_columns(formula, data, subset, na_action)
    if len(formula) != 2 or len(columns) != 2:
        raise RError("'formula' missing or invalid", hint="Write it as ~ x + y.")
    return run_default("cor.test", list(columns.values()), dots, " and ".join(columns))


def _correlation(x: Array, y: Array) -> float:
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        warn("the standard deviation is zero")
        return np.float64(NA_REAL)
    return np.float64(correlations(x[:, None], y[:, None]).item())


def _t_of(r: float, n: int) -> float:
    return float(np.sqrt(n - 2) * r / np.sqrt(1 - r * r))


def _pearson(x: Array, y: Array, alternative: str) -> _Findings:
    r, n = _correlation(x, y), len(x)
    return {
        "statistic": {"t": _t_of(r, n)},
        "parameter": {"df": n - 2},
        "p_value": t_p_value(_t_of(r, n), n - 2, alternative),
        "estimate": {"cor": r},
        "null_value": {"correlation": 0.0},
    }


def _rank_findings(statistic: dict[str, float], p: float, name: str, estimate: float) -> _Findings:
    return {
        "statistic": statistic,
        "parameter": None,
        "p_value": p,
        "estimate": {name: estimate},
        "null_value": {name: 0.0},
    }


def _spearman(x: Array, y: Array, alternative: str, exact: bool, continuity: bool) -> _Findings:
    first, second, n = midranks(x), midranks(y), len(x)
    rho, mean = _correlation(first.ranks, second.ranks), (n**3 - n) / 6
    s = mean * (1 - rho)
    if exact and (first.tied or second.tied):
        warn(_TIES)
    if exact and not (first.tied or second.tied) and n <= _MOST_EXACT_SPEARMAN:
        # S is symmetric about its mean, and is large when the correlation is negative.
        p = sided(alternative, _spearman_tail(round(s), n), _spearman_tail(2 * mean - round(s), n))
    else:
        p = t_p_value(_t_of(1 - s / (mean + continuity), n), n - 2, alternative)
    return _rank_findings({"S": s}, p, "rho", rho)


def _spearman_tail(s: float, n: int) -> float:
    """The probability of S >= s: by enumeration, or by Best and Roberts's (1975) AS 89."""
    if n <= 9:
        orders = np.fromiter(permutations(range(n)), (np.int8, n), math.factorial(n))
        return float((((orders - np.arange(n, dtype=np.int8)) ** 2).sum(axis=1) >= s).mean())
    if s <= 0:
        return 1.0
    b, x = 1 / n, (6 * (s - 1) / (n**3 - n) - 1) * math.sqrt(n - 1)
    terms = [
        0.2274 + b * (0.2531 + 0.1745 * b),
        -0.0758 + b * (0.1033 + 0.3932 * b),
        -b * (0.0879 + 0.0151 * b),
        b * (0.0072 - 0.0831 * b),
        b * b * 0.0131,
        -b * b * 0.00046,
    ]
    edgeworth = x * b * np.polyval(terms[::-1], x * x) * math.exp(-x * x / 2)
    return float(np.clip(special.ndtr(-x) + edgeworth, 0, 1))


def _kendall(x: Array, y: Array, alternative: str, exact: bool, continuity: bool) -> _Findings:
    n, score = len(x), kendall_score(x, y)
    t, u = midranks(x).ties, midranks(y).ties
    pairs, tied = n * (n - 1) / 2, len(t) < n or len(u) < n
    t_pairs, u_pairs = t * (t - 1), u * (u - 1)
    tau = score / np.sqrt((pairs - t_pairs.sum() / 2) * (pairs - u_pairs.sum() / 2))
    if exact and not tied:
        if n > _MOST_EXACT_KENDALL:
            raise RError("too many observations for an exact test", hint="Leave out exact = TRUE.")
        masses, concordant = np.ones(1), round((score + pairs) / 2)
        for size in range(2, n + 1):
            masses = np.convolve(masses, np.full(size, 1 / size))
        p = sided(alternative, masses[: concordant + 1].sum(), masses[concordant:].sum())
        return _rank_findings({"T": float(concordant)}, p, "tau", tau)
    if exact:
        warn(_TIES)
    spread = (2 * pairs * (2 * n + 5) - t_pairs @ (2 * t + 5) - u_pairs @ (2 * u + 5)) / 18
    spread += t_pairs.sum() * u_pairs.sum() / (4 * pairs)
    spread += (t_pairs @ (t - 2)) * (u_pairs @ (u - 2)) / (18 * pairs * (n - 2))
    z = (score - continuity * np.sign(score)) / np.sqrt(spread)
    p = sided(alternative, special.ndtr(z), special.ndtr(-z))
    return _rank_findings({"z": z}, p, "tau", tau)
