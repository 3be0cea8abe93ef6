"""A question as it is put on paper. It can be kept and read without its bank."""

from __future__ import annotations

from base64 import b64encode
from typing import NamedTuple

from rlike.tutor.feedback import worked_solution
from rlike.tutor.questions import Question


class Sheet(NamedTuple):
    type: str
    output: str
    plots: list[str]
    """PNG images in base 64."""
    prompt: str
    options: dict[str, str]
    """By letter."""
    solution: str


def sheet_of(question: Question) -> Sheet:
    return Sheet(
        type=question.template.type,
        output=question.output.rstrip(),
        plots=[b64encode(plot).decode() for plot in question.plots],
        prompt=question.prompt,
        options={option.letter: option.text for option in question.options},
        solution=worked_solution(question),
    )
