"""Replacing rows, columns and cells of a data frame."""

from __future__ import annotations

import numpy as np

from rlike.display.text import count_of
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.making import as_column, stretched
from rlike.library.base.language.operators import indices_and_value, member_name
from rlike.runtime import Dots, Subscripts, builtin, call
from rlike.values import (
    MISSING,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Numeric,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    axis_count,
    is_frame,
    row_count,
    row_labels,
    unfactor,
    warn,
)
from rlike.values.combining import combine
from rlike.values.distinct import unique_names
from rlike.values.extraction import element, subsettable
from rlike.values.frames import column_names, columns_of, row_names, take_rows
from rlike.values.grouping import group, match
from rlike.values.language import name_of
from rlike.values.memory import require_memory
from rlike.values.ordering import positions_by_group
from rlike.values.recycling import recycle
from rlike.values.replacement import replace_element, replace_subset
from rlike.values.subscripts import coordinate_positions, growing_positions

_HOLES = "new columns would leave holes after existing columns"


def _misfit(given: int, needed: int) -> RError:
    hint = f"Give one value for all the rows, or one for each of the {needed}."
    if given == 0:
        hint = "The right-hand side is empty. Check the spelling of the columns that it uses."
    return RError(f"replacement has {count_of(given, 'row')}, data has {needed}", hint=hint)


def _fits(column: Value, rows: int) -> bool:
    own = row_count(column)
    is_flat = axis_count(column) < 2 and not is_frame(column)
    return own == rows or 0 < own < rows and rows % own == 0 and is_flat


def _fitted(value: Value, rows: int) -> Vector:
    column = subsettable(as_column(value))
    if not _fits(column, rows):
        raise _misfit(row_count(column), rows)
    return stretched(column, rows)


def with_column(frame: List, which: Value, value: Value) -> List:
    """`frame[[which]] <- value`."""
    if isinstance(which, Numeric) and len(which) == 1 and which.data[0] > len(frame) + 1:
        raise RError(_HOLES)
    column = value if value is NULL else _fitted(value, row_count(frame))
    known, name = frame.names or [], name_of(which)
    if column is not NULL and name in known:
        columns = frame.data.copy()
        columns[known.index(name)] = column
        return class_last(List(columns, frame.attrs))
    result = replace_element(frame, [which], column)
    assert isinstance(result, List)
    if len(result) == len(frame) + 1 and name is None:
        result = result.with_names(unique_names([*column_names(frame), f"V{len(result)}"]))
    return class_last(result)


@builtin("`$<-.data.frame`(x, name, value)")
def set_member(x: List, name: Promise, value: Value) -> List:
    """Add or replace a column. NULL removes it."""
    return with_column(x, Character([member_name(name)]), value)


@builtin("`[[<-.data.frame`(x, ..., value)")
def set_element(x: List, dots: Subscripts, value: Value) -> List:
    """Add or replace a column, or replace one cell."""
    if len(dots.values) == 1:
        return with_column(x, dots.values[0], value)
    if len(dots.values) != 2 or any(index is MISSING for index in dots.values):
        raise RError("only valid calls are x[[j]] <- value or x[[i,j]] <- value")
    i, j = dots.values
    x, rows = _grown_to_hold(x, i)
    column = element(x, [j])
    if column is NULL:
        raise RError(f"replacing element in non-existent column: {as_character(j).data[0]}")
    if len(rows) != 1:
        raise RError("only a single element should be replaced")
    return with_column(x, j, call("[[<-", column, Integer(rows + 1), value=value))


@builtin("`[<-.data.frame`(x, ..., value)")
def set_subset(x: List, dots: Subscripts, value: Promise | None) -> List:
    """Replace rows, columns or cells, adding any that are not there yet."""
    indices, new = indices_and_value(dots, value)
    if len(indices) > 2:
        raise RError("need 0, 1, or 2 subscripts")
    i, j = [MISSING, MISSING, *indices][-2:]
    if len(indices) == 1 and isinstance(j, Vector) and j.is_matrix:
        return _set_cells(x, j, subsettable(new))
    return replace_block(x, i, j, new)


def replace_block(frame: List, i: Value, j: Value, value: Value) -> List:
    """`frame[i, j] <- value`."""
    for index in (i, j):
        if isinstance(index, Vector) and index.has_na():
            raise RError(
                "missing values are not allowed in subscripted assignments of data frames",
                hint="The condition is NA for some rows. Wrap it in which() to skip them.",
            )
    value = as_column(value)
    where, names = _target_columns(frame, j, value)
    if i is MISSING:
        parts = _shared_out(value, row_count(frame), len(where))
        parts = [part if part is NULL or len(part) else _blank(part, frame) for part in parts]
    else:
        frame, rows = _grown_to_hold(frame, i, value)
        if len(rows) == 0 and len(names) == len(frame):
            return frame
        parts = _with_rows_replaced(frame, rows, where, value)
    columns = dict(enumerate(columns_of(frame))) | dict(zip(where, parts, strict=True))
    kept = [at for at in range(len(names)) if columns[at] is not NULL]
    attrs = {**frame.attrs, "names": Character([names[at] for at in kept])}
    return class_last(List([columns[at] for at in kept], attrs))


def _blank(model: Vector, frame: List) -> Vector:
    """A column of NA, of the model's type."""
    return take_rows(model, np.full(row_count(frame), -1))


def _with_rows_replaced(frame: List, rows: Array, where: list[int], value: Value) -> list[Vector]:
    if len(rows) == 0 and not isinstance(value, List):
        value = take_rows(value, rows)
    elif len(value) == 0:
        raise RError("replacement has length zero")
    old = columns_of(frame)
    return [
        put_rows(old[at] if at < len(old) else _blank(part, frame), rows, part)
        for at, part in zip(where, _shared_out(value, len(rows), len(where)), strict=True)
    ]


def put_rows(column: Vector, rows: Array, part: Value) -> Vector:
    """The column, which may be a matrix or a frame, with some of its rows replaced."""
    if not column.attrs and type(part) is type(column) and len(part) == len(rows):
        data = column.data.copy()
        data[rows] = subsettable(part).data
        return column.like(data)
    indices: list[Value] = [Integer(rows + 1)]
    if column.is_matrix or is_frame(column):
        indices.append(MISSING)
    if not column.classes:
        return subsettable(replace_subset(column, indices, part))
    return subsettable(call("[<-", column, Dots(indices, (None,) * len(indices)), value=part))


def _grown_to_hold(frame: List, index: Value, source: Value = NULL) -> tuple[List, Array]:
    """The frame with any rows that the index adds, and the positions that it addresses."""
    count = row_count(frame)
    labels = row_labels(frame) if isinstance(index, Character) else None
    rows, added = growing_positions(index, count, labels)
    needed = int(rows.max()) + 1 if len(rows) else 0
    if needed <= count:
        return frame, rows
    new = Character(added) if added else _new_row_names(frame, needed, source)
    longer = _longer_row_names(frame, new)
    columns = [take_rows(column, np.arange(needed)) for column in columns_of(frame)]
    return List(columns, {**frame.attrs, "row.names": longer}), rows


def _new_row_names(frame: List, needed: int, source: Value) -> Vector:
    """New rows are numbered, unless they come from a frame and bring names that are free."""
    require_memory(needed)
    numbers = Integer(np.arange(row_count(frame), needed) + 1)
    if not is_frame(source) or row_count(source) < len(numbers):
        return numbers
    offered = take_rows(row_names(source), np.arange(len(numbers)))
    taken = match(offered, row_names(frame)) >= 0
    return put_rows(offered, np.flatnonzero(taken), Integer(numbers.data[taken]))


def _longer_row_names(frame: List, new: Vector) -> Vector:
    longer = combine([row_names(frame), new])
    is_rising = isinstance(longer, Integer) and (np.diff(longer.data) > 0).all()
    if is_rising or len(group(longer).first) == len(longer):
        return longer
    return Character(unique_names(as_character(longer).tolist()))


def _target_columns(frame: List, index: Value, value: Value) -> tuple[list[int], list[str]]:
    """The positions of the columns to write, and the names of all the columns afterwards."""
    found, added = growing_positions(index, len(frame), frame.names_vector)
    where: list[int] = found.tolist()
    if len(set(where)) < len(where):
        raise RError("duplicate subscripts for columns")
    if "" in added:
        raise RError('column name "" cannot match any column')
    new = [at for at in where if at >= len(frame)]
    if new and not added:
        if max(new) >= len(frame) + len(new):
            raise RError(_HOLES)
        own = value.names if isinstance(value, List) else None
        added = [own[where.index(at) % len(own)] if own else f"V{at + 1}" for at in sorted(new)]
    names = frame.names or [""] * len(frame)
    return where, unique_names(names + added) if added else names


def _shared_out(value: Value, rows: int, columns: int) -> list[Vector]:
    """The value as one part for each column."""
    if columns == 0:
        return []
    if isinstance(value, List):
        parts = [_list_part(part, k, rows) for k, part in enumerate(value.tolist(), 1)] or [NULL]
        if len(parts) > columns:
            warn(f"provided {len(parts)} variables to replace {columns} variables")
        return [parts[k % len(parts)] for k in range(columns)]
    value = subsettable(value)
    if value is NULL:
        return [value] * columns
    if columns == 1:
        return [_fitted(value, rows) if len(value) else value]
    needed = rows * columns
    if len(value) < needed and (len(value) == 0 or needed % len(value)):
        raise RError(f"replacement has {count_of(len(value), 'item')}, need {needed}")
    if len(value) > max(needed, 1):
        warn(f"data length differs from size of matrix: [{len(value)} != {rows} x {columns}]")
    flat = unfactor(value)
    return list(map(flat.like, recycle(flat.data, needed).reshape(columns, rows)))


def _list_part(value: Value, number: int, rows: int) -> Vector:
    part = subsettable(as_column(value))
    own = row_count(part)
    if own > rows:
        warn(f"replacement element {number} has {count_of(own, 'row')} to replace {rows} rows")
    elif own and not _fits(part, rows):
        raise RError(f"replacement element {number} has {count_of(own, 'row')}, need {rows}")
    return stretched(part, rows) if own else part


def _set_cells(frame: List, index: Vector, value: Vector) -> List:
    """`frame[matrix] <- value`, where the matrix flags the cells or lists their coordinates."""
    shape = (row_count(frame), len(frame))
    if isinstance(index, Logical) and index.dim == shape:
        cells = np.flatnonzero(index.is_true())
    elif isinstance(index, Integer | Double) and index.array.shape[1] == 2:
        cells = coordinate_positions(index, Logical([], {"dim": Integer(shape)}))
    else:
        raise RError("unsupported matrix index in replacement")
    if len(cells) == 0:
        return frame
    if len(value) == 0 or len(cells) % len(value):
        raise RError("'value' is the wrong length")
    owners, rows = np.divmod(cells, shape[0])
    columns, flat = columns_of(frame), value.without("dim", "dimnames")
    for at, own in enumerate(positions_by_group(owners, len(columns))):
        if len(own):
            columns[at] = put_rows(columns[at], rows[own], take_rows(flat, own % len(flat)))
    return List(columns, frame.attrs)
