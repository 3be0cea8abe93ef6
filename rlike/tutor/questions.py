"""A question as the student meets it, and the grade that an answer earns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rlike.tutor.banks.templates import Check, Template

Verdict = Literal["correct", "partial", "incorrect", "unsure"]


class Option(NamedTuple):
    letter: str
    text: str
    correct: bool
    why: str
    misconception: str | None


class Misconception(NamedTuple):
    id: str
    answer: str
    """What a student who made this slip would type."""
    feedback: str


class NumberKey(NamedTuple):
    code: str
    """The R expression that gives the value, after the setup."""
    value: float
    from_screen: float
    """The same calculation, from the rounded figures that the student can see."""
    also: tuple[float, ...]


class TermsKey(NamedTuple):
    terms: tuple[str, ...]


class EquationKey(NamedTuple):
    variables: tuple[str, ...]
    coefficients: Mapping[tuple[str, ...], float] | None
    """For a sum of products, each product's coefficient. The empty product is the intercept."""


class ModelFormulaKey(NamedTuple):
    formula: str


class CodeKey(NamedTuple):
    checks: tuple[Check, ...]


Key = NumberKey | TermsKey | EquationKey | ModelFormulaKey | CodeKey


class Question(NamedTuple):
    template: Template
    seed: int
    setup: str
    """Self-contained R that makes the question's objects. Empty unless the question is live."""
    portable: bool
    output: str
    plots: tuple[bytes, ...]
    """PNG images."""
    prompt: str
    options: tuple[Option, ...]
    answer: str
    """A right answer, as a student would type it."""
    key: Key | None
    misconceptions: tuple[Misconception, ...]
    hint: str
    solution: str

    @property
    def id(self) -> str:
        return self.template.id


def plain_question(template: Template, seed: int = 0) -> Question:
    """A template's text as it stands, with no R run and no key."""
    return Question(
        template=template,
        seed=seed,
        setup="",
        portable=False,
        output="",
        plots=(),
        prompt=template.prompt,
        options=(),
        answer="",
        key=None,
        misconceptions=(),
        hint=template.hint,
        solution=template.solution,
    )


class AnswerFailed(Exception):
    """The student's code gave an error. The message is ready to show."""


class Grade(NamedTuple):
    verdict: Verdict
    score: float
    feedback: str
    """What was wrong. It does not give the answer away, since a second try may follow."""
    misconception: str | None = None
    understood: bool = True
    """False when the text could not be read as an answer at all, which need not cost a try."""

    @property
    def mark(self) -> float | None:
        """The score, unless the answer could not be marked."""
        return None if self.verdict == "unsure" else self.score


def correct(feedback: str = "") -> Grade:
    return Grade("correct", 1.0, feedback)


def incorrect(feedback: str = "", misconception: str | None = None) -> Grade:
    return Grade("incorrect", 0.0, feedback, misconception)


def unreadable(feedback: str) -> Grade:
    return Grade("incorrect", 0.0, feedback, understood=False)


def scored(score: float, feedback: str, misconception: str | None = None) -> Grade:
    """The grade of an answer that is not wholly right."""
    if score <= 0:
        return incorrect(feedback, misconception)
    return Grade("partial", round(score, 3), feedback, misconception)
