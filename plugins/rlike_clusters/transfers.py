"""Moving rows between clusters: the algorithms behind `kmeans`.

Hartigan and Wong (1979), Applied Statistics 28, 100-108; Lloyd (1957); MacQueen (1967). Sums run
in row and column order, since on rounded data the last bit decides ties, and so the clusters.
"""

from __future__ import annotations

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import Loop

QUICK_SWEEPS = 50
"""R abandons a start whose quick-transfer stage needs this many sweeps over the rows."""
_ROUNDING = 1e-9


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
    """Move a row whenever that lowers the sum of squares, counting the shift of both centres.

    `calm` counts the steps since a row last moved. A cluster is live if it has changed since a
    row last considered it, which is so before the step `live_until` of the optimal stage, or the
    step `changed_until` of the quick one.
    """
    rows, k = len(x), len(start)
    own, second = nearest_two(x, start)
    centres, sizes = cluster_means(x, own, k)
    if not sizes.all():
        return _solution(x, own, k, 0, Fault.EMPTY_CLUSTER)
    live_until, calm = np.full(k, rows + 1), 0
    diameter = float(x.max() - x.min()) * math.sqrt(x.shape[1])
    for iteration in range(1, limit + 1):
        changed_until = np.zeros(k, np.int64)
        state = x, centres, sizes, own, second, changed_until
        calm = _optimal_transfers(*state, live_until, np.empty(k), calm)
        if calm == rows:
            return _solution(x, own, k, iteration, Fault.NONE)
        drift = np.zeros(k), np.zeros(k), centres.copy(), np.full(rows, -np.inf)
        if not _quick_transfers(*state, *drift, diameter):
            return _solution(x, own, k, iteration, Fault.QUICK_STEPS)
        if k == 2:  # the second choice was the only other
            return _solution(x, own, k, iteration, Fault.NONE)
        changed = changed_until > rows
        live_until = np.where(changed, rows + 1, live_until - rows)
        calm = 0 if changed.any() else calm
    return _solution(x, own, k, limit + 1, Fault.ITERATIONS)


def _distance(x: Array, row: int, centres: Array, cluster: int) -> float:
    """Squared."""
    total = 0.0
    for column in range(x.shape[1]):
        gap = x[row, column] - centres[cluster, column]
        total += gap * gap
    return total


def _move(x: Array, row: int, centres: Array, sizes: Array, source: int, target: int) -> None:
    left, joined = sizes[source], sizes[target]
    for j in range(x.shape[1]):
        centres[source, j] = (centres[source, j] * left - x[row, j]) / (left - 1)
        centres[target, j] = (centres[target, j] * joined + x[row, j]) / (joined + 1)
    sizes[source], sizes[target] = left - 1, joined + 1


@Loop
def _optimal_transfers(
    x: Array,
    centres: Array,
    sizes: Array,
    own: Array,
    second: Array,
    changed_until: Array,
    live_until: Array,
    distances: Array,
    calm: int,
) -> int:
    """Sweep once, offering each row every live cluster. `distances` is room to work in."""
    rows = len(x)
    for row in range(rows):
        calm += 1
        home, rival, step = own[row], second[row], row + 1
        if sizes[home] > 1:
            for cluster in range(len(sizes)):
                distances[cluster] = _distance(x, row, centres, cluster)
            saving = distances[home] * (sizes[home] / (sizes[home] - 1))
            cost = distances[rival] * (sizes[rival] / (sizes[rival] + 1))
            distances[home] = distances[rival] = np.inf
            for other in range(len(sizes)):
                found, size = distances[other], sizes[other]
                if found * size > cost * (size + 2):  # clearly dearer, so spare the divisions
                    continue
                is_live = step < max(live_until[home], live_until[other])
                if is_live and found < cost / (size / (size + 1)):
                    cost, rival = found * (size / (size + 1)), other
            second[row] = rival
            if cost < saving:
                _move(x, row, centres, sizes, home, rival)
                own[row], second[row], calm = rival, home, 0
                changed_until[home] = changed_until[rival] = step
                live_until[home] = live_until[rival] = rows + step
        if calm == rows:
            break
    return calm


@Loop
def _quick_transfers(
    x: Array,
    centres: Array,
    sizes: Array,
    own: Array,
    second: Array,
    changed_until: Array,
    drift: Array,
    banked: Array,
    anchors: Array,
    safe_until: Array,
    diameter: float,
) -> bool:
    """Sweep until calm, offering each row only its second choice. False if that takes too long.

    Most rows are far from a border. `drift` bounds how much any row's weighted distance to a
    cluster has changed, so a row is passed over until its two clusters' drift could have closed
    its margin. Centres jitter, so drift is measured from an anchor that moves once a sweep.
    """
    rows, last_move = len(x), 0
    for sweep in range(QUICK_SWEEPS):
        for row in range(rows):
            step = sweep * rows + row + 1
            if step - last_move > rows or step == QUICK_SWEEPS * rows:
                return step - last_move > rows
            home, rival = own[row], second[row]
            if drift[home] + drift[rival] < safe_until[row]:
                continue
            if sizes[home] == 1 or step >= max(changed_until[home], changed_until[rival]):
                continue
            saving = _distance(x, row, centres, home) * (sizes[home] / (sizes[home] - 1))
            found, growth = _distance(x, row, centres, rival), sizes[rival] / (sizes[rival] + 1)
            if found >= saving / growth:
                margin = math.sqrt(found * growth) - math.sqrt(saving) - _ROUNDING * diameter
                settled = 2 * (banked[home] + banked[rival]) - drift[home] - drift[rival]
                safe_until[row] = margin + settled
                continue
            _move(x, row, centres, sizes, home, rival)
            own[row], second[row], last_move = rival, home, step
            for cluster in (home, rival):
                changed_until[cluster] = step + rows
                slack = 1 / max(sizes[cluster] - 1, 1)  # how far the weights are from 1
                banked[cluster] += 2 * diameter * slack * slack
                shift = math.sqrt(_distance(anchors, cluster, centres, cluster))
                drift[cluster] = banked[cluster] + (1 + slack) * shift
        for cluster in range(len(sizes)):
            banked[cluster] = drift[cluster]
            for j in range(x.shape[1]):
                anchors[cluster, j] = centres[cluster, j]
    return False


def lloyd(x: Array, start: Array, limit: int) -> Solution:
    """Assign every row to its nearest centre, and then move the centres."""
    k, centres, own = len(start), start, np.full(len(x), -1)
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
            total = _distance(x, row, centres, cluster)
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
    nearest, second = np.zeros((2, len(x)), np.uint32)
    _rank_centres(x, centres, nearest, second)
    return nearest, second


@Loop
def _rank_centres(x: Array, centres: Array, nearest: Array, second: Array) -> None:
    for row in range(len(x)):
        best, runner_up, least, next_least = 0, 0, np.inf, np.inf
        for cluster in range(len(centres)):
            total = _distance(x, row, centres, cluster)
            # Written as selections, since branches here would be mispredicted half the time.
            runner_up = cluster if total < next_least else runner_up
            runner_up = best if total < least else runner_up
            best = cluster if total < least else best
            next_least = min(next_least, max(least, total))
            least = total if total < least else least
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
    for j in range(x.shape[1]):
        for row in range(len(x)):
            gap = x[row, j] - centres[own[row], j]
            within[own[row]] += gap * gap


def _solution(x: Array, own: Array, k: int, iterations: int, fault: Fault) -> Solution:
    centres, within = cluster_means(x, own, k)[0], np.zeros(k)
    _add_squares(x, own, centres, within)
    return Solution(own, centres, within, iterations, fault)
