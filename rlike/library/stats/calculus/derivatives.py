"""Symbolic derivatives, simplified as little as R simplifies them."""

from __future__ import annotations

from collections.abc import Callable

from rlike.runtime import builtin, call, current
from rlike.runtime.closures import Closure
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    Call,
    Character,
    Double,
    Expression,
    Function,
    List,
    Numeric,
    RError,
    Symbol,
    Value,
    as_character,
)
from rlike.values.deparse import deparse_line
from rlike.values.language import Splice, is_call_to, rewrite

ZERO, ONE, TWO = (Double([number]) for number in (0, 1, 2))


def _is(x: Value, number: float) -> bool:
    return isinstance(x, Numeric) and x.tolist() == [number]


def _negated(x: Value) -> Value | None:
    """The `a` of `-a`."""
    return x.args[0] if isinstance(x, Call) and x.name == "-" and len(x.args) == 1 else None


def _negative(x: Value) -> Value:
    return ZERO if _is(x, 0) else _negated(x) or Call("-", [x])


def _plus(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return b if _is(a, 0) else a
    if inner := _negated(a):
        return _minus(b, inner)
    return _minus(a, inner) if (inner := _negated(b)) else Call("+", [a, b])


def _minus(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return a if _is(b, 0) else _negative(b)
    if inner := _negated(a):
        return _negative(_plus(inner, b))
    return Call("+", [a, inner]) if (inner := _negated(b)) else Call("-", [a, b])


def _signed(operator: str, a: Value, b: Value) -> Value:
    """A product or quotient, with any minus sign brought to the front."""
    combine = _times if operator == "*" else _over
    if inner := _negated(a):
        return _negative(combine(inner, b))
    return _negative(combine(a, inner)) if (inner := _negated(b)) else Call(operator, [a, b])


def _times(a: Value, b: Value) -> Value:
    if _is(a, 0) or _is(b, 0):
        return ZERO
    return b if _is(a, 1) else a if _is(b, 1) else _signed("*", a, b)


def _over(a: Value, b: Value) -> Value:
    return a if _is(a, 0) or _is(b, 1) else _signed("/", a, b)


def _power(a: Value, b: Value) -> Value:
    return ONE if _is(b, 0) else a if _is(b, 1) else Call("^", [a, b])


def _power_slope(u: Value, n: Value, du: Value, dn: Value) -> Value:
    if isinstance(n, Numeric):
        return _times(n, _times(du, _power(u, Double(n.data - 1))))
    through_base = _times(_power(u, _minus(n, ONE)), _times(n, du))
    return _plus(through_base, _times(_power(u, n), _times(Call("log", [u]), dn)))


_CHAIN_RULES: dict[str, Callable[[Value, Value], Value]] = {
    "(": lambda u, du: du,
    "+": lambda u, du: du,
    "-": lambda u, du: _negative(du),
    "exp": lambda u, du: _times(Call("exp", [u]), du),
    "log": lambda u, du: _over(du, u),
    "log1p": lambda u, du: _over(du, _plus(ONE, u)),
    "log2": lambda u, du: _over(du, _times(u, Call.of("log", 2.0))),
    "log10": lambda u, du: _over(du, _times(u, Call.of("log", 10.0))),
    "sqrt": lambda u, du: _power_slope(u, Double([0.5]), du, ZERO),
    "sin": lambda u, du: _times(Call("cos", [u]), du),
    "cos": lambda u, du: _negative(_times(Call("sin", [u]), du)),
    "tan": lambda u, du: _over(du, _power(Call("cos", [u]), TWO)),
    "sinh": lambda u, du: _times(Call("cosh", [u]), du),
    "cosh": lambda u, du: _times(Call("sinh", [u]), du),
    "tanh": lambda u, du: _over(du, _power(Call("cosh", [u]), TWO)),
    "asin": lambda u, du: _over(du, Call("sqrt", [_minus(ONE, _power(u, TWO))])),
    "acos": lambda u, du: _negative(_CHAIN_RULES["asin"](u, du)),
    "atan": lambda u, du: _over(du, _plus(ONE, _power(u, TWO))),
    "pnorm": lambda u, du: _times(Call("dnorm", [u]), du),
    "dnorm": lambda u, du: _negative(_times(u, _times(Call("dnorm", [u]), du))),
    "lgamma": lambda u, du: _times(du, Call("digamma", [u])),
    "gamma": lambda u, du: _times(du, _times(Call("gamma", [u]), Call("digamma", [u]))),
}
_BINARY_RULES: dict[str, Callable[[Value, Value, Value, Value], Value]] = {
    "+": lambda u, v, du, dv: _plus(du, dv),
    "-": lambda u, v, du, dv: _minus(du, dv),
    "*": lambda u, v, du, dv: _plus(_times(du, v), _times(u, dv)),
    "/": lambda u, v, du, dv: _minus(_over(du, v), _over(_times(u, dv), _power(v, TWO))),
    "^": _power_slope,
}


def _slope(x: Value, name: str) -> Value:
    if not isinstance(x, Call):
        return ONE if isinstance(x, Symbol) and x.name == name else ZERO
    function, slopes = deparse_line(x.function), [_slope(arg, name) for arg in x.args]
    if len(slopes) == 2 and function in _BINARY_RULES:
        return _BINARY_RULES[function](x.args[0], x.args[1], slopes[0], slopes[1])
    if function not in _CHAIN_RULES:
        raise RError(f"Function '{function}' is not in the derivatives table")
    if len(slopes) != 1:
        raise RError(f"only single-argument calls to {function}() are supported")
    return _CHAIN_RULES[function](x.args[0], slopes[0])


def _code_of(expr: Value) -> Value:
    if isinstance(expr, Expression) and len(expr):
        return expr.item(0)
    if not isinstance(expr, Call | Symbol | Numeric):
        hint = "Write the formula in expression(), as in expression(x^2)."
        raise RError(f"expression must not be type '{expr.type_name}'", hint=hint)
    return expr.args[-1] if isinstance(expr, Call) and is_call_to(expr, "~") else expr


@builtin("D(expr, name)")
def derivative(expr: Value, name: str) -> Value:
    """The derivative of an expression, as in D(expression(x^2), "x")."""
    return _slope(_code_of(expr), name)


_WITH_GRADIENT = """{
    .value <- VALUE
    .grad <- array(0, c(length(.value), COUNT), list(NULL, NAMES))
    SLOPES
    attr(.value, "gradient") <- .grad
    .value
}"""


@builtin('deriv(expr, namevec, function.arg = NULL, tag = ".expr", hessian = FALSE, ...)')
def deriv(expr: Value, namevec: list[str], function_arg: Value | None) -> Value:
    """Code for a value and its gradient. With function.arg = TRUE, a function that gives them."""
    code = _code_of(expr)
    slopes = [
        Call.of("<-", Call.of("[", Symbol(".grad"), MISSING, name), _slope(code, name))
        for name in namevec
    ]
    parts: dict[str, Value | Splice] = {
        "VALUE": code,
        "COUNT": call("length", Character(namevec)),
        "NAMES": Call.of("c", *namevec),
        "SLOPES": Splice(slopes, (None,) * len(slopes)),
    }
    template = parse_expression(_WITH_GRADIENT)
    body = rewrite(template, lambda x: parts.get(x.name) if isinstance(x, Symbol) else None)
    if function_arg is None or _is(function_arg, 0):
        return Expression([body])
    if isinstance(function_arg, Function):
        return Closure.of(function_arg.formals, body, current().globals)
    names = namevec if _is(function_arg, 1) else as_character(function_arg).tolist()
    return Closure.of(List.named(dict.fromkeys(names, MISSING)), body, current().globals)
