"""Kinds of argument that most built-ins leave unchecked, and that explain a Python failure.

Nothing is refused beforehand, since R lets `summary.lm` take an `aov`, and `sum` take nothing.
"""

from __future__ import annotations

from rlike.runtime.builtins import Builtin
from rlike.runtime.dispatch import GROUP_GENERICS, dispatch_classes
from rlike.runtime.hints.mistakes import Given, given_arguments
from rlike.runtime.parameters import Context
from rlike.runtime.session import current
from rlike.values import Character, Numeric, RError, Value, is_frame, row_count
from rlike.values.deparse import deparse_line
from rlike.values.vectors import MAX_INTEGER

_SIGNS_OF_MISUSE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)


def misuse_behind(problem: Exception, function: Builtin, context: Context) -> RError | None:
    """The error to give in place of Python's, if the arguments account for it."""
    if not isinstance(problem, _SIGNS_OF_MISUSE):
        return None
    arguments = list(given_arguments(context))
    return (
        _wrong_class(function, context, arguments)
        or _empty(function, arguments)
        or _unusable_number(problem, arguments)
        or _missing_text(problem, arguments)
    )


def _wrong_class(function: Builtin, context: Context, arguments: list[Given]) -> RError | None:
    """A method, such as `print.lm`, that was called by its own name on something else."""
    generic = _generic_of(function.name)
    if generic is None or function.generic or context.dispatch is not None:
        return None
    wanted, first = function.name.removeprefix(f"{generic}."), function.signature.names[0]
    subject = next((given.value for given in arguments if given.formal == first), None)
    if subject is None or wanted in ("default", *dispatch_classes(subject)):
        return None
    return RError(
        f"'{first}' is not an object of class \"{wanted}\"",
        hint=None
        if generic in GROUP_GENERICS
        else f"Call {generic}(), which finds the right method.",
    )


def _generic_of(name: str) -> str | None:
    while name := name.rpartition(".")[0]:
        found = current().catalogue.method(name)
        if name in GROUP_GENERICS or isinstance(found, Builtin) and found.generic:
            return name
    return None


def _empty(function: Builtin, arguments: list[Given]) -> RError | None:
    for given in arguments:
        if given.value is not None and _size(given.value) == 0:
            argument = f"'{given.formal}'" if given.formal else "argument"
            return RError(
                f"{function.name}() cannot use an empty {argument}",
                hint=f"{given.label} has nothing in it. Check the step that made it.",
            )
    return None


def _unusable_number(problem: Exception, arguments: list[Given]) -> RError | None:
    """NA, Inf or 1e12, where a count or a position belongs."""
    if not isinstance(problem, OverflowError | ValueError):
        return None
    for given in arguments:
        x = given.value
        if not (given.formal and isinstance(x, Numeric) and len(x) == 1):
            continue
        if x.has_na() or abs(x.data.item()) > MAX_INTEGER:
            hint = f"'{given.formal}' cannot be {deparse_line(x)} here."
            return RError(f"invalid '{given.formal}' argument", hint=hint)
    return None


def _missing_text(problem: Exception, arguments: list[Given]) -> RError | None:
    """NA among names or labels, which Python meets as None."""
    if "NoneType" not in str(problem):
        return None
    for given in arguments:
        if given.formal and isinstance(given.value, Character) and given.value.has_na():
            return RError(f"'{given.formal}' cannot contain NA")
    return None


def _size(value: Value) -> int:
    return row_count(value) if is_frame(value) else len(value)
