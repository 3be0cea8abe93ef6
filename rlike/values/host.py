"""How code below the evaluator reaches the running session's warnings and options."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Protocol, TypeVar, cast

from rlike.values.base import Value
from rlike.values.vectors import Vector

T = TypeVar("T", bool, int, float, str)


class Host(Protocol):
    options: dict[str, Value]

    def warn(self, message: str, blame_caller: bool = False) -> None: ...


HOST: ContextVar[Host | None] = ContextVar("host", default=None)


def warn(message: str, *, blame_caller: bool = False) -> None:
    """Signal an R warning from the running built-in, or from the R function that called it.

    Outside a session there is nobody to tell.
    """
    host = HOST.get()
    if host is not None:
        host.warn(message, blame_caller)


def option(name: str, default: T) -> T:
    """An R option that holds one value, as the type of `default`."""
    host = HOST.get()
    value = None if host is None else host.options.get(name)
    if not isinstance(value, Vector) or len(value.data) == 0:
        return default
    first = value.data.item(0)
    return default if first != first or first == value.na else type(default)(cast(T, first))
