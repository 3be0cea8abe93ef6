"""Finding each row's nearest training rows, by Euclidean distance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, current, session_stream

_WORTH_A_TREE = 1e8
"""Comparing every pair takes about this many steps in the time that numba takes to load."""
_PAIRS_AT_ONCE = 100_000
_NEAR_TIE = 1 + 1e-4
"""R's class and caret count squared distances within this ratio as equal."""


class _Work:
    """A loop over k, or over folds, adds up to enough to pay for numba."""

    steps = 0


class Search(NamedTuple):
    train: Array
    test: Array | None
    """None to find each training row's neighbours among the others."""

    @property
    def queries(self) -> Array:
        return self.train if self.test is None else self.test

    @property
    def available(self) -> int:
        return len(self.train) - (self.test is None)

    def nearest(self, k: int) -> tuple[Array, Array]:
        """The positions of each row's `k` nearest, in order, and their squared distances."""
        work = current().state(_Work)
        work.steps += self.train.size * len(self.queries)
        return self.nearest_by_tree(k) if work.steps > _WORTH_A_TREE else self.nearest_of_all(k)

    def nearest_of_all(self, k: int) -> tuple[Array, Array]:
        positions = np.empty((len(self.queries), k), np.int64)
        squares = np.empty(positions.shape)
        for rows, block in self._all_squares(np.arange(len(self.queries))):
            kth = np.partition(block, k - 1, axis=1)[:, k - 1 : k]
            row, column = np.nonzero(block <= kth)
            ranked = column[np.lexsort((block[row, column], row))]
            positions[rows] = ranked[np.searchsorted(row, range(len(rows)))[:, None] + range(k)]
            squares[rows] = np.take_along_axis(block, positions[rows], axis=1)
        return positions, squares

    def nearest_by_tree(self, k: int) -> tuple[Array, Array]:
        from rlike_classifiers import kd_tree

        positions, squares = kd_tree.nearest(self.train, self.queries, k + (self.test is None))
        if self.test is None:
            is_self = positions == np.arange(len(positions))[:, None]
            is_self[:, -1] |= ~is_self.any(axis=1)  # it was crowded out by its own duplicates
            positions, squares = (x[~is_self].reshape(-1, k) for x in (positions, squares))
        return positions, squares

    def _all_squares(self, rows: Array) -> Iterator[tuple[Array, Array]]:
        """Blocks of these rows, each with its squared distances to every training row."""
        step, columns = max(1, _PAIRS_AT_ONCE // len(self.train)), self.train.T.copy()
        for start in range(0, len(rows), step):
            chosen = rows[start : start + step]
            block = np.zeros((len(chosen), len(self.train)))
            for new, old in zip(self.queries[chosen].T, columns, strict=True):
                block += np.square(new[:, None] - old)
            if self.test is None:
                block[np.arange(len(chosen)), chosen] = np.inf
            yield chosen, block

    def totals(self, values: Array, k: int, use_all: bool = True) -> tuple[Array, Array]:
        """The sum of `values` over each row's neighbours, and how many those are.

        All that tie with the k-th count, or without `use_all` a random few that make up `k`.
        """
        positions, squares = self.nearest(min(k + 1, self.available))
        totals, sizes = values[positions[:, :k]].sum(axis=1), np.full(len(positions), k)
        limits = squares[:, k - 1 : k] * _NEAR_TIE
        for rows, block in self._all_squares(np.flatnonzero(squares[:, k:] <= limits)):
            inside = block <= limits[rows]
            if not use_all:
                lots = session_stream().generator().random(block.shape)
                lots = np.where(inside, lots - (block < limits[rows] / _NEAR_TIE**2), np.inf)
                inside = lots <= np.partition(lots, k - 1, axis=1)[:, k - 1 : k]
            totals[rows], sizes[rows] = inside @ values, inside.sum(axis=1)
        return totals, sizes
