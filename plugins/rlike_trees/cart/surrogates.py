"""Surrogates: the splits on other predictors that best mimic the chosen one."""

from __future__ import annotations

import math

from rlike.plugin.api import Array
from rlike.plugin.kernels import inlined
from rlike_trees.problem import LEFT, NEITHER, RIGHT, Problem
from rlike_trees.splitting import Candidates, Scratch

_LEAST_ROWS = 2


@inlined
def mimic(
    problem: Problem, j: int, rows: Array, s: Scratch, out: Candidates
) -> tuple[float, float, float]:
    """Find the split on one predictor that most often sends rows to their `s.side`.

    Returns the weight that it places rightly, or 0 if there is no such split, and the weights on
    the left and the right among rows that have the predictor.
    """
    column, left, right, count = problem.x[j], 0.0, 0.0, 0
    for row in rows:
        if not math.isnan(column[row]):
            left += problem.weight[row] * (s.side[row] == LEFT)
            right += problem.weight[row] * (s.side[row] == RIGHT)
            count += problem.weight[row] * s.side[row] != 0
    if problem.levels[j]:
        sides, usual = out.sides[j, : problem.levels[j]], LEFT if left > right else RIGHT
        return _mimic_levels(column, problem.weight, rows, s, usual, sides), left, right
    agreed, out.cut[j], out.below[j] = _mimic_cut(
        column, problem.weight, rows, s.side, left, right, count
    )
    return agreed, left, right


def _mimic_levels(
    column: Array, weight: Array, rows: Array, s: Scratch, usual: int, sides: Array
) -> float:
    """Each level goes where most of its rows went."""
    sent, agreed, misplaced = s.by_level, 0.0, 0
    for level in range(len(sides)):
        sent[level, 0] = sent[level, 1] = sent[level, 2] = 0.0
    for row in rows:
        if not math.isnan(column[row]):
            sent[int(column[row]) - 1, 1 + s.side[row]] += weight[row]
    for level in range(len(sides)):
        left, right = sent[level, 1 + LEFT], sent[level, 1 + RIGHT]
        agreed += max(left, right)
        sides[level] = LEFT if left > right else RIGHT if right > left else usual * (left > 0)
    for row in rows:
        if not math.isnan(column[row]) and s.side[row] != NEITHER and weight[row] > 0:
            misplaced += sides[int(column[row]) - 1] != s.side[row]
    # R passes over a factor that misplaces fewer than two rows, even one that agrees perfectly.
    return agreed if misplaced >= _LEAST_ROWS else 0.0


def _mimic_cut(
    column: Array, weight: Array, rows: Array, side: Array, left: float, right: float, over: int
) -> tuple[float, float, int]:
    """The weight that agrees, the cut, and the side for values under it."""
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
    return 0.0 if math.isnan(cut) else best, cut, below
