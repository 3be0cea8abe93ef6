"""Showing a session's events: results on standard output, everything else on standard error."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from rlike.console.streams import give_up
from rlike.runtime.events import Event, Failed, Message, Note, Plot, Text, Warned
from rlike.runtime.signals import Quit
from rlike.values import RError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rlike.console.plots import Gallery

BOLD, FAINT, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Screen:
    def __init__(self) -> None:
        self.is_terminal = sys.stdout.isatty() and sys.stderr.isatty()
        # Of Windows's consoles, only Windows Terminal is sure to understand colour codes.
        understood = sys.platform != "win32" or "WT_SESSION" in os.environ
        self._coloured = self.is_terminal and understood and wants_colour()
        self._mid_line = False
        self._warnings: list[Warned] = []
        self.plots_in_window = False
        self._gallery: Gallery | None = None

    def show(self, event: Event) -> None:
        try:
            self._show(event)
        except OSError as problem:
            # As an error, it could be caught by a `try()` in an endless loop.
            raise Quit(give_up(problem)) from None

    def _show(self, event: Event) -> None:
        match event:
            case Text(text):
                sys.stdout.write(text)
                self._mid_line = not text.endswith("\n")
                if self.is_terminal:
                    sys.stdout.flush()
            case Message(text):
                self._write_aside(text)
            case Note(text):
                self._advise(f"Note: {text}")
            case Warned():
                self._warnings.append(event)
            case Failed(error):
                self._show_error(error)
            case Plot(figure):
                self._add_plot(figure)

    def show_plot(self) -> None:
        """Bring the latest plot up to date. It waits for this, since code may yet add to it."""
        if self._gallery is not None:
            self._gallery.refresh()

    def show_warnings(self, lead: str = "") -> None:
        """R words a statement's warnings together, so they wait for its end."""
        if self._warnings:
            from rlike.console.problems import warning_report

            self.say(lead + warning_report(self._warnings), YELLOW)
            self._warnings.clear()

    def say(self, text: str, colour: str | None = None) -> None:
        """Write whole lines on standard error."""
        self.end_line()
        self._write_aside(self.painted(text, colour) + "\n")

    def painted(self, text: str, colour: str | None) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if colour and self._coloured else text

    def end_line(self) -> None:
        """On a terminal, move past what `cat("no line break")` left."""
        if self._mid_line and self.is_terminal:
            self._write_aside("\n")

    def _advise(self, text: str) -> None:
        """A terminal would break a long line in the middle of a word."""
        if self.is_terminal:
            from shutil import get_terminal_size
            from textwrap import TextWrapper

            width = get_terminal_size().columns
            wrapper = TextWrapper(width, break_long_words=False, break_on_hyphens=False)
            text = "\n".join(map(wrapper.fill, text.split("\n")))
        self.say(text, CYAN)

    def _write_aside(self, text: str) -> None:
        sys.stdout.flush()  # both streams may lead to one place, and order matters there
        sys.stderr.write(text)
        sys.stderr.flush()
        self._mid_line = not text.endswith("\n")

    def _show_error(self, error: RError) -> None:
        from shutil import get_terminal_size

        from rlike.console.problems import error_heading, place

        self.say(error_heading(error), RED)
        if error.span:
            self.say("\n".join(place(error.span, get_terminal_size((120, 24)).columns)))
        if error.hint:
            self._advise(f"Hint: {error.hint}")
        if error.__cause__ and os.environ.get("RLIKE_DEBUG"):
            from traceback import print_exception

            print_exception(error.__cause__)
        self.show_warnings("In addition: ")

    def _add_plot(self, figure: Figure) -> None:
        if self._gallery is None:
            from rlike.console.plots import Gallery, Window

            self._gallery = Gallery(self.say, Window() if self.plots_in_window else None)
        self._gallery.add(figure)
