"""What stringr's functions share: kinds of pattern, and applying one to each string."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_text,
    builtin,
    compile_pattern,
    each_string,
    literal_text,
    require_memory,
)
from rlike_tidyverse.vectors import common_size, recycled

if TYPE_CHECKING:
    from regex import Pattern

T = TypeVar("T")
V = TypeVar("V", bound=Vector)
Cutter = Callable[["Pattern[str]"], Callable[[str], list[str]]]
"""Makes of a pattern what gives the pieces of one string."""


def _declare_modifier(name: str, doc: str) -> None:
    @builtin(f"{name}(pattern, ignore_case = FALSE)", doc=doc)
    def modifier(pattern: Character, ignore_case: bool) -> Character:
        marked = pattern.with_attr("ignore_case", Logical([True]) if ignore_case else None)
        return marked.with_class(f"stringr_{name}", "stringr_pattern", "character")


_declare_modifier("fixed", "A pattern to be matched just as it is written.")
_declare_modifier("regex", "A regular expression, perhaps with ignore_case = TRUE.")


def compiled(text: str, kind: Value) -> Pattern[str]:
    """`kind` is the argument that the text came from, which may be marked as `fixed`."""
    text = re.escape(text) if kind.inherits("stringr_fixed") else text or "(?s)."
    return compile_pattern(text, perl=True, unicode=True, ignore_case="ignore_case" in kind.attrs)


def each_match(
    string: Value, pattern: Value, prepare: Callable[..., Callable[[str], T]], *settings: Character
) -> list[T | None]:
    """Apply to each string what `prepare` makes of its pattern and settings. NA gives None."""
    if isinstance(pattern, List):
        raise RError("`pattern` must be a character vector, not a list.")

    @cache
    def action(text: str | None, *others: str | None) -> Callable[[str], T | None]:
        return (lambda _: None) if text is None else prepare(compiled(text, pattern), *others)

    texts, others = as_text(string), [as_text(pattern), *settings]
    if all(len(x) == 1 for x in others):
        return each_string(texts, action(*(x.data[0] for x in others)))
    rows = side_by_side(texts, *others)
    return [None if text is None else action(*rest)(text) for text, *rest in rows]


def named_like(string: Value, result: V) -> V:
    names = string.names_vector if isinstance(string, Vector) else None
    return result.with_names(names) if names and len(names) == len(result) else result


def splitter(pattern: Pattern[str], most: int = 0) -> Callable[[str], list[str]]:
    """What gives the pieces between the matches: at `most` so many, unless that is 0."""
    if literal := literal_text(pattern):
        return lambda text: text.split(literal, most - 1)

    def split(text: str) -> list[str]:
        inside = (m.span() for m in pattern.finditer(text) if m[0] or 0 < m.start() < len(text))
        gaps = [(0, 0), *islice(inside, most - 1 if most else None), (len(text), 0)]
        return [text[start:end] for (_, start), (end, _) in pairwise(gaps)]

    return split


def as_grid(rows: Sequence[Sequence[str | None]], width: int, filler: str | None = None) -> Array:
    """The first `width` pieces of each row, with `filler` after those of a short one."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    cells = np.fromiter(chain(chain.from_iterable(rows), [filler]), object)
    require_memory(len(rows) * width)
    places = (np.cumsum(lengths) - lengths)[:, None] + np.arange(width)
    return cells[np.where(np.arange(width) < lengths[:, None], places, -1)]


def ragged(
    string: Value, pattern: Value, prepare: Cutter, simplify: bool, width: int = 0
) -> Vector:
    """Each string's pieces as a list, or as a matrix that is at least so wide."""

    def as_vectors(compiled: Pattern[str]) -> Callable[[str], Character]:
        cut = prepare(compiled)  # a million lists, if kept, would busy the garbage collector
        return lambda text: Character(cut(text))

    if not simplify:
        missing, vectors = Character.all_na(1), each_match(string, pattern, as_vectors)
        return named_like(string, List([missing if x is None else x for x in vectors]))
    rows = each_match(string, pattern, prepare)
    pieces: list[Sequence[str | None]] = [[None] if row is None else row for row in rows]
    width = max(width, max(map(len, pieces), default=0))
    return Character.from_array(as_grid(pieces, width, ""))


def side_by_side(*vectors: Vector) -> Iterator[tuple[Any, ...]]:
    """The vectors' elements side by side, with a single one repeated for all."""
    flat = [x.bare() for x in vectors]
    size = common_size(flat)
    return zip(*(recycled(x, size, f"..{i}").tolist() for i, x in enumerate(flat, 1)), strict=True)
