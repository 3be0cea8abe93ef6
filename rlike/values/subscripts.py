"""Turning R's subscripts (positive, negative, logical, by name) into positions.

Positions count from 0. NO_POSITION stands for an NA subscript or an unknown name.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from rlike.values.base import Value
from rlike.values.coercion import as_double, as_integer
from rlike.values.errors import RError, closest
from rlike.values.grouping import match
from rlike.values.language import MISSING, Symbol
from rlike.values.recycling import recycle
from rlike.values.vectors import NULL, Array, Character, Double, Integer, Logical, Numeric, Vector

NO_POSITION: Final = -1
_FEW = 20  # numpy takes as long to start as Python takes over this many elements


def positions(index: Value, length: int, names: Character | None = None) -> Array:
    """The positions that `x[index]` reads. They may lie past the end."""
    if index is MISSING:
        return np.arange(length)
    if isinstance(index, Logical):
        return _from_logical(index, length)
    if isinstance(index, Integer | Double):
        return _from_numbers(index, length)
    if isinstance(index, Character):
        found = match(index, names or NULL)
        found[~index.data.astype(bool)] = NO_POSITION  # NA and "" name nothing
        return found
    if index is NULL:
        return np.arange(0)
    hint = "The index is a list or a table. Take the positions out of it with [[1]] or unlist()."
    message = f"invalid subscript type '{index.type_name}'"
    raise RError(message, hint=hint if index.type_name == "list" else None)


def growing_positions(
    index: Value, length: int, names: Character | None
) -> tuple[Array, list[str]]:
    """The positions that `x[index] <- v` writes, and the new names that it appends."""
    found = positions(index, length, names)
    if not isinstance(index, Character):
        return found, []
    unknown = found == NO_POSITION
    wanted = index.data[unknown].tolist()
    added = {name: length + offset for offset, name in enumerate(dict.fromkeys(wanted))}
    found[unknown] = [added[name] for name in wanted]
    return found, list(added)


def axis_positions(index: Value, x: Vector, axis: int) -> Array:
    """The positions along one axis of an array, which must lie inside it."""
    extent, labels = (x.dim or ())[axis], x.axis_labels(axis)
    if isinstance(index, Logical) and len(index) > extent:
        raise RError("(subscript) logical subscript too long")
    if isinstance(index, Character) and x.dimnames is None:
        raise RError("no 'dimnames' attribute for array")
    found = positions(index, extent, labels)
    if isinstance(index, Character) and (found == NO_POSITION).any():
        raise unknown_name(index.data[np.argmin(found)], labels)
    if len(found) and found.max() >= extent:
        side = ("rows", "columns", "layers")[min(axis, 2)]
        raise out_of_bounds(f"You asked for number {found.max() + 1} of {extent} {side}.")
    return found


def is_coordinate_matrix(index: Value, x: Vector) -> bool:
    """Whether each row of `index` addresses one cell of `x`, as in `m[cbind(i, j)]`."""
    if not isinstance(index, Integer | Double | Character) or "dim" not in index.attrs:
        return False
    return x.dim is not None and (index.dim or ())[1:] == (len(x.dim),)


def coordinate_positions(index: Vector, x: Vector) -> Array:
    dim = x.dim or ()
    columns = [index.like(column) for column in index.array.T]
    if isinstance(index, Numeric):
        if (as_double(index).data < 0).any():
            raise RError("negative values are not allowed in a matrix subscript")
        kept = (as_integer(index).array != 0).all(axis=1)
        columns = [column.like(column.data[kept]) for column in columns]
    cells = np.array([axis_positions(column, x, axis) for axis, column in enumerate(columns)])
    flat = np.ravel_multi_index(tuple(np.maximum(cells, 0)), dim, order="F")
    return np.where((cells == NO_POSITION).any(axis=0), NO_POSITION, flat)


def single_position(index: Value, length: int, names: Character | None) -> int:
    """The position that `x[[index]]` addresses. It may lie past the end."""
    if isinstance(index, Symbol) and index is not MISSING:
        index = Character([index.name])
    if not isinstance(index, Numeric | Character) and index is not NULL:
        raise RError(f"invalid subscript type '{index.type_name}'")
    if len(index) == 0:
        raise RError("attempt to select less than one element in get1index")
    if len(index) > 1:
        raise RError("attempt to select more than one element in vectorIndex")
    if isinstance(index, Character):
        return int(match(index, names)[0]) if names and index.data[0] else NO_POSITION
    number = as_integer(index).tolist()[0]
    if number is None:
        return NO_POSITION
    where = "get1index <real>" if isinstance(index, Double) else "integerOneIndex"
    if number == 0:
        raise RError(f"attempt to select less than one element in {where}", hint="R counts from 1.")
    if number < 0:
        others = positions(index, length)
        if len(others) != 1:
            raise RError(f"invalid negative subscript in {where}")
        return int(others[0])
    return int(number - 1)


def extremes(whole_numbers: Array) -> tuple[int, int]:
    """The least and the greatest; 0 and -1 if there are none."""
    if len(whole_numbers) > _FEW:
        return whole_numbers.min(), whole_numbers.max()
    few = whole_numbers.tolist()
    return (min(few), max(few)) if few else (0, -1)


def out_of_bounds(hint: str | None = None) -> RError:
    error = RError("subscript out of bounds", hint=hint)
    error.r_class = "subscriptOutOfBoundsError"
    return error


def unknown_name(name: str | None, names: Character | None) -> RError:
    near = closest(name or "", filter(None, names.tolist())) if names else None
    return out_of_bounds(
        f"Nothing is named '{name}'." + (f" Did you mean '{near}'?" if near else "")
    )


def _from_logical(index: Logical, length: int) -> Array:
    flags = index.data
    if 0 < len(flags) < length:
        flags = recycle(flags, length)
    found = np.flatnonzero(flags.astype(bool))
    if len(flags) and flags.min() < 0:
        found[flags[found] < 0] = NO_POSITION
    return found


def _from_numbers(index: Integer | Double, length: int) -> Array:
    if len(index) == 0:
        return np.arange(0)
    if len(index) == 1 and -length <= (number := index.data.item()) <= -1:
        others = np.arange(length - 1)
        others[-int(number) - 1 :] += 1
        return others
    if isinstance(index, Integer) and extremes(index.data)[0] >= 1:
        return index.data - 1
    if index.data.min() >= 1 and index.data.max() < 2**53:
        return np.asarray(index.data, np.int64) - 1
    missing = index.is_na() | np.isinf(index.data)
    numbers = np.clip(np.where(missing, 1, index.data), -(2**53), 2**53).astype(np.int64)
    if (numbers < 0).any():
        if (numbers > 0).any():
            raise RError("only 0's may be mixed with negative subscripts")
        kept = np.ones(length, bool)
        kept[-numbers[(numbers < 0) & (numbers >= -length)] - 1] = False
        return np.flatnonzero(kept)
    return np.asarray(np.where(missing, NO_POSITION, numbers - 1)[numbers != 0])
