"""readxl's functions, on python-calamine."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from rlike.display.wording import listed
from rlike.library.base.text.naming import repaired_names
from rlike.library.files.access import user_path
from rlike.library.files.missing import hint_for
from rlike.library.files.tables.cells import Notation
from rlike.library.files.tables.fields import Row
from rlike.library.files.tables.layout import SAMPLE_ROWS, header_position, note_titles
from rlike.library.files.tables.oddities import note_numbers_as_text, note_spellings, note_table
from rlike.runtime import Context, builtin, note
from rlike.values import (
    Character,
    Double,
    List,
    Logical,
    RError,
    Vector,
    as_integer,
    closest,
    make_frame,
    warn,
)
from rlike.values.coercion import LOGICAL_WORDS
from rlike.values.memory import require_memory
from rlike.values.numerals import parse_number

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

R_PACKAGE = "readxl"

Cell = bool | datetime | float | str | None

_GUESSES = {str: "text", float: "numeric", datetime: "date"}
"""A column takes the first of these types that it holds, and is otherwise logical."""
_COLUMN_TYPES = ("skip", "guess", "logical", "numeric", "date", "text", "list")
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_CORNER = r"\$?([A-Z]{1,3})\$?([1-9]\d{0,6})"
_DATE = re.compile(r"\d{1,4}([-/. ])\w{1,9}\1\d{1,4}")
_ARGUMENTS = (
    '(path, sheet = NULL, range = NULL, col_names = TRUE, col_types = NULL, na = "",'
    " trim_ws = TRUE, skip = 0, n_max = Inf, guess_max = min(1000, n_max), progress = FALSE,"
    ' .name_repair = "unique")'
)


class _Area(NamedTuple):
    rows: Sequence[int]
    columns: range


def _open(name: str) -> CalamineWorkbook:
    from python_calamine import CalamineError, CalamineWorkbook

    path = user_path(name)
    try:
        return CalamineWorkbook.from_filelike(BytesIO(path.read_bytes()))
    except OSError as problem:
        hint = hint_for(name, path, problem, writing=False)
        raise RError(f"`path` does not exist: ‘{name}’", hint=hint) from None
    except CalamineError:
        raise RError(
            f"Can't read ‘{name}’ as an Excel workbook",
            hint="It may be damaged or have a password. If it is a CSV file, use read.csv().",
        ) from None


@builtin("excel_sheets(path)")
def excel_sheets(path: str) -> Character:
    """The names of a workbook's sheets."""
    return Character(_open(path).sheet_names)


@builtin(
    *(name + _ARGUMENTS for name in ("read_excel", "read_xlsx", "read_xls")), ignore=["progress"]
)
def read_excel(
    context: Context,
    path: str,
    sheet: Vector | None,
    range_: str | None,
    col_names: Vector,
    col_types: list[str] | None,
    na: list[str],
    trim_ws: bool,
    skip: int,
    n_max: float,
    guess_max: float,
) -> List:
    """Read a sheet of an Excel workbook (xlsx or xls) into a data frame.

    `sheet` is a name or a number, `range` picks cells such as "B3:D20", and `skip` passes over
    rows above the header.
    """
    if range_ and "!" in range_:
        title, _, range_ = range_.rpartition("!")
        sheet = Character([title.strip("'")])
    book = _open(path)
    cells = [[_cell(item, trim_ws) for item in row] for row in _sheet_rows(book, sheet)]
    has_header = isinstance(col_names, Logical) and col_names.tolist() == [True]
    if range_:
        area = _named_area(range_)
    elif has_header and not context.supplied("skip"):
        area = _without_empty_rows(cells, _filled_area(cells, _title_rows(cells), n_max + 1))
    else:
        area = _filled_area(cells, skip, n_max + has_header)
    rows = [[_at(cells, i, j, na) for j in area.columns] for i in area.rows]
    header = rows.pop(0) if has_header and rows else [None] * len(area.columns)
    types = _column_types(col_types, len(header))
    kept = [j for j, kind in enumerate(types) if kind != "skip"]
    names = [_as_text(header[j]) or "" for j in kept]
    if isinstance(col_names, Character):
        names = _given_names(col_names.spelled(), kept, len(header))
    frame = make_frame(
        (name, _read_column(name, [row[j] for row in rows], types[j], guess_max, Notation(na)))
        for name, j in zip(repaired_names(names), kept, strict=True)
    )
    note_table(frame)
    if sheet is None and len(frame) < 2 and len(book.sheet_names) > 1:
        note(f"That was the first sheet. sheet = picks another: {listed(book.sheet_names[1:])}.")
    return frame.with_class("tbl_df", "tbl", "data.frame")


def _sheet_rows(book: CalamineWorkbook, sheet: Vector | None) -> Sequence[Sequence[object]]:
    names = book.sheet_names
    if sheet is not None and len(sheet) != 1:
        raise RError("`sheet` must have length 1")
    if isinstance(sheet, Character):
        name = sheet.data[0]
        if name not in names:
            near = closest(name or "", names)
            hint = f"Did you mean '{near}'?" if near else f"The sheets are {', '.join(names)}."
            raise RError(f"Sheet '{name}' not found", hint=hint)
    else:
        number = 1 if sheet is None else as_integer(sheet).data[0]
        if not 1 <= number <= len(names):
            raise RError(
                f"Can't retrieve sheet in position {number}, only {len(names)} sheet(s) found."
            )
        name = names[number - 1]
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def _cell(item: object, trim: bool) -> Cell:
    match item:
        case bool() | datetime():
            return item
        case int() | float():
            return float(item)
        case date():
            return datetime.combine(item, time())
        case time():
            return datetime.combine(_EXCEL_EPOCH + _DAY, item)
        case timedelta():
            return _EXCEL_EPOCH + _DAY + item
    return (str(item).strip(" \t") if trim else str(item)) or None


def _at(cells: list[list[Cell]], row: int, column: int, na: list[str]) -> Cell:
    cell = cells[row][column] if row < len(cells) and column < len(cells[row]) else None
    return None if na != [""] and _as_text(cell) in na else cell


def _named_area(text: str) -> _Area:
    found = re.fullmatch(f"{_CORNER}(?::{_CORNER})?", text.upper())
    if found is None:
        raise RError(f"Can't understand the range '{text}'", hint='Write it like "B3:D20".')
    left, top = found[1], found[2]
    right, bottom = found[3] or left, found[4] or top
    columns = range(_column_number(left) - 1, _column_number(right))
    rows = range(int(top) - 1, int(bottom))
    require_memory(len(rows) * len(columns))
    return _Area(rows, columns)


def _column_number(letters: str) -> int:
    return sum(26**i * (ord(letter) - ord("A") + 1) for i, letter in enumerate(reversed(letters)))


def _filled_area(cells: list[list[Cell]], skip: int, most_rows: float) -> _Area:
    rows = [i for i, row in enumerate(cells) if i >= skip and any(x is not None for x in row)]
    rows = [i for i in rows if i - rows[0] < most_rows]
    columns = {j for i in rows for j, cell in enumerate(cells[i]) if cell is not None}
    if not rows:
        return _Area(range(0), range(0))
    return _Area(range(rows[0], rows[-1] + 1), range(min(columns), max(columns) + 1))


def _title_rows(cells: list[list[Cell]]) -> int:
    """How many rows stand above the header, if something is written in them."""
    area = _filled_area(cells[:SAMPLE_ROWS], 0, SAMPLE_ROWS)
    texts = {i: [_as_text(cells[i][j]) or "" for j in area.columns] for i in area.rows}
    rows = [Row(fields, i + 1, 0) for i, fields in texts.items() if any(fields)]
    first = header_position(rows, len(area.columns)) if len(area.columns) > 1 else 0
    if not first:
        return 0
    note_titles(rows[first].line - 1)
    return rows[first].line - 1


def _without_empty_rows(cells: list[list[Cell]], area: _Area) -> _Area:
    """In a table of one column, an empty row is a missing value."""
    filled = [i for i in area.rows if cells[i].count(None) < len(cells[i])]
    if len(area.columns) < 2 or len(filled) == len(area.rows):
        return area
    note(
        "rlike left out the sheet's empty rows. R would read each as a row of missing values;"
        " delete them from the sheet so that R agrees."
    )
    return area._replace(rows=filled)


def _column_types(given: list[str] | None, count: int) -> list[str]:
    types = given or ["guess"]
    if illegal := [kind for kind in types if kind not in _COLUMN_TYPES]:
        raise RError(
            f"Illegal column type: '{illegal[0]}'", hint=f"Use {', '.join(_COLUMN_TYPES)}."
        )
    if len(types) not in (1, count):
        raise RError(f"The sheet has {count} columns, but `col_types` has length {len(types)}.")
    return types * count if len(types) == 1 else types


def _given_names(names: list[str], kept: list[int], count: int) -> list[str]:
    if len(names) not in (count, len(kept)):
        raise RError(f"The sheet has {count} columns, but `col_names` has length {len(names)}.")
    return [names[j] for j in kept] if len(names) == count else names


def _read_column(
    name: str, cells: list[Cell], kind: str, guess_max: float, notation: Notation
) -> Vector:
    if kind != "guess":
        return _column(name, cells, kind)
    kind = _guess(cells[: int(max(0, min(len(cells), guess_max)))])
    if kind == "text":
        _note_text(name, [text for text in dict.fromkeys(map(_as_text, cells)) if text], notation)
    return _column(name, cells, kind)


def _note_text(name: str, texts: list[str], notation: Notation) -> None:
    """A cell can look like a number or a date in Excel, and be stored as text."""
    stored = f"The sheet stores the column '{name}' as text."
    if not texts or note_numbers_as_text(name, texts, notation, "na"):
        return
    if all(parse_number(x) is not None and not re.match(r"0\d", x) for x in texts):
        note(f"{stored} as.numeric() turns it into numbers.", about=name)
    elif all(map(_DATE.fullmatch, texts)):
        note(f"{stored} as.Date() turns it into dates, given their format.", about=name)
    else:
        note_spellings(name, texts)


def _guess(cells: list[Cell]) -> str:
    present = set(map(type, cells))
    return next((name for kind, name in _GUESSES.items() if kind in present), "logical")


def _column(name: str, cells: list[Cell], kind: str) -> Vector:
    if kind == "list":
        return List([_column(name, [cell], _guess([cell])) for cell in cells])
    if kind == "text":
        return Character([_as_text(cell) for cell in cells])
    convert = {"logical": _as_flag, "numeric": _as_number, "date": _as_seconds}[kind]
    elements = [None if cell is None else convert(cell) for cell in cells]
    for row, (cell, element) in enumerate(zip(cells, elements, strict=True), 1):
        if cell is not None and element is None:
            warn(f"Expecting {kind} in row {row} of '{name}': got '{_as_text(cell)}'")
    if kind == "date":
        return (
            Double.of(elements)
            .with_class("POSIXct", "POSIXt")
            .with_attr("tzone", Character(["UTC"]))
        )
    return (Logical if kind == "logical" else Double).of(elements)


def _as_flag(cell: Cell) -> bool | None:
    if isinstance(cell, str):
        return LOGICAL_WORDS.get(cell)
    return None if isinstance(cell, datetime) else bool(cell)


def _as_number(cell: Cell) -> float | None:
    if isinstance(cell, datetime):
        return (cell - _EXCEL_EPOCH) / _DAY
    return parse_number(cell) if isinstance(cell, str) else cell


def _as_seconds(cell: Cell) -> float | None:
    if isinstance(cell, float):
        return (cell - (_UNIX_EPOCH - _EXCEL_EPOCH).days) * _DAY.total_seconds()
    return (cell - _UNIX_EPOCH).total_seconds() if isinstance(cell, datetime) else None


def _as_text(cell: Cell) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return (
        str(cell).upper() if isinstance(cell, bool) else repr(_as_number(cell)).removesuffix(".0")
    )
