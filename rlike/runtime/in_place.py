"""Changing one element of a vector without copying it, when no R code could tell.

Values are shared freely and never changed, with this one exception: it makes `x[i] <- v` in a
loop cost the same for any length of `x`. Python's reference counts say who else can see a vector.
"""

from __future__ import annotations

from sys import getrefcount
from typing import Any

from rlike.runtime.operators import POSITIONS, column_position, matrix_position, named_position
from rlike.values import (
    MISSING,
    NULL,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Numeric,
    Vector,
    box,
    coerce,
)
from rlike.values.environment import Raw

_ACCEPTS: dict[type, tuple[type, ...]] = {
    Logical: (bool,),
    Integer: (int, bool),
    Double: (float, int, bool),
    Character: (str,),
}
_WRITABLE = frozenset((*_ACCEPTS, List))


def _references(holder: Any, key: str | int) -> tuple[int, int]:
    vector = holder[key]
    return getrefcount(vector), getrefcount(vector.data)


# Measured, since what `getrefcount` counts differs between versions of Python.
_UNSHARED = _references({"x": Double([0.0])}, "x")


def sole_owner(holder: Any, key: str | int) -> bool:
    """Whether `holder[key]` is a vector that nothing else refers to, nor to its data."""
    if type(holder[key]) not in _WRITABLE or _references(holder, key) != _UNSHARED:
        return False
    flags = holder[key].data.flags
    return bool(flags.owndata and flags.writeable)


def overwrite(x: Vector, indices: tuple[Any, ...], value: Raw, *, as_element: bool) -> bool:
    """Try `x[indices] <- value` on a vector that `sole_owner` has cleared."""
    if "class" in x.attrs:
        return len(indices) == 2 and _overwrite_frame_cell(x, indices[0], indices[1], value)
    if indices[-1] is MISSING:
        return len(indices) == 2 and not as_element and _overwrite_row(x, indices[0], value)
    item: object = value
    if type(x) is List:
        if not as_element or value is NULL:
            return False
        item = box(value)
    elif isinstance(value, type(x)) and len(value) == 1 and "class" not in value.attrs:
        item = value.data[0]
    elif type(value) not in _ACCEPTS[type(x)]:
        return False

    if len(indices) == 2:
        position = matrix_position(x, *indices)
    elif type(indices[0]) is str:
        position = named_position(x, indices[0])
    elif type(indices[0]) in POSITIONS and 1 <= indices[0] <= len(x.data) + (not x.attrs):
        position = int(indices[0]) - 1
        if position == len(x.data):
            x.data.resize(position + 1, refcheck=False)  # realloc, which seldom moves the data
    else:
        return False
    if position is not None:
        x.data[position] = item
    return position is not None


def _overwrite_row(x: Vector, i: Any, value: Raw) -> bool:
    row, position = box(value), matrix_position(x, i, 1)
    if position is None or not isinstance(row, Numeric) or not isinstance(x, Numeric):
        return False
    cells = x.array[position]
    if row.rank > x.rank or len(row) not in (1, len(cells)):
        return False
    cells[:] = coerce(row, x.kind).data
    return True


def _overwrite_frame_cell(frame: Vector, i: Any, j: Any, value: Raw) -> bool:
    place = column_position(frame, j)
    if place is None or not sole_owner(frame.data, place):
        return False
    column = frame.data[place]
    is_inside = type(i) in POSITIONS and 1 <= i <= len(column) and not column.attrs
    return is_inside and overwrite(column, (i,), value, as_element=False)
