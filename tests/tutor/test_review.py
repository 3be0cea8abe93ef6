"""Spaced review, flashcards and `rlike progress`."""

import io
import random
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from rlike import Interpreter
from rlike.cache import home_folder
from rlike.tutor.progress.database import Database
from rlike.tutor.progress.review import Standing, todays_review
from rlike.tutor.progress.store import Store

START = datetime(2030, 3, 1, 20)
BANK = """
topic = "sums"

[[question]]
id = "double"
type = "numeric"
setup = 'x <- 2 * sample(1000:9999, 1)'
prompt = "What is twice {{x}}?"
key = '2 * x'
decimals = 0
solution = "Add it to itself."
misconception = [{ id = "halved", key = 'x / 2', feedback = "That is half." }]

[[question]]
id = "why"
type = "short"
prompt = "Why?"
answer = "Because it is even."
follow_ups = ["double"]

[[card]]
id = "sum"
front = "What is a sum?"
back = "A total."
"""

pytestmark = pytest.mark.usefixtures("shared_sandbox")


class Student:
    def __init__(self, database, syllabus, attempt):
        self.day, self.syllabus, self._attempt = 0, syllabus, attempt
        self.store = Store(database, lambda: START + timedelta(days=self.day))

    def plan(self, count=None):
        return todays_review(Standing(self.store, self.syllabus), count)

    def answer(self, template, score=1, mode="review"):
        self.store.record(mode, self._attempt(template, score))


@pytest.fixture
def student(library, attempt):
    with closing(Database(home_folder(), pytest.fail)) as database:
        database.read("PRAGMA synchronous = OFF")
        yield Student(database, library.syllabus, attempt)


def test_what_is_due_comes_first_and_then_what_was_missed(student):
    due, known, missed = student.syllabus[-3:]
    student.answer(due)
    student.day = 20
    student.answer(known)
    student.answer(missed, 0)
    first, second, *rest = student.plan()
    assert (first, second) == (due, missed) and known not in rest
    assert len({template.topic for template in rest}) == len(rest)


def test_gaps_grow_with_right_answers_and_shrink_with_a_wrong_one(student):
    template, gaps = student.syllabus[0], []
    for score in (1, 1, 1, 0):
        student.answer(template, score)
        gaps.append((student.store.memories()[template.id].due - student.store.today()).days)
        student.day += gaps[-1]
    assert gaps[0] < gaps[1] < gaps[2] and gaps[3] < gaps[1]


@pytest.mark.parametrize("skill, patience", [(1, None), (0.7, None), (1, 5), (0.2, 5)])
def test_thirty_days_bring_every_topic_round_in_the_last_week(student, skill, patience):
    student.store.set_exam_date((START + timedelta(days=30)).date())
    luck, last_week = random.Random(1), {}
    for student.day in range(30):
        for template in student.plan()[:patience]:
            student.answer(template, luck.random() < skill)
            if student.day >= 23:
                last_week[template.id] = template.topic
    assert set(last_week.values()) == {template.topic for template in student.syllabus}
    if patience is None:
        assert len(last_week) == len(student.syllabus)


def test_cramming_counts_but_leaves_the_schedule(quiz, progress, write_bank, student):
    write_bank(BANK)
    quiz("mine.toml", "--cards", typed=["", "no"])
    schedule = student.store.memories()
    assert "A total." in quiz("mine.toml", "--cards", "--cram", typed=["", "what?", "y"])[1]
    quiz("mine.toml", "--cram", typed=["2 * x"])
    assert student.store.memories() == schedule and list(schedule) == ["sum"]
    assert progress()["attempts"] == 3


def test_a_missed_question_returns_with_new_numbers(quiz, write_bank, student):
    write_bank(BANK)
    random.seed(1)
    quiz("mine.toml", typed=["solution"])
    assert "1 missed last time" in quiz("--bank", "mine.toml", typed=["2 * x"])[1]
    first, second = student.store.entries()
    assert first.question == second.question == "double" and first.prompt != second.prompt


def test_progress_shows_mastery_and_repeated_mistakes(rlike, progress, write_bank):
    write_bank(BANK)
    rlike("quiz", "mine.toml", typed=["x / 2", "x / 2", "Hard to say.", "2 * x"])
    figures = progress("--bank", "mine.toml")
    sums = next(topic for topic in figures["topics"] if topic["topic"] == "sums")
    assert (figures["attempts"], sums["seen"], sums["questions"]) == (4, 2, 3)
    assert sums["mastery"] == pytest.approx(2 / 3)
    assert "halved, 2 times: That is half." in rlike("progress")[1]


def test_history_outlives_its_question(rlike, progress, write_bank):
    bank = write_bank(BANK)
    rlike("quiz", "mine.toml", typed=["2 * x"])
    bank.unlink()
    assert {t["topic"]: t["attempts"] for t in progress()["topics"]}["sums"] == 1
    rlike("progress", "-o", "mine.csv")
    assert "What is twice" in bank.with_suffix(".csv").read_text(encoding="utf-8")
    assert rlike("quiz")[0] == 0


@pytest.mark.parametrize("text", ["12/01/2999", "2999-02-30", "2001-01-01", ""])
def test_a_doubtful_exam_date_changes_nothing(quiz, progress, text):
    assert quiz("--exam-date", "2999-1-12")[0] == 0
    assert quiz("--exam-date", text)[0] == 1
    assert progress()["exam_date"] == "2999-01-12"
    quiz("--exam-date", "none")
    assert progress()["exam_date"] is None


def test_flashcards_are_not_among_the_questions_for_programs(quiz, write_bank, library):
    write_bank(BANK)
    assert len(quiz("show", "mine.toml", "--json")[1].splitlines()) == 2
    assert {tag for card in library.cards.values() for tag in card.tags} <= set(library.topics)


def test_a_quiz_on_your_model_counts_under_its_topic(progress, student, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("solution\n"))
    Interpreter().run("quiz(lm(mpg ~ wt, mtcars), n = 1)")
    assert "Score: 0 of 1" in capsys.readouterr().out
    assert [t["topic"] for t in progress()["topics"] if t["attempts"]] == ["regression"]
    assert not student.store.memories()
