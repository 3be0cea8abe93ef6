"""Questions and solutions as text that fits a terminal."""

from __future__ import annotations

import math
import re
from shutil import get_terminal_size
from textwrap import fill

from rlike.tutor.exams.sheets import Sheet, sheet_of
from rlike.tutor.feedback import worked_solution
from rlike.tutor.questions import Question

_WIDEST = 88


def text_width() -> int:
    return max(30, min(_WIDEST, get_terminal_size((_WIDEST, 24)).columns - 1))


def wrapped(text: str) -> str:
    """Indented lines are code or sums, and stay as they are."""
    return "\n".join(
        line if line.startswith(" ") else _fill(line, "", "  " if line.startswith("- ") else "")
        for line in printable(text).split("\n")
    )


def printable(text: str) -> str:
    """A bank's text, or a student's, must not carry commands to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def question_text(question: Question) -> str:
    return sheet_text(sheet_of(question))


def sheet_text(sheet: Sheet) -> str:
    options = (_fill(printable(text), f"  {a}) ", "     ") for a, text in sheet.options.items())
    parts = [printable(sheet.output), wrapped(sheet.prompt), "\n".join(options)]
    return "\n\n".join(filter(None, parts))


def time_left(seconds: float) -> str:
    return "{}:{:02} left".format(*divmod(math.ceil(max(0, seconds)), 60))


def bar(share: float, width: int) -> str:
    filled = round(share * width)
    return "█" * filled + "░" * (width - filled)


def solution_text(question: Question, *, for_author: bool = False) -> str:
    parts = [worked_solution(question)]
    if for_author:
        slips = [] if question.options else question.misconceptions
        parts.append(f"Hint: {question.hint}" if question.hint else "")
        parts.append("\n".join(f"- {s.id} ({s.answer}): {s.feedback}" for s in slips))
    return wrapped("\n\n".join(filter(None, parts)))


def _fill(line: str, first: str, rest: str) -> str:
    return fill(
        line,
        text_width(),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
