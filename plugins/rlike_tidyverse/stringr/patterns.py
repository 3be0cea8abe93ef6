"""stringr's functions that take a pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from rlike.plugin.api import (
    Character,
    Function,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    call,
    compile_pattern,
)
from rlike_tidyverse.vectors import as_vector, common_size, recycled, take

if TYPE_CHECKING:
    from regex import Match, Pattern


T = TypeVar("T")


def _declare_modifier(name: str, doc: str) -> None:
    @builtin(f"{name}(pattern, ignore_case = FALSE)", doc=doc)
    def modifier(pattern: Character, ignore_case: bool) -> Character:
        marked = pattern.with_attr("ignore_case", Logical([True]) if ignore_case else None)
        return marked.with_class(f"stringr_{name}", "stringr_pattern", "character")


_declare_modifier("fixed", "A pattern to be matched just as it is written.")
_declare_modifier("regex", "A regular expression, perhaps with ignore_case = TRUE.")


def _compiled(text: str, pattern: Value) -> Pattern[str]:
    text = re.escape(text) if pattern.inherits("stringr_fixed") else text or "(?s)."
    return compile_pattern(
        text, perl=True, unicode=True, ignore_case="ignore_case" in pattern.attrs
    )


def each_match(
    string: Value, pattern: Value, action: Callable[[Pattern[str], str], T]
) -> list[T | None]:
    """The action on each string and its pattern, worked out once for repeats. NA gives None."""
    if isinstance(pattern, List):
        raise RError("`pattern` must be a character vector, not a list.")
    texts, patterns = as_text(string), as_text(pattern)
    size = common_size([texts, patterns])
    pairs = list(
        zip(
            recycled(texts, size, "string").data,
            recycled(patterns, size, "pattern").data,
            strict=True,
        )
    )
    compiled = {text: _compiled(text, pattern) for text in patterns.data if text is not None}
    results = {(x, p): action(compiled[p], x) for x, p in set(pairs) if None not in (x, p)}
    return [results.get(pair) for pair in pairs]


def _declare_test(name: str, test: Callable[[Pattern[str], str], object], doc: str) -> None:
    @builtin(f"{name}(string, pattern, negate = FALSE)", doc=doc)
    def detect(string: Value, pattern: Value, negate: bool) -> Logical:
        return Logical.of(each_match(string, pattern, lambda p, x: bool(test(p, x)) != negate))


def _ends_with(pattern: Pattern[str], text: str) -> bool:
    return any(pattern.fullmatch(text, start) for start in range(len(text) + 1))


_declare_test(
    "str_detect",
    lambda pattern, text: pattern.search(text),
    """Whether each string contains a pattern, which is a regular expression.

    Example:
        codes <- c("A-12", "B-7", "none")
        str_detect(codes, "[0-9]+")
        str_extract(codes, "[0-9]+")
        str_replace(codes, "-", " ")
        str_split(codes, "-")
    """,
)
_declare_test("str_starts", lambda p, text: p.match(text), "Whether each string starts so.")
_declare_test("str_ends", _ends_with, "Whether each string ends so.")


@builtin("str_which(string, pattern, negate = FALSE)")
def str_which(string: Value, pattern: Value, negate: bool) -> Integer:
    """The positions of the strings that contain a pattern."""
    found = each_match(string, pattern, lambda p, text: bool(p.search(text)) != negate)
    return Integer([i for i, flag in enumerate(found, start=1) if flag])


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
    return Integer.of(each_match(string, pattern, lambda p, text: len(p.findall(text))))


@builtin("str_extract(string, pattern, group = NULL)")
def str_extract(string: Value, pattern: Value, group: int | None) -> Character:
    """The first match in each string, or NA."""
    found = each_match(string, pattern, lambda p, text: p.search(text))
    return Character([match and match[group or 0] for match in found])


def _ragged(rows: list[list[str] | None], simplify: bool, width: int = 0) -> Vector:
    lists: list[list[str | None]] = [[None] if row is None else [*row] for row in rows]
    if not simplify:
        return List([Character(row) for row in lists])
    width = max([width, *map(len, lists)])
    padded = [row + [""] * (width - len(row)) for row in lists]
    return Character.from_array(np.array(padded, object).reshape(len(lists), width))


@builtin("str_extract_all(string, pattern, simplify = FALSE)")
def str_extract_all(string: Value, pattern: Value, simplify: bool) -> Vector:
    """All the matches in each string, as a list."""
    return _ragged(
        each_match(string, pattern, lambda p, x: [m[0] for m in p.finditer(x)]), simplify
    )


@builtin("str_match(string, pattern)")
def str_match(string: Value, pattern: Value) -> Character:
    """A matrix of each string's first match, and of the bracketed groups in it."""
    width = _compiled(as_text(pattern).data[0], pattern).groups + 1
    found = each_match(string, pattern, lambda p, text: p.search(text))
    rows = [[match and match[i] for i in range(width)] for match in found]
    return Character.from_array(np.array(rows, object).reshape(-1, width))


@builtin("str_locate(string, pattern)")
def str_locate(string: Value, pattern: Value) -> Integer:
    """Where the first match in each string starts and ends."""
    return _locations(each_match(string, pattern, lambda p, text: p.search(text)))


@builtin("str_locate_all(string, pattern)")
def str_locate_all(string: Value, pattern: Value) -> List:
    """Where every match starts and ends, as a matrix for each string.

    Example:
        str_locate_all("banana", "an")
    """
    found = each_match(string, pattern, lambda p, text: list(p.finditer(text)))
    return List([_locations([None] if matches is None else matches) for matches in found])


def _locations(found: Sequence[Match[str] | None]) -> Integer:
    ends = Integer.of(x for m in found for x in ((m.start() + 1, m.end()) if m else (None, None)))
    return Integer.from_array(ends.data.reshape(-1, 2), None, ["start", "end"])


def _substitute(replacement: str | None | Function) -> Callable[[Match[str]], str]:
    if isinstance(replacement, Function):
        return lambda match: str(as_text(call(replacement, match[0])).data[0])

    def expand(match: Match[str]) -> str:
        def part(escaped: re.Match[str]) -> str:
            if escaped[1].isdigit() and int(escaped[1]) > match.re.groups:
                raise RError(f"The pattern has no group {escaped[1]}.")
            return match[int(escaped[1])] or "" if escaped[1].isdigit() else escaped[1]

        return re.sub(r"\\(.)", part, replacement or "")

    return expand


def _replaced(string: Value, pattern: Value, replacement: Value, count: int) -> Character:
    def with_one(texts: Value, patterns: Value, new: str | None | Function) -> list[str | None]:
        def replace(p: Pattern[str], text: str) -> str | None:
            return None if new is None and p.search(text) else p.sub(_substitute(new), text, count)

        return each_match(texts, patterns, replace)

    if isinstance(replacement, Function):
        return Character(with_one(string, pattern, replacement))
    if len(replacement) == 1:
        return Character(with_one(string, pattern, as_text(replacement).data[0]))
    vectors = [as_text(string), as_vector(pattern, "pattern"), as_text(replacement)]
    size = common_size(vectors)
    texts, patterns, news = (recycled(x, size, "replacement") for x in vectors)
    rows = (np.array([i]) for i in range(size))
    return Character(
        [with_one(take(texts, i), take(patterns, i), news.data[i[0]])[0] for i in rows]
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
    for old, new in zip(pattern.names, pattern.tolist(), strict=True):
        string = _replaced(
            string, Character([old], pattern.without("names").attrs), Character([new]), 0
        )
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


def split_at(pattern: Pattern[str], text: str, most: int = 0) -> Iterator[str]:
    """The pieces between the matches: at `most` so many, unless that is 0."""
    start = 0
    inside = (m for m in pattern.finditer(text) if m[0] or 0 < m.start() < len(text))
    for match in islice(inside, most - 1 if most else None):
        yield text[start : match.start()]
        start = match.end()
    yield text[start:]


def _split(string: Value, pattern: Value, n: float) -> list[list[str] | None]:
    most = int(n) if 0 < n < float("inf") else 0
    pattern = Character(["(?:)"]) if as_text(pattern).tolist() == [""] else pattern
    return each_match(string, pattern, lambda p, text: list(split_at(p, text, most)))


@builtin("str_split(string, pattern, n = Inf, simplify = FALSE)")
def str_split(string: Value, pattern: Value, n: float, simplify: bool) -> Vector:
    """Split each string at a pattern, giving a list, or with simplify = TRUE a matrix."""
    return _ragged(_split(string, pattern, n), simplify, int(n) if n < float("inf") else 0)


@builtin("str_split_fixed(string, pattern, n)")
def str_split_fixed(string: Value, pattern: Value, n: float) -> Vector:
    """Split each string into n pieces, giving a matrix."""
    return str_split(string, pattern, n, True)


@builtin("str_split_1(string, pattern)")
def str_split_1(string: str, pattern: Value) -> Value:
    """Split one string, giving a vector."""
    return str_split(Character([string]), pattern, float("inf"), False).item(0)


@builtin("str_split_i(string, pattern, i)")
def str_split_i(string: Value, pattern: Value, i: int) -> Character:
    """Split each string and keep piece i. A negative i counts from the end."""
    rows = _split(string, pattern, 0)
    return Character([row[i - (i > 0)] if row and abs(i) <= len(row) else None for row in rows])


@builtin('word(string, start = 1L, end = start, sep = " ")')
def word(string: Value, start: int, end: int, sep: Value) -> Character:
    """The words from `start` to `end` of each string. Negative numbers count from the end."""

    def words(pattern: Pattern[str], text: str) -> str | None:
        gaps = [(0, 0), *(match.span() for match in pattern.finditer(text)), (len(text), 0)]
        first, last = (i if i > 0 else len(gaps) + i for i in (start, end))
        return text[gaps[first - 1][1] : gaps[last][0]] if 0 < first <= last < len(gaps) else None

    return Character(each_match(string, sep, words))
