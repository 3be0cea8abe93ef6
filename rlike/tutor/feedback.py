"""What to tell a student about an answer, in words that suit any front end."""

from __future__ import annotations

from rlike.tutor.banks.templates import CARD
from rlike.tutor.questions import Grade, Question

VERDICTS = {
    "correct": "Correct.",
    "partial": "Partly right.",
    "incorrect": "Not right.",
    "unsure": "This one cannot be marked automatically.",
}


def answer_text(question: Question) -> str:
    template = question.template
    if template.short:
        points = "".join(f"\n- {point}" for point in template.short.points)
        return f"A model answer: {question.answer}" + (f"\n\nIts points:{points}" if points else "")
    if template.type in ("code", "formula"):
        return "One answer:\n" + "\n".join(f"    {line}" for line in question.answer.splitlines())
    return f"The answer is {question.answer}{'%' * (template.unit == 'percent')}."


def worked_solution(question: Question) -> str:
    """The answer, the reason for and against each option, and the working."""
    if question.template.type == CARD:
        return question.solution
    reasons = "\n".join(
        f"- ({option.letter}) {'Right' if option.correct else 'Wrong'}. {option.why}"
        for option in question.options
    )
    return "\n\n".join(filter(None, [answer_text(question), reasons, question.solution]))


def full_feedback(question: Question, grade: Grade) -> str:
    """For when there is no second try."""
    verdict = f"{VERDICTS[grade.verdict]} {grade.feedback}".strip()
    return f"{verdict}\n\n{worked_solution(question)}"
