"""Counting and taking the elements of a value whose class may have its own methods for that."""

from __future__ import annotations

from rlike.runtime import call
from rlike.values import MISSING, Array, Integer, Value, Vector, as_integer
from rlike.values.extraction import subset, take
from rlike.values.times import TIME_CLASSES

_SELF_CONTAINED = TIME_CLASSES | {"factor", "ordered"}
"""Classes whose `[` only carries the attributes over."""


def without_foreign_class(x: Vector) -> Vector:
    """A factor, date or duration as it is, and anything else as a plain vector with its names."""
    if x.classes and not _SELF_CONTAINED.isdisjoint(x.classes):
        return x.without("dim", "dimnames").with_names(x.names_vector)
    return x.bare().with_names(x.names_vector)


def as_atomic(x: Value) -> Value:
    """A POSIXlt, which is a list of fields, as a POSIXct; and anything else as it is."""
    return call("as.POSIXct", x) if x.inherits("POSIXlt") else x


def length_of(x: Value) -> int:
    """As `length`, which a class may define."""
    if "class" in x.attrs and not _SELF_CONTAINED.issuperset(x.classes):
        return int(as_integer(call("length", x)).data[0])
    return len(x)


def pick(x: Value, where: Array) -> Value:
    """`x[where + 1]`, by the `[` method of x's class. A negative position gives NA."""
    if isinstance(x, Vector) and "dim" not in x.attrs and _SELF_CONTAINED.issuperset(x.classes):
        return take(x, where)
    return call("[", x, Integer.masked(where + 1, where < 0))


def pick_along(x: Value, axes: list[Array | None]) -> Value:
    """`x[i, j, drop = FALSE]` from positions counted from 0, where None takes a whole axis."""
    indices = [MISSING if where is None else Integer(where + 1) for where in axes]
    return call("[", x, *indices, drop=False) if x.classes else subset(x, indices, drop=False)
