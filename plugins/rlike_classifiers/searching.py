"""Finding each row's nearest training rows, by Euclidean distance."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.plugin.api import Array, current, require_memory

if TYPE_CHECKING:
    from rlike_classifiers.kd_tree import Tree

_WORTH_A_TREE = 1e8
"""Comparing every pair takes about this many steps in the time that numba takes to load."""
_PAIRS_AT_ONCE = 50_000


class _Work:
    """A loop over k, or over folds, adds up to enough to pay for numba."""

    steps = 0


class Neighbours(NamedTuple):
    """A row for each query, nearest first, and earliest first among equals."""

    positions: Array
    squares: Array
    """The squared distances."""


class Search:
    """Without `test`, each training row's neighbours are found among the others."""

    def __init__(self, train: Array, test: Array | None) -> None:
        self.train = train
        self.leaves_one_out = test is None
        self.queries = train if test is None else test
        self.available = len(train) - self.leaves_one_out

    def nearest(self, k: int, rows: Array) -> Neighbours:
        """The `k` nearest to each of these queries."""
        require_memory(2 * k * len(rows), hint="Use a smaller k.")
        work = current().state(_Work)
        work.steps += self.train.size * len(rows)
        find = self.nearest_by_tree if work.steps > _WORTH_A_TREE else self.nearest_of_all
        return find(k, rows)

    def nearest_of_all(self, k: int, rows: Array) -> Neighbours:
        found = Neighbours(np.empty((len(rows), k), np.int64), np.empty((len(rows), k)))
        for part, block in self.all_squares(rows):
            kth = np.partition(block, k - 1, axis=1)[:, k - 1 : k]
            row, column = np.nonzero(block <= kth)
            ranked = column[np.lexsort((block[row, column], row))]
            firsts = np.searchsorted(row, np.arange(len(block)))
            found.positions[part] = ranked[firsts[:, None] + np.arange(k)]
            found.squares[part] = np.take_along_axis(block, found.positions[part], axis=1)
        return found

    def nearest_by_tree(self, k: int, rows: Array) -> Neighbours:
        positions, squares = self._tree.nearest(self.queries[rows], k + self.leaves_one_out)
        if not self.leaves_one_out:
            return Neighbours(positions, squares)
        is_self = positions == rows[:, None]
        is_self[:, -1] |= ~is_self.any(axis=1)  # it was crowded out by its own duplicates
        return Neighbours(positions[~is_self].reshape(-1, k), squares[~is_self].reshape(-1, k))

    def all_squares(self, rows: Array) -> Iterator[tuple[slice, Array]]:
        """A few of these queries at a time, with their squared distances to every training row."""
        step = max(1, _PAIRS_AT_ONCE // len(self.train))
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            block, gaps = np.zeros((2, len(rows[part]), len(self.train)))
            for new, old in zip(self.queries[rows[part]].T, self._columns, strict=True):
                np.subtract(new[:, None], old, out=gaps)
                block += np.square(gaps, out=gaps)
            if self.leaves_one_out:
                block[np.arange(len(block)), rows[part]] = np.inf
            yield part, block

    @cached_property
    def _columns(self) -> Array:
        return np.ascontiguousarray(self.train.T)

    @cached_property
    def _tree(self) -> Tree:
        from rlike_classifiers.kd_tree import Tree

        return Tree.of(self.train)
