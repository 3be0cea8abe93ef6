"""Chi-squared tests of proportions."""

from __future__ import annotations

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.inference.arguments import complete_pairs, supplied
from rlike.library.stats.inference.count_tests import APPROXIMATE
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.records import label
from rlike.library.stats.samples import numbers_of
from rlike.runtime import builtin
from rlike.values import (
    Array,
    Double,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    warn,
)


@builtin(f"prop.test(x, n, p = NULL, {ALTERNATIVE}, conf.level = 0.95, correct = TRUE)")
def prop_test(
    x: Promise,
    n: Promise | None,
    p: Promise | None,
    alternative: Alternative,
    conf_level: float,
    correct: bool,
) -> Value:
    """The test that a proportion equals p, or that several proportions are equal.

    Example:
        prop.test(c(120, 151), c(2400, 2380))
    """
    successes, trials, data_name = _successes_and_trials(x, n)
    k, p, estimates = len(trials), supplied(p), successes / trials
    null = _null_shares(p, k)
    given = len(null) > 0
    if given:
        data_name += f", null probabilit{'y' if k == 1 else 'ies'} {label(p) or 0.5}"
    has_difference = k == (1 if given else 2)
    alternative = alternative if has_difference else "two.sided"
    difference = estimates[0] - (null[0] if given else estimates[-1])
    z = -special.ndtri(tail_areas(alternative, conf_level))
    yates, bounds = 0.5 if correct and k <= 2 else 0.0, None
    if has_difference:
        yates = min(yates, abs(difference) / (1 / trials).sum())
        bounds = (_wilson_bounds if given else _difference_bounds)(estimates, trials, z, yates)
    shares = null if given else successes.sum() / trials.sum()
    expected = np.array([trials * shares, trials * (1 - shares)])
    if (expected < 5).any():
        warn(APPROXIMATE)
    deviations = np.abs(np.array([successes, trials - successes]) - expected) - yates
    statistic, df = (deviations**2 / expected).sum(), k if given else k - 1.0
    signed = np.sign(difference) * np.sqrt(statistic)
    one_sided = sided(alternative, special.ndtr(signed), special.ndtr(-signed))
    names = ["p"] if k == 1 else [f"prop {i + 1}" for i in range(k)]
    kind = "test for given proportions" if given else "test for equality of proportions"
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": df},
        p_value=special.chdtrc(df, statistic) if alternative == "two.sided" else one_sided,
        estimate=Double(estimates).with_names(names),
        null_value=Double(null).with_names(names) if given else None,
        conf_int=None if bounds is None else interval(bounds[0], bounds[1], conf_level),
        alternative=alternative,
        method=f"{k}-sample {'proportions test' if k == 1 else kind}"
        f" {'with' if yates else 'without'} continuity correction",
        data_name=data_name,
    )


def _successes_and_trials(x: Promise, n: Promise | None) -> tuple[Array, Array, str]:
    table, data_name = x.value(), label(x)
    counts = numbers_of(table, "'x' must be numeric")
    dim = table.dim if isinstance(table, Vector) else None
    if dim and (len(dim) == 2 or table.inherits("table") and n is None):
        if dim[-1] != 2 or len(dim) > 2:
            raise RError(
                "'x' must have 2 columns" if len(dim) > 1 else "table 'x' should have 2 entries"
            )
        counts = counts.reshape(-1, 2, order="F")
        successes, trials = counts[:, 0], counts.sum(axis=1)
    elif n is None:
        raise RError('argument "n" is missing, with no default', hint="n is the number of trials.")
    else:
        successes, trials = counts, numbers_of(n.value(), "'n' must be numeric")
        data_name += f" out of {label(n)}"
    successes, trials = complete_pairs(successes, trials, "'x' and 'n' must have the same length")
    if len(trials) == 0:
        raise RError("not enough data")
    if (trials <= 0).any():
        raise RError("elements of 'n' must be positive")
    if (successes < 0).any():
        raise RError("elements of 'x' must be nonnegative")
    if (successes > trials).any():
        raise RError("elements of 'x' must not be greater than those of 'n'")
    return successes, trials, data_name


def _null_shares(p: Promise | None, count: int) -> Array:
    """The proportions to test against: none, when several are only to be compared."""
    if p is None:
        return np.full(int(count == 1), 0.5)
    shares = numbers_of(p.value(), "'p' must be numeric")
    if len(shares) != count:
        raise RError("'p' must have the same length as 'x' and 'n'")
    if not ((shares > 0) & (shares < 1)).all():
        raise RError("elements of 'p' must be in (0,1)")
    return shares


def _difference_bounds(estimates: Array, n: Array, z: Array, yates: float) -> Array:
    widths = z * np.sqrt((estimates * (1 - estimates) / n).sum()) + yates * (1 / n).sum()
    bounds = estimates[0] - estimates[1] + widths * [-1, 1]
    return np.where(np.isinf(z), [-1, 1], bounds.clip(-1, 1))


def _wilson_bounds(estimate: Array, n: Array, z: Array, yates: float) -> Array:
    """The score interval, as in Newcombe (1998)."""
    sides, ends = np.array([-1, 1]), np.array([0, 1])
    centre, shift = estimate + sides * yates / n, z**2 / (2 * n)
    reach = z * np.sqrt(centre * (1 - centre) / n + shift / (2 * n))
    at_end = np.isinf(z) | (sides * (centre - ends) >= 0)
    return np.where(at_end, ends, (centre + shift + sides * reach) / (1 + 2 * shift))


@builtin("prop.trend.test(x, n, score = seq_along(x))")
def trend_test(x: Promise, n: Promise, score: list[float]) -> List:
    """Whether the share of successes rises or falls across ordered groups."""
    successes, trials = as_double(x.value()).data, as_double(n.value()).data
    if not len(successes) == len(trials) == len(score):
        raise RError("'x', 'n' and 'score' must have the same length")
    share = successes.sum() / trials.sum()
    centred = np.subtract(score, trials @ score / trials.sum())
    statistic = float((successes @ centred) ** 2 / (share * (1 - share) * (trials @ centred**2)))
    scores = " ".join(map(str, as_character(Double(score)).tolist()))
    return htest(
        statistic={"X-squared": statistic},
        parameter={"df": 1.0},
        p_value=float(special.chdtrc(1, statistic)),
        method="Chi-squared Test for Trend in Proportions",
        data_name=f"{label(x)} out of {label(n)} ,\n using scores: {scores}",
    )
