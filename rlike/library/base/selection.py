"""Finding, choosing and rearranging elements."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.library.base.elements import length_of, pick, pick_along
from rlike.runtime import builtin, call
from rlike.runtime.arguments import Argument, missing_argument, raw_of
from rlike.values import (
    NO_ATTRIBUTES,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_logical,
    coerce,
    common_kind,
    is_factor,
    is_frame,
)
from rlike.values.environment import Raw
from rlike.values.extraction import labels_at, name_at, take
from rlike.values.recycling import recycle


@builtin("rev(x)", generic=True)
def reverse(x: Value) -> Value:
    """The elements in reverse order."""
    return pick(x, np.arange(length_of(x))[::-1])


@builtin("labels(object, ...)", generic=True)
def labels(object_: Value) -> Value:
    """The names of the elements, or their positions where they have none."""
    if "dim" in object_.attrs or is_frame(object_):
        return call("dimnames", object_)
    names = as_character(call("names", object_)).tolist() or [""] * len(object_)
    return Character([name or str(number) for number, name in enumerate(names, start=1)])


@builtin("which(x, arr.ind = FALSE, useNames = TRUE)")
def which(x: Value, arr_ind: bool, use_names: bool) -> Integer:
    """The positions at which a condition is TRUE."""
    if not isinstance(x, Logical):
        hint = "which() takes a condition, such as which(x > 0)."
        raise RError("argument to 'which' is not logical", hint=hint)
    where = np.flatnonzero(x.is_true())
    if arr_ind and x.dim:
        return array_indices(Integer(where + 1), list(x.dim), x.dimnames, use_names)
    return _positions(x, where) if use_names else Integer(where + 1)


def _positions(x: Vector, where: Array) -> Integer:
    names = x.names_vector
    return Integer(where + 1, {"names": labels_at(names, where)} if names else NO_ATTRIBUTES)


@builtin("arrayInd(ind, .dim, .dimnames = NULL, useNames = FALSE)")
def array_indices(ind: Integer, dim: list[int], dimnames: List | None, use_names: bool) -> Integer:
    """Turn positions in a matrix into rows and columns."""
    strides = np.cumprod([1, *dim[:-1]])
    cells = (ind.data[:, None] - 1) // strides % np.array(dim) + 1
    result = Integer.from_array(np.where(ind.is_na()[:, None], Integer.na, cells))
    if not use_names:
        return result
    rows = dimnames.item(0) if dimnames and len(dimnames) else NULL
    axes = ["row", "col"] if len(dim) == 2 else [f"dim{k + 1}" for k in range(len(dim))]
    if dimnames and any(dimnames.names or []):
        axes = dimnames.names or axes
    labels = take(rows, cells[:, 0] - 1) if isinstance(rows, Character) else None
    return result.with_dimnames(labels, axes)


def _declare_which_extreme(name: str, find: Callable[[Array], np.intp], doc: str) -> None:
    def among_numbers(x: Raw) -> Raw | None:
        """numpy stops at the first NA, so to find a number shows that there is none."""
        if not isinstance(x, Double) or not len(x.data):
            return None
        best, names = int(find(x.data)), x.names_vector
        if math.isnan(x.data.item(best)):
            return None
        return best + 1 if names is None else Integer([best + 1], name_at(names, best))

    @builtin(f"{name}(x)", shortcut=among_numbers, doc=doc)
    def which_extreme(x: Value) -> Raw:
        numbers = as_double(x)
        if (found := among_numbers(numbers)) is not None:
            return found
        known = np.flatnonzero(~numbers.is_na())
        return _positions(numbers, known[[find(numbers.data[known])]] if len(known) else known)


_declare_which_extreme("which.max", np.ndarray.argmax, "The position of the first largest value.")
_declare_which_extreme("which.min", np.ndarray.argmin, "The position of the first smallest value.")


def _branch(branch: Promise | None, name: str) -> Vector:
    if branch is None:
        raise missing_argument(name)
    value = branch.value()
    if not isinstance(value, Vector):
        raise RError(f"attempt to replicate an object of type '{value.type_name}'")
    if len(value) == 0:
        raise RError("replacement has length zero")
    return value


def _one_choice(*args: Argument) -> Raw | None:
    if len(args) != 3 or type(test := raw_of(args[0])) is not bool:
        return None
    chosen = raw_of(args[1] if test else args[2])
    return None if isinstance(chosen, Value) else chosen


@builtin("ifelse(test, yes, no)", variadic_shortcut=_one_choice, lazy=True)
def ifelse(test: Value, yes: Promise | None, no: Promise | None) -> Vector:
    """For each element, `yes` where the test is TRUE and `no` where it is FALSE."""
    if is_factor(test):
        hint = 'The test must be a condition, such as x == "yes".'
        raise RError("invalid to change the storage mode of a factor", hint=hint)
    flags = as_logical(test)
    if not flags.attrs and flags.data.shape == (1,) and flags.data[0] != flags.na:
        chosen = _branch(yes, "yes") if flags.data[0] else _branch(no, "no")
        return chosen.like(chosen.data[:1])
    branches = (flags.data == 1, yes, "yes"), (flags.data == 0, no, "no")
    used = [(mask, _branch(branch, name)) for mask, branch, name in branches if mask.any()]
    kind = common_kind([flags, *(value for _, value in used)])
    result = coerce(Logical.all_na(1), kind).data.repeat(len(flags))
    for mask, value in used:
        data = coerce(value, kind).data
        result = np.where(mask, data if len(data) == 1 else recycle(data, len(flags)), result)
    return kind(result, flags.keeping("names") if kind is List else flags.attrs)


@builtin("replace(x, list, values)")
def replace(x: Value, list_: Value, values: Value) -> Value:
    """A copy of x with the values at some positions replaced."""
    return call("[<-", x, list_, value=values)


@builtin("append(x, values, after = length(x))")
def append(x: Value, values: Value, after: int) -> Value:
    """Insert values into a vector, at the end unless `after` says where."""
    if after < 0:
        raise RError("invalid 'after' argument")
    if after == 0:
        return call("c", values, x)
    if after >= length_of(x):
        return call("c", x, values)
    where = np.arange(length_of(x))
    return call("c", pick(x, where[:after]), values, pick(x, where[after:]))


@builtin("diff(x, lag = 1L, differences = 1L, ...)", generic=True)
def differences_of(x: Value, lag: int, differences: int) -> Value:
    """The change from each element to the next; for a matrix, from each row."""
    if lag < 1 or differences < 1:
        raise RError("'lag' and 'differences' must be integers >= 1")
    dim = x.dim if isinstance(x, Vector) and x.is_matrix else None
    count = dim[0] if dim else length_of(x)
    if lag * differences >= count:
        return pick(x, np.arange(0))
    if is_frame(x):
        raise RError("non-numeric argument to binary operator", hint="Take diff() of one column.")
    classes = x.classes
    for _ in range(differences):
        ends = np.arange(lag, count), np.arange(count - lag)
        x = call("-", *(pick_along(x, [end, None]) if dim else pick(x, end) for end in ends))
        count -= lag
    return x.with_class(*classes) if classes and not x.classes else x
