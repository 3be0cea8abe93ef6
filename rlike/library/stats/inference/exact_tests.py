"""Exact tests of a binomial proportion and a Poisson rate."""

from __future__ import annotations

import numpy as np

from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    AS_LIKELY,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.probability.continuous import Beta, Gamma
from rlike.library.stats.probability.discrete import Binomial, Discrete, Poisson
from rlike.library.stats.probability.distributions import density, probability, quantile
from rlike.library.stats.records import label
from rlike.library.stats.samples import numbers_of
from rlike.runtime import builtin
from rlike.values import Array, Promise, RError, Unsupported, Value
from rlike.values.memory import require_memory


def _exact_p_value(law: Discrete, mean: float, x: float, alternative: str) -> float:
    """Two-sided, it is the probability of the outcomes that are no likelier than `x`."""

    def tails(at_most: float, at_least: float) -> tuple[Array, Array]:
        below = probability(law, np.array(at_most), lower=True, log=False)
        return below, probability(law, np.array(at_least - 1), lower=False, log=False)

    if alternative != "two.sided":
        return sided(alternative, *tails(x, x))
    reach = 40 * np.sqrt(mean) + 200  # further off, no probability is above 1e-300
    require_memory(reach, bytes_each=400)
    outcomes = np.arange(
        max(np.floor(mean - reach), 0), np.minimum(mean + reach, law.support()[1]) + 1
    )
    limit = density(law, np.array(x), log=False) * AS_LIKELY
    likelier = outcomes[density(law, outcomes, log=False) > limit]
    return float(sum(tails(likelier[0] - 1, likelier[-1] + 1))) if len(likelier) else 1.0


def _whole_numbers(x: Promise, complaint: str) -> Array:
    data = numbers_of(x.value(), complaint)
    if not ((data >= 0) & (np.abs(data - np.rint(data)) <= 1e-7)).all():
        raise RError(complaint)
    return np.rint(data)


@builtin(f"binom.test(x, n, p = 0.5, {ALTERNATIVE}, conf.level = 0.95)")
def binom_test(
    x: Promise, n: Promise | None, p: float, alternative: Alternative, conf_level: float
) -> Value:
    """The exact test that the probability of success is p, given x successes in n trials."""
    counts = _whole_numbers(x, "'x' must be nonnegative and integer")
    if len(counts) not in (1, 2):
        raise RError("incorrect length of 'x'", hint="x is the number of successes.")
    if len(counts) == 2:
        n, trials = None, counts.sum()
    elif n is None:
        raise RError('argument "n" is missing, with no default')
    else:
        complaint = "'n' must be a positive integer >= 'x'"
        sizes = _whole_numbers(n, complaint)
        if len(sizes) != 1 or sizes[0] < max(counts[0], 1):
            raise RError(complaint)
        trials = sizes[0]
    if not 0 <= p <= 1:
        raise RError("'p' must be a single number between 0 and 1")
    wins, losses = counts[0], trials - counts[0]
    below, above = map(np.array, tail_areas(alternative, conf_level))
    return htest(
        statistic={"number of successes": wins},
        parameter={"number of trials": trials},
        p_value=_exact_p_value(Binomial(trials, np.array(p)), trials * p, wins, alternative),
        conf_int=interval(
            quantile(Beta(wins, losses + 1), below, lower=True, log=False) if wins else 0,
            quantile(Beta(wins + 1, losses), above, lower=False, log=False) if losses else 1,
            conf_level,
        ),
        estimate={"probability of success": wins / trials},
        null_value={"probability of success": p},
        alternative=alternative,
        method="Exact binomial test",
        data_name=label(x, n),
    )


@builtin(f"poisson.test(x, T = 1, r = 1, {ALTERNATIVE}, conf.level = 0.95)")
def poisson_test(
    x: Promise, t: Promise, r: float, alternative: Alternative, conf_level: float
) -> Value:
    """The exact test that events occur at rate r, given x of them in time T."""
    counts = _whole_numbers(x, "'x' must be finite, nonnegative, and integer")
    times = numbers_of(t.value(), "'T' must be nonnegative")
    if len(counts) != 1 or len(times) != 1:
        raise Unsupported("rlike's poisson.test() takes one count; it cannot compare two rates")
    if not (times[0] >= 0 and r >= 0):
        raise RError("'T' and 'r' must be nonnegative")
    events, time = counts[0], times[0]
    below, above = map(np.array, tail_areas(alternative, conf_level))
    return htest(
        statistic={"number of events": events},
        parameter={"time base": time},
        p_value=_exact_p_value(Poisson(r * time), r * time, events, alternative),
        conf_int=interval(
            quantile(Gamma(events, time), below, lower=True, log=False),
            quantile(Gamma(events + 1, time), above, lower=False, log=False),
            conf_level,
        ),
        estimate={"event rate": events / time},
        null_value={"event rate": r},
        alternative=alternative,
        method="Exact Poisson test",
        data_name=f"{label(x)} time base: {label(t)}",
    )
