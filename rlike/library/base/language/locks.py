"""Locking variables and environments against change."""

from __future__ import annotations

from typing import Any

from rlike.runtime import builtin, current
from rlike.values import Environment, RError, Unsupported, Value
from rlike.values.language import name_of


class _LockedVariables(dict[str, Any]):
    """Takes the place of an environment's plain dict, so that the others pay for no checks."""

    locked: frozenset[str] = frozenset()
    is_sealed = False

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.locked:
            raise RError(f"cannot change value of locked binding for '{name}'")
        if self.is_sealed and name not in self:
            raise RError("cannot add bindings to a locked environment")
        super().__setitem__(name, value)


def _locks(env: Environment) -> _LockedVariables:
    if not isinstance(env.vars, _LockedVariables):
        if env in current().frames:  # its compiled code holds on to the plain dict
            raise Unsupported("rlike cannot lock the variables of a function that is running")
        env.vars = _LockedVariables(env.vars)
    return env.vars


def _bound_name(sym: Value, env: Environment) -> str:
    name = name_of(sym)
    if name is None or not env.holds(name):
        raise RError(f'no binding for "{name}"')
    return name


@builtin("lockBinding(sym, env)")
def lock_binding(sym: Value, env: Environment) -> None:
    """Forbid changes to a variable."""
    _locks(env).locked |= {_bound_name(sym, env)}


@builtin("unlockBinding(sym, env)")
def unlock_binding(sym: Value, env: Environment) -> None:
    """Allow changes to a locked variable again."""
    _locks(env).locked -= {_bound_name(sym, env)}


@builtin("bindingIsLocked(sym, env)")
def binding_is_locked(sym: Value, env: Environment) -> bool:
    """Whether a variable is locked."""
    return _bound_name(sym, env) in _locks(env).locked


@builtin("lockEnvironment(env, bindings = FALSE)")
def lock_environment(env: Environment, bindings: bool) -> None:
    """Forbid new variables in an environment and, with `bindings`, changes to those that it has."""
    _locks(env).is_sealed = True
    if bindings:
        _locks(env).locked = frozenset(env.vars)


@builtin("environmentIsLocked(env)")
def environment_is_locked(env: Environment) -> bool:
    """Whether an environment takes no new variables."""
    return _locks(env).is_sealed
