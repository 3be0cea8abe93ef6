import io
import json
from textwrap import dedent

import pytest

from rlike.console.cli import main
from rlike.tutor.banks import Library, load_library
from rlike.tutor.engine import Tutor


@pytest.fixture(scope="session")
def tutor():
    with Tutor() as shared:
        yield shared


@pytest.fixture(scope="session")
def library():
    return load_library()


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
def quiz(capsys, monkeypatch):
    """Run `rlike quiz`, and give its status, standard output and standard error."""

    def run(*argv, typed=()):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in typed)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return main(["quiz", *argv]), *capsys.readouterr()

    return run
