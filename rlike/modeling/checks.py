"""What a model needs of its data. Each check takes R's message, and adds a hint on the cause."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rlike.display import format_number
from rlike.display.wording import counted, listed
from rlike.modeling.frames import ModelFrame
from rlike.values import Array, Character, List, Numeric, RError, Value, is_factor


def require_rows(frame: ModelFrame, complaint: str = "0 (non-NA) cases") -> None:
    if frame.size == 0:
        hint = "No rows were given. Check the subset, or the condition that picked them."
        if frame.na_action is not None:
            hint = "Every row has a missing value in some variable. summary() counts them."
        raise RError(complaint, hint=hint)


def require_numbers(columns: Mapping[str, Value] | List, complaint: str) -> None:
    """Refuse text, factors and lists. TRUE and FALSE count as numbers."""
    others = [name for name, x in columns.items() if not isinstance(x, Numeric) or is_factor(x)]
    if others:
        verb = "is" if len(others) == 1 else "are"
        advice = "Leave text and factors out, or turn them into 0/1 columns."
        raise RError(complaint, hint=f"{listed(others)} {verb} not numeric. {advice}")


def require_finite(
    values: Array,
    names: Sequence[str] | None,
    complaint: str = "NA/NaN/Inf in 'x'",
    rows: Character | None = None,
) -> None:
    """Refuse NA, NaN and Inf in a matrix with these column names, or in one column."""
    with np.errstate(all="ignore"):
        if math.isfinite(values.sum()):  # the quick way to see that all is well
            return
    table = values.reshape(len(values), -1)
    faulty = np.flatnonzero(~np.isfinite(table).all(axis=0))
    if len(faulty):
        first, *others = (names[j] if names else f"column {j + 1}" for j in faulty.tolist())
        hint = _what_is_wrong(first, table[:, faulty[0]], rows)
        raise RError(complaint, hint=hint + (f" Check {listed(others)} too." if others else ""))


def _what_is_wrong(name: str, column: Array, rows: Character | None) -> str:
    if len(column) > 1 and np.isnan(column).all():
        return f"There are no numbers in {name}. scale() turns a constant column into NaN."
    row, *others = np.flatnonzero(~np.isfinite(column))
    place = f"row {rows.data[row] if rows else row + 1}"
    if others:
        place += f" and {counted(len(others), 'other')}"
    advice = "Drop such rows with na.omit(), or fill them in."
    if np.isinf(column[row]):
        advice = "The log of 0 and a division by 0 are not numbers that a model can use."
    return f"{name} is {format_number(column[row])} in {place}. {advice}"


def require_weights(weights: Array | None, size: int, complaint: str) -> None:
    """Case weights, if there are any: one for each row, none missing or negative, and not all 0."""
    if weights is None:
        return
    if len(weights) != size:
        hint = f"There are {counted(len(weights), 'weight')} for {counted(size, 'row')}."
        raise RError(complaint, hint=hint)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise RError(complaint, hint="Weights must be finite, and 0 or more.")
    if size and not weights.any():
        raise RError(complaint, hint="Every weight is 0, so no row counts.")
