"""What to ask today: what is due, what is weakest, and then what is new."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice
from statistics import fmean

from rlike.tutor.banks.templates import CARD, Template
from rlike.tutor.progress.memory import LAST_WEEK, due_before_exam
from rlike.tutor.progress.store import Store

USUAL_COUNT = 10


class Standing:
    """Where a student stands today with each question of a syllabus."""

    def __init__(self, store: Store, syllabus: Sequence[Template]) -> None:
        self.syllabus = syllabus
        self.today, self.exam = store.today(), store.exam_date()
        self.tallies = store.tallies()
        self.latest = {t.question: t.latest for t in self.tallies if t.latest is not None}
        self.memories = store.memories()

    def due_date(self, template: Template) -> date | None:
        """None until its first review."""
        memory = self.memories.get(template.id)
        if memory is None:
            return None
        return due_before_exam(template.id, memory, self.exam) if self.exam else memory.due

    def is_due(self, template: Template) -> bool:
        return (self.due_date(template) or date.max) <= self.today

    def is_missed(self, template: Template) -> bool:
        return self.latest.get(template.id, 1) < 1

    def is_new(self, template: Template) -> bool:
        return template.id not in self.memories

    def reason_for(self, template: Template) -> str:
        if self.is_due(template):
            return "due"
        if self.is_missed(template):
            return "missed last time"
        return "new" if self.is_new(template) else "to keep fresh"

    def recall(self, template: Template) -> float:
        memory = self.memories.get(template.id)
        return memory.recall(self.today) if memory else 0.0


def todays_review(standing: Standing, count: int | None = None) -> list[Template]:
    """With an exam date and no `count`, it is as long as it must be to cover everything in time."""
    return _with_quick_start(standing, _most_needed(standing, count))


def _with_quick_start(standing: Standing, plan: list[Template]) -> list[Template]:
    """Open with a question that needs no model fitted, if one is needed for the same reason."""
    peers = (t for t in plan if standing.reason_for(t) == standing.reason_for(plan[0]))
    quick = (template for template in peers if not (template.live or template.show))
    return _distinct(islice(quick, 1), plan)


def _most_needed(standing: Standing, count: int | None) -> list[Template]:
    weakest = sorted(
        standing.syllabus, key=lambda t: (not standing.is_missed(t), standing.recall(t))
    )
    due = list(filter(standing.is_due, weakest))
    missed = list(filter(standing.is_missed, weakest))
    new = _across_topics(standing, filter(standing.is_new, standing.syllabus))
    urgent = [*_neglected_topics(standing, [*due, *weakest]), *due]
    if standing.exam:
        days_left = max(1, (standing.exam - standing.today).days)
        needed = _distinct(urgent, missed[:USUAL_COUNT], new[: math.ceil(len(new) / days_left)])
        return _distinct(needed, new, weakest)[: count or max(USUAL_COUNT, len(needed))]
    return _distinct(urgent, missed, new, weakest)[: count or USUAL_COUNT]


def _neglected_topics(standing: Standing, candidates: Iterable[Template]) -> list[Template]:
    """In the last week, a question from each topic that has not come up in it yet."""
    if standing.exam is None or standing.today < (start := standing.exam - LAST_WEEK):
        return []
    recent = {name for name, memory in standing.memories.items() if memory.reviewed >= start}
    covered = {template.topic for template in standing.syllabus if template.id in recent}
    firsts: dict[str, Template] = {}
    for template in candidates:
        if template.topic not in covered:
            firsts.setdefault(template.topic, template)
    return list(firsts.values())


def _across_topics(standing: Standing, templates: Iterable[Template]) -> list[Template]:
    """A question from each topic in turn, the weakest and least studied topics first."""
    scores: dict[str, list[float]] = {}
    for tally in standing.tallies:
        if tally.latest is not None:
            scores.setdefault(tally.topic, []).append(tally.latest)
    started = Counter(t.topic for t in standing.syllabus if not standing.is_new(t))
    turns: Counter[str] = Counter()

    def place(template: Template) -> tuple[float, ...]:
        topic = template.topic
        turns[topic] += 1
        return turns[topic], fmean(scores.get(topic, [1])), started[topic], template.type == CARD

    return sorted(templates, key=place)


def _distinct(*groups: Iterable[Template]) -> list[Template]:
    return list({template.id: template for group in groups for template in group}.values())
