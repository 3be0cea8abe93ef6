"""Taking rows, columns and cells of a data frame."""

from __future__ import annotations

import numpy as np

from rlike.display.text import count_of
from rlike.library.base.frames.empty_selections import mention_unmet
from rlike.library.base.frames.labels import column_hint
from rlike.runtime import Context, Subscripts, builtin, call, note
from rlike.runtime.hints.slips import mention_absent_member
from rlike.values import (
    MISSING,
    NULL,
    Array,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    as_logical,
    axis_count,
    row_count,
    row_labels,
    warn,
)
from rlike.values.distinct import unique_names
from rlike.values.extraction import element
from rlike.values.frames import V, take_rows
from rlike.values.language import name_of
from rlike.values.subscripts import NO_POSITION, positions


def row_positions(frame: List, index: Value) -> Array:
    """The rows that `frame[index, ]` reads. A row's name may be abbreviated."""
    if not isinstance(index, Character):
        return positions(index, row_count(frame))
    labels = row_labels(frame)
    found = positions(index, len(labels), labels)
    for i in np.flatnonzero(found == NO_POSITION):
        if start := index.data[i]:
            longer = [row for row, label in enumerate(labels.tolist()) if label.startswith(start)]
            found[i] = longer[0] if len(longer) == 1 else NO_POSITION
    return found


def _column_positions(frame: List, index: Value) -> Array:
    return positions(index, len(frame), frame.names_vector)


def _undefined(frame: List, index: Value, where: Array) -> str | None:
    """Why some of the columns asked for do not exist; None if they all do."""
    absent = [i for i, at in enumerate(where.tolist()) if not 0 <= at < len(frame)]
    if not absent:
        return None
    if isinstance(index, Character):
        return column_hint(index.data[absent[0]], frame)
    if isinstance(index, Logical) and len(index) == row_count(frame):
        return "To choose rows, put a comma after the condition: d[condition, ]."
    if where[absent[0]] == NO_POSITION:
        return "One of the columns asked for is NA."
    return f"You asked for column {where[absent[0]] + 1} of {count_of(len(frame), 'column')}."


def _told_apart(names: list[str]) -> Character:
    """Repeated columns are numbered, and a name that is NA stays so."""
    renamed = unique_names(Character(names).spelled())
    return Character([old if new == "NA" else new for old, new in zip(names, renamed, strict=True)])


def take_columns(frame: List, index: Value) -> List:
    """`frame[index]`."""
    where = _column_positions(frame, index)
    if hint := _undefined(frame, index, where):
        raise RError("undefined columns selected", hint=hint)
    attrs = {"row.names": frame.attrs["row.names"], "class": frame.attrs["class"]}
    if names := frame.names_vector:
        attrs = {"names": _told_apart(names.data[where].tolist()), **attrs}
    return List(frame.data[where], attrs)


def class_last(frame: V) -> V:
    """The order in which R lists the attributes of a frame that has been indexed or changed."""
    attrs = dict(frame.attrs)
    if "class" in attrs:
        attrs["class"] = attrs.pop("class")
    return frame.with_attrs(attrs)


def _one_column(frame: List, i: Value, j: Value, where: Array) -> Value:
    if hint := _undefined(frame, j, where):
        note(f"{hint} R gives NULL for it.")
        return NULL
    column, rows = frame.item(int(where[0])), row_positions(frame, i)
    is_one_way = axis_count(column) == 1
    return call("[", column, _as_index(rows)) if is_one_way else take_rows(column, rows)


def _as_index(where: Array) -> Integer:
    return Integer.masked(where + 1, where < 0)


@builtin("`[.data.frame`(x, ..., drop)")
def subset_frame(x: List, dots: Subscripts, drop: bool | None, context: Context) -> Value:
    """Take rows and columns: `d[rows, columns]`, or `d[columns]`."""
    if len(dots.values) < 2:
        if drop is not None:
            warn("'drop' argument will be ignored")
        return _with_one_subscript(x, dots.values[0] if dots.values else MISSING)
    i, j, *others = dots.values
    if isinstance(i, Logical) and context.written_call and not i.is_true().any():
        mention_unmet(context.written_call, x)
    if others and others[0] is not MISSING:
        drop = bool(as_logical(others[0]).is_true().all())
    return _block(x, i, j, drop)


def _with_one_subscript(frame: List, index: Value) -> Value:
    if axis_count(index) == 2:
        return call("[", call("as.matrix", frame), index)
    return frame if index is MISSING else take_columns(frame, index)


def _block(x: List, i: Value, j: Value, drop: bool | None) -> Value:
    if i is not MISSING and j is not MISSING and drop is not False:
        where = _column_positions(x, j)
        if len(where) == 1:
            return _one_column(x, i, j, where)
    part = x if j is MISSING else take_columns(x, j)
    if i is not MISSING:
        part = class_last(take_rows(part, row_positions(x, i)))
    elif j is not MISSING:
        part = part.with_attrs({**part.keeping("names", "class"), **part.attrs})
    if len(part) == 1 and drop is not False:
        return part.item(0)
    return part.without("row.names", "class") if drop and row_count(part) == 1 else part


@builtin("`[[.data.frame`(x, ..., exact = TRUE)")
def frame_element(x: List, dots: Subscripts, exact: bool, context: Context) -> Value:
    """Take one column, `d[["name"]]`, or one cell, `d[[row, column]]`."""
    if len(dots.values) != 2:
        found, written = element(x, dots.values, exact=exact), context.written_call
        if found is NULL and written and (name := name_of(dots.values[0])):
            mention_absent_member(x, name, written)
        return found
    i, j = dots.values
    row = _as_index(row_positions(x, i)) if isinstance(i, Character) else i
    return call("[[", element(x, [j], exact=exact), row)
