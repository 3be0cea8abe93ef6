"""Joining the two nearest clusters until one is left, for `hclust` and `agnes`.

Distances are updated by the formulas of Lance and Williams (1967). Each cluster is known by its
first row, and keeps its nearest neighbour among the later clusters (Murtagh, 1985).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, with_progress
from rlike_clusters.loops import Loop

WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID = range(7)
AVERAGE_BY_SHARES, WARD_BY_SHARES, FLEXIBLE = range(7, 10)
"""`agnes` divides before it adds, which rounds differently, and so breaks ties differently."""

_STEPS_A_CALL = 20_000_000


class Joins(NamedTuple):
    """For each step, the first row of each of the two clusters, and their distance."""

    kept: Array
    absorbed: Array
    heights: Array


def agglomerate(
    distances: Array,
    size: int,
    method: int,
    *,
    members: Array | None = None,
    last_wins: bool = False,
    coefficients: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0),
) -> Joins:
    """Cluster from a lower triangle, which is overwritten. `last_wins` is the rule for ties."""
    Loop.expect(6 * size * size)
    rows = np.arange(size)
    offsets = rows * (2 * size - rows - 3) // 2 - 1  # the pair i < j is at offsets[i] + j
    sizes = np.ones(size) if members is None else members.astype(float)
    neighbours, gaps = np.full(size, -1), np.full(size, np.inf)
    joins = Joins(np.empty(size - 1, np.int64), np.empty(size - 1, np.int64), np.empty(size - 1))
    state = distances, offsets, rows, sizes, neighbours, gaps
    batch = max(_STEPS_A_CALL // size, 1)
    firsts = range(0, size - 1, batch)
    for first in with_progress(firsts, len(firsts), "rounds of joining"):
        last = min(first + batch, size - 1)
        _join(*state, method, np.array(coefficients), last_wins, first, last, *joins)
    return joins


@Loop
def _join(
    d: Array,
    offsets: Array,
    alive: Array,
    sizes: Array,
    neighbours: Array,
    gaps: Array,
    method: int,
    weights: Array,
    last_wins: bool,
    first_step: int,
    last_step: int,
    kept: Array,
    absorbed: Array,
    heights: Array,
) -> None:
    """Do some of the steps. `alive` lists the clusters left; a neighbour of -1 is not yet known."""

    def joined(ik: float, jk: float, ij: float, ni: float, nj: float, nk: float) -> float:
        if method == WARD:
            return ((ni + nk) * ik + (nj + nk) * jk - nk * ij) / (ni + nj + nk)
        if method == SINGLE:
            return min(ik, jk)
        if method == COMPLETE:
            return max(ik, jk)
        if method == AVERAGE:
            return (ni * ik + nj * jk) / (ni + nj)
        if method == MCQUITTY:
            return (ik + jk) / 2
        if method == MEDIAN:
            return (ik + jk - ij / 2) / 2
        if method == CENTROID:
            return (ni * ik + nj * jk - ni * nj * ij / (ni + nj)) / (ni + nj)
        if method == AVERAGE_BY_SHARES:
            return ni / (ni + nj) * ik + nj / (ni + nj) * jk
        if method == WARD_BY_SHARES:
            n = ni + nj + nk
            square = (ni + nk) / n * ik * ik + (nj + nk) / n * jk * jk - nk / n * ij * ij
            return float(np.sqrt(square))
        return float(
            weights[0] * ik + weights[1] * jk + weights[2] * ij + weights[3] * abs(ik - jk)
        )

    def beats(distance: float, least: float) -> bool:
        return distance <= least if last_wins else distance < least

    def find_neighbour(place: int, count: int) -> None:
        start, nearest, least = offsets[alive[place]], alive[place + 1], np.inf
        for later in range(place + 1, count):
            if beats(d[start + alive[later]], least):
                nearest, least = alive[later], d[start + alive[later]]
        neighbours[alive[place]], gaps[alive[place]] = nearest, least

    for step in range(first_step, last_step):
        count = len(alive) - step
        at_i, ij = 0, np.inf
        for place in range(count - 1):
            if neighbours[alive[place]] < 0:
                find_neighbour(place, count)
            if beats(gaps[alive[place]], ij):
                at_i, ij = place, gaps[alive[place]]
        i = alive[at_i]
        j = neighbours[i]
        kept[step], absorbed[step], heights[step] = i, j, ij
        ni, nj = sizes[i], sizes[j]

        for place in range(at_i):
            k = alive[place]
            ik = joined(d[offsets[k] + i], d[offsets[k] + j], ij, ni, nj, sizes[k])
            d[offsets[k] + i] = ik
            if beats(ik, gaps[k]) or neighbours[k] == i or neighbours[k] == j:
                neighbours[k] = -1
        at_j = at_i + 1
        while alive[at_j] != j:
            k = alive[at_j]
            d[offsets[i] + k] = joined(d[offsets[i] + k], d[offsets[k] + j], ij, ni, nj, sizes[k])
            if neighbours[k] == j:
                neighbours[k] = -1
            at_j += 1
        for place in range(at_j, count - 1):
            k = alive[place] = alive[place + 1]
            d[offsets[i] + k] = joined(d[offsets[i] + k], d[offsets[j] + k], ij, ni, nj, sizes[k])
        sizes[i], neighbours[i] = ni + nj, -1
