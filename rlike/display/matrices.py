"""Matrices, and arrays as a run of matrices."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rlike.display.cells import DEFAULT_STYLE, Style, cells, labels_of, omitted_note
from rlike.display.text import Justify, align, count_of, display_width, pad, widest
from rlike.display.vectors import vector_lines
from rlike.values import Array, Character, List, Vector

_ROW_INDENT = 2  # of the row labels, under the name of their axis


class _Margins(NamedTuple):
    """The labels of a matrix's rows and columns, and the names of those two axes."""

    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None
    titles: Sequence[str] | None = None


def grid_lines(
    columns: Sequence[Sequence[str]],
    row_labels: Sequence[str] | None,
    column_labels: Sequence[str] | None,
    *,
    right: bool = True,
    gap: int = 1,
) -> list[str]:
    """Columns of ready text, as `print(m, quote = FALSE, right = TRUE)` lays them out."""
    margins = _Margins(row_labels, column_labels)
    row_count = len(columns[0] if columns else row_labels or ())
    return _layout(columns, row_count, margins, Style(right=right, gap=gap))


def matrix_lines(x: Vector, style: Style = DEFAULT_STYLE) -> list[str]:
    """A matrix or an array of any rank as `print` shows it, without its other attributes."""
    shape = x.array.shape
    if len(shape) == 1:
        return _one_way_lines(x, style)
    if len(shape) > 2:
        return _array_lines(x, style)
    rows, columns = shape
    if rows == columns == 0:
        return ["<0 x 0 matrix>"]
    shown_columns = min(columns, style.max_entries)
    shown_rows = min(rows, max(style.max_entries // columns, 1)) if columns else rows
    lines = _slice_lines(x, x.array[:, :shown_columns], shown_rows, style)
    return lines + _omitted(row=rows - shown_rows, column=columns - shown_columns)


def _layout(
    columns: Sequence[Sequence[str]], row_count: int, margins: _Margins, style: Style
) -> list[str]:
    """Put labels around columns of text, and start a new block when the line is full."""
    justify: Justify = "right" if style.right else "left"
    shown = len(columns[0]) if columns else row_count
    stub = _stub(margins, row_count)[: shown + 1]
    stub_width = display_width(stub[0])
    headings = margins.columns or [f"[,{j + 1}]" for j in range(len(columns))]
    padded = [align([top, *body], justify) for top, body in zip(headings, columns, strict=True)]
    widths = [display_width(column[0]) + style.gap for column in padded]
    lines = []
    for block in _blocks(widths, style.line_width - stub_width):
        if margins.titles:
            lines.append(" " * stub_width + margins.titles[1])
        lines += map((" " * style.gap).join, zip(stub, *padded[block], strict=True))
    return lines


def _stub(margins: _Margins, row_count: int) -> list[str]:
    """The corner and the row labels, padded to one width."""
    if margins.rows is None:
        numbered = [f"[{i + 1},]" for i in range(row_count)]
        width = len(f"[{row_count + 1},]")
        labels = align(numbered, "right", width)
    else:
        width = widest(margins.rows)
        labels = align(margins.rows)
    if not margins.titles:
        return [" " * width, *labels]
    indent = max(display_width(margins.titles[0]) - width, _ROW_INDENT)
    return [pad(margins.titles[0], width + indent), *(" " * indent + label for label in labels)]


def _blocks(widths: list[int], room: int) -> Iterator[slice]:
    start = used = 0
    for position, width in enumerate(widths):
        if position > start and used + width >= room:
            yield slice(start, position)
            start, used = position, 0
        used += width
    yield slice(start, None)


def _slice_lines(x: Vector, grid: Array, shown_rows: int, style: Style) -> list[str]:
    """One two-way slice of `x`. Rows that are not shown still count towards a column's format."""
    row_count, column_count = grid.shape
    columns = [cells(x.like(grid[:, j]), style) for j in range(column_count)]
    if shown_rows < row_count:
        columns = [align(texts[:shown_rows], _side(x, style), widest(texts)) for texts in columns]
    row_labels, column_labels = (axis_labels(x, axis) for axis in (0, 1))
    if column_labels is None and isinstance(x, Character):
        column_labels = [pad(f"[,{j + 1}]", widest(column)) for j, column in enumerate(columns)]
    margins = _Margins(row_labels, column_labels and column_labels[:column_count], _titles(x))
    return _layout(columns, row_count, margins, style._replace(right=_side(x, style) == "right"))


def _side(x: Vector, style: Style) -> Justify:
    return "left" if isinstance(x, Character | List) and not style.right else "right"


def axis_labels(x: Vector, axis: int) -> list[str] | None:
    """The row names (axis 0) or column names (axis 1) as they are printed."""
    labels = x.axis_labels(axis)
    return None if labels is None else labels_of(labels)


def _titles(x: Vector) -> list[str] | None:
    return x.axis_titles and Character(x.axis_titles).spelled()


def _omitted(**counts: int) -> list[str]:
    parts = [count_of(count, noun) for noun, count in counts.items() if count]
    return [omitted_note(" and ".join(parts))] if parts else []


def _one_way_lines(x: Vector, style: Style) -> list[str]:
    titles = _titles(x) if x.names_vector else None
    return [*(titles or []), *vector_lines(x, style)]


def _array_lines(x: Vector, style: Style) -> list[str]:
    rows, columns, *outer = x.array.shape
    count = math.prod(outer)
    if count == 0:
        heading = f"<{' x '.join(map(str, x.array.shape))} array of {x.type_name}>"
        margins = _Margins(axis_labels(x, 0), axis_labels(x, 1), _titles(x))
        first, *rest = _layout([[""] * rows] * columns, rows, margins, style._replace(right=True))
        return [heading, first, *map(str.rstrip, rest), ""]
    slices = x.data.reshape((rows, columns, count), order="F")
    shown_rows, shown = rows * count, count
    if len(x) > style.max_entries:
        shown_rows = max(style.max_entries // columns, 1)
        shown = math.ceil(shown_rows / rows)
    lines = []
    for k in range(shown):
        position = np.unravel_index(k, outer, order="F")
        where = [_slice_label(x, axis, int(i)) for axis, i in enumerate(position, start=2)]
        grid = slices[:, : style.max_entries, k]
        body = _slice_lines(x, grid, min(rows, shown_rows - k * rows), style)
        lines += [", ".join(["", "", *where]), "", *body, ""]
    notes = _omitted(slice=count - shown) or _omitted(row=shown * rows - shown_rows)
    return lines + [note + " " for note in notes]


def _slice_label(x: Vector, axis: int, position: int) -> str:
    labels, titles = x.axis_labels(axis), _titles(x)
    if labels is None:
        return str(position + 1)
    label = "NA" if labels.data[position] is None else str(labels.data[position])
    return f"{titles[axis]} = {label}" if titles else label
