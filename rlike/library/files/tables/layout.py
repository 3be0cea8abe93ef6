"""Finding the table in a file that a spreadsheet saved: its separator, and where its header is.

Only a sample from the top of the file is looked at, and R's reading stands unless it is bad.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from rlike.library.files.tables.cells import NO_VALUE
from rlike.library.files.tables.fields import Dialect, Row, split_rows
from rlike.runtime import note

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "vertical bars"}
SAMPLE_ROWS = 60
_NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*")


class Layout(NamedTuple):
    sep: str
    skip: int
    """The lines above the header."""
    fit: tuple[int, int]
    """How many rows have the table's width, and that width. A greater fit is a better one."""


def find_layout(head: str, dialect: Dialect, *, any_sep: bool, titles: bool) -> Layout:
    usual = _layout(head, dialect, titles)
    if not any_sep:
        return usual
    others = [sep for sep in SEPARATORS if sep != dialect.sep and sep in head]
    rivals = (_layout(head, dialect._replace(sep=sep), titles, rival=True) for sep in others)
    return max([usual, *rivals], key=lambda layout: layout.fit)


def note_titles(count: int) -> None:
    note(
        f"The header is on line {count + 1}, so rlike skipped what stands above it."
        f" R would take the first line for the header; add skip = {count}."
    )


def is_blank(row: Row) -> bool:
    return not "".join(row.fields).strip()


def _layout(head: str, dialect: Dialect, titles: bool, *, rival: bool = False) -> Layout:
    sample = islice(split_rows(head, dialect, tell=False), SAMPLE_ROWS)
    rows = [row for row in sample if not is_blank(row)]
    widths = Counter(len(row.fields) for row in reversed(rows))
    width = widths.most_common(1)[0][0] if rows else 0
    if width < 2:
        return Layout(dialect.sep, 0, (0, 1))
    first = header_position(rows, width) if titles else 0
    fitting = sum(len(row.fields) == width for row in rows[first:])
    # One column of text may hold semicolons too, but then its header has none.
    if rival and (len(rows[first].fields) != width or first and not _has_numbers(rows[first:])):
        fitting = 0
    return Layout(dialect.sep, rows[first].line - 1 if first else 0, (fitting, fitting and width))


def header_position(rows: list[Row], width: int) -> int:
    """Past any rows that are emptier than the table's, if what follows reads as a header."""
    top, filled = rows[0], [_filled(row) for row in rows[:-1]]
    if len(rows) < 3 or filled[0] >= width - (not top.fields[0].strip()):  # row names have no name
        return 0
    half_full = max(max(filled) / 2, 1)
    for enough in (half_full, max(filled) - 1):
        first = next((i for i, count in enumerate(filled) if count > enough), 0)
        if first and len(rows[first].fields) == width and _is_header(rows[:first], rows[first:]):
            return first
    return 0


def _is_header(above: list[Row], table: list[Row]) -> bool:
    """Whether the table's first row names its columns, and so what stands above it does not."""
    names = table[0].fields
    lone_titles = all(_filled(row) == 1 for row in above)
    if lone_titles and len(names) > 2 and not _NUMBER.fullmatch(names[0]):
        return True
    stop_short = not any("".join(row.fields[len(names) - 1 :]).strip() for row in above)
    words = lone_titles or stop_short and not any(map(_NUMBER.fullmatch, names))
    return words and _has_numbers(table, under_text=True)


def _filled(row: Row) -> int:
    return sum(bool(field.strip()) for field in row.fields)


def _has_numbers(rows: list[Row], *, under_text: bool = False) -> bool:
    """Whether some column is numeric below the first row, and perhaps is not so in that row."""
    header, *body = (row.fields for row in rows)
    for position, name in enumerate(header):
        cells = {fields[position] for fields in body if position < len(fields)} - {"", "NA"}
        named = name and not _NUMBER.fullmatch(name) and not NO_VALUE.fullmatch(name)
        if cells and all(map(_NUMBER.fullmatch, cells)) and (named or not under_text):
            return True
    return False
