"""An exam under way. Every change is saved as it is made, so it can be resumed from any point."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from time import time

from rlike.tutor.banks.library import Library
from rlike.tutor.banks.templates import BankError
from rlike.tutor.engine import Tutor
from rlike.tutor.exams.papers import Draw
from rlike.tutor.exams.records import Exam, Item, add_exam, entry_of, items_of, save_exam
from rlike.tutor.exams.sheets import sheet_of
from rlike.tutor.progress.store import Store
from rlike.tutor.questions import Grade, Question


class HandedIn(Exception):
    """Another console has finished this exam."""


def begin(store: Store, exam: Exam, paper: Sequence[Draw]) -> Exam:
    items = [
        Item(number, draw.template.id, draw.template.topic, draw.seed)
        for number, draw in enumerate(paper, start=1)
    ]
    return store.database.write(lambda connection: add_exam(connection, exam, items))


class Sitting:
    """The clock runs from its creation."""

    def __init__(self, exam: Exam, store: Store, library: Library, tutor: Tutor) -> None:
        self.exam, self.items = exam, items_of(store, exam)
        self._store, self._library, self._tutor = store, library, tutor
        self._clock_started = time() - exam.seconds_used
        self._clock_stopped: float | None = None
        self._builder = ThreadPoolExecutor(max_workers=1)
        self._built: dict[int, Future[Question]] = {}

    @property
    def seconds_left(self) -> float | None:
        if self.exam.minutes is None:
            return None
        return max(0.0, self._clock_started + 60 * self.exam.minutes - time())

    def question(self, position: int) -> Question:
        """Raises BankError if it has gone from its bank, or no longer builds."""
        for ahead in range(position, min(position + 2, len(self.items))):
            if ahead not in self._built:
                self._built[ahead] = self._builder.submit(self._build, self.items[ahead])
        return self._built[position].result()

    def move_to(self, position: int) -> None:
        self.exam = self.exam._replace(position=max(0, min(position, len(self.items))))
        self.save()

    def answer(self, text: str, seconds: float) -> Grade:
        """Answer the current question. Text that cannot be read is kept too, and scores 0."""
        position = self.exam.position
        question, item = self.question(position), self.items[position]
        grade = self._tutor.grade(question, text)
        self.save(
            item._replace(
                sheet=sheet_of(question),
                answer=text,
                verdict=grade.verdict,
                score=grade.mark,
                misconception=grade.misconception,
                feedback=grade.feedback,
                seconds=item.seconds + seconds,
            )
        )
        return grade

    def stop_clock(self) -> None:
        self._clock_stopped = time()
        self.save()

    def save(self, *changed: Item) -> None:
        seconds = (self._clock_stopped or time()) - self._clock_started
        self.exam = self.exam._replace(seconds_used=seconds)
        if not self._store.database.write(lambda c: save_exam(c, self.exam, changed)):
            raise HandedIn
        for item in changed:
            self.items[item.number - 1] = item

    def reload(self) -> None:
        """Take up the answers that another console has given."""
        for item in items_of(self._store, self.exam):
            self.items[item.number - 1] = item

    def finish(self) -> None:
        """Hand it in. Its answers join the student's attempts."""
        self.reload()
        self.items = [item if item.answer else self._as_blank(item) for item in self.items]
        now = self._store.now()
        self.exam = self.exam._replace(finished=now)

        def change(connection: sqlite3.Connection) -> None:
            if not save_exam(connection, self.exam, self.items):
                raise HandedIn
            for item in self.items:
                if item.answer:
                    entry_of(item, now).insert(connection)

        self._store.database.write(change)

    def close(self) -> None:
        self._builder.shutdown(wait=False, cancel_futures=True)

    def _as_blank(self, item: Item) -> Item:
        try:
            return item._replace(sheet=sheet_of(self.question(item.number - 1)))
        except BankError:
            return item._replace(score=None)

    def _build(self, item: Item) -> Question:
        if item.question not in self._library.templates:
            raise BankError(f"no bank that is loaded has the question {item.question}.")
        return self._tutor.build(self._library.templates[item.question], item.seed)
