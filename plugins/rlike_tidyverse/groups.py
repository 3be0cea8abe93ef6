"""Which rows belong to which group."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from rlike.plugin.api import (
    NA_INTEGER,
    Array,
    AutomaticRowNames,
    Integer,
    List,
    RError,
    Value,
    Vector,
    group_rows,
    is_factor,
    levels_of,
    require_memory,
    row_count,
    stable_order,
)
from rlike_tidyverse.frames import Columns, Frame
from rlike_tidyverse.vectors import Sorter, concatenate, flat_keys, sort_order, take


class Grouping:
    """`codes` numbers each row's group from 0, and `keys` has a row for each group."""

    def __init__(self, codes: Array, count: int, keys: Columns) -> None:
        self.codes = codes
        self.count = count
        self.keys = keys

    @classmethod
    def of(cls, frame: Frame) -> Grouping:
        if frame.rowwise:
            return cls(np.arange(frame.size), frame.size, frame.pick(frame.groups))
        if frame.keep_empty and frame.groups:
            return _with_empty_groups(frame)
        return cls.by(frame, frame.groups, sort_order)

    @classmethod
    def by(cls, frame: Frame, names: Sequence[str], sort: Sorter | None = None) -> Grouping:
        """The groups in order of first appearance, or else sorted."""
        if not names:
            return cls(np.zeros(frame.size, np.int64), 1, {})
        columns = frame.pick(names)
        if sort and len(names) == 1 and (tallied := _tallied(names[0], columns[names[0]])):
            return tallied
        keys = flat_keys(list(columns.values()))
        codes, first = group_rows(keys)
        if sort:
            order = sort([take(key, first) for key in keys], False)
            codes, first = inverse(order)[codes], first[order]
        return cls(codes, len(first), {name: take(x, first) for name, x in columns.items()})

    @classmethod
    def crossed(cls, frame: Frame, names: Sequence[str]) -> Grouping:
        """A group for every combination of the columns' values and levels, sorted."""
        if not names:
            return cls.by(frame, names)
        parts = [_with_empty_groups(frame._replace(groups=(name,))) for name in names]
        shape = [part.count for part in parts]
        require_memory(math.prod(shape) * len(shape))
        places = np.indices(shape).reshape(len(shape), math.prod(shape))
        keys = {
            name: take(part.keys[name], rows)
            for name, part, rows in zip(names, parts, places, strict=True)
        }
        codes = np.ravel_multi_index([part.codes for part in parts], shape)
        return cls(np.asarray(codes), math.prod(shape), keys)

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.codes, minlength=self.count)

    @cached_property
    def order(self) -> Array:
        """The rows, group after group."""
        return stable_order(self.codes)

    @cached_property
    def slices(self) -> list[slice]:
        """Each group's stretch of `order`."""
        return [slice(*ends) for ends in pairwise([0, *np.cumsum(self.sizes).tolist()])]

    @cached_property
    def rows(self) -> list[Array]:
        return [self.order[part] for part in self.slices]

    @cached_property
    def places(self) -> Array:
        """Each row's position in its group, from 0."""
        return np.asarray(inverse(self.order) - (np.cumsum(self.sizes) - self.sizes)[self.codes])

    def split(self, column: Vector) -> list[Vector]:
        """Each group's part of a column."""
        if column.keeping("names", "dim"):
            return [take(column, rows) for rows in self.rows]
        data = column.data.take(self.order)
        return [column.like(data[part], column.attrs) for part in self.slices]

    def keys_at(self, groups: Array) -> Columns:
        return {name: take(key, groups) for name, key in self.keys.items()}


def _tallied(name: str, key: Vector) -> Grouping | None:
    """Sorted groups straight from a count, for a factor or a short range of whole numbers."""
    if not isinstance(key, Integer) or key.dim or len(key) == 0:
        return None
    low = int(key.data.min())
    if low == NA_INTEGER or int(key.data.max()) - low > len(key):
        return None
    offsets = key.data - low
    counts = np.bincount(offsets)
    present = np.flatnonzero(counts)
    codes = offsets if len(present) == len(counts) else (np.cumsum(counts > 0) - 1)[offsets]
    grouping = Grouping(
        codes, len(present), {name: Integer(present + low, key.without("names").attrs)}
    )
    grouping.sizes = counts[present]
    return grouping


def inverse(order: Array) -> Array:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def all_levels(factor: Vector) -> Vector:
    return Integer(np.arange(1, len(levels_of(factor)) + 1), factor.without("names").attrs)


def _with_empty_groups(frame: Frame) -> Grouping:
    """Each factor offers all its levels within every group formed so far."""
    known: Columns = {}
    count = 1
    for depth, name in enumerate(frame.groups, start=1):
        column = frame.columns[name]
        offered = all_levels(column) if is_factor(column) else take(column, np.arange(0))
        outer, inner = np.indices((count, len(offered))).reshape(2, -1)
        extra = {**{key: take(x, outer) for key, x in known.items()}, name: take(offered, inner)}
        padded = Frame.new({key: concatenate([frame.columns[key], x]) for key, x in extra.items()})
        grouping = Grouping.by(padded, frame.groups[:depth], sort_order)
        known, count = grouping.keys, grouping.count
    return Grouping(grouping.codes[: frame.size], count, known)


def pieces(frame: Frame, grouping: Grouping, names: Sequence[str]) -> list[Value]:
    """A tibble of these columns for each group."""
    columns = [grouping.split(column) for column in frame.pick(names).values()]
    attrs = Frame.new(frame.pick(names)).value().attrs
    return [
        List(parts, {**attrs, "row.names": AutomaticRowNames(size)})
        for size, *parts in zip(grouping.sizes.tolist(), *columns, strict=True)
    ]


def shared_codes(left: Iterable[Vector], right: Iterable[Vector]) -> tuple[Array, Array]:
    """A code for each row of two tables' key columns. Rows with equal keys share one."""
    pairs = list(zip(left, right, strict=True))
    if not pairs:
        raise RError("The tables have no columns to compare.")
    codes, size = group_rows(flat_keys([*map(concatenate, pairs)])).codes, row_count(pairs[0][0])
    return codes[:size], codes[size:]
