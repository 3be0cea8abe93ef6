"""Combinations of several factors: the cells of a table, and `interaction`."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlike.library.base.factors import relabelled, to_factor
from rlike.runtime import Dots, builtin
from rlike.values import (
    Array,
    Character,
    Integer,
    List,
    RError,
    Value,
    Vector,
    codes_of,
    levels_of,
    make_factor,
)
from rlike.values.memory import STRING_BYTES, require_memory
from rlike.values.recycling import common_length, recycle


def cell_codes(factors: Sequence[Vector]) -> Array:
    """Each element's cell in the table of the factors, the first varying fastest; -1 for NA."""
    cells, stride = codes_of(factors[0]), len(levels_of(factors[0]))
    for factor in factors[1:]:
        codes = codes_of(factor)
        cells = np.where((cells < 0) | (codes < 0), -1, cells + stride * codes)
        stride *= len(levels_of(factor))
    return cells


def crossed(
    values: Sequence[Value], *, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> Integer:
    """As `interaction`: one factor with a level for each combination."""
    if not values:
        raise RError("No factors specified")
    factors = [to_factor(value) for value in values]
    length = common_length(*factors)
    result, *others = [f.like(recycle(f.data, length), f.keeping("levels")) for f in factors]
    for factor in others:  # two at a time, so that dropping keeps the levels few
        result = _cross([result, factor], drop, sep, lex_order)
    return result if others else _cross([result], drop, sep, lex_order)


def _cross(parts: Sequence[Vector], drop: bool, sep: str, lex_order: bool) -> Integer:
    cells = cell_codes(parts[::-1] if lex_order else parts)
    levels = [Character(levels_of(part)).spelled() for part in parts]
    shape = [len(each) for each in levels]
    if drop:
        kept = np.unique(cells[cells >= 0])
    else:
        require_memory(math.prod(shape), STRING_BYTES, hint="Add drop = TRUE.")
        kept = np.arange(math.prod(shape))
    places = np.unravel_index(kept, shape, order="C" if lex_order else "F") if len(kept) else []
    columns = [np.array(own, object)[at] for own, at in zip(levels, places, strict=False)]
    labels = Character([sep.join(row) for row in zip(*columns, strict=True)])
    codes = np.where(cells < 0, -1, np.searchsorted(kept, cells))
    return relabelled(make_factor(codes, labels), labels, labels)


@builtin('interaction(..., drop = FALSE, sep = ".", lex.order = FALSE)')
def interaction(dots: Dots, drop: bool, sep: str, lex_order: bool) -> Integer:
    """One factor with a level for each combination of several."""
    values = dots.values
    if len(values) == 1 and isinstance(values[0], List):
        values = values[0].tolist()
    return crossed(values, drop=drop, sep=sep, lex_order=lex_order)
