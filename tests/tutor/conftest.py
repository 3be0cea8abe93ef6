import io
import json
from contextlib import closing
from functools import partial
from textwrap import dedent
from unittest.mock import Mock

import pytest

from rlike.console.cli import main
from rlike.tutor.attempts import Attempt
from rlike.tutor.banks.library import Library, load_library
from rlike.tutor.banks.templates import Template
from rlike.tutor.engine import Tutor
from rlike.tutor.questions import Misconception, correct, plain_question, scored
from rlike.tutor.sandbox import Sandbox


@pytest.fixture(scope="session")
def sandbox():
    with closing(Sandbox()) as shared:
        yield shared


@pytest.fixture(scope="session")
def tutor(sandbox):
    return Tutor(sandbox)


@pytest.fixture(scope="session")
def library():
    return load_library()


@pytest.fixture(scope="session")
def ask(tutor):
    """Build a question, and give a function that grades answers to it."""

    def build(kind, key, slips=(), **fields):
        question = tutor.build(Template("q", "t", kind, "?", key=key, **fields), 1)
        question = question._replace(misconceptions=tuple(Misconception(*s) for s in slips))
        return lambda answer: tutor.grade(question, answer)

    return build


@pytest.fixture
def write_bank(scratch_folder):
    def write(text, name="mine.toml"):
        path = scratch_folder / name
        path.write_text(dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def template_of(write_bank):
    """A question from its fields, with the dull ones filled in."""

    def read(fields):
        head = '[[question]]\nid = "q"\nprompt = "?"\nsolution = "."\n'
        bank = Library([write_bank(head + dedent(fields))])
        assert not bank.faults
        return bank.templates["q"]

    return read


@pytest.fixture
def rlike(capsys, monkeypatch):
    """Run the `rlike` command, and give its status, standard output and standard error."""

    def run(*argv, typed=()):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in typed)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return main(list(argv)), *capsys.readouterr()

    return run


@pytest.fixture
def quiz(rlike):
    return partial(rlike, "quiz")


@pytest.fixture
def progress(rlike):
    """What `rlike progress --json` gives."""
    return lambda *argv: json.loads(rlike("progress", "--json", *argv)[1])


@pytest.fixture
def shared_sandbox(monkeypatch, sandbox):
    """Commands use the worker that is already running, which saves each half a second."""
    borrowed = Mock(run=sandbox.run)
    for command in ("quiz", "exam"):
        monkeypatch.setattr(f"rlike.console.{command}.command.Sandbox", lambda: borrowed)


@pytest.fixture
def attempt():
    """A first try at a template, with this score."""

    def make(template, score=1, answer="x", misconception=None):
        grade = correct() if score == 1 else scored(score, "No.", misconception)
        return Attempt(plain_question(template), answer, grade, 1, False, 1.0)

    return make
