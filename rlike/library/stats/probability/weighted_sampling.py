"""Sampling with unequal probabilities, draw for draw as R does it."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from rlike.kernels import Loop
from rlike.library.stats.probability.random_stream import (
    RandomStream,
    candidate_indices,
    draw_starts,
    in_blocks,
    index_width,
)
from rlike.values import Array

_ALIAS_FROM = 200
"""With more than this many items that are not improbable, R turns to Walker's method."""


def weighted_sample(stream: RandomStream, weights: Array, size: int, replace: bool) -> Array:
    """As `sample.int(length(weights), size, replace, weights) - 1`."""
    p = weights / weights.cumsum()[-1]
    if replace and np.count_nonzero(len(p) * p > 0.1) > _ALIAS_FROM:
        return _by_alias(stream, p, size)
    order = _few_in_order(p.tobytes()) if len(p) <= _ALIAS_FROM else _descending_order(p)
    if replace or size < 2:
        return np.asarray(order[p[order].cumsum()[:-1].searchsorted(stream.uniform(size))])
    return _without_replacement(stream.uniform(size), p, order)


def _without_replacement(uniforms: Array, p: Array, order: Array) -> Array:
    remaining, cumulative, total = order.tolist(), p[order].cumsum()[:-1], 1.0
    drawn = []
    for u in uniforms.tolist():
        place = cumulative.searchsorted(u * total)
        drawn.append(remaining.pop(place))
        mass = p[drawn[-1]]
        np.subtract(cumulative[place + 1 :], mass, out=cumulative[place:-1])
        cumulative, total = cumulative[:-1], total - mass
    return np.array(drawn, np.int64)


@lru_cache(maxsize=8)
def _few_in_order(packed: bytes) -> Array:
    """A simulation's loop draws again and again with the same probabilities."""
    return _descending_order(np.frombuffer(packed))


def _descending_order(p: Array) -> Array:
    order = (-p).argsort()
    ranked = p[order]
    if not (ranked[1:] == ranked[:-1]).any():
        return order
    heap = np.arange(len(p))
    Loop.expect(len(p) * len(p).bit_length())
    _heap_sort(p.copy(), heap)
    return heap


@Loop
def _heap_sort(keys: Array, heap: Array) -> None:
    """Sort downward by Williams's heapsort, because the draws depend on where it leaves ties."""
    count = len(heap)
    for step in range(count + count // 2 - 1, 0, -1):
        is_building = step >= count
        hole, end, source = (step - count, count, step - count) if is_building else (0, step, step)
        key, item = keys[source], heap[source]
        keys[source], heap[source] = keys[hole], heap[hole]  # once built, the top goes to the end
        while 2 * hole + 1 < end:
            child = 2 * hole + 1
            child += child + 1 < end and keys[child] > keys[child + 1]
            if key <= keys[child]:
                break
            keys[hole], heap[hole], hole = keys[child], heap[child], child
        keys[hole], heap[hole] = key, item


def _by_alias(stream: RandomStream, p: Array, size: int) -> Array:
    """Walker (1977): pick a cell evenly, then either its own item or its alias."""
    share, alias = _alias_table(p)
    if stream.rounding:
        cells, coins = np.divmod(stream.uniform(size) * len(p), 1)
        cells = cells.astype(np.int64)
        return np.where(coins < share[cells], cells, alias[cells])

    def draw(wanted: int) -> Array:
        cells, coins = _cells_and_coins(stream, len(p), wanted)
        return np.where(coins < share[cells], cells, alias[cells])

    return in_blocks(size, draw, np.int64)


def _alias_table(p: Array) -> tuple[Array, Array]:
    """Each cell's own share, and the overfull cell that tops it up."""
    share, alias = p * len(p), np.arange(len(p))
    underfull, overfull = np.flatnonzero(share < 1), np.flatnonzero(share >= 1)[::-1]
    if len(underfull):
        Loop.expect(3 * len(p))
        _top_up(np.append(underfull, overfull), len(underfull), share, alias)
    return share, alias


@Loop
def _top_up(queue: Array, donor: int, share: Array, alias: Array) -> None:
    """Each cell takes from the donor, which may then be underfull in its turn."""
    for place in range(len(queue) - 1):
        if donor == len(queue):
            break
        cell, giver = queue[place], queue[donor]
        alias[cell] = giver
        share[giver] += share[cell] - 1
        donor += share[giver] < 1


def _cells_and_coins(stream: RandomStream, n: int, wanted: int) -> tuple[Array, Array]:
    """Up to `wanted` positions below `n`, each with the uniform that follows it in the stream."""
    width = index_width(n)
    reach = wanted * (2 * width + 1)
    u = stream.peek(reach + width + 1)
    candidates = candidate_indices([u[i : reach + i] for i in range(width)], n)
    fits = candidates < n
    tries = draw_starts(width + fits)
    taken = tries[fits[tries]][:wanted]
    last = taken[-1] if len(taken) == wanted else tries[-1]
    stream.skip(int(last + width + fits[last]))
    return candidates[taken], u[taken + width]
