"""An R session for Python programs, and for rlike's own front ends."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal

import numpy as np

from rlike.library.index import add_library
from rlike.runtime import evaluate
from rlike.runtime.events import Event, Failed, Text
from rlike.runtime.packages import Catalogue
from rlike.runtime.session import MAX_DEPTH, Session
from rlike.runtime.signals import Jump
from rlike.runtime.stack import with_room_for_calls
from rlike.runtime.toplevel import evaluate_and_show
from rlike.syntax import ParseError, Statement, clean, parse_expression, statements_and_errors
from rlike.values import Environment, RError, Value
from rlike.values.host import HOST

# Python calls between Python functions use no C stack, and each R call takes a dozen of them.
_PYTHON_DEPTH = 20 * MAX_DEPTH
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # at Python's usual 700, a long list is scanned over and over

OnError = Literal["raise", "stop", "continue"]
Command = Statement | ParseError
"""A piece of code as it was read. A broken one fails only when its turn comes, as in R."""


class Transcript(list[Event]):
    """What some code produced, in order. As a string it is the standard output."""

    succeeded = True
    """Whether every command worked."""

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

    @with_room_for_calls
    def run(
        self,
        code: str,
        *,
        name: str | None = None,
        on_error: OnError = "raise",
        around: Callable[[Command], AbstractContextManager[object]] = nullcontext,
    ) -> Transcript:
        """Run R code, printing visible results as R's console does.

        An error is raised as an RError or, with "stop" and "continue", becomes a `Failed` event.
        Either way the workspace keeps all that ran before it. `name` is the code's file.
        A front end can act before and after each command, which runs `with around(command)`.
        """
        transcript = self._transcript = Transcript()
        with self.active():  # reading a literal may warn
            for command in statements_and_errors(clean(code), name):
                try:
                    with around(command):
                        self._execute(command)
                except RError as error:
                    if on_error == "raise":
                        raise
                    transcript.succeeded = False
                    self.session.emit(Failed(error))
                    if on_error == "stop":
                        break
        return transcript

    @with_room_for_calls
    def evaluate(self, code: str | Value, env: Environment | None = None) -> Value:
        """The R value of one expression, unprinted."""
        expr = parse_expression(clean(code)) if isinstance(code, str) else code
        return self._top_level(evaluate, expr, env or self.session.globals)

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
        usual_depth, usual_spacing = sys.getrecursionlimit(), gc.get_threshold()[0]
        sys.setrecursionlimit(max(usual_depth, _PYTHON_DEPTH))
        gc.set_threshold(usual_spacing and max(usual_spacing, _OBJECTS_BETWEEN_COLLECTIONS))
        token = HOST.set(self.session)
        try:
            with np.errstate(all="ignore"):  # Inf and NaN are answers in R
                yield
        finally:
            HOST.reset(token)
            sys.setrecursionlimit(usual_depth)
            gc.set_threshold(usual_spacing)

    def _execute(self, command: Command) -> None:
        if isinstance(command, ParseError):
            raise command
        try:
            self._top_level(evaluate_and_show, command.expr, self.session.globals)
        except RError as error:
            error.span = error.span or command.span
            raise

    def _top_level(
        self, action: Callable[[Value, Environment], Value], expr: Value, env: Environment
    ) -> Value:
        with self.active():
            try:
                return self.session.within(None, action, (expr, env))
            except Jump as jump:
                raise RError(jump.problem) from None
            finally:
                self.session.end_statement()

    def _record(self, event: Event) -> None:
        self._transcript.append(event)


def _add_plugins(catalogue: Catalogue) -> None:
    from rlike.plugin.discovery import add_plugins

    add_plugins(catalogue)
