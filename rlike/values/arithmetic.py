"""R's operators on whole vectors: recycling, NA, result types and which attributes survive."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.values.base import NO_ATTRIBUTES, Attributes, Value
from rlike.values.coercion import (
    as_character,
    as_double,
    as_integer,
    as_logical,
    coerce,
    common_kind,
)
from rlike.values.collation import collation_signs
from rlike.values.combining import combine
from rlike.values.errors import RError
from rlike.values.extraction import SHAPE
from rlike.values.host import warn
from rlike.values.language import Call, Symbol
from rlike.values.recycling import common_length, recycle
from rlike.values.vectors import (
    MAX_INTEGER,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Mask,
    Null,
    Numeric,
    Vector,
)
from rlike.values.watched import report_comparison


def _power(base: Array, exponent: Array) -> Array:
    """Either side may be a plain number, but the result is an array."""
    is_square = isinstance(base, np.ndarray) and np.size(exponent) == 1 and exponent == 2
    return base * base if is_square else np.power(base, exponent, dtype=np.float64)


def _floor_divide(x: Array, y: Array) -> Array:
    if np.result_type(x, y).kind == "i":
        return x // y
    return np.where(np.isinf(x), x / y, x // y)


ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.true_divide,
    "^": _power,
    "%%": np.mod,
    "%/%": _floor_divide,
}
COMPARISONS: dict[str, Callable[[Array, Array], Array]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}
CONNECTIVES = ("&", "|")


def binary(operator: str, x: Value, y: Value) -> Vector:
    """Any of R's element-wise binary operators, without regard to class."""
    if operator in ARITHMETIC:
        return _arithmetic(operator, x, y)
    if operator in COMPARISONS:
        report_comparison(x, y)
        return _compare(operator, _comparable(operator, x), _comparable(operator, y))
    return _connect(operator, x, y)


def unary(operator: str, x: Value) -> Vector:
    if operator == "!":
        if not isinstance(x, Numeric) and not (isinstance(x, Vector) and len(x) == 0):
            raise RError("invalid argument type")
        flags = as_logical(x)
        attrs = x.attrs if isinstance(x, Logical) else x.keeping(*SHAPE)
        return Logical.masked(flags.data == 0, flags.is_na(), attrs)
    if not isinstance(x, Numeric) or operator not in "+-":
        hint = 'A minus drops columns by number only. By name: d[, !names(d) %in% c("a", "b")].'
        is_names = x.type_name == "character" and operator == "-"
        raise RError("invalid argument to unary operator", hint=hint if is_names else None)
    number = as_integer(x) if isinstance(x, Logical) else x
    if operator == "+":
        return number
    if isinstance(number, Double):
        return Double(-number.data, number.attrs)
    return Integer.masked(-number.data, number.is_na(), number.attrs)


def text_hint(x: Value) -> str | None:
    """What to say when text is given where a number belongs."""
    text = x.data[0] if isinstance(x, Character) and len(x) else None
    return f'"{text}" is text; as.numeric() reads a number from text.' if text else None


def _checked_integers(data: Array, missing: Mask, attrs: Attributes = NO_ATTRIBUTES) -> Integer:
    """Whole-number results, with NA and a warning for those beyond R's 32 bits."""
    overflow = (np.abs(data) > MAX_INTEGER) & ~missing
    if overflow.any():
        warn("NAs produced by integer overflow")
    return Integer.masked(data, missing | overflow, attrs)


def _arithmetic(operator: str, x: Value, y: Value) -> Vector:
    if not isinstance(x, Numeric | Null) or not isinstance(y, Numeric | Null):
        raise RError("non-numeric argument to binary operator", hint=text_hint(x) or text_hint(y))
    attrs = _result_attributes(x, y, keep_all=True)
    if operator in "/^" or isinstance(x, Double) or isinstance(y, Double):
        left, right = _recycled(as_double(x), as_double(y))
        return Double(ARITHMETIC[operator](left.data, right.data), attrs)
    left, right = _recycled(as_integer(x), as_integer(y))
    missing = left.is_na() | right.is_na()
    if operator.startswith("%"):
        missing = missing | (right.data == 0)
    return _checked_integers(ARITHMETIC[operator](left.data, right.data), missing, attrs)


def _comparable(operator: str, x: Value) -> Vector:
    if isinstance(x, Symbol | Call):
        return as_character(List([x]))
    if not isinstance(x, Vector):
        raise RError(f"comparison ({operator}) is possible only for atomic and list types")
    if isinstance(x, List):
        scalars = all(len(item) == 1 for item in x.data)
        flat = combine(x.tolist(), use_names=False) if scalars else x
        return (as_character(flat) if isinstance(flat, List) else flat).with_attrs(
            x.keeping(*SHAPE)
        )
    return x


def _compare(operator: str, x: Vector, y: Vector) -> Logical:
    attrs = _result_attributes(x, y, keep_all=False)
    if x is NULL or y is NULL:
        return Logical([])
    kind = common_kind([x, y])
    left, right = _recycled(coerce(x, kind), coerce(y, kind))
    a, b = left.data, right.data
    if kind is Character and operator not in ("==", "!="):
        a, b = (
            collation_signs(as_character(left).spelled(), as_character(right).spelled()),
            np.zeros(1),
        )
    return Logical.masked(COMPARISONS[operator](a, b), _either(left.is_na(), right.is_na()), attrs)


def _connect(operator: str, x: Value, y: Value) -> Logical:
    if not isinstance(x, Numeric | Null) or not isinstance(y, Numeric | Null):
        raise RError("operations are possible only for numeric, logical or complex types")
    attrs = _result_attributes(x, y, keep_all=False)
    left, right = _recycled(as_logical(x), as_logical(y))
    deciding = int(operator == "|")  # TRUE | NA is TRUE, and FALSE & NA is FALSE
    decided = _either(left.data == deciding, right.data == deciding)
    missing = _either(left.is_na(), right.is_na()) & ~decided
    return Logical.masked(decided if deciding else ~decided, missing, attrs)


def _either(a: Mask, b: Mask) -> Mask:
    # numpy is many times slower at broadcasting one boolean than at skipping it.
    for one, many in ((a, b), (b, a)):
        if len(one) == 1 and not one[0]:
            return many
    return a | b


def _recycled(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Both at one length, except that a single element is left for numpy to broadcast."""
    shorter, longer = sorted((len(x), len(y)))
    if shorter in (1, longer):
        return x, y
    if shorter == 0:
        return x.like([]), y.like([])
    if longer % shorter:
        warn("longer object length is not a multiple of shorter object length")
    return x.like(recycle(x.data, longer)), y.like(recycle(y.data, longer))


def _result_attributes(x: Vector, y: Vector, *, keep_all: bool) -> Attributes:
    if not x.attrs and not y.attrs:
        return NO_ATTRIBUTES
    if keep_all and not y.attrs and len(y) == 1 and "dim" not in x.attrs:
        return x.attrs
    if x.dim and y.dim and x.dim != y.dim:
        shapes = [" x ".join(map(str, dim)) for dim in (x.dim, y.dim)]
        raise RError(
            "non-conformable arrays", hint=f"One is {shapes[0]} and the other {shapes[1]}."
        )
    length = common_length(x, y)
    attrs: dict[str, Value] = {}
    for side in (x, y):  # where both have an attribute, the first operand's wins
        if len(side) == length:
            own = side.attrs if keep_all else side.keeping(*SHAPE)
            attrs |= {name: value for name, value in own.items() if name not in attrs}
        elif side.dim and len(side) > 1 and length:
            raise RError(f"dims [product {len(side)}] do not match the length of object [{length}]")
    if "dim" in attrs:
        attrs.pop("names", None)
    return attrs
