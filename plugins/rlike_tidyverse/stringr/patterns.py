"""Finding a pattern in text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import (
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    literal_text,
    take_rows,
)
from rlike_tidyverse.stringr.searching import as_grid, compiled, each_match, named_like, ragged
from rlike_tidyverse.vectors import take

if TYPE_CHECKING:
    from regex import Match, Pattern


Test = Callable[[str], object]


def _contains(pattern: Pattern[str]) -> Test:
    literal = literal_text(pattern)
    return (lambda text: literal in text) if literal else lambda text: bool(pattern.search(text))


def _starts(pattern: Pattern[str]) -> Test:
    return lambda text: bool(pattern.match(text))


def _ends(pattern: Pattern[str]) -> Test:
    import regex

    if literal := literal_text(pattern):
        return lambda text: text.endswith(literal)
    return _contains(regex.compile(rf"(?:{pattern.pattern})\Z", pattern.flags))


def _passing(
    string: Value, pattern: Value, test: Callable[[Pattern[str]], Test], negate: bool
) -> Logical:
    flags = Logical.of(each_match(string, pattern, test))
    return named_like(string, Logical.masked(flags.data == 0, flags.is_na()) if negate else flags)


def _declare_test(name: str, test: Callable[[Pattern[str]], Test], doc: str) -> None:
    @builtin(f"{name}(string, pattern, negate = FALSE)", doc=doc)
    def detect(string: Value, pattern: Value, negate: bool) -> Logical:
        return _passing(string, pattern, test, negate)


_declare_test(
    "str_detect",
    _contains,
    """Whether each string contains a pattern, which is a regular expression.

    Example:
        codes <- c("A-12", "B-7", "none")
        str_detect(codes, "[0-9]+")
        str_extract(codes, "[0-9]+")
        str_replace(codes, "-", " ")
        str_split(codes, "-")
    """,
)
_declare_test("str_starts", _starts, "Whether each string starts so.")
_declare_test("str_ends", _ends, "Whether each string ends so.")


@builtin("str_which(string, pattern, negate = FALSE)")
def str_which(string: Value, pattern: Value, negate: bool) -> Integer:
    """The positions of the strings that contain a pattern."""
    flags = _passing(string, pattern, _contains, negate)
    positions = named_like(string, Integer(np.arange(1, len(flags) + 1)))
    return take_rows(positions, np.flatnonzero(flags.is_true()))


@builtin("str_subset(string, pattern, negate = FALSE)")
def str_subset(string: Value, pattern: Value, negate: bool) -> Vector:
    """The strings that contain a pattern.

    Example:
        x <- c("Tea 2.50", "jam 4")
        str_subset(x, regex("tea", ignore_case = TRUE))
        str_which(x, fixed("."))
        cbind(str_starts(x, "T"), str_ends(x, "4"), str_count(x, "[0-9]"), str_locate(x, "a"))
        str_extract_all(x, "[0-9]+")
        str_match(x, "(.*) (.*)")
    """
    return take(as_text(string), str_which(string, pattern, negate).data - 1)


@builtin('str_count(string, pattern = "")')
def str_count(string: Value, pattern: Value) -> Integer:
    """How often a pattern occurs in each string."""

    def counter(pattern: Pattern[str]) -> Callable[[str], int]:
        literal = literal_text(pattern)
        return (lambda x: x.count(literal)) if literal else lambda x: len(pattern.findall(x))

    return named_like(string, Integer.of(each_match(string, pattern, counter)))


@builtin("str_extract(string, pattern, group = NULL)")
def str_extract(string: Value, pattern: Value, group: int | None) -> Character:
    """The first match in each string, or NA."""
    number = group or 0

    def extractor(pattern: Pattern[str]) -> Callable[[str], str | None]:
        if not 0 <= number <= pattern.groups:
            raise RError(f"The pattern has no group {number}.")
        return lambda text: found[number] if (found := pattern.search(text)) else None

    return named_like(string, Character(each_match(string, pattern, extractor)))


@builtin("str_extract_all(string, pattern, simplify = FALSE)")
def str_extract_all(string: Value, pattern: Value, simplify: bool) -> Vector:
    """All the matches in each string, as a list."""

    def finder(pattern: Pattern[str]) -> Callable[[str], list[str]]:
        if pattern.groups:  # for which `findall` gives only the groups
            return lambda text: [found[0] for found in pattern.finditer(text)]
        return pattern.findall

    return ragged(string, pattern, finder, simplify)


def _groups(found: Sequence[Match[str] | None], pattern: Value) -> Character:
    patterns = filter(None, set(as_text(pattern).tolist()))
    width = 1 + max((compiled(text, pattern).groups for text in patterns), default=0)
    rows = [[match[0], *match.groups()] if match else [] for match in found]
    return Character.from_array(as_grid(rows, width))


def _locations(found: Sequence[Match[str] | None], _: Value) -> Integer:
    ends = Integer.of(x for m in found for x in ((m.start() + 1, m.end()) if m else (None, None)))
    return Integer.from_array(ends.data.reshape(-1, 2), None, ["start", "end"])


def _declare_matrices(
    name: str, matrix: Callable[[Sequence[Match[str] | None], Value], Vector], what: str
) -> None:
    @builtin(f"{name}(string, pattern)", doc=f"A matrix of {what}, for each string's first match.")
    def first(string: Value, pattern: Value) -> Vector:
        return matrix(each_match(string, pattern, lambda p: p.search), pattern)

    doc = f"""For each string, a matrix of {what}, with a row for every match.

    Example:
        {name}_all("banana", "a(n)")
    """

    @builtin(f"{name}_all(string, pattern)", doc=doc)
    def every(string: Value, pattern: Value) -> List:
        found = each_match(string, pattern, lambda p: lambda text: list(p.finditer(text)))
        return List([matrix([None] if row is None else row, pattern) for row in found])


_declare_matrices("str_match", _groups, "the matched text and its bracketed groups")
_declare_matrices("str_locate", _locations, "the start and the end")
