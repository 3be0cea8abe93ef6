"""Tests of a distribution's shape: Shapiro-Wilk and Kolmogorov-Smirnov."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.inference.arguments import observations
from rlike.library.stats.inference.htest import ALTERNATIVE, Alternative, htest
from rlike.library.stats.location import plotting_positions
from rlike.library.stats.probability.inverse_normal import inverse_normal
from rlike.library.stats.records import label
from rlike.library.stats.samples import is_numeric, numbers_of, without_na
from rlike.runtime import Context, Dots, as_function, builtin, call
from rlike.values import Array, Double, Promise, RError, Value, warn

# Royston's (1992, 1995) polynomials, highest power first.
_END_WEIGHTS = (
    (-2.706056, 4.434685, -2.07119, -0.147981, 0.221157, 0),
    (-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0),
)
_SMALL_SAMPLE = (-6.714e-4, 0.025054, -0.39978, 0.544), (-0.0020322, 0.062767, -0.77857, 1.3822)
_LARGE_SAMPLE = (0.0038915, -0.083751, -0.31082, -1.5861), (0.0030302, -0.082676, -0.4803)


@builtin("shapiro.test(x)")
def shapiro_test(x: Promise) -> Value:
    """The Shapiro-Wilk test of normality. A small p-value says that the data are not normal."""
    data = np.sort(without_na(numbers_of(x.value(), "is.numeric(x) is not TRUE")))
    if not 3 <= len(data) <= 5000:
        hint = f"There are {len(data)} values. For many, look at qqnorm() or test a sample."
        raise RError("sample size must be between 3 and 5000", hint=hint)
    if data[0] == data[-1]:
        raise RError("all 'x' values are identical")
    centred = data - data.mean()
    w = min(float((_shapiro_weights(len(data)) @ centred) ** 2 / (centred @ centred)), 1.0)
    return htest(
        statistic={"W": w},
        p_value=_shapiro_p_value(w, len(data)),
        method="Shapiro-Wilk normality test",
        data_name=label(x),
    )


def _shapiro_weights(n: int) -> Array:
    scores = inverse_normal(plotting_positions(n, 3 / 8))
    weights = scores / np.linalg.norm(scores)
    if n == 3:
        return np.asarray(weights)
    count = 2 if n > 5 else 1
    ends = weights[: -count - 1 : -1] + [np.polyval(c, n**-0.5) for c in _END_WEIGHTS[:count]]
    inner = weights[count:-count]
    inner = inner * math.sqrt((1 - 2 * ends @ ends) / (inner @ inner))
    return np.concatenate([-ends, inner, ends[::-1]])


def _shapiro_p_value(w: float, n: int) -> float:
    if n == 3:
        return max(0.0, 6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3))
    y = np.log1p(-w)
    if n <= 11:
        y = -np.log(0.459 * n - 2.273 - y)
        mean, log_sd = (np.polyval(c, n) for c in _SMALL_SAMPLE)
    else:
        mean, log_sd = (np.polyval(c, math.log(n)) for c in _LARGE_SAMPLE)
    return math.erfc((y - mean) / math.exp(log_sd) / math.sqrt(2)) / 2


@builtin(
    f"ks.test(x, y, ..., {ALTERNATIVE}, exact = NULL, simulate.p.value = FALSE, B = 2000)",
    generic=True,
)
def ks_test(
    x: Promise,
    y: Promise,
    dots: Dots,
    alternative: Alternative,
    exact: bool | None,
    context: Context,
) -> Value:
    """The Kolmogorov-Smirnov test that x follows a distribution such as "pnorm", or that of y."""
    data = np.sort(observations(x.value()))
    if len(data) == 0:
        raise RError("not enough 'x' data")
    two = is_numeric(y.value())
    if two:
        d, p, exact = _two_samples(data, np.sort(observations(y.value())), alternative, exact)
    else:
        cdf = call(as_function(y.value(), context.env), Double(data), dots)
        d, p, exact = _one_sample(data, observations(cdf), alternative, exact)
    side = "above" if alternative == "greater" else "below"
    claim = f"the CDF of x lies {side} {'that of y' if two else 'the null hypothesis'}"
    return htest(
        statistic={{"two.sided": "D", "greater": "D^+", "less": "D^-"}[alternative]: d},
        p_value=min(max(p, 0.0), 1.0),
        alternative="two-sided" if alternative == "two.sided" else claim,
        method=f"{'Exact' if exact else 'Asymptotic'} {'two' if two else 'one'}-sample"
        " Kolmogorov-Smirnov test",
        data_name=label(x, y if two else None),
        exact=exact,
    )


def _departures(gaps: Array, alternative: str) -> Array:
    return {"greater": gaps, "less": -gaps}.get(alternative, np.abs(gaps))


def _limiting_p_value(d: float, n: float, alternative: str) -> float:
    if alternative == "two.sided":
        return float(special.kolmogorov(d * math.sqrt(n)))
    return math.exp(-2 * n * d * d)


def _one_sample(
    data: Array, cdf: Array, alternative: str, exact: bool | None
) -> tuple[float, float, bool]:
    n, tied = len(data), bool((data[1:] == data[:-1]).any())
    if len(cdf) != n:
        raise RError("'y' must give one probability for each value of 'x'")
    if tied:
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    steps = np.arange(n + 1) / n
    d = float(_departures(np.array([steps[1:] - cdf, steps[:-1] - cdf]), alternative).max())
    if not (n < 100 and not tied if exact is None else exact):
        return d, _limiting_p_value(d, n, alternative), False
    if alternative != "two.sided":
        return d, float(special.smirnov(n, d)), True
    from scipy.stats import kstwo

    return d, float(kstwo.sf(d, n)), True


def _two_samples(
    x: Array, y: Array, alternative: str, exact: bool | None
) -> tuple[float, float, bool]:
    m, n = len(x), len(y)
    if n == 0:
        raise RError("not enough 'y' data")
    pooled = np.sort(np.concatenate([x, y]))
    gaps = x.searchsorted(pooled, "right") * n - y.searchsorted(pooled, "right") * m
    widest = int(_departures(gaps, alternative).max())
    d, last_of_ties = widest / (m * n), np.append(pooled[1:] != pooled[:-1], True)
    if not (m * n < 10000 if exact is None else exact):
        if not last_of_ties.all():
            warn("p-value will be approximate in the presence of ties")
        return d, _limiting_p_value(d, m * n / (m + n), alternative), False
    # Deal the pooled values to the samples at random, and remove the deals that stray as far.
    taken, chances, p = np.arange(m + 1), np.eye(1, m + 1)[0], 0.0
    for dealt, visible in enumerate(last_of_ties.tolist(), start=1):
        to_x = chances * (m - taken) / (m + n - dealt + 1)
        chances = chances - to_x + np.roll(to_x, 1)
        if visible:
            strayed = _departures(taken * n - (dealt - taken) * m, alternative) >= widest
            p += chances[strayed].sum()
            chances[strayed] = 0
    return d, p, True
