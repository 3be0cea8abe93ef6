"""An R session for Python programs, and for rlike's own front ends."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np

from rlike.library.index import add_library
from rlike.runtime import evaluate
from rlike.runtime.events import Event, Failed, Text
from rlike.runtime.packages import Catalogue
from rlike.runtime.session import MAX_DEPTH, Session
from rlike.runtime.signals import Jump
from rlike.runtime.toplevel import evaluate_and_show
from rlike.syntax import Statement, clean, parse, parse_expression
from rlike.values import Environment, RError, Value
from rlike.values.host import HOST

# Python calls between Python functions use no C stack, and each R call takes a dozen of them.
_PYTHON_DEPTH = 20 * MAX_DEPTH


class Transcript(list[Event]):
    """What some code produced, in order. As a string it is the standard output."""

    @property
    def text(self) -> str:
        return "".join(event.text for event in self if isinstance(event, Text))

    def __repr__(self) -> str:
        return self.text


class Interpreter:
    """One R workspace.

    >>> r = Interpreter()
    >>> r["x"] = [2, 4, 9]
    >>> r.run("m <- mean(x); m").text
    '[1] 5\\n'
    >>> r["m"]
    5.0

    With `on_event`, events go to that function as they happen, and none are kept.
    `restricted` code can read and write no file.
    """

    def __init__(
        self, on_event: Callable[[Event], None] | None = None, *, restricted: bool = False
    ) -> None:
        self._transcript = Transcript()
        catalogue = Catalogue(_add_plugins)
        add_library(catalogue)
        self.session = Session(catalogue, on_event or self._record)
        self.session.restricted = restricted

    def run(
        self,
        code: str,
        *,
        name: str | None = None,
        on_error: Literal["raise", "stop", "continue"] = "raise",
    ) -> Transcript:
        """Run R code, printing visible results as R's console does.

        An error is raised as an RError or, with "stop" and "continue", becomes a `Failed` event.
        Either way the workspace keeps all that ran before it. `name` is the code's file.
        """
        self._transcript = Transcript()
        with self._failures(on_error):
            for statement in parse(clean(code), name):
                with self._failures("continue" if on_error == "continue" else "raise"):
                    self.execute(statement)
        return self._transcript

    def execute(self, statement: Statement) -> None:
        """Run one parsed statement and print its result. Raises RError, and `Quit` on `q()`."""
        try:
            self._top_level(evaluate_and_show, statement.expr)
        except RError as error:
            error.span = error.span or statement.span
            raise

    def evaluate(self, code: str) -> Value:
        """The R value of one expression, unprinted."""
        return self._top_level(evaluate, parse_expression(clean(code)))

    def close(self) -> None:
        """End the session, which finishes any plot file that is still open."""
        with self.active():
            while self.session.finalizers:
                self.session.finalizers.pop()()

    def __getitem__(self, name: str) -> Any:
        from rlike.values.conversion import to_python

        with self.active():
            value = self.session.globals.lookup(name)
            if value is None:
                raise KeyError(name)
            return to_python(value)

    def __setitem__(self, name: str, item: object) -> None:
        from rlike.values.conversion import from_python

        self.session.globals.set(name, from_python(item))

    def __contains__(self, name: str) -> bool:
        with self.active():
            return self.session.globals.owner(name) is not None

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the current session, so that Python code can call R functions directly."""
        usual_depth = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_depth, _PYTHON_DEPTH))
        token = HOST.set(self.session)
        try:
            with np.errstate(all="ignore"):  # Inf and NaN are answers in R
                yield
        finally:
            HOST.reset(token)
            sys.setrecursionlimit(usual_depth)

    def _top_level(self, action: Callable[[Value, Environment], Value], expr: Value) -> Value:
        session = self.session
        with self.active():
            try:
                return session.within(None, action, (expr, session.globals))
            except Jump as jump:
                raise RError(jump.problem) from None
            finally:
                session.end_statement()

    @contextmanager
    def _failures(self, on_error: str) -> Iterator[None]:
        try:
            yield
        except RError as error:
            if on_error == "raise":
                raise
            self.session.emit(Failed(error))

    def _record(self, event: Event) -> None:
        self._transcript.append(event)


def _add_plugins(catalogue: Catalogue) -> None:
    from rlike.plugin.discovery import add_plugins

    add_plugins(catalogue)
