"""`print`, and its methods for factors, tables and other small classes."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from rlike.display import Style, display_width, escape, function_lines, print_value
from rlike.display.text import Justify
from rlike.library.base.output.formatting import Format, checked_digits, without_class
from rlike.runtime import Context, Dots, Invisible, builtin, call, write, write_lines
from rlike.values import (
    Character,
    Function,
    List,
    Numeric,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    levels_of,
    option,
    unfactor,
)
from rlike.values.combining import combine

_STYLE_FORMALS = ("digits", "quote", "right", "na_print", "print_gap", "max", "width")
_LEVELS_MARGIN = 15  # what the line of levels leaves free for its title and its dots


@builtin(
    "print(x, digits = NULL, quote = TRUE, na.print = NULL, print.gap = NULL, right = FALSE,"
    " max = NULL, width = NULL, useSource = TRUE, ...)",
    generic=True,
    ignore=["useSource"],
)
def print_(
    x: Value,
    digits: int | None,
    quote: bool,
    na_print: str | None,
    print_gap: int | None,
    right: bool,
    max_: int | None,
    width: int | None,
) -> Invisible:
    """Show a value."""
    checked_digits(digits, "invalid printing digits {}")
    if max_ is not None and max_ < 0:
        raise RError("invalid 'max' argument")
    if print_gap is not None and print_gap < 0:
        raise RError("'gap' must be non-negative integer")
    gap = 1 if print_gap is None else print_gap
    show_plain(x, Style(digits, quote, right, na_print, gap, max_, width))
    return Invisible(x)


def show_plain(x: Value, style: Style) -> None:
    """As `print.default`. A part that has a class goes to its method, with the same arguments."""

    def print_part(part: Value) -> None:
        settings = zip(_STYLE_FORMALS, style, Style(), strict=True)
        given = {name: value for name, value, usual in settings if value != usual}
        call("print", Promise.kept(Symbol("x"), part), **given)

    print_value(x, write, style, print_part)


@builtin("print.function(x, useSource = TRUE, ...)")
def print_function(x: Value, use_source: bool) -> Invisible:
    """Show a function's code."""
    if isinstance(x, Function) and not use_source:
        write_lines(function_lines(x, use_source=False))
    else:
        show_plain(x, Style())
    return Invisible(x)


@builtin("print.factor(x, quote = FALSE, max.levels = NULL, width = NULL, ...)")
def print_factor(
    x: Vector, quote: bool, max_levels: int | None, width: int | None, dots: Dots
) -> Invisible:
    """Show a factor's labels, and then its levels."""
    ordered = x.inherits("ordered")
    if len(x) == 0:
        write("ordered()\n" if ordered else "factor()\n")
    else:
        labels = unfactor(x).with_attrs(x.without("levels", "class").attrs)
        call("print.default", labels, dots, quote=quote)
    if max_levels != 0:
        na = "NA" if quote else "<NA>"
        levels = [na if text is None else escape(text, '"' * quote) for text in levels_of(x)]
        room = (width or option("width", 80)) - _LEVELS_MARGIN
        write_lines([_levels_line(levels, " < " if ordered else " ", max_levels, room)])
    return Invisible(x)


def _levels_line(levels: list[str], separator: str, limit: int | None, room: int) -> str:
    if limit is None:
        ends = accumulate(display_width(level + separator) for level in levels)
        limit = max(sum(end <= room for end in ends), 1)
    if len(levels) <= limit:
        return "Levels: " + separator.join(levels)
    shown = [*levels[: limit - 1], "...", levels[-1]] if limit > 1 else [levels[0], "..."]
    return f"{len(levels)} Levels: " + separator.join(shown)


@builtin(
    'print.table(x, digits = NULL, quote = FALSE, na.print = "", zero.print = "0", right = NULL,'
    ' justify = "none", ...)'
)
def print_table(
    x: Vector,
    digits: int | None,
    quote: bool,
    na_print: str,
    zero_print: str,
    right: bool | None,
    justify: Justify,
    dots: Dots,
) -> Invisible:
    """Show a table, with all its numbers in one format."""
    if x.dim and len(x) == 0:
        write_lines([f"< table of extent {' x '.join(map(str, x.dim))} >"])
        return Invisible(x)
    texts = Format(digits=checked_digits(digits), justify=justify).of(x)
    shown = np.where(x.is_na(), na_print, texts.data)
    if zero_print != "0" and isinstance(x, Numeric):
        shown[x.data == 0] = zero_print
    right = isinstance(x, Numeric) if right is None else right
    call("print.default", Character(shown, texts.attrs), dots, quote=quote, right=right)
    return Invisible(x)


@builtin("noquote(obj, right = FALSE)")
def noquote(obj: Value, right: bool) -> Value:
    """Mark text to be printed without quotes."""
    if obj.inherits("noquote"):
        return obj
    classes = Character([*obj.classes, "noquote"])
    names = [*("" for _ in obj.classes), "right"] if right else None
    return obj.with_attr("class", classes.with_names(names))


@builtin("print.noquote(x, quote = FALSE, right = FALSE, ...)")
def print_noquote(x: Value, quote: bool, right: bool, dots: Dots) -> Invisible:
    """Show text without quotes."""
    right = right or "right" in (as_character(x.attrs.get("class", Character([]))).names or ())
    call("print", without_class(x, "noquote"), dots, quote=quote, right=right)
    return Invisible(x)


@builtin("`[.noquote`(x, ...)", "c.noquote(x, ...)")
def keep_unquoted(x: Value, context: Context) -> Value:
    """Unquoted text stays unquoted when it is indexed or extended."""
    return context.next_method().with_attr("class", x.attr("class"))


@builtin("print.listof(x, ...)")
def print_list_of(x: List, dots: Dots) -> Invisible:
    """Show each element under its name."""
    for number, (name, item) in enumerate(x.items(), start=1):
        write(f"{name or f'Component {number}'} :\n")
        call("print", item, dots)
        write("\n")
    return Invisible(x)


@builtin("print.simple.list(x, ...)")
def print_simple_list(x: List, dots: Dots) -> Invisible:
    """Show a list of single values as one column."""
    flat = combine(x.tolist(), x.names, recursive=True)
    column = flat.kind.from_array(flat.data.reshape(-1, 1), flat.names, ["_"])
    call("print.default", column, dots, quote=False)
    return Invisible(x)
