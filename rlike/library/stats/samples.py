"""Turning R's arguments into the arrays that statistics are computed from."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.library.base.numbers.reductions import precise_mean, precise_sum
from rlike.runtime import call
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    List,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    is_factor,
    is_frame,
    row_count,
    row_labels,
)
from rlike.values.frames import has_automatic_row_names


class Table(NamedTuple):
    """Numbers with one row an observation. A plain vector is one column."""

    data: Array
    rows: Character | None
    columns: Character | None
    is_vector: bool = False


def is_numeric(x: Value) -> bool:
    """Whether `x` holds numbers or logicals, and is not a factor."""
    return isinstance(x, Numeric) and not is_factor(x)


def numbers_of(x: Value, complaint: str) -> Array:
    """The elements as floats. Anything but numbers and logicals gets R's complaint."""
    if not is_numeric(x):
        raise RError(complaint, hint=why_not_numeric(x))
    return as_double(x).data


def without_na(data: Array) -> Array:
    missing = np.isnan(data)
    return data[~missing] if missing.any() else data


def table_of(x: Value, complaint: str) -> Table:
    """A vector, matrix or data frame of numbers."""
    if isinstance(x, List) and is_frame(x):
        return _frame_table(x, complaint)
    data = numbers_of(x, complaint)
    assert isinstance(x, Vector)
    if x.dim is None or len(x.dim) != 2:
        return Table(data[:, None], x.names_vector, None, is_vector=True)
    return Table(data.reshape(x.dim, order="F"), x.axis_labels(0), x.axis_labels(1))


def _frame_table(frame: List, complaint: str) -> Table:
    if not all(map(is_numeric, frame.data)):
        raise RError(complaint, hint=why_not_numeric(frame))
    if any("dim" in column.attrs for column in frame.data):
        return table_of(call("as.matrix", frame), complaint)
    data = np.empty((row_count(frame), len(frame)), order="F")
    for position, column in enumerate(frame.data):
        data[:, position] = as_double(column).data
    rows = None if has_automatic_row_names(frame) else row_labels(frame)
    return Table(data, rows, frame.names_vector)


def why_not_numeric(x: Value) -> str | None:
    """A hint for a student who passed something other than numbers."""
    if isinstance(x, List) and is_frame(x):
        others = [f"'{name}'" for name, column in x.items() if not is_numeric(column)]
        if not others:
            return "This is a whole data frame. Pick one column with $, or use sapply() for each."
        listed = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
        return f"Not numeric: {listed}. Keep the numeric columns with d[sapply(d, is.numeric)]."
    if is_factor(x):
        return "This is a factor, which holds categories. Count them with table()."
    if isinstance(x, Character) and len(x):
        return f'This is text, such as "{x.data[0]}". A column is written d$name, without quotes.'
    if x.type_name == "NULL":
        return "This is NULL, which is what d$name gives when d has no such column."
    return None


def variance(data: Array) -> float:
    if len(data) < 2 or np.isnan(data).any():
        return NA_REAL
    deviations = data - precise_mean(data)
    return precise_sum(deviations * deviations) / (len(data) - 1)


class Ranks(NamedTuple):
    ranks: Array
    """Counted from 1. Equal values share their mean rank."""
    ties: Array
    """How often each distinct value occurs, as floats."""

    @property
    def tied(self) -> bool:
        return len(self.ties) < len(self.ranks)

    @property
    def tie_correction(self) -> float:
        return float((self.ties**3 - self.ties).sum())


def midranks(data: Array) -> Ranks:
    _, codes, counts = np.unique(data, return_inverse=True, return_counts=True)
    return Ranks((counts.cumsum() - (counts - 1) / 2)[codes], counts.astype(float))
