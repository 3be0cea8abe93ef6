"""Running a piece of code on the screen, one command after another."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rlike.console.files import read_script
from rlike.console.report import is_markdown
from rlike.console.screen import Screen
from rlike.interpreter import Command, Interpreter, OnError
from rlike.runtime.events import Failed, Text
from rlike.runtime.signals import Quit
from rlike.syntax import ParseError
from rlike.values import RError, Span, Value

_COMMENT = re.compile(r"[ \t]*#.*")


class Runner:
    """One workspace and its screen."""

    def __init__(self, *, echo: bool = False, keep_going: bool = False) -> None:
        self.echo = echo
        self.keep_going = keep_going
        self.screen = Screen()
        self.on_success: Callable[[str, Value], None] | None = None
        """Told of each command that worked: its text with its comments, and its code."""
        self.interpreter = Interpreter(self.screen.show)
        self._read_to = 0

    def run_file(self, file: str) -> int:
        """As `run_script`, where "-" is standard input."""
        try:
            with self.interpreter.active():
                code = read_script(file)
        except RError as error:
            self.screen.show(Failed(error))
            return 1
        return self.run_script(code, None if file == "-" else file)

    def run_script(self, code: str, name: str | None = None) -> int:
        """Run a whole session, and give its exit status."""
        try:
            status = 0 if self._run_whole(code, name) else 1
        except RError as error:
            self.screen.show(Failed(error))
            status = 1
        except Quit as quit:
            status = quit.status
        return self.finish(status)

    def _run_whole(self, text: str, name: str | None) -> bool:
        if name is None or not is_markdown(name):
            return self.run(text, name)
        from rlike.console.report.running import run_chunks

        return run_chunks(self, text, name)

    def finish(self, status: int) -> int:
        """End the session with its last plots complete, and give its exit status."""
        done = [self._attempt(self.screen.show_plot), self._attempt(self.interpreter.close)]
        return status or int(not all(done))

    def run(self, code: str, name: str | None = None) -> bool:
        """Whether every command succeeded."""
        self._read_to = 0
        on_error: OnError = "continue" if self.keep_going else "stop"
        done = self.interpreter.run(code, name=name, on_error=on_error, around=self._showing)
        return self._attempt(self.screen.show_plot) and done.succeeded

    @contextmanager
    def _showing(self, command: Command) -> Iterator[None]:
        if isinstance(command, ParseError):
            yield
            return
        since, self._read_to = self._read_to, command.span.end
        if self.echo:
            typed = (line.replace("\n", "\n+ ") for line in _with_comments(command.span, since))
            self.screen.show(Text("".join(f"> {line}\n" for line in typed)))
        yield
        self._catch_up()
        if self.on_success:
            self.on_success("\n".join(_with_comments(command.span, since)), command.expr)

    def _catch_up(self) -> None:
        self.screen.show_warnings()
        sys.stdout.flush()

    def _attempt(self, action: Callable[[], None]) -> bool:
        try:
            action()
        except RError as error:
            self.screen.show(Failed(error))
            return False
        finally:
            self._catch_up()
        return True


def _with_comments(span: Span, since: int) -> list[str]:
    """The comments above a command, and then the command with any comment beside it."""
    text = span.source.text
    above = text[since : span.start].split("\n")[1 if since else 0 : -1]
    beside = _COMMENT.match(text, span.end)
    command = span.text + (beside[0] if beside else "")
    comments = [line for line in above if line.lstrip().startswith("#")]
    return [*comments, command]
