"""The smallest or the largest at each position of several vectors."""

from __future__ import annotations

import numpy as np

from rlike.runtime import Dots, builtin, call
from rlike.values import Integer, List, RError, Value, Vector, coerce, common_kind, is_frame, warn
from rlike.values.arithmetic import binary
from rlike.values.extraction import SHAPE
from rlike.values.frames import columns_of
from rlike.values.recycling import common_length, recycle


def _extreme(values: list[Value], na_rm: bool, beats: str) -> Vector:
    """The result is of the first argument's class and shape."""
    if not values:
        raise RError("no arguments")
    first = values[0]
    if is_frame(first):
        return _by_column(values, na_rm, beats)
    if first.inherits("ordered"):
        values = [call("match", value, call("levels", first)) for value in values]
    elif first.inherits("Date"):
        values = [call("as.Date", value) for value in values]
    best = _of_vectors(values, na_rm, beats)
    return best.with_attrs(first.attrs if len(first) == len(best) else first.without(*SHAPE).attrs)


def _by_column(values: list[Value], na_rm: bool, beats: str) -> List:
    frame = values[0]
    if any(is_frame(x) and len(x) != len(frame) for x in values):
        raise RError("the data frames must have the same number of columns")
    parts = (columns_of(x) if is_frame(x) else [x] * len(frame) for x in values)
    columns = [_extreme(list(rivals), na_rm, beats) for rivals in zip(*parts, strict=True)]
    return List(columns, frame.attrs)


def _of_vectors(values: list[Value], na_rm: bool, beats: str) -> Vector:
    kind = common_kind([Integer([]), *values])
    if issubclass(kind, List):
        raise RError("invalid input type")
    length = common_length(*values)
    if length and any(length % len(value) for value in values):
        warn("an argument will be fractionally recycled")
    best, *rivals = (kind(recycle(coerce(value, kind).data, length)) for value in values)
    for rival in rivals:
        wins = binary(beats, rival, best).data == 1
        wins |= best.is_na() if na_rm else rival.is_na()
        best = kind(np.where(wins, rival.data, best.data))
    return best


@builtin("pmin(..., na.rm = FALSE)", "pmin.int(..., na.rm = FALSE)")
def parallel_minimum(dots: Dots, na_rm: bool) -> Vector:
    """The smallest at each position of several vectors."""
    return _extreme(dots.values, na_rm, "<")


@builtin("pmax(..., na.rm = FALSE)", "pmax.int(..., na.rm = FALSE)")
def parallel_maximum(dots: Dots, na_rm: bool) -> Vector:
    """The largest at each position of several vectors."""
    return _extreme(dots.values, na_rm, ">")
