"""Reading parts of a value: `x[i]`, `x[[i]]` and `x$name`, before any class has its say."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from rlike.values.base import Attributes, Value
from rlike.values.environment import Environment
from rlike.values.errors import RError
from rlike.values.language import MISSING, Call, name_of
from rlike.values.subscripts import (
    NO_POSITION,
    axis_positions,
    coordinate_positions,
    extremes,
    is_coordinate_matrix,
    out_of_bounds,
    positions,
    single_position,
    unknown_name,
)
from rlike.values.vectors import (
    NULL,
    Array,
    Character,
    Integer,
    List,
    Numerals,
    Vector,
    axis_count,
)

T = TypeVar("T", bound=Vector)

SHAPE = ("names", "dim", "dimnames")
"""The attributes that say where each element stands, and not what it is."""


def gather(x: Vector, where: Array) -> Array:
    """The data at the positions, with NA for any that is missing or past the end."""
    if _all_inside(where, len(x)):
        return x.data.take(where)
    if len(x) == 0:
        return x.all_na(len(where)).data
    data = x.data.take(where, mode="clip")
    data[(where < 0) | (where >= len(x))] = x.na
    return data


def take(x: T, where: Array) -> T:
    """The elements at the positions, with their names and with whatever makes `x` what it is.

    Factors, dates and their kin survive this, so it serves `rev`, `sort`, `rep` and the like.
    """
    if not x.attrs:
        return x.like(gather(x, where))
    attrs = {**_names_at(x, where), **(x.without(*SHAPE).attrs if "class" in x.attrs else {})}
    return x.like(gather(x, where), attrs)


def subset(x: Value, indices: Sequence[Value], *, drop: bool = True) -> Value:
    """`x[i]` and `x[i, j, ...]`. An empty subscript is MISSING."""
    if isinstance(x, Call):
        parts = subset(x.to_list(), indices)
        assert isinstance(parts, List)
        return Call.from_list(parts).with_attrs(x.attrs) if len(parts) else NULL
    x = subsettable(x)
    if x is NULL or not indices or len(indices) == 1 and indices[0] is MISSING:
        return x
    if len(indices) > 1:
        return _subarray(x, indices, drop)
    index = indices[0]
    if isinstance(index, Vector) and is_coordinate_matrix(index, x):
        return x.like(gather(x, coordinate_positions(index, x)))
    where = positions(index, len(x), x.names_vector)
    if axis_count(x) == 1 and (len(where) > 1 or not drop):
        return _block(x, [np.where(where < len(x), where, NO_POSITION)])
    return x.like(gather(x, where), _names_at(x, where))


def element(x: Value, indices: Sequence[Value], *, exact: bool = True) -> Value:
    """`x[[i]]` and `x[[i, j]]`."""
    if isinstance(x, Environment):
        return x.get(environment_key(indices)) or NULL
    x = x.to_list() if isinstance(x, Call) else subsettable(x)
    if x is NULL:
        return x
    if len(indices) != 1:
        return x.item(cell_position(x, indices))
    index = indices[0]
    if isinstance(x, List) and isinstance(index, Vector) and len(index) > 1:
        return element(element(x, [index.item(0)]), [index.like(index.data[1:])])
    position = single_position(index, len(x), x.names_vector)
    if 0 <= position < len(x):
        return x.item(position)
    if isinstance(x, List) and position == NO_POSITION:
        return member(x, index.data[0]) if isinstance(index, Character) and not exact else NULL
    raise _no_such_element(x, index, position)


def _no_such_element(x: Vector, index: Value, position: int) -> RError:
    if isinstance(index, Character):
        return unknown_name(index.data[0], x.names_vector)
    if position == NO_POSITION:
        return out_of_bounds("The position inside [[ ]] is NA.")
    return out_of_bounds(f"You asked for element {position + 1} of {len(x)}.")


def member(x: Value, name: str) -> Value:
    """`x$name`, which accepts an abbreviation that fits one element."""
    if isinstance(x, Environment):
        return x.get(name) or NULL
    x = x.to_list() if isinstance(x, Call) else subsettable(x)
    if not isinstance(x, List):
        if x is NULL:
            return x
        form = f'x[, "{name}"]' if "dim" in x.attrs else f'x["{name}"]'
        raise RError(
            "$ operator is invalid for atomic vectors",
            hint=f"$ works on lists and data frames. Here, write {form}.",
        )
    names = x.names or []
    if name in names:
        return x.item(names.index(name))
    longer = [i for i, full in enumerate(names) if full and full.startswith(name)]
    return x.item(longer[0]) if len(longer) == 1 else NULL


def drop_extents(x: T) -> T:
    """Remove the axes of length one; with one axis or none left, the result is a plain vector."""
    dim = x.dim
    if dim is None or 1 not in dim:
        return x
    axes = [axis for axis, extent in enumerate(dim) if extent != 1]
    flat = x.without("dim", "dimnames")
    if len(axes) <= 1:
        labelled = [axis for axis in axes or range(len(dim)) if x.axis_labels(axis)]
        return flat.with_names(x.axis_labels(labelled[0])) if len(labelled) == 1 else flat
    shaped = flat.with_attr("dim", Integer([dim[axis] for axis in axes]))
    if x.dimnames is None or not any(x.axis_labels(axis) for axis in axes):
        return shaped
    return shaped.with_attr("dimnames", take(x.dimnames, np.array(axes)))


def subsettable(x: Value) -> Vector:
    if isinstance(x, Vector):
        return x
    hint = "That name is a function here, not your data. Check that the data was assigned to it."
    raise RError(
        f"object of type '{x.type_name}' is not subsettable",
        hint=hint if x.type_name in ("closure", "builtin") else None,
    )


def environment_key(indices: Sequence[Value]) -> str:
    name = name_of(indices[0]) if len(indices) == 1 else None
    if name is None:
        raise RError("wrong arguments for subsetting an environment")
    return name


def cell_position(x: Vector, indices: Sequence[Value]) -> int:
    """The flat position that `x[[i, j, ...]]` addresses."""
    dim = x.dim or ()
    if not indices or len(indices) != len(dim):
        raise RError("incorrect number of subscripts")
    cell = [single_position(index, dim[k], x.axis_labels(k)) for k, index in enumerate(indices)]
    if not all(0 <= position < extent for position, extent in zip(cell, dim, strict=True)):
        raise out_of_bounds()
    return int(np.ravel_multi_index(tuple(cell), dim, order="F"))


def _all_inside(where: Array, length: int) -> bool:
    lowest, highest = extremes(where)
    return lowest >= 0 and highest < length


def labels_at(labels: Character, where: Array) -> Character:
    if isinstance(labels, Numerals) and len(where) and _all_inside(where, len(labels)):
        return Numerals(labels.numbers[where])
    return Character(gather(labels, where))


def name_at(labels: Character, position: int) -> Attributes:
    """The attributes of one element that has the label at a position."""
    if isinstance(labels, Numerals):
        return _named(str(labels.numbers[position]))
    return _named(labels.data[position])


@lru_cache(maxsize=256)
def _named(label: str | None) -> Attributes:
    return {"names": Character([label])}


def _names_at(x: Vector, where: Array) -> Attributes:
    names = x.names_vector
    return {} if names is None else {"names": labels_at(names, where)}


def _subarray(x: Vector, indices: Sequence[Value], drop: bool) -> Vector:
    if len(indices) != axis_count(x):
        hint = None if x.dim else "This is a vector, so it takes one subscript and no comma."
        raise RError("incorrect number of dimensions", hint=hint)
    block = _block(x, [axis_positions(index, x, axis) for axis, index in enumerate(indices)])
    return drop_extents(block) if drop else block


def _block(x: Vector, axes: list[Array]) -> Vector:
    # Transposed, the array is in C order and `take` copies whole runs. Cut the most first.
    block, dim = x.array.T, x.dim or ()
    for axis in sorted(range(len(axes)), key=lambda k: len(axes[k]) / max(dim[k], 1)):
        where, flipped = axes[axis], len(axes) - 1 - axis
        if len(where) and not dim[axis]:  # only NA can be asked of an empty axis
            block = np.insert(block, 0, x.na, flipped)
        block = block.take(where, flipped)
        if len(where) and where.min() == NO_POSITION:
            np.moveaxis(block, flipped, 0)[where == NO_POSITION] = x.na
    result = x.like(block.ravel(), {"dim": Integer([len(where) for where in axes])})
    if x.dimnames is None:
        return result
    labels = [x.axis_labels(axis) for axis in range(len(axes))]
    kept = [old and labels_at(old, where) for old, where in zip(labels, axes, strict=True)]
    return result.with_dimnames(*kept, axes=x.axis_titles)
