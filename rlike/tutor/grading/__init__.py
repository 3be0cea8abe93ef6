"""One grader for each type of question."""

from __future__ import annotations

from rlike.tutor.grading.choices import grade_choice
from rlike.tutor.grading.code import grade_code
from rlike.tutor.grading.equations import grade_equation
from rlike.tutor.grading.models import grade_model_formula
from rlike.tutor.grading.numbers import grade_number
from rlike.tutor.grading.terms import grade_terms
from rlike.tutor.questions import (
    AnswerFailed,
    CodeKey,
    EquationKey,
    Grade,
    ModelFormulaKey,
    NumberKey,
    Question,
    TermsKey,
    correct,
    incorrect,
    unreadable,
)
from rlike.tutor.sandbox import Sandbox
from rlike.tutor.sandbox.limits import Stopped
from rlike.tutor.short_answers import judge

MAX_LENGTH = 10_000


def grade(question: Question, answer: str, sandbox: Sandbox) -> Grade:
    answer = answer.strip()
    if not answer:
        return unreadable("There is no answer.")
    if len(answer) > MAX_LENGTH:
        return unreadable(f"An answer may be {MAX_LENGTH:,} characters long at most.")
    try:
        return _grade(question, answer, sandbox)
    except AnswerFailed as failure:
        return unreadable(str(failure))
    except Stopped as stopped:
        return incorrect(f"Your code {stopped}, so it was stopped.")


def _grade(question: Question, answer: str, sandbox: Sandbox) -> Grade:
    match question.key:
        case NumberKey() as key:
            return grade_number(question, key, answer, sandbox)
        case TermsKey() as key:
            return grade_terms(question, key, answer)
        case EquationKey() as key:
            return sandbox.run(grade_equation, question, key, answer)
        case ModelFormulaKey() as key:
            return sandbox.run(grade_model_formula, question, key, answer)
        case CodeKey() as key:
            return sandbox.run(grade_code, question, key, answer)
    if question.options:
        return grade_choice(question, answer)
    return correct() if answer == question.answer else judge(question, answer)
