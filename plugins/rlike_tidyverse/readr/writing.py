"""Writing tables as delimited text."""

from __future__ import annotations

import io
import re

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    is_frame,
    row_count,
    write_text,
)
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.vectors import take

_ROWS_AT_ONCE = 10_000  # a string for each cell of the table would take several times its memory
_ARROW_SCIENTIFIC = 1e10  # from here on pyarrow writes an exponent, which readr does from 1e15


def _numbers(x: Double) -> list[str]:
    """The fewest digits that read back as the same numbers."""
    texts, size = _shortest(x.data), np.abs(x.data)
    for i in np.flatnonzero((size >= _ARROW_SCIENTIFIC) & (size < 1e15)).tolist():
        texts[i] = repr(float(x.data[i])).removesuffix(".0")
    for i in np.flatnonzero((size > 0) & (size < 1e-3) | (size >= 1e15)).tolist():
        exact = np.format_float_scientific(x.data[i], trim="-", exp_digits=1)
        texts[i] = exact.replace("+", "").replace("inf", "Inf")
    return texts


def _shortest(numbers: Array) -> list[str]:
    """Three times as fast as `repr`. `pa.array` is avoided since it imports pandas."""
    import pyarrow as pa
    from pyarrow import csv

    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    column, lines = pa.Array.from_buffers(pa.float64(), len(numbers), buffers), io.BytesIO()
    csv.write_csv(pa.Table.from_arrays([column], ["x"]), lines)
    return lines.getvalue().decode("ascii").split("\n")[1:-1]


def _quoted(texts: list[str], sep: str) -> list[str]:
    marks = f'"\n\r{sep}'
    if not any(map("".join(texts).__contains__, marks)):
        return texts
    special = re.compile(f"[{re.escape(marks)}]")
    return ['"' + text.replace('"', '""') + '"' if special.search(text) else text for text in texts]


def _fields(x: Vector, sep: str, na: str, dec: str) -> list[str]:
    if x.inherits("POSIXct"):
        texts = as_text(call("format", x, "%Y-%m-%dT%H:%M:%SZ", tz="UTC")).spelled()
    elif isinstance(x, Double) and not x.classes:
        texts = _numbers(x) if dec == "." else [text.replace(".", dec) for text in _numbers(x)]
    else:
        texts = as_text(x).spelled()
    texts = _quoted(texts, sep)
    for i in np.flatnonzero(x.is_na()).tolist():
        texts[i] = na
    return texts


def _delimited(x: Value, sep: str, na: str, header: bool, dec: str = ".") -> str:
    if not is_frame(x):
        raise RError("is.data.frame(x) is not TRUE", hint="The table comes first, then the file.")
    frame = Frame.of(x)
    names = [sep.join(_fields(Character(frame.names), sep, na, dec))] * header

    def block(start: int) -> str:
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, frame.size))
        fields = (_fields(take(column, rows), sep, na, dec) for column in frame.columns.values())
        return "\n".join(map(sep.join, zip(*fields, strict=True)))

    if any(isinstance(x, List) or len(x) != row_count(x) for x in frame.columns.values()):
        raise RError("`x` must not contain list or matrix columns.")
    starts = range(0, frame.size if frame.columns else 0, _ROWS_AT_ONCE)
    return "\n".join([*names, *map(block, starts), ""])


def _declare_writer(name: str, sep: str, dec: str = ".", mark: str = "") -> None:
    doc = "Save a table as a delimited file, without row names."

    @builtin(f'{name}(x, file, na = "NA", append = FALSE, col_names = !append, path)', doc=doc)
    def write(
        x: Value, file: Value | None, na: str, append: bool, col_names: bool, path: Value | None
    ) -> Invisible:
        text = mark * (not append) + _delimited(x, sep, na, col_names, dec)
        write_text(text, file or path or NULL, append)
        return Invisible(x)


_declare_writer("write_csv", ",")
_declare_writer("write_csv2", ";", dec=",")
_declare_writer("write_tsv", "\t")
_declare_writer("write_excel_csv", ",", mark="\ufeff")


@builtin('write_delim(x, file, delim = " ", na = "NA", append = FALSE, col_names = !append)')
def write_delim(
    x: Value, file: Value, delim: str, na: str, append: bool, col_names: bool
) -> Invisible:
    """Save a table with `delim` between its columns.

    Example:
        write_delim(women, tempfile(), delim = "|")
    """
    write_text(_delimited(x, delim, na, col_names), file, append)
    return Invisible(x)


@builtin('format_csv(x, na = "NA", col_names = TRUE)')
def format_csv(x: Value, na: str, col_names: bool) -> str:
    """The text that write_csv would write.

    Example:
        cat(format_csv(head(women)))
        file <- tempfile()
        write_csv(women, file)
        write_csv2(women, file)
        write_tsv(women, file)
        write_excel_csv(women, file)
    """
    return _delimited(x, ",", na, col_names)
