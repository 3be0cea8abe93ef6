"""The tidyverse's rules for vectors, which are stricter than base R's.

Only a single value is recycled, numbers never turn into text unasked, and text sorts by code
point.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    codes_of,
    coerce,
    common_kind,
    group,
    in_code_point_order,
    is_factor,
    is_frame,
    is_text,
    levels_of,
    make_factor,
    match,
    ordering,
    row_count,
    take_rows,
    unfactor,
    with_automatic_row_names,
)

Sorter = Callable[[Sequence[Vector], Sequence[bool] | bool], Array]
"""`sort_order`, or base R's alphabetical `ordering`."""


def as_vector(value: Value, what: str) -> Vector:
    if not isinstance(value, Vector):
        raise RError(f"`{what}` must be a vector, not {described(value)}.")
    return value


def described(value: Value) -> str:
    """A value as an error message names it."""
    if value is NULL:
        return "NULL"
    if value.classes:
        return f"a <{'/'.join(value.classes)}> object"
    if not isinstance(value, Vector):
        return "a function" if value.type_name == "closure" else f"a {value.type_name}"
    noun = (
        "list"
        if isinstance(value, List)
        else f"{value.type_name} {'matrix' if value.is_matrix else 'vector'}"
    )
    return f"{'an' if isinstance(value, Integer) else 'a'} {noun}"


def type_label(x: Vector) -> str:
    return x.classes[0] if x.classes else x.type_name


def recycled(x: Vector, size: int, what: str) -> Vector:
    rows = row_count(x)
    if rows == size:
        return x
    if rows != 1:
        raise wrong_size(what, size, rows)
    return take(x, np.zeros(size, np.int64))


def wrong_size(what: str, wanted: int, found: int) -> RError:
    return RError(f"`{what}` must be size {wanted}{' or 1' * int(wanted != 1)}, not {found}.")


def common_size(values: Sequence[Value]) -> int:
    return next((size for size in map(row_count, values) if size != 1), 1)


def take(x: Vector, rows: Array) -> Vector:
    """The rows at positions counted from 0, where -1 gives NA."""
    taken = take_rows(x, rows)
    if isinstance(taken, List) and isinstance(x.attr("row.names"), Integer):
        return with_automatic_row_names(taken)
    return taken


def missing_cells(x: Vector) -> Array:
    return np.array([item is NULL for item in x.data], bool) if isinstance(x, List) else x.is_na()


def is_unspecified(x: Vector) -> bool:
    """A bare NA, which fits any type."""
    return x is NULL or isinstance(x, Logical) and not x.classes and bool(x.is_na().all())


def _family(x: Vector) -> str:
    if is_text(x):
        return "text"
    if is_frame(x):
        return "frame"
    if x.classes and x.classes[0] not in ("AsIs", "table"):
        return x.classes[0]
    return "list" if isinstance(x, List) else "number"


def are_compatible(x: Vector, y: Vector) -> bool:
    return _family(x) == _family(y) or is_unspecified(x) or is_unspecified(y)


def concatenate(parts: Sequence[Vector], labels: Sequence[str] | None = None) -> Vector:
    """Join vectors of compatible types end to end. `labels` name them in an error."""
    if len(parts) == 1:
        return parts[0]
    kinds = {type(part) for part in parts}
    if len(kinds) == 1 and not any(part.attrs for part in parts):
        return parts[0].like(np.concatenate([part.data for part in parts]))
    typed = [i for i, part in enumerate(parts) if not is_unspecified(part)]
    if not typed:
        return Logical.all_na(sum(map(len, parts)))
    model = parts[typed[0]]
    for i in typed:
        if _family(parts[i]) != _family(model):
            first, other = (labels[k] if labels else f"..{k + 1}" for k in (typed[0], i))
            raise RError(
                f"Can't combine `{first}` <{type_label(model)}>"
                f" and `{other}` <{type_label(parts[i])}>.",
                hint="Give them one type first, with as.numeric() or as.character().",
            )
    parts = [take(model, np.full(len(x), -1)) if is_unspecified(x) else x for x in parts]
    if is_frame(model):
        from rlike_tidyverse.frames import Frame, stacked  # whose columns come back here

        return stacked([Frame.of(part) for part in parts]).value()
    if all(map(is_factor, parts)):
        return _joined_factors(parts)
    if matrix := next((part for part in parts if part.is_matrix), None):
        return _joined_matrices(parts, matrix)
    return _joined([unfactor(part) for part in parts], unfactor(model))


def _joined(parts: Sequence[Vector], model: Vector) -> Vector:
    kind = common_kind(parts)
    data = np.concatenate([coerce(part, kind).data for part in parts])
    joined = kind(data, model.without("names", "dim", "dimnames").attrs if model.classes else {})
    if all(part.names_vector is None for part in parts):
        return joined
    return joined.with_names([name for x in parts for name in x.names or [""] * len(x)])


def _joined_matrices(parts: Sequence[Vector], model: Vector) -> Vector:
    """A plain vector counts as one column."""
    kind = common_kind(parts)
    blocks = [
        coerce(x, kind).array if x.is_matrix else coerce(x, kind).data[:, None] for x in parts
    ]
    if len({block.shape[1] for block in blocks}) > 1:
        raise RError("Can't combine matrices with different numbers of columns.")
    return kind.from_array(np.concatenate(blocks), None, model.axis_labels(1))


def _joined_factors(parts: Sequence[Vector]) -> Vector:
    position: dict[str, int] = {}
    codes = []
    for part in parts:
        renumbered = [position.setdefault(level, len(position)) for level in levels_of(part)]
        codes.append(np.array([*renumbered, -1])[codes_of(part)])
    return make_factor(np.concatenate(codes), list(position), ordered=parts[0].inherits("ordered"))


def overlaid(x: Vector, rows: Array, values: Vector, labels: Sequence[str]) -> Vector:
    """`x` with other values at some rows: one for each, or one for all."""
    source = np.arange(row_count(x))
    source[rows] = row_count(x) + np.arange(row_count(values))
    return take(concatenate([x, values], labels), source)


def flat_keys(keys: Sequence[Vector]) -> list[Vector]:
    """The keys, with each data frame or matrix among them replaced by its columns."""
    return [part for x in keys for part in _key_columns(x)]


def _key_columns(x: Vector) -> list[Vector]:
    if is_frame(x):
        return flat_keys(x.tolist()) or [Logical.all_na(row_count(x))]
    return [x.like(column) for column in x.array.T] if x.is_matrix and len(x) else [x]


def sortable(x: Vector) -> Vector:
    if isinstance(x, Character):
        codes, first = group(x)
        return take(in_code_point_order(Character(x.data[first])), codes)
    return Integer(group(x).codes) if isinstance(x, List) else x.bare()


def sort_order(keys: Sequence[Vector], descending: Sequence[bool] | bool = False) -> Array:
    """The positions that sort by the keys, with missing values last either way."""
    return ordering([sortable(key) for key in keys], descending)


def is_number(x: Value) -> bool:
    return isinstance(x, Integer | Double) and not is_factor(x)


def in_type_of(x: Vector, fill: Vector) -> Vector:
    """A value to put into `x`, such that integers stay integers and a factor stays a factor."""
    if is_factor(x) and isinstance(fill, Character) and set(fill.tolist()) <= set(levels_of(x)):
        return Integer(match(fill, Character(levels_of(x))) + 1, x.without("names").attrs)
    if is_number(x) and isinstance(x, Integer) and isinstance(fill, Double):
        return coerce(fill, Integer) if all(map(float.is_integer, fill.tolist())) else fill
    return fill
