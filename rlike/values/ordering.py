"""Putting elements and rows in order, with ties left as they stand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from rlike.values.collation import code_point_ranks, collation_ranks
from rlike.values.grouping import group
from rlike.values.vectors import Array, Character, Double, Integer, Vector

_RADIX_SORTED = 2**16
"""numpy's stable sort is a radix sort, and several times faster, on 16 bits or fewer."""


def sort_key(x: Vector) -> Array:
    """Numbers that sort as the elements do. Where `x` is NA they mean nothing."""
    return _text_ranks(x, collation_ranks) if isinstance(x, Character) else x.data


def _text_ranks(x: Character, rank_distinct: Callable[[list[str]], Array]) -> Array:
    codes, first = group(x)
    distinct = x.data if len(first) == len(x) else x.data[first]
    return np.asarray(rank_distinct([text or "" for text in distinct.tolist()])[codes])


def stable_order(codes: Array) -> Array:
    """The positions that sort whole numbers from 0 to 2^31, such as the codes of groups."""
    if codes.max(initial=0) < _RADIX_SORTED:
        return np.argsort(codes.astype(np.uint16), kind="stable")
    # With its position in its low bits each number is distinct, so the quick, unstable sort serves.
    bits = len(codes).bit_length()
    packed = codes.astype(np.int64) << bits | np.arange(len(codes))
    return np.asarray(np.sort(packed) & ((1 << bits) - 1))


def positions_by_group(codes: Array, count: int) -> list[Array]:
    """For each code below `count`, the positions that have it. A code of -1 belongs nowhere."""
    shifted = codes + 1
    order, ends = stable_order(shifted), np.cumsum(np.bincount(shifted, minlength=count + 1))
    return [order[start:end] for start, end in pairwise(ends.tolist())]


def ordering(
    keys: Sequence[Vector], decreasing: bool | Sequence[bool] = False, na_last: bool | None = True
) -> Array:
    """The positions, from 0, that sort by the first key and break ties by the next.

    Ties keep their order. With `na_last=None`, rows with a missing key are left out.
    """
    directions = [decreasing] * len(keys) if isinstance(decreasing, bool) else decreasing
    length = len(keys[0])
    if length == 0:
        return np.arange(0)
    if len(keys) == 1 and isinstance(keys[0], Double) and not keys[0].has_na():
        return _order_of_doubles(-keys[0].data if directions[0] else keys[0].data)
    # A row's ranks by each key become the digits of one integer.
    packed, span = np.zeros(length, np.int64), 1
    for key, descending in zip(keys, directions, strict=True):
        ranks, count = _ranks(key, descending, na_last is not False)
        packed, span = packed * count + ranks, span * count
        if span > 2**31:
            packed, span = _dense_ranks(packed)
    order = stable_order(packed)
    if na_last is None:
        order = order[~np.logical_or.reduce([key.is_na() for key in keys])[order]]
    return order


def _order_of_doubles(numbers: Array) -> Array:
    """Sort by the leading bits, with each position in the trailing ones, and then finish off."""
    position_bits = (1 << len(numbers).bit_length()) - 1
    packed = (numbers + 0.0).view(np.int64)  # -0 becomes 0
    packed ^= packed >> 63 & np.iinfo(np.int64).max  # now negative numbers sort as integers too
    packed &= ~position_bits
    packed |= np.arange(len(numbers))
    packed.sort()
    packed &= position_bits
    return packed[np.argsort(numbers[packed], kind="stable")]  # quick, as it is all but sorted


def _ranks(key: Vector, descending: bool, na_last: bool) -> tuple[Array, int]:
    """Integers below the returned count that sort as the key should."""
    missing = key.is_na()
    if missing.any():
        known, count = _ranks(key.like(key.data[~missing]), descending, na_last)
        ranks = np.full(len(key), count if na_last else 0)
        ranks[~missing] = known if na_last else known + 1
        return ranks, count + 1
    ranks, count = _dense_ranks(sort_key(key))
    return count - 1 - ranks if descending else ranks, count


def _dense_ranks(numbers: Array) -> tuple[Array, int]:
    if len(numbers) == 0:
        return np.arange(0), 0
    low, high = numbers.min().item(), numbers.max().item()
    if high - low < 2**30 and (numbers.dtype.kind == "i" or (numbers == np.rint(numbers)).all()):
        return (numbers - low).astype(np.int64, copy=False), int(high - low) + 1
    order = np.argsort(numbers)
    ascending = numbers[order]
    ranks = np.zeros(len(numbers), np.int64)
    ranks[order[1:]] = np.cumsum(ascending[1:] != ascending[:-1])
    return ranks, int(ranks[order[-1]]) + 1


def in_code_point_order(key: Vector) -> Vector:
    """A key that sorts text as `method = "radix"` does, with capitals first."""
    if not isinstance(key, Character):
        return key
    return Integer.masked(_text_ranks(key, code_point_ranks), key.is_na())
