"""A student's attempts as CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from io import StringIO

from rlike.tutor.progress.store import Entry

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+")
_NEW_CELL = re.compile(r"(?<=[;\t\n\r])(?=[ \"]*[=+@]|[ \"]*-(?![0-9.]+(?:[\s,]|$)))")


def attempts_csv(entries: Iterable[Entry]) -> bytes:
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Entry._fields)
    writer.writerows(map(_cell, entry) for entry in entries)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _cell(value: object) -> object:
    """An apostrophe keeps `=1+1` as text, even where Excel splits lines at semicolons."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    return "'" * bool(_STARTS_A_FORMULA.match(value)) + _NEW_CELL.sub("'", value)
