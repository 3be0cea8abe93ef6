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
    squared: bool = False,
    last_wins: bool = False,
    coefficients: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0),
) -> Joins:
    """Cluster from a lower triangle, or from its squares. `last_wins` is the rule for ties."""
    Loop.expect(8 * size * size)
    rows = np.arange(size, dtype=np.uint32)
    before = np.arange(size)
    offsets = before * (2 * size - before - 3) // 2 - 1  # the pair i < j is at offsets[i] + j
    working = np.square(distances) if squared else distances.copy()
    sizes = np.ones(size) if members is None else members.astype(float)
    neighbours, gaps = np.full(size, -1), np.full(size, -np.inf)
    joins = Joins(np.empty(size - 1, np.int64), np.empty(size - 1, np.int64), np.empty(size - 1))
    state = working, offsets, rows, sizes, neighbours, gaps, np.zeros(size), np.zeros(size)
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
    to_i: Array,
    to_j: Array,
    method: int,
    weights: Array,
    last_wins: bool,
    first_step: int,
    last_step: int,
    kept: Array,
    absorbed: Array,
    heights: Array,
) -> None:
    """Do some of the steps. `alive` lists the clusters left.

    A neighbour of -1 is unknown, and its gap is a lower bound. It is sought only when it could be
    the nearest pair, except by the methods whose ties depend on when it was sought.
    """
    is_eager = method in (SINGLE, MEDIAN, CENTROID)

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
        at_i, ij, bound = 0, np.inf, np.inf
        for place in range(0 if is_eager else count - 1):
            if gaps[alive[place]] < bound and neighbours[alive[place]] >= 0:
                bound = gaps[alive[place]]
        for place in range(count - 1):
            if gaps[alive[place]] <= bound:
                if neighbours[alive[place]] < 0:
                    find_neighbour(place, count)
                if beats(gaps[alive[place]], ij):
                    at_i, ij = place, gaps[alive[place]]
        i = alive[at_i]
        j = neighbours[i]
        kept[step], absorbed[step], heights[step] = i, j, ij
        at_j = at_i + 1
        while alive[at_j] != j:
            at_j += 1

        # In bare loops, the waits for memory overlap.
        for place in range(at_i):
            to_i[place] = d[offsets[alive[place]] + i]
        for place in range(at_j):
            to_j[place] = d[offsets[alive[place]] + j]
        for place in range(at_i + 1, count):
            to_i[place] = d[offsets[i] + alive[place]]
        for place in range(at_j + 1, count):
            to_j[place] = d[offsets[j] + alive[place]]

        for place in range(count):
            k = alive[place]
            if k != i and k != j:
                ik = joined(to_i[place], to_j[place], ij, sizes[i], sizes[j], sizes[k])
                to_i[place] = ik
                if neighbours[k] == i or neighbours[k] == j or k < i and beats(ik, gaps[k]):
                    neighbours[k], gaps[k] = -1, min(ik, gaps[k])
        for place in range(at_i):
            d[offsets[alive[place]] + i] = to_i[place]
        for place in range(at_i + 1, count):
            d[offsets[i] + alive[place]] = to_i[place]
        for place in range(at_j, count - 1):
            alive[place] = alive[place + 1]
        sizes[i], neighbours[i], gaps[i] = sizes[i] + sizes[j], -1, -np.inf
