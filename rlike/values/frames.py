"""Data frames: lists of equally long columns, with `row.names` and a class."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar, cast

import numpy as np

from rlike.values.base import NO_ATTRIBUTES, Value
from rlike.values.coercion import as_character
from rlike.values.distinct import unique_names
from rlike.values.extraction import SHAPE, gather, subset, take
from rlike.values.language import MISSING
from rlike.values.vectors import Array, Character, Integer, List, Numerals, Vector

V = TypeVar("V", bound=Value)

_LONGEST_CHAIN = 4


class AutomaticRowNames(Integer):
    """The row names 1 to n that nobody chose. `as.matrix` drops these and keeps any others."""

    __slots__ = ("count",)

    def __init__(self, count: int) -> None:
        self.count = count
        self.attrs = NO_ATTRIBUTES

    @property
    def data(self) -> Array:  # type: ignore[override]
        return np.arange(1, self.count + 1)

    def __len__(self) -> int:
        return self.count


class TakenRowNames(Character):
    """The row names of `d[rows, ]`, such as "3" and "3.1", spelled out on first use.

    A bootstrap takes repeated rows thousands of times, and never reads their names.
    """

    __slots__ = ("_source", "_text", "_where", "depth")

    def __init__(self, source: Vector, where: Array) -> None:
        self.depth: int = source.depth + 1 if isinstance(source, TakenRowNames) else 1
        if self.depth > _LONGEST_CHAIN:  # or a loop would keep every step's positions alive
            source, self.depth = Character(source.data), 1
        self._source, self._where = source, where.copy()
        self._text: Array | None = None
        self.attrs = NO_ATTRIBUTES

    @property
    def data(self) -> Array:  # type: ignore[override]
        if self._text is None:
            taken = as_character(self._source.like(gather(self._source, self._where)))
            self._text = np.array(unique_names(taken.spelled()), object)
        return self._text

    def __len__(self) -> int:
        return len(self._where)


def is_frame(value: Value) -> bool:
    return isinstance(value, List) and value.inherits("data.frame")


def make_frame(
    columns: Mapping[str, Value] | Iterable[tuple[str, Value]], row_names: Vector | None = None
) -> List:
    """Build a data frame from columns that already have one length."""
    pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
    if row_names is None:
        row_names = AutomaticRowNames(row_count(pairs[0][1]) if pairs else 0)
    attrs = {
        "names": Character([name for name, _ in pairs]),
        "class": Character(["data.frame"]),
        "row.names": row_names,
    }
    return List([column for _, column in pairs], attrs)


def row_count(value: Value) -> int:
    """As `NROW`: the rows of a frame or matrix, or else the length."""
    if is_frame(value):
        return len(row_names(value))
    return value.dim[0] if isinstance(value, Vector) and value.dim else len(value)


def row_names(frame: Value) -> Vector:
    """The row names as stored: an Integer or a Character."""
    return cast(Vector, frame.attr("row.names") or AutomaticRowNames(0))


def row_labels(frame: Value) -> Character:
    """The row names as text, which for numbers costs nothing until it is read."""
    stored = row_names(frame)
    return Numerals(stored.data) if isinstance(stored, Integer) else as_character(stored)


def has_automatic_row_names(frame: Value) -> bool:
    return isinstance(row_names(frame), AutomaticRowNames)


def with_automatic_row_names(frame: List) -> List:
    """The frame with its rows numbered afresh."""
    return frame.with_attr("row.names", AutomaticRowNames(row_count(frame)))


def columns_of(frame: Value) -> list[Vector]:
    return cast("list[Vector]", cast(List, frame).data.tolist())


def column_names(frame: List) -> list[str]:
    """A name for every column, even of a frame whose names are NA or have been removed."""
    return frame.names_vector.spelled() if frame.names_vector else [""] * len(frame)


def column_labels(name: str, column: Vector) -> list[str]:
    """The name of a frame's column, or several names if the column is itself a matrix."""
    width = column.array.shape[1] if column.is_matrix else 1
    own = column.axis_labels(1) if width > 1 else None
    suffixes = own.tolist() if own else range(1, width + 1)
    return [name] if width == 1 else [f"{name}.{suffix}" for suffix in suffixes]


def take_rows(value: V, positions: Array) -> V:
    """The rows of a frame or matrix, or the elements of a vector, at positions counted from 0.

    A position that is negative or past the end gives a row of NA.
    """
    if not isinstance(value, Vector):
        return value
    inside = len(positions) == 0 or positions.min() >= 0 and positions.max() < row_count(value)
    return cast(V, _rows(value, positions, bool(inside)))


def _rows(x: Vector, where: Array, inside: bool) -> Vector:
    attrs = x.attrs
    if "row.names" in attrs and is_frame(x):
        columns = [_rows(column, where, inside) for column in columns_of(x)]
        return List(columns, {**attrs, "row.names": _row_names_at(row_names(x), where, inside)})
    if "dim" not in attrs:
        if not inside or "names" in attrs:
            return take(x, where)
        return x.like(x.data.take(where), attrs if "class" in attrs else NO_ATTRIBUTES)
    rows = Integer.masked(where + 1, (where < 0) | (where >= row_count(x)))
    block = cast(Vector, subset(x, [rows, *[MISSING] * (len(attrs["dim"]) - 1)], drop=False))
    return block.with_attrs({**block.attrs, **x.without(*SHAPE).attrs}) if x.classes else block


def _row_names_at(names: Vector, where: Array, inside: bool) -> Vector:
    if not inside or not isinstance(names, Integer) or _has_repeats(where, len(names)):
        return TakenRowNames(names, where)
    return Integer(where + 1 if isinstance(names, AutomaticRowNames) else names.data.take(where))


def _has_repeats(where: Array, count: int) -> bool:
    if len(where) < 64:
        return len(set(where.tolist())) < len(where)
    seen = np.zeros(count, bool)
    seen[where] = True
    return bool(np.count_nonzero(seen) < len(where))
