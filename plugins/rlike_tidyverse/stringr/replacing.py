"""Replacing a pattern in text, and splitting text at one."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rlike.plugin.api import (
    Character,
    Function,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    literal_text,
)
from rlike_tidyverse.stringr.searching import each_match, named_like, ragged, splitter
from rlike_tidyverse.vectors import as_vector, recycled

if TYPE_CHECKING:
    from regex import Match, Pattern


def _template(replacement: str, pattern: Pattern[str]) -> str:
    """stringr's replacement as Python's. A backslash makes anything but a digit plain."""

    def translated(escaped: re.Match[str]) -> str:
        if not escaped[1].isdecimal():
            return escaped[1].replace("\\", r"\\")
        if int(escaped[1]) > pattern.groups:
            raise RError(f"The pattern has no group {escaped[1]}.")
        return rf"\g<{escaped[1]}>"

    return re.sub(r"(?s)\\(.?)", translated, replacement)


def _replaced(string: Value, pattern: Value, replacement: Value, count: int) -> Character:
    """`count` is how many matches to replace, or 0 for all."""

    def computed(match: Match[str]) -> str:
        return "".join(as_text(call(replacement, match[0])).spelled())

    def replacer(compiled: Pattern[str], new: str | None) -> Callable[[str], str | None]:
        if new is None:
            return lambda text: None if compiled.search(text) else text
        is_verbatim = pattern.inherits("stringr_fixed") or "\\" not in new
        if is_verbatim and (literal := literal_text(compiled)):
            return lambda text: text.replace(literal, new, count or -1)
        template = new.replace("\\", r"\\") if is_verbatim else _template(new, compiled)
        return lambda text: compiled.sub(template, text, count)

    if isinstance(replacement, Function):
        texts = each_match(string, pattern, lambda p: lambda text: p.sub(computed, text, count))
        return named_like(string, Character(texts))
    return named_like(
        string, Character(each_match(string, pattern, replacer, as_text(replacement)))
    )


@builtin("str_replace(string, pattern, replacement)")
def str_replace(string: Value, pattern: Value, replacement: Value) -> Character:
    r"""Replace the first match in each string. "\\1" stands for the first bracketed group."""
    return _replaced(string, pattern, replacement, 1)


@builtin("str_replace_all(string, pattern, replacement)")
def str_replace_all(string: Value, pattern: Vector, replacement: Value | None) -> Value:
    """Replace every match. c(old = "new", ...) makes several replacements in turn."""
    if replacement is not None:
        return _replaced(string, pattern, replacement, 0)
    if pattern.names is None:
        raise RError('argument "replacement" is missing, with no default')
    kind = pattern.without("names").attrs
    for old, new in zip(pattern.names, as_text(pattern).tolist(), strict=True):
        string = _replaced(string, Character([old], kind), Character([new]), 0)
    return string


@builtin("str_remove(string, pattern)")
def str_remove(string: Value, pattern: Value) -> Character:
    """Remove the first match in each string.

    Example:
        x <- "red, green, blue"
        c(str_remove(x, ","), str_remove_all(x, ","), str_replace_all(x, ",", ";"))
        c(str_split_1(x, ", "), str_split_i(x, ", ", 2), word(x, -1))
        str_split_fixed(x, ", ", 2)
    """
    return _replaced(string, pattern, Character([""]), 1)


@builtin("str_remove_all(string, pattern)")
def str_remove_all(string: Value, pattern: Value) -> Character:
    """Remove every match in each string."""
    return _replaced(string, pattern, Character([""]), 0)


def _most(n: float) -> int:
    return int(n) if 0 < n < math.inf else 0


def _separator(pattern: Value) -> Value:
    return Character(["(?:)"]) if as_text(pattern).tolist() == [""] else pattern


@builtin("str_split(string, pattern, n = Inf, simplify = FALSE)")
def str_split(string: Value, pattern: Value, n: float, simplify: bool) -> Vector:
    """Split each string at a pattern, giving a list, or with simplify = TRUE a matrix."""
    return ragged(string, _separator(pattern), partial(splitter, most=_most(n)), simplify, _most(n))


@builtin("str_split_fixed(string, pattern, n)")
def str_split_fixed(string: Value, pattern: Value, n: float) -> Vector:
    """Split each string into n pieces, giving a matrix."""
    return str_split(string, pattern, n, True)


@builtin("str_split_1(string, pattern)")
def str_split_1(string: str, pattern: Value) -> Value:
    """Split one string, giving a vector."""
    single = recycled(as_vector(pattern, "pattern"), 1, "pattern")
    return str_split(Character([string]), single, math.inf, False).item(0)


@builtin("str_split_i(string, pattern, i)")
def str_split_i(string: Value, pattern: Value, i: int) -> Character:
    """Split each string and keep piece i. A negative i counts from the end."""
    if i == 0:
        raise RError("`i` must not be 0.")
    rows = each_match(string, _separator(pattern), splitter)
    return Character([row[i - (i > 0)] if row and abs(i) <= len(row) else None for row in rows])


@builtin('word(string, start = 1L, end = start, sep = " ")')
def word(string: Value, start: int, end: int, sep: Value) -> Character:
    """The words from `start` to `end` of each string. Negative numbers count from the end."""

    def words(pattern: Pattern[str], text: str) -> str | None:
        gaps = [(0, 0), *(match.span() for match in pattern.finditer(text)), (len(text), 0)]
        first, last = (i if i > 0 else len(gaps) + i for i in (start, end))
        return text[gaps[first - 1][1] : gaps[last][0]] if 0 < first <= last < len(gaps) else None

    return Character(each_match(string, sep, lambda pattern: partial(words, pattern)))
