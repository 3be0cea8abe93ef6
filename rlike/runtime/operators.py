"""What compiled code calls for an operator: a quick path for numbers, and then R's full rules."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from rlike.runtime.builtins import Builtin
from rlike.runtime.evaluation import as_promised
from rlike.runtime.session import current
from rlike.values import Call, Double, Environment, Integer, Logical, box
from rlike.values.arithmetic import ARITHMETIC, COMPARISONS, binary, unary
from rlike.values.environment import Raw
from rlike.values.vectors import MAX_INTEGER, NUMBERS, unbox

_ON_NUMBERS: dict[str | None, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "%%": operator.mod,
    "%/%": operator.floordiv,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&": lambda x, y: bool(x and y),
    "|": lambda x, y: bool(x or y),
}


def on_scalars(name: str, x: Any, y: Any) -> Raw | None:
    """An operator's result for two ordinary single values; None for anything else."""
    if type(x) in NUMBERS and type(y) in NUMBERS and math.isfinite(x + y):
        try:
            result: float = _ON_NUMBERS[name](x, y)
        except (ArithmeticError, ValueError):
            return None  # 1 / 0 and the like, where Python objects and R has an answer
        return result if type(result) is not int or abs(result) <= MAX_INTEGER else None
    if type(x) is str and type(y) is str and name in ("==", "!="):
        return (x == y) == (name == "==")
    return None


def _on_doubles(name: str, x: Any, y: Any) -> Raw | None:
    """Arithmetic on a vector of doubles, when nothing has to be recycled, coerced or merged."""
    vector, other = (x, y) if type(x) is Double else (y, x)
    if type(vector) is not Double or "class" in vector.attrs:
        return None
    if type(other) is Double and not other.attrs and len(other.data) == len(vector.data):
        other = other.data
    elif type(other) not in NUMBERS:
        return None
    operands = (vector.data, other) if vector is x else (other, vector.data)
    return unbox(Double(ARITHMETIC[name](*operands), vector.attrs))


def _compared_with_number(name: str, x: Any, y: Any) -> Raw | None:
    if type(x) not in (Double, Integer) or x.attrs or type(y) not in NUMBERS or y != y:
        return None
    return unbox(Logical.masked(COMPARISONS[name](x.data, y), x.is_na()))


_ON_VECTORS = {
    **dict.fromkeys(ARITHMETIC, _on_doubles),
    **dict.fromkeys(COMPARISONS, _compared_with_number),
}


def apply_binary(name: str, x: Any, y: Any, call: Call, env: Environment) -> Raw:
    if (result := on_scalars(name, x, y)) is not None:
        return result
    if name in _ON_VECTORS and (result := _ON_VECTORS[name](name, x, y)) is not None:
        return result
    x, y = box(x), box(y)
    if "class" in x.attrs or "class" in y.attrs:
        return call_base(name, (x, y), call, env)
    return unbox(current().within(call, binary, (name, x, y)))


def apply_unary(name: str, x: Any, call: Call, env: Environment) -> Raw:
    if type(x) in NUMBERS and x == x:
        return not x if name == "!" else -x if name == "-" else +x
    x = box(x)
    if "class" in x.attrs:
        return call_base(name, (x,), call, env)
    return unbox(current().within(call, unary, (name, x)))


def call_base(name: str, operands: Sequence[Raw], call: Call, env: Environment) -> Raw:
    """Hand operands that are already evaluated to the built-in, which looks for a method."""
    function = current().catalogue.method(name)
    assert isinstance(function, Builtin)
    return call_with(function, operands, call, env)


def call_with(function: Builtin, operands: Sequence[Raw], call: Call, env: Environment) -> Raw:
    return function.invoke_in_full(as_promised(call.args, operands), call.names, call, env)
