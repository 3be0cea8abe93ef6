"""Setting attributes as R does, with the checks that keep a value coherent."""

from __future__ import annotations

import math

import numpy as np

from rlike.values.base import Value
from rlike.values.coercion import as_character, as_integer, as_list
from rlike.values.errors import RError
from rlike.values.extraction import gather
from rlike.values.factors import unfactor
from rlike.values.frames import AutomaticRowNames
from rlike.values.language import Call
from rlike.values.vectors import NULL, Character, Double, Integer, List, Vector, axis_count


def get_attribute(x: Value, name: str) -> Value:
    if name == "names":
        named = x.to_list() if isinstance(x, Call) else x
        return (named.names_vector if isinstance(named, Vector) else x.attr(name)) or NULL
    found = x.attr(name) or NULL
    return Integer(found.data) if isinstance(found, AutomaticRowNames) else found


def set_attribute(x: Value, name: str, value: Value) -> Value:
    """`attr(x, name) <- value`, where NULL removes it."""
    if name == "names" and isinstance(x, Call):
        return Call.from_list(as_list(set_attribute(x.to_list(), name, value))).with_attrs(x.attrs)
    if name == "names" and isinstance(x, Vector) and axis_count(x) == 1:
        return set_attribute(x, "dimnames", value if value is NULL else List([value]))
    if value is NULL or name in ("class", "dimnames") and len(value) == 0:
        return x.without(name, "dimnames") if name == "dim" else x.without(name)
    if x is NULL:
        raise RError("attempt to set an attribute on NULL")
    if name == "dim":
        return x.without("dimnames").with_attr(name, _dim(x, value))
    check = {"names": _names, "dimnames": _dimnames, "class": _class, "row.names": _row_names}
    return x.with_attr(name, check[name](x, value) if name in check else value)


def as_labels(value: Value) -> Character:
    """Anything as plain text that can name elements, rows or columns."""
    return as_character(unfactor(value) if isinstance(value, Vector) else value).bare()


def _names(x: Value, value: Value) -> Value:
    if not isinstance(x, Vector):
        raise RError("names() applied to a non-vector")
    if len(value) > len(x):
        raise RError(
            f"'names' attribute [{len(value)}] must be the same length as the vector [{len(x)}]",
            hint=f"There are {len(value)} names for {len(x)} elements or columns. Give one each.",
        )
    names = as_labels(value)
    return names if len(names) == len(x) else Character(gather(names, np.arange(len(x))))


def _dim(x: Value, value: Value) -> Value:
    if not isinstance(x, Vector):
        raise RError("invalid first argument, must be vector (list or atomic)")
    dim = as_integer(value).bare()
    if len(dim) == 0:
        raise RError("length-0 dimension vector is invalid")
    if (dim.data < 0).any():
        raise RError(f"the dims contain {'missing' if dim.has_na() else 'negative'} values")
    size = math.prod(dim.tolist())
    if size != len(x):
        raise RError(f"dims [product {size}] do not match the length of object [{len(x)}]")
    return dim


def _dimnames(x: Value, value: Value) -> Value | None:
    if not isinstance(x, Vector) or x.dim is None:
        raise RError("'dimnames' applied to non-array")
    if not isinstance(value, List):
        raise RError("'dimnames' must be a list")
    if len(value) > len(x.dim):
        raise RError(
            f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(x.dim)}]"
        )
    labels = [as_labels(axis) if len(axis) else None for axis in value.tolist()]
    labels += [None] * (len(x.dim) - len(labels))
    for number, (axis, extent) in enumerate(zip(labels, x.dim, strict=True), start=1):
        if axis and len(axis) != extent:
            side = "rows" if number == 1 else "columns"
            raise RError(
                f"length of 'dimnames' [{number}] not equal to array extent",
                hint=f"There are {len(axis)} names for {extent} {side}.",
            )
    axes = value.names and value.names + [""] * (len(labels) - len(value))
    return x.with_dimnames(*labels, axes=axes).dimnames


def _class(x: Value, value: Value) -> Value:
    if not isinstance(value, Character):
        raise RError("attempt to set invalid 'class' attribute")
    if "factor" in value.tolist() and not isinstance(x, Integer):
        raise RError('adding class "factor" to an invalid object')
    return value


def _row_names(x: Value, value: Value) -> Value:
    if not isinstance(value, Integer | Double):
        return as_labels(value)
    numbers = as_integer(value).bare()
    if len(numbers) == 2 and numbers.is_na()[0]:  # the compact form that dput() writes
        count = int(numbers.data[1])
        return AutomaticRowNames(-count) if count < 0 else Integer(np.arange(1, count + 1))
    automatic = np.array_equal(numbers.data, np.arange(1, len(numbers) + 1))
    return AutomaticRowNames(len(numbers)) if automatic else numbers
