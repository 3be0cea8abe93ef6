"""Data frames: lists of equally long columns, with `row.names` and a class."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import cast

import numpy as np

from rlike.values.base import NO_ATTRIBUTES, Value
from rlike.values.coercion import as_character
from rlike.values.vectors import Array, Character, Integer, List, Numerals, Vector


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
