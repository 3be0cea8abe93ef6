"""The screen and keyboard of a quiz: a terminal, or pipes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from time import time
from typing import TYPE_CHECKING

from rlike.console.plots import Window
from rlike.console.repl import converse, read_plainly
from rlike.console.runner import Runner
from rlike.console.screen import BOLD, CYAN, GREEN, RED, YELLOW, Screen
from rlike.console.streams import is_interactive
from rlike.console.tutoring.text import printable, question_text, text_width, time_left, wrapped
from rlike.interpreter import Interpreter
from rlike.runtime.events import Failed
from rlike.runtime.signals import Quit
from rlike.tutor.feedback import VERDICTS
from rlike.tutor.questions import Grade, Question
from rlike.tutor.sandbox.limits import Stopped, within_limits
from rlike.tutor.sandbox.workspace import add_objects
from rlike.tutor.wording import listed
from rlike.values import RError

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

SETUP_SECONDS = 30.0
_VERDICT_COLOURS = {"correct": GREEN, "partial": YELLOW, "incorrect": RED, "unsure": CYAN}
_PROMPT = "Answer: "


class Terminal:
    def __init__(self) -> None:
        self.interactive = is_interactive()
        self._screen = Screen()
        self._window = Window() if self.interactive else None
        self._plots_shown = 0

    def say(self, text: str, colour: str | None = None) -> None:
        """A paragraph, with a blank line above it."""
        print(f"\n{self._screen.painted(wrapped(text), colour)}", flush=True)

    def heading(self, title: str) -> None:
        self.say(f"── {title} ".ljust(text_width(), "─"), BOLD)

    def show_question(self, question: Question) -> None:
        for plot in question.plots:
            self.say(self._show_plot(plot), CYAN)
        print(f"\n{question_text(question)}", flush=True)

    def show_grade(self, grade: Grade) -> None:
        self.say(VERDICTS[grade.verdict], f"{BOLD};{_VERDICT_COLOURS[grade.verdict]}")
        if grade.feedback:
            print(wrapped(grade.feedback), flush=True)

    def read(self, prompt: str = _PROMPT, seconds: float | None = None) -> str:
        """Raises EOFError at the end of the input, and TimeoutError once `seconds` have passed."""
        print()
        deadline = None if seconds is None else time() + seconds
        line = self._edit_line(prompt, deadline) if self.interactive else self._pipe_line(prompt)
        if deadline is not None and time() >= deadline:
            raise TimeoutError
        return _encodable(line)

    def read_code(self) -> str:
        """As `read`, but it goes on over more lines until the code is complete."""
        print()
        if self.interactive:
            return _encodable(self._code_editor())
        print("> ", end="", flush=True)
        return self._echo(read_plainly())

    def explore(self, question: Question) -> None:
        """An R console with the question's objects. It holds a bank's code, so it is restricted."""
        runner = Runner(keep_going=True)
        session = runner.interpreter.session
        session.restricted = True
        session.emit = lambda event: None
        try:
            with within_limits(SETUP_SECONDS):
                add_objects(runner.interpreter, question.template)
                runner.interpreter.run(question.setup)
        except RError as error:
            runner.screen.show(Failed(error))
        except Quit:
            pass
        except Stopped as stopped:
            self.say(f"The question's setup {stopped}, so some objects may be missing.", CYAN)
        session.emit = runner.screen.show
        names = sorted(name for name in session.globals.names() if not name.startswith("."))
        objects = f" The question's objects: {listed(names)}." if names else ""
        self.say(f"This is R.{objects} Type q() to go back to the quiz.", CYAN)
        converse(runner, welcome="")

    def _echo(self, text: str) -> str:
        """Piped input is not on the screen, so this puts it where it would have been typed."""
        print(printable(text.rstrip()))
        return text.removeprefix("\ufeff")

    def _pipe_line(self, prompt: str) -> str:
        print(prompt, end="", flush=True)
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return self._echo(line)

    def _edit_line(self, prompt: str, deadline: float | None) -> str:
        editor = self._line_editor
        if deadline is None:
            return editor.prompt(prompt, rprompt="")

        async def count_down() -> None:
            from asyncio import sleep

            while time() < deadline:
                await sleep(min(1, deadline - time()))
                editor.app.invalidate()
            if not editor.app.is_done:
                editor.app.exit(exception=TimeoutError)

        def start() -> None:
            editor.app.create_background_task(count_down())

        return editor.prompt(prompt, rprompt=lambda: time_left(deadline - time()), pre_run=start)

    @cached_property
    def _line_editor(self) -> PromptSession[str]:
        from prompt_toolkit import PromptSession

        os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
        return PromptSession()

    @cached_property
    def _code_editor(self) -> Callable[[], str]:
        from rlike.console.editing.editor import make_editor

        return make_editor(Interpreter(restricted=True)).prompt

    @cached_property
    def _plot_folder(self) -> Path:
        return Path(mkdtemp(prefix="rlike-quiz-"))

    def _show_plot(self, image: bytes) -> str:
        """Says where it is."""
        self._plots_shown += 1
        if self._window and self._window.show(self._plots_shown, image):
            return "This question has a plot, in the plot window."
        self._window = None
        try:
            path = self._plot_folder / f"plot{self._plots_shown}.png"
            path.write_bytes(image)
        except OSError as problem:
            return f"This question has a plot, which could not be saved: {problem.strerror}."
        return f"This question has a plot. Open {path}"


def _encodable(text: str) -> str:
    """A Windows console gives an emoji as two halves, and any console may give a stray byte."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
