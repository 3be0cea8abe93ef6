"""Splitting a large, regular file with pyarrow.

It decides nothing: it declines any file that it might split differently from `fields`, and hands
back text for `cells` to judge, except in columns already known to be doubles.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from mmap import mmap
from typing import Any

import numpy as np

from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.fields import BLANKS, Dialect
from rlike.values import NA_REAL, Array, Double

Columns = list[Cells | Double]

_NEWLINE = ord("\n")


def split_columns(
    data: bytes | mmap, start: int, dialect: Dialect, notation: Notation, doubles: list[bool]
) -> Columns | None:
    """The columns of the rows from `start` on, or None if the file is not regular."""
    plain = _as_pyarrow_reads(dialect, lambda text: data.find(text.encode(), start) >= 0)
    if plain is None or not notation.dec.isascii():
        return None
    body = np.frombuffer(data, np.uint8)[start:]
    if plain.quote and data[data.rfind(b"\n") + 1 :].count(plain.quote.encode()) % 2:
        return None  # it may be cut short inside a quotation, which pyarrow would close
    if plain.quote and not dialect.sep and not _quotes_wrap_fields(body, plain):
        return None
    columns = _split(body, plain, notation, doubles)
    return _stripped(columns, plain) if columns and dialect.sep and dialect.strip_white else columns


def _as_pyarrow_reads(dialect: Dialect, holds: Callable[[str], bool]) -> Dialect | None:
    """The dialect with one separator and at most one kind of quotation mark, if those will do."""
    quote = "".join(filter(holds, dialect.quote))
    if len(quote) > 1 or not quote.isascii() or not dialect.skip_blank_lines:
        return None
    if dialect.comment and holds(dialect.comment):
        return None
    if dialect.sep:
        return dialect._replace(quote=quote)
    blank = "".join(filter(holds, BLANKS))
    irregular = [blank * 2, f"\n{blank}", f"{blank}\n", "\\", *[quote * 2] * bool(quote)]
    if len(blank) != 1 or any(map(holds, irregular)):
        return None
    return dialect._replace(sep=blank, quote=quote)


def _split(
    body: Array, dialect: Dialect, notation: Notation, doubles: list[bool]
) -> Columns | None:
    numeric = {position for position, flag in enumerate(doubles) if flag}
    # Hope for simple cells. Any quoting that pyarrow could get wrong leaves a trace in them.
    columns = _read(body, len(doubles), numeric, dialect, notation, multiline=False)
    if columns is not None and not any(_has_trace(column, dialect.quote) for column in columns):
        return columns
    if dialect.quote and not _quotes_wrap_fields(body, dialect):
        return None
    # A column that began with doubles may hold text further down.
    attempts = (
        _read(body, len(doubles), x, dialect, notation, multiline=True) for x in (numeric, ())
    )
    return next(filter(None, attempts), None)


def _has_trace(column: Cells | Double, mark: str) -> bool:
    if not mark or isinstance(column, Double):
        return False
    text = "".join(filter(None, column.texts))
    return mark in text or "\n" in text


def _quotes_wrap_fields(text: Array, dialect: Dialect) -> bool:
    """Whether each quotation starts a field and ends it, or is half of a doubled mark."""
    places = np.flatnonzero(text == ord(dialect.quote))
    before, after = places[::2] - 1, places[1::2] + 1
    edge = np.zeros(256, bool)
    edge[[ord(dialect.quote), ord(dialect.sep), _NEWLINE]] = True
    neighbours = np.concatenate([before[before >= 0], after[after < len(text)]])
    return len(places) % 2 == 0 and bool(edge[text[neighbours]].all())


def _stripped(columns: Columns, dialect: Dialect) -> Columns | None:
    """Blanks inside quotation marks must stay, and pyarrow does not say which those were."""
    result: Columns = []
    for column in columns:
        if isinstance(column, Cells):
            texts = [text and text.strip(BLANKS) for text in column.texts]
            if dialect.quote and texts != column.texts:
                return None
            column = Cells(texts, column.codes)
        result.append(column)
    return result


def _read(
    body: Array,
    width: int,
    doubles: Collection[int],
    dialect: Dialect,
    notation: Notation,
    *,
    multiline: bool,
) -> Columns | None:
    import pyarrow as pa
    from pyarrow import csv

    text = pa.dictionary(pa.int32(), pa.string())
    types = {str(i): pa.float64() if i in doubles else text for i in range(width)}
    parsing = csv.ParseOptions(
        delimiter=dialect.sep, quote_char=dialect.quote or False, newlines_in_values=multiline
    )
    converting = csv.ConvertOptions(
        column_types=types,
        null_values=["", *notation.na_strings],
        decimal_point=notation.dec,
        check_utf8=False,
    )
    source = pa.BufferReader(pa.py_buffer(body))
    try:
        table = csv.read_csv(source, csv.ReadOptions(column_names=list(types)), parsing, converting)
    except pa.ArrowInvalid:
        return None
    columns = [_double(x) if i in doubles else _cells(x) for i, x in enumerate(table.columns)]
    # pyarrow has spellings of NaN that R has not, so `cells` must judge those.
    gaps = sum(np.count_nonzero(x.is_na()) for x in columns if isinstance(x, Double))
    return columns if gaps == sum(x.null_count for x in table.columns) else None


def _double(column: Any) -> Double:
    numbers = _numbers(column, np.float64)
    if column.null_count:
        numbers[_numbers(column.is_null().cast("uint8"), np.bool_)] = NA_REAL
    return Double(numbers)


def _cells(column: Any) -> Cells:
    whole = column.combine_chunks()
    codes = np.frombuffer(whole.indices.buffers()[1], np.int32, len(whole))
    return Cells(whole.dictionary.to_pylist(), codes)


def _numbers(column: Any, dtype: type) -> Array:
    import pyarrow as pa

    # pyarrow's own to_numpy imports pandas, which takes longer than reading the file.
    filled = filter(len, column.chunks)
    chunks: list[Array] = [np.frombuffer(x.buffers()[1], dtype, len(x)) for x in filled]
    # Its memory pool has pages at hand from the parsing, where numpy would ask the system.
    room = pa.allocate_buffer(len(column) * np.dtype(dtype).itemsize)
    return np.concatenate(chunks, out=np.frombuffer(room, dtype))
