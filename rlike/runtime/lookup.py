"""Finding what a name means."""

from __future__ import annotations

from typing import Any

from rlike.runtime.arguments import DOTS, PackedDots
from rlike.runtime.closures import Invocable, is_missing
from rlike.runtime.session import current, note
from rlike.values import MISSING, Environment, Promise, RError, Symbol
from rlike.values.environment import Raw


def nearest(name: str | None, env: Any) -> Any:
    """What a name is bound to, unforced. None also for a library name that was never looked up."""
    while name not in env.vars:
        env = env.parent
        if env is None:
            return None
    return env.vars[name]


def load(env: Environment, symbol: Symbol) -> Raw:
    """The value of a variable."""
    name = symbol.name
    found: Raw | Promise | None = nearest(name, env)
    if found is None:
        if name.startswith("..") and name[2:].isdigit():
            found = _numbered_dot(env, int(name[2:]))
        elif (owner := env.owner(name)) is not None:
            found = owner.vars[name]
        else:
            from rlike.runtime.hints.unknown_names import object_not_found

            raise object_not_found(symbol, env)
    return found.force() if isinstance(found, Promise) else found


def load_subscript(env: Environment, symbol: Symbol) -> Raw:
    """As `load`, but a missing argument is an empty subscript: `function(x, i, j) x[i, j]`."""
    return MISSING if is_missing(symbol.name, env, or_defaulted=False) else load(env, symbol)


def visible_function(name: str, env: Environment) -> Invocable | None:
    """The nearest function of this name. Data of the same name is passed over, as in `c <- 1`."""
    scope: Environment | None = env
    while scope is not None:
        if name in scope.vars or scope.parent is None and scope.holds(name):
            found: Any = scope.vars[name]
            if type(found) is Promise and found.expr is not MISSING:
                found = found.force()
            if isinstance(found, Invocable):
                return found
        scope = scope.parent
    return None


def find_function(symbol: Symbol, env: Environment) -> Invocable:
    return visible_function(symbol.name, env) or _unattached_function(symbol, env)


def dots_in(env: Environment) -> PackedDots | None:
    found = nearest(DOTS, env)
    return found if isinstance(found, PackedDots) else None


def _numbered_dot(env: Environment, number: int) -> Raw | Promise:
    dots = dots_in(env)
    if dots is None:
        raise RError(f"..{number} used in an incorrect context, no ... to look in")
    if not 1 <= number <= len(dots):
        raise RError(f"the ... list contains fewer than {number} element{'s' * (number != 1)}")
    return dots.args[number - 1]


def package_function(name: str) -> Invocable:
    """For Python's own calls, which need no `library()` and so earn no note about it."""
    base = current().base
    return visible_function(name, base) or _unattached_function(Symbol(name), base, quietly=True)


def _unattached_function(symbol: Symbol, env: Environment, *, quietly: bool = False) -> Invocable:
    session = current()
    for package in session.catalogue.owners(symbol.name):
        found = session.catalogue.export(package, symbol.name)
        if isinstance(found, Invocable) and package not in session.base.attached:
            if not quietly:
                note(f"In R, {symbol.name}() needs library({package}) first.", about=package)
            return found
    from rlike.runtime.hints.unknown_names import function_not_found

    raise function_not_found(symbol, env)
