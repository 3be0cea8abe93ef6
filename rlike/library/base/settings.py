"""What a session takes from its computer: environment variables and the locale."""

from __future__ import annotations

import os

from rlike.runtime import Dots, Invisible, builtin, current
from rlike.values import Character, Logical, RError, as_character, warn

_LOCALE = "C.UTF-8"


class Variables(dict[str, str]):
    """A session's own environment variables. Code run for grading sees none of the real ones."""

    def __init__(self) -> None:
        super().__init__({} if current().restricted else os.environ)


class _RestrictedVariables(Variables):
    """Kept apart, in case a session becomes restricted after it has read the real ones."""


def environment_variables() -> Variables:
    session = current()
    return session.state(_RestrictedVariables if session.restricted else Variables)


@builtin('Sys.getenv(x = NULL, unset = "", names = NA)')
def sys_getenv(x: Character | None, unset: Character, names: Logical) -> Character:
    """The values of environment variables."""
    variables = environment_variables()
    if x is None:
        return Character.named(dict(sorted(variables.items())))
    if len(unset) != 1:
        raise RError("wrong type for argument")
    named = len(x) > 1 if names.has_na() else names.is_true().any()
    values = [variables.get(name, unset.data[0]) for name in x.tolist()]
    return Character.of(values, x.tolist() if named else None)


@builtin("Sys.setenv(...)")
def sys_setenv(dots: Dots) -> Invisible:
    """Set environment variables for this session, as in Sys.setenv(TZ = "UTC")."""
    settings = dots.to_list().items()
    if not settings or not all(name for name, _ in settings):
        raise RError("all arguments must be named")
    if any(len(value) != 1 for _, value in settings):
        raise RError("wrong length for argument")
    environment_variables().update({name: as_character(x).data[0] or "" for name, x in settings})
    return Invisible(Logical([True] * len(settings)))


@builtin("Sys.unsetenv(x)")
def sys_unsetenv(x: list[str]) -> Logical:
    """Remove environment variables from this session."""
    for name in x:
        environment_variables().pop(name, None)
    return Logical([True] * len(x))


@builtin('Sys.getlocale(category = "LC_ALL")', ignore=["category"])
def sys_getlocale() -> str:
    """The locale. rlike has one: English names for months and days, and UTF-8 text."""
    return _LOCALE


@builtin('Sys.setlocale(category = "LC_ALL", locale = "")', ignore=["category"])
def sys_setlocale(locale: str) -> str:
    """Ask for a locale. Any English one is granted; another gives a warning and ""."""
    if locale in ("", "C", "POSIX", _LOCALE) or locale.lower().startswith("en"):
        return locale or _LOCALE
    warn(f'OS reports request to set locale to "{locale}" cannot be honored')
    return ""
