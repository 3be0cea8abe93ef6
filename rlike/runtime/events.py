"""What running code produces, in order. Each front end shows these in its own way."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rlike.values import RError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Text(NamedTuple):
    """Standard output. It need not end a line."""

    text: str


class Message(NamedTuple):
    """Standard error, as from `message()`. It need not end a line."""

    text: str


class Note(NamedTuple):
    """A word from the tutor that R would not give."""

    text: str


class Warned(NamedTuple):
    message: str
    call: str | None


class Failed(NamedTuple):
    error: RError


class Plot(NamedTuple):
    """A new page. Later statements may add to it, so render it once the code has run."""

    figure: Figure


Event = Text | Message | Note | Warned | Failed | Plot
