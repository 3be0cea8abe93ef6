"""Making vectors, and converting between types."""

from __future__ import annotations

import re
from functools import partial

import numpy as np

from rlike.library.base.elements import length_of
from rlike.runtime import Dots, builtin, call, note
from rlike.runtime.builtins import Builtin
from rlike.values import (
    NULL,
    Atomic,
    Character,
    Double,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_integer,
    as_list,
    class_of,
    coerce,
    is_factor,
    levels_of,
    unfactor,
)
from rlike.values.coercion import mode_of, scalar_text
from rlike.values.combining import combine, leaves, scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.extraction import SHAPE, gather
from rlike.values.factors import all_levels
from rlike.values.memory import require_memory
from rlike.values.vectors import MAX_INTEGER, NUMBERS, SCALAR_KINDS, unbox

KINDS: dict[str, type[Vector]] = {
    "logical": Logical,
    "integer": Integer,
    "numeric": Double,
    "double": Double,
    "character": Character,
    "list": List,
    "expression": Expression,
}
_BLANKS = {Character: "", List: NULL, Expression: NULL}

_DRESSED_NUMBER = re.compile(r"-?\$[\d,.]+|-?[\d.]+%|-?\d{1,3}(,\d{3})+(\.\d+)?")


def _combined_scalars(*items: Raw) -> Raw | None:
    types = set(map(type, items))
    if float in types and types <= NUMBERS:
        return unbox(Double(items))
    vector = scalars_as_vector(items)
    return vector and unbox(vector)


@builtin(
    "c(..., recursive = FALSE, use.names = TRUE)", generic=True, variadic_shortcut=_combined_scalars
)
def concatenate(dots: Dots, recursive: bool, use_names: bool) -> Vector:
    """Combine values into one vector."""
    return combine(dots.values, dots.names, recursive=recursive, use_names=use_names)


@builtin("list(...)", "pairlist(...)", variadic_shortcut=lambda *items: List.of(items))
def list_(dots: Dots) -> List:
    """Collect values of any kind into a list."""
    return dots.to_list()


@builtin("unlist(x, recursive = TRUE, use.names = TRUE)", generic=True)
def unlist(x: Value, recursive: bool, use_names: bool) -> Value:
    """Flatten a list into a vector."""
    if not isinstance(x, List):
        return x
    parts = x.tolist()
    flat = combine(parts, x.names, recursive=recursive, use_names=use_names)
    if not isinstance(flat, Integer) or not all(map(is_factor, leaves(parts))):
        return flat
    factors = [as_integer(leaf) for leaf in leaves(parts)]
    labels = combine(list(map(unfactor, factors))).with_attrs(flat.attrs)
    return call("factor", labels, levels=Character(all_levels(factors)))


@builtin('vector(mode = "logical", length = 0L)')
def vector(mode: str, length: int) -> Vector:
    """A vector of the given type and length, filled with zeros, "" or NULL."""
    if mode not in KINDS:
        raise RError(f"vector: cannot make a vector of mode '{mode}'.")
    if length < 0:
        raise RError("invalid 'length' argument")
    require_memory(length)
    kind = KINDS[mode]
    if kind in _BLANKS:
        return kind(np.full(length, _BLANKS[kind], object))
    return kind(np.zeros(length, kind.dtype))


def _mention_lost_numbers(x: Value) -> None:
    """Numbers that as.numeric() will not find: a factor's labels, or amounts such as $1,200."""
    if is_factor(x) and all(re.fullmatch(r"-?\d+\.?\d*", label or "") for label in levels_of(x)):
        # Codes are a fair stand-in for labels that count up by one, as in as.numeric(y) - 1.
        if (np.diff([float(label) for label in levels_of(x)]) != 1).any():
            note(
                f"as.numeric() gives a factor's codes, so {levels_of(x)[0]} becomes 1."
                " For the labels' own numbers, use as.numeric(as.character(x))."
            )
    elif isinstance(x, Character):
        for text in filter(_DRESSED_NUMBER.fullmatch, filter(None, x.data[:20])):
            note(f'"{text}" becomes NA. Strip the marks first: as.numeric(gsub("[$,%]", "", x)).')


def _converted_scalar(kind: type[Vector], x: Raw) -> Raw | None:
    if SCALAR_KINDS.get(type(x)) is kind:
        return x
    if type(x) is not float and type(x) is not int and type(x) is not bool:
        return None
    if kind is Character:
        return scalar_text(x) if x == x else None
    if kind is Integer:
        return int(x) if abs(x) <= MAX_INTEGER else None
    return float(x) if kind is Double else None


def _declare_atomic(mode: str) -> None:
    @builtin(f"{mode}(length = 0L)", doc=f"A blank {mode} vector of the given length.")
    def blank(length: int) -> Vector:
        return vector(mode, length)

    @builtin(
        f"as.{mode}(x = NULL, ...)",
        generic=True,
        shortcut=partial(_converted_scalar, KINDS[mode]),
        doc=f"Convert to a plain {mode} vector.",
    )
    def convert(x: Value) -> Value:
        if mode == "numeric":
            _mention_lost_numbers(x)
        if mode == "numeric" and x.classes:  # methods are written for as.double too
            return call("as.double", x)
        if isinstance(x, Vector) and mode in ("character", "logical"):
            x = unfactor(x)
        return coerce(x, KINDS[mode]).bare()


for _mode in ("logical", "integer", "numeric", "double", "character"):
    _declare_atomic(_mode)


@builtin('as.vector(x, mode = "any")', generic=True)
def as_vector(x: Value, mode: str) -> Value:
    """Convert to a vector without attributes. A list keeps its names."""
    if mode == "symbol":
        return Symbol(as_character(x).data[0])
    if mode != "any" and mode not in KINDS:
        raise RError(f"vector: cannot make a vector of mode '{mode}'.")
    if isinstance(x, Vector):
        x = unfactor(x)
    if mode == "list" and isinstance(x, Atomic) and x.dim:
        x = x.bare().with_names(x.names_vector)
    x = x if mode == "any" else coerce(x, KINDS[mode])
    if isinstance(x, List) and x.inherits("data.frame"):
        return x.with_attrs(x.keeping("names"))
    return x.bare() if isinstance(x, Atomic) else x


@builtin("as.list(x, ...)", generic=True)
def to_list(x: Value) -> List:
    """Convert to a list, with an element for each of x's."""
    if isinstance(x, Function):
        return List.of([*x.formals.tolist(), x.body], [*(x.formals.names or []), ""])
    if isinstance(x, Atomic) and x.classes and x.dim is None:  # each keeps its levels or its units
        shared = x.without(*SHAPE).attrs
        return List([x.item(i).with_attrs(shared) for i in range(len(x))]).with_names(x.names)
    items = coerce(x, List)
    if isinstance(x, List) and not x.inherits("data.frame"):
        return items
    return items.bare().with_names(items.names_vector)


@builtin("as.null(x, ...)", ignore=["x"])
def as_null() -> Value:
    """NULL, whatever it is given."""
    return NULL


@builtin("as(object, Class)", package="methods")
def as_(object_: Value, class_: str) -> Value:
    """Convert to the named class."""
    if class_ in class_of(object_) or class_ == "numeric" and isinstance(object_, Integer):
        return object_
    if class_ not in (*KINDS, "vector", "matrix", "array", "factor", "data.frame", "name"):
        raise RError(f"no method or default for coercing “{class_of(object_)[0]}” to “{class_}”")
    return call(f"as.{class_}", object_)


@builtin("typeof(x)")
def typeof(x: Value) -> str:
    """How a value is stored: "double", "integer", "character", "list" and so on."""
    return "builtin" if isinstance(x, Builtin) and x.is_primitive else x.type_name


@builtin("mode(x)")
def mode(x: Value) -> str:
    """The broad type of a value: "numeric", "character", "list" and so on."""
    return mode_of(x)


@builtin("storage.mode(x)")
def storage_mode(x: Value) -> str:
    """How a value is stored."""
    return "function" if isinstance(x, Function) else x.type_name


@builtin("`mode<-`(x, value)", "`storage.mode<-`(x, value)")
def set_mode(x: Value, value: str) -> Value:
    """Change the type, and keep the attributes."""
    if value not in KINDS:
        raise RError("invalid value")
    if is_factor(x):
        raise RError("invalid to change the storage mode of a factor")
    return coerce(x, KINDS[value])


def _length_of(x: Raw) -> int | None:
    if not isinstance(x, Value):
        return 1
    return None if "class" in x.attrs else len(x)


@builtin("length(x)", generic=True, shortcut=_length_of)
def length(x: Value) -> int:
    """The number of elements; for a data frame, of columns."""
    return len(x)


@builtin("`length<-`(x, value)", generic=True)
def set_length(x: Vector, value: int) -> Vector:
    """Cut a vector short, or pad it with NA."""
    if value < 0:
        raise RError("invalid value")
    require_memory(value)
    x = as_list(x) if x is NULL and value else x
    names = x.names and (x.names + [""] * value)[:value]
    kept = x.keeping("levels", "class") if is_factor(x) else {}
    return x.like(gather(x, np.arange(value)), kept).with_names(names)


@builtin("lengths(x, use.names = TRUE)")
def lengths(x: Vector, use_names: bool) -> Integer:
    """The length of each element of a list."""
    counts = list(map(length_of, x.data)) if isinstance(x, List) else [1] * len(x)
    return Integer(counts, x.keeping(*SHAPE) if use_names else x.keeping("dim"))
