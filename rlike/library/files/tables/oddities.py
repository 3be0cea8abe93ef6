"""Notes on a table that was read as R reads it, but is unlikely to be what the student wanted."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rlike.library.files.tables.cells import NO_VALUE, Notation
from rlike.runtime import note
from rlike.values import Character, Double, Integer, List, Logical, Value, Vector, is_text, unfactor
from rlike.values.coercion import LOGICAL_WORDS
from rlike.values.deparse import backquote, quote_string

_DRESSED_NUMBER = re.compile(
    r"\s*[-+(−]?[$€£¥]?\s*-?\d+(?:[,.\s]\d{3})*(?:[.,]\d+)?\s*[%$€£]?\)?\s*"
)
_TOTAL = re.compile(r"\s*(?:grand )?(?:totals?|sum):?\s*", re.IGNORECASE)
_NAMES_A_DATE = re.compile(r"(?i:(?:^|[\W_])date)(?![a-z])|[a-z]Date(?![a-z])")
_MADE_UP_NAME = re.compile(r"X(?:\.\d+)?")
_EXCEL_DAYS = range(25_569, 54_789)
"""How Excel numbers the days from 1970 to 2049."""
_MOST_STRAY_WORDS = 3
_MOST_CATEGORIES = 100


def note_text_column(name: str, cells: Sequence[str], notation: Notation) -> None:
    """`cells` are the distinct texts of a column that `read.csv` left as text."""
    if note_numbers_as_text(name, cells, notation):
        return
    if all(cell in LOGICAL_WORDS for cell in cells):
        column = _column_code(name)
        _note_text(name, cells[0], f"logicals, write {column} <- as.logical({column})")
    elif padded := next((x for x in cells[:_MOST_CATEGORIES] if x.startswith(" ")), None):
        note(
            f"Some text starts with a space, such as {quote_string(padded)} in '{name}'. To drop"
            " those, read the file with strip.white = TRUE, or use trimws()."
        )
    else:
        note_spellings(name, cells)


def note_spellings(name: str, cells: Sequence[str]) -> None:
    """Tell the student when categories differ only as "North" and "north" do."""
    first_seen: dict[str, str] = {}
    for cell in cells if len(cells) <= _MOST_CATEGORIES else ():
        other = first_seen.setdefault(cell.strip().casefold(), cell)
        if other != cell and len(cell) > 1:
            note(
                f"The column '{name}' has both {quote_string(other)} and {quote_string(cell)},"
                " which R counts as different categories. tolower(trimws()) makes them one.",
                about=name,
            )
            return


def note_numbers_as_text(
    name: str, cells: Sequence[str], notation: Notation, na_argument: str = "na.strings"
) -> bool:
    """Tell the student when only `$1,200`, `12%` or `n/a` kept a column from being numeric."""
    dressed: list[str] = []
    gaps: list[str] = []
    strays = 0
    for cell in (cell for cell in cells if notation.read(cell, Double) is None):
        is_dressed = _DRESSED_NUMBER.fullmatch(cell)
        (dressed if is_dressed else gaps).append(cell)
        strays += not (is_dressed or NO_VALUE.fullmatch(cell))
        if strays > min(_MOST_STRAY_WORDS, len(cells) // 5):
            return False
    if len(gaps) == len(cells) or not (gaps or dressed):
        return False
    if dressed:
        fix = _how_to_get_numbers(_column_code(name), dressed, notation)
    else:
        spellings = ", ".join(map(quote_string, [*notation.na_strings, *gaps[:5]]))
        fix = f"read the file with {na_argument} = c({spellings})"
    _note_text(name, min(dressed[:1] + gaps[:1], key=cells.index), f"numbers, {fix}")
    return True


def _note_text(name: str, cell: str, remedy: str) -> None:
    cause = f"The column '{name}' was read as text because of {quote_string(cell)}."
    note(f"{cause} To get {remedy}.", about=name)


def _column_code(name: str) -> str:
    return f"d${backquote(name)}"


def _how_to_get_numbers(column: str, cells: list[str], notation: Notation) -> str:
    text = "\n".join(cells)
    has_decimal_commas = notation.dec == "." and re.search(r"\d,(?!\d{3}\b)\d", text)
    dec = "," if has_decimal_commas else notation.dec
    signed = f'chartr("(−", "--", {column})' if re.search("[(−]", text) else column
    digits = f'gsub("[^0-9{dec}-]", "", {signed})'
    if dec != ".":
        digits = f'chartr("{dec}", ".", {digits})'
    return f"write {column} <- as.numeric({digits}), where d is the table"


def note_table(frame: List) -> None:
    """Tell the student of a row of totals, an empty last column, and dates that are numbers."""
    columns = [(name, x) for name, x in frame.items() if isinstance(x, Vector) and len(x) > 1]
    if not columns:
        return
    if label := _total_label(columns[0][1]):
        note(
            f"The last row is labelled {quote_string(label)}, and R counts it as one more case."
            " If it sums the others, drop it with d <- head(d, -1), where d is the table."
        )
    name, last = columns[-1]
    if _MADE_UP_NAME.fullmatch(name) and isinstance(last, Logical) and last.is_na().all():
        note(
            f"Each line ends with a separator, so the table has an empty column '{name}', and"
            f" na.omit() would drop every row. Remove it with {_column_code(name)} <- NULL."
        )
    for name, column in columns:
        if _NAMES_A_DATE.search(name) and _holds_excel_days(column):
            note(
                f"The column '{name}' seems to hold Excel's numbers for days. To get dates, use"
                f' as.Date({_column_code(name)}, origin = "1899-12-30"), where d is the table.',
                about=name,
            )


def _total_label(column: Vector) -> str | None:
    if not is_text(column):
        return None
    last = unfactor(column.like(column.data[-1:], column.attrs))
    label = last.data[0] if isinstance(last, Character) else None
    is_total = label and _TOTAL.fullmatch(label) and (column.data == column.data[-1]).sum() == 1
    return label if is_total else None


def _holds_excel_days(column: Value) -> bool:
    if not isinstance(column, Integer | Double) or column.classes:
        return False
    days = column.data[~column.is_na()]
    return bool(len(days) and _EXCEL_DAYS.start <= days.min() and days.max() < _EXCEL_DAYS.stop)
