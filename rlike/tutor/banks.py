"""Finding the banks, and the questions in them."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rlike.plugin.discovery import installed_plugins
from rlike.tutor.bank_format import Table, did_you_mean, read_question
from rlike.tutor.templates import BankError, Template


class Fault(NamedTuple):
    file: str
    question: str | None
    problem: str

    def __str__(self) -> str:
        return ": ".join(part for part in self if part)


class Bank(NamedTuple):
    path: Path
    topic: str
    title: str
    shared: Table
    questions: list[Table]


class Library:
    """Every question by id. A faulty file or question is listed, and the rest still load.

    A question in `places` replaces an `installed` one of the same id, as an edited copy should.
    """

    def __init__(self, places: Iterable[Path], installed: Iterable[Path] = ()) -> None:
        self.templates: dict[str, Template] = {}
        self.faults: list[Fault] = []
        self.banks: list[Bank] = []
        self._installed = [path for place in installed for path in bank_files(place)]
        own = [path for place in places for path in bank_files(place)]
        for path in dict.fromkeys(self._installed + own):
            with self._noting_faults(path):
                self.banks.append(_read_bank(path))
        for bank in self.banks:
            for number, table in enumerate(bank.questions, start=1):
                with self._noting_faults(bank.path, str(table.fields.get("id", f"#{number}"))):
                    self._add(table, bank)

    @property
    def topics(self) -> dict[str, str]:
        """The title of each topic that has questions."""
        return {bank.topic: bank.title for bank in self.banks if bank.questions}

    def select(self, name: str) -> list[Template]:
        """The question with this id, or else those with this topic or tag."""
        if name in self.templates:
            return [self.templates[name]]
        return [t for t in self.templates.values() if name.casefold() in _labels(t)]

    def from_place(self, place: Path) -> list[Template]:
        files = set(map(str, bank_files(place)))
        return [template for template in self.templates.values() if template.file in files]

    def why_missing(self, name: str) -> str:
        for fault in self.faults:
            if name in (fault.question, Path(fault.file).stem):
                return f"'{name}' could not be loaded. {fault}"
        known = [*self.topics, *self.templates]
        return f"There is no topic or question '{name}'.{did_you_mean(name, known)}"

    def _add(self, table: Table, bank: Bank) -> None:
        template = read_question(table, bank.topic, str(bank.path), partial(self._shared, bank))
        if template.id in self.templates:
            first = Path(self.templates[template.id].file)
            if bank.path in self._installed or first not in self._installed:
                raise BankError(f"{first.name} already has a question with this id.")
        self.templates[template.id] = template

    def _shared(self, own: Bank, name: str) -> Table:
        owners = [bank for bank in self.banks if name in bank.shared.fields]
        if not owners:
            known = [known for bank in self.banks for known in bank.shared.fields]
            raise BankError(f"there is no shared setup '{name}'.{did_you_mean(name, known)}")
        nearest = min(owners, key=lambda b: (b is not own, b.path.parent != own.path.parent))
        return Table(nearest.shared.get(name, dict) or {})

    @contextmanager
    def _noting_faults(self, path: Path, question: str | None = None) -> Iterator[None]:
        try:
            yield
        except BankError as error:
            self.faults.append(Fault(str(path), question, str(error)))


def load_library(places: Iterable[Path] = ()) -> Library:
    """The installed plugins' banks, which include the bundled ones, and those in `places`."""
    answers = installed_plugins().answers("rlike_quiz_banks")
    return Library(places, [Path(place) for _, offered in answers for place in offered])


def bank_files(place: Path) -> list[Path]:
    place = place.resolve()
    if not place.is_dir():
        return [place]
    return sorted(path for path in place.glob("*.toml") if not path.name.startswith("."))


def _labels(template: Template) -> set[str]:
    return {label.casefold() for label in (template.topic, *template.tags)}


def _read_bank(path: Path) -> Bank:
    try:
        table = Table(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as problem:
        raise BankError(f"cannot be read: {problem.strerror}.") from None
    except UnicodeDecodeError:
        raise BankError("is not UTF-8 text. Save it again with that encoding.") from None
    except tomllib.TOMLDecodeError as problem:
        raise BankError(f"is not valid TOML: {problem}.") from None
    table.allow(["topic", "title", "shared", "question"], "a bank")
    topic = table.code("topic") or path.stem
    shared = Table(table.get("shared", dict) or {})
    return Bank(path, topic, table.code("title") or topic, shared, table.tables("question"))
