"""Running a piece of code on the screen, one command after another."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from rlike.console.report import is_markdown
from rlike.console.screen import Screen
from rlike.interpreter import Interpreter
from rlike.library.files.decoding import as_utf8, read_text
from rlike.runtime.events import Failed, Text
from rlike.runtime.signals import Quit
from rlike.syntax import ParseError, Statement, clean, statements_and_errors
from rlike.values import RError, Span, Value


class Runner:
    """One workspace and its screen."""

    def __init__(self, *, echo: bool = False, keep_going: bool = False) -> None:
        self.echo = echo
        self.keep_going = keep_going
        self.screen = Screen()
        self.on_success: Callable[[str, Value], None] | None = None
        """Told of each command that worked: its text with its comments, and its code."""
        self.interpreter = Interpreter(self.screen.show)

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
        """Whether every command succeeded. As in R, those above a syntax error still run."""
        succeeded, read_to = True, 0
        with self.interpreter.active():  # reading a literal may warn
            for item in statements_and_errors(clean(code), name):
                succeeded &= self._execute(item, read_to)
                read_to = item.span.end if isinstance(item, Statement) else read_to
                if not (succeeded or self.keep_going):
                    break
        return self._attempt(self.screen.show_plot) and succeeded

    def _execute(self, item: Statement | ParseError, since: int) -> bool:
        if isinstance(item, ParseError):
            self.screen.show(Failed(item))
            return False
        if self.echo:
            typed = (line.replace("\n", "\n+ ") for line in _with_comments(item.span, since))
            self.screen.show(Text("".join(f"> {line}\n" for line in typed)))
        worked = self._attempt(lambda: self.interpreter.execute(item))
        if worked and self.on_success:
            self.on_success("\n".join(_with_comments(item.span, since)), item.expr)
        return worked

    def _attempt(self, action: Callable[[], None]) -> bool:
        try:
            action()
        except RError as error:
            self.screen.show(Failed(error))
            return False
        finally:
            self.screen.show_warnings()
            sys.stdout.flush()
        return True


def read_script(file: str) -> str:
    if file == "-":
        return as_utf8(sys.stdin.buffer.read(), "standard input").decode()
    try:
        return read_text(file)
    except OSError as problem:
        from rlike.library.files.missing import hint_for

        hint = hint_for(file, Path(file), problem, writing=False)
        raise RError(f"cannot open file '{file}': {problem.strerror}", hint=hint) from None


def _with_comments(span: Span, since: int) -> list[str]:
    """The comments above a command, and then the command with any comment beside it."""
    text = span.source.text
    above = text[since : span.start].split("\n")[1 if since else 0 : -1]
    beside = text[span.end :].partition("\n")[0]
    command = span.text + (beside if beside.lstrip().startswith("#") else "")
    comments = [line for line in above if line.lstrip().startswith("#")]
    return [*comments, command]
