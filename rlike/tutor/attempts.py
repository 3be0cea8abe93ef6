"""What a student did with a question, and what it earns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rlike.tutor.questions import Grade, Question

SECOND_TRY_CREDIT = 0.5


class Attempt(NamedTuple):
    question: Question
    answer: str
    """Empty if the student gave up."""
    grade: Grade
    try_number: int
    hinted: bool
    seconds: float

    @property
    def credit(self) -> float:
        return self.grade.score * (1 if self.try_number == 1 else SECOND_TRY_CREDIT)


Recorder = Callable[[Attempt], None]
"""Told of each attempt once it is graded, and before its feedback is shown."""


class Outcome(NamedTuple):
    question: Question
    score: float | None
    """None if it was skipped, or could not be marked."""
    attempts: Sequence[Attempt]


def tries_for(question: Question) -> int:
    """With two options, a second try could only be right."""
    return 1 if len(question.options) == 2 else 2
