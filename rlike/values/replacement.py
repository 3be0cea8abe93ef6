"""Replacing parts of a value: `x[i] <- v`, `x[[i]] <- v` and `x$name <- v`. Each returns a copy."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.values.base import Value
from rlike.values.coercion import as_list, coerce, common_kind
from rlike.values.environment import Environment
from rlike.values.errors import RError
from rlike.values.extraction import cell_position, element, environment_key, subsettable, take
from rlike.values.host import warn
from rlike.values.language import Call
from rlike.values.memory import require_memory
from rlike.values.recycling import recycle
from rlike.values.subscripts import (
    NO_POSITION,
    axis_positions,
    coordinate_positions,
    growing_positions,
    is_coordinate_matrix,
    out_of_bounds,
    single_position,
)
from rlike.values.vectors import NULL, Array, Atomic, Character, List, Logical, Vector, box

_UNEVEN = "number of items to replace is not a multiple of replacement length"


def replace_subset(x: Value, indices: Sequence[Value], value: Value, reuse: bool = False) -> Value:
    """`reuse` lets the result overwrite the data of an `x` that nothing else can see."""
    if isinstance(x, Call):
        return _rebuilt(x, replace_subset(x.to_list(), indices, value))
    x = subsettable(x)
    value = value if isinstance(value, Vector) else List([value])
    if len(indices) > 1:
        return _write(x, _block_positions(x, indices, value), value, [], reuse)
    added: list[str] = []
    if not indices:
        where = np.arange(len(x))
    elif isinstance(indices[0], Vector) and is_coordinate_matrix(indices[0], x):
        where = coordinate_positions(indices[0], x)
    else:
        where, added = growing_positions(indices[0], len(x), x.names_vector)
    if value is NULL and isinstance(x, List):
        return _delete(x, where)
    if x is NULL and len(value) == 0:
        return x
    _check_replacement(where, value)
    if len(where) and len(where) % len(value):
        warn(_UNEVEN)
    if indices and isinstance(indices[0], Logical) and len(indices[0]) > len(x):
        # Even where it is FALSE: d$new[d$x > 5] <- "big" makes a whole column.
        x = _lengthened(coerce(x, common_kind([x, value])), len(indices[0]), [])
    return _write(x, where, value, added, reuse)


def replace_element(x: Value, indices: Sequence[Value], value: Value) -> Value:
    if isinstance(x, Environment):
        x.set(environment_key(indices), value)
        return x
    if isinstance(x, Call):
        return _rebuilt(x, replace_element(x.to_list(), indices, value))
    x = subsettable(x)
    if x is NULL:
        if value is NULL:
            return x
        x = List([])
    if len(indices) != 1:
        return _write(x, np.array([cell_position(x, indices)]), _as_one_element(x, value), [])
    index = indices[0]
    if isinstance(x, List) and isinstance(index, Vector) and len(index) > 1:
        first, rest = [index.item(0)], [index.like(index.data[1:])]
        return replace_element(x, first, replace_element(element(x, first), rest, value))
    return _with_element(x, index, value)


def _with_element(x: Vector, index: Value, value: Value) -> Vector:
    position = single_position(index, len(x), x.names_vector)
    added = []
    if position == NO_POSITION:
        if not isinstance(index, Character):
            raise out_of_bounds()
        position, added = len(x), index.tolist()
    if value is NULL and isinstance(x, List):
        return _delete(x, np.array([position]))
    if isinstance(x, List) and position < len(x):
        data = x.data.copy()
        data[position : position + 1] = _as_one_element(x, value).data
        return x.like(data, x.attrs)
    return _write(x, np.array([position]), _as_one_element(x, value), added)


def replace_member(x: Value, name: str, value: Value) -> Value:
    if isinstance(x, Atomic):
        if len(x):
            warn("Coercing LHS to a list")
        x = as_list(x)
    return replace_element(x, [box(name)], value)


def _rebuilt(original: Call, parts: Value) -> Call:
    return Call.from_list(as_list(parts)).with_attrs(original.attrs)


def _as_one_element(x: Vector, value: Value) -> Vector:
    if isinstance(x, List) or not isinstance(value, Atomic) and value is not NULL:
        return List([value])
    if len(value) == 0:
        raise RError("replacement has length zero")
    if len(value) > 1:
        raise RError("more elements supplied than there are to replace")
    return subsettable(value)


def _check_replacement(where: Array, value: Vector) -> None:
    if len(where) and len(value) == 0:
        raise RError("replacement has length zero")
    if len(value) > 1 and (where == NO_POSITION).any():
        raise RError("NAs are not allowed in subscripted assignments")


def _delete(x: List, where: Array) -> List:
    kept = np.ones(len(x), bool)
    kept[where[(where >= 0) & (where < len(x))]] = False
    if kept.all():
        return x
    shorter = take(x, np.flatnonzero(kept))
    return shorter.with_attrs({**x.without("dim", "dimnames").attrs, **shorter.attrs})


def _block_positions(x: Vector, indices: Sequence[Value], value: Vector) -> Array:
    dim = x.dim or ()
    if len(indices) != len(dim):
        raise RError("incorrect number of subscripts" + (" on matrix" if len(indices) == 2 else ""))
    axes = [axis_positions(index, x, axis) for axis, index in enumerate(indices)]
    where, stride = np.zeros(1, np.int64), 1
    for along, extent in zip(axes, dim, strict=True):
        _check_replacement(along if all(map(len, axes)) else along[:0], value)
        where = (where + stride * along[along != NO_POSITION, None]).ravel()
        stride *= extent
    if len(where) and len(where) % len(value):
        raise RError(_UNEVEN)
    return where


def _write(
    x: Vector, where: Array, value: Vector, added_names: list[str], reuse: bool = False
) -> Vector:
    kind = common_kind([x, value])
    x, source = coerce(x, kind), coerce(value, kind).data
    if len(source) == 1:
        where = where[where != NO_POSITION]
    if len(where) == 0:
        return x
    length = int(where.max()) + 1
    if length > len(x):
        result = _lengthened(x, length, added_names)
    else:
        result = x.like(x.data if reuse else x.data.copy(), x.attrs)
    result.data[where] = source if len(source) == 1 else recycle(source, len(where))
    return result


def _lengthened(x: Vector, length: int, added_names: list[str]) -> Vector:
    require_memory(length)
    extra = length - len(x)
    attrs = dict(x.without("dim", "dimnames").attrs)
    old_names = x.names_vector
    if old_names or added_names:
        before = old_names.data if old_names else np.full(len(x), "", object)
        after = np.array(added_names or [""] * extra, object)
        attrs["names"] = Character(np.concatenate([before, after]))
    return x.like(np.concatenate([x.data, np.full(extra, x.na, x.dtype)]), attrs)
