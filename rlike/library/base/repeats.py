"""Finding and dropping the elements, or the rows of a matrix, that have appeared before."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable
from itertools import count

import numpy as np

from rlike.library.base.elements import as_atomic, pick_along, without_foreign_class
from rlike.library.base.matching import is_switched_off, positions_in
from rlike.runtime import builtin
from rlike.values import Atomic, Double, Integer, List, Logical, Mask, RError, Value, Vector
from rlike.values.deparse import deparse_line
from rlike.values.environment import Raw
from rlike.values.extraction import subsettable, take
from rlike.values.grouping import group, group_rows
from rlike.values.vectors import is_na_real


def repeats(columns: list[Vector], from_last: bool = False) -> Mask:
    """Which rows equal an earlier one, or with `from_last` a later one."""
    if from_last:
        return repeats([x.like(x.data[::-1].copy()) for x in columns])[::-1]
    repeated = np.ones(len(columns[0]), bool)
    if len(repeated):
        repeated[group_rows(columns).first] = False
    return repeated


def first_repeat(repeated: Mask, from_last: bool) -> int:
    """As `anyDuplicated`: the position from 1 at which the search meets a repeat, or 0."""
    where = np.flatnonzero(repeated)
    return int(where[-1 if from_last else 0]) + 1 if len(where) else 0


def _element_codes(items: List) -> Integer:
    """Numbers that are equal only for identical elements: list(1, 1L) has no repeat."""
    numbering: dict[Hashable, int] = defaultdict(count().__next__)
    return Integer([numbering[_contents(item)] for item in items.tolist()])


def _contents(x: Value) -> Hashable:
    if not isinstance(x, Atomic) or x.attrs:
        return deparse_line(x)
    items = x.data.tolist()
    if isinstance(x, Double) and math.isnan(sum(items)):  # NaN does not equal itself
        items = [item if item == item else str(is_na_real(item)) for item in items]
    return x.type_name, *items


def _repeated_elements(x: Value, incomparables: Value, from_last: bool, name: str) -> Mask:
    x = as_atomic(x)
    if not isinstance(x, Vector):
        raise RError(f"{name}() applies only to vectors")
    repeated = repeats([_element_codes(x) if isinstance(x, List) else x], from_last)
    if is_switched_off(incomparables):
        return repeated
    return repeated & (positions_in(x, incomparables) < 0)


_FOR_VECTORS = "(x, incomparables = FALSE, fromLast = FALSE, ...)"


@builtin(f"duplicated{_FOR_VECTORS}", generic=True)
def duplicated(x: Value, incomparables: Value, from_last: bool) -> Logical:
    """Which elements, or rows, have appeared before."""
    return Logical(_repeated_elements(x, incomparables, from_last, "duplicated"))


@builtin(f"anyDuplicated{_FOR_VECTORS}", generic=True)
def any_duplicated(x: Value, incomparables: Value, from_last: bool) -> int:
    """The position of the first repeat, or 0 if there is none."""
    return first_repeat(_repeated_elements(x, incomparables, from_last, "anyDuplicated"), from_last)


def _plain_distinct(x: Raw) -> Vector | None:
    if not isinstance(x, Atomic) or x.attrs:
        return None
    return x.like(x.data[group(x).first])


@builtin(f"unique{_FOR_VECTORS}", generic=True, shortcut=_plain_distinct)
def unique(x: Value, incomparables: Value, from_last: bool) -> Value:
    """The distinct elements, or rows, in order of first appearance."""
    kept = np.flatnonzero(~_repeated_elements(x, incomparables, from_last, "unique"))
    return take(without_foreign_class(subsettable(as_atomic(x))).without("names"), kept)


def _repeated_slices(x: Vector, margin: int, from_last: bool) -> Mask:
    if not 1 <= margin <= x.array.ndim:
        raise RError(f"MARGIN = {margin} is invalid for dim = {', '.join(map(str, x.array.shape))}")
    slices = np.moveaxis(x.array, margin - 1, -1)
    if len(x) == 0:
        return np.zeros(slices.shape[-1], bool)
    return repeats([x.like(cells) for cells in slices.reshape(-1, slices.shape[-1])], from_last)


def _for_arrays(generic: str) -> list[str]:
    formals = "(x, incomparables = FALSE, MARGIN = 1, fromLast = FALSE, ...)"
    return [f"{generic}.{kind}{formals}" for kind in ("matrix", "array")]


@builtin(*_for_arrays("duplicated"))
def duplicated_slices(x: Vector, margin: int, from_last: bool) -> Logical:
    """Which rows, or with `MARGIN = 2` which columns, have appeared before."""
    return Logical.from_array(_repeated_slices(x, margin, from_last), x.axis_labels(margin - 1))


@builtin(*_for_arrays("anyDuplicated"))
def any_duplicated_slice(x: Vector, margin: int, from_last: bool) -> int:
    """The number of the first row that is a repeat, or 0."""
    return first_repeat(_repeated_slices(x, margin, from_last), from_last)


@builtin(*_for_arrays("unique"))
def unique_slices(x: Vector, margin: int, from_last: bool) -> Value:
    """The distinct rows, or with `MARGIN = 2` the distinct columns."""
    kept = np.flatnonzero(~_repeated_slices(x, margin, from_last))
    return pick_along(x, [kept if axis == margin - 1 else None for axis in range(x.array.ndim)])
