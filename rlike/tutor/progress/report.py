"""The figures behind `rlike progress`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple

from rlike.tutor.banks.library import Library
from rlike.tutor.banks.templates import Template
from rlike.tutor.exams.records import ExamSummary, history
from rlike.tutor.progress.review import Standing
from rlike.tutor.progress.store import Slip, Store


class TopicProgress(NamedTuple):
    topic: str
    title: str
    mastery: float
    """The mean of its questions' latest scores. A question never answered counts as 0."""
    accuracy: float | None
    """The mean score of every first try."""
    seen: int
    questions: int
    due: int
    attempts: int


class Report(NamedTuple):
    today: date
    attempts: int
    exam_date: date | None
    due: int
    next_due: date | None
    """The first day after today on which anything falls due."""
    topics: list[TopicProgress]
    misconceptions: list[Slip]
    exams: list[ExamSummary]


def report(store: Store, library: Library) -> Report:
    standing = Standing(store, library.syllabus)
    titles = {tally.topic: tally.topic for tally in standing.tallies} | library.topics
    topics = [
        _topic(standing, topic, title, [t for t in standing.syllabus if t.topic == topic])
        for topic, title in sorted(titles.items())
    ]
    days = filter(None, map(standing.due_date, standing.syllabus))
    return Report(
        today=standing.today,
        attempts=sum(topic.attempts for topic in topics),
        exam_date=standing.exam,
        due=sum(topic.due for topic in topics),
        next_due=min((day for day in days if day > standing.today), default=None),
        topics=topics,
        misconceptions=store.repeated_slips(),
        exams=history(store),
    )


def _topic(
    standing: Standing, topic: str, title: str, templates: Sequence[Template]
) -> TopicProgress:
    tallies = [tally for tally in standing.tallies if tally.topic == topic]
    # A topic whose bank has gone is judged on the questions that were answered.
    names = {template.id for template in templates} or {tally.question for tally in tallies}
    marked = sum(tally.marked for tally in tallies)
    return TopicProgress(
        topic=topic,
        title=title,
        mastery=fmean([standing.latest.get(name, 0) for name in names] or [0]),
        accuracy=sum(tally.points for tally in tallies) / marked if marked else None,
        seen=len(names & {tally.question for tally in standing.tallies}),
        questions=len(names),
        due=sum(map(standing.is_due, templates)),
        attempts=sum(tally.attempts for tally in tallies),
    )
