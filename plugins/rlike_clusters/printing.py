"""What the print methods of clusterings have in common."""

from __future__ import annotations

from rlike.plugin.api import NULL, Character, Dots, List, Value, call, deparse, write


def show(heading: str, value: Value | None, dots: Dots, **style: object) -> None:
    write(heading)
    call("print", value or NULL, dots, **style)


def show_components(model: List, dots: Dots, heading: str = "\nAvailable components:\n") -> None:
    show(heading, Character(model.names or []), dots)


def call_text(code: Value | None, separator: str = " ") -> str:
    return separator.join(deparse(code or NULL))
