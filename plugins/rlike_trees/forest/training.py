"""Growing a forest, and judging each tree on the rows that it did not see."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import in_parallel
from rlike_trees.forest.growing import Limits, grow, leaves_reached
from rlike_trees.forest.model import Sapling
from rlike_trees.forest.sampling import Sampler
from rlike_trees.problem import Problem


class Grown(NamedTuple):
    tree: Sapling
    drawn: Array
    """How many times each row was drawn."""
    unseen: Array
    """The rows that were not: those "out of the bag"."""
    predictions: Array
    """For the unseen rows."""
    purity: Array
    damage: Array | None
    """How much shuffling each predictor raises the error: within each class, then overall."""


def grow_trees(
    problem: Problem, sampler: Sampler, limits: Limits, seed: int, count: int, shuffles: int
) -> Iterator[Grown]:
    """Each tree has its own random stream, so the number of threads changes nothing."""
    problem.expect_growth(count)
    order, cases = problem.sorted_rows(), np.ascontiguousarray(problem.x.T)

    def grow_one(stream: np.random.SeedSequence) -> Grown:
        rng = np.random.default_rng(stream)
        drawn = sampler.draw(rng)
        tree, purity = grow(problem._replace(weight=drawn), order, limits, int(rng.integers(2**31)))
        unseen = np.flatnonzero(drawn == 0)
        rows = cases.take(unseen, axis=0)
        predictions = tree.prediction[leaves_reached(tree, rows, problem.levels)]
        grown = Grown(tree, drawn, unseen, predictions, purity, None)
        if shuffles:
            return grown._replace(damage=_damage(problem, grown, rows, shuffles, rng))
        return grown

    return in_parallel(grow_one, np.random.SeedSequence(seed).spawn(count), problem.x.size)


def _damage(
    problem: Problem, grown: Grown, rows: Array, shuffles: int, rng: np.random.Generator
) -> Array:
    tree, y, classes = grown.tree, problem.y[grown.unseen], len(problem.criterion.class_weight)
    groups = np.array([*(y == k for k in range(classes)), np.ones(len(y))])
    groups /= np.maximum(groups.sum(axis=1, keepdims=True), 1)

    def errors(predictions: Array) -> Array:
        return np.asarray(predictions != y + 1 if classes else (predictions - y) ** 2, float)

    usual, damage = errors(grown.predictions), np.zeros((len(problem.x), classes + 1))
    for j in np.flatnonzero(grown.purity):
        column = rows[:, j].copy()
        for _ in range(shuffles):
            rows[:, j] = rng.permutation(column)
            shuffled = errors(tree.prediction[leaves_reached(tree, rows, problem.levels)])
            damage[j] += (groups * (shuffled - usual)).sum(axis=1) / shuffles
        rows[:, j] = column
    return damage
