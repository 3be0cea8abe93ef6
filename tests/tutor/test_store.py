"""The progress file, in every state that it may be found in."""

import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from rlike.cache import home_folder
from rlike.tutor.banks.templates import Template
from rlike.tutor.exams.records import exams_in, items_of
from rlike.tutor.progress import database, schema
from rlike.tutor.progress.database import FILE_NAME, Database
from rlike.tutor.progress.store import Store

RELEASED = Path(__file__).parent / "released"
QUESTION = Template("q", "topic", "numeric", "How many?")
CARD = '[[card]]\nid = "c"\nfront = "Odds?"\nback = "p / (1 - p)"\n'


@pytest.fixture
def told():
    return []


@pytest.fixture
def open_store(told):
    opened = []

    def open_():
        opened.append(Database(home_folder(), told.append))
        return Store(opened[-1])

    yield open_
    for one in opened:
        one.close()


@pytest.fixture
def file(open_store, attempt):
    """With one attempt in it."""
    store = open_store()
    store.record("review", attempt(QUESTION))
    store.database.close()
    return home_folder() / FILE_NAME


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 99),
        lambda file: file.write_bytes(file.read_bytes()[:6000]),
        lambda file: file.write_bytes(file.read_bytes()[:4096] + b"\xff" * 40000),
        lambda file: run_sql(file, "DROP TABLE schedule"),
        lambda file: run_sql(file, "PRAGMA user_version = 0"),
        lambda file: run_sql(file, "UPDATE schedule SET difficulty = 'hard'"),
        lambda file: run_sql(file, "UPDATE attempts SET score = 1e308"),
    ],
    ids=[
        "garbage",
        "cut short",
        "bad pages",
        "table missing",
        "another program's",
        "type",
        "range",
    ],
)
def test_a_damaged_file_is_set_aside_every_time(file, damage, open_store, attempt, told):
    for times in (1, 2):
        damage(file)
        damaged, store = file.read_bytes(), open_store()
        store.record("review", attempt(QUESTION))
        store.database.close()
        kept = [path for path in file.parent.glob("*.damaged-*") if path.name in told[-1]]
        assert [path.read_bytes() for path in kept] == [damaged]
        assert len(list(file.parent.glob("*.damaged-*"))) == len(told) == times
    assert len(open_store().entries()) == 1


def test_a_newer_file_is_refused_untouched(file, rlike, write_bank, shared_sandbox):
    run_sql(file, "DROP TABLE attempts; PRAGMA user_version = 99")
    before = file.read_bytes()
    status, out, err = rlike("progress")
    assert (status, out) == (1, "") and "newer version" in err
    status, out, err = rlike("quiz", str(write_bank(CARD)), typed=["", "y"])
    assert status == 0 and "Score: 1 of 1" in out and "not being saved" in err
    assert file.read_bytes() == before and list(file.parent.iterdir()) == [file]


def test_a_read_only_file_still_gives_its_history(file, open_store, attempt, told, monkeypatch):
    connect, before = sqlite3.connect, file.read_bytes()

    def read_only(place, **options):  # file permissions would not stop root
        place = f"{file.as_uri()}?mode=ro" if place == file else place
        return connect(place, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    store = open_store()
    assert len(told) == 1 and "not being saved" in told[0]
    store.record("review", attempt(QUESTION))
    assert len(store.entries()) == 2 and len(told) == 1 and file.read_bytes() == before


def test_a_quiz_runs_where_no_folder_can_be_made(rlike, write_bank, monkeypatch, shared_sandbox):
    bank = write_bank(CARD)
    monkeypatch.setenv("RLIKE_HOME", str(bank / "home"))
    status, out, err = rlike("quiz", str(bank), typed=["", "y"])
    assert status == 0 and "Score: 1 of 1" in out and err.count("not being saved") == 1
    assert rlike("quiz", "--exam-date", "2999-01-01")[0] == 1


def test_a_file_that_stays_locked_does_not_stop_the_quiz(
    file, open_store, attempt, told, monkeypatch
):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.01)
    store = open_store()
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        store.record("review", attempt(QUESTION))
    assert "locked" in told[0] and len(open_store().entries()) == 1


@pytest.fixture
def released_file(shared_sandbox):
    """What version 0.1.0 left after a quiz, a card, a cram, quiz(m) and an exam and a half."""
    home_folder().mkdir()
    run_sql(home_folder() / FILE_NAME, (RELEASED / "progress-1.sql").read_text(encoding="utf-8"))
    Path("sums.toml").write_bytes((RELEASED / "sums.toml").read_bytes())


def test_a_released_file_opens_whole(released_file, open_store, told):
    store = open_store()
    modes = [entry.mode for entry in store.entries()]
    assert modes == ["review"] * 6 + ["cram"] + ["exam"] * 3 + ["own-model"]
    assert store.entries()[3] == (
        *("2027-01-02T11:00:42+00:00", "review", "sums", "why", 1, "Why is 42 even?"),
        *("C’est pair, naïvely.", "unsure", 1, 1, False, 0, None, ""),
    )
    assert set(store.memories()) == {"double", "why", "parity", "sum"}
    assert store.memories()["double"] == (0.212, 6.4133, date(2027, 1, 2), date(2027, 1, 3))
    assert store.exam_date() == date(2999, 5, 12)
    finished, begun = exams_in(store)
    assert [item.score for item in items_of(store, finished)] == [1, 1, 0]
    assert (begun.finished, begun.minutes, begun.position) == (None, 30, 1)
    assert items_of(store, begun)[0].sheet.options == {"a": "Even", "b": "Odd"}
    assert not told


def test_a_released_files_exams_can_be_read_and_resumed(released_file, rlike, progress):
    out = rlike("exam", "--results", "1")[1]
    assert "Score: 2 of 3" in out and "Your answer: 441" in out and "Add it to itself." in out
    out = rlike("exam", "sums.toml", typed=["Two divides it.", "42", "finish"])[1]
    assert "Resuming exam 2" in out and "Your answer: b" in out and "Score: 2 of 3" in out
    assert progress()["attempts"] == 14


def test_an_older_file_is_migrated_whole_or_not_at_all(file, open_store, told):
    step, before = ["ALTER TABLE attempts ADD COLUMN mood TEXT"], file.read_bytes()
    schema.MIGRATIONS.append(step)
    try:
        assert open_store().database.read("SELECT question, mood FROM attempts") == [("q", None)]
        assert not told
        file.write_bytes(before)
        step.append("INSERT INTO settings SELECT question, NULL FROM attempts")
        assert open_store().database.problem and file.read_bytes() == before
    finally:
        schema.MIGRATIONS.pop()


def test_consoles_that_start_together_lose_nothing(open_store, attempt, told):
    def console(_):
        with closing(Database(home_folder(), told.append)) as own:
            for _ in range(10):
                Store(own).record("review", attempt(QUESTION))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(console, range(4)))
    assert len(open_store().entries()) == 40 and not told


def test_a_kill_loses_no_acknowledged_answer(write_bank, open_store, told, scratch_folder):
    bank = write_bank("".join(CARD.replace('"c"', f'"c{n}"') for n in range(200)))
    typed = scratch_folder / "typed.txt"
    typed.write_text("\nyes\n" * 200, encoding="utf-8")
    moments, acknowledged = random.Random(1), 0
    for _ in range(3):
        command = [sys.executable, "-m", "rlike", "quiz", bank]
        with typed.open() as keys, subprocess.Popen(command, stdin=keys, stdout=-1) as child:
            while b"Question 2 of" not in (line := child.stdout.readline()):
                assert line
            time.sleep(moments.uniform(0, 0.03))
            child.kill()
            acknowledged += 1 + child.stdout.read().count(b" Question ")
        assert len(open_store().entries()) >= acknowledged and not told
