"""What the print methods of clusterings have in common."""

from __future__ import annotations

from rlike.plugin.api import NULL, Character, Dots, List, Value, deparse, print_under


def cluster_labels(k: int) -> Character:
    return Character([str(number + 1) for number in range(k)])


def show_components(model: List, dots: Dots, heading: str = "\nAvailable components:\n") -> None:
    print_under(heading, Character(model.names or []), dots)


def call_text(code: Value | None, separator: str = " ") -> str:
    return separator.join(deparse(code or NULL))
