"""Splitting a large, regular file with pyarrow.

It decides nothing: it declines any file that it might split differently from `fields`, and hands
back text for `cells` to judge, except in columns already known to be doubles.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from rlike.library.files.cells import Cells, Notation
from rlike.library.files.fields import Dialect
from rlike.values import NA_REAL, Array, Double

_NEWLINE = ord("\n")


def split_columns(
    data: bytes, start: int, dialect: Dialect, notation: Notation, doubles: list[bool]
) -> list[Cells | Double] | None:
    """The columns of the rows from `start` on, or None if the file is not regular."""
    import pyarrow as pa

    marks = [mark for mark in dialect.quote if data.find(mark.encode(), start) >= 0]
    commented = dialect.comment and data.find(dialect.comment.encode(), start) >= 0
    plain = dialect.sep and dialect.skip_blank_lines and not dialect.strip_white
    if not plain or commented or len(marks) > 1 or not dialect.quote.isascii():
        return None
    if marks and not _quotes_wrap_fields(np.frombuffer(data, np.uint8)[start:], marks[0], dialect):
        return None
    body = pa.py_buffer(data)[start:]
    numeric = [position for position, flag in enumerate(doubles) if flag]
    for attempt in (numeric, []) if numeric else ([],):  # a double's column may hold text later on
        try:
            table = _read(body, len(doubles), attempt, dialect.sep, "".join(marks), notation)
        except pa.ArrowInvalid:
            continue
        return [_double(x) if i in attempt else _cells(x) for i, x in enumerate(table.columns)]
    return None


def _quotes_wrap_fields(text: Array, mark: str, dialect: Dialect) -> bool:
    """Whether each quotation starts a field and ends it, or is half of a doubled mark."""
    places = np.flatnonzero(text == ord(mark))
    before, after = places[::2] - 1, places[1::2] + 1
    edge = np.zeros(256, bool)
    edge[[ord(mark), ord(dialect.sep), _NEWLINE]] = True
    neighbours = np.concatenate([before[before >= 0], after[after < len(text)]])
    return len(places) % 2 == 0 and bool(edge[text[neighbours]].all())


def _read(
    body: Any, width: int, doubles: Collection[int], sep: str, quote: str, notation: Notation
) -> Any:
    import pyarrow as pa
    from pyarrow import csv

    text = pa.dictionary(pa.int32(), pa.string())
    types = {str(i): pa.float64() if i in doubles else text for i in range(width)}
    return csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(column_names=list(types)),
        csv.ParseOptions(delimiter=sep, quote_char=quote or False, newlines_in_values=bool(quote)),
        csv.ConvertOptions(
            column_types=types,
            null_values=["", *notation.na_strings],
            decimal_point=notation.dec,
            check_utf8=False,
        ),
    )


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
    # pyarrow's own to_numpy imports pandas, which takes longer than reading the file.
    chunks = (chunk for chunk in column.chunks if len(chunk))
    return np.concatenate([np.frombuffer(x.buffers()[1], dtype, len(x)) for x in chunks])
