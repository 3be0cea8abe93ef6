"""Printable pages, each one file with its plots inside."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.tutor.exams.papers import CHOICE_TYPES, part_title
from rlike.tutor.exams.results import Results, remark_on
from rlike.tutor.exams.sheets import sheet_of
from rlike.tutor.exports.markup import render
from rlike.tutor.exports.versions import Version, numeral, targets
from rlike.tutor.progress.report import Report
from rlike.tutor.questions import NumberKey, Question
from rlike.tutor.wording import out_of


def exam_page(title: str, versions: Sequence[Version], minutes: float | None = None) -> bytes:
    """It has no seed or id in it, since with those a student could have rlike print the key."""
    return _page("exam.html", title=title, versions=versions, minutes=minutes)


def key_page(title: str, versions: Sequence[Version]) -> bytes:
    return _page("key.html", title=title, versions=versions, accepted=_accepted)


def results_page(report: Report, latest: Results | None, name: str) -> bytes:
    return _page(
        "results.html", report=report, latest=latest, name=name, remark_on=remark_on, out_of=out_of
    )


def _page(template: str, **values: object) -> bytes:
    return render(template, sheet_of=sheet_of, part_of=_part_of, **values).encode()


def _part_of(question: Question) -> str:
    return part_title(question.template.type in CHOICE_TYPES)


def _accepted(question: Question) -> list[str]:
    """The ranges of numbers that earn the mark."""
    if not isinstance(question.key, NumberKey):
        return []
    digits = question.template.decimals + 1
    return [
        f"{numeral(round(value - margin, digits))} to {numeral(round(value + margin, digits))}"
        for value, margin in targets(question, question.key)[-1 - len(question.key.also) :]
        if margin
    ]
