"""Wilcoxon's signed rank and rank sum tests, with their intervals."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from functools import lru_cache

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.calculus.root_finding import find_root
from rlike.library.stats.inference.arguments import (
    note_ignored,
    observations,
    supplied,
)
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.inference.mean_tests import paired_differences
from rlike.library.stats.location import middle
from rlike.library.stats.records import amended, label
from rlike.library.stats.samples import midranks
from rlike.runtime import LazyDots, builtin
from rlike.values import Array, Promise, RError, Value, warn

_MOST_STEPS = 5e8


class Wilcoxon(ABC):
    """A rank statistic of data moved by `shift`, and its distribution if that is the true shift."""

    name: str
    title: str
    estimand: str
    statistic: float
    mean: float
    variance: float
    small: bool
    used: Array
    """The first sample, less any values that equal the shift."""
    obstacles: list[str]
    """What rules out an exact p-value."""

    @abstractmethod
    def shifted(self, shift: float) -> Wilcoxon: ...

    @abstractmethod
    def exact_cdf(self) -> Array:
        """The probability of each value of the statistic or less, when there are no ties."""

    @abstractmethod
    def shifts(self) -> Array:
        """The shifts at which the statistic changes."""

    @abstractmethod
    def extremes(self) -> tuple[float, float]:
        """The least and greatest of `shifts`."""

    def z(self, alternative: str, correct: bool) -> float:
        excess = self.statistic - self.mean
        side = {"less": -1.0, "greater": 1.0}.get(alternative, float(np.sign(excess)))
        return float((excess - correct * side / 2) / np.sqrt(self.variance))

    def p_value(self, alternative: str, exact: bool, correct: bool) -> float:
        if exact:
            cdf, statistic = self.exact_cdf(), int(self.statistic)
            return sided(alternative, cdf[statistic], cdf[-1 - statistic])
        z = self.z(alternative, correct)
        return sided(alternative, special.ndtr(z), special.ndtr(-z))


class SignedRank(Wilcoxon):
    name, title, estimand = "V", "Wilcoxon signed rank", "(pseudo)median"

    def __init__(self, x: Array, shift: float) -> None:
        self.x, moved = x, x[x != shift] - shift
        ranks, n = midranks(np.abs(moved)), len(moved)
        self.statistic, self.mean = float(ranks.ranks[moved > 0].sum()), n * (n + 1) / 4
        self.variance = n * (n + 1) * (2 * n + 1) / 24 - ranks.tie_correction / 48
        self.small = n < 50
        self.obstacles = ["ties"] * ranks.tied + ["zeroes"] * (n < len(x))
        self.used = x[x != shift]

    def shifted(self, shift: float) -> Wilcoxon:
        return SignedRank(self.used, shift)

    def exact_cdf(self) -> Array:
        return _signed_rank_cdf(len(self.x))

    def shifts(self) -> Array:
        return np.asarray(np.add.outer(self.x, self.x)[np.triu_indices(len(self.x))] / 2)

    def extremes(self) -> tuple[float, float]:
        return self.used.min(initial=np.inf), self.used.max(initial=-np.inf)


class RankSum(Wilcoxon):
    name, title, estimand = "W", "Wilcoxon rank sum", "difference in location"

    def __init__(self, x: Array, y: Array, shift: float) -> None:
        self.x, self.y, self.used, m, n = x, y, x, len(x), len(y)
        ranks = midranks(np.concatenate([x - shift, y]))
        self.statistic, self.mean = float(ranks.ranks[:m].sum()) - m * (m + 1) / 2, m * n / 2
        self.variance = m * n / 12 * (m + n + 1 - ranks.tie_correction / ((m + n) * (m + n - 1)))
        self.small, self.obstacles = max(m, n) < 50, ["ties"] * ranks.tied

    def shifted(self, shift: float) -> Wilcoxon:
        return RankSum(self.x, self.y, shift)

    def exact_cdf(self) -> Array:
        return _rank_sum_cdf(*sorted([len(self.x), len(self.y)]))

    def shifts(self) -> Array:
        return np.subtract.outer(self.x, self.y).ravel()

    def extremes(self) -> tuple[float, float]:
        return self.x.min() - self.y.max(), self.x.max() - self.y.min()


def _require_countable(steps: int) -> None:
    if steps > _MOST_STEPS:
        raise RError("too many observations for an exact test", hint="Leave out exact = TRUE.")


@lru_cache(maxsize=8)
def _signed_rank_cdf(n: int) -> Array:
    _require_countable(n**3 // 2)
    counts = np.zeros(n * (n + 1) // 2 + 1)
    counts[0] = 1
    for rank in range(1, n + 1):
        counts[rank:] = counts[rank:] + counts[:-rank]
    # A p-value such as 5/64 is a tie when printed, which R breaks by taking 2^-n as an exp().
    below = (counts * math.exp(-n * math.log(2))).cumsum()
    is_lower_half = np.arange(len(below)) <= n * (n + 1) / 4
    return np.where(is_lower_half, below, 1 - np.append(below[-2::-1], 0))


@lru_cache(maxsize=8)
def _rank_sum_cdf(m: int, n: int) -> Array:
    """From the Gaussian binomial's coefficients: the product of (1 - q^(n+i)) / (1 - q^i)."""
    _require_countable(m * m * n)
    counts = np.zeros(m * n + 1, object)  # the subtractions need exact integers
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] = counts[n + i :] - counts[: -n - i]
        for start in range(i):
            counts[start::i] = counts[start::i].cumsum()
    return np.asarray(counts.cumsum() / counts.sum(), float)


@builtin(
    f"wilcox.test(x, y = NULL, {ALTERNATIVE}, mu = 0, paired = FALSE, exact = NULL,"
    " correct = TRUE, conf.int = FALSE, conf.level = 0.95, tol.root = 1e-4,"
    " digits.rank = Inf, ...)",
    generic=True,
)
def wilcox_test(
    x: Promise,
    y: Promise | None,
    alternative: Alternative,
    mu: float,
    paired: bool,
    exact: bool | None,
    correct: bool,
    conf_int: bool,
    conf_level: float,
    tol_root: float,
    dots: LazyDots,
) -> Value:
    """Wilcoxon's signed rank test or, for two samples, the Mann-Whitney rank sum test."""
    note_ignored(dots)
    y = supplied(y)
    test = _wilcoxon(x, y, paired, mu)
    wanted = test.small if exact is None else exact
    exact = wanted and not test.obstacles
    ending = "exact test" if exact else "test" + " with continuity correction" * correct
    result = htest(
        statistic={test.name: test.statistic},
        parameter=None,
        p_value=test.p_value(alternative, exact, correct),
        null_value={"location shift" if y else "location": mu},
        alternative=alternative,
        method=f"{test.title} {ending}",
        data_name=label(x, y),
    )
    if conf_int:
        if exact:
            bounds, estimate = _exact_interval(test, alternative, conf_level)
        else:
            bounds, estimate = _rough_interval(test, alternative, conf_level, correct, tol_root)
        result = amended(result, conf_int=bounds, estimate={test.estimand: estimate})
    for obstacle in test.obstacles if wanted else ():
        warn(f"cannot compute exact p-value with {obstacle}")
        if conf_int:
            what = "intervals" if isinstance(test, RankSum) else "interval"
            warn(f"cannot compute exact confidence {what} with {obstacle}")
    return result


def _wilcoxon(x: Promise, y: Promise | None, paired: bool, mu: float) -> Wilcoxon:
    if not math.isfinite(mu):
        raise RError("'mu' must be a single number")
    if paired and y is None:
        raise RError("'y' is missing for paired test")
    first = observations(x.value())
    if paired and y is not None:
        first = paired_differences(x, y, "'x' and 'y' must have the same length")
    if len(first) == 0:
        raise RError("not enough (non-missing) 'x' observations")
    if paired or y is None:
        return SignedRank(first, mu)
    second = observations(y.value(), "y")
    if len(second) == 0:
        raise RError("not enough 'y' observations")
    return RankSum(first, second, mu)


def _exact_interval(test: Wilcoxon, alternative: str, level: float) -> tuple[Value, float]:
    """Bauer's (1972) interval, and the Hodges-Lehmann estimate."""
    below, above = tail_areas(alternative, level)
    cdf, shifts = test.exact_cdf(), np.sort(test.shifts())
    depth = max(int(cdf.searchsorted(max(below, above) - 1e-15)), 1)
    achieved = cdf[depth - 1] * (2 if alternative == "two.sided" else 1)
    if achieved > 1.5 * (1 - level):
        warn("requested conf.level not achievable")
        level = 1 - (float(f"{achieved:.2g}") if test.name == "V" else achieved)
    low, high = shifts[depth - 1] if below else -np.inf, shifts[-depth] if above else np.inf
    return interval(low, high, level), middle(shifts)


def _rough_interval(
    test: Wilcoxon, alternative: str, level: float, correct: bool, tolerance: float
) -> tuple[Value, float]:
    """The shifts at which the normal approximation is on the edge of rejecting."""
    least, most = test.extremes()
    if not least < most:
        raise RError("cannot compute confidence interval when all observations are tied")
    highest, lowest = (test.shifted(end).z(alternative, correct) for end in (least, most))

    def shift_at(z: float, correct: bool) -> float:
        def excess(shift: float) -> float:
            return test.shifted(shift).z(alternative, correct) - z

        if excess(least) <= 0 or excess(most) >= 0:
            return least if excess(least) <= 0 else most
        return find_root(excess, least, most, tolerance).x

    areas = np.array(tail_areas(alternative, level))
    # For an upper bound alone, R asks twice as much of the data as it needs to.
    smallest = special.ndtr([-highest, lowest]) * (2 if alternative == "less" else 1)
    while isinstance(test, SignedRank) and ((areas > 0) & (areas < smallest)).any():
        areas *= 2
    if areas.sum() > 1.5 * (1 - level):
        warn("requested conf.level not achievable")
        level = max(1 - areas.sum(), 0)
    if level == 0:
        return interval(centre := middle(test.used), centre, level), centre
    below, above = special.ndtri(areas)
    low = shift_at(-below, correct) if areas[0] else -np.inf
    high = shift_at(above, correct) if areas[1] else np.inf
    return interval(low, high, level), shift_at(0, False)
