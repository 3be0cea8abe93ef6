"""Formulas as code: recognising them, taking them apart and putting them together."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from rlike.runtime import call, current
from rlike.syntax import parse_expression
from rlike.values import Call, Character, Environment, List, RError, Symbol, Value
from rlike.values.deparse import backquote, deparse_line, is_syntactic
from rlike.values.language import is_call_to


def make_formula(response: Value | None, predictors: Value, env: Value | None) -> Call:
    sides = [predictors] if response is None else [response, predictors]
    return Call("~", sides).with_class("formula").with_attr(".Environment", env)


def as_formula(value: Value, env: Environment | None = None) -> Call:
    """A formula from itself, its text, quoted code, a fitted model or a data frame."""
    if isinstance(value, Call) and value.inherits("formula"):
        return value
    if isinstance(value, List) and "class" in value.attrs:
        return as_formula(call("formula", value), env)
    code = value
    if isinstance(value, Character) and len(value) > 0 and not value.has_na():
        code = parse_expression(" ".join(value.tolist()))
    while isinstance(code, Call) and code.name in ("(", "{") and code.args:
        code = code.args[-1]
    if not isinstance(code, Call) or code.name != "~":
        message = "invalid formula"
        if isinstance(value, Character):
            message += f" {deparse_line(value)[:200]}: not a call"
        raise RError(message, hint="A formula needs a ~, as in y ~ x1 + x2.")
    return make_formula(response_of(code), code.args[-1], env or current().env)


def response_of(formula: Call) -> Value | None:
    return formula.args[0] if len(formula.args) == 2 else None


def environment_of(formula: Value) -> Environment:
    """Where the variables that the data lack are looked for."""
    env = formula.attr(".Environment")
    return env if isinstance(env, Environment) else current().globals


def joined(operator: str, parts: Iterable[Value]) -> Value:
    """Such as `a + b + c`. There must be at least one part."""
    return reduce(lambda left, right: Call(operator, [left, right]), parts)


def is_dot(node: Value) -> bool:
    return isinstance(node, Symbol) and node.name == "."


def code_label(node: Value) -> str:
    """A variable as a term's label spells it: an odd name is in backticks."""
    if isinstance(node, Symbol) and not is_syntactic(node.name):
        return backquote(node.name)
    return column_name(node)


def column_name(node: Value) -> str:
    """A variable as a model frame names it."""
    return node.name if isinstance(node, Symbol) else deparse_line(node)


def free_names(node: Value) -> list[str]:
    """The variables that code reads. In `d$x` that is `d` alone."""
    names, pending = [], [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Symbol) and node.name:
            names.append(node.name)
        elif isinstance(node, Call) and node.name != "function":
            pending.extend(node.args[:1] if is_call_to(node, "$") else reversed(node.args))
    return names
