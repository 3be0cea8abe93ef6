"""From a grid of cells to a data frame: names, column types and row names."""

from __future__ import annotations

from io import BytesIO
from typing import NamedTuple

from rlike.library.base.text.naming import syntactic_names
from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.fields import Dialect
from rlike.library.files.tables.grid import Grid, Shape, read_grid
from rlike.library.files.tables.oddities import note_table, note_text_column
from rlike.runtime import call
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_factor,
    as_integer,
    make_frame,
    unfactor,
    warn,
)
from rlike.values.frames import AutomaticRowNames

_KINDS: dict[str, type[Vector]] = {
    "logical": Logical,
    "integer": Integer,
    "numeric": Double,
    "double": Double,
    "real": Double,
    "character": Character,
}


class Columns(NamedTuple):
    """What the caller said about the columns."""

    names: list[str] | None = None
    check_names: bool = True
    classes: Character | None = None
    as_is: Vector = Logical([True])
    row_names: Vector | None = None
    """NULL asks for numbers; None leaves it to the header."""


def clean_table(data: bytes) -> List:
    """What `read.csv` gives for a well-formed file."""
    grid = read_grid(BytesIO(data), 1, Dialect(), Notation(), Shape())
    return build_frame(grid, Notation(), Columns())


def build_frame(grid: Grid, notation: Notation, wanted: Columns) -> List:
    has_row_labels = grid.header is not None and len(grid.columns) == len(grid.header) + 1
    names = _names(grid, wanted, has_row_labels)
    classes = _classes(wanted.classes, names)
    as_is = _as_is(wanted.as_is, names)
    row_names = wanted.row_names
    if has_row_labels:
        classes[0], as_is[0] = classes[0] or "character", True
        row_names = row_names or Integer([1])
    columns = [
        (name, _column(name, cells, declared, notation, keep_text))
        for name, cells, declared, keep_text in zip(
            names, grid.columns, classes, as_is, strict=True
        )
        if declared != "NULL"
    ]
    frame = _with_row_names(columns, row_names)
    note_table(frame)
    return frame


def _names(grid: Grid, wanted: Columns, has_row_labels: bool) -> list[str]:
    count = len(grid.columns) - has_row_labels
    names = wanted.names or grid.header or [f"V{i + 1}" for i in range(count)]
    if grid.header is not None and len(names) != len(grid.header):
        warn("header and 'col.names' are of different lengths")
    if len(names) != count:
        raise RError(
            "more columns than column names"
            if len(names) < count
            else "more column names than columns",
            hint=f"col.names has {len(names)} names, and the file has {count} columns.",
        )
    names = syntactic_names(names, unique=True) if wanted.check_names else names
    return ["row.names"] * has_row_labels + names


def _classes(given: Character | None, names: list[str]) -> list[str | None]:
    if given is None or len(given) == 0:
        return [None] * len(names)
    if given.names is None:
        return [given.data[i % len(given)] for i in range(len(names))]
    by_name = dict(zip(given.names, given.tolist(), strict=True))
    if not by_name.keys() <= set(names):
        warn("not all columns named in 'colClasses' exist")
    return [by_name.get(name) for name in names]


def _as_is(given: Vector, names: list[str]) -> list[bool]:
    if isinstance(given, Logical) and len(given):
        return [bool(given.data[i % len(given)]) for i in range(len(names))]
    if isinstance(given, Character):
        return [name in given.tolist() for name in names]
    return [i + 1 in given.data for i in range(len(names))]


def _column(
    name: str, cells: Cells | Double, declared: str | None, notation: Notation, keep_text: bool
) -> Value:
    if isinstance(cells, Double):
        return cells
    if declared in _KINDS:
        return cells.convert(_KINDS[declared], notation)
    if declared in ("factor", "Date", "POSIXct"):
        return call(f"as.{declared}", cells.as_text(notation))
    if declared is not None:
        raise RError(f"no method or default for coercing “character” to “{declared}”")
    column = cells.guess(notation)
    if not isinstance(column, Character):
        return column
    note_text_column(name, cells.present(notation), notation)
    return column if keep_text else as_factor(column)


def _with_row_names(columns: list[tuple[str, Value]], given: Vector | None) -> List:
    count = len(columns[0][1]) if columns else 0
    if given is None or given is NULL:
        return make_frame(columns)
    if len(given) == 1:
        labels = _take_labels(columns, given)
    elif isinstance(given, Character):
        labels = given
    else:
        raise RError("invalid 'row.names' specification")
    if len(labels) != count:
        raise RError("invalid 'row.names' length")
    if labels.has_na():
        raise RError("missing values in 'row.names' are not allowed")
    if len(set(labels.tolist())) < count:
        raise RError(
            "duplicate 'row.names' are not allowed",
            hint="The column that names the rows has repeats. Add row.names = NULL to keep it.",
        )
    return make_frame(columns, labels if count else AutomaticRowNames(0))


def _take_labels(columns: list[tuple[str, Value]], which: Vector) -> Vector:
    """Remove the column that names the rows."""
    names = [name for name, _ in columns]
    if isinstance(which, Character):
        position = names.index(which.data[0]) if which.data[0] in names else -1
    else:
        position = int(as_integer(which).data[0]) - 1
    if not 0 <= position < len(names):
        hint = "row.names picks the column that names the rows. Leave it out if there is none."
        raise RError("invalid 'row.names' length", hint=hint)
    _, labels = columns.pop(position)
    labels = unfactor(labels) if isinstance(labels, Vector) else labels
    return labels if isinstance(labels, Integer) else as_character(labels).bare()
