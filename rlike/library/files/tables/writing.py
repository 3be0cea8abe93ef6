"""`write.csv` and its family."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rlike.library.base.text.strings import as_text
from rlike.library.files.connections import write_text
from rlike.runtime import Context, builtin, call, note
from rlike.values import (
    Atomic,
    Character,
    Double,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    is_frame,
    is_text,
    option,
    row_count,
    row_labels,
    warn,
)
from rlike.values.frames import columns_of
from rlike.values.vectors import Numerals

_FIXED_BY_CSV = ("append", "col.names", "sep", "dec", "qmethod")
_ROWS_A_BLOCK = 20_000


class _Style(NamedTuple):
    na: str
    dec: str
    inner_quote: str

    def quoted(self, texts: list[str]) -> list[str]:
        return ['"' + text.replace('"', self.inner_quote) + '"' for text in texts]

    def cells(self, column: Vector, quote: bool) -> list[str]:
        cells = as_text(column).spelled()
        if quote:
            cells = self.quoted(cells)
        elif isinstance(column, Double) and (mark := option("OutDec", ".")) != self.dec:
            cells = [cell.replace(mark, self.dec) for cell in cells]
        for row in column.is_na().nonzero()[0].tolist():
            cells[row] = self.na
        return cells


def _usage(name: str, sep: str, dec: str, qmethod: str) -> str:
    return (
        rf'{name}(x, file = "", append = FALSE, quote = TRUE, sep = "{sep}", eol = "\n", na = "NA",'
        f' dec = "{dec}", row.names = TRUE, col.names = TRUE, qmethod = "{qmethod}",'
        ' fileEncoding = "")'
    )


@builtin(_usage("write.table", " ", ".", "escape"))
def write_table(
    x: Value,
    file: Value,
    append: bool,
    quote: Vector,
    sep: str,
    eol: str,
    na: str,
    dec: str,
    row_names: Vector,
    col_names: Vector,
    qmethod: Literal["escape", "double"],
    file_encoding: str,
) -> None:
    """Write a data frame or matrix as text. For a file that Excel will open, use write.csv."""
    if isinstance(x, Character) and len(x) == 1 and is_frame(file):
        raise RError(
            "'file' must be a character string or connection",
            hint="The table comes first, and then the name of the file.",
        )
    table = _as_table(x)
    style = _Style(na, dec, '""' if qmethod == "double" else '\\"')
    quoted = _quoted_columns(quote, table)
    label = list if _is(quote, False) else style.quoted
    columns = [(_plain(column), i in quoted) for i, column in enumerate(table.columns)]
    rows = _labels(row_names, table.rows, "row.names")
    header = _labels(col_names, Character(table.names), "col.names")
    if rows is not None:
        columns.insert(0, (rows, not _is(quote, False)))
    lines = list(_blocks_of_lines(columns, style, sep, eol))
    if header is not None:
        corner = isinstance(col_names, Logical) and col_names.has_na()
        if corner and rows is None:
            raise RError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        if append:
            warn("appending column names to file")
        if rows is not None and not corner:
            _note_shifted_header(file, sep)
        lines.insert(0, sep.join(label([""] * corner + header.spelled())))
    write_text(eol.join([*lines, ""]), file, append, file_encoding)


def _plain(column: Vector) -> Vector:
    """Numbers as they are, and anything else as text, since a class may format it as a whole."""
    if isinstance(column, Atomic) and not column.classes:
        return column
    text = as_text(column)
    return Character.masked(text.data, column.is_na())


def _blocks_of_lines(
    columns: list[tuple[Vector, bool]], style: _Style, sep: str, eol: str
) -> Iterator[str]:
    """A block at a time, because the cells of a long table take many times its memory."""
    for start in range(0, len(columns[0][0]) if columns else 0, _ROWS_A_BLOCK):
        rows = slice(start, start + _ROWS_A_BLOCK)
        cells = [style.cells(_rows_of(column, rows), quote) for column, quote in columns]
        yield eol.join(map(sep.join, zip(*cells, strict=True)))


def _rows_of(column: Vector, rows: slice) -> Vector:
    if isinstance(column, Numerals):
        return Numerals(column.numbers[rows])
    return column.like(column.data[rows])


def _declare_csv(name: str, sep: str, dec: str, doc: str) -> None:
    @builtin(_usage(name, sep, dec, "double"), ignore=_FIXED_BY_CSV, doc=doc)
    def write_csv(
        context: Context,
        x: Value,
        file: Value,
        quote: Vector,
        eol: str,
        na: str,
        row_names: Vector,
        file_encoding: str,
    ) -> None:
        for formal in filter(context.supplied, _FIXED_BY_CSV):
            warn(f"attempt to set '{formal}' ignored")
        header = Logical.of([True if _is(row_names, False) else None])
        write_table(
            x, file, False, quote, sep, eol, na, dec, row_names, header, "double", file_encoding
        )


_declare_csv("write.csv", ",", ".", "Save a table as CSV. row.names = FALSE omits the row numbers.")
_declare_csv("write.csv2", ";", ",", "As write.csv, with semicolons and decimal commas.")


class _Table(NamedTuple):
    names: list[str]
    columns: list[Vector]
    rows: Character


def _as_table(x: Value) -> _Table:
    if isinstance(x, Vector) and not is_frame(x) and x.is_matrix:
        count, width = x.array.shape
        names = x.axis_labels(1) or Character([f"V{i + 1}" for i in range(width)])
        rows = x.axis_labels(0) or Character([str(i + 1) for i in range(count)])
        return _Table(names.spelled(), [x.like(column) for column in x.array.T], rows)
    frame = x if is_frame(x) else call("data.frame", Promise.kept(Symbol("x"), x))
    pairs = list(_flattened(frame))
    return _Table([name for name, _ in pairs], [column for _, column in pairs], row_labels(frame))


def _flattened(frame: Value) -> Iterator[tuple[str, Vector]]:
    """The columns, with each matrix among them spread out."""
    names = as_character(frame.attr("names") or Character([])).spelled()
    for name, column in zip(names, columns_of(frame), strict=True):
        if is_frame(column) or column.is_matrix:
            inner = _as_table(column)
            unnamed = not is_frame(column) and column.axis_labels(1) is None
            for i, (label, part) in enumerate(zip(inner.names, inner.columns, strict=True)):
                yield (
                    f"{name}.{i + 1 if unnamed else label}" if len(inner.names) > 1 else name,
                    part,
                )
        elif isinstance(column, List) and any(row_count(item) != 1 for item in column.tolist()):
            raise RError(
                "unimplemented type 'list' in 'EncodeElement'",
                hint=f"The column '{name}' is a list. Make each of its cells one value first.",
            )
        else:
            yield name, column


def _is(value: Vector, flag: bool) -> bool:
    return isinstance(value, Logical) and value.tolist() == [flag]


def _quoted_columns(quote: Vector, table: _Table) -> set[int]:
    if isinstance(quote, Logical):
        texts = (is_text(x) for x in table.columns)
        return {i for i, has_text in enumerate(texts) if has_text and _is(quote, True)}
    if isinstance(quote, Character | List):
        raise RError("invalid 'quote' specification")
    if not all(0 <= number <= len(table.columns) for number in quote.data):
        raise RError("invalid numbers in 'quote'")
    return {int(number) - 1 for number in quote.data}


def _labels(choice: Vector, own: Character, what: str) -> Character | None:
    if isinstance(choice, Logical):
        return None if _is(choice, False) else own
    if len(choice) != len(own):
        raise RError(f"invalid '{what}' specification")
    return as_text(choice)


def _note_shifted_header(file: Value, sep: str) -> None:
    if isinstance(file, Character) and file.tolist() != [""] and sep in (",", ";"):
        note(
            "The row names have no heading, so Excel will show the header shifted one column to"
            " the left. Use write.csv(), or add row.names = FALSE."
        )
