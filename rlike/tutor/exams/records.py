"""Exams and their answers, as the progress file holds them."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from rlike.tutor.exams.sheets import Sheet
from rlike.tutor.progress.database import put_row
from rlike.tutor.progress.store import Entry, Store


class Exam(NamedTuple):
    id: int | None
    seed: int
    topics: str
    """The names that chose its questions. Empty for every topic."""
    per_part: int | None
    """None for the usual number of questions."""
    started: str
    finished: str | None = None
    minutes: float | None = None
    seconds_used: float = 0.0
    position: int = 0


class Item(NamedTuple):
    """A question of an exam. Its answer is marked at once, and the mark kept back until the end."""

    number: int
    question: str
    topic: str
    seed: int
    sheet: Sheet | None = None
    """None until the question is built."""
    answer: str = ""
    verdict: str = "incorrect"
    score: float | None = 0.0
    """None if it could not be marked."""
    misconception: str | None = None
    feedback: str = ""
    seconds: float = 0.0


class ExamSummary(NamedTuple):
    number: int
    seed: int
    topics: str
    started: str
    finished: str | None
    answered: int
    questions: int
    points: float | None
    """None until it is finished."""
    out_of: int | None


def add_exam(connection: sqlite3.Connection, exam: Exam, items: Sequence[Item]) -> Exam:
    exam = exam._replace(id=put_row(connection, "exams", exam._asdict()))
    _save_items(connection, exam, items)
    return exam


def save_exam(connection: sqlite3.Connection, exam: Exam, items: Sequence[Item]) -> bool:
    """False, with nothing changed, if another console has finished it."""
    query = "SELECT 1 FROM exams WHERE id = ? AND finished IS NOT NULL"
    if connection.execute(query, [exam.id]).fetchone():
        return False
    put_row(connection, "exams", exam._asdict())
    _save_items(connection, exam, items)
    return True


def _save_items(connection: sqlite3.Connection, exam: Exam, items: Sequence[Item]) -> None:
    for item in items:
        sheet = json.dumps(item.sheet) if item.sheet else None
        put_row(connection, "exam_items", {"exam": exam.id, **item._asdict(), "sheet": sheet})


def exams_in(store: Store) -> list[Exam]:
    rows = store.database.read(f"SELECT {', '.join(Exam._fields)} FROM exams ORDER BY id")
    return list(map(Exam._make, rows))


def items_of(store: Store, exam: Exam) -> list[Item]:
    query = f"SELECT {', '.join(Item._fields)} FROM exam_items WHERE exam = ? ORDER BY number"
    items = []
    for row in store.database.read(query, exam.id):
        fields = dict(zip(Item._fields, row, strict=True))
        fields["sheet"] = fields["sheet"] and Sheet(*json.loads(fields["sheet"]))
        items.append(Item(**fields))
    return items


def history(store: Store) -> list[ExamSummary]:
    query = """
        SELECT id, exams.seed, topics, started, finished, sum(answer != ''), count(*),
            iif(finished IS NULL, NULL, total(score)), iif(finished IS NULL, NULL, count(score))
        FROM exams JOIN exam_items ON exam = id GROUP BY id ORDER BY id"""
    return list(map(ExamSummary._make, store.database.read(query)))


def entry_of(item: Item, time: str) -> Entry:
    return Entry(
        time=time,
        mode="exam",
        topic=item.topic,
        question=item.question,
        seed=item.seed,
        prompt=item.sheet.prompt if item.sheet else "",
        answer=item.answer,
        verdict=item.verdict,
        score=item.score,
        try_number=1,
        hinted=False,
        seconds=round(item.seconds, 1),
        misconception=item.misconception,
        feedback=item.feedback,
    )
