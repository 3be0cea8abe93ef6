"""A fresh, restricted R workspace for a question's code or a student's. Used in the worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.interpreter import Command, Interpreter
from rlike.runtime import call
from rlike.runtime.events import Event, Plot, Text
from rlike.runtime.signals import Quit
from rlike.syntax import clean, parse
from rlike.tutor.banks.templates import BankError, DataFile, Template
from rlike.tutor.questions import AnswerFailed
from rlike.tutor.sandbox.limits import ANSWER_SECONDS
from rlike.tutor.sandbox.worker import limit_time
from rlike.values import NULL, Environment, RError, Value, as_list, box

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Workspace:
    def __init__(self, setup: str = "", template: Template | None = None) -> None:
        self._shown: list[Event] | None = None
        self.r = Interpreter(self._keep, restricted=True)
        self.globals = self.r.session.globals
        self.hidden = Environment(self.globals)
        """Where a question's working lives. No R object leads to it."""
        if template:
            add_objects(self.r, template)
        self.run(setup)

    def run(self, code: str, env: Environment | None = None) -> Value:
        """The value of the last statement. Nothing is printed."""
        value: Value = NULL
        with self.r.active():
            for statement in parse(clean(code)):
                value = self.evaluate(statement.expr, env)
        return value

    def evaluate(self, expr: Value, env: Environment | None = None) -> Value:
        try:
            return self.r.evaluate(expr, env)
        except Quit:
            raise RError("q() cannot be used here") from None

    def show(self, code: str) -> tuple[str, tuple[bytes, ...]]:
        """The commands and their output as a console would show them, and their plots."""
        events = self._shown = []
        self.r.run(code, around=self._echoing)
        self._shown = None
        figures = [event.figure for event in events if isinstance(event, Plot)]
        text = "".join(event.text for event in events if isinstance(event, Text))
        return text, tuple(map(_png, figures))

    @contextmanager
    def _echoing(self, command: Command) -> Iterator[None]:
        self._keep(Text("> " + command.span.text.replace("\n", "\n+ ") + "\n"))
        yield

    def _keep(self, event: Event) -> None:
        if self._shown is not None:
            self._shown.append(event)


def add_objects(r: Interpreter, template: Template) -> None:
    """Put a template's `objects` and `tables` in a workspace."""
    for file in template.tables:
        r.session.globals.set(file.name, read_table(file))
    if template.objects:
        from rlike.library.files.rds.reading import deserialize

        with r.active():
            for name, value in as_list(deserialize(template.objects)).items():
                r.session.globals.set(str(name), value)


def read_table(file: DataFile, on_event: Callable[[Event], None] | None = None) -> Value:
    """In a session of its own, since the question's may not touch files."""
    try:
        with Interpreter(on_event).active():
            return call("read.csv", box(file.path))
    except RError as error:
        raise BankError(f"{Path(file.path).name} cannot be read: {_describe(error)}") from None


@contextmanager
def blaming(piece: str) -> Iterator[None]:
    """Around code from a bank: an error is its author's, and names the piece."""
    try:
        yield
    except RError as error:
        line = error.span.text.partition("\n")[0] if error.span else ""
        place = f" (at `{line}`)" if line else ""
        raise BankError(f"{piece} failed{place}: {_describe(error)}") from None


@contextmanager
def students_turn(lead: str = "") -> Iterator[None]:
    """Around code that a student typed: time is short, and an error, after `lead`, is theirs."""
    limit_time(ANSWER_SECONDS)
    try:
        yield
    except RError as error:
        raise AnswerFailed(lead + _describe(error)) from None


def _describe(error: RError) -> str:
    message = " ".join(error.message.split()).rstrip(".")
    return f"{message}. {error.hint}" if error.hint else f"{message}."


def _png(figure: Figure) -> bytes:
    from rlike.graphics.sheet import png_bytes

    return png_bytes(figure)
