"""From an R argument to the Python type that a built-in's annotation asks for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args, get_origin

from rlike.runtime.closures import Invocable
from rlike.runtime.lookup import visible_function
from rlike.values import (
    NULL,
    Character,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    coerce,
    unfactor,
)
from rlike.values.deparse import deparse_line
from rlike.values.language import name_of

_SCALARS: dict[type, type[Vector]] = {bool: Logical, int: Double, float: Double, str: Character}
_LARGEST_COUNT = 2**52  # R's longest vector


def converter(kinds: tuple[Any, ...], formal: str) -> Callable[[Value, Environment], object]:
    kind = kinds[0]
    invalid = f"invalid '{formal}' argument"

    def elements(value: Value, scalar: type) -> list[Any]:
        if not isinstance(value, Vector):
            raise RError(invalid)
        vector = coerce(unfactor(value) if scalar is str else value, _SCALARS[scalar])
        # A number may be NA, but not because it was text such as "a".
        if vector.has_na() and (scalar is not float or not value.has_na()):
            raise RError(invalid)
        if scalar is int and (abs(vector.data) > _LARGEST_COUNT).any():
            raise RError(invalid)
        return [scalar(item) for item in vector.tolist()]

    def single(value: Value, _: Environment) -> object:
        if len(value) != 1:
            raise RError(invalid, hint=f"'{formal}' takes one value, and was given {len(value)}.")
        return elements(value, kind)[0]

    def checked(value: Value, _: Environment) -> object:
        if not isinstance(value, kinds):
            raise RError(f"invalid '{formal}' argument of type '{value.type_name}'")
        return value

    if len(kinds) > 1:
        return checked
    if kind in _SCALARS:
        return single
    if get_origin(kind) is list:
        return lambda value, _: elements(value, get_args(kind)[0])
    if get_origin(kind) is Literal:
        return lambda value, _: match_choice(value, get_args(kind))
    if issubclass(kind, Function):
        return as_function
    if kind is Character:
        return lambda x, _: coerce(unfactor(x) if isinstance(x, Vector) else x, Character)
    if kind in (Logical, Integer, Double, List):
        return lambda value, _: value if isinstance(value, kind) else coerce(value, kind)
    return checked


def match_choice(value: Value, choices: Sequence[str], what: str = "arg") -> str:
    """As `match.arg`: an abbreviation will do, and the whole list of choices means the first."""
    if value is NULL:
        return choices[0]
    if not isinstance(value, Character):
        raise RError(f"'{what}' must be NULL or a character vector")
    if len(value) != 1:
        if len(value) == 0 or not set(choices) & set(value.tolist()):
            raise RError(f"'{what}' must be of length 1")
        return str(value.data[0]) if value.data[0] in choices else choices[0]
    text = value.data[0] or "NA"
    fits = [choice for choice in choices if choice.startswith(text)]
    if text in choices or len(fits) == 1:
        return text if text in choices else fits[0]
    quoted = ", ".join(f"“{choice}”" for choice in choices)
    raise RError(f"'{what}' should be {'one of ' if len(choices) > 1 else ''}{quoted}")


def as_function(value: Value, env: Environment) -> Invocable:
    """As `match.fun`: a function, or the name of one."""
    if isinstance(value, Invocable):
        return value
    name = name_of(value)
    if name is None:
        raise RError(f"'{deparse_line(value)[:60]}' is not a function, character or symbol")
    found = visible_function(name, env)
    if found is None:
        raise RError(f"object '{name}' of mode 'function' was not found")
    return found
