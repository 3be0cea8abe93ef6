"""The rows of a frame, matrix or vector that have missing values."""

from __future__ import annotations

import numpy as np

from rlike.values.base import Value
from rlike.values.extraction import take
from rlike.values.frames import columns_of, is_frame, row_count, row_labels, take_rows
from rlike.values.vectors import Atomic, Double, Integer, Mask, Vector


def incomplete_rows(x: Value) -> Mask:
    """Which rows have an NA. A column that is a list counts as complete."""
    if isinstance(x, Atomic) and "dim" not in x.attrs:
        return x.is_na()
    rows = row_count(x)
    if isinstance(x, Atomic) and rows:
        return np.asarray(x.is_na().reshape(-1, rows).any(axis=0))
    incomplete = np.zeros(rows, bool)
    for column in columns_of(x) if is_frame(x) else ():
        incomplete |= incomplete_rows(column)
    return incomplete


def without_incomplete_rows(x: Vector, how: str = "omit") -> Vector:
    """As `na.omit`. The attribute `na.action`, of class `how`, records the dropped rows."""
    incomplete = incomplete_rows(x)
    if not incomplete.any():
        return x
    dropped = np.flatnonzero(incomplete)
    labels = row_labels(x) if is_frame(x) else x.axis_labels(0) if x.dim else x.names_vector
    record = take(Integer(np.arange(1, len(incomplete) + 1)).with_names(labels), dropped)
    if x.is_matrix:  # R lists a matrix's rows as it meets their NAs, column by column
        met = np.argsort(
            x.is_na().reshape(x.array.shape, order="F")[dropped].argmax(1), kind="stable"
        )
        record = take(record, met)
    kept = take_rows(x, np.flatnonzero(~incomplete))
    numbers = Double(record.data, record.attrs) if x.is_matrix else record
    return kept.with_attr("na.action", numbers.with_class(how))
