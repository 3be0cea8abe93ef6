"""`View(d)` at the prompt: a table that scrolls. Only the rows on the screen are formatted."""

from __future__ import annotations

import re

import numpy as np
from prompt_toolkit.application import Application, get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.utils import get_cwidth

from rlike.runtime import call
from rlike.values import List, Value, as_character, row_count, row_labels
from rlike.values.frames import take_rows

_KEYS = "Arrows, PgUp, PgDn, Home and End scroll. q closes."
_WIDEST_CELL = 40
_HEADER_AND_STATUS = 2
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class TableView:
    def __init__(self, frame: List, title: str) -> None:
        self._frame, self._title = frame, title
        self.row = self.column = 0

    def move(self, rows: int, columns: int, height: int) -> None:
        self.row = max(min(self.row + rows, row_count(self._frame) - height), 0)
        self.column = max(min(self.column + columns, len(self._frame) - 1), 0)

    def lines(self, height: int, width: int) -> list[str]:
        """The column names, and then the rows. Row names stay in view."""
        rows = np.arange(self.row, min(self.row + height, row_count(self._frame)))
        shown = take_rows(self._frame, rows)
        lines = _padded(["", *row_labels(shown).tolist()])
        for name, column in shown.items()[self.column :]:
            if get_cwidth(lines[0]) > width:
                break
            cells = _padded([name, *_texts(column)])
            lines = [f"{line}  {cell}" for line, cell in zip(lines, cells, strict=False)]
        return lines

    def run(self) -> None:
        table = Window(FormattedTextControl(self._text, show_cursor=False))
        status = Window(FormattedTextControl(f" {self._title}. {_KEYS}"), height=1, style="reverse")
        layout = Layout(HSplit([table, status]))
        Application[None](layout, key_bindings=self._keys(), full_screen=True).run()

    def _text(self) -> StyleAndTextTuples:
        header, *rows = self.lines(_height(), get_app().output.get_size().columns)
        return [("bold", header + "\n"), ("", "\n".join(rows))]

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        def scroll(event: KeyPressEvent) -> None:
            page, everything = _height(), row_count(self._frame)
            down = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, " ": page}
            down |= {"home": -everything, "end": everything}
            key = event.key_sequence[0].key
            self.move(down.get(key, 0), (key == "right") - (key == "left"), page)

        for key in ("up", "down", "left", "right", "pageup", "pagedown", " ", "home", "end"):
            keys.add(key)(scroll)
        for key in ("q", "escape", "c-c", "c-d"):
            keys.add(key)(lambda event: event.app.exit())
        return keys


def show_table(frame: List, title: str) -> None:
    TableView(frame, title).run()


def _height() -> int:
    return max(get_app().output.get_size().rows - _HEADER_AND_STATUS, 1)


def _texts(column: Value) -> list[str]:
    text = as_character(call("format", column, justify="none"))
    return [" ".join(map(str, row)) for row in np.atleast_2d(text.array.T).T]


def _padded(cells: list[str]) -> list[str]:
    cells = [_CONTROL_CHARACTER.sub(" ", cell) for cell in cells]
    cells = [
        cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…" for cell in cells
    ]
    width = max(map(get_cwidth, cells))
    return [" " * (width - get_cwidth(cell)) + cell for cell in cells]
