"""R's condition system: the stack of handlers, and the restarts that they can invoke."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rlike.runtime.signals import Unwind
from rlike.values import NULL, List, Value


class Handler(NamedTuple):
    condition_class: str
    handle: Callable[[Value], object]
    """Runs where the condition arose. It declines by returning."""


class Restart(NamedTuple):
    name: str
    function: Value


def make_condition(message: str, call: Value | None, *classes: str) -> List:
    return List.named({"message": message, "call": call}).with_class(*classes, "condition")


class Conditions:
    def __init__(self) -> None:
        self.handlers: tuple[tuple[Handler, ...], ...] = ()
        """One group for each `tryCatch` or `withCallingHandlers`, the innermost last."""
        self.restarts: list[Restart] = []

    @contextmanager
    def _installed(self, handlers: tuple[tuple[Handler, ...], ...]) -> Iterator[None]:
        outer, self.handlers = self.handlers, handlers
        try:
            yield
        finally:
            self.handlers = outer

    @contextmanager
    def handling(self, handlers: Iterable[Handler]) -> Iterator[None]:
        with self._installed((*self.handlers, tuple(handlers))):
            yield

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """Hide the user's handlers, so that Python code can try something and catch its RError."""
        with self._installed(()):
            yield

    @contextmanager
    def restart(self, name: str, function: Value = NULL) -> Iterator[Restart]:
        self.restarts.append(Restart(name, function))
        try:
            yield self.restarts[-1]
        finally:
            self.restarts.pop()

    def signal(self, condition: Value) -> None:
        groups = self.handlers
        for depth in reversed(range(len(groups))):
            for handler in groups[depth]:
                if condition.inherits(handler.condition_class):
                    with self._installed(groups[:depth]):  # a handler does not handle itself
                        handler.handle(condition)

    def is_muffled(self, condition: Value, restart_name: str) -> bool:
        """Signal a warning or a message, and say whether a handler silenced it."""
        with self.restart(restart_name) as restart:
            try:
                self.signal(condition)
            except Unwind as jump:
                if jump.target is not restart:
                    raise
                return True
        return False
