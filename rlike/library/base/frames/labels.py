"""The names of a data frame's rows and columns."""

from __future__ import annotations

import numpy as np

from rlike.display.text import count_of, first_few
from rlike.library.base.factors import texts_of
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Character,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_list,
    closest,
    row_count,
    row_labels,
    warn,
)
from rlike.values.attributes import as_labels
from rlike.values.collation import collated
from rlike.values.frames import has_automatic_row_names, row_names, with_automatic_row_names
from rlike.values.grouping import group


def column_hint(name: str | None, frame: Vector) -> str:
    """What to tell a student who asked for a column that is not there."""
    names = [known for known in frame.names or [] if known]
    near = closest(name or "", names)
    advice = f"Did you mean '{near}'?" if near else f"The columns are: {first_few(names)}."
    return f"There is no column named '{name}'. {advice}"


def as_row_names(value: Vector) -> Vector:
    """Row names are stored as plain integers or as text."""
    return value.bare() if isinstance(value, Integer) and not value.classes else texts_of(value)


def repeated_labels(labels: Vector) -> list[str]:
    codes, first = group(labels)
    return list(map(str, labels.data[first[np.bincount(codes) > 1]].tolist()))


def chosen_row_labels(frame: Value) -> Character | None:
    """The row names that a matrix made from the frame keeps."""
    return None if has_automatic_row_names(frame) else row_labels(frame)


@builtin("row.names(x)", generic=True)
def row_names_(x: Value) -> Value:
    """The names of the rows."""
    if isinstance(x, Vector) and x.dim:
        return x.axis_labels(0) or NULL
    return NULL


@builtin("row.names.data.frame(x)")
def frame_row_names(x: Value) -> Character:
    """The names of the rows, as text."""
    return row_labels(x)


@builtin("`row.names<-`(x, value)", generic=True)
def set_row_names(x: Value, value: Value) -> Value:
    """Name the rows. NULL numbers them from 1 again."""
    return call("rownames<-", x, value=value)


@builtin("`row.names<-.data.frame`(x, value)")
def set_frame_row_names(x: List, value: Vector) -> List:
    """Name the rows, each differently. NULL numbers them from 1 again."""
    if value is NULL:
        return with_automatic_row_names(x)
    names = as_row_names(value)
    if len(names) != row_count(x) and (len(x) or row_count(x)):
        hint = f"There are {count_of(len(names), 'name')} for {count_of(row_count(x), 'row')}."
        raise RError("invalid 'row.names' length", hint=hint)
    if repeats := collated(repeated_labels(names)):
        shown = ", ".join(f"‘{label}’" for label in repeats)
        warn(f"non-unique value{'s' * (len(repeats) > 1)} when setting 'row.names': {shown}")
        raise RError("duplicate 'row.names' are not allowed")
    if names.has_na():
        raise RError("missing values in 'row.names' are not allowed")
    return x.with_attr("row.names", names)


@builtin("dimnames.data.frame(x)")
def frame_dimnames(x: List) -> List:
    """The row names and the column names."""
    return List([row_labels(x), x.names_vector or NULL])


@builtin("`dimnames<-.data.frame`(x, value)")
def set_frame_dimnames(x: List, value: Value) -> List:
    """Set the row names and the column names."""
    labels = as_list(value).tolist() if isinstance(value, List) else []
    if [len(axis) for axis in labels] != [row_count(x), len(x)]:
        raise RError("invalid 'dimnames' given for data frame")
    return set_frame_row_names(x, as_labels(labels[0])).with_names(as_labels(labels[1]))


@builtin(".row_names_info(x, type = 1L)")
def row_names_info(x: Value, type_: int) -> int:
    """The number of rows, negated for type 1 when the row names are automatic."""
    if type_ not in (1, 2):
        raise RError("invalid 'type' argument")
    count = len(row_names(x))
    return -count if type_ == 1 and has_automatic_row_names(x) else count
