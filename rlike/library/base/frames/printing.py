"""Data frames as text."""

from __future__ import annotations

import numpy as np

from rlike.display.cells import omitted_note
from rlike.display.text import count_of
from rlike.runtime import Dots, Invisible, builtin, call, write_lines
from rlike.values import (
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_list,
    axis_count,
    is_frame,
    make_frame,
    option,
    row_count,
    row_labels,
    warn,
)
from rlike.values.attributes import as_labels
from rlike.values.extraction import gather


@builtin("format.data.frame(x, ...)")
def format_frame(x: List, dots: Dots) -> List:
    """Format each column, giving a data frame of text."""
    columns = [(name, texts.with_class("AsIs")) for name, texts in _text_columns(x, dots)]
    return make_frame(columns, Character(row_labels(x).data))


def _text_columns(frame: List, dots: Dots) -> list[tuple[str, Character]]:
    """The formatted columns, where a matrix or a frame inside gives several."""
    rows = row_count(frame)
    justify = {} if dots.get("justify") else {"justify": "none"}
    columns: list[tuple[str, Character]] = []
    for name, column in frame.items():
        parts = _parts(call("format", column, dots, **justify))
        for label, texts in parts:
            if len(texts) != rows:
                warn("corrupt data frame: columns will be truncated or padded with NAs")
                texts = Character(gather(texts, np.arange(rows)))
            columns.append((f"{name}.{label}" if len(parts) > 1 else label or name, texts))
    return columns


def _parts(formatted: Value) -> list[tuple[str, Character]]:
    if is_frame(formatted):
        return [(name, as_character(texts).bare()) for name, texts in as_list(formatted).items()]
    texts = as_character(formatted)
    if axis_count(texts) < 2:
        return [("", texts.bare())]
    grid = texts.data.reshape((row_count(texts), -1), order="F") if len(texts) else texts.array
    count, labels = grid.shape[1], texts.axis_labels(1)
    if labels is None or len(labels) != count:
        labels = Character([str(j + 1) if count > 1 else "" for j in range(count)])
    names = [label or f"V{j + 1}" * (count > 1) for j, label in enumerate(labels.tolist())]
    return [(name, Character(grid[:, j])) for j, name in enumerate(names)]


@builtin(
    "print.data.frame(x, ..., digits = NULL, quote = FALSE, right = TRUE, row.names = TRUE,"
    " max = NULL)"
)
def print_frame(
    x: List,
    dots: Dots,
    digits: Value,
    quote: bool,
    right: bool,
    row_names: Vector,
    max_: int | None,
) -> Invisible:
    """Show a data frame."""
    rows = row_count(x)
    if len(x) == 0:
        write_lines([f"data frame with 0 columns and {count_of(rows, 'row')}"])
        return Invisible(x)
    if rows == 0:
        call("print.default", x.names_vector, quote=False)
        write_lines(["<0 rows> (or 0-length row.names)"])
        return Invisible(x)
    shown = min(rows, (option("max.print", 99999) if max_ is None else max_) // len(x))
    top = x if shown == rows else _first_rows(x, shown)
    columns = _text_columns(top, Dots([digits, Logical([False])], ("digits", "na.encode")))
    grid = np.stack([texts.data for _, texts in columns], axis=1)
    matrix = Character.from_array(grid, _labels(top, row_names), [name for name, _ in columns])
    call("print.default", matrix, dots, quote=quote, right=right, max=len(matrix) + len(columns))
    if shown < rows:
        write_lines([omitted_note(f"{rows - shown} rows")])
    return Invisible(x)


def _first_rows(frame: List, count: int) -> List:
    return as_list(call("[", frame, Integer(np.arange(1, count + 1)), True, drop=False))


def _labels(frame: List, wanted: Vector) -> list[str]:
    """The `row.names` argument is TRUE, FALSE, or the labels themselves."""
    if isinstance(wanted, Logical) and len(wanted) == 1:
        return row_labels(frame).tolist() if wanted.is_true()[0] else [""] * row_count(frame)
    if len(wanted) != row_count(frame):
        raise RError("length of 'dimnames' [1] not equal to array extent")
    return as_labels(wanted).tolist()
