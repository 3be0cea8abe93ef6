"""Surrogates: the splits on other predictors that best mimic the chosen one. Loads numba."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import kernel
from rlike_trees.cart.nodes import Split
from rlike_trees.problem import LEFT, NEITHER, RIGHT, Problem

_LEAST_ROWS = 2
_NOISE = 1e-10


def find_surrogates(
    problem: Problem, order: Array, side: Array, primary: int, over_present: bool
) -> list[Split]:
    """Those that beat going with the majority, best first. `order` holds the node's rows only.

    Agreement is a share of all the rows that have a side, or with `over_present` of those that
    also have the surrogate's predictor.
    """
    overall = np.bincount(side[order[0]] + 1, problem.weight[order[0]], 3)[::2].tolist()
    found = []
    for j, (rows, column) in enumerate(zip(order, problem.x, strict=True)):
        if j == primary:
            continue
        cut, below, levels = 0.0, LEFT, None
        if problem.levels[j]:
            agreed, left, right, levels = _mimic_levels(problem, j, rows, side)
        else:
            agreed, left, right, cut, below = _mimic_cut(column, problem.weight, rows, side)
        if agreed:
            left, right = (left, right) if over_present else overall
            agreement, blind = agreed / (left + right), max(left, right) / (left + right)
            if agreement - blind > _NOISE * (1 - blind):
                adjusted = (agreement - blind) / (1 - blind)
                found.append(Split(j, cut, below, levels, agreement, 0, adjusted))
    return sorted(found, key=lambda split: -split.merit)


def _mimic_levels(
    problem: Problem, j: int, rows: Array, side: Array
) -> tuple[float, float, float, Array]:
    """Each level goes where most of its rows went."""
    rows = rows[~np.isnan(problem.x[j, rows]) & (problem.weight[rows] > 0)]
    cells, size = 3 * (problem.x[j, rows].astype(np.intp) - 1) + side[rows] + 1, problem.levels[j]
    left, _, right = np.bincount(cells, problem.weight[rows], 3 * size).reshape(-1, 3).T
    rows_left, _, rows_right = np.bincount(cells, minlength=3 * size).reshape(-1, 3).T
    usual = LEFT if left.sum() > right.sum() else RIGHT
    levels = np.where(left == right, usual, np.sign(right - left)).astype(np.int8)
    levels[left + right == 0] = NEITHER
    # R passes over a factor that misplaces fewer than two rows, even one that agrees perfectly.
    misplaced = np.where(levels == LEFT, rows_right, rows_left).sum()
    agreed = np.maximum(left, right).sum() if misplaced >= _LEAST_ROWS else 0.0
    return agreed, left.sum(), right.sum(), levels


@kernel()
def _mimic_cut(
    column: Array, weight: Array, rows: Array, side: Array
) -> tuple[float, float, float, float, int]:
    """The weight that agrees, the weights sent left and right, and the cut with its side."""
    left, right, over = 0.0, 0.0, 0
    for row in rows:
        if not math.isnan(column[row]):
            left += weight[row] * (side[row] == LEFT)
            right += weight[row] * (side[row] == RIGHT)
            over += weight[row] * side[row] != 0
    best, cut, below = max(left, right), math.nan, LEFT
    lean, under, previous = 0.0, 0, 0.0  # under the cut, the weight sent right less that sent left
    for row in rows:
        if over < _LEAST_ROWS:
            break
        agreed = max(left + lean, right - lean)
        if agreed > best and under >= _LEAST_ROWS and column[row] != previous:
            best, cut = agreed, (column[row] + previous) / 2
            below = RIGHT if left + lean >= right - lean else LEFT
        pull, previous = weight[row] * side[row], column[row]
        lean += pull
        under += pull != 0
        over -= pull != 0
    return 0.0 if math.isnan(cut) else best, left, right, cut, below
