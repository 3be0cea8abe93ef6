"""Writing tables as delimited text."""

from __future__ import annotations

import math
import re

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Invisible,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    is_frame,
    number_text,
    write_text,
)
from rlike_tidyverse.frames import Frame


def _number(number: float) -> str:
    """The fewest digits that read back as the same number."""
    if not math.isfinite(number):
        return number_text(number)
    if number == 0 or 1e-3 <= abs(number) < 1e15:
        return np.format_float_positional(number, trim="-")
    return np.format_float_scientific(number, trim="-", exp_digits=1).replace("+", "")


def _fields(x: Vector, sep: str, na: str) -> list[str]:
    if x.inherits("POSIXct"):
        texts = as_text(call("format", x, "%Y-%m-%dT%H:%M:%SZ", tz="UTC")).tolist()
    elif isinstance(x, Double) and not x.classes:
        texts = [_number(number).replace(".", "," if sep == ";" else ".") for number in x.tolist()]
    else:
        texts = as_text(x).tolist()
    special = re.compile(f'["\n\r{re.escape(sep)}]')
    return [
        na if missing else '"' + text.replace('"', '""') + '"' if special.search(text) else text
        for text, missing in zip(texts, x.is_na().tolist(), strict=True)
    ]


def _delimited(x: Value, sep: str, na: str, header: bool) -> str:
    if not is_frame(x):
        raise RError("is.data.frame(x) is not TRUE", hint="The table comes first, then the file.")
    frame = Frame.of(x)
    rows = zip(*(_fields(column, sep, na) for column in frame.columns.values()), strict=True)
    names = [_fields(Character(frame.names), sep, na)] * header
    return "".join(sep.join(row) + "\n" for row in [*names, *rows])


def _declare_writer(name: str, sep: str, mark: str = "") -> None:
    doc = "Save a table as a delimited file, without row names."

    @builtin(f'{name}(x, file, na = "NA", append = FALSE, col_names = !append, path)', doc=doc)
    def write(
        x: Value, file: Value | None, na: str, append: bool, col_names: bool, path: Value | None
    ) -> Invisible:
        text = mark * (not append) + _delimited(x, sep, na, col_names)
        write_text(text, file or path or NULL, append)
        return Invisible(x)


_declare_writer("write_csv", ",")
_declare_writer("write_csv2", ";")
_declare_writer("write_tsv", "\t")
_declare_writer("write_excel_csv", ",", "\ufeff")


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
