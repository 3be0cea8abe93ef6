"""What the exam writers share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlike.tutor.grading.numbers import allowance
from rlike.tutor.questions import NumberKey, Question


class Version(NamedTuple):
    number: int
    seed: int
    questions: Sequence[Question]


class Target(NamedTuple):
    """A number and the margin either side of it, which is how a course site marks numbers."""

    value: float
    margin: float


def targets(question: Question, key: NumberKey) -> list[Target]:
    """Together they accept what rlike does. The first is the answer as it is printed."""
    template, printed = question.template, float(question.answer)
    low, high = sorted((key.value, key.from_screen))
    spans = [(low, high), *((other, other) for other in key.also)]
    spans = [(a - allowance(a, template), b + allowance(b, template)) for a, b in spans]
    margin = max(0.0, min(printed - spans[0][0], spans[0][1] - printed))
    found = [Target(printed, margin), *(Target((a + b) / 2, (b - a) / 2) for a, b in spans)]
    return list(dict.fromkeys(Target(round(v, 12), round(m, 12)) for v, m in found))


def numeral(number: float) -> str:
    """With no exponent, which Canvas's and Moodle's forms would show as it stands."""
    return f"{number:z.10f}".rstrip("0").removesuffix(".")
