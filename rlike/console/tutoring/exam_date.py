"""The date of the real exam, which `rlike quiz` and `rlike progress` can both set."""

from __future__ import annotations

from datetime import date, datetime, timedelta

from rlike.console.refusals import Refused
from rlike.display.wording import counted
from rlike.tutor.progress.store import Store


def set_exam_date(store: Store, text: str) -> str:
    """Gives what to tell the student."""
    day = None if text.casefold() == "none" else _read_date(text, store.today())
    store.set_exam_date(day)
    if store.database.problem:
        raise Refused("the exam date could not be saved.")
    if day is None:
        return "There is no exam date now."
    promise = "Run 'rlike quiz' each day, and everything will come round before it."
    return f"{exam_countdown(day, store.today())}\n{promise}"


def exam_countdown(exam: date, today: date) -> str:
    days = (exam - today).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {counted(days, 'day')}")
    return f"Your exam is {when}, {exam:%A} {exam.day} {exam:%B %Y}."


def _read_date(text: str, today: date) -> date:
    try:
        day = datetime.strptime(text.strip(), "%Y-%m-%d").date()
    except ValueError:
        example = today + timedelta(days=30)
        raise Refused(f"'{text}' is not a date as year-month-day, such as {example}.") from None
    if day < today:
        raise Refused(f"{day} has passed. Today is {today}.")
    return day
