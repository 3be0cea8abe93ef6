"""Reading the tables of a bank's TOML into templates, and saying what is wrong with them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from textwrap import dedent
from typing import TypeVar

from rlike.tutor.banks.templates import (
    CARD,
    TYPES,
    UNITS,
    USUAL_DECIMALS,
    BankError,
    Check,
    MisconceptionTemplate,
    OptionTemplate,
    Setup,
    Short,
    Template,
)
from rlike.values import closest

T = TypeVar("T")
FindSetup = Callable[[str], "Table"]

_MOST_DECIMALS = 10
_SETUP_FIELDS = "uses setup working require".split()
_COMMON_FIELDS = "id type prompt tags show hint solution portable follow_up".split()
_FIELDS_BY_TYPE = {
    "choice": "option shuffle",
    "multi": "option shuffle",
    "numeric": "key misconception decimals unit tolerance also",
    "terms": "key misconception",
    "formula": "key misconception decimals tolerance",
    "code": "key misconception check",
    "short": "answer points rubric follow_ups",
}
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    dict: "a table",
    list: "a list",
}


class Table:
    """A TOML table whose fields are read by type."""

    def __init__(self, fields: Mapping[str, object]) -> None:
        self.fields = fields

    def allow(self, names: Sequence[str], owner: str) -> None:
        for name in self.fields:
            if name not in names:
                raise BankError(f"{owner} has no field '{name}'.{did_you_mean(name, names)}")

    def get(self, name: str, kind: type[T]) -> T | None:
        found = self.fields.get(name)
        if kind is float and type(found) is int:
            found = float(found)
        if found is not None and type(found) is not kind:
            raise BankError(f"'{name}' must be {_KINDS[kind]}.")
        return found if isinstance(found, kind) else None

    def code(self, name: str) -> str:
        return dedent(self.get(name, str) or "").strip()

    def needed(self, name: str) -> str:
        if not self.code(name):
            raise BankError(f"'{name}' is missing.")
        return self.code(name)

    def prose(self, name: str, *, needed: bool = False) -> str:
        """Text with its lines joined, but for blank lines, indented lines and list items."""
        text = self.needed(name) if needed else self.code(name)
        return re.sub(r"(?m)^((?! ).+(?:\n(?![ \n]|- ).+)+)", _one_line, text)

    def texts(self, name: str) -> tuple[str, ...]:
        """A list of texts, where one may stand alone."""
        found = self.fields.get(name, [])
        items = found if isinstance(found, list) else [found]
        if not all(isinstance(item, str) for item in items):
            raise BankError(f"'{name}' must be text in quotes, or a list of such.")
        return tuple(map(str, items))

    def tables(self, name: str) -> list[Table]:
        found = self.fields.get(name, [])
        if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
            raise BankError(f"each '{name}' must be a table under a heading in double brackets.")
        return list(map(Table, found))

    def one_of(self, name: str, choices: Sequence[str]) -> str | None:
        found = self.get(name, str)
        if found is not None and found not in choices:
            raise BankError(f"'{name}' must be one of {', '.join(choices)}, not '{found}'.")
        return found


def did_you_mean(name: str, names: Sequence[str]) -> str:
    near = closest(name, names)
    return f" Did you mean '{near}'?" if near else ""


def _one_line(lines: re.Match[str]) -> str:
    return lines[0].replace("\n", " ")


def read_question(table: Table, topic: str, file: str, find_setup: FindSetup) -> Template:
    kind = table.one_of("type", TYPES) or table.needed("type")
    own_fields = _FIELDS_BY_TYPE[kind].split()
    table.allow([*_COMMON_FIELDS, *_SETUP_FIELDS, *own_fields], f"a {kind} question")
    return Template(
        id=_id(table),
        topic=topic,
        type=kind,
        prompt=table.prose("prompt", needed=True),
        file=file,
        tags=table.texts("tags"),
        setup=_setup(table, find_setup, done=set(), within=()),
        show=table.code("show"),
        hint=table.prose("hint"),
        solution=table.prose("solution", needed="key" in own_fields),
        portable=table.get("portable", bool),
        options=_options(table, kind) if "option" in own_fields else (),
        shuffle=table.get("shuffle", bool) is not False,
        key=table.needed("key") if "key" in own_fields else "",
        misconceptions=tuple(map(_misconception, table.tables("misconception"))),
        decimals=_decimals(table, kind),
        unit=table.one_of("unit", UNITS),
        tolerance=_tolerance(table),
        also=table.texts("also"),
        checks=tuple(map(_check, table.tables("check"))),
        short=_short(table) if kind == "short" else None,
        follow_up=table.get("follow_up", bool) is True,
    )


def read_card(table: Table, topic: str, file: str) -> Template:
    table.allow(["id", "front", "back", "tags"], "a card")
    front, back = table.prose("front", needed=True), table.prose("back", needed=True)
    return Template(_id(table), topic, CARD, front, file, table.texts("tags"), solution=back)


def _id(table: Table) -> str:
    if not re.fullmatch(r"\w[\w.-]*", table.needed("id")):
        raise BankError("'id' may hold only letters, digits, dots and dashes.")
    return table.needed("id")


def _decimals(table: Table, kind: str) -> int:
    decimals = table.get("decimals", int)
    if decimals is None and kind == "numeric":
        raise BankError("'decimals' is missing.")
    if decimals is not None and not 0 <= decimals <= _MOST_DECIMALS:
        raise BankError(f"'decimals' must be from 0 to {_MOST_DECIMALS}.")
    return USUAL_DECIMALS if decimals is None else decimals


def _tolerance(table: Table) -> float | None:
    tolerance = table.get("tolerance", float)
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise BankError("'tolerance' must be a finite number, and not negative.")
    return tolerance


def _setup(table: Table, find_setup: FindSetup, done: set[str], within: tuple[str, ...]) -> Setup:
    """The shared setups that a table uses, each once, and then its own."""
    whole = Setup()
    for name in table.texts("uses"):
        if name in within:
            raise BankError(f"the shared setup '{name}' uses itself.")
        if name not in done:
            done.add(name)
            shared = find_setup(name)
            shared.allow(_SETUP_FIELDS, f"the shared setup '{name}'")
            whole = whole.then(_setup(shared, find_setup, done, (*within, name)))
    return whole.then(Setup(table.code("setup"), table.code("working"), table.texts("require")))


def _options(table: Table, kind: str) -> tuple[OptionTemplate, ...]:
    options = tuple(map(_option, table.tables("option")))
    if len(options) < 2 and not any(option.each for option in options):
        raise BankError("it needs two or more [[question.option]] tables.")
    if all(option.correct is False for option in options):
        raise BankError("no option is correct.")
    if kind == "choice" and sum(o.correct is True and not o.when for o in options) > 1:
        raise BankError('several options are correct, so its type should be "multi".')
    return options


def _option(table: Table) -> OptionTemplate:
    table.allow(OptionTemplate._fields, "an option")
    correct = table.fields.get("correct", False)
    if not isinstance(correct, bool | str):
        raise BankError("'correct' must be true, false, or an R condition in quotes.")
    return OptionTemplate(
        table.prose("text", needed=True),
        correct,
        table.prose("why", needed=True),
        table.get("misconception", str),
        table.get("each", str),
        table.get("when", str),
    )


def _misconception(table: Table) -> MisconceptionTemplate:
    table.allow(MisconceptionTemplate._fields, "a misconception")
    feedback = table.prose("feedback", needed=True)
    return MisconceptionTemplate(
        table.needed("id"), table.needed("key"), feedback, table.get("when", str)
    )


def _check(table: Table) -> Check:
    table.allow(Check._fields, "a check")
    return Check(table.needed("value"), table.prose("feedback", needed=True))


def _short(table: Table) -> Short:
    return Short(
        table.prose("answer", needed=True),
        table.texts("points"),
        table.get("rubric", dict) or {},
        table.texts("follow_ups"),
    )
