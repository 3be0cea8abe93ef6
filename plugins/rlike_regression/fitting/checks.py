"""What least squares needs of its data, with errors that name the column at fault."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array, Design, ModelFrame, RError, Solution, format_number


def require_rows(frame: ModelFrame) -> None:
    if frame.size == 0:
        hint = "No rows were given. Check the subset, or the condition that picked them."
        if frame.na_action is not None:
            hint = "Every row has a missing value in some variable. summary() counts them."
        raise RError("0 (non-NA) cases", hint=hint)


def require_finite(design: Design, frame: ModelFrame, y: Array) -> None:
    if not math.isfinite(design.x.sum()):
        for name, column in zip(design.columns, design.x.T, strict=True):
            _require_finite("x", name, column, frame)
    _require_finite("y", frame.response_name, y, frame)
    if frame.offset is not None:
        _require_finite("y", "The offset", frame.offset, frame)


def _require_finite(side: str, name: str, values: Array, frame: ModelFrame) -> None:
    finite = np.isfinite(values)
    if not finite.all():
        row = int(finite.argmin())
        hint = f"{name} is {format_number(values[row])} in row {frame.rows.data[row]}."
        if "log" in name and values[row] == -math.inf:
            hint += " The log of 0 is not a number that a model can use."
        raise RError(f"NA/NaN/Inf in '{side}'", hint=hint)


def require_full_rank(design: Design, solution: Solution) -> None:
    if solution.rank < len(design.columns):
        name = design.columns[int(np.isnan(solution.coefficients).argmax())]
        hint = f"{name} is a combination of the columns before it."
        raise RError("singular fit encountered", hint=hint)
