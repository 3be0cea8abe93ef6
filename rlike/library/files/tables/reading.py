"""`read.csv` and its family."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import NamedTuple

from rlike.library.files.connections import Connection, Stream, input_of, skip_lines
from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.columns import Columns, build_frame
from rlike.library.files.tables.fields import Dialect
from rlike.library.files.tables.grid import Grid, Shape, head_of, read_grid
from rlike.library.files.tables.layout import SEPARATORS, find_layout, note_titles
from rlike.runtime import Context, Dots, builtin, call, note
from rlike.values import (
    NULL,
    Character,
    Double,
    List,
    Promise,
    Value,
    Vector,
    as_character,
)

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
    notation = Notation(na_strings.spelled(), dec).checked()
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


@builtin(
    'read.fwf(file, widths, header = FALSE, sep = "\\t", skip = 0, n = -1, buffersize = 2000, ...)',
    ignore=["buffersize"],
)
def read_fixed(
    file: Value, widths: list[int], header: bool, sep: str, skip: int, n: int, dots: Dots
) -> Value:
    """Read a file whose columns have fixed widths. A negative width skips that many characters."""
    lines = as_character(call("readLines", file)).tolist()[max(skip, 0) :]
    ends = accumulate(map(abs, widths))
    spans = [slice(end - width, end) for end, width in zip(ends, widths, strict=True) if width >= 0]
    rows = [sep.join(line[span] or "NA" for span in spans) for line in lines[header:]]
    text = Character(lines[:header] + rows)
    return call("read.table", dots, text=text, header=header, sep=sep, nrows=n, quote="")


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


def _find_table(
    stream: Stream, dialect: Dialect, any_sep: bool, titles: bool
) -> tuple[Dialect, int]:
    """The file's real dialect, and how many title lines the stream has been moved past."""
    layout = find_layout(head_of(stream), dialect, any_sep=any_sep, titles=titles)
    if layout.skip:
        skip_lines(stream, layout.skip)
        note_titles(layout.skip)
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
