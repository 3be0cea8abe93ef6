"""Looking values up, finding repeats, and treating vectors as sets."""

from __future__ import annotations

import numpy as np

from rlike.library.base.selection import pick, pick_along, without_foreign_class
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Mask,
    RError,
    Value,
    Vector,
    as_character,
    axis_count,
    is_text,
    unfactor,
)
from rlike.values.deparse import deparse_line
from rlike.values.environment import Raw
from rlike.values.extraction import take
from rlike.values.grouping import group_rows, match


def _comparable(x: Value, other: Value) -> Vector:
    if not isinstance(x, Vector):
        raise RError("'match' requires vector arguments")
    if x.inherits("POSIXlt"):
        return _comparable(call("as.POSIXct", x), other)
    if x.inherits("Date") and is_text(other):
        return as_character(call("as.character", x))
    return unfactor(x)


def positions_in(x: Value, table: Value) -> Array:
    """Each element's first position in the table, from 0, or -1. Factors go by their labels."""
    x, table = _comparable(x, table), _comparable(table, x)
    return match(x, table) if len(x) and len(table) else np.full(len(x), -1)


def _excluded(x: Value, incomparables: Value) -> Mask:
    switched_off = isinstance(incomparables, Logical) and incomparables.tolist() == [False]
    return positions_in(x, NULL if switched_off else incomparables) >= 0


def _or_else(where: Array, nomatch: Integer) -> Integer:
    return Integer(np.where(where < 0, nomatch.data[0] if len(nomatch) else Integer.na, where + 1))


@builtin("match(x, table, nomatch = NA_integer_, incomparables = NULL)")
def match_(x: Value, table: Value, nomatch: Integer, incomparables: Value) -> Integer:
    """Where each element of x first appears in the table."""
    return _or_else(np.where(_excluded(x, incomparables), -1, positions_in(x, table)), nomatch)


def _is_one_in(x: Raw, table: Raw) -> bool | None:
    if not isinstance(table, Vector) or "class" in table.attrs:
        return None
    if isinstance(x, str) and isinstance(table, Character):
        return x in table.tolist()
    if isinstance(x, int | float) and isinstance(table, Integer | Double) and x > Integer.na:
        return x in table.data
    return None


@builtin("`%in%`(x, table)", pair_shortcut=_is_one_in)
def is_in(x: Value, table: Value) -> Logical:
    """Whether each element of x is among the values of the table."""
    return Logical(positions_in(x, table) >= 0)


@builtin("is.element(el, set)")
def is_element(el: Value, set_: Value) -> Logical:
    """The same as `el %in% set`."""
    return is_in(el, set_)


def _starting_with(text: str, candidates: list[str | None]) -> list[int]:
    return [i for i, full in enumerate(candidates) if full is not None and full.startswith(text)]


@builtin("pmatch(x, table, nomatch = NA_integer_, duplicates.ok = FALSE)")
def partial_match(x: Character, table: Character, nomatch: Integer, duplicates_ok: bool) -> Integer:
    """Match abbreviations. One that fits several entries matches none."""
    free, where = table.tolist(), np.full(len(x), -1)
    for exact in (True, False):
        for i, text in enumerate(x.tolist()):
            if not text or where[i] >= 0:
                continue
            fits = (
                [free.index(text)] if text in free else [] if exact else _starting_with(text, free)
            )
            if len(fits) == 1:
                where[i] = fits[0]
                if not duplicates_ok:
                    free[fits[0]] = None
    return _or_else(where, nomatch)


@builtin("charmatch(x, table, nomatch = NA_integer_)")
def char_match(x: Character, table: Character, nomatch: Integer) -> Integer:
    """Match abbreviations. One that fits several entries gives 0."""
    entries, result = table.tolist(), _or_else(np.full(len(x), -1), nomatch).data
    for i, text in enumerate(x.tolist()):
        fits = _starting_with("NA" if text is None else text, entries)
        fits = [k for k in fits if entries[k] == text] or fits
        if fits:
            result[i] = fits[0] + 1 if len(fits) == 1 else 0
    return Integer(result)


def repeats(columns: list[Vector], from_last: bool = False) -> Mask:
    """Which rows equal an earlier one, or with `from_last` a later one."""
    step = -1 if from_last else 1
    repeated = np.ones(len(columns[0]), bool)
    if len(repeated):
        repeated[group_rows([x.like(x.data[::step].copy()) for x in columns]).first] = False
    return repeated[::step]


def _identities(x: Vector) -> Vector:
    """A vector whose elements are equal where x's are identical: list(1, 1L) has no repeat."""
    if x.inherits("POSIXlt"):
        return _comparable(x, x)
    return Character(list(map(deparse_line, x.data))) if isinstance(x, List) else x


def _repeated(x: Value, incomparables: Value, from_last: bool, margin: int, name: str) -> Mask:
    """Which elements are repeats; for a matrix, which rows or columns."""
    if not isinstance(x, Vector):
        raise RError(f"{name}() applies only to vectors")
    if axis_count(x) < 2:
        return repeats([_identities(x)], from_last) & ~_excluded(x, incomparables)
    if not 1 <= margin <= x.array.ndim:
        raise RError(f"MARGIN = {margin} is invalid for dim = {', '.join(map(str, x.array.shape))}")
    slices = np.moveaxis(x.array, margin - 1, -1)
    if len(x) == 0:
        return np.zeros(slices.shape[-1], bool)
    return repeats([x.like(cells) for cells in slices.reshape(-1, slices.shape[-1])], from_last)


_REPEATS = "(x, incomparables = FALSE, fromLast = FALSE, MARGIN = 1, ...)"


@builtin(f"duplicated{_REPEATS}", generic=True)
def duplicated(x: Value, incomparables: Value, from_last: bool, margin: int) -> Logical:
    """Which elements, or rows, have appeared before."""
    flags = Logical(_repeated(x, incomparables, from_last, margin, "duplicated"))
    if isinstance(x, Vector) and axis_count(x) >= 2:
        return Logical.from_array(flags.data, x.axis_labels(margin - 1))
    return flags


@builtin(f"anyDuplicated{_REPEATS}", generic=True)
def any_duplicated(x: Value, incomparables: Value, from_last: bool, margin: int) -> int:
    """The position of the first repeat, or 0 if there is none."""
    where = np.flatnonzero(_repeated(x, incomparables, from_last, margin, "anyDuplicated"))
    return int(where[-1 if from_last else 0]) + 1 if len(where) else 0


@builtin(f"unique{_REPEATS}", generic=True)
def unique(x: Value, incomparables: Value, from_last: bool, margin: int) -> Value:
    """The distinct elements, or rows, in order of first appearance."""
    kept = np.flatnonzero(~_repeated(x, incomparables, from_last, margin, "unique"))
    axes = axis_count(x)
    if axes >= 2:
        return pick_along(x, [kept if axis == margin - 1 else None for axis in range(axes)])
    if x.inherits("POSIXlt"):
        return pick(x, kept)
    assert isinstance(x, Vector)
    return take(without_foreign_class(x).without("names"), kept)


def _as_sets(x: Value, y: Value) -> tuple[Value, Value]:
    """Two vectors of one class keep it; any others become plain."""
    if x.classes and x.classes == y.classes and not isinstance(x, List) and "dim" not in x.attrs:
        return x, y
    return call("as.vector", x), call("as.vector", y)


@builtin("union(x, y)")
def union(x: Value, y: Value) -> Value:
    """The values that are in either vector."""
    return call("unique", call("c", *_as_sets(x, y)))


@builtin("intersect(x, y)")
def intersect(x: Value, y: Value) -> Value:
    """The values that are in both vectors."""
    if x is NULL or y is NULL:
        return NULL
    x, y = _as_sets(x, y)
    shared = pick(x, np.flatnonzero(positions_in(x, y) >= 0))
    return call("unique", call("c", shared, pick(y, np.arange(0))))


@builtin("setdiff(x, y)")
def set_difference(x: Value, y: Value) -> Value:
    """The values of x that are not in y."""
    x, y = _as_sets(x, y)
    return call("unique", pick(x, np.flatnonzero(positions_in(x, y) < 0)))


@builtin("setequal(x, y)")
def set_equal(x: Value, y: Value) -> bool:
    """Whether two vectors hold the same values, in whatever order."""
    return bool((positions_in(x, y) >= 0).all() and (positions_in(y, x) >= 0).all())
