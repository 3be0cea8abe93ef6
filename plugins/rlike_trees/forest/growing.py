"""Growing one tree of a forest, and sending rows down it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import Loop, inlined
from rlike_trees.forest.model import Sapling
from rlike_trees.problem import LEFT, RIGHT, STEPS_A_DESCENT, Problem
from rlike_trees.splitting import Candidates, Scratch, keep_rows, partition, search, side_of

_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator
_NOISE = 1e-12


class Limits(NamedTuple):
    mtry: int
    nodesize: int
    maxnodes: int


class _Growth(NamedTuple):
    problem: Problem
    limits: Limits
    seed: int
    all_rows: Array
    order: Array
    variables: Array
    scratch: Scratch
    found: Candidates
    stretches: Array
    tree: Sapling
    purity: Array


def grow(problem: Problem, order: Array, limits: Limits, seed: int) -> tuple[Sapling, Array]:
    """A tree on the rows that have weight, and the impurity that each predictor removed."""
    width, size = len(order), int(np.count_nonzero(problem.weight))
    capacity = 2 * min(size, limits.maxnodes) - 1
    g = _Growth(
        problem=problem,
        limits=limits,
        seed=seed % (_MODULUS - 1) + 1,
        all_rows=order,
        order=np.empty((width, size + 1), np.uint32),  # `keep_rows` writes one past the end
        variables=np.arange(width),
        scratch=Scratch.blank(problem),
        found=Candidates.blank(problem),
        stretches=np.zeros((capacity, 2), np.int64),
        tree=Sapling(*(np.zeros(capacity, kind) for kind in (np.int64, np.int64, float, float))),
        purity=np.zeros(width),
    )
    count = _grow(g)
    return Sapling(*(part[:count].copy() for part in g.tree)), g.purity


@Loop
def _grow(g: _Growth) -> int:
    """Breadth first, so that a limit on the leaves gives a balanced tree. Counts the nodes."""
    g.stretches[0, 1] = keep_rows(g.all_rows, g.problem.weight, g.order)
    at, count, state = 0, 1, g.seed
    while at < count:
        start, stop = g.stretches[at, 0], g.stretches[at, 1]
        g.tree.prediction[at], divisible = _estimate(g, g.order[0, start:stop])
        if divisible and count < len(g.stretches):
            state = _shuffle(g.variables, g.limits.mtry, state)
            if _choose_split(g, at, start, stop):
                middle, end = partition(g.order, start, stop, g.scratch)
                g.stretches[count, 0], g.stretches[count, 1] = start, middle
                g.stretches[count + 1, 0], g.stretches[count + 1, 1] = middle, end
                g.tree.left[at], count = count + 1, count + 2
        at += 1
    return count


def _estimate(g: _Growth, rows: Array) -> tuple[float, bool]:
    """The mean or the winning class, from 1, and whether these rows may be split."""
    y, weight, scale = g.problem.y, g.problem.weight, g.problem.criterion.class_weight
    tallies, total, weighted, mixed = g.scratch.left, 0.0, 0.0, False
    for k in range(len(tallies)):
        tallies[k] = 0.0
    for row in rows:
        total += weight[row]
        weighted += weight[row] * y[row]
        mixed |= y[row] != y[rows[0]]
        if len(scale):
            tallies[int(y[row])] += weight[row]
    winner = int(y[rows[0]]) if len(scale) else 0  # a tie goes to whichever row is first
    for k in range(len(scale)):
        winner = k if tallies[k] * scale[k] > tallies[winner] * scale[winner] else winner
    return winner + 1.0 if len(scale) else weighted / total, mixed and total > g.limits.nodesize


def _shuffle(items: Array, count: int, state: int) -> int:
    """Draw `count` of the items to the front, and return the generator's new state."""
    for i in range(count):
        state = state * _MULTIPLIER % _MODULUS
        other = i + state * (len(items) - i) // _MODULUS
        items[i], items[other] = items[other], items[i]
    return state


@inlined
def _choose_split(g: _Growth, at: int, start: int, stop: int) -> bool:
    """Record the best split on the drawn predictors, if any, and give each row its side."""
    problem, found, tried = g.problem, g.found, g.variables[: g.limits.mtry]
    search(problem, g.order, start, stop, tried, g.scratch, found)
    best = tried[0]
    for j in tried:
        best = j if found.merit[j] > found.merit[best] * (1 + _NOISE) else best
    if not found.merit[best] > 0:
        return False
    levels, sides, cut = problem.levels[best], found.sides[best], found.cut[best]
    g.purity[best] += found.merit[best]
    g.tree.variable[at], g.tree.point[at] = best + 1, 0.0 if levels else cut
    for level in range(levels):
        g.tree.point[at] += (sides[level] == LEFT) << level
    column, side = problem.x[best], g.scratch.side
    for row in g.order[best, start:stop]:
        side[row] = LEFT if side_of(column[row], cut, LEFT, sides, levels) == LEFT else RIGHT
    return True


def leaves_reached(tree: Sapling, rows: Array, levels: Array) -> Array:
    """The position of the leaf for each row of this matrix, which has a column a predictor."""
    reached = np.zeros(len(rows), np.int64)
    Loop.expect(STEPS_A_DESCENT * len(rows))
    _descend(tree, np.ascontiguousarray(rows), levels, reached)
    return reached


@Loop
def _descend(tree: Sapling, rows: Array, levels: Array, reached: Array) -> None:
    for i in range(len(rows)):
        at = 0
        while tree.left[at]:
            j, point = tree.variable[at] - 1, tree.point[at]
            value = rows[i, j]
            goes_left = (int(point) >> (int(value) - 1)) & 1 if levels[j] else value <= point
            at = tree.left[at] - goes_left
        reached[i] = at
