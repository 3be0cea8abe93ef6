"""The clock and timers."""

from __future__ import annotations

import os
import time

from rlike.runtime import Dots, Invisible, builtin, call
from rlike.values import Double, Promise, RError, Value

_STARTED = time.perf_counter()
_TIMES = ("user.self", "sys.self", "elapsed", "user.child", "sys.child")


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
