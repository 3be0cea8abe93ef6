"""Fisher's exact test, for a table of any size."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.calculus.root_finding import EPSILON, find_root
from rlike.library.stats.inference.arguments import supplied
from rlike.library.stats.inference.count_tests import counts_of, simulated_p_value, simulation_note
from rlike.library.stats.inference.htest import (
    AS_LIKELY,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.probability.discrete import Hypergeometric
from rlike.runtime import builtin
from rlike.values import Array, Promise, RError, Value, warn

_MOST_WORK = 2e7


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
        method += simulation_note(b, table)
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
        p_value = masses[masses <= masses[self.outcomes == self.corner] * AS_LIKELY].sum()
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
    budget = _Budget()
    budget.spend(table.sum())
    costs = _log_factorial(np.arange(table.sum() + 1))
    threshold = costs[table].sum() - 1e-7
    constant = costs[rows].sum() + costs[columns].sum() - costs[-1]
    nodes = {tuple(sorted(rows.tolist())): (np.zeros(1), np.ones(1))}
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
