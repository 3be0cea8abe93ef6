"""Changing one element of a vector without copying it, when no R code could tell.

Values are shared freely and never changed, with this one exception: it makes `x[i] <- v` in a
loop cost the same for any length of `x`. Python's reference counts say who else can see a vector.
"""

from __future__ import annotations

from sys import getrefcount
from typing import Any

import numpy as np

from rlike.runtime.indexing import POSITIONS, matrix_position, position_in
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
    nesting,
)
from rlike.values.environment import Raw

_ACCEPTS: dict[type, tuple[type, ...]] = {
    Logical: (bool,),
    Integer: (int, bool),
    Double: (float, int, bool),
    Character: (str,),
    List: (),
}
"""The vectors that may be written into, each with the scalars that leave its type as it is."""


def _references(holder: Any, key: str | int) -> int:
    vector = holder[key]
    return getrefcount(vector) + getrefcount(vector.data)


# Measured, since what `getrefcount` counts differs between versions of Python.
_UNSHARED = _references({"x": Double([0.0])}, "x")


def sole_owner(holder: Any, key: str | int) -> bool:
    """Whether `holder[key]` is a vector that nothing else refers to, nor to its data."""
    if type(holder[key]) not in _ACCEPTS or _references(holder, key) != _UNSHARED:
        return False
    flags = holder[key].data.flags
    is_writable: bool = flags.owndata and flags.writeable
    return is_writable


def quick_store(variables: dict[str, Any], name: str, value: Raw, i: Any, j: Any = None) -> bool:
    """Try `name[i] <- value` or `name[i, j] <- value`, for a scalar and a position."""
    if type(value) not in _ACCEPTS.get(type(variables.get(name)), ()) or type(i) not in POSITIONS:
        return False
    if type(variables) is not dict or not sole_owner(variables, name):
        return False
    x = variables[name]
    if "class" in x.attrs:
        return False
    if j is not None:
        place = matrix_position(x, i, j)
    elif (place := position_in(x, i)) is None:
        place = _added_place(x, i)
    if place is not None:
        x.data[place] = value
    return place is not None


def overwrite(x: Vector, indices: tuple[Any, ...], value: Raw, as_element: bool) -> bool:
    """Try `x[indices] <- value` on a vector that `sole_owner` has cleared, whatever its class."""
    item: object = value
    if type(value) not in _ACCEPTS[type(x)] and (item := _as_item(x, value, as_element)) is NULL:
        return not as_element and _overwrite_row(x, indices, value)
    if len(indices) == 2:
        place = matrix_position(x, indices[0], indices[1])
    elif (place := position_in(x, indices[0])) is None:
        place = _added_place(x, indices[0])
    if place is None:
        return not as_element and _overwrite_row(x, indices, value)
    x.data[place] = item
    return True


def overwrite_frame_cell(frame: Vector, indices: tuple[Any, ...], value: Raw) -> bool:
    place = position_in(frame, indices[1]) if len(indices) == 2 else None
    if place is None or not sole_owner(frame.data, place):
        return False
    column, i = frame.data[place], indices[0]
    is_inside = type(i) in POSITIONS and 1 <= i <= len(column.data) and not column.attrs
    return is_inside and overwrite(column, (i,), value, False)


def _as_item(x: Vector, value: Raw, as_element: bool) -> object:
    """What stands for the value in the data of `x`. NULL if it is not one element of that type."""
    if type(x) is List:
        if nesting.IS_NEEDED:
            x.depth = 0
            nesting.keep_the_deep([value])
        return box(value) if as_element else NULL
    if isinstance(value, type(x)) and len(value.data) == 1 and "class" not in value.attrs:
        return value.data[0]
    return NULL


def _added_place(x: Vector, i: Any) -> int | None:
    """Lengthen `x` by one, if that is what the position or the new name asks for."""
    length = len(x.data)
    if type(i) is str and i and len(x.attrs) == 1 and (names := x.names_vector) is not None:
        x.attrs = {"names": Character(np.concatenate([names.data, np.array([i], object)]))}
    elif x.attrs or type(i) not in POSITIONS or i != length + 1:
        return None
    x.data.resize(length + 1, refcheck=False)  # realloc, which seldom moves the data
    return length


def _overwrite_row(x: Any, indices: tuple[Any, ...], value: Raw) -> bool:
    """Try `x[i, ] <- value` on a matrix of numbers."""
    if len(indices) != 2 or indices[1] is not MISSING or not isinstance(x, Numeric):
        return False
    row, place = box(value), matrix_position(x, indices[0], 1)
    if place is None or not isinstance(row, Numeric) or row.rank > x.rank:
        return False
    cells = x.array[place]
    if len(row.data) not in (1, len(cells)):
        return False
    cells[:] = coerce(row, x.kind).data
    return True
