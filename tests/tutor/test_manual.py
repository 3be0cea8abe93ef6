"""The manual's commands for students and instructors, run in order."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", ["studying.md", "instructors.md", "writing-quizzes.md"])
def test_the_commands_work(name, rlike, write_bank, shared_sandbox):
    page = (DOCS / name).read_text(encoding="utf-8")
    if bank := re.search(r"```toml\n(.*?)```", page, re.DOTALL):
        write_bank(bank[1], "cars.toml")
    page = re.sub(r"--exam-date \d+", "--exam-date 2999", page)
    commands = re.findall(r"(?m)^rlike (.*)", "".join(re.findall(r"(?s)```sh\n.*?```", page)))
    assert commands
    for command in commands:
        status, out, err = rlike(*shlex.split(command, comments=True), typed=["finish", "yes"])
        assert status == 0 and out, (command, err)
