"""Running a document, and collecting what its page will show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from rlike.console.problems import error_heading, place, warning_report
from rlike.console.report import is_markdown
from rlike.console.report.document import Chunk, Document, Prose
from rlike.console.report.options import ChunkOptions, define_params, enter_chunk
from rlike.console.screen import Screen
from rlike.graphics.devices import devices
from rlike.interpreter import Command, Interpreter, OnError
from rlike.library.knitr.markup import MarkdownText, TableText
from rlike.runtime import call
from rlike.runtime.events import Event, Failed, Message, Note, Plot, Text, Warned
from rlike.runtime.signals import Quit
from rlike.syntax import ParseError, clean
from rlike.values import Double, RError, Value, as_character

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Kind = Literal["prose", "code", "output", "message", "warning", "error", "table"]

_INLINE_CODE = re.compile(r"(?<!`)`r[ #]([^`]+)`")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_PAGE_WIDTH = 80


class Passage(NamedTuple):
    kind: Kind
    text: str
    margin: str = ""
    """What to start each line of output with, such as "##"."""


class Picture(NamedTuple):
    page: Figure
    caption: str


class Report(NamedTuple):
    heading: dict[str, str]
    """Markdown for those of title, subtitle, author and date that the file gives."""
    blocks: list[Passage | Picture]
    failed: bool


class Knitter:
    """The tutor's notes go to the screen, and errors to both the screen and the page."""

    def __init__(self, screen: Screen, *, keep_going: bool = False) -> None:
        self.screen = screen
        self.interpreter = Interpreter(self._receive)
        self._keep_going = keep_going
        self._options = ChunkOptions()
        self._blocks: list[Passage | Picture] = []
        self._unshown_code = ""
        self._held: list[Passage] = []
        self._picture: Picture | None = None
        self._failed = False

    def knit(self, document: Document) -> Report:
        define_params(document, self.interpreter)
        with self.interpreter.active():
            with suppress(Quit):
                for part in document.parts:
                    if not self._has_stopped:
                        self._attempt(self._knit_part, part, document.name)
            self._end_chunk()
            self._options = ChunkOptions()
            heading: dict[str, str] = {}
            self._attempt(lambda: heading.update(self._heading(document)))
            self._attempt(self.interpreter.close)
        return Report(heading, self._blocks, self._failed)

    @property
    def _has_stopped(self) -> bool:
        return self._failed and not self._keep_going

    def _heading(self, document: Document) -> Iterator[tuple[str, str]]:
        for field in ("title", "subtitle", "author", "date"):
            if given := document.header.get(field):
                people = given if isinstance(given, list) else [given]
                text = ", ".join(
                    str(x.get("name", "") if isinstance(x, dict) else x) for x in people
                )
                # After an error, inline code may lack its variables.
                yield field, _INLINE_CODE.sub("", text) if self._failed else self._filled_in(text)

    def _knit_part(self, part: Prose | Chunk, file: str) -> None:
        self._options = ChunkOptions()
        if isinstance(part, Prose):
            text = self._filled_in(_COMMENT.sub("", part.markdown))
            self._blocks.append(Passage("prose", f"\n\n{text}\n\n"))
            return
        self._options = enter_chunk(part, self.interpreter)
        if not self._options.eval:
            self._unshown_code = part.code
        elif is_markdown(file):
            with self._own_screen():
                self._run(part, file)
        else:
            self._run(part, file)
        self._end_chunk()

    def _end_chunk(self) -> None:
        self._show_code()
        self._blocks += self._held
        self._held = []

    @contextmanager
    def _own_screen(self) -> Iterator[None]:
        """As in knitr, each chunk starts a fresh page, and `par` lasts only to its end."""
        devices().add_screen(self._options.figure_size)
        number = devices().number
        screen = devices().open[number]
        try:
            yield
        finally:
            if devices().open.get(number) is screen:
                devices().close(number)

    def _run(self, chunk: Chunk, file: str) -> None:
        code, shown_to = clean(chunk.placed_code), chunk.line

        @contextmanager
        def showing(command: Command) -> Iterator[None]:
            nonlocal shown_to
            end = max(shown_to, _end_of(command, code))
            self._unshown_code += code[shown_to:end]
            shown_to = end
            try:
                yield
            finally:
                self._follow_picture()

        on_error: OnError = "continue" if self._keep_going or self._options.error else "stop"
        self.interpreter.run(chunk.placed_code, name=file, on_error=on_error, around=showing)
        if not self._has_stopped:
            self._unshown_code += code[shown_to:]

    def _attempt(self, action: Callable[..., object], *args: object) -> None:
        try:
            action(*args)
        except RError as error:
            self._receive(Failed(error))

    def _receive(self, event: Event) -> None:
        options = self._options
        match event:
            case Text() if options.results != "hide":
                self._add(_passage(event, options))
            case Message(text) if options.message:
                self._add(Passage("message", text))
            case Warned() if options.warning:
                self._add(Passage("warning", warning_report([event]) + "\n"))
            case Note():
                self.screen.show(event)
            case Failed(error):
                self._fail(error)
            case Plot(page) if options.include and options.shows_plots:
                self._follow_picture()
                self._show_code()
                self._picture = Picture(page, options.caption)
                self._blocks.append(self._picture)

    def _fail(self, error: RError) -> None:
        lines = [error_heading(error)]
        if not self._options.error:
            self._failed = True
            self.screen.show(Failed(error))
            lines += place(error.span, _PAGE_WIDTH) if error.span else []
            lines += [f"Hint: {error.hint}"] if error.hint else []
        if self._options.include or not self._options.error:
            self._show_code()
            self._blocks.append(Passage("error", "\n".join(lines)))

    def _add(self, passage: Passage) -> None:
        if not self._options.include:
            return
        if self._options.results == "hold" and passage.kind == "output":
            self._held.append(passage)
        else:
            self._show_code()
            self._blocks.append(passage)

    def _show_code(self) -> None:
        """Code is shown in runs, each just before the first thing that it produces."""
        code, self._unshown_code = self._unshown_code, ""
        if code.strip() and self._options.echo and self._options.include:
            self._blocks.append(Passage("code", code))

    def _follow_picture(self) -> None:
        """Keep a plot below the last command that drew on it."""
        picture = self._picture
        if picture is not None and picture.page.stale:
            picture.page.stale = False
            if self._unshown_code:
                self._blocks.remove(picture)
                self._show_code()
                self._blocks.append(picture)

    def _filled_in(self, markdown: str) -> str:
        """With each `r code` replaced by its value, which is not read as Markdown."""

        def value_of(found: re.Match[str]) -> str:
            try:
                value = self.interpreter.evaluate(f"{{{found[1]}\n}}")
                text = _inline_text(value) if self.interpreter.session.visible else ""
            except RError as error:
                raise RError(f"in {found[0]}: {error.message}", hint=error.hint) from None
            return re.sub(r"[\\`*_\[\]<>&|#~$]", r"\\\g<0>", text)

        return _INLINE_CODE.sub(value_of, markdown)


def _passage(output: Text, options: ChunkOptions) -> Passage:
    if isinstance(output, TableText):
        return Passage("table", output.text)
    if isinstance(output, MarkdownText) or options.results == "asis":
        return Passage("prose", output.text)
    return Passage("output", output.text, options.comment)


def _end_of(command: Command, code: str) -> int:
    """Past the end of a command's line, unless another command follows it there."""
    end = command.span.end
    rest = r"[^\n]*\n?" if isinstance(command, ParseError) else r"[ \t;]*(#[^\n]*)?\n?"
    found = re.compile(rest).match(code, end)
    return found.end() if found else end


def _inline_text(value: Value) -> str:
    """Numbers keep seven decimals, as in knitr, but large ones stay plain."""
    if isinstance(value, Double) and not value.classes:
        rounded = (call("signif" if abs(x) < 1e-4 else "round", x, 7) for x in value.tolist())
        texts = [call("format", x, digits=15, scientific=6) for x in rounded]
        return ", ".join(as_character(text).data[0] for text in texts)
    return ", ".join(as_character(call("as.character", value)).spelled())
