"""What an answer's code and a bank's cannot do, and that the quiz outlives the attempt."""

import io
import os
import time
from contextlib import closing

import pytest

from rlike.console.tutoring.terminal import Terminal
from rlike.tutor.questions import plain_question
from rlike.tutor.sandbox import Sandbox, limits


@pytest.mark.parametrize(
    "answer, refusal",
    [
        ("f <- function(n) f(n + 1); f(1)", "nested too deeply"),
        ("(" * 10_000 + "1" + ")" * 10_000, "10,000 characters"),
        ("(" * 1000 + "1" + ")" * 1000, "nested more than 200 deep"),
        ("numeric(1e12)", "cannot allocate"),
        (f"terms(y ~ ({'+'.join(f'x{i}' for i in range(40))})^20)", "more than 20000 terms"),
        ("quiz(lm(mpg ~ wt, mtcars))", "cannot be used here"),
    ],
    ids=["recursion", "length", "brackets", "memory", "terms", "quiz"],
)
def test_an_answer_that_asks_too_much_is_refused(ask, answer, refusal):
    grade = ask("numeric", "2")
    assert refusal in grade(answer).feedback
    assert grade("1 + 1").verdict == "correct"


def test_an_answer_cannot_touch_files(ask, scratch_folder):
    path = (scratch_folder / "x.txt").as_posix()
    assert "files cannot be used" in ask("numeric", "1")(f"writeLines('a', '{path}'); 1").feedback
    assert not (scratch_folder / "x.txt").exists()


def test_an_endless_loop_is_stopped_and_the_quiz_lives_on(ask, monkeypatch):
    grade = ask("numeric", "2")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "monotonic", lambda: 10 * time.monotonic())
        assert "after 6 seconds" in grade("repeat try(while (TRUE) {})").feedback
    assert grade("1 + 1").verdict == "correct"


def test_a_huge_allocation_is_stopped_and_the_quiz_lives_on(ask, monkeypatch):
    grade = ask("numeric", "2")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_BYTES", 200_000_000)
        assert "memory" in grade("x <- list(); repeat x <- c(x, list(rep(0.5, 1e7)))").feedback
    assert grade("1 + 1").verdict == "correct"


def test_a_worker_is_reused_until_it_is_bloated(monkeypatch):
    with closing(Sandbox()) as sandbox:
        first, second = sandbox.run(os.getpid), sandbox.run(os.getpid)
        monkeypatch.setattr("rlike.tutor.sandbox.MAX_BYTES", 1)
        assert first == second != sandbox.run(os.getpid)


@pytest.mark.parametrize(
    "endless",
    ["repeat try(x <- 1)", "Sys.sleep(1e6)", "(function() { on.exit(repeat {}); repeat {} })()"],
)
def test_a_setup_is_stopped_when_the_student_drops_into_r(
    endless, template_of, monkeypatch, capsys
):
    question = plain_question(template_of("type = 'terms'\nkey = '1'"))
    monkeypatch.setattr("rlike.console.tutoring.terminal.SETUP_SECONDS", 0.2)
    monkeypatch.setattr("sys.stdin", io.StringIO("6 * 7\n"))
    Terminal().explore(question._replace(setup=endless))
    out = capsys.readouterr().out
    assert "still running after 0.2 seconds" in out and "[1] 42" in out
