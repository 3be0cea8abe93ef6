"""Running statements as R's top level does: evaluate, then print what is visible."""

from __future__ import annotations

from rlike.runtime.evaluation import Dots, call, evaluate
from rlike.runtime.session import current, write
from rlike.values import NULL, Environment, Promise, Symbol, Value


def show(value: Value) -> None:
    """Print a value as if its name had been typed."""
    call("print" if "class" in value.attrs else "print.default", Promise.kept(Symbol("x"), value))


def print_under(heading: str, value: Value | None, *dots: Dots, **style: object) -> None:
    """One part of a print method: the heading as it is, and then `print(value, ...)`."""
    write(heading)
    call("print", value or NULL, *dots, **style)


def evaluate_and_show(expr: Value, env: Environment) -> Value:
    value = evaluate(expr, env)
    if current().visible:
        show(value)
    return value
