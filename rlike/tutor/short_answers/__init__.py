"""Judging a sentence against a rubric. The verdict is `unsure` unless it is clear."""

from __future__ import annotations

from collections.abc import Mapping

from rlike.tutor.questions import Grade, Question


def judge(question: Question, answer: str) -> Grade:
    return Grade("unsure", 0.0, "Compare your answer with the model answer.")


def rubric_problems(rubric: Mapping[str, object]) -> list[str]:
    """What `rlike quiz check` should say is wrong with a rubric."""
    return [f"a rubric has no field '{name}'." for name in rubric]
