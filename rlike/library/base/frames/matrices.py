"""Data frames as matrices, and arithmetic on whole frames."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.library.base.factors import texts_of, to_factor
from rlike.library.base.frames.labels import chosen_row_labels
from rlike.library.base.predicates import is_numeric
from rlike.runtime import Context, Dots, builtin, call
from rlike.values import (
    Character,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    is_factor,
    is_frame,
    make_frame,
    row_count,
    row_labels,
)
from rlike.values.arithmetic import ARITHMETIC
from rlike.values.combining import combine
from rlike.values.extraction import subsettable
from rlike.values.frames import column_labels, column_names, columns_of, row_names, take_rows


def _holds_numbers(column: Value) -> bool:
    return isinstance(column, Logical) or is_numeric(column)


def _side_by_side(frame: List, columns: Sequence[Vector], rownames_force: Logical | None) -> Vector:
    if not is_frame(frame):
        raise RError("'x' is not a data frame")
    names = frame.names or [""] * len(frame)
    labels = [x for pair in zip(names, columns, strict=True) for x in column_labels(*pair)]
    rows = chosen_row_labels(frame)
    if rownames_force is not None and not rownames_force.has_na():
        rows = row_labels(frame) if rownames_force.is_true().all() else None
    cells = combine(columns, use_names=False) if columns and row_count(frame) else Logical([])
    shaped = cells.with_attr("dim", Integer([row_count(frame), len(labels)]))
    return shaped.with_dimnames(rows, labels if frame.names else None)


def _as_text(column: Vector) -> Vector:
    if isinstance(column, Character | List):
        return column
    if is_factor(column) or isinstance(column, Logical):
        return texts_of(column).with_attrs(column.keeping("dim", "dimnames"))
    texts = as_character(call("format", column))
    return Character.masked(texts.data, column.is_na(), column.keeping("dim", "dimnames"))


@builtin("as.matrix.data.frame(x, rownames.force = NA, ...)")
def frame_as_matrix(x: List, rownames_force: Logical | None = None) -> Vector:
    """Convert to a matrix. If any column is not numeric, every cell becomes text."""
    columns = [
        frame_as_matrix(c) if isinstance(c, List) and is_frame(c) else c for c in columns_of(x)
    ]
    if any(isinstance(column, List) for column in columns):
        columns = [texts_of(column) if is_factor(column) else column for column in columns]
    elif not all(map(_holds_numbers, columns)):
        columns = list(map(_as_text, columns))
    return _side_by_side(x, columns, rownames_force)


def _as_numbers(column: Vector) -> Vector:
    if isinstance(column, Character):
        return to_factor(column)
    return as_integer(column) if isinstance(column, Logical | Integer) else as_double(column)


@builtin("data.matrix(frame, rownames.force = NA)")
def data_matrix(frame: Value, rownames_force: Logical) -> Value:
    """Convert a data frame to a numeric matrix, with factors and text as their level numbers."""
    if not isinstance(frame, List) or not is_frame(frame):
        return call("as.matrix", frame)
    return _side_by_side(frame, list(map(_as_numbers, columns_of(frame))), rownames_force)


@builtin("t.data.frame(x)")
def transpose_frame(x: List) -> Value:
    """Swap rows and columns, which gives a matrix."""
    return call("t", frame_as_matrix(x))


@builtin("is.na.data.frame(x)")
def missing_cells(x: List) -> Vector:
    """Which cells are missing, as a matrix."""
    flags = [subsettable(call("is.na", column)) for column in columns_of(x)]
    return _side_by_side(x, flags, None)


def _operands(operand: Value, frame: List, operator: str) -> list[Value]:
    """The part of the operand that meets each column of the frame."""
    rows, count = row_count(frame), len(frame)
    if is_frame(operand):
        if (row_count(operand), len(operand)) != (rows, count):
            raise RError(f"‘{operator}’ only defined for equally-sized data frames")
        return list(columns_of(operand))
    if isinstance(operand, List):
        if len(operand) not in (1, count):
            raise RError(f"list of length {len(operand)} not meaningful")
        return [operand.item(j % len(operand)) for j in range(count)]
    if len(operand) <= 1:
        is_unknown = len(operand) == 0 and operator not in ARITHMETIC
        return [Logical.all_na(1) if is_unknown else operand] * count
    flat = operand.without("dim", "dimnames", "names")
    return [take_rows(flat, (np.arange(rows) + j * rows) % len(flat)) for j in range(count)]


def _first_text_column(frame: List) -> str | None:
    names = [name for name, column in frame.items() if isinstance(column, Character)]
    return f"The column '{names[0]}' is text. Leave it out first." if names else None


@builtin("Ops.data.frame(e1, e2)")
def operate_on_frames(e1: Value, e2: Promise | None, context: Context) -> Vector:
    """Arithmetic on a data frame gives a data frame, and a comparison gives a matrix."""
    operator = context.generic
    operands = [e1] if e2 is None else [e1, e2.value()]
    frames = [x for x in operands if isinstance(x, List) and is_frame(x)]
    frame = frames[0]
    if operator in ARITHMETIC and e2 and (hint := _first_text_column(frame)):
        raise RError("non-numeric argument to binary operator", hint=hint)
    parts = zip(*(_operands(x, frame, operator) for x in operands), strict=True)
    columns = [subsettable(call(operator, *part)) for part in parts]
    named = next((x for x in frames if chosen_row_labels(x)), frame)
    if operator in ARITHMETIC:
        rows = row_names(named) if all(map(len, operands)) else None
        return make_frame(zip(column_names(frame), columns, strict=True), rows)
    return _side_by_side(frame.with_attr("row.names", row_names(named)), columns, None)


@builtin("Math.data.frame(x, ...)")
def calculate_on_frame(x: List, dots: Dots, context: Context) -> List:
    """Apply a function such as `round` or `log` to every column."""
    if others := [name for name, column in x.items() if not _holds_numbers(column)]:
        raise RError(
            f"non-numeric-alike variable(s) in data frame: {', '.join(others)}",
            hint="Keep the numeric columns with d[sapply(d, is.numeric)].",
        )
    return List([call(context.generic, column, dots) for column in x.tolist()], x.attrs)


@builtin("Summary.data.frame(..., na.rm = FALSE)")
def summarise_frames(dots: Dots, na_rm: bool, context: Context) -> Value:
    """Apply a function such as `sum` or `max` to all the cells together."""
    values = []
    for value in dots.values:
        if isinstance(value, List) and is_frame(value):
            if others := [name for name, column in value.items() if not _holds_numbers(column)]:
                raise RError(
                    "only defined on a data frame with all numeric-alike variables",
                    hint=f"The column '{others[0]}' is not numeric.",
                )
            value = frame_as_matrix(value)
        values.append(value)
    return call(context.generic, Dots(values, dots.names), na_rm=na_rm)
