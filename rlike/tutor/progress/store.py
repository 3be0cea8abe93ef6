"""Attempts, the schedule and the exam date, as the progress file holds them."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import Literal, NamedTuple

from rlike.tutor.attempts import Attempt
from rlike.tutor.progress.database import Database, put_row
from rlike.tutor.progress.memory import Memory, reviewed
from rlike.tutor.questions import Question

Mode = Literal["review", "cram", "exam", "own-model"]
"""Only a review moves the schedule."""

_MEMORY = "stability, difficulty, reviewed, due"


class Entry(NamedTuple):
    """One attempt, with all that is needed to read it after its question has gone."""

    time: str
    mode: Mode
    topic: str
    question: str
    seed: int
    prompt: str
    answer: str
    verdict: str
    score: float | None
    try_number: int
    hinted: bool
    seconds: float
    misconception: str | None
    feedback: str

    def insert(self, connection: sqlite3.Connection) -> None:
        put_row(connection, "attempts", self._asdict())


class Tally(NamedTuple):
    """Of one question."""

    question: str
    topic: str
    attempts: int
    marked: int
    """How many were first tries with a score."""
    points: float
    latest: float | None
    """The score of the last of those."""


class Slip(NamedTuple):
    misconception: str
    times: int
    question: str
    feedback: str
    """From the last time that it was made."""


class Store:
    def __init__(self, database: Database, clock: Callable[[], datetime] = datetime.now) -> None:
        self.database = database
        self._clock = clock

    def today(self) -> date:
        return self._clock().date()

    def now(self) -> str:
        return self._clock().astimezone().isoformat(timespec="seconds")

    def record(self, mode: Mode, attempt: Attempt) -> None:
        question, grade = attempt.question, attempt.grade
        entry = Entry(
            time=self.now(),
            mode=mode,
            topic=question.template.topic,
            question=question.id,
            seed=question.seed,
            prompt=question.prompt,
            answer=attempt.answer,
            verdict=grade.verdict,
            score=grade.mark,
            try_number=attempt.try_number,
            hinted=attempt.hinted,
            seconds=round(attempt.seconds, 1),
            misconception=grade.misconception,
            feedback=grade.feedback,
        )

        def change(connection: sqlite3.Connection) -> None:
            entry.insert(connection)
            if mode == "review" and attempt.try_number == 1 and not question.template.follow_up:
                _reschedule(connection, attempt, self.today())

        self.database.write(change)

    def settle(self, question: Question, score: float) -> None:
        """Give an unsure attempt the score that its follow-ups earned."""
        query = """UPDATE attempts SET score = ? WHERE id =
            (SELECT max(id) FROM attempts WHERE question = ? AND seed = ? AND verdict = 'unsure')"""
        self.database.write(lambda c: c.execute(query, (score, question.id, question.seed)))

    def entries(self) -> list[Entry]:
        rows = self.database.read(f"SELECT {', '.join(Entry._fields)} FROM attempts ORDER BY id")
        return list(map(Entry._make, rows))

    def tallies(self) -> list[Tally]:
        query = """
            SELECT t.question, t.topic, attempts, marked, points, a.score FROM (
                SELECT question, topic, count(*) AS attempts, count(mark) AS marked,
                    total(mark) AS points, max(iif(mark IS NULL, NULL, id)) AS latest
                FROM (SELECT id, question, topic, iif(try_number = 1, score, NULL) AS mark
                    FROM attempts)
                GROUP BY question, topic
            ) t LEFT JOIN attempts a ON a.id = t.latest ORDER BY t.latest"""
        return list(map(Tally._make, self.database.read(query)))

    def repeated_slips(self) -> list[Slip]:
        # Beside max(), SQLite takes the other columns from the row that has the maximum.
        query = """
            SELECT misconception, count(*), question, feedback, max(id) FROM attempts
            WHERE misconception IS NOT NULL AND mode != 'own-model'
            GROUP BY misconception HAVING count(*) > 1 ORDER BY count(*) DESC, max(id) DESC"""
        return [Slip(*row[:-1]) for row in self.database.read(query)]

    def memories(self) -> dict[str, Memory]:
        rows = self.database.read(f"SELECT question, {_MEMORY} FROM schedule")
        return {name: _memory(*fields) for name, *fields in rows}

    def exam_date(self) -> date | None:
        """None once it has passed."""
        for (text,) in self.database.read("SELECT value FROM settings WHERE name = 'exam_date'"):
            with suppress(ValueError):
                if (day := date.fromisoformat(text)) >= self.today():
                    return day
        return None

    def set_exam_date(self, day: date | None) -> None:
        row = {"name": "exam_date", "value": day.isoformat() if day else ""}
        self.database.write(lambda connection: put_row(connection, "settings", row))


def _reschedule(connection: sqlite3.Connection, attempt: Attempt, today: date) -> None:
    name = attempt.question.id
    query = f"SELECT {_MEMORY} FROM schedule WHERE question = ?"
    row = connection.execute(query, [name]).fetchone()
    after = reviewed(_memory(*row) if row else None, attempt, today)
    days = {"reviewed": after.reviewed.isoformat(), "due": after.due.isoformat()}
    put_row(connection, "schedule", {"question": name, **after._asdict(), **days})


def _memory(stability: float, difficulty: float, last: str, due: str) -> Memory:
    return Memory(stability, difficulty, date.fromisoformat(last), date.fromisoformat(due))
