"""Exact tests for counts: binomial, Poisson and Fisher's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.calculus.root_finding import EPSILON, find_root
from rlike.library.stats.inference.count_tests import counts_of, simulated_p_value, simulation_note
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    label,
    sided,
    supplied,
    tail_areas,
)
from rlike.library.stats.probability.continuous import Beta, Gamma
from rlike.library.stats.probability.discrete import Binomial, Discrete, Hypergeometric, Poisson
from rlike.library.stats.probability.distributions import density, probability, quantile
from rlike.library.stats.samples import numbers_of
from rlike.runtime import builtin
from rlike.values import Array, Promise, RError, Unsupported, Value, warn

_AS_LIKELY = 1 + 1e-7
"""Outcomes whose probabilities differ by rounding alone count as equally extreme."""
_MOST_WORK = 2e7


def _exact_p_value(law: Discrete, x: float, alternative: str) -> float:
    """Two-sided, it is the probability of the outcomes that are no likelier than `x`."""

    def tails(at_most: float, at_least: float) -> tuple[Array, Array]:
        below = probability(law, np.array(at_most), True, False)
        return below, probability(law, np.array(at_least - 1), False, False)

    if alternative != "two.sided":
        return sided(alternative, *tails(x, x))
    first, last = (float(quantile(law, np.array(1e-300), lower, False)) for lower in (True, False))
    outcomes = np.arange(first, last + 1)
    limit = density(law, np.array(x), False) * _AS_LIKELY
    likelier = outcomes[density(law, outcomes, False) > limit]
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
        p_value=_exact_p_value(Binomial(trials, np.array(p)), wins, alternative),
        conf_int=interval(
            quantile(Beta(wins, losses + 1), below, True, False) if wins else 0,
            quantile(Beta(wins + 1, losses), above, False, False) if losses else 1,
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
        p_value=_exact_p_value(Poisson(r * time), events, alternative),
        conf_int=interval(
            quantile(Gamma(events, time), below, True, False),
            quantile(Gamma(events + 1, time), above, False, False),
            conf_level,
        ),
        estimate={"event rate": events / time},
        null_value={"event rate": r},
        alternative=alternative,
        method="Exact Poisson test",
        data_name=f"{label(x)} time base: {label(t)}",
    )


@builtin(
    "fisher.test(x, y = NULL, workspace = 200000, hybrid = FALSE, hybridPars, control = list(),"
    ' or = 1, alternative = "two.sided", conf.int = TRUE, conf.level = 0.95,'
    " simulate.p.value = FALSE, B = 2000)",
    ignore=["workspace", "control"],
)
def fisher_test(
    x: Promise,
    y: Promise | None,
    or_: float,
    alternative: Alternative,
    conf_int: bool,
    conf_level: float,
    simulate_p_value: bool,
    b: int,
) -> Value:
    """Fisher's exact test that a table's rows and columns are independent."""
    given, data_name = counts_of(x, supplied(y))
    if given.array.ndim != 2:
        raise RError("if 'x' is not a matrix, 'y' must be given")
    if min(given.array.shape) < 2:
        raise RError("'x' must have at least 2 rows and columns")
    table = np.rint(given.array).astype(np.int64)
    if not np.allclose(table, given.array):
        warn("'x' has been rounded to integer")
    method = "Fisher's Exact Test for Count Data"
    if table.shape == (2, 2):
        findings = _OddsRatio(table).findings(or_, alternative, conf_level if conf_int else None)
    elif simulate_p_value:
        method += simulation_note(b)
        findings = {"p_value": simulated_p_value(table, b, _log_factorial)}
    else:
        findings = {"p_value": _table_p_value(table)}
    return htest(**findings, alternative=alternative, method=method, data_name=data_name)


class _OddsRatio:
    """Inference on a 2 x 2 table, from its corner's noncentral hypergeometric distribution."""

    def __init__(self, table: Array) -> None:
        law = Hypergeometric(table[:, 0].sum(), table[:, 1].sum(), table[0].sum())
        self.corner, self.outcomes = table[0, 0], law.outcomes()
        self.log_masses = law.log_density(self.outcomes)

    def masses(self, ratio: float) -> Array:
        if ratio in (0, np.inf):
            return np.asarray(self.outcomes == self.outcomes[-1 if ratio else 0], float)
        logs = self.log_masses + np.log(ratio) * self.outcomes
        weights = np.exp(logs - logs.max())
        return np.asarray(weights / weights.sum())

    def at_most(self, ratio: float) -> float:
        return float(self.masses(ratio)[self.outcomes <= self.corner].sum())

    def at_least(self, ratio: float) -> float:
        return float(self.masses(ratio)[self.outcomes >= self.corner].sum())

    def findings(self, null: float, alternative: str, level: float | None) -> dict[str, object]:
        if not null >= 0:
            raise RError("'or' must be a single number between 0 and Inf")
        masses = self.masses(null)
        p_value = masses[masses <= masses[self.outcomes == self.corner] * _AS_LIKELY].sum()
        if alternative != "two.sided":
            p_value = sided(alternative, self.at_most(null), self.at_least(null))
        least, most = self.corner == self.outcomes[0], self.corner == self.outcomes[-1]
        found: dict[str, object] = {"p_value": min(float(p_value), 1.0)}
        if level is not None:
            below, above = tail_areas(alternative, level)
            found["conf_int"] = interval(
                _solve(lambda r: self.at_least(r) - below) if below and not least else 0,
                _solve(lambda r: above - self.at_most(r)) if above and not most else np.inf,
                level,
            )
        estimate = 0.0 if least else np.inf
        if not (least or most):
            estimate = _solve(lambda r: float(self.outcomes @ self.masses(r) - self.corner))
        return {**found, "estimate": {"odds ratio": estimate}, "null_value": {"odds ratio": null}}


def _solve(rising: Callable[[float], float]) -> float:
    """The ratio at which a rising function is zero. Above 1, the search is for its reciprocal."""
    if rising(1) >= 0:
        return find_root(rising, 0, 1).x
    return 1 / find_root(lambda t: rising(1 / t), EPSILON, 1).x


def _log_factorial(counts: Array) -> Array:
    return special.gammaln(counts + 1)


def _table_p_value(table: Array) -> float:
    """The probability of the tables with these margins that are no likelier than this one.

    As in Mehta and Patel's (1983) network, columns are filled in turn, and partial tables that
    leave the same row totals share a node. A table's cost is the sum of its cells' log factorials:
    the dearer, the less likely.
    """
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 1.0
    table = table.T if len(table) > len(table.T) else table
    rows, columns = table.sum(axis=1), np.sort(table.sum(axis=0))
    costs = _log_factorial(np.arange(table.sum() + 1))
    threshold = costs[table].sum() - 1e-7
    constant = costs[rows].sum() + costs[columns].sum() - costs[-1]
    nodes = {tuple(sorted(rows.tolist())): (np.zeros(1), np.ones(1))}
    budget = _Budget()
    for total in columns[:-2]:
        arrivals: dict[tuple[int, ...], list[tuple[Array, Array]]] = defaultdict(list)
        for left, (spent, ways) in nodes.items():
            fillings = _fillings(left, total, budget)
            budget.spend(len(fillings) * (len(spent) + 25))
            rests = np.sort(np.array(left) - fillings).tolist()
            for rest, cost in zip(rests, costs[fillings].sum(axis=1).tolist(), strict=True):
                arrivals[tuple(rest)].append((spent + cost, ways))
        nodes = {left: _merged(paths) for left, paths in arrivals.items()}
    p_value = 0.0
    for left, (spent, ways) in nodes.items():
        fillings = _fillings(left, columns[-2], budget)
        endings = np.sort((costs[fillings] + costs[np.array(left) - fillings]).sum(axis=1))
        dearer = np.append(np.logaddexp.accumulate(-endings[::-1])[::-1], -np.inf)
        p_value += ways @ np.exp(constant - spent + dearer[endings.searchsorted(threshold - spent)])
    return min(float(p_value), 1.0)


class _Budget:
    def __init__(self) -> None:
        self.left = _MOST_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise RError(
                "this table is too large for an exact test",
                hint="Add simulate.p.value = TRUE, or use chisq.test().",
            )


def _fillings(limits: tuple[int, ...], total: int, budget: _Budget) -> Array:
    """Every way to share out a total among cells that have these limits, one way a row."""
    ways, left = np.empty((1, 0), np.int64), np.array([total])
    for position, limit in enumerate(limits[:-1]):
        least = np.maximum(left - sum(limits[position + 1 :]), 0)
        choices = np.minimum(left, limit) - least + 1
        budget.spend(int(choices.sum()))
        parent = np.repeat(np.arange(len(left)), choices)
        cell = np.arange(len(parent)) - (choices.cumsum() - choices - least)[parent]
        ways, left = np.column_stack([ways[parent], cell]), left[parent] - cell
    return np.column_stack([ways, left])


def _merged(paths: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Pool the paths to a node that have cost the same."""
    spent, ways = map(np.concatenate, zip(*paths, strict=True))
    _, first, codes = np.unique(spent.round(9), return_index=True, return_inverse=True)
    return spent[first], np.bincount(codes, ways)
