"""How well a question is remembered, and when it should come back."""

from __future__ import annotations

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zlib import crc32

from fsrs import Card, Rating, Scheduler, State

from rlike.tutor.attempts import Attempt

LAST_WEEK = timedelta(days=7)

# A quiz has its own second try, so there are no steps of minutes: the unit is the day.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Memory(NamedTuple):
    stability: float
    difficulty: float
    reviewed: date
    due: date

    def recall(self, today: date) -> float:
        """The chance of remembering it today."""
        return _SCHEDULER.get_card_retrievability(_card(self), _moment(today))


def reviewed(memory: Memory | None, attempt: Attempt, today: date) -> Memory:
    card, _ = _SCHEDULER.review_card(_card(memory), _rating(attempt), _moment(today))
    assert card.stability and card.difficulty
    return Memory(card.stability, card.difficulty, today, card.due.date())


def due_before_exam(name: str, memory: Memory, exam: date) -> date:
    """Each question has a day of the last week by which it comes round, however well known."""
    if memory.reviewed >= exam - LAST_WEEK:
        return memory.due
    days_before = 1 + crc32(name.encode()) % LAST_WEEK.days
    return min(memory.due, exam - timedelta(days=days_before))


def _rating(attempt: Attempt) -> Rating:
    if attempt.grade.verdict == "correct" and not attempt.hinted:
        return Rating.Good
    if attempt.grade.verdict == "unsure" or attempt.grade.score >= 0.5:
        return Rating.Hard
    return Rating.Again


def _card(memory: Memory | None) -> Card:
    if memory is None:
        return Card(card_id=0)
    return Card(
        card_id=0,
        state=State.Review,
        stability=memory.stability,
        difficulty=memory.difficulty,
        due=_moment(memory.due),
        last_review=_moment(memory.reviewed),
    )


def _moment(day: date) -> datetime:
    """FSRS counts whole 24 hours, but last night is a day ago to a student."""
    return datetime.combine(day, time(), UTC)
