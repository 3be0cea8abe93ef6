"""Pairing the rows of two tables whose keys are equal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rlike.values.combining import combine
from rlike.values.factors import unfactor
from rlike.values.grouping import group_rows
from rlike.values.memory import require_memory
from rlike.values.ordering import stable_order
from rlike.values.vectors import Array, Vector


class Join(NamedTuple):
    """Row `left[k]` goes with row `right[k]`. Positions count from 0."""

    left: Array
    right: Array
    left_alone: Array
    right_alone: Array


def key_codes(left: Sequence[Vector], right: Sequence[Vector]) -> tuple[Array, Array]:
    """A code for each row of each side: equal keys share one, numbered as they first appear."""
    stacked = [
        combine([unfactor(a), unfactor(b)], use_names=False)
        for a, b in zip(left, right, strict=True)
    ]
    codes = group_rows(stacked).codes
    return codes[: len(left[0])], codes[len(left[0]) :]


def join(left: Array, right: Array, order: Callable[[Array], Array] = stable_order) -> Join:
    """Pair the rows with equal codes, code by code. A negative code matches nothing.

    `order` sorts each side, and so decides the order of the rows that share a key.
    """
    size = max(left.max(initial=0), right.max(initial=0)) + 2
    left_counts, right_counts = (np.bincount(side + 1, minlength=size) for side in (left, right))
    shared = (left_counts > 0) & (right_counts > 0)
    shared[0] = False
    rank = np.cumsum(shared) * shared  # 0 for the rows without a partner, which sort first
    left_order, right_order = order(rank[left + 1]), order(rank[right + 1])
    left_alone, left_rows = np.split(left_order, [left_counts[~shared].sum()])
    right_alone, right_rows = np.split(right_order, [right_counts[~shared].sum()])

    runs, partners = left_counts[shared], right_counts[shared]
    first_partner = np.repeat(np.cumsum(partners) - partners, runs)
    if (partners == 1).all():
        return Join(left_rows, right_rows[first_partner], left_alone, right_alone)
    copies = np.repeat(partners, runs)
    require_memory(2 * int(copies.sum()), hint="Each row has many partners. Check the key columns.")
    offsets = np.repeat(first_partner - (np.cumsum(copies) - copies), copies)
    paired = right_rows[offsets + np.arange(len(offsets))]
    return Join(np.repeat(left_rows, copies), paired, left_alone, right_alone)


def shell_order(codes: Array) -> Array:
    """The order that Shell's sort gives with Knuth's gaps (1, 4, 13, ...), ties included.

    `merge` shuffles the rows that share a key in just this way, and a seeded sample of the
    merged rows depends on it. A pass with gap h is a stable sort of every h-th element, so laid
    out in h rows it is one call to numpy.
    """
    count, gaps = len(codes), [1]
    while gaps[-1] <= count // 9:
        gaps.append(3 * gaps[-1] + 1)
    # One integer holds a row's code, its place in the pass if there is room, and its number.
    bits, padding = count.bit_length(), int(codes.max(initial=0)) + 1
    has_room = padding << 2 * bits < 2**63
    shift, low = bits * (1 + has_room), (1 << bits) - 1
    rows = np.full(count + gaps[-1], padding << shift)
    rows[:count] = codes << shift | np.arange(count)
    for gap in reversed(gaps):
        depth = -(-count // gap)
        grid = rows[: depth * gap].reshape(depth, gap)
        if has_room:  # the place makes numpy's quick sort a stable one
            grid &= ~(low << bits)
            grid |= np.arange(depth)[:, None] << bits
            grid.sort(axis=0)
        else:
            grid[:] = np.take_along_axis(grid, np.argsort(grid >> bits, 0, kind="stable"), 0)
    return np.asarray(rows[:count] & low)
