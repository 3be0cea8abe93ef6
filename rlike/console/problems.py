"""Errors and warnings as text: R's message, then the place, then the fix."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.display.text import display_width
from rlike.runtime.events import Warned
from rlike.runtime.session import MAX_WARNINGS, call_text
from rlike.values import RError, Span

_LONG_LINE = 75
"""R moves a message to its own line when it would reach past this column."""
_LISTED_WARNINGS = 10


def error_heading(error: RError) -> str:
    call = call_text(error.call)
    if call is None:
        return f"Error: {error.message}"
    gap = "\n  " if _overflows(call, error.message, 14) else ""
    return f"Error in {call} : {gap}{error.message}"


def warning_report(warnings: Sequence[Warned]) -> str:
    count = len(warnings)
    if count >= MAX_WARNINGS:
        return f"There were {count} or more warnings (use warnings() to see the first {count})"
    if count > _LISTED_WARNINGS:
        return f"There were {count} warnings (use warnings() to see them)"
    if count == 1:
        return f"Warning message:\n{_warning(warnings[0], 6)}"
    listed = (f"{number}: {_warning(each, 10)}" for number, each in enumerate(warnings, start=1))
    return "\n".join(["Warning messages:", *listed])


def _warning(warning: Warned, margin: int) -> str:
    message, call = warning
    if call is None:
        return f"{message} "
    gap = "\n  " if _overflows(call, message, margin) else " "
    return f"In {call} :{gap}{message}"


def _overflows(call: str, message: str, margin: int) -> bool:
    return margin + len(call) + len(message.partition("\n")[0]) > _LONG_LINE


def place(span: Span, width: int) -> list[str]:
    """The line that the span starts on, cut to fit the width, with carets under the span."""
    text = span.source.text
    before = text[: span.start].rpartition("\n")[2].lstrip()
    rest = text[span.start :].partition("\n")[0].rstrip()
    room = max(width, 40) - 3
    if len(before) + len(rest) > room:
        kept = max(room // 2, room - len(rest))
        before = before if len(before) <= kept else "..." + before[3 - kept :]
        room -= len(before)
        rest = rest if len(rest) <= room else rest[: room - 3] + "..."
    carets = "^" * max(display_width(rest[: span.end - span.start]), 1)
    code = "".join(char if char.isprintable() else " " for char in before + rest)
    lines = [f"  {code}", f"  {' ' * display_width(before)}{carets}"]
    return [f"  {span.source.name}, line {span.line}:", *lines] if span.source.name else lines
