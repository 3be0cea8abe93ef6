"""The marks of a finished exam."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rlike.tutor.exams.records import Exam, Item
from rlike.tutor.feedback import VERDICTS
from rlike.tutor.wording import out_of

_MOST_TO_STUDY = 3


class Marks(NamedTuple):
    points: float
    questions: int

    @property
    def share(self) -> float:
        return self.points / self.questions if self.questions else 0.0

    def __str__(self) -> str:
        return out_of(self.points, self.questions)


class Results(NamedTuple):
    exam: Exam
    total: Marks
    by_topic: dict[str, Marks]
    """The weakest first."""
    mistakes: list[Item]
    """With the blank answers, and those that could not be marked."""
    unmarked: int
    study_next: list[str]


def results_of(exam: Exam, items: Sequence[Item]) -> Results:
    topics = sorted({item.topic for item in items if item.score is not None})
    marks = {topic: _marks(item for item in items if item.topic == topic) for topic in topics}
    by_topic = dict(sorted(marks.items(), key=lambda pair: (pair[1].share, -pair[1].questions)))
    return Results(
        exam=exam,
        total=_marks(items),
        by_topic=by_topic,
        mistakes=[item for item in items if item.sheet and item.score != 1],
        unmarked=sum(item.score is None for item in items),
        study_next=[topic for topic in by_topic if marks[topic].share < 1][:_MOST_TO_STUDY],
    )


def remark_on(item: Item) -> str:
    if not item.answer:
        return "You left it blank."
    if item.verdict == "unsure" and item.score is not None:
        return f"Its follow-ups earned {item.score:.0%}."
    return f"{VERDICTS[item.verdict]} {item.feedback}".strip()


def _marks(items: Iterable[Item]) -> Marks:
    scores = [item.score for item in items if item.score is not None]
    return Marks(sum(scores), len(scores))
