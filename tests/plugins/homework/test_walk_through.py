"""docs/homework.md, typed at the prompt."""

import io
import re
import sys
from pathlib import Path

from rlike.console.cli import main

PAGE = Path(__file__).parents[3] / "docs" / "homework.md"


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def test_the_walk_through_runs_and_its_history_becomes_a_report(capsys, monkeypatch):
    typed = "".join(blocks("r"))
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8")
    )
    assert main([]) == 0
    output, remarks = capsys.readouterr()
    assert "Error" not in remarks
    assert "Age goes with Experience" in remarks
    assert re.search(r"^Income:Education +0\.\d+ .*\*\*\*$", output, re.MULTILINE)
    accuracy = dict(re.findall(r"^(main|logit|net) +5000 +(\S+)", output, re.MULTILINE))
    assert 0.904 < float(accuracy["main"]) < float(accuracy["logit"]) < float(accuracy["net"])
    assert sorted(path.stem for path in Path().glob("*.xlsx")) == ["logit", "net", "probit"]

    (command,) = blocks("console")
    assert main(command.split()[1:]) == 0
    page = Path("hw4.html").read_text(encoding="utf-8")
    assert page.count("<img") == 4
    assert output.splitlines()[-1] in page
