"""One column of a printed tibble: its title, its type and its cells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Value,
    Vector,
    align,
    as_character,
    as_double,
    backquote,
    call,
    display_width,
    escape,
    is_factor,
    is_frame,
    option,
    row_count,
    unfactor,
    widest,
)
from rlike_tidyverse.tibble.numerals import fixed, scientific

_ABBREVIATIONS = {
    "logical": "lgl",
    "integer": "int",
    "double": "dbl",
    "character": "chr",
    "factor": "fct",
    "ordered": "ord",
    "Date": "date",
    "POSIXct": "dttm",
    "difftime": "drtn",
    "hms": "time",
    "data.frame": "df",
    "tbl_df": "tibble",
    "spec_tbl_df": "spc_tbl_",
    "grouped_df": "gropd_df",
    "rowwise_df": "rowws_df",
    "closure": "fn",
    "environment": "env",
}
_WIDEST_FIXED = 13
_SHORTEST_TITLE = 22
_SHORTEST_TEXT = 3


def type_name(x: Value) -> str:
    if not x.classes:
        is_named_list = isinstance(x, List) and x.names is not None
        return "named " * is_named_list + _ABBREVIATIONS.get(x.type_name, x.type_name)
    if x.classes == ["table"] and len(x.attr("dim") or NULL) == 1:
        return "table[1d]"
    if x.classes == ["AsIs"]:
        return f"I<{type_name(x.without('class'))}>"
    return _ABBREVIATIONS.get(x.classes[0], x.classes[0])


def column_type(x: Vector) -> str:
    widths = (len(x),) if is_frame(x) else (x.dim or ())[1:]
    return f"<{type_name(x)}{''.join(f'[,{width}]' for width in widths)}>"


def shape_text(x: Vector) -> str:
    extents = (row_count(x), len(x)) if is_frame(x) else x.dim or (len(x),)
    return " × ".join(f"{extent:,}" for extent in extents)


def _summary(item: Value) -> str:
    is_object = isinstance(item, List) and item.classes and not is_frame(item)
    if item is NULL or not isinstance(item, Vector) or is_object:
        return f"<{type_name(item)}>"
    return f"<{type_name(item)} [{shape_text(item)}]>"


def cut(text: str, width: int) -> str:
    if display_width(text) <= width:
        return text
    text = text[: max(width - 1, 0)]
    while text and display_width(text) >= width:
        text = text[:-1]
    return text + "…"


class Pillar(NamedTuple):
    title: str
    kind: str
    cells: list[str]
    side: Literal["left", "right"] = "left"
    brief: list[str] | None = None
    """The cells to show when the usual ones do not fit. Without these, they are cut short."""

    @property
    def widest(self) -> int:
        return widest([self.title, self.kind, *self.cells])

    @property
    def narrowest(self) -> int:
        cells = (
            _SHORTEST_TEXT if self.brief is None else min(widest(self.brief), widest(self.cells))
        )
        return max(min(display_width(self.title), _SHORTEST_TITLE), len(self.kind), cells)

    def lines(self, width: int, title: str) -> list[str]:
        cells = self.cells if widest(self.cells) <= width else self.brief or self.cells
        return align([title, self.kind, *(cut(cell, width) for cell in cells)], self.side, width)


def pillars(title: str, x: Vector) -> Iterator[Pillar]:
    """A matrix or a data frame inside a column gives several."""
    if isinstance(x, List) and is_frame(x):
        for i, (name, column) in enumerate(zip(x.names or (), x.data, strict=False)):
            yield from pillars(f"{title * (i == 0)}${backquote(name)}", column)
    elif x.is_matrix and not x.inherits("Interval"):
        names = x.axis_labels(1)
        for i, data in enumerate(x.array.T):
            label = escape(names.data[i], '"') if names else i + 1
            yield _pillar(f"{title * (i == 0)}[,{label}]", x.like(data))
    else:
        yield _pillar(title, x)


def _pillar(title: str, x: Vector) -> Pillar:
    kind = f"<{type_name(x)}>"
    if isinstance(x, List):
        brief = [f"<{type_name(item)}>" for item in x.data]
        return Pillar(title, kind, [*map(_summary, x.data)], brief=brief)
    if is_factor(x):
        return Pillar(title, kind, ["<NA>" if t is None else escape(t) for t in unfactor(x).data])
    if isinstance(x, Character):
        return Pillar(title, kind, _texts(x))
    if isinstance(x, Integer | Double) and x.classes in ([], ["AsIs"], ["table"]):
        numbers, digits = as_double(x).tolist(), option("pillar.sigfig", 3)
        plain, brief = fixed(numbers, digits), scientific(numbers, digits)
        return Pillar(
            title, kind, brief if widest(plain) > _WIDEST_FIXED else plain, "right", brief
        )
    cells = formatted(x)
    return Pillar(title, kind, cells, brief=cells)


def formatted(x: Vector) -> list[str]:
    if x.inherits("POSIXct"):
        texts = call("format", x, "%Y-%m-%d %H:%M:%S")
    else:
        texts = x if isinstance(x, Logical) else call("format", x)
    return ["NA" if text is None else text for text in as_character(texts).tolist()]


def _texts(x: Character) -> list[str]:
    """All are quoted if any would be unclear without."""
    known = [text for text in x.tolist() if text is not None]
    if any(not text or text != text.strip() or escape(text, '"')[1:-1] != text for text in known):
        return [" <NA>" if text is None else escape(text, '"') for text in x.tolist()]
    return ["<NA>" if text is None else text for text in x.tolist()]
