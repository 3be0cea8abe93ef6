"""Finding the banks, and the questions in them."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rlike.plugin.discovery import installed_plugins
from rlike.tutor.banks.reading import Table, did_you_mean, read_card, read_question
from rlike.tutor.banks.templates import CARD, BankError, DataFile, Template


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
    cards: list[Table]
    models: tuple[str, ...]
    """The fitting functions, such as lm, that this topic is about."""
    tables: list[DataFile]


class Library:
    """Every question and flashcard by id. What is faulty is listed, and the rest still loads.

    A question in `places` replaces an `installed` one of the same id, as an edited copy should.
    """

    def __init__(self, places: Iterable[Path], installed: Iterable[Path] = ()) -> None:
        self.templates: dict[str, Template] = {}
        self.cards: dict[str, Template] = {}
        self.faults: list[Fault] = []
        self.banks: list[Bank] = []
        self._installed = [path for place in installed for path in bank_files(place)]
        own = [path for place in places for path in bank_files(place)]
        for path in dict.fromkeys(self._installed + own):
            with self._noting_faults(path):
                self.banks.append(_read_bank(path))
        for bank in self.banks:
            self._add_each(bank, bank.questions, partial(self._read_question, bank))
            self._add_each(
                bank, bank.cards, partial(read_card, topic=bank.topic, file=str(bank.path))
            )

    @property
    def topics(self) -> dict[str, str]:
        """The title of each topic that has questions or cards."""
        titles: dict[str, str] = {}
        for bank in self.banks:
            if (bank.questions or bank.cards) and (bank.title or bank.topic not in titles):
                titles[bank.topic] = bank.title or bank.topic
        return titles

    @property
    def syllabus(self) -> list[Template]:
        """Everything that there is to learn."""
        return [t for t in self._everything().values() if not t.follow_up]

    def select(self, name: str) -> list[Template]:
        """The question or card with this id, or else those with this topic or tag."""
        everything = self._everything()
        if name in everything:
            return [everything[name]]
        return [t for t in everything.values() if name.casefold() in _labels(t)]

    def from_place(self, place: Path) -> list[Template]:
        files = set(map(str, bank_files(place)))
        return [template for template in self._everything().values() if template.file in files]

    def topic_of_model(self, function: str) -> str | None:
        return next((bank.topic for bank in self.banks if function in bank.models), None)

    def why_missing(self, name: str) -> str:
        for fault in self.faults:
            if name in (fault.question, Path(fault.file).stem):
                return f"'{name}' could not be loaded. {fault}"
        known = [*self.topics, *self.templates]
        return f"There is no topic or question '{name}'.{did_you_mean(name, known)}"

    def _everything(self) -> dict[str, Template]:
        return self.templates | self.cards

    def _add_each(
        self, bank: Bank, tables: Sequence[Table], read: Callable[[Table], Template]
    ) -> None:
        for number, table in enumerate(tables, start=1):
            with self._noting_faults(bank.path, str(table.fields.get("id", f"#{number}"))):
                self._add(read(table), bank)

    def _add(self, template: Template, bank: Bank) -> None:
        if earlier := self.templates.get(template.id) or self.cards.get(template.id):
            first = Path(earlier.file)
            if bank.path in self._installed or first not in self._installed:
                raise BankError(f"{first.name} already has a question with this id.")
        (self.cards if template.type == CARD else self.templates)[template.id] = template

    def _read_question(self, bank: Bank, table: Table) -> Template:
        template = read_question(table, bank.topic, str(bank.path), partial(self._shared, bank))
        if not bank.tables:
            return template
        words = set(re.findall(r"[\w.]+", " ".join(_texts_in([template.setup, table.fields]))))
        return template._replace(tables=tuple(file for file in bank.tables if file.name in words))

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
    return sorted(place.glob("[!.]*.toml"), key=lambda path: path.stem)  # logit before logit-short


def _texts_in(item: object) -> Iterator[str]:
    if isinstance(item, str):
        yield item
    elif isinstance(item, list | tuple | dict):
        for part in item.values() if isinstance(item, dict) else item:
            yield from _texts_in(part)


def _data_files(folder: Path) -> list[DataFile]:
    paths = sorted(folder.glob("[!.]*.[cC][sS][vV]"))
    if not paths:
        return []
    from rlike.library.base.text.naming import syntactic_names

    names = syntactic_names([path.stem for path in paths], unique=True)
    return list(map(DataFile, names, map(str, paths)))


def _labels(template: Template) -> set[str]:
    return {label.casefold() for label in (template.topic, *template.tags)}


def _read_bank(path: Path) -> Bank:
    try:
        table = Table(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as problem:
        raise BankError(f"cannot be read: {problem.strerror}.") from None
    except UnicodeDecodeError:
        raise BankError("is not UTF-8 text. Save it again with that encoding.") from None
    except (ValueError, RecursionError) as problem:
        raise BankError(f"is not valid TOML: {problem}.") from None
    table.allow(["topic", "title", "models", "shared", "question", "card"], "a bank")
    return Bank(
        path=path,
        topic=table.code("topic") or path.stem,
        title=table.code("title"),
        shared=Table(table.get("shared", dict) or {}),
        questions=table.tables("question"),
        cards=table.tables("card"),
        models=table.texts("models"),
        tables=_data_files(path.parent),
    )
