"""The cp table: the nested subtrees, and their cross-validated errors."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import Array, Double, with_progress
from rlike.plugin.kernels import in_parallel
from rlike_trees.cart.growing import grow
from rlike_trees.cart.nodes import Node, positions_of
from rlike_trees.cart.settings import Control, Outcome
from rlike_trees.problem import RIGHT, Problem

_COLUMNS = ["CP", "nsplit", "rel error", "xerror", "xstd"]


def cp_table(
    root: Node,
    problem: Problem,
    outcome: Outcome,
    control: Control,
    order: Array,
    folds: Array | None,
) -> Double:
    alpha, nodes = control.cp * root.risk, list(root.walk())
    prices = np.unique([alpha, *(max(n.complexity, alpha) for n in nodes if n.children)])[::-1]
    if not root.children:
        prices = np.array([root.complexity])
    splits, risk = np.zeros(len(prices)), np.full(len(prices), root.risk)
    for node in nodes:
        if node.children:
            kept = prices < node.complexity
            splits += kept
            risk -= kept * (node.risk - sum(child.risk for child in node.children))
    risk[risk < root.risk * 1e-14] = 0
    scale = 1 / root.risk if root.risk else np.nan
    columns = [prices * scale, splits, risk * scale]
    if folds is not None:
        errors = np.zeros((2, len(prices)))
        if root.children:
            errors = _cross_validate(problem, outcome, control, order, folds, prices, alpha)
        columns += list(errors * scale)
    rows = [str(i + 1) for i in range(len(prices))]
    return Double.from_array(np.column_stack(columns), rows, _COLUMNS[: len(columns)])


def _cross_validate(
    problem: Problem,
    outcome: Outcome,
    control: Control,
    order: Array,
    folds: Array,
    prices: Array,
    alpha: float,
) -> Array:
    """The held-out error of each subtree, and its standard error."""
    total = problem.weight.sum()
    # Each subtree is the best over a range of prices, for which the geometric mean stands.
    with np.errstate(invalid="ignore"):
        typical = np.fmin.accumulate(np.append(10 * prices[0], np.sqrt(prices[:-1] * prices[1:])))
    may_strand = problem.levels.any() or np.isnan(problem.x).any()
    lean = control._replace(maxcompete=0, maxsurrogate=control.maxsurrogate if may_strand else 0)

    def held_out_errors(fold: int) -> Array:
        kept = folds != fold
        share = problem.weight[kept].sum() / total
        training = order.compress(kept.take(order).ravel()).reshape(len(order), -1)
        root = grow(problem, outcome, lean, training, alpha * share)[0]
        return _errors(root, problem, outcome, lean, np.flatnonzero(~kept), typical * share)

    names = np.unique(folds)
    errors = with_progress(in_parallel(held_out_errors, names, order.size), len(names), "folds")
    sums, squares = np.sum(list(errors), axis=0)
    return np.array([sums, np.sqrt(np.maximum(squares - sums * sums / total, 0))])


def _errors(
    root: Node, problem: Problem, outcome: Outcome, control: Control, rows: Array, prices: Array
) -> Array:
    """The sums of these rows' errors, and of their squares, with the tree pruned at each price."""
    nodes = list(root.walk())
    for node in nodes:
        node.majority = node.majority or RIGHT
    values = np.array([node.value for node in nodes])
    complexities = np.array([node.complexity for node in nodes])
    y, weight = problem.y[rows], problem.weight[rows]
    numbers = root.descend(problem.x, rows, control.usesurrogate)
    at = positions_of(numbers, nodes)
    parents = positions_of(np.array([max(node.number // 2, 1) for node in nodes]), nodes)
    answering, sums = np.arange(len(nodes)), np.empty((2, len(prices)))
    for i in reversed(range(len(prices))):
        while (cut_off := (complexities[parents[answering]] <= prices[i]) & (answering > 0)).any():
            answering[cut_off] = parents[answering[cut_off]]
        errors = outcome.errors(y, values[answering[at]])
        sums[:, i] = (errors * weight).sum(), (errors * errors * weight).sum()
    return sums
