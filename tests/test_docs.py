"""The manual's examples run, its links lead somewhere, and its generated page is current."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_ELSEWHERE = {"homework.md", "plugin-tutorial.md"}
EXAMPLE = r"^```r\n(.*?)^```(?:\n\n```text\n(.*?)^```)?"
"""R code, and what it prints if the page shows that."""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "r") and page.name not in RUN_ELSEWHERE],
    ids=lambda page: page.name,
)
def test_r_examples_run(r, page):
    examples = re.findall(EXAMPLE, page.read_text(encoding="utf-8"), re.M | re.S)
    transcripts = [(r.run(code), shown) for code, shown in examples]
    assert any(transcript for transcript, _ in transcripts)
    for transcript, shown in transcripts:
        assert not shown or transcript.text.strip() == shown.strip()


def test_the_python_example_runs(capsys):
    (code,) = blocks(ROOT / "docs" / "getting-started.md", "python")
    exec(code, {})
    assert "3.4" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_page_of_supported_r_is_current():
    generator = runpy.run_path(ROOT / "docs" / "supported.py")
    page = generator["PAGE"].read_text(encoding="utf-8")
    assert page == generator["page"](), "run python docs/supported.py"
