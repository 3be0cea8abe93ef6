"""What a bank says about a question, before any seed. docs/writing-quizzes.md is the format."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

TYPES = ("choice", "multi", "numeric", "terms", "formula", "code", "short")
CARD = "card"
"""The type of a flashcard, which the student marks. Its back is its `solution`."""
UNITS = ("probability", "percent")
USUAL_DECIMALS = 3


class BankError(Exception):
    """A fault in a question as it was written."""


class Setup(NamedTuple):
    code: str = ""
    """R that makes the objects which the student may use."""
    working: str = ""
    """R that works towards the key. What it assigns is hidden from the student."""
    require: tuple[str, ...] = ()
    """R conditions. A draw that fails one is drawn again."""

    def then(self, other: Setup) -> Setup:
        return Setup(
            f"{self.code}\n{other.code}".strip(),
            f"{self.working}\n{other.working}".strip(),
            self.require + other.require,
        )


class OptionTemplate(NamedTuple):
    text: str
    correct: bool | str
    why: str
    misconception: str | None = None
    each: str | None = None
    """An R vector. Each element, called `it`, makes one option."""
    when: str | None = None


class MisconceptionTemplate(NamedTuple):
    id: str
    key: str
    feedback: str
    when: str | None = None


class Check(NamedTuple):
    """An R expression of `result` that must come out the same for the answer and for the key."""

    value: str
    feedback: str


class Short(NamedTuple):
    answer: str
    points: tuple[str, ...]
    rubric: Mapping[str, object]
    follow_ups: tuple[str, ...]
    """The ids of the questions that settle an `unsure` verdict."""


class DataFile(NamedTuple):
    """A CSV file beside a bank, and the name that its table has in R."""

    name: str
    path: str


class Template(NamedTuple):
    id: str
    topic: str
    type: str
    prompt: str
    file: str = ""
    tags: tuple[str, ...] = ()
    setup: Setup = Setup()
    show: str = ""
    hint: str = ""
    solution: str = ""
    portable: bool | None = None
    """None to work it out from the functions used."""
    options: tuple[OptionTemplate, ...] = ()
    shuffle: bool = True
    key: str = ""
    misconceptions: tuple[MisconceptionTemplate, ...] = ()
    decimals: int = USUAL_DECIMALS
    unit: str | None = None
    tolerance: float | None = None
    also: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    short: Short | None = None
    follow_up: bool = False
    """True if it is asked only to settle a short answer."""
    objects: bytes = b""
    """An R list, serialised, whose elements exist by name before the setup runs."""
    tables: tuple[DataFile, ...] = ()

    @property
    def live(self) -> bool:
        return bool(self.setup.code or self.objects)
