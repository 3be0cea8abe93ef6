"""`read.csv` and its family."""

from __future__ import annotations

import re
from itertools import islice
from typing import BinaryIO, NamedTuple

from rlike.library.files.cells import Cells, Notation
from rlike.library.files.connections import Connection, Stream, TextInput, connection_for, spelled
from rlike.library.files.fields import Dialect
from rlike.library.files.grid import Grid, Shape, head_of, read_grid
from rlike.library.files.layout import SEPARATORS, find_layout
from rlike.library.files.tables import Columns, build_frame
from rlike.runtime import Context, builtin, current, note
from rlike.values import (
    NULL,
    Character,
    Double,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
)

R_PACKAGE = "utils"

_JOINED_NAMES = re.compile(r'"?[^\W\d][^\s,;]*[,;]"?[^\W\d]')
"""A header such as `age,income`, which shows that blanks are not what separates the columns."""
_REST = (
    'row.names, col.names, as.is = !stringsAsFactors, tryLogical = TRUE, na.strings = "NA",'
    " colClasses = NA, nrows = -1, skip = 0, check.names = TRUE, strip.white = FALSE,"
    " blank.lines.skip = TRUE, allowEscapes = FALSE, flush = FALSE, stringsAsFactors = FALSE,"
    ' fileEncoding = "", encoding = "unknown", text, skipNul = FALSE,'
    ' numerals = c("allow.loss", "warn.loss", "no.loss")'
)


def _preset(name: str, sep: str, dec: str) -> str:
    return (
        rf'{name}(file, header = TRUE, sep = "{sep}", quote = "\"", dec = "{dec}", fill = TRUE,'
        f' comment.char = "", {_REST})'
    )


@builtin(
    _preset("read.csv", ",", "."),
    _preset("read.csv2", ";", ","),
    _preset("read.delim", r"\t", "."),
    _preset("read.delim2", r"\t", ","),
    rf"""read.table(file, header = FALSE, sep = "", quote = "\"'", dec = ".", {_REST},"""
    ' fill = !blank.lines.skip, comment.char = "#")',
    ignore=["stringsAsFactors", "encoding"],  # one acts through as.is; the other is only a label
)
def read_table(
    context: Context,
    file: Promise | None,
    text: Value | None,
    header: bool,
    sep: str,
    quote: str | None,
    dec: str,
    row_names: Vector | None,
    col_names: list[str] | None,
    as_is: Vector,
    na_strings: Character,
    col_classes: Character,
    nrows: float,
    skip: int,
    check_names: bool,
    fill: bool,
    strip_white: bool,
    blank_lines_skip: bool,
    comment_char: str,
    flush: bool,
    file_encoding: str,
) -> List:
    """Read a table from a text file into a data frame.

    read.csv expects commas, read.csv2 semicolons with decimal commas, read.delim tabs, and
    read.table blanks. stringsAsFactors = TRUE makes factors of the text columns, and na.strings
    lists the ways in which the file writes a missing value.

    Example:
        read.csv(text = "name,age\\nAna,31\\nBo,n/a", na.strings = "n/a")
    """
    said = context.supplied
    dialect = Dialect(sep, quote or "", comment_char, strip_white, blank_lines_skip).checked()
    notation = Notation(spelled(na_strings), dec).checked()
    shape = Shape(
        header=header if header or said("header") else None,
        fill=fill if said("fill") or not (fill and blank_lines_skip) else None,
        flush=flush,
        nrows=int(nrows) if nrows < float("inf") else -1,
        name_count=len(col_names or ()),
        keep_empty_rows=said("blank.lines.skip") or not sep,
        as_text=not col_classes.is_na().all(),
    )
    titles = header and not said("skip") and blank_lines_skip
    search = Search(not said("sep"), titles, not said("dec"))
    source = input_of(file, text, file_encoding)
    grid, found, notation = read_cells(source, skip, dialect, notation, shape, search)
    if found != sep:
        _note_separator(found, notation.dec)
    row_names = row_names or (NULL if said("row.names") else None)
    return build_frame(
        grid, notation, Columns(col_names, check_names, col_classes, as_is, row_names)
    )


class Search(NamedTuple):
    """What the caller left open, and so may be found from the file."""

    sep: bool
    titles: bool
    dec: bool


def read_cells(
    source: Connection,
    skip: int,
    dialect: Dialect,
    notation: Notation,
    shape: Shape,
    search: Search,
) -> tuple[Grid, str, Notation]:
    """A file's table, with the separator and the notation that it turned out to have."""
    sep = dialect.sep
    with source.seekable() as stream:
        skip_lines(stream, skip)
        if sep or (search.sep and _JOINED_NAMES.match(head_of(stream))):
            dialect, titled = _find_table(stream, dialect, search.sep, search.titles)
            skip += titled
        any_dec = dialect.sep != sep and search.dec
        shape = shape._replace(as_text=shape.as_text or any_dec)
        grid = read_grid(stream, skip + 1, dialect, notation, shape)
    if any_dec:
        notation = notation._replace(dec=_decimal_mark(grid, dialect.sep, notation))
    return grid, dialect.sep, notation


def input_of(file: Promise | None, text: Value | None, encoding: str = "") -> Connection:
    if file is not None:
        return connection_for(file_argument(file), encoding)
    if text is None:
        raise RError('argument "file" is missing, with no default')
    return TextInput("text", text)


def file_argument(file: Promise) -> Value:
    """Evaluate a file's name, which a student may have forgotten to quote."""
    expr = file.expr
    if isinstance(expr, Symbol) and file.result is None and file.env.owner(expr.name) is None:
        hint = f'A file\'s name needs quotes: "{expr.name}".' if "." in expr.name else None
        if hint and not current().catalogue.owners(expr.name):
            raise RError(f"object '{expr.name}' not found", hint=hint, span=expr.span)
    return file.value()


def skip_lines(stream: BinaryIO | Stream, count: int) -> None:
    for _ in islice(iter(stream.readline, b""), max(count, 0)):
        pass


def _find_table(
    stream: Stream, dialect: Dialect, any_sep: bool, titles: bool
) -> tuple[Dialect, int]:
    """The file's real dialect, and how many title lines the stream has been moved past."""
    layout = find_layout(head_of(stream), dialect, any_sep=any_sep, titles=titles)
    if layout.skip:
        skip_lines(stream, layout.skip)
        note(
            f"The header is on line {layout.skip + 1}, so rlike skipped what stands above it."
            f" R would take the first line for the header; add skip = {layout.skip}."
        )
    return dialect._replace(sep=layout.sep), layout.skip


def _decimal_mark(grid: Grid, sep: str, notation: Notation) -> str:
    """A comma, if some column is numbers only so. Between tabs, 1,200 more likely has thousands."""
    comma = notation._replace(dec=",")
    telling = re.compile("," if sep == ";" else r",(?!\d{3}$)|^-?0,|\d{4},")
    for column in grid.columns if sep != "," else ():
        cells = column.present(comma) if isinstance(column, Cells) else []
        numeric = all(comma.read(cell.replace(".", ""), Double) is not None for cell in cells)
        if numeric and any(map(telling.search, cells)):
            return ","
    return "."


def _note_separator(sep: str, dec: str) -> None:
    commas, shown = dec == ",", sep.replace("\t", r"\t")
    note(
        f"This file separates its columns with {SEPARATORS[sep]}"
        f"{' and has decimal commas' * commas}, and rlike read it so. R would garble it;"
        f' add sep = "{shown}", dec = "{dec}".'
    )
