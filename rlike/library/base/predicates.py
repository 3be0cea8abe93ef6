"""Asking what kind of value something is, and which of its elements are missing."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.library.base.types import typeof
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Mask,
    RError,
    Symbol,
    Value,
    Vector,
    axis_count,
    box,
    coerce,
    is_factor,
    warn,
)
from rlike.values.coercion import mode_of
from rlike.values.combining import leaves
from rlike.values.environment import Raw
from rlike.values.extraction import SHAPE
from rlike.values.identity import identical
from rlike.values.times import TIME_CLASSES
from rlike.values.vectors import SCALAR_KINDS

_TESTS: dict[str, Callable[[Value], bool]] = {
    "null": lambda x: x is NULL,
    "logical": lambda x: isinstance(x, Logical),
    "integer": lambda x: isinstance(x, Integer) and not is_factor(x),
    "double": lambda x: isinstance(x, Double),
    "character": lambda x: isinstance(x, Character),
    "complex": lambda x: False,
    "list": lambda x: isinstance(x, List) and not isinstance(x, Expression),
    "atomic": lambda x: isinstance(x, Atomic),
    "recursive": lambda x: not isinstance(x, Atomic | Symbol) and x is not NULL,
    "function": lambda x: isinstance(x, Function),
    "primitive": lambda x: typeof(x) == "builtin",
    "environment": lambda x: isinstance(x, Environment),
    "symbol": lambda x: isinstance(x, Symbol),
    "name": lambda x: isinstance(x, Symbol),
    "call": lambda x: isinstance(x, Call),
    "expression": lambda x: isinstance(x, Expression),
    "language": lambda x: isinstance(x, Symbol | Call | Expression),
    "object": lambda x: "class" in x.attrs,
    "array": lambda x: "dim" in x.attrs,
    "matrix": lambda x: axis_count(x) == 2,
}
_SCALARS = {plain: box(plain()) for plain in SCALAR_KINDS}


def _declare_test(what: str, holds: Callable[[Value], bool]) -> None:
    of_scalars = {plain: holds(scalar) for plain, scalar in _SCALARS.items()}

    def shortcut(x: Raw) -> bool:
        return holds(x) if isinstance(x, Value) else of_scalars[type(x)]

    @builtin(f"is.{what}(x)", shortcut=shortcut, doc=f"Whether x is of the kind '{what}'.")
    def test(x: Value) -> bool:
        return holds(x)


for _what, _holds in _TESTS.items():
    _declare_test(_what, _holds)


@builtin("is.numeric(x)", generic=True)
def is_numeric(x: Value) -> bool:
    """Whether x holds numbers. A factor or a date does not."""
    return (
        isinstance(x, Integer | Double) and not is_factor(x) and TIME_CLASSES.isdisjoint(x.classes)
    )


@builtin('is.vector(x, mode = "any")')
def is_vector(x: Value, mode: str) -> bool:
    """Whether x is a vector or list with no attributes but names."""
    plain = isinstance(x, Vector) and x is not NULL and set(x.attrs) <= {"names"}
    return plain and mode in ("any", x.type_name, mode_of(x))


def _flags(x: Vector, flags: Mask | Array) -> Logical:
    return Logical(flags, x.keeping(*SHAPE))


def _scalar_is_na(x: Raw) -> bool | None:
    return None if isinstance(x, Value) else x != x


@builtin("is.na(x)", generic=True, shortcut=_scalar_is_na)
def is_na(x: Value) -> Logical | bool:
    """Which elements are missing."""
    if isinstance(x, Vector):
        return _flags(x, x.is_na())
    warn(f"is.na() applied to non-(list or vector) of type '{x.type_name}'")
    return False


@builtin("`is.na<-`(x, value)", generic=True)
def set_na(x: Value, value: Value) -> Value:
    """Mark the elements at these positions as missing."""
    return call("[<-", x, value, value=Logical.all_na(1))


@builtin("anyNA(x, recursive = FALSE)", generic=True)
def any_na(x: Vector, recursive: bool) -> bool:
    """Whether any element is missing."""
    deep = isinstance(x, List) and (recursive or x.inherits("data.frame"))
    return any(
        isinstance(part, Vector) and part.has_na() for part in (leaves([x]) if deep else [x])
    )


def _declare_number_test(name: str, doc: str, test: Callable[[Double], Array]) -> None:
    @builtin(f"{name}(x)", generic=True, doc=doc)
    def number_test(x: Vector) -> Logical:
        if isinstance(x, List):
            raise RError("default method not implemented for type 'list'")
        numbers = Double.all_na(len(x)) if isinstance(x, Character) else coerce(x, Double)
        return _flags(x, test(numbers))


_declare_number_test("is.nan", "Which elements are NaN, as 0 / 0 is.", Double.is_nan)
_declare_number_test(
    "is.finite", "Which are neither missing nor infinite.", lambda x: np.isfinite(x.data)
)
_declare_number_test("is.infinite", "Which elements are Inf or -Inf.", lambda x: np.isinf(x.data))


def _same_scalar(x: Raw, y: Raw) -> bool | None:
    if isinstance(x, Value) or isinstance(y, Value) or x != x:
        return None
    return type(x) is type(y) and x == y


@builtin(
    "identical(x, y, num.eq = TRUE, attrib.as.set = TRUE, ignore.environment = FALSE)",
    pair_shortcut=_same_scalar,
)
def is_identical(x: Value, y: Value) -> bool:
    """Whether two values are exactly the same, in type and attributes too."""
    return identical(x, y)


@builtin("isTRUE(x)", shortcut=lambda x: x if type(x) is bool else None)
def is_true(x: Value) -> bool:
    """Whether x is one TRUE."""
    return isinstance(x, Logical) and x.tolist() == [True]


@builtin("isFALSE(x)", shortcut=lambda x: not x if type(x) is bool else None)
def is_false(x: Value) -> bool:
    """Whether x is one FALSE."""
    return isinstance(x, Logical) and x.tolist() == [False]
