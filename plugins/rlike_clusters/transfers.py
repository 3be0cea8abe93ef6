"""Moving rows between clusters: the algorithms behind `kmeans`.

Hartigan and Wong (1979), Applied Statistics 28, 100-108; Lloyd (1957); MacQueen (1967). Sums run
in row and column order, since on rounded data the last bit decides ties, and so the clusters.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike_clusters.loops import Loop

QUICK_SWEEPS = 50
"""R abandons a start whose quick-transfer stage needs this many sweeps over the rows."""


class Fault(IntEnum):
    """R's `ifault`."""

    NONE = 0
    EMPTY_CLUSTER = 1
    ITERATIONS = 2
    QUICK_STEPS = 4


class Solution(NamedTuple):
    cluster: Array
    centres: Array
    within: Array
    iterations: int
    fault: Fault


def hartigan_wong(x: Array, start: Array, limit: int) -> Solution:
    """Move a row whenever that lowers the sum of squares, counting the shift of both centres."""
    rows, k = len(x), len(start)
    own, second = nearest_two(x, start)
    centres, sizes = cluster_means(x, own, k)
    if not sizes.all():
        return _solution(x, own, k, 0, Fault.EMPTY_CLUSTER)
    live_until, calm = np.full(k, rows + 1), 0
    for iteration in range(1, limit + 1):
        changed_until = np.zeros(k, np.int64)
        state = x, centres, sizes, own, second, changed_until, live_until
        calm = _transfer(*state, False, calm)
        if calm == rows:
            return _solution(x, own, k, iteration, Fault.NONE)
        live_until -= rows
        if _transfer(*state, True, 0) < rows:
            return _solution(x, own, k, iteration, Fault.QUICK_STEPS)
        if k == 2:  # the second choice was the only other
            return _solution(x, own, k, iteration, Fault.NONE)
        if (changed_until > rows).any():
            calm = 0
    return _solution(x, own, k, limit + 1, Fault.ITERATIONS)


@Loop
def _transfer(
    x: Array,
    centres: Array,
    sizes: Array,
    own: Array,
    second: Array,
    changed_until: Array,
    live_until: Array,
    quick: bool,
    calm: int,
) -> int:
    """One stage. It returns `calm`, the steps since a row last moved, and ends if that is all.

    The optimal stage sweeps once and offers each row every live cluster. The quick stage sweeps
    until calm, and offers each row only its second choice, if either has changed since it looked.
    """
    rows, columns = x.shape

    def distance(row: int, cluster: int) -> float:
        total = 0.0
        for column in range(columns):
            gap = x[row, column] - centres[cluster, column]
            total += gap * gap
        return total

    def growth(cluster: int) -> float:
        return float(sizes[cluster] / (sizes[cluster] + 1))

    def move(row: int, source: int, target: int) -> None:
        left, joined = sizes[source], sizes[target]
        for j in range(columns):
            centres[source, j] = (centres[source, j] * left - x[row, j]) / (left - 1)
            centres[target, j] = (centres[target, j] * joined + x[row, j]) / (joined + 1)
        sizes[source], sizes[target] = left - 1, joined + 1
        own[row], second[row] = target, source

    row = -1
    for step in range(1, QUICK_SWEEPS * rows if quick else rows + 1):
        row = row + 1 if row + 1 < rows else 0
        calm += 1
        home, rival = own[row], second[row]
        if sizes[home] > 1 and (not quick or step < max(changed_until[home], changed_until[rival])):
            saving = distance(row, home) * (sizes[home] / (sizes[home] - 1))
            if quick:
                moves = distance(row, rival) < saving / growth(rival)
            else:
                cost = distance(row, rival) * growth(rival)
                for other in range(len(sizes)):
                    is_live = step < max(live_until[home], live_until[other])
                    if is_live and other != home and other != second[row]:
                        found = distance(row, other)
                        if found < cost / growth(other):
                            cost, rival = found * growth(other), other
                second[row] = rival
                moves = cost < saving
            if moves:
                move(row, home, rival)
                calm = 0
                changed_until[home] = changed_until[rival] = step + rows if quick else step
                live_until[home] = live_until[rival] = rows + 1 if quick else rows + step
        if calm == rows:
            break
    return calm


def lloyd(x: Array, start: Array, limit: int) -> Solution:
    """Assign every row to its nearest centre, and then move the centres."""
    k, centres, own = len(start), start, np.full(len(x), -1, np.int32)
    for iteration in range(1, limit + 1):
        before, own = own, nearest_two(x, centres)[0]
        if np.array_equal(before, own):
            return _solution(x, own, k, iteration, Fault.NONE)
        centres = cluster_means(x, own, k)[0]
    return _solution(x, own, k, limit + 1, Fault.ITERATIONS)


def macqueen(x: Array, start: Array, limit: int) -> Solution:
    """As Lloyd's, but the centres move after each row."""
    k, own = len(start), nearest_two(x, start)[0]
    centres, sizes = cluster_means(x, own, k)
    for iteration in range(1, limit + 1):
        if not _follow_rows(x, centres, sizes, own):
            return _solution(x, own, k, iteration, Fault.NONE)
    return _solution(x, own, k, limit + 1, Fault.ITERATIONS)


@Loop
def _follow_rows(x: Array, centres: Array, sizes: Array, own: Array) -> bool:
    rows, columns = x.shape
    moved = False
    for row in range(rows):
        home, nearest, least = own[row], 0, np.inf
        for cluster in range(len(sizes)):
            total = 0.0
            for j in range(columns):
                total += (x[row, j] - centres[cluster, j]) * (x[row, j] - centres[cluster, j])
            if total < least:
                nearest, least = cluster, total
        if nearest != home and sizes[home] > 1:
            moved, own[row] = True, nearest
            sizes[home] -= 1
            sizes[nearest] += 1
            for j in range(columns):
                centres[home, j] += (centres[home, j] - x[row, j]) / sizes[home]
                centres[nearest, j] += (x[row, j] - centres[nearest, j]) / sizes[nearest]
    return moved


def nearest_two(x: Array, centres: Array) -> tuple[Array, Array]:
    """Each row's nearest centre, and its next nearest. The first wins a tie."""
    nearest, second = np.zeros((2, len(x)), np.int32)
    _rank_centres(x, centres, nearest, second)
    return nearest, second


@Loop
def _rank_centres(x: Array, centres: Array, nearest: Array, second: Array) -> None:
    for row in range(len(x)):
        best, runner_up, least, next_least = 0, 0, np.inf, np.inf
        for cluster in range(len(centres)):
            total = 0.0
            for j in range(x.shape[1]):
                total += (x[row, j] - centres[cluster, j]) * (x[row, j] - centres[cluster, j])
            if total < least:
                best, runner_up, least, next_least = cluster, best, total, least
            elif total < next_least:
                runner_up, next_least = cluster, total
        nearest[row], second[row] = best, runner_up


def cluster_means(x: Array, own: Array, k: int) -> tuple[Array, Array]:
    """The centres, which are NaN for an empty cluster, and the sizes as floats."""
    totals, sizes = np.zeros((k, x.shape[1])), np.zeros(k)
    _add_rows(x, own, totals, sizes)
    return totals / np.where(sizes, sizes, np.nan)[:, None], sizes


@Loop
def _add_rows(x: Array, own: Array, totals: Array, sizes: Array) -> None:
    for row in range(len(x)):
        sizes[own[row]] += 1
        for j in range(x.shape[1]):
            totals[own[row], j] += x[row, j]


@Loop
def _add_squares(x: Array, own: Array, centres: Array, within: Array) -> None:
    for row in range(len(x)):
        total = within[own[row]]
        for j in range(x.shape[1]):
            gap = x[row, j] - centres[own[row], j]
            total += gap * gap
        within[own[row]] = total


def _solution(x: Array, own: Array, k: int, iterations: int, fault: Fault) -> Solution:
    centres, within = cluster_means(x, own, k)[0], np.zeros(k)
    _add_squares(x, own, centres, within)
    return Solution(own, centres, within, iterations, fault)
