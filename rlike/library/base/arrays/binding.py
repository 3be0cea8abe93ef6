"""Joining vectors and matrices side by side, or one above the other."""

from __future__ import annotations

from itertools import chain

import numpy as np

from rlike.runtime import Context, LazyDots, builtin
from rlike.runtime.dispatch import find_method
from rlike.values import (
    NULL,
    Array,
    Character,
    RError,
    Symbol,
    Value,
    Vector,
    box,
    coerce,
    common_kind,
    warn,
)
from rlike.values.deparse import deparse
from rlike.values.recycling import recycle

_SIDES = ("rows", "columns")


def argument_labels(dots: LazyDots, deparse_level: int) -> list[str]:
    """Each argument's name; or else at level 1 its variable, and at level 2 any code."""

    def written(expr: Value) -> str:
        if isinstance(expr, Symbol) and deparse_level >= 1:
            return expr.name
        return deparse(expr)[0] if deparse_level == 2 else ""

    return [name or written(promise.expr) for name, promise in dots.items()]


def _shared_extent(parts: list[Vector], across: int) -> int:
    """How many rows `cbind` gives, or how many columns `rbind` does."""
    extents = [(n, x.array.shape[across]) for n, x in enumerate(parts, start=1) if x.is_matrix]
    for number, extent in extents:
        if extent != extents[0][1]:
            raise RError(
                f"number of {_SIDES[across]} of matrices must match (see arg {number})",
                hint=f"One has {extents[0][1]} {_SIDES[across]} and another has {extent}.",
            )
    shared: int = extents[0][1] if extents else max(map(len, parts))
    for number, x in enumerate(parts, start=1):
        if not x.is_matrix and len(x) and (shared % len(x) or len(x) > shared):
            warn(
                f"number of {_SIDES[across]} of result is not a multiple of vector length"
                f" (arg {number})"
            )
            break
    return shared


def _shared_labels(parts: list[Vector], across: int, extent: int) -> Character | None:
    of_matrices = (x.axis_labels(across) for x in parts if "dimnames" in x.attrs and x.is_matrix)
    of_vectors = (x.names_vector for x in parts if x.attrs and len(x) == extent and not x.is_matrix)
    return next(filter(None, chain(of_matrices, of_vectors)), None)


def _bind(values: list[Value], labels: list[str], axis: int) -> Vector:
    """Join along an axis: 0 for `rbind`, 1 for `cbind`. The labels name the plain vectors."""
    kind = common_kind(values)
    if all(value is NULL for value in values):
        return NULL
    parts = [x if type(x) is kind else coerce(x, kind) for x in values]
    across = 1 - axis
    if _are_alike(parts):  # as in do.call(rbind, rows), where there may be a million
        extent, names = len(parts[0]), labels
        joined = np.concatenate([x.data for x in parts]).reshape(len(parts), extent)
    else:
        extent = _shared_extent(parts, across)
        joined, names = _stacked(parts, labels, axis, extent)
    axes = names if any(names) else None, _shared_labels(parts, across, extent)
    return kind.from_array(joined.T, *axes[::-1]) if axis else kind.from_array(joined, *axes)


def _are_alike(parts: list[Vector]) -> bool:
    """Whether all are vectors of one length."""
    return len({len(x.data) for x in parts}) == 1 and not any("dim" in x.attrs for x in parts)


def _stacked(
    parts: list[Vector], labels: list[str], axis: int, extent: int
) -> tuple[Array, list[str]]:
    """The parts as the rows of an array, and a name for each row."""
    blocks: list[Array] = []
    names: list[str] = []
    for x, label in zip(parts, labels, strict=True):
        if x.is_matrix:
            blocks.append(x.array.T if axis else x.array)
            own = x.axis_labels(axis)
            names += own.tolist() if own else [""] * len(blocks[-1])
        elif len(x) or not extent:
            blocks.append(recycle(x.data, extent)[None, :])
            names.append(label)
    return np.concatenate(blocks), names


def _declare(name: str, axis: int, doc: str) -> None:
    @builtin(f"{name}(..., deparse.level = 1)", doc=doc)
    def join(dots: LazyDots, deparse_level: int, context: Context) -> Value:
        values = dots.force().values
        classed = [x for x in values if "class" in x.attrs and context.dispatch is None]
        for value in classed:
            if method := find_method(name, value.classes, context.env):
                call = context.written_call
                return box(method.invoke(context.args, context.names, call, context.env))
        return _bind(values, argument_labels(dots, deparse_level), axis)


_declare("rbind", 0, "Stack vectors, matrices or data frames as rows.")
_declare("cbind", 1, "Put vectors, matrices or data frames side by side as columns.")
