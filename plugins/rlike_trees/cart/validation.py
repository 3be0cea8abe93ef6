"""The cp table: the nested subtrees, and their cross-validated errors."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import Array, Double, with_progress
from rlike.plugin.kernels import in_parallel
from rlike_trees.cart.growing import grow
from rlike_trees.cart.nodes import Node
from rlike_trees.cart.routing import Routes
from rlike_trees.cart.settings import Control, Outcome
from rlike_trees.problem import NEITHER, RIGHT, Problem

_COLUMNS = ["CP", "nsplit", "rel error", "xerror", "xstd"]
_ROUNDING = 1e-14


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
    inner = sorted((node for node in nodes if node.children), key=lambda node: -node.complexity)
    splits = np.searchsorted([-node.complexity for node in inner], -prices)
    savings = [node.risk - sum(child.risk for child in node.children) for node in inner]
    risk = root.risk - np.cumsum([0.0, *savings])[splits]
    risk[risk < root.risk * _ROUNDING] = 0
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
        tree = grow(problem, outcome, lean, training, alpha * share).tree
        return _errors(tree, problem, outcome, lean, np.flatnonzero(~kept), typical * share)

    names = np.unique(folds)
    errors = with_progress(in_parallel(held_out_errors, names, order.size), len(names), "folds")
    sums, squares = np.sum(list(errors), axis=0)
    return np.array([sums, np.sqrt(np.maximum(squares - sums * sums / total, 0))])


def _errors(
    tree: Routes, problem: Problem, outcome: Outcome, control: Control, rows: Array, prices: Array
) -> Array:
    """The sums of these rows' errors, and of their squares, with the tree pruned at each price.

    Each row climbs from its leaf to the root. What a step up adds to its error counts at every
    price that prunes the node stepped to, and prices fall, so those are the first so many.
    """
    nodes, y, weight = tree.nodes, problem.y[rows], problem.weight[rows]
    nodes["majority"][nodes["majority"] == NEITHER] = RIGHT
    pruning_prices = np.searchsorted(-prices, -nodes["complexity"], side="right")

    def errors_at(at: Array) -> Array:
        errors = outcome.errors(y, nodes["value"][at])
        return np.array([errors * weight, errors * errors * weight])

    at = tree.descend(problem.x, rows, control.usesurrogate)
    errors, changes = errors_at(at), np.zeros((2, len(prices) + 1))
    changes[:, -1] = errors.sum(axis=1)
    while at.any():
        at = np.maximum(nodes["parent"][at], 0)
        before, errors = errors, errors_at(at)
        for total, change in zip(changes, errors - before, strict=True):
            total += np.bincount(pruning_prices[at], change, len(total))
    return changes[:, :0:-1].cumsum(axis=1)[:, ::-1]
