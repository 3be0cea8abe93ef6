"""Sorting, ordering and ranking."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.library.base.elements import length_of, pick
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
from rlike.values.ordering import in_code_point_order, ordering, sort_key


@builtin("xtfrm(x)", generic=True)
def sortable_numbers(x: Value) -> Vector:
    """Numbers that sort as x does, so that -xtfrm(x) reverses text too."""
    if is_frame(x):
        raise RError(
            "cannot xtfrm data frames", hint='Name one column, as in d$price or d[, "price"].'
        )
    if isinstance(x, Integer | Double):
        return x.bare() if x.classes else x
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
