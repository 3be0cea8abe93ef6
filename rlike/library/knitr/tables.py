"""`kable`: a table in Markdown's pipe format."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from rlike.display.text import display_width
from rlike.library.knitr.markup import TableText, write_markup
from rlike.runtime import Dots, Invisible, builtin, call, current
from rlike.values import (
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_list,
    box,
    is_frame,
    row_count,
    row_labels,
)


class _Column(NamedTuple):
    name: str
    cells: list[str]
    side: str

    def lines(self) -> list[str]:
        texts = [x.replace("|", "&#124;").replace("\n", " ") for x in (self.name, *self.cells)]
        width = max(max(map(display_width, texts)) + 1 + (self.side == "c"), 3)
        name, *cells = (self._padded(text, width) for text in texts)
        rule = "-:"[self.side != "r"] + "-" * (width - 2) + "-:"[self.side != "l"]
        return [name, rule, *cells]

    def _padded(self, text: str, width: int) -> str:
        spare = width - display_width(text)
        before = {"l": 0, "c": spare // 2, "r": spare}[self.side]
        return " " * before + text + " " * (spare - before)


@builtin(
    'kable(x, format = c("pipe", "markdown", "simple", "html", "latex", "pandoc"),'
    ' digits = getOption("digits"), row.names = NA, col.names = NA, align, caption = NULL,'
    " label = NULL, format.args = list(), escape = TRUE, booktabs, longtable, linesep, table.attr)",
    ignore=["format", "label", "escape", "booktabs", "longtable", "linesep", "table.attr"],
)
def kable(
    x: Value,
    digits: list[int],
    row_names: Vector,
    col_names: Vector,
    align: list[str] | None,
    caption: str | None,
    format_args: List,
) -> Character:
    """Lay a data frame or matrix out as a table, which `rlike report` draws with rules.

    Numbers are rounded to `digits` decimals. `align` has "l", "c" or "r" for each column.

    Example:
        kable(head(mtcars[1:4]), digits = 1, caption = "Six cars")
    """
    frame = _as_frame(x)
    sides = "".join(align or [])
    if set(sides) - set("lcr"):
        raise RError("'align' must be a character vector of possible values 'l', 'r', and 'c'")
    columns = [
        _Column(name, _cells(column, places, format_args), side or "lr"[_is_number(column)])
        for (name, column), places, side in zip(
            frame.items(), cycle(digits or [7]), cycle(sides or [""]), strict=False
        )
    ]
    own_labels = x.axis_labels(0) if isinstance(x, Vector) and x.is_matrix else None
    labels = (own_labels or row_labels(frame)).spelled()  # a matrix's may repeat
    are_chosen = labels != [str(row + 1) for row in range(row_count(frame))]
    if are_chosen if row_names.has_na() else row_names.data.any():
        columns.insert(0, _Column("  ", labels, "l"))
    if not col_names.has_na():
        columns = _renamed(columns, as_character(col_names).tolist(), len(frame))
    rows = [f"|{'|'.join(row)}|" for row in zip(*(c.lines() for c in columns), strict=True)]
    lines = Character([f"Table: {caption}", "", *rows] if caption else rows)
    return lines.with_attr("format", box("pipe")).with_class("knitr_kable")


def _as_frame(x: Value) -> List:
    if is_frame(x):
        return as_list(x)
    if isinstance(x, Vector) and x.is_matrix:
        frame = as_list(call("as.data.frame", x.without("class")))
        return frame.with_names(x.axis_labels(1) or [""] * len(frame))
    return as_list(call("as.data.frame", x) if x.inherits("table") else call("data.frame", x=x))


def _is_number(column: Value) -> bool:
    return isinstance(column, Double | Integer) and not column.classes


def _cells(column: Value, digits: int, format_args: List) -> list[str]:
    if _is_number(column):
        extra = Dots(format_args.tolist(), tuple(format_args.names or ()))
        texts = call("format", call("round", column, digits), extra, trim=True)
    else:
        texts = call("as.character", column)
    blank = as_character(current().options.get("knitr.kable.NA", box("NA"))).data[0]
    return [blank if x in (None, "NA") else x.strip() for x in as_character(texts).tolist()]


def _renamed(columns: Sequence[_Column], names: list[str], count: int) -> list[_Column]:
    """The names may cover the row names' column too. NULL leaves the header empty."""
    if names and len(names) not in (count, len(columns)):
        raise RError(
            "length of 'dimnames' [2] not equal to array extent",
            hint=f"col.names has {len(names)} names, and the table has {count} columns.",
        )
    names = ["  "] * (len(columns) - len(names)) + names
    return [column._replace(name=name) for column, name in zip(columns, names, strict=True)]


@builtin("print.knitr_kable(x, ...)")
def print_kable(x: Character) -> Invisible:
    """Show the table as Markdown."""
    write_markup(TableText("".join(f"{line}\n" for line in ["", "", *x.tolist()])))
    return Invisible(x)
