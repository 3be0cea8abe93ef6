"""stringr's functions that measure, cut, pad and join text."""

from __future__ import annotations

import operator
import re
import textwrap
from collections.abc import Callable
from typing import Literal

from rlike.plugin.api import (
    NULL,
    Character,
    Dots,
    Environment,
    Integer,
    Invisible,
    List,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    display_width,
    each_string,
    ordering,
    require_memory,
    wrap,
    write_lines,
)
from rlike_tidyverse.quoting import interpolated
from rlike_tidyverse.stringr.searching import named_like, side_by_side
from rlike_tidyverse.vectors import take

_GLUE = (
    '..., .sep = "", .envir = parent.frame(), .open = "{", .close = "}", .na = "NA", .trim = TRUE'
)


def _each(function: Callable[..., str], *arguments: Vector) -> Character:
    """The function on the arguments' elements in step, with the first's names. Any NA gives NA."""
    rows = side_by_side(*arguments)
    return named_like(
        arguments[0], Character([None if None in row else function(*row) for row in rows])
    )


def _changed(string: Value, change: Callable[[str], str]) -> Character:
    return named_like(string, Character(each_string(as_text(string), change)))


def _declare_change(name: str, change: Callable[[str], str], doc: str) -> None:
    @builtin(f"{name}(string)", doc=doc)
    def changed(string: Value) -> Character:
        return _changed(string, change)


def _title(text: str) -> str:
    return re.sub(r"\w+(?:['’.]\w+)*", lambda found: found[0].capitalize(), text)


_declare_change("str_to_upper", str.upper, "Text in capitals.")
_declare_change("str_to_lower", str.lower, "Text in small letters.")
_declare_change("str_to_title", _title, "Text with a capital at the start of each word.")
_declare_change("str_to_sentence", str.capitalize, "Text with a capital at its start.")
_declare_change("str_squish", lambda x: " ".join(x.split()), "Trim text, and shrink its gaps.")


@builtin('str_trim(string, side = "both")')
def str_trim(string: Value, side: Literal["both", "left", "right"]) -> Character:
    """Remove blanks from the ends of each string.

    Example:
        x <- "  green   TEA "
        c(str_trim(x), str_squish(x), str_sub(x, 3, 7), str_trunc(x, 8), str_wrap(x, 6))
        c(str_to_upper(x), str_to_lower(x), str_to_title(x), str_to_sentence("green TEA"))
        str_length(x)
    """
    trim = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[side]
    return _changed(string, trim)


@builtin("str_length(string)")
def str_length(string: Value) -> Integer:
    """The number of characters in each string."""
    return named_like(string, Integer.of(each_string(as_text(string), len)))


@builtin("str_sub(string, start = 1L, end = -1L)")
def str_sub(string: Value, start: Integer, end: Integer) -> Character:
    """The characters from `start` to `end`. Negative numbers count from the end."""
    if len(start) == len(end) == 1 and not (start.has_na() or end.has_na()):
        return _changed(string, operator.itemgetter(_span(start.data[0], end.data[0])))
    return _each(lambda text, *ends: text[_span(*ends)], as_text(string), start, end)


def _span(first: int, last: int) -> slice:
    return slice(int(first - (first > 0)), int(last) if last >= 0 else int(last + 1) or None)


@builtin("`str_sub<-`(string, start = 1L, end = -1L, value)")
def replace_part(string: Value, start: Integer, end: Integer, value: Value) -> Character:
    """Replace the characters from `start` to `end`."""

    def replaced(text: str, first: int, last: int, new: str) -> str:
        before = text[: first - (first > 0)]
        stop = last if last >= 0 else len(text) + last + 1
        return before + new + text[max(stop, len(before)) :]

    return _each(replaced, as_text(string), start, end, as_text(value))


@builtin("str_equal(x, y, ignore_case = FALSE)")
def str_equal(x: Value, y: Value, ignore_case: bool) -> Value:
    """Whether strings are the same, perhaps but for capital letters.

    Example:
        str_equal("Tea", "tea", ignore_case = TRUE)
        str_unique(c("Tea", "tea"), ignore_case = TRUE)
    """
    return call("==", _comparable(x, ignore_case), _comparable(y, ignore_case))


@builtin("str_unique(string, ignore_case = FALSE)")
def str_unique(string: Value, ignore_case: bool) -> Value:
    """The strings without repeats."""
    repeats = call("duplicated", _comparable(string, ignore_case))
    return call("[", as_text(string), call("!", repeats))


def _comparable(string: Value, ignore_case: bool) -> Character:
    return _each(str.casefold if ignore_case else str, as_text(string))


@builtin('str_pad(string, width, side = "left", pad = " ")')
def str_pad(
    string: Value, width: Integer, side: Literal["left", "right", "both"], pad: str
) -> Character:
    """Pad each string to a width, as in str_pad("7", 3, pad = "0")."""

    require_memory(int(width.data.max(initial=0)) * len(string), 1)

    def padded(text: str, wanted: int) -> str:
        gap = max(wanted - display_width(text), 0)
        before = {"left": gap, "right": 0, "both": gap // 2}[side]
        return pad * before + text + pad * (gap - before)

    return _each(padded, as_text(string), width)


@builtin('str_trunc(string, width, side = "right", ellipsis = "...")')
def str_trunc(
    string: Value, width: int, side: Literal["right", "left", "center"], ellipsis: str
) -> Character:
    """Cut long strings short."""
    kept = max(width - len(ellipsis), 0)
    tail = {"right": 0, "left": kept, "center": kept // 2}[side]

    def shortened(text: str) -> str:
        return (
            text
            if len(text) <= width
            else text[: kept - tail] + ellipsis + text[len(text) - tail :]
        )

    return _changed(string, shortened)


@builtin("str_dup(string, times)")
def str_dup(string: Value, times: Integer) -> Character:
    """Repeat each string."""
    texts = as_text(string)
    require_memory(int(times.data.max(initial=0)) * len("".join(texts.spelled())), 1)
    return _each(str.__mul__, texts, times)


@builtin("str_wrap(string, width = 80)")
def str_wrap(string: Value, width: int) -> Character:
    """Break long strings into lines."""
    return _each(lambda text: "\n".join(wrap(text, width + 1)), as_text(string))


@builtin('str_c(..., sep = "", collapse = NULL)')
def str_c(dots: Dots, sep: str, collapse: str | None) -> Character:
    """Join strings, as paste0 does, except that NA gives NA.

    Example:
        x <- str_sort(str_replace_na(c("b", NA, "a")))
        c(str_c(x, 1:3, sep = "-"), str_flatten(x, ", "), str_dup("a", 2), str_pad(7, 3, pad = "0"))
        str_glue("{length(x)} items")
        glue::glue("The first is {x[1]}")
    """
    parts = [as_text(value) for value in dots.values if value is not NULL]
    joined = _each(lambda *texts: sep.join(texts), *parts or [Character([])]).bare()
    return joined if collapse is None else str_flatten(joined, collapse, None, False)


@builtin('str_flatten(string, collapse = "", last = NULL, na.rm = FALSE)')
def str_flatten(string: Value, collapse: str, last: str | None, na_rm: bool) -> Character:
    """Join a vector into one string."""
    texts = [text for text in as_text(string).tolist() if text is not None or not na_rm]
    if None in texts:
        return Character.all_na(1)
    if last is not None:
        texts[-2:] = [last.join(texts[-2:])]
    return Character([collapse.join(texts)])


@builtin("str_flatten_comma(string, last = NULL, na.rm = FALSE)")
def str_flatten_comma(string: Value, last: str | None, na_rm: bool) -> Character:
    """Join a vector into one string with commas, and with `last` before the final piece.

    Example:
        str_flatten_comma(c("a", "b", "c"), last = ", and ")
    """
    texts = as_text(string)
    is_pair = len(texts) - na_rm * int(texts.is_na().sum()) == 2
    return str_flatten(texts, ", ", last.removeprefix(",") if last and is_pair else last, na_rm)


@builtin('str_replace_na(string, replacement = "NA")')
def str_replace_na(string: Value, replacement: str) -> Character:
    """Turn NA into text."""
    return Character(each_string(as_text(string), str, replacement))


@builtin("str_order(x, decreasing = FALSE, numeric = FALSE)")
def str_order(x: Character, decreasing: bool, numeric: bool) -> Integer:
    """The positions that sort text. With numeric = TRUE, "Q2" comes before "Q10".

    Example:
        str_order(c("Q10", "Q2"), numeric = TRUE)
    """
    if numeric:
        width = max(map(len, x.spelled()), default=0)
        x = _changed(x, lambda text: re.sub(r"\d+", lambda digits: digits[0].zfill(width), text))
    return Integer(ordering([x], decreasing) + 1)


@builtin("str_sort(x, decreasing = FALSE, numeric = FALSE)")
def str_sort(x: Character, decreasing: bool, numeric: bool) -> Vector:
    """Sort text alphabetically."""
    return take(x, str_order(x, decreasing, numeric).data - 1)


@builtin(f"glue({_GLUE})", package="glue")
@builtin(f"str_glue({_GLUE})")
def str_glue(dots: Dots, sep: str, envir: Environment) -> Character:
    """Fill in text, where {code} stands for its value."""
    template = sep.join(
        text or "" for name, x in dots.items() if not name for text in as_text(x).data[:1]
    )
    scope = Environment.from_list(dots.to_list(), envir)
    return interpolated(_dedented(template), scope).with_class("glue", "character")


@builtin(f"glue_data(.x, {_GLUE})", package="glue")
@builtin(f"str_glue_data(.x, {_GLUE})")
def str_glue_data(x: List, dots: Dots, sep: str, envir: Environment) -> Character:
    """As str_glue, with a table's columns as variables.

    Example:
        str_glue_data(head(women), "{height} inches")
        glue::glue_data(head(women), "{weight} pounds")
    """
    return str_glue(dots, sep, Environment.from_list(x, envir))


def _dedented(template: str) -> str:
    """Text of several lines loses its shared indentation, and a blank first and last line."""
    first, newline, rest = template.partition("\n")
    if not newline:
        return template
    rest = re.sub(r"\n[ \t]*\Z", "", textwrap.dedent(rest))
    return f"{first.lstrip()}\n{rest}" if first.strip() else rest


@builtin("print.glue(x, ...)", package="glue")
def print_glue(x: Character) -> Invisible:
    """Show filled-in text plainly."""
    write_lines(x.spelled())
    return Invisible(x)
