"""Sorting, ordering and ranking."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.library.base.selection import length_of, pick
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_double,
    is_frame,
)
from rlike.values.grouping import sort_key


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
    # Each row becomes one distinct integer, its ranks and then its position, because numpy's
    # unstable sort is several times faster than its stable ones.
    packed, span = np.zeros(length, np.int64), 1
    for key, descending in zip(keys, directions, strict=True):
        ranks, count = _ranks(key, descending, na_last is not False)
        packed, span = packed * count + ranks, span * count
        if span > 2**31:
            packed, span = _dense_ranks(packed)
    bits = length.bit_length()
    order: Array = np.sort(packed << bits | np.arange(length)) & ((1 << bits) - 1)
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


@builtin("xtfrm(x)", generic=True)
def sortable_numbers(x: Value) -> Vector:
    """Numbers that sort as x does, so that -xtfrm(x) reverses text too."""
    if is_frame(x):
        raise RError(
            "cannot xtfrm data frames", hint='Name one column, as in d$price or d[, "price"].'
        )
    if isinstance(x, Integer | Double):
        return x.bare() if x.classes else x
    if x.inherits("POSIXlt"):
        return as_double(call("as.POSIXct", x)).bare()
    return rank(x.without("class"), Character(["keep"]), "min").bare()


def _key(x: Value) -> Vector:
    if x.classes and not isinstance(x, Character):
        x = call("xtfrm", x)
    if isinstance(x, List):
        raise RError("unimplemented type 'list' in 'orderVector1'")
    if not isinstance(x, Vector):
        raise RError("argument 1 is not a vector")
    return x


def _placement(na_last: Logical) -> bool | None:
    if len(na_last) != 1:
        raise RError("invalid 'na.last' value")
    flag: bool | None = na_last.tolist()[0]
    return flag


def in_code_point_order(key: Vector) -> Vector:
    if not isinstance(key, Character):
        return key
    ranks = {text: rank for rank, text in enumerate(sorted(set(key.tolist()) - {None}))}
    return Integer.of(map(ranks.get, key.tolist()))


Method = Literal["auto", "shell", "quick", "radix"]


@builtin('order(..., na.last = TRUE, decreasing = FALSE, method = "auto")')
def order(dots: Dots, na_last: Logical, decreasing: list[bool], method: Method) -> Integer:
    """The positions that put values in order. Sort a data frame with d[order(d$x), ]."""
    for number, value in enumerate(dots.values, start=1):
        if value is NULL or not isinstance(value, Vector):
            hint = "A misspelled column name gives NULL." if value is NULL else None
            raise RError(f"argument {number} is not a vector", hint=hint)
    keys = [_key(value) for value in dots.values]
    if not keys:
        return Integer([])
    if len(set(map(len, keys))) > 1:
        raise RError("argument lengths differ")
    if len(decreasing) not in (1, len(keys)):
        raise RError("length(decreasing) must match the number of order arguments")
    if method == "radix":
        keys = list(map(in_code_point_order, keys))
    return Integer(ordering(keys, (decreasing * len(keys))[: len(keys)], _placement(na_last)) + 1)


@builtin('sort.list(x, decreasing = FALSE, na.last = TRUE, method = "auto")')
def sort_list(x: Value, na_last: Logical, decreasing: bool, method: Method) -> Integer:
    """The positions that put one vector in order."""
    if isinstance(x, List) and not x.classes:
        raise RError("'x' must be atomic", hint="Use unlist() to turn the list into a vector.")
    return order(Dots([x], (None,)), na_last, [decreasing], method)


_SORT_OPTIONS = 'partial = NULL, method = "auto", index.return = FALSE'


@builtin(
    f"sort(x, decreasing = FALSE, na.last = NA, {_SORT_OPTIONS})",
    generic=True,
    ignore=["partial"],
)
@builtin(f"sort.int(x, na.last = NA, decreasing = FALSE, {_SORT_OPTIONS})", ignore=["partial"])
def sort(
    x: Value, decreasing: Value, na_last: Logical, method: Method, index_return: bool
) -> Value:
    """Put values in increasing or decreasing order. Missing values are dropped."""
    if not isinstance(decreasing, Logical) or len(decreasing) != 1 or decreasing.has_na():
        raise RError(
            "'decreasing' must be a length-1 logical vector.\nDid you intend to set 'partial'?"
        )
    descending = bool(decreasing.data[0])
    if x is NULL:
        return x
    if not isinstance(x, Vector):
        raise RError("'x' must be atomic")
    if isinstance(x, Integer | Double) and not (x.attrs or index_return or x.has_na()):
        return x.like(np.sort(x.data)[::-1].copy() if descending else np.sort(x.data))
    where = sort_list(x, na_last, descending, method)
    result = pick(x, where.data - 1)
    return List.named({"x": result, "ix": where}) if index_return else result


@builtin("sort_by(x, y, ...)", generic=True)
def sort_by(x: Value, y: Value, dots: Dots) -> Value:
    """Put x in the order of y."""
    keys = y.tolist() if isinstance(y, List) else [y]
    return call("[", x, call("order", *keys, dots))


@builtin("is.unsorted(x, na.rm = FALSE, strictly = FALSE)")
def is_unsorted(x: Value, na_rm: bool, strictly: bool) -> Logical | bool:
    """Whether any element is smaller than the one before it."""
    if length_of(x) <= 1:
        return False
    key = _key(x)
    if key.has_na() and not na_rm:
        return Logical.all_na(1)
    numbers = sort_key(key)[~key.is_na()]
    return bool((np.less_equal if strictly else np.less)(numbers[1:], numbers[:-1]).any())


Ties = Literal["average", "first", "last", "random", "max", "min"]


@builtin('rank(x, na.last = TRUE, ties.method = "average")')
def rank(x: Value, na_last: Character, ties_method: Ties) -> Vector:
    """Each value's place in increasing order. Tied values share their average place."""
    if isinstance(x, List) and not x.classes:
        raise RError("unimplemented type 'list' in 'greater'")
    key = _key(x)
    missing = key.is_na()
    known = tied_ranks(key.like(key.data[~missing]), ties_method)
    kind = Double if ties_method == "average" else Integer
    names = x.names_vector if isinstance(x, Atomic) else None
    placement = na_last.tolist()[0] if len(na_last) else "TRUE"
    if placement is None:
        return kind(known).with_names(names and Character(names.data[~missing]))
    ranks, gaps = np.full(len(key), kind.na), np.arange(1, missing.sum() + 1)
    ranks[~missing] = known + len(gaps) if placement == "FALSE" else known
    if placement != "keep":
        ranks[missing] = gaps if placement == "FALSE" else gaps + len(known)
    return kind(ranks).with_names(names)


def tied_ranks(x: Vector, ties: Ties = "average") -> Array:
    """The ranks, from 1, of a vector with nothing missing."""
    places = np.arange(1, len(x) + 1)
    keys = [x]
    if ties in ("last", "random"):
        keys.append(Integer(-places) if ties == "last" else as_double(call("runif", len(x))))
    order = ordering(keys)
    if ties in ("average", "min", "max"):
        ascending = sort_key(x)[order]
        lowest = np.searchsorted(ascending, ascending, "left") + 1
        highest = np.searchsorted(ascending, ascending, "right")
        places = {"min": lowest, "max": highest, "average": (lowest + highest) / 2}[ties]
    ranks = np.empty_like(places)
    ranks[order] = places
    return ranks
