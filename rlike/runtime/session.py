"""The state of one R session, and the functions by which built-ins speak to it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rlike.runtime.conditions import Conditions, make_condition
from rlike.runtime.cycles import suspect
from rlike.runtime.events import Event, Message, Note, Text, Warned
from rlike.runtime.packages import Catalogue, SearchPath
from rlike.runtime.stack import ALWAYS_SAFE_DEPTH, most_nested_builtins
from rlike.values import NULL, Call, Character, Environment, RError, Value, box, option
from rlike.values.deparse import deparse
from rlike.values.errors import InternalError
from rlike.values.host import HOST
from rlike.values.language import span_of

if TYPE_CHECKING:
    from rlike.runtime.closures import Frame

T = TypeVar("T")

MAX_DEPTH = 5000
"""Calls in progress at once, as R's `expressions` option."""
MAX_WARNINGS = 50
TOO_DEEP = "evaluation nested too deeply: infinite recursion / options(expressions=)?"

OUTSIDE_CODE: dict[str, str] = {}
"""The Python packages that are not rlike's own, each with the plugin that answers for its bugs."""

_DEFAULT_OPTIONS = {
    "digits": 7,
    "scipen": 0,
    "width": 80,
    "max.print": 99999,
    "warn": 0,
    "OutDec": ".",
    "keep.source": False,
    "na.action": "na.omit",
    "contrasts": Character.named({"unordered": "contr.treatment", "ordered": "contr.poly"}),
    "show.signif.stars": True,
    "useFancyQuotes": True,
    "rlike.notes": True,
}


class Session:
    def __init__(self, catalogue: Catalogue, emit: Callable[[Event], None]) -> None:
        self.catalogue = catalogue
        self.emit = emit
        self.base = SearchPath(catalogue)
        self.globals = Environment(self.base, "R_GlobalEnv")
        catalogue.add("base", ".GlobalEnv", lambda: current().globals)
        suspect(self.globals)
        self.options: dict[str, Value] = {name: box(x) for name, x in _DEFAULT_OPTIONS.items()}
        self.conditions = Conditions()
        self.interactive = False
        self.restricted = False
        """True for code run to grade an answer or build a question: it may touch no file."""

        self.frames: list[Frame] = []
        self.depth = 0
        self.call: Call | None = None
        """The call to the built-in that is running, which its warnings name."""
        self.visible = True
        self.sinks: list[Callable[[str], object]] = []
        self.pending_warnings: list[Warned] = []
        self.last_warnings: list[Warned] = []
        self.finalizers: list[Callable[[], None]] = []
        """What must happen when the session ends, such as finishing an open `png()` file."""
        self.last_error = ""
        self._posing: tuple[int, Value] = (0, NULL)
        self._notes_given: set[Hashable] = set()
        self._state: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """This session's one instance of a class, such as its random stream."""
        if kind not in self._state:
            self._state[kind] = kind()
        return cast(T, self._state[kind])

    @property
    def env(self) -> Environment:
        """The environment of the R function that is running."""
        return self.frames[-1] if self.frames else self.globals

    @property
    def frame_call(self) -> Value:
        """The innermost call to a function that R writes in R, which `stop()` names."""
        depth, call = self._posing
        if depth == len(self.frames):
            return call
        return self.frames[-1].call

    @contextmanager
    def posing_as(self, call: Value) -> Iterator[None]:
        """Let a built-in such as `try` count as a frame when `frame_call` is asked for."""
        outer, self._posing = self._posing, (len(self.frames), call)
        try:
            yield
        finally:
            self._posing = outer

    def within(self, call: Call | None, action: Callable[..., T], args: Sequence[object]) -> T:
        """Run Python code on behalf of an R call, which takes the blame for whatever goes wrong."""
        outer, self.call = self.call, call
        self.depth += 1
        try:
            if self.depth > ALWAYS_SAFE_DEPTH and self._is_too_deep():
                raise RError(TOO_DEEP)
            return action(*args)
        except Exception as problem:
            error = _as_r_error(problem, call)
            self.report(error, call)
            raise error from error.__cause__
        finally:
            self.call = outer
            self.depth -= 1

    def _is_too_deep(self) -> bool:
        return self.depth > MAX_DEPTH or self.depth - len(self.frames) > most_nested_builtins()

    def report(self, error: RError, call: Value | None) -> None:
        """Note where an error arose and, the first time, show it to the handlers."""
        if error.span is None and call is not None:
            error.span = span_of(call)
        if error.call is None:
            error.call = call or self.frame_call
        if error.condition is None:
            error.condition = make_condition(error.message, error.call, error.r_class, "error")
            self.conditions.signal(error.condition)

    def warn(self, message: str, blame_caller: bool = False) -> None:
        call = self.frame_call if blame_caller or self.call is None else self.call
        self.signal_warning(
            make_condition(message, call, "simpleWarning", "warning"), message, call
        )

    def signal_warning(self, condition: Value, message: str, call: Value) -> None:
        if self.conditions.is_muffled(condition, "muffleWarning"):
            return
        level = option("warn", 0)
        if level >= 2:
            raise RError(f"(converted from warning) {message}")
        if level >= 0 and len(self.pending_warnings) < MAX_WARNINGS:
            self.pending_warnings.append(Warned(message, call_text(call)))

    def signal_message(self, condition: Value, text: str) -> None:
        if not self.conditions.is_muffled(condition, "muffleMessage"):
            self.emit(Message(text))

    def note(self, text: str, kind: Hashable) -> None:
        """Give a note, unless this statement has given its text, or this call one of its kind."""
        keys = {text, (kind, self.call and self.call.span)}
        if option("rlike.notes", True) and keys.isdisjoint(self._notes_given):
            self._notes_given |= keys
            self.emit(Note(text))

    def end_statement(self) -> None:
        """Deliver the warnings that a top-level statement put off, as R does."""
        self._notes_given.clear()
        if self.pending_warnings:
            self.last_warnings, self.pending_warnings = self.pending_warnings, []
            for warning in self.last_warnings:
                self.emit(warning)


current = cast("Callable[[], Session]", HOST.get)
"""The session that is running R code on this thread."""


def write(text: str) -> None:
    """Send text to R's standard output."""
    session = current()
    if session.sinks:
        session.sinks[-1](text)
    elif text:
        session.emit(Text(text))


def write_lines(lines: Sequence[str]) -> None:
    write("".join(f"{line}\n" for line in lines))


def message(text: str) -> None:
    """As R's `message`, but the text brings its own line ending."""
    session = current()
    condition = make_condition(text, session.call, "simpleMessage", "message")
    session.signal_message(condition, text)


def note(text: str, *, about: str | None = None) -> None:
    """Tell the student something that R would not.

    A loop repeats no note, even with other figures in it: as with Python's warnings, notes from
    one line of code count as the same. `about` tells apart those on different columns or names.
    """
    caller = sys._getframe(1)
    current().note(text, (caller.f_code, caller.f_lineno, about))


@contextmanager
def captured_output() -> Iterator[list[str]]:
    """Collect the pieces of standard output instead of showing them."""
    pieces: list[str] = []
    sinks = current().sinks
    depth = len(sinks)
    sinks.append(pieces.append)
    try:
        yield pieces
    finally:
        del sinks[depth:]


def call_text(call: Value | None) -> str | None:
    """The first line of a call, as an error or a warning quotes it."""
    try:
        return None if call is None or call is NULL else deparse(call)[0]
    except RecursionError:  # its depth is what the error is about
        return None


def _as_r_error(problem: Exception, call: Call | None) -> RError:
    if isinstance(problem, RError):
        return problem
    if isinstance(problem, RecursionError):
        return RError(TOO_DEEP)
    if isinstance(problem, MemoryError):
        return RError("cannot allocate a vector of that size", hint="It would not fit in memory.")
    where = f" in {call.name}()" if call and call.name else ""
    plugin = _plugin_behind(problem)
    culprit, owner = (f"Plugin '{plugin}'", "that plugin") if plugin else ("rlike", "rlike")
    # A plugin's author needs Python's words. A student does not, and RLIKE_DEBUG shows them all.
    detail = f": {type(problem).__name__}: {problem}" if plugin else ""
    error = InternalError(
        f"{culprit} failed{where}{detail}",
        hint=f"Check the arguments. If R accepts them, this is a bug in {owner}; please report it.",
    )
    error.__cause__ = problem
    return error


def _plugin_behind(problem: Exception) -> str | None:
    from traceback import walk_tb

    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(problem.__traceback__))
    return next(filter(None, (OUTSIDE_CODE.get(name.partition(".")[0]) for name in modules)), None)
