"""The errors for names that mean nothing, each with its likeliest cause."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from itertools import chain

from rlike.runtime.closures import Frame
from rlike.runtime.session import current
from rlike.values import (
    NULL,
    Environment,
    Function,
    List,
    RError,
    Symbol,
    Unsupported,
    closest,
    is_frame,
)


def object_not_found(symbol: Symbol, env: Environment) -> RError:
    name = symbol.name
    hint = _quotes_hint(symbol, env) or _object_hint(name, env)
    hint = hint or f'Run the line that makes {name} first. If it is text, write "{name}".'
    error = RError(f"object '{name}' not found", hint=hint, span=symbol.span)
    error.call = env.call if isinstance(env, Frame) else NULL
    return error


def function_not_found(symbol: Symbol, env: Environment) -> RError:
    name = symbol.name
    message = f'could not find function "{name}"'
    if hint := lacking(name):
        return Unsupported(message, hint=hint, span=symbol.span)
    if env.owner(name) is not None:
        hint = f"{name} is data, not a function. To take part of it, use brackets: {name}[...]."
    elif near := closest(name, _function_names(env)):
        hint = f"Did you mean {near}()?"
    return RError(message, hint=hint, span=symbol.span)


def lacking(name: str) -> str | None:
    """A hint for a name that R or a well-known package has, and rlike has not."""
    package = _names_in_r().get(name)
    return package and f"R has '{name}' (package {package}), but rlike does not provide it."


@cache
def _names_in_r() -> dict[str, str]:
    table = files(__package__).joinpath("names_in_r.txt").read_text(encoding="utf-8")
    rows = [line.split() for line in table.splitlines() if not line.startswith("#")]
    return {name: package for package, *names in reversed(rows) for name in names}


def _function_names(env: Environment) -> list[str]:
    own = [
        name
        for scope in env.chain()
        for name, value in scope.vars.items()
        if isinstance(value, Function)
    ]
    return [*(name for names in current().catalogue.packages.values() for name in names), *own]


def tables_in(env: Environment) -> dict[str, list[str]]:
    """The columns of each data frame in sight, the nearest and newest last."""
    return {
        label: value.names or []
        for scope in reversed(list(env.chain()))
        for label, value in scope.vars.items()
        if isinstance(value, List) and is_frame(value)
    }


def _quotes_hint(symbol: Symbol, env: Environment) -> str | None:
    """`gender == male`, unless a variable is spelt much like that."""
    before = symbol.span.source.text[: symbol.span.start] if symbol.span else ""
    if not before.rstrip().endswith(("==", "!=")) or closest(symbol.name, env.vars):
        return None
    return f'If {symbol.name} is text, it needs quotes: "{symbol.name}".'


def _object_hint(name: str, env: Environment) -> str | None:
    session = current()
    if name.rpartition(".")[2].lower() in ("csv", "txt", "xlsx", "xls", "rds") and "." in name:
        return f'A file name needs quotes: "{name}".'
    if name.upper() in ("TRUE", "FALSE", "NULL", "NA"):
        return f"R spells it {name.upper()}."
    frames = tables_in(env)
    variables = [
        label for scope in env.chain() if scope is not session.base for label in scope.vars
    ]
    near = closest(name, variables)
    for label, columns in reversed(frames.items()):
        if near in columns:
            return f"{label} has a column named '{near}'."
    for label, columns in reversed(frames.items()):
        if name in columns:
            return f"'{name}' is a column of {label}. Write {label}${name}, or pass data = {label}."
    known = chain(variables, *frames.values())
    is_miscased = any(other.casefold() == name.casefold() for other in known)
    if not is_miscased and (packages := session.catalogue.owners(name)):
        return f"If you mean the '{name}' that comes with a package, run library({packages[0]})."
    if near := near or closest(name, session.catalogue.packages.get("rlike", {})):
        return f"Did you mean '{near}'?"
    for label, columns in reversed(frames.items()):
        if near := closest(name, columns):
            return f"{label} has a column named '{near}'."
    functions = (f for names in session.catalogue.packages.values() for f in names)
    if near := next((f for f in functions if f.casefold() == name.casefold()), None):
        return f"Did you mean {near}? Capital letters matter."
    return lacking(name)
