"""Factors: integer codes, counted from 1, with `levels` and a class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.values.base import Value
from rlike.values.coercion import as_character
from rlike.values.errors import RError
from rlike.values.extraction import SHAPE, gather
from rlike.values.grouping import group
from rlike.values.ordering import sort_key
from rlike.values.vectors import NA_INTEGER, NULL, Array, Character, Integer, List, Names, Vector


def is_factor(value: Value) -> bool:
    return isinstance(value, Integer) and value.inherits("factor")


def is_text(value: Value) -> bool:
    """Strings or a factor: what a model or a plot takes for categories."""
    return isinstance(value, Character) or is_factor(value)


def make_factor(codes: Array, levels: Names | Character, *, ordered: bool = False) -> Integer:
    """Build a factor from codes counted from 0, where a negative code is NA."""
    labels = levels if isinstance(levels, Character) else Character(levels)
    factor = Integer.masked(codes + 1, codes < 0, {"levels": labels})
    return factor.with_class("ordered", "factor") if ordered else factor.with_class("factor")


def level_labels(factor: Value) -> Character:
    return as_character(factor.attr("levels") or NULL)


def levels_of(factor: Value) -> list[str]:
    return level_labels(factor).tolist()


def all_levels(factors: Sequence[Value]) -> list[str]:
    """The levels of all the factors, in order of appearance."""
    return list(dict.fromkeys(level for factor in factors for level in levels_of(factor)))


def codes_of(factor: Vector) -> Array:
    """The codes counted from 0, with -1 for NA."""
    return np.where(factor.data == NA_INTEGER, -1, factor.data - 1)


def level_counts(factor: Vector) -> Array:
    """How many elements have each level. NA is not counted."""
    return np.bincount(codes_of(factor) + 1, minlength=len(level_labels(factor)) + 1)[1:]


def unfactor(x: Vector) -> Vector:
    """A factor as its labels, keeping names and shape; anything else as it is."""
    if not is_factor(x):
        return x
    return Character(gather(level_labels(x), codes_of(x)), x.keeping(*SHAPE))


def as_factor(x: Vector) -> Integer:
    """As `as.factor` on a plain vector: the levels are the sorted values that occur."""
    if isinstance(x, Integer) and is_factor(x):
        return x
    if isinstance(x, List):
        raise RError("'x' must be atomic", hint="A factor is made from one column, such as d$x.")
    codes, first = group(x)
    distinct = x.like(x.data[first])
    order = np.argsort(sort_key(distinct), kind="stable")
    labels = as_character(distinct.like(distinct.data[order]))
    known = ~labels.is_na()  # NaN has a label, and so a level
    order, labels = order[known], Character(labels.data[known])
    merged = group(labels)  # doubles that differ beyond the 15th digit have one label
    level_of = np.full(len(first), -1)
    level_of[order] = merged.codes
    factor = make_factor(level_of[codes], Character(labels.data[merged.first]))
    return factor.with_attrs({**x.keeping("names"), **factor.attrs})


def drop_unused_levels(factor: Vector) -> Integer:
    levels, codes = np.array(levels_of(factor), object), codes_of(factor)
    used = level_counts(factor) > 0
    renumbered = np.append(np.cumsum(used), NA_INTEGER)
    attrs = {**factor.without("contrasts").attrs, "levels": Character(levels[used])}
    return Integer(renumbered[codes], attrs)
