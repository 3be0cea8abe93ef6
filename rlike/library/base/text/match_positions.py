"""Where a pattern matches, and the text at those places."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, cycle
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.library.base.text.patterns import all_matches
from rlike.library.base.text.searching import OPTIONS, splice, user_pattern
from rlike.library.base.text.strings import as_text, each_string
from rlike.runtime import builtin
from rlike.values import (
    NULL,
    Array,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_integer,
    as_list,
    box,
)
from rlike.values.extraction import take

if TYPE_CHECKING:
    from regex import Match, Pattern

Place = tuple[int, int]
"""A start, counted from 1, and a length."""

_NOWHERE = (-1, -1)
_UNKNOWN = (Integer.na, Integer.na)


def _place(match: Match[str] | None, group: int = 0) -> Place:
    if match is None:
        return _NOWHERE
    start, end = match.span(group)
    return start + 1, end - start


def _columns(places: Sequence[Place]) -> tuple[Integer, Integer]:
    numbers = np.fromiter(chain.from_iterable(places), np.int64, 2 * len(places))
    return Integer(numbers[::2]), Integer(numbers[1::2])


def _positions(places: Sequence[Place], **extra: Value) -> Integer:
    starts, lengths = _columns(places)
    return Integer(starts.data, {"match.length": lengths, **extra})


class _Search(NamedTuple):
    pattern: Pattern[str]
    perl: bool
    units: dict[str, Value]
    """The attributes that say what the positions count. R gives them only for ASCII text."""

    def every(self, text: str) -> list[Match[str]]:
        return [m for m in all_matches(self.pattern, text) if m.start() < len(text) or not text]

    def captures(self, matches: Sequence[Match[str] | None]) -> dict[str, Value]:
        if not (self.perl and self.pattern.groups):
            return {}
        groups = range(1, self.pattern.groups + 1)
        named = {number: name for name, number in self.pattern.groupindex.items()}
        names = Character([named.get(group, "") for group in groups])
        starts, lengths = _columns([_place(match, group) for group in groups for match in matches])
        shape = {"dim": Integer([len(matches), len(groups)]), "dimnames": List([NULL, names])}
        return {
            "capture.start": starts.with_attrs(shape),
            "capture.length": lengths.with_attrs(shape),
            "capture.names": names,
        }


def _locator(name: str) -> Callable[[Callable[[_Search, Character], Vector]], None]:
    def declare(locate: Callable[[_Search, Character], Vector]) -> None:
        @builtin(f"{name}(pattern, text, {OPTIONS})", doc=locate.__doc__)
        def run(pattern: Value, text: Value, ignore_case: bool, perl: bool, fixed: bool) -> Vector:
            compiled, strings = user_pattern(pattern, ignore_case, perl, fixed), as_text(text)
            if compiled is None:
                raise RError("invalid 'pattern' argument")
            is_ascii = "".join(filter(None, [compiled.pattern, *strings.tolist()])).isascii()
            units = {"index.type": box("chars"), "useBytes": box(True)} if is_ascii else {}
            return locate(_Search(compiled, perl, units), strings)

    return declare


def _for_each(strings: Character, locate: Callable[[str], Integer]) -> List:
    return List(each_string(strings, locate, _positions([_UNKNOWN])))


@_locator("regexpr")
def _first_match(search: _Search, strings: Character) -> Vector:
    """Where the first match starts in each string, or -1."""
    find = search.pattern.search
    places = each_string(strings, lambda text: _place(find(text)), _UNKNOWN)
    matches = each_string(strings, find) if search.perl and search.pattern.groups else []
    return _positions(places, **search.units, **search.captures(matches))


@_locator("gregexpr")
def _every_match(search: _Search, strings: Character) -> Vector:
    """Where every match starts, for each string."""

    def locate(text: str) -> Integer:
        matches: Sequence[Match[str] | None] = search.every(text) or [None]
        return _positions(list(map(_place, matches)), **search.units, **search.captures(matches))

    return _for_each(strings, locate)


def _group_places(match: Match[str]) -> list[Place]:
    return [_place(match, group) for group in range(len(match.groups()) + 1)]


@_locator("regexec")
def _first_groups(search: _Search, strings: Character) -> Vector:
    """Where the first match and its bracketed groups start, for each string."""

    def locate(text: str) -> Integer:
        match = search.pattern.search(text)
        found = _positions(_group_places(match) if match else [_NOWHERE], **search.units)
        names = search.captures([match]).get("capture.names")
        if match and isinstance(names, Character) and any(names.data):
            return found.with_names(["", *names.tolist()])
        return found

    return _for_each(strings, locate)


@_locator("gregexec")
def _every_groups(search: _Search, strings: Character) -> Vector:
    """Where every match and its groups start: a matrix for each string, with a column a match."""

    def locate(text: str) -> Integer:
        matches = search.every(text)
        if not matches:
            return _positions([_NOWHERE], **search.units)
        starts, lengths = _columns([place for match in matches for place in _group_places(match)])
        shape = {"dim": Integer([search.pattern.groups + 1, len(matches)])}
        units = dict(reversed(search.units.items()))
        return starts.with_attrs({**shape, "match.length": lengths.with_attrs(shape), **units})

    return _for_each(strings, locate)


def _starts_and_lengths(positions: Value) -> tuple[Array, Array]:
    lengths = as_integer(positions.attr("match.length") or NULL)
    if len(lengths) != len(positions):
        raise RError("invalid match data", hint="'m' comes from regexpr, gregexpr or regexec.")
    return as_integer(positions).data, lengths.data


def _places_in(positions: Value) -> list[Place]:
    starts, lengths = _starts_and_lengths(positions)
    return list(zip(starts.tolist(), lengths.tolist(), strict=True))


def _check_paired(x: Character, m: Vector) -> None:
    if len(x) != len(m):
        raise RError("‘x’ and ‘m’ must have the same length")


def _matched_texts(x: Character, m: Vector) -> Character:
    """The one match in each string that has one."""
    _check_paired(x, m)
    starts, lengths = _starts_and_lengths(m)
    found = np.flatnonzero(starts > 0)
    texts, firsts = take(x, found), starts[found] - 1
    cuts = zip(texts.tolist(), firsts.tolist(), (firsts + lengths[found]).tolist(), strict=True)
    return Character([text and text[a:b] for text, a, b in cuts], texts.keeping("names"))


def _spans(x: Character, m: Vector) -> list[list[tuple[int, int]]]:
    """For each string, the matches as Python's slice bounds."""
    _check_paired(x, m)
    rows = map(_places_in, m.tolist()) if isinstance(m, List) else ([p] for p in _places_in(m))
    return [
        [(start - 1, start - 1 + length) for start, length in row] if row and row[0][0] > 0 else []
        for row in rows
    ]


def _gaps(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


@builtin("regmatches(x, m, invert = FALSE)")
def regmatches(x: Value, m: Vector, invert: Logical) -> Vector:
    """The text that regexpr, gregexpr or regexec found; with `invert`, the text around it."""
    strings = as_text(x)
    if not isinstance(m, List) and invert.tolist() == [False]:
        return _matched_texts(strings, m)
    rows = list(zip(strings.tolist(), _spans(strings, m), strict=True))
    if invert.is_true().any():
        rows = [(text, _gaps(text or "", spans)) for text, spans in rows]
    elif invert.has_na():
        rows = [(text, sorted(spans + _gaps(text or "", spans))) for text, spans in rows]
    pieces = [[text and text[start:end] for start, end in spans] for text, spans in rows]
    sources = m.tolist() if isinstance(m, List) else [NULL] * len(m)
    items = [
        Character(row, at.keeping("names", "dim")) for row, at in zip(pieces, sources, strict=True)
    ]
    return List(items, strings.keeping("names"))


@builtin("`regmatches<-`(x, m, invert = FALSE, value)")
def set_regmatches(x: Value, m: Vector, invert: bool, value: Vector) -> Character:
    """Replace the text that regexpr or gregexpr found."""
    strings = as_text(x)
    texts, rows = strings.tolist(), _spans(strings, m)
    if not len(value) and any(rows):
        raise RError("must have replacement values for matches")
    replacements = cycle(as_text(item).tolist() for item in as_list(value).tolist())
    for position, (text, spans) in enumerate(zip(texts, rows, strict=True)):
        new = next(replacements, []) if spans or invert or isinstance(m, List) else []
        if text is None or not (spans or invert):
            continue
        if not new:
            raise RError("must have replacement values for matches")
        if None in new:
            raise RError("missing replacement values are not allowed")
        edits = zip(_gaps(text, spans) if invert else spans, cycle(new))
        texts[position] = splice(text, [(*span, item) for span, item in edits])
    return Character(texts, strings.attrs)
