"""Looking values up, and treating vectors as sets."""

from __future__ import annotations

import numpy as np

from rlike.library.base.elements import as_atomic, pick
from rlike.library.base.predicates import is_false
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    is_text,
    unfactor,
)
from rlike.values.environment import Raw
from rlike.values.grouping import match


def _comparable(x: Value, other: Value) -> Vector:
    x = as_atomic(x)
    if not isinstance(x, Vector):
        raise RError("'match' requires vector arguments")
    if x.inherits("Date") and is_text(other):
        return as_character(call("as.character", x))
    return unfactor(x)


def positions_in(x: Value, table: Value) -> Array:
    """Each element's first position in the table, from 0, or -1. Factors go by their labels."""
    x, table = _comparable(x, table), _comparable(table, x)
    return match(x, table) if len(x) and len(table) else np.full(len(x), -1)


def is_switched_off(incomparables: Value) -> bool:
    """NULL and FALSE both say that every value can be compared."""
    return incomparables is NULL or is_false(incomparables)


def _or_else(where: Array, nomatch: Integer) -> Integer:
    return Integer(np.where(where < 0, nomatch.data[0] if len(nomatch) else Integer.na, where + 1))


@builtin("match(x, table, nomatch = NA_integer_, incomparables = NULL)")
def match_(x: Value, table: Value, nomatch: Integer, incomparables: Value) -> Integer:
    """Where each element of x first appears in the table."""
    where = positions_in(x, table)
    if not is_switched_off(incomparables):
        where[positions_in(x, incomparables) >= 0] = -1
    return _or_else(where, nomatch)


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
            if text in free:
                fits = [free.index(text)]
            else:
                fits = [] if exact else _starting_with(text, free)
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
