"""Reading a `[question.rubric]` table, and saying what is wrong with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rlike.tutor.banks.reading import Table
from rlike.tutor.banks.templates import BankError
from rlike.tutor.short_answers.english import COMMON_LISTS
from rlike.tutor.short_answers.patterns import Phrase, PhraseReader


class Part(NamedTuple):
    """Phrases that must all be in one statement."""

    subject: str | None
    phrases: tuple[Phrase, ...]


Wording = tuple[Part, ...]
Claim = tuple[Wording, ...]
"""The ways to say one thing."""


class Slip(NamedTuple):
    id: str
    claim: Claim
    feedback: str


class Rubric(NamedTuple):
    points: tuple[Claim, ...]
    needs_all: bool
    slips: tuple[Slip, ...]
    doubts: Claim
    subjects: Mapping[str, Phrase]
    assumed: str | None
    """The subject of an answer that names none."""
    right_words: frozenset[str]
    """Those of the points and subjects."""
    words: frozenset[str]


def read_rubric(fields: Mapping[str, object]) -> Rubric:
    """Raises BankError if it is at fault."""
    table = Table(fields)
    table.allow("need words subjects assume points doubt misconception".split(), "a rubric")
    reader = PhraseReader(COMMON_LISTS | _word_lists(table))
    subjects = {name: reader.named(name) for name in table.texts("subjects")}

    def claim(owner: Table, field: str) -> Claim:
        return tuple(_wording(text, subjects, reader) for text in owner.texts(field))

    listed = Table(table.get("points", dict) or {})
    points = tuple(claim(listed, name) for name in listed.fields)
    if not points or not all(points):
        raise BankError("a rubric needs 'points', each with one wording or more.")
    right_words = frozenset(reader.words)
    slips = []
    for slip in table.tables("misconception"):
        slip.allow(["id", "says", "feedback"], "a rubric's misconception")
        if not slip.texts("says"):
            raise BankError("'says' is missing.")
        feedback = slip.prose("feedback", needed=True)
        slips.append(Slip(slip.needed("id"), claim(slip, "says"), feedback))
    return Rubric(
        points=points,
        needs_all=table.one_of("need", ["all", "any"]) != "any",
        slips=tuple(slips),
        doubts=claim(table, "doubt"),
        subjects=subjects,
        assumed=table.one_of("assume", [*subjects]),
        right_words=right_words,
        words=frozenset(reader.words),
    )


def _word_lists(rubric: Table) -> dict[str, str]:
    lists = Table(rubric.get("words", dict) or {})
    for name in lists.fields:
        if not name.isupper():
            raise BankError(f"the word list '{name}' needs a name in capitals.")
    return {name: lists.needed(name) for name in lists.fields}


def _wording(text: str, subjects: Mapping[str, Phrase], reader: PhraseReader) -> Wording:
    return tuple(_part(part.strip(), subjects, reader) for part in text.split(";"))


def _part(text: str, subjects: Mapping[str, Phrase], reader: PhraseReader) -> Part:
    subject, _, phrases = text.rpartition(":")
    if subject and subject not in subjects:
        raise BankError(f"'{subject}' is not one of the rubric's 'subjects'.")
    return Part(subject or None, tuple(map(reader.phrase, phrases.split("&"))))
