"""The first and last parts of a vector or matrix."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.base.arrays.matrices import shape_of
from rlike.library.base.elements import length_of, pick, pick_along
from rlike.runtime import builtin, call
from rlike.values import (
    Array,
    Character,
    Function,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
)


def end_positions(n: Value, shape: tuple[int, ...], *, last: bool) -> list[Array | None]:
    """The positions along each axis that `head` or `tail` keeps; None keeps the whole axis."""
    if not isinstance(n, Numeric):
        raise RError("invalid 'n' - must be numeric, possibly NA.")
    if n.is_na().all():
        raise RError("invalid 'n' - must contain at least one non-missing element, got none.")
    if len(n) > len(shape):
        raise RError(
            f"invalid 'n' - must have length one when dim(x) is NULL, got {len(n)}"
            if len(shape) == 1
            else f"invalid 'n' - length(n) must be <= length(dim(x)), got {len(n)} > {len(shape)}"
        )
    axes: list[Array | None] = [None] * len(shape)
    for axis, (wanted, extent) in enumerate(zip(as_double(n).tolist(), shape, strict=False)):
        if not math.isnan(wanted):
            count = int(max(extent + wanted, 0) if wanted < 0 else min(wanted, extent))
            axes[axis] = np.arange(extent - count, extent) if last else np.arange(count)
    return axes


def _end(x: Value, n: Value, *, last: bool, numbered: bool = False) -> Value:
    if isinstance(x, Function):
        return _end(call("noquote", call("deparse", x)), n, last=last)
    shape = shape_of(x)
    axes = end_positions(n, shape or (length_of(x),), last=last)
    if not shape:
        assert axes[0] is not None
        return pick(x, axes[0])
    part = pick_along(x, axes)
    return (
        _numbered(part, axes) if numbered and len(shape) > 1 and isinstance(part, Vector) else part
    )


def _numbered(part: Vector, axes: list[Array | None]) -> Vector:
    """Label unnamed rows and columns with the numbers that they had in the whole."""
    if part.dim is None:
        return part
    labels = [part.axis_labels(axis) for axis in range(len(axes))]
    for axis, where in enumerate(axes):
        if labels[axis] is None and where is not None and len(where):
            form = "[{},]" if axis == 0 else "[,{}]" if axis == 1 else "{}"
            width = len(form.format(where[-1] + 1)) if axis == 0 else 0
            labels[axis] = Character([form.format(i + 1).rjust(width) for i in where])
    return part.with_dimnames(*labels, axes=part.dimnames and part.dimnames.names)


@builtin("head(x, n = 6L, ...)", generic=True)
def head(x: Value, n: Value) -> Value:
    """The first n elements or rows. A negative n leaves out the last ones."""
    return _end(x, n, last=False)


@builtin("tail(x, n = 6L, keepnums = TRUE, ...)", generic=True)
def tail(x: Value, n: Value, keepnums: bool) -> Value:
    """The last n elements or rows. A negative n leaves out the first ones."""
    return _end(x, n, last=True, numbered=keepnums)
