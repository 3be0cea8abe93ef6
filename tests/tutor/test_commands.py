"""`rlike quiz` and its tools, through pipes and in a real terminal."""

import io
import json
import os
import sys

import pytest

from rlike.console.quiz.asking import Asker
from rlike.console.tutoring.terminal import Terminal

BANK = """
[[question]]
id = "double"
type = "numeric"
setup = 'x <- 21'
prompt = "What is twice {{x}}?"
key = '2 * x'
decimals = 0
hint = "Add it to itself."
solution = "{{x}} + {{x}} = {{2 * x}}"
misconception = [{ id = "squared", key = 'x^2', feedback = "That is its square." }]

[[question]]
id = "why"
type = "short"
prompt = "Why?"
answer = "Because it is even."
points = ["It is even."]
follow_ups = ["parity"]

[[question]]
id = "parity"
type = "choice"
follow_up = true
shuffle = false
prompt = "42 is?"
option = [{ text = "Even", correct = true, why = "2 divides it." }, { text = "Odd", why = "No." }]
"""
FIELDS = "id seed topic type live portable prompt setup output options".split()


@pytest.fixture(autouse=True)
def bank(write_bank):
    return write_bank(BANK)


def in_order(text, *pieces):
    position = 0
    for piece in pieces:
        assert piece in text[position:]
        position = text.index(piece, position)


def test_show_gives_the_key_only_on_request(quiz):
    _, plain, _ = quiz("show", "handout-9.1", "handout-odds-ratio", "--seed", "4", "--json")
    assert [list(json.loads(line)) for line in plain.splitlines()] == [FIELDS, FIELDS]
    _, keyed, _ = quiz("show", "--bank", "mine.toml", "double", "--json", "--key")
    assert json.loads(keyed).items() >= {"answer": "42", "key": "2 * x", "live": True}.items()


def test_an_unknown_topic_gets_the_nearest(quiz):
    status, out, err = quiz("handuot")
    assert (status, out) == (1, "") and "Did you mean 'handout'?" in err


def test_grade_answers_every_line(quiz, monkeypatch):
    monkeypatch.setenv("RLIKE_BANKS", "mine.toml")
    good = {"id": "double", "seed": 1, "answer": 42}
    bad = ["{", "", "[1]", {"id": "absent"}, {**good, "seed": "x"}]
    status, out, _ = quiz("grade", typed=[*bad, good, {**good, "answer": "441"}])
    *errors, right, wrong = map(json.loads, out.splitlines())
    assert status == 0 and [reply["error"] for reply in errors] == [True] * len(bad)
    assert (right["verdict"], right["score"]) == ("correct", 1)
    in_order(wrong["feedback"], "That is its square.", "21 + 21 = 42")


def test_check_names_the_file_and_question(quiz, write_bank):
    write_bank(BANK.replace("2 * x'", "2 * y'"), "broken.toml")
    status, out, _ = quiz("check", "broken.toml", "--seeds", "2")
    assert status == 1 and "broken.toml: double: with seed 1, `2 * y` failed" in out


def test_a_piped_quiz(quiz):
    typed = ["forty-two", "441", "R", "x + 1", "q()", "42", "Hard to say.", "a"]
    status, out, _ = quiz("mine.toml", typed=typed)
    assert status == 0
    in_order(out, "not a number", "its square", "Add it to itself", "[1] 22", "Correct", "21 + 21")
    in_order(out, "Why?", "42 is?", "Because it is even.", "Score: 1.5 of 2")


@pytest.mark.parametrize(
    "typed, score",
    [([], "no question"), (["solution", "quit"], "0 of 1"), (["42", "skip"], "1 question skipped")],
)
def test_stopping_early_still_gives_a_score(quiz, typed, score):
    assert score in quiz("mine.toml", typed=typed)[1]


def test_an_attempt_is_recorded_before_its_feedback(tutor, library, capsys, monkeypatch):
    question = tutor.build(library.templates["handout-odds-ratio"], 1)
    slip, seen = question.misconceptions[0], []

    def record(attempt):
        seen.append((attempt.grade.misconception, attempt.try_number, capsys.readouterr().out))

    monkeypatch.setattr("sys.stdin", io.StringIO(f"{slip.answer}\n{question.answer}\n"))
    assert Asker(Terminal(), tutor.grade, record=record).ask(question).score == 0.5
    assert [entry[:2] for entry in seen] == [(slip.id, 1), (None, 2)]
    assert "Not right" not in seen[0][2] and "Not right" in seen[1][2]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_quiz_in_a_terminal(tutor, library):
    import pexpect

    code = tutor.build(library.templates["handout-fit-model"], 5).answer.replace(", ", ",\r", 1)
    argv = "-m rlike quiz --bank mine.toml double handout-fit-model handout-9.1 --seed 5".split()
    env = {**os.environ, "TERM": "xterm"}
    child = pexpect.spawn(sys.executable, argv, env=env, encoding="utf-8", timeout=60)
    reading = "\x1b[?2004h"  # the editor turns bracketed paste on when it starts to read
    for awaited, keys in [
        ("What is twice 21?", "441\r"),
        ("That is its square.", "R\r"),
        ("objects: x", "x * 2\r"),
        ("[1] 42", "q()\r"),
        ("Back in the quiz", "42\r"),
        ("21 + 21 = 42", "\r"),
        ("Write R code", f"{code}\r"),
        ("Correct.", "\r"),
        ("Question 3 of 3", "\x03"),
    ]:
        child.expect_exact(awaited)
        child.expect_exact(reading)
        child.send(keys)
    child.expect_exact("Score: 1.5 of 2")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0
