"""Joining the two nearest clusters until one is left, for `hclust` and `agnes`.

Distances are updated by the formulas of Lance and Williams (1967). Each cluster is known by its
first row, and keeps its nearest neighbour among the later clusters (Murtagh, 1985).
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, with_progress
from rlike.plugin.kernels import Loop, inlined

WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID = range(7)
AVERAGE_BY_SHARES, WARD_BY_SHARES, FLEXIBLE = range(7, 10)
"""`agnes` divides before it adds, which rounds differently, and so breaks ties differently."""

_STEPS_A_PAIR = 50
_PAIRS_A_CALL = 20_000_000
_NONE = -1


class Rule(NamedTuple):
    method: int
    squared: bool = False
    """Whether to work on the squares of the distances."""
    last_wins: bool = False
    """Which of two equally near pairs is joined."""
    coefficients: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    """The four of the flexible method."""


class Joins(NamedTuple):
    """For each step, the first row of each of the two clusters, and their distance."""

    kept: Array
    absorbed: Array
    heights: Array


class _Distances(NamedTuple):
    """The given triangle, which is only read, and a table that overrides it for joined clusters.

    Usually a third of the table or more is never touched, and so takes no memory.
    """

    triangle: Array
    offsets: Array
    """The pair i < j is at `offsets[i] + j`."""
    table: Array
    """A line for each joined cluster, with its distance to every other cluster."""
    owners: Array
    """Whose each line is."""
    lines: Array
    """Each cluster's line, if it has one."""
    in_use: Array
    """One number: how many lines are."""


class _Clusters(NamedTuple):
    alive: Array
    sizes: Array
    neighbours: Array
    gaps: Array
    """The distance to the neighbour or, while that is unknown, a lower bound on it."""


def agglomerate(triangle: Array, size: int, rule: Rule, members: Array | None = None) -> Joins:
    """Cluster from a lower triangle. `members` is how many rows each object stands for."""
    Loop.expect(_STEPS_A_PAIR * len(triangle))
    rows, most_lines = np.arange(size), size // 2 + 2
    distances = _Distances(
        triangle,
        offsets=rows * (2 * size - rows - 3) // 2 - 1,
        table=np.empty((most_lines, size)),
        owners=np.empty(most_lines, np.uint32),
        lines=np.full(size, _NONE),
        in_use=np.zeros(1, np.int64),
    )
    clusters = _Clusters(
        alive=rows.astype(np.uint32),
        sizes=np.ones(size) if members is None else members.copy(),
        neighbours=np.full(size, _NONE),
        gaps=np.full(size, -np.inf),
    )
    joins = Joins(np.empty(size - 1, np.int64), np.empty(size - 1, np.int64), np.empty(size - 1))
    batch = max(_PAIRS_A_CALL // size, 1)
    starts = range(0, size - 1, batch)
    for start in with_progress(starts, len(starts), "rounds of joining"):
        _take_steps(distances, clusters, rule, start, min(start + batch, size - 1), joins)
    return joins._replace(heights=np.sqrt(joins.heights)) if rule.squared else joins


@Loop
def _take_steps(d: _Distances, c: _Clusters, rule: Rule, start: int, stop: int, out: Joins) -> None:
    for step in range(start, stop):
        alive = c.alive[: len(c.alive) - step]
        i = _nearest_pair(d, c, rule, alive)
        j = c.neighbours[i]
        out.kept[step], out.absorbed[step], out.heights[step] = i, j, c.gaps[i]
        _join(d, c, rule, alive, i, j)


@inlined
def _nearest_pair(d: _Distances, c: _Clusters, rule: Rule, alive: Array) -> int:
    """The first of the two. An unknown neighbour is sought only if it could be the nearest."""
    bound = math.inf
    if rule.method not in (SINGLE, MEDIAN, CENTROID):  # whose ties depend on when it is sought
        for k in alive[:-1]:
            if c.gaps[k] < bound and c.neighbours[k] != _NONE:
                bound = c.gaps[k]
    first, least = alive[0], math.inf
    for place, k in enumerate(alive[:-1]):
        if c.gaps[k] > bound:
            continue
        if c.neighbours[k] == _NONE:
            later = alive[place + 1 :]
            line = d.table[_line_of(d, rule, k, later)]
            c.neighbours[k], c.gaps[k] = _nearest(rule, line, later)
        if _beats(rule, c.gaps[k], least):
            first, least = k, c.gaps[k]
    return int(first)


def _nearest(rule: Rule, line: Array, others: Array) -> tuple[int, float]:
    nearest, least = others[0], math.inf
    for k in others:
        if line[k] < least:
            nearest, least = k, line[k]
    if rule.last_wins:  # apart, since the loop above is then three times as fast
        for k in others:
            nearest = k if line[k] == least else nearest
    return nearest, least


def _beats(rule: Rule, distance: float, least: float) -> bool:
    return distance <= least if rule.last_wins else distance < least


@inlined
def _join(d: _Distances, c: _Clusters, rule: Rule, alive: Array, i: int, j: int) -> None:
    """Make cluster j a part of cluster i."""
    to_i, to_j = d.table[_claim_line(d, rule, i, alive)], d.table[_claim_line(d, rule, j, alive)]
    ij, ni, nj, count = c.gaps[i], c.sizes[i], c.sizes[j], np.uint64(0)
    for k in alive:
        alive[count] = k
        count += np.uint64(k != j)
        if k != i and k != j:
            to_i[k] = ik = _joint_distance(rule, to_i[k], to_j[k], ij, ni, nj, c.sizes[k])
            was_nearest = c.neighbours[k] == i or c.neighbours[k] == j
            if was_nearest or (k < i and _beats(rule, ik, c.gaps[k])):
                c.neighbours[k], c.gaps[k] = _NONE, min(ik, c.gaps[k])
    c.sizes[i], c.neighbours[i], c.gaps[i] = ni + nj, _NONE, -math.inf
    for line in range(d.in_use[0]):
        d.table[line, i] = to_i[d.owners[line]]
    _release_line(d, j, alive)


def _joint_distance(
    rule: Rule, ik: float, jk: float, ij: float, ni: float, nj: float, nk: float
) -> float:
    """From cluster k to the union of i and j, given the three distances and the three sizes."""
    if rule.method == WARD:
        return ((ni + nk) * ik + (nj + nk) * jk - nk * ij) / (ni + nj + nk)
    if rule.method == SINGLE:
        return min(ik, jk)
    if rule.method == COMPLETE:
        return max(ik, jk)
    if rule.method == AVERAGE:
        return (ni * ik + nj * jk) / (ni + nj)
    if rule.method == MCQUITTY:
        return (ik + jk) / 2
    if rule.method == MEDIAN:
        return (ik + jk - ij / 2) / 2
    if rule.method == CENTROID:
        return (ni * ik + nj * jk - ni * nj * ij / (ni + nj)) / (ni + nj)
    if rule.method == AVERAGE_BY_SHARES:
        return ni / (ni + nj) * ik + nj / (ni + nj) * jk
    if rule.method == WARD_BY_SHARES:
        n = ni + nj + nk
        return float(np.sqrt((ni + nk) / n * ik * ik + (nj + nk) / n * jk * jk - nk / n * ij * ij))
    alpha_i, alpha_j, beta, gamma = rule.coefficients
    return alpha_i * ik + alpha_j * jk + beta * ij + gamma * abs(ik - jk)


def _line_of(d: _Distances, rule: Rule, i: int, others: Array) -> int:
    """The line with i's distances to these others. A lone row's are put on the first free one."""
    if d.lines[i] != _NONE:
        return int(d.lines[i])
    line, own = d.table[d.in_use[0]], d.offsets[i]
    for k in others:  # in so bare a loop, the waits for memory overlap
        if k > i:
            given = d.triangle[np.uint64(own + k)]
        elif k < i:
            given = d.triangle[np.uint64(d.offsets[k] + i)]
        else:
            continue
        line[k] = given * given if rule.squared else given
    for joined in range(d.in_use[0]):
        if d.owners[joined] >= others[0]:
            line[d.owners[joined]] = d.table[joined, i]
    return int(d.in_use[0])


def _claim_line(d: _Distances, rule: Rule, i: int, alive: Array) -> int:
    line = _line_of(d, rule, i, alive)
    if d.lines[i] == _NONE:
        d.lines[i], d.owners[line] = line, i
        d.in_use[0] += 1
    return line


def _release_line(d: _Distances, j: int, alive: Array) -> None:
    """Move the last line into the place of j's, so that those in use stay together."""
    freed, last = d.lines[j], d.in_use[0] - 1
    if freed != last:
        for k in alive:
            d.table[freed, k] = d.table[last, k]
    d.owners[freed], d.lines[d.owners[last]], d.in_use[0] = d.owners[last], freed, last
