"""A k-d tree with large leaves, which the processor scans several rows at a time."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import in_parallel, kernel

_LEAF = 64
_QUERIES_AT_ONCE = 1024


class Tree(NamedTuple):
    columns: Array
    """The training rows by column, in the order of the leaves."""
    order: Array
    """Where each of those rows was at first."""
    ranges: Array
    """The start and stop of each node's rows."""
    boxes: Array
    """The least and the greatest value of each column in each node."""

    @classmethod
    def of(cls, train: Array) -> Tree:
        nodes = 2 << max(math.ceil(math.log2(len(train) / _LEAF)), 0)
        ranges, boxes = np.zeros((nodes, 2), np.int64), np.empty((nodes, 2, train.shape[1]))
        tree = cls(np.array(train.T, order="C"), np.arange(len(train)), ranges, boxes)
        _build(*tree)
        return tree

    def nearest(self, queries: Array, k: int) -> tuple[Array, Array]:
        """The positions of each query's `k` nearest, earliest first if tied, and the squares."""
        rows = np.array(queries, order="C")
        positions, squares = np.zeros((len(rows), k), np.int64), np.full((len(rows), k), np.inf)

        def search(start: int) -> None:
            part = slice(start, start + _QUERIES_AT_ONCE)
            _search(*self, rows[part], positions[part], squares[part])

        list(in_parallel(search, range(0, len(rows), _QUERIES_AT_ONCE), self.columns.size))
        return positions, squares


@kernel(exact=True)
def _build(columns: Array, order: Array, ranges: Array, boxes: Array) -> None:
    """Halve each node along its widest side. The children of node n are 2n and 2n + 1."""
    ranges[1, 1] = len(order)
    for node in range(1, len(ranges)):
        start, stop, widest = ranges[node, 0], ranges[node, 1], 0
        for j in range(len(columns)):
            low, high = np.inf, -np.inf
            for i in range(start, stop):
                low, high = min(low, columns[j, i]), max(high, columns[j, i])
            boxes[node, 0, j], boxes[node, 1, j] = low, high
            if high - low > boxes[node, 1, widest] - boxes[node, 0, widest]:
                widest = j
        if 2 * node < len(ranges):
            middle = (start + stop) // 2
            _select(columns, order, widest, start, stop - 1, middle)
            ranges[2 * node, 0], ranges[2 * node, 1] = start, middle
            ranges[2 * node + 1, 0], ranges[2 * node + 1, 1] = middle, stop


@kernel(exact=True)
def _select(columns: Array, order: Array, side: int, first: int, last: int, middle: int) -> None:
    """Hoare's selection: move the rows that are smaller along `side` to before `middle`."""
    while first < last:
        pivot, i, j = columns[side, middle], first, last
        while i <= j:
            while columns[side, i] < pivot:
                i += 1
            while columns[side, j] > pivot:
                j -= 1
            if i <= j:
                order[i], order[j] = order[j], order[i]
                for c in range(len(columns)):
                    columns[c, i], columns[c, j] = columns[c, j], columns[c, i]
                i, j = i + 1, j - 1
        if j < middle:
            first = i
        if middle < i:
            last = j


@kernel(exact=True)
def _search(
    columns: Array,
    order: Array,
    ranges: Array,
    boxes: Array,
    queries: Array,
    positions: Array,
    squares: Array,
) -> None:
    pending, gaps, sums = np.empty(64, np.int64), np.empty(64), np.empty(_LEAF + 1)
    width, last = len(columns), squares.shape[1] - 1
    for q in range(len(queries)):
        pending[0], gaps[0], top = 1, 0.0, 1
        while top:
            top -= 1
            node = pending[top]
            if gaps[top] > squares[q, last]:
                continue
            if 2 * node < len(ranges):
                left = right = 0.0
                for j in range(width):
                    x = queries[q, j]
                    a = x - min(max(x, boxes[2 * node, 0, j]), boxes[2 * node, 1, j])
                    b = x - min(max(x, boxes[2 * node + 1, 0, j]), boxes[2 * node + 1, 1, j])
                    left, right = left + a * a, right + b * b
                pending[top], gaps[top] = 2 * node + (left <= right), max(left, right)
                pending[top + 1], gaps[top + 1] = 2 * node + (left > right), min(left, right)
                top += 2
                continue
            # Unsigned positions spare numba the test for a negative one, which would stop SIMD.
            start, size = np.uint64(ranges[node, 0]), np.uint64(ranges[node, 1] - ranges[node, 0])
            for i in range(size):
                sums[i] = 0.0
            for j in range(width):
                x = queries[q, j]
                for i in range(size):
                    step = x - columns[j, start + np.uint64(i)]
                    sums[i] += step * step
            for i in range(size):
                if sums[i] <= squares[q, last]:
                    _insert(positions, squares, q, order[start + np.uint64(i)], sums[i])


@kernel(exact=True)
def _insert(positions: Array, squares: Array, q: int, row: int, square: float) -> None:
    count = squares.shape[1]
    for place in range(count - 1, -1, -1):
        if square > squares[q, place] or square == squares[q, place] and row > positions[q, place]:
            return
        if place + 1 < count:
            positions[q, place + 1], squares[q, place + 1] = positions[q, place], squares[q, place]
        positions[q, place], squares[q, place] = row, square
