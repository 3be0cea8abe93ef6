"""Splitting data into groups, and putting the groups back together."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from rlike.library.base.crossing import crossed
from rlike.library.base.elements import length_of, pick
from rlike.library.base.factors import to_factor
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.making import to_frame
from rlike.library.base.frames.replacement import put_rows
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Character,
    Integer,
    List,
    RError,
    Value,
    Vector,
    box,
    codes_of,
    is_frame,
    levels_of,
    row_count,
    warn,
)
from rlike.values.combining import combine
from rlike.values.extraction import element, subsettable
from rlike.values.factors import drop_unused_levels
from rlike.values.frames import row_names, take_rows
from rlike.values.ordering import positions_by_group
from rlike.values.recycling import recycle


def grouping_values(by: Value, data: Value) -> List:
    """What to group by, which may be one vector, a list of them or a formula on the data."""
    if by.inherits("formula"):
        from rlike.modeling import model_frame

        return List.named(model_frame(by, data, na_action="na.pass", drop_unused=False).columns)
    return by if isinstance(by, List) and not by.inherits("POSIXlt") else List([by])


def split_size(x: Value) -> int:
    """How many things there are to divide: a frame's rows, or else the elements."""
    return row_count(x) if is_frame(x) else length_of(x)


def split_positions(
    x: Value, f: Value, drop: bool, sep: str = ".", lex_order: bool = False
) -> tuple[list[Array], Character]:
    """The positions in each group, and the groups' names."""
    by = grouping_values(f, x).tolist()
    if len(by) == 1:
        factor = to_factor(by[0])
    else:
        factor = crossed(by, drop=drop, sep=sep, lex_order=lex_order)
    factor, size = drop_unused_levels(factor) if drop else factor, split_size(x)
    if size and len(factor) == 0:
        hint = "The grouping variable is empty. Check the spelling of its column."
        raise RError("group length is 0 but data length > 0", hint=hint)
    if len(factor) and size % len(factor):
        warn("data length is not a multiple of split variable")
    levels = levels_of(factor)
    return positions_by_group(recycle(codes_of(factor), size), len(levels)), Character(levels)


_SPLIT = '(x, f, drop = FALSE, sep = ".", lex.order = FALSE, ...)'


@builtin(f"split{_SPLIT}", generic=True)
def split(x: Vector, f: Value, drop: bool, sep: str, lex_order: bool) -> List:
    """Divide a vector, or a data frame's rows, into a list of groups."""
    if is_frame(x):  # called by name, split.default divides the columns
        groups, names = split_positions(x.bare(), f, drop, sep, lex_order)
        return List([call("[", x, Integer(where + 1)) for where in groups]).with_names(names)
    groups, names = split_positions(x, f, drop, sep, lex_order)
    flat = x.without("dim", "dimnames", "class").with_names(x.names_vector) if x.dim else x
    return List([pick(flat, where) for where in groups]).with_names(names)


@builtin(f"split.data.frame{_SPLIT}")
def split_rows(x: Vector, f: Value, drop: bool, sep: str, lex_order: bool) -> List:
    """Divide the rows into a list of groups."""
    groups, names = split_positions(x if is_frame(x) else to_frame(x), f, drop, sep, lex_order)
    return List([class_last(take_rows(x, where)) for where in groups]).with_names(names)


def reassembled(x: Vector, groups: Sequence[Array], parts: Sequence[Value]) -> Vector:
    """x with each group's positions holding that group's part."""
    if groups and not parts:
        raise RError("subscript out of bounds")
    pairs = [(at, subsettable(part)) for at, part in zip(groups, cycle(parts)) if len(at)]
    if pairs and not x.classes and all(len(part) in (1, len(at)) for at, part in pairs):
        # One assignment for all the groups, since each copies the whole vector.
        filled = [part.like(recycle(part.data, len(at))) for at, part in pairs]
        pairs = [(np.concatenate([at for at, _ in pairs]), combine(filled))]
    for at, part in pairs:
        if is_frame(x):
            x = put_rows(x, at, part)
        else:
            x = subsettable(call("[<-", x, Integer(at + 1), value=part))
    return x


@builtin("`split<-`(x, f, drop = FALSE, ..., value)", generic=True)
def set_split(x: Vector, f: Value, drop: bool, value: List) -> Vector:
    """Replace each group's elements or rows."""
    return reassembled(x, split_positions(x, f, drop)[0], value.tolist())


@builtin("unsplit(value, f, drop = FALSE)")
def unsplit(value: List, f: Value, drop: bool) -> Vector:
    """Put the groups that `split` made back in their original order."""
    first = subsettable(element(value, [box(1)]))
    size = len(element(grouping_values(f, NULL), [box(1)]))
    blank = take_rows(first if is_frame(first) else first.without("names"), np.full(size, -1))
    groups = split_positions(blank, f, drop)[0]
    whole = reassembled(blank, groups, value.tolist())
    if not is_frame(first):
        return whole
    stored = [row_names(part) for part in value.tolist()]
    labels = reassembled(Integer.all_na(row_count(whole)), groups, stored)
    return subsettable(call("row.names<-", whole, value=labels))
