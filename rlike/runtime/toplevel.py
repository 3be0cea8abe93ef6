"""Running statements as R's top level does: evaluate, then print what is visible."""

from __future__ import annotations

from rlike.runtime.evaluation import call, evaluate
from rlike.runtime.session import current
from rlike.values import Environment, Promise, Symbol, Value


def show(value: Value) -> None:
    """Print a value as if its name had been typed."""
    call("print" if "class" in value.attrs else "print.default", Promise.kept(Symbol("x"), value))


def evaluate_and_show(expr: Value, env: Environment) -> Value:
    value = evaluate(expr, env)
    if current().visible:
        show(value)
    return value
