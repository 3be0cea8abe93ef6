"""Mock exams: their questions, and sitting them."""

import itertools
import os
import re
import sys
from collections import Counter

import pytest

from rlike.tutor.exams.papers import CHOICE_TYPES, choose_paper

BANK = """
topic = "sums"

[[question]]
id = "parity"
type = "choice"
shuffle = false
prompt = "42 is?"
option = [{ text = "Even", correct = true, why = "2 divides it." }, { text = "Odd", why = "No." }]

[[question]]
id = "double"
type = "numeric"
prompt = "What is twice 21?"
key = '42'
decimals = 0
solution = "Add it to itself."
misconception = [{ id = "squared", key = '441', feedback = "That is its square." }]
"""
SHORT = """
[[question]]
id = "why"
type = "short"
prompt = "Why?"
answer = "Because it is even."
follow_ups = ["parity"]
"""
needs_terminal = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows has no pseudo-terminals"
)


@pytest.fixture
def exam(rlike, write_bank, shared_sandbox):
    write_bank(BANK)
    return lambda *argv, typed=(): rlike("exam", "mine.toml", *argv, typed=typed)[1]


@pytest.mark.parametrize("seed", range(5))
def test_a_paper_has_the_courses_format_and_is_balanced(library, seed):
    templates = list(library.templates.values())
    paper = choose_paper(templates, seed)
    assert paper == choose_paper(templates[::-1], seed) != choose_paper(templates, seed + 1)
    assert [d.template.type in CHOICE_TYPES for d in paper] == [True] * 18 + [False] * 18
    assert len({draw.template.id for draw in paper}) == 36
    topics = Counter(draw.template.topic for draw in paper)
    assert set(topics) == {template.topic for template in templates}
    assert max(topics.values()) - min(topics.values()) <= 1


def test_live_questions_are_drawn_again_to_fill_a_small_topic(library):
    paper = choose_paper(library.select("handout"), 1)
    assert len({(draw.template.id, draw.seed) for draw in paper}) == len(paper) >= 30


def test_nothing_is_given_away_before_the_end(exam, rlike, progress):
    out = exam(typed=["solution", "b", "back", "a", "441", "list", "quit"])
    out += rlike("progress")[1]
    assert not re.search("Correct|Not right|square|divides|Add it", out)
    assert progress()["exams"][0].items() >= {"answered": 2, "points": None}.items()
    out = exam(typed=["finish"])
    assert "Score: 1 of 2" in out and "rlike quiz sums" in out and "42 is?" not in out
    assert "Your answer: 441" in out and "its square" in out and "Add it to itself" in out
    assert progress()["attempts"] == 2
    assert rlike("exam", "--results")[1] in out


def test_blank_answers_score_nothing_and_need_confirming(exam, progress):
    out = exam(typed=["go 3", "finish", "no", "a", "", "finish"])
    assert "from 1 to 2" in out and "Not answered: 2." in out and "Score: 1 of 2" in out
    assert "You left it blank." in out and progress()["attempts"] == 1


def test_other_arguments_begin_another_exam(exam, progress):
    for argv in (["--seed", "1"], ["--seed", "2"], ["--seed", "1"], [], ["--new", "--seed", "2"]):
        exam(*argv)
    assert [one["seed"] for one in progress()["exams"]] == [1, 2, 2]


def test_an_answer_outlives_its_question(exam, write_bank):
    exam(typed=["b"])
    write_bank(BANK.replace('id = "', 'id = "new-'))
    out = exam(typed=["back", "finish"])
    assert "Score: 0 of 1" in out and "42 is?" in out and "leaves out 1 question" in out


@pytest.mark.parametrize("reply, score", [("a", "3 of 3"), ("b", "2 of 3"), ("quit", "2 of 2")])
def test_follow_ups_settle_an_unsure_answer(exam, write_bank, reply, score):
    write_bank(BANK + SHORT)
    assert f"Score: {score}" in exam(typed=["a", "Two divides it.", "42", "finish", reply])


def test_a_late_answer_does_not_count(exam, monkeypatch):
    clock = itertools.chain([0, 0, 0], itertools.repeat(3600))
    monkeypatch.setattr("rlike.console.tutoring.terminal.time", lambda: next(clock))
    out = exam("--minutes", "5", typed=["a", "42"])
    assert "Time is up." in out and "Score: 1 of 2" in out


def in_terminal(*argv):
    import pexpect

    env = {**os.environ, "TERM": "xterm"}
    argv = ["-m", "rlike", "exam", *argv]
    child = pexpect.spawn(sys.executable, argv, env=env, encoding="utf-8", timeout=60)
    child.delaybeforesend = None
    return child


def reply(child, awaited, keys):
    child.expect_exact(awaited)
    child.expect_exact("\x1b[?2004h")  # the editor turns bracketed paste on when it starts to read
    child.send(keys)


@needs_terminal
def test_the_timer_ends_an_exam_while_it_waits(write_bank):
    write_bank(BANK)
    assert "Your time ran out" in in_terminal("mine.toml", "--minutes", "0.02").read()


@needs_terminal
def test_a_whole_exam_with_a_break(library, tutor, progress):
    paper = list(tutor.build_ahead(choose_paper(library.templates.values(), 7)))
    child = in_terminal("--seed", "7")
    reply(child, "Question 1 of 36", "skip\r")
    for number, question in enumerate(paper[1:], start=2):
        if number == 20:
            reply(child, "Question 20 of 36", "quit\r")
            assert "Your answers are saved" in child.read()
            child = in_terminal()
        reply(child, f"Question {number} of 36", f"{question.answer}\r")
    reply(child, "Not answered: 1.", "go 1\r")
    wrong = next(option for option in paper[0].options if not option.correct)
    reply(child, "Question 1 of 36", f"{wrong.letter}\r")
    reply(child, "Question 2 of 36", "finish\r")
    results = child.read()
    child.close()
    assert child.exitstatus == 0 and "Score: 35 of 36" in results and paper[0].id in results
    assert f"rlike quiz {paper[0].template.topic}" in results
    assert progress()["attempts"] == 36
