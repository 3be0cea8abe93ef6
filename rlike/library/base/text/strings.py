"""Joining, measuring, cutting and recasing text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, repeat
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from rlike.display import display_width
from rlike.runtime import Dots, builtin, call
from rlike.values import Character, Integer, Logical, RError, Value, Vector, as_character, is_factor
from rlike.values.coercion import scalar_text
from rlike.values.distinct import map_distinct
from rlike.values.environment import Raw
from rlike.values.extraction import SHAPE
from rlike.values.memory import require_memory
from rlike.values.recycling import common_length
from rlike.values.vectors import MAX_INTEGER


def as_text(x: Value) -> Character:
    """Text as it is, and anything else as `as.character` gives it, with dispatch."""
    if isinstance(x, Character):
        return x
    return as_character(call("as.character", x) if x.classes else x).bare()


def each_string(x: Character, function: Callable[[str], Any], missing: Any = None) -> list[Any]:
    """The function's result for each string, and `missing` for NA."""
    texts = x.tolist()
    if all(texts):
        return map_distinct(function, texts)
    return map_distinct(lambda text: missing if text is None else function(text), texts)


def map_text(x: Character, function: Callable[[str], str | None]) -> Character:
    return Character(each_string(x, function), x.attrs)


def _map_recycled(function: Callable[..., Any], length: int, *vectors: Vector) -> list[Any]:
    """The function's result for each row of the recycled vectors; None where any is NA."""
    columns = [vector.tolist() for vector in vectors]
    recycled = [_recycled(column, length) for column in columns]
    if not any(None in column or not column for column in columns):
        return list(map(function, *recycled))
    return [None if None in row else function(*row) for row in zip(*recycled, strict=True)]


def _recycled(items: list[Any], length: int) -> Iterable[Any]:
    if len(items) == 1 or not length:
        return repeat(items[0] if items else None, length)
    return items if len(items) == length else (items * -(-length // len(items)))[:length]


def _one_string(value: Value, complaint: str) -> str:
    if not isinstance(value, Character) or not len(value) or value.data[0] is None:
        raise RError(complaint)
    return str(value.data[0])


def _pasted_scalars(separator: str, *parts: Raw) -> str | None:
    texts = [scalar_text(part) for part in parts if not isinstance(part, Value)]
    return separator.join(texts) if len(texts) == len(parts) else None


@builtin(
    'paste(..., sep = " ", collapse = NULL, recycle0 = FALSE)',
    variadic_shortcut=partial(_pasted_scalars, " "),
)
def paste(dots: Dots, sep: Value, collapse: Value | None, recycle0: bool) -> Character | str:
    """Join values into text, element by element. `collapse` then joins the results into one."""
    separator = _one_string(sep, "invalid separator")
    if len(sep) != 1:
        raise RError("invalid separator", hint="'sep' takes one string.")
    columns = [as_text(value).spelled() for value in dots.values]
    length = 0 if recycle0 and not all(columns) else max(map(len, columns), default=0)
    rows = zip(*(_recycled(column or [""], length) for column in columns), strict=True)
    joined = list(map(separator.join, rows))
    if collapse is None:
        return joined[0] if length == 1 else Character(joined)
    return _one_string(collapse, "invalid 'collapse' argument").join(joined)


@builtin(
    "paste0(..., collapse = NULL, recycle0 = FALSE)", variadic_shortcut=partial(_pasted_scalars, "")
)
def paste0(dots: Dots, collapse: Value | None, recycle0: bool) -> Character | str:
    """Join values into text, with nothing between them."""
    return paste(dots, Character([""]), collapse, recycle0)


def _measurable(x: Value, function: str) -> Character:
    if is_factor(x):
        hint = "This is a factor. Convert it first, with as.character()."
        raise RError(f"'{function}()' requires a character vector", hint=hint)
    return as_character(x)


_MEASURES: dict[str, Callable[[str], int]] = {
    "chars": len,
    "bytes": lambda text: len(text.encode()),
    "width": display_width,
}


@builtin(
    'nchar(x, type = "chars", allowNA = FALSE, keepNA = NA)',
    ignore=["allowNA"],
    shortcut=lambda x: len(x) if type(x) is str else None,
)
def nchar(x: Value, type_: str, keep_na: Logical) -> Integer:
    """The number of characters in each string."""
    unit = next((name for name in _MEASURES if type_ and name.startswith(type_)), None)
    if unit is None:
        raise RError("invalid 'type' argument")
    keep = unit != "width" if keep_na.has_na() else keep_na.is_true().any()
    counts = each_string(_measurable(x, "nchar"), _MEASURES[unit], Integer.na if keep else 2)
    return Integer(counts, x.keeping(*SHAPE))


@builtin("nzchar(x, keepNA = FALSE)")
def nzchar(x: Value, keep_na: bool) -> Logical:
    """Which strings are not empty."""
    text = _measurable(x, "nzchar")
    return Logical.masked(text.data != "", text.is_na() & keep_na)


def _check_positions(x: Vector, start: Vector, stop: Vector) -> None:
    if len(x) and not (len(start) and len(stop)):
        raise RError("invalid substring arguments")


def _stretch(first: int, last: int) -> slice:
    return slice(max(first - 1, 0), max(last, 0))


def _scalar_substr(*args: Raw) -> str | None:
    match args:
        case str(text), int(first) | float(first), int(last) | float(last):
            fits = abs(first) + abs(last) <= MAX_INTEGER
            return text[_stretch(int(first), int(last))] if fits else None
    return None


@builtin("substr(x, start, stop)", variadic_shortcut=_scalar_substr)
def substr(x: Value, start: Integer, stop: Integer) -> Character:
    """The characters of each string from one position to another."""
    text = as_text(x)
    _check_positions(text, start, stop)
    if len(start) == len(stop) == 1 and not (start.has_na() or stop.has_na()):
        return map_text(text, itemgetter(_stretch(start.data.item(), stop.data.item())))
    cuts = _map_recycled(lambda item, *ends: item[_stretch(*ends)], len(text), text, start, stop)
    return Character(cuts, text.attrs)


@builtin("substring(text, first, last = 1000000L)")
def substring(text: Value, first: Integer, last: Integer) -> Character:
    """As substr, but one string can be cut at many places."""
    x, length = as_text(text), max(len(first), len(last))
    return substr(Character(np.resize(x.data, length)) if 0 < len(x) < length else x, first, last)


@builtin("`substr<-`(x, start, stop, value)")
def set_substr(x: Value, start: Integer, stop: Integer, value: Value) -> Character:
    """Overwrite some characters. The string's length never changes."""

    def overwrite(text: str, first: int, last: int, new: str) -> str:
        before = max(first - 1, 0)
        new = new[: max(min(last, len(text)) - before, 0)]
        return text[:before] + new + text[before + len(new) :]

    if not isinstance(x, Character):
        raise RError("replacing substrings in a non-character object")
    _check_positions(x, start, stop)
    if len(x) and not (isinstance(value, Character) and len(value)):
        raise RError("invalid value")
    return Character(_map_recycled(overwrite, len(x), x, start, stop, as_text(value)), x.attrs)


@builtin("`substring<-`(text, first, last = 1000000L, value)")
def set_substring(text: Value, first: Integer, last: Integer, value: Value) -> Character:
    """Overwrite characters, from a position on."""
    return set_substr(text, first, last, value)


def _letter_by_letter(recase: Callable[[str], str]) -> Callable[[str], str]:
    """R never changes a string's length, so "ß" does not become "SS"."""

    def convert(text: str) -> str:
        if text.isascii():
            return recase(text)
        return "".join(new if len(new := recase(char)) == 1 else char for char in text)

    return convert


@builtin("toupper(x)")
def toupper(x: Value) -> Character:
    """Text in capitals."""
    return map_text(as_text(x), _letter_by_letter(str.upper))


@builtin("tolower(x)")
def tolower(x: Value) -> Character:
    """Text in small letters."""
    return map_text(as_text(x), _letter_by_letter(str.lower))


@builtin("casefold(x, upper = FALSE)")
def casefold(x: Value, upper: bool) -> Character:
    """Text in small letters, or in capitals."""
    return toupper(x) if upper else tolower(x)


_BLANKS = " \t\r\n"


@builtin(r'trimws(x, which = c("both", "left", "right"), whitespace = "[ \t\r\n]")')
def trimws(x: Value, which: Literal["both", "left", "right"], whitespace: str) -> Value:
    """Remove the spaces at the ends of each string."""
    if whitespace == f"[{_BLANKS}]":
        strip = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}[which]
        return map_text(as_text(x), lambda text: strip(text, _BLANKS))
    ends = {"left": f"^{whitespace}+", "right": f"{whitespace}+$"}
    return call("gsub", ends.get(which, "|".join(ends.values())), "", x, perl=True)


def _has_affix(test: Callable[[str, str], bool], x: Value, affix: Value) -> Logical:
    if not (isinstance(x, Character) and isinstance(affix, Character)):
        raise RError("non-character object(s)", hint="Convert it first, with as.character().")
    return Logical.of(_map_recycled(test, common_length(x, affix), x, affix))


@builtin("startsWith(x, prefix)")
def starts_with(x: Value, prefix: Value) -> Logical:
    """Which strings begin with the prefix."""
    return _has_affix(str.startswith, x, prefix)


@builtin("endsWith(x, suffix)")
def ends_with(x: Value, suffix: Value) -> Logical:
    """Which strings end with the suffix."""
    return _has_affix(str.endswith, x, suffix)


def _with_ranges_spelled(characters: str) -> str:
    def spell(span: re.Match[str]) -> str:
        if span[1] > span[2]:
            raise RError(f"decreasing range specification ('{span[0]}')")
        return "".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))

    return re.sub(r"(?s)(.)-(.)", spell, characters)


@builtin("chartr(old, new, x)")
def chartr(old: str, new: str, x: Value) -> Character:
    """Swap each character of `old` for the one at the same place in `new`."""
    old, new = _with_ranges_spelled(old), _with_ranges_spelled(new)
    if len(old) > len(new):
        raise RError("'old' is longer than 'new'")
    table = str.maketrans(old, new[: len(old)])
    return map_text(as_text(x), lambda text: text.translate(table))


@builtin("strrep(x, times)")
def strrep(x: Value, times: Integer) -> Character:
    """Repeat each string."""
    if ((times.data < 0) & ~times.is_na()).any():
        raise RError("invalid 'times' value")
    text = as_text(x)
    length = sum(map(len, filter(None, text.data))) * int(times.data.max(initial=0))
    require_memory(length, bytes_each=1)
    repeated = _map_recycled(str.__mul__, common_length(text, times), text, times)
    return Character(repeated, text.keeping("names") if len(repeated) == len(text) else {})


@builtin("strtrim(x, width)")
def strtrim(x: Value, width: Integer) -> Character:
    """Cut each string to fit a width."""

    def fit(text: str, limit: int) -> str:
        return text[: sum(end <= limit for end in accumulate(map(display_width, text)))]

    text = as_text(x)
    if len(text) and (not len(width) or (width.data < 0).any()):
        raise RError("invalid 'width' argument")
    return Character(_map_recycled(fit, len(text), text, width), text.attrs)
