"""Judging a sentence against a rubric. The verdict is `unsure` unless it is clear.

`words` turns text into stems, and `statements` groups them by subject and marks what is denied.
`rubrics` reads the instructor's claims, made of `patterns`, and `verdicts` weighs those it finds.
"""

from __future__ import annotations

from collections.abc import Mapping

from rlike.tutor.banks.templates import BankError
from rlike.tutor.questions import Grade, Question
from rlike.tutor.short_answers.rubrics import read_rubric
from rlike.tutor.short_answers.verdicts import UNSURE, verdict


def judge(question: Question, answer: str) -> Grade:
    """Raises BankError if the rubric is at fault. With no rubric, the follow-ups always decide."""
    short = question.template.short
    if short is None or not short.rubric:
        return UNSURE
    return verdict(read_rubric(short.rubric), question.prompt, question.answer, answer)


def rubric_problems(rubric: Mapping[str, object]) -> list[str]:
    """What `rlike quiz check` should say is wrong with a rubric."""
    try:
        if rubric:
            read_rubric(rubric)
    except BankError as error:
        return [str(error)]
    return []
