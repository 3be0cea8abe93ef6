"""The REPL's line editor: keys, colours and history."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_focus, is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    ConditionalContainer,
    Container,
    FormattedTextControl,
    HSplit,
    Window,
)
from prompt_toolkit.layout.processors import AfterInput, TabsProcessor
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.output import ColorDepth

from rlike.cache import home_folder
from rlike.console.editing.completion import WorkspaceCompleter
from rlike.console.editing.signatures import signature
from rlike.console.screen import wants_colour
from rlike.interpreter import Interpreter
from rlike.syntax import ParseError, clean, is_incomplete, parse
from rlike.syntax.tokens import KEYWORDS, token_pattern
from rlike.values import RError

_FAINT = "ansibrightblack"
_COLOURS = {
    "SPACE": _FAINT,  # which includes comments
    "STRING": "ansigreen",
    **dict.fromkeys(("NUMBER", "CONSTANT", "NULL"), "ansicyan"),
    **dict.fromkeys(KEYWORDS, "ansimagenta"),
}


def make_editor(interpreter: Interpreter) -> PromptSession[str]:
    # The terminal's answer to "where is the cursor?" would land in the middle of a paste.
    os.environ.setdefault("PROMPT_TOOLKIT_NO_CPR", "1")
    editor = PromptSession[str](
        "> ",
        multiline=True,
        prompt_continuation="+ ",
        key_bindings=_keys(),
        lexer=_Colours(),
        completer=WorkspaceCompleter(interpreter),
        complete_while_typing=False,
        input_processors=[TabsProcessor(char1=" ", char2=" "), AfterInput(_reminder, _FAINT)],
        history=_History(home_folder() / "history"),
        color_depth=None if wants_colour() else ColorDepth.MONOCHROME,
    )
    # prompt_toolkit's own toolbar shows only once the terminal has said where the cursor is.
    assert isinstance(rows := editor.layout.container, HSplit)
    rows.children.append(_signature_bar(interpreter))
    return editor


def _signature_bar(interpreter: Interpreter) -> Container:
    def text() -> StyleAndTextTuples:
        app = get_app()
        code, width = app.current_buffer.document.text_before_cursor, app.output.get_size().columns
        with interpreter.active(), suppress(RError):
            return signature(code, interpreter.session.globals, width)
        return []

    bar = Window(FormattedTextControl(text), height=1, style=_FAINT)
    return ConditionalContainer(bar, ~is_done)


def _keys() -> KeyBindings:
    keys = KeyBindings()
    editing = has_focus("DEFAULT_BUFFER")

    @keys.add("enter", filter=editing)
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif is_incomplete(clean(buffer.text)):
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add(Keys.BracketedPaste, filter=editing)
    def paste(event: KeyPressEvent) -> None:
        """As in R, a paste that ends its last line runs at once."""
        buffer, text = event.current_buffer, re.sub(r"\r\n?", "\n", event.data)
        if text.endswith("\n") and buffer.document.is_cursor_at_the_end:
            buffer.insert_text(text[:-1])
            run_or_continue(event)
        else:
            buffer.insert_text(text)

    @keys.add("tab", filter=Condition(_is_indenting))
    def indent(event: KeyPressEvent) -> None:
        """Some terminals paste by typing, and then a tab must not complete anything."""
        event.current_buffer.insert_text("\t")

    return keys


def _is_indenting() -> bool:
    app = get_app()
    pasting = any(press.key != Keys.Tab for press in app.key_processor.input_queue)
    return pasting or not app.current_buffer.document.current_line_before_cursor.strip()


def _reminder() -> str:
    """Beside an empty `+` prompt, why the command is not running yet."""
    app = get_app()
    if app.current_buffer.text.endswith("\n") and not app.is_done:
        try:
            parse(clean(app.current_buffer.text))
        except ParseError as error:
            return f"  ({error.hint} Ctrl-C cancels.)" if error.incomplete else ""
    return ""


class _Colours(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        tokens = token_pattern().finditer(document.text)
        lines = list(split_lines((_COLOURS.get(t.lastgroup or "", ""), t[0]) for t in tokens))
        return lambda number: lines[number] if number < len(lines) else []


class _History(FileHistory):
    """A history file that cannot be read or written is no reason to stop."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            home_folder().mkdir(parents=True, exist_ok=True)
            super().store_string(string)
