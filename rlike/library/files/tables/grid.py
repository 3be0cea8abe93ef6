"""From delimited text to a header and columns of cells, refusing rows that do not fit."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from io import SEEK_END, BytesIO
from itertools import islice
from typing import NamedTuple

from rlike.library.files.connections import Stream
from rlike.library.files.tables.bulk import split_columns
from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.fields import Dialect, Row, split_rows
from rlike.library.files.tables.layout import SAMPLE_ROWS, is_blank
from rlike.runtime import note
from rlike.values import Double, RError

_HEAD_BYTES = 1 << 14
BULK_BYTES = 1 << 20
"""Below this, importing pyarrow costs more than it saves."""
_ROWS_THAT_SET_THE_WIDTH = 5


class Shape(NamedTuple):
    """What the caller said about the rows. None means that they did not say."""

    header: bool | None = True
    fill: bool | None = None
    flush: bool = False
    nrows: int = -1
    name_count: int = 0
    keep_empty_rows: bool = False
    as_text: bool = False
    """Whether some column must keep its cells as they are written."""


class Grid(NamedTuple):
    header: list[str] | None
    """One shorter than the columns when the first holds row names."""
    columns: list[Cells | Double]


def head_of(stream: Stream) -> str:
    """The next lines, enough to judge the file by. The stream keeps its place."""
    start = stream.tell()
    head = stream.read(_HEAD_BYTES) + stream.readline()
    stream.seek(start)
    return head.decode()


def read_grid(
    stream: Stream, line: int, dialect: Dialect, notation: Notation, shape: Shape
) -> Grid:
    """Read on from `line`, and leave the stream after the last row taken."""
    start = stream.tell()
    if shape.nrows > 0:
        if grid := _bulk_start(stream, dialect, notation, shape):
            return grid
        stream.seek(start)
    elif grid := _bulk_grid(stream, dialect, notation, shape):
        stream.seek(0, SEEK_END)
        return grid
    text = stream.read().decode()
    rows = split_rows(text, dialect, line)
    if not shape.keep_empty_rows:
        rows = _without_empty(rows)
    top = list(islice(rows, _ROWS_THAT_SET_THE_WIDTH))
    header = _header(text, top, dialect, shape)
    if shape.nrows <= 0:
        return _fitted(header, [*top[header is not None :], *rows], shape)
    body = top[header is not None :][: shape.nrows]
    body += islice(rows, shape.nrows - len(body))
    stream.seek(start + len(text[: (body or top)[-1].end].encode()))
    return _fitted(header, body, shape)


def _bulk_grid(stream: Stream, dialect: Dialect, notation: Notation, shape: Shape) -> Grid | None:
    data = stream.getvalue() if isinstance(stream, BytesIO) else stream
    if len(data) - stream.tell() < BULK_BYTES:
        return None
    head = head_of(stream)
    rows = list(islice(split_rows(head, dialect, tell=False), SAMPLE_ROWS))
    rows = rows[:-1]  # the last may be cut short
    header = _header(head, rows[:_ROWS_THAT_SET_THE_WIDTH], dialect, shape) if rows else None
    body = [row.fields for row in rows[header is not None :]]
    if len(set(map(len, body))) != 1 or shape.name_count not in (0, len(body[0])):
        return None
    unnamed = 0 if header is None else len(body[0]) - len(header)  # 1 if the rows have names
    if unnamed not in (0, 1):
        return None
    doubles = [
        not shape.as_text and position >= unnamed and type(Cells(x).guess(notation)) is Double
        for position, x in enumerate(zip(*body, strict=True))
    ]
    start = stream.tell() + (0 if header is None else len(head[: rows[0].end].encode()))
    columns = split_columns(data, start, dialect, notation, doubles)
    # Empty rows, or a separator too many, need the slow way and its notes.
    if columns is None or all(map(_may_be_blank, columns[-1:] if unnamed else columns)):
        return None
    return Grid(header, columns)


def _bulk_start(stream: Stream, dialect: Dialect, notation: Notation, shape: Shape) -> Grid | None:
    """The first `nrows` rows, if each turns out to take one line."""
    wanted = min(shape.nrows + bool(shape.header), sys.maxsize)
    lines = BytesIO(b"".join(islice(iter(stream.readline, b""), wanted)))
    grid = _bulk_grid(lines, dialect, notation, shape)
    if grid is None:
        return None
    first = grid.columns[0]
    rows = first.data if isinstance(first, Double) else first.codes
    is_complete = rows is not None and len(rows) == shape.nrows
    return grid if is_complete or not stream.read(1) else None  # or else the file has ended


def _may_be_blank(column: Cells | Double) -> bool:
    if isinstance(column, Double):
        return column.has_na()
    return any(not text or text.isspace() for text in column.texts)


def _without_empty(rows: Iterator[Row]) -> Iterator[Row]:
    wide = False
    for row in rows:
        wide = wide or len(row.fields) > 1
        if wide and is_blank(row):
            note(
                "rlike left out the rows that hold only separators. R would read each as a row of"
                " missing values; delete them from the file so that R agrees."
            )
        else:
            yield row


def _header(text: str, top: list[Row], dialect: Dialect, shape: Shape) -> list[str] | None:
    if not top:
        if shape.name_count:
            return None
        raise RError("no lines available in input", hint="The file is empty.")
    first, width = top[0], max(len(row.fields) for row in top)
    if not (len(first.fields) == width - 1 if shape.header is None else shape.header):
        return None
    trimmed = split_rows(text[: first.end], dialect._replace(strip_white=True), tell=False)
    return next((row.fields for row in trimmed if row.end == first.end), first.fields)


def _fitted(header: list[str] | None, body: list[Row], shape: Shape) -> Grid:
    width = _width(header, body, shape)
    short = [row for row in body if len(row.fields) < width]
    for position, row in enumerate(body):
        if len(row.fields) != width:
            body[position] = _refitted(row, position + 1, width, shape)
    if short and shape.fill is None:
        note(
            f"Line {short[0].line} has only {len(short[0].fields)} of the {width} fields. As in R,"
            " short rows are padded at the end with missing values; check that this is right."
        )
    columns = zip(*(row.fields for row in body), strict=True) if body else [()] * width
    return Grid(header, [Cells(column) for column in columns])


def _width(header: list[str] | None, body: list[Row], shape: Shape) -> int:
    top = body[: _ROWS_THAT_SET_THE_WIDTH - (header is not None)]
    width = max((len(row.fields) for row in top), default=0)
    if header is None:
        if shape.fill is False:
            return width or shape.name_count
        widest = max((len(row.fields) for row in body), default=0)
        if widest > max(width, shape.name_count) and not shape.flush:
            note(
                f"Some rows have {widest} fields, so the table has {widest} columns. R would count"
                " only the first five lines, and wrap the longer rows; give it col.names."
            )
            width = widest
        return max(width, shape.name_count)
    named = len(header)
    if width == named + 1:
        longer = [row for row in body if len(row.fields) > named]
        if all(not row.fields[named].strip() for row in longer):
            return named
        # R takes the first column for row names. That is right only if most rows have one.
        return width if 2 * len(longer) >= len(body) else named
    if width > named:
        culprit = next(row for row in top if len(row.fields) == width)
        raise RError("more columns than column names", hint=_too_long(culprit, named))
    return named


def _refitted(row: Row, number: int, width: int, shape: Shape) -> Row:
    count = len(row.fields)
    problem = f"line {number} did not have {width} elements"
    if count > width and not shape.flush:
        if "".join(row.fields[width:]).strip():
            problem = f"line {row.line} has {count} fields, but the table has {width} columns"
            raise RError(problem, hint=_too_long(row, width))
        note(
            "Some rows end with a separator too many, which rlike ignored. R could shift the"
            " columns under the wrong names; remove those separators so that R agrees."
        )
    elif count < width and shape.fill is False:
        hint = f"Line {row.line} of the file has {count}. Check sep, or add fill = TRUE to pad it."
        raise RError(problem, hint=hint)
    return row._replace(fields=row.fields[:width] + [""] * (width - count))


def _too_long(row: Row, width: int) -> str:
    return (
        f"Line {row.line} has {len(row.fields)} fields where {width} were expected:"
        f" {' | '.join(row.fields)[:80]}. Put quotes around a value that holds the separator."
    )
