"""The clock, timers, and the settings that a session takes from its computer."""

from __future__ import annotations

import os
import time

from rlike.runtime import Dots, Invisible, builtin, call, current
from rlike.values import Character, Double, Logical, Promise, RError, Value, as_character, warn

_STARTED = time.perf_counter()
_TIMES = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")
_LOCALE = "C.UTF-8"


class Variables(dict[str, str]):
    """A session's own environment variables. Code run for grading sees none of the real ones."""

    def __init__(self) -> None:
        super().__init__({} if current().restricted else os.environ)


def environment_variables() -> Variables:
    session = current()
    return session.state(_RestrictedVariables if session.restricted else Variables)


class _RestrictedVariables(Variables):
    """Kept apart, in case a session becomes restricted after it has read the real ones."""


@builtin("Sys.time()")
def sys_time() -> Double:
    """The date and time now."""
    return Double([time.time()]).with_class("POSIXct", "POSIXt")


@builtin("Sys.Date()")
def sys_date() -> Value:
    """Today's date."""
    return call("as.Date", call("as.POSIXlt", sys_time()))


@builtin("date()")
def date() -> Value:
    """The date and time now, as text."""
    return call("format", sys_time(), "%c")


@builtin("Sys.sleep(time)")
def sys_sleep(time_: float) -> None:
    """Wait for some seconds."""
    if not 0 <= time_ < float("inf"):
        raise RError("invalid 'time' value")
    time.sleep(time_)


@builtin("proc.time()")
def proc_time() -> Double:
    """The seconds that this session has used. Subtract two readings to time some code."""
    used = os.times()
    seconds = (used.user, used.system, time.perf_counter() - _STARTED, 0.0, 0.0)
    return Double.of([round(part, 3) for part in seconds], _TIMES).with_class("proc_time")


@builtin("system.time(expr, gcFirst = TRUE)", ignore=["gcFirst"])
def system_time(expr: Promise) -> Double:
    """How many seconds some code takes to run."""
    before = proc_time()
    expr.value()
    return Double(proc_time().data - before.data, before.attrs)


@builtin("print.proc_time(x, ...)")
def print_proc_time(x: Double, dots: Dots) -> Invisible:
    """Show the user, system and elapsed seconds."""
    call("print", Double.of(x.data[:3], ["user", "system", "elapsed"]), dots)
    return Invisible(x)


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
