"""The elements of a vector as text, before they are laid out in rows or columns."""

from __future__ import annotations

from typing import NamedTuple

from rlike.display.numbers import format_number, format_numbers
from rlike.display.text import escape
from rlike.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Expression,
    List,
    Value,
    Vector,
    as_character,
    is_factor,
    is_frame,
    option,
)
from rlike.values.numerals import with_decimal_mark

_LONGEST_LIST_CELL = 99


class Style(NamedTuple):
    """The arguments of `print.default`. Those left as None come from R's options."""

    digits: int | None = None
    quote: bool = True
    right: bool = False
    na_print: str | None = None
    gap: int = 1
    max: int | None = None
    width: int | None = None

    @property
    def line_width(self) -> int:
        return option("width", 80) if self.width is None else self.width

    @property
    def max_entries(self) -> int:
        return option("max.print", 99999) if self.max is None else self.max


DEFAULT_STYLE = Style()


def cells(x: Vector, style: Style = DEFAULT_STYLE) -> list[str]:
    """Each element as `print` shows it. Only doubles come padded."""
    if isinstance(x, List):
        return [_list_cell(item, style) for item in x.data]
    na = style.na_print
    if na is None:
        na = "<NA>" if isinstance(x, Character) and not style.quote else "NA"
    if isinstance(x, Double):
        return with_decimal_mark(format_numbers(x.data, style.digits, na=na))
    if isinstance(x, Character):
        quote = '"' if style.quote else ""
        return [na if text is None else escape(text, quote) for text in x.tolist()]
    return [na if text is None else text for text in as_character(x.bare()).tolist()]


def labels_of(names: Character) -> list[str]:
    """Names or dimnames as they are printed."""
    return ["<NA>" if name is None else escape(name) for name in names.tolist()]


def type_label(x: Vector) -> str:
    return "numeric" if isinstance(x, Double) else x.type_name


def omitted_note(what: str) -> str:
    return f""" [ reached 'max' / getOption("max.print") -- omitted {what} ]"""


def _list_cell(item: Value, style: Style) -> str:
    """An element of a list matrix: itself if it is one thing, and else its type and length."""
    if item is NULL:
        return "NULL"
    if is_factor(item) or is_frame(item):
        return f"{'factor' if is_factor(item) else 'data.frame'},{len(item)}"
    if isinstance(item, Atomic) and len(item) == 1:
        if isinstance(item, Double):
            return format_number(item.data[0], style.digits)
        text = cells(item, style)[0]
        cut = text[:_LONGEST_LIST_CELL]
        return text if cut == text else f"{cut} [truncated]"
    if isinstance(item, Vector) and not isinstance(item, Expression):
        return f"{type_label(item)},{len(item)}"
    return "expression" if isinstance(item, Call) else "?"
