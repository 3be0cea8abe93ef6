"""Running code once for each group, with the group's columns as its variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from weakref import ref

import numpy as np

from rlike.plugin.api import (
    Environment,
    Function,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    builtin,
    closest,
    current,
    evaluate,
    is_frame,
    is_text,
    levels_of,
    row_count,
    walk,
)
from rlike_tidyverse.frames import Columns, Frame, column_hint
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.quoting import Quoted
from rlike_tidyverse.selecting import chosen
from rlike_tidyverse.vectors import as_vector, concatenate, recycled, take, wrong_size

_NOT_FOUND = "object '"
_ROWS_SEARCHED = 1000


class _Running(list["DataMask"]):
    """The masks of the verbs that are under way."""


class DataMask:
    def __init__(self, frame: Frame, by: Promise | None = None) -> None:
        names = chosen(frame.columns, by)
        if names and (frame.groups or frame.rowwise):
            raise RError("Can't supply `.by` when `.data` is a grouped data frame.")
        self.frame = frame
        self.grouping = Grouping.by(frame, names) if names else Grouping.of(frame)
        self.columns = dict(frame.columns)
        """Each column whole. For one of `summaries`, only a sample of its type."""
        self.summaries: dict[str, Callable[[int], Vector]] = {}
        self.group = 0
        self.current_column: str | None = None
        self._split: dict[Vector, list[Vector]] = {}
        self._promises: dict[str, Promise] = {}
        """The columns as variables. Every scope shares them, so a closure follows the groups."""
        self._forced: list[Promise] = []

    @property
    def is_whole(self) -> bool:
        return self.grouping.count == 1

    @property
    def group_size(self) -> int:
        return int(self.grouping.sizes[self.group]) if self.grouping.count else 0

    @property
    def free_columns(self) -> dict[str, Vector]:
        return {name: x for name, x in self.columns.items() if name not in self.grouping.keys}

    def part(self, name: str) -> Value:
        """The current group's part of a column."""
        if name in self.summaries:
            column = self.summaries[name](self.group)
        else:
            column = self.columns[name] if self.is_whole else self._taken(self.columns[name])
        is_cell = self.frame.rowwise and isinstance(column, List) and not is_frame(column)
        return column.item(0) if is_cell and len(column) else column

    def _taken(self, column: Vector) -> Vector:
        if self.grouping.count == 0:
            return column
        if column not in self._split:
            self._split[column] = self.grouping.split(column)
        return self._split[column][self.group]

    def each(self, code: Quoted) -> list[Value]:
        """The code's value in each group. With no groups it runs once, to learn the type."""
        with self._running(code) as scope:
            groups = range(max(self.grouping.count, 1))
            return [self._in_group(group, code.expr, scope) for group in groups]

    def once(self, code: Quoted) -> Value:
        """The value of code that is the same for every group."""
        with self._running(code) as scope:
            return self._in_group(0, code.expr, scope)

    def column(self, code: Quoted) -> Vector:
        """A value for each row."""
        return self.assembled(self.each(code), code.label)

    def assembled(self, values: list[Value], label: str) -> Vector:
        """The groups' values in the order of the rows. A single value serves its whole group."""
        parts = [as_vector(value, label) for value in values]
        if len(parts) == 1:
            return recycled(parts[0], self.frame.size, label)
        sizes, lengths = self.grouping.sizes, np.array([*map(row_count, parts)])
        for misfit in np.flatnonzero((lengths != sizes) & (lengths != 1)):
            raise wrong_size(label, sizes[misfit], lengths[misfit])
        codes = self.grouping.codes
        rows = (np.cumsum(lengths) - lengths)[codes] + self.grouping.places * (lengths > 1)[codes]
        return take(concatenate(parts, [label] * len(parts)), rows)

    def _in_group(self, group: int, expr: Value, scope: Environment) -> Value:
        self.group = group
        while self._forced:
            self._forced.pop().result = None
        return evaluate(expr, Environment(scope))

    @contextmanager
    def _running(self, code: Quoted) -> Iterator[Environment]:
        for name in self.columns.keys() - self._promises.keys():
            load = partial(self._load, ref(self), name)
            self._promises[name] = Promise(Symbol(name), code.env, load)
        scope, pronoun = Environment(code.env), Environment(None)
        pronoun.vars.update((name, self._promises[name]) for name in self.columns)
        scope.vars.update({**pronoun.vars, ".data": pronoun, ".env": code.env})
        running = current().state(_Running)
        running.append(self)
        try:
            yield scope
        except RError as error:
            error.hint = _hint_for(error, code, self.columns)
            raise
        finally:
            running.pop()

    @staticmethod
    def _load(owner: ref[DataMask], name: str, _: Environment) -> Value:
        """The reference is weak, or else a cycle would keep the table alive after the verb."""
        mask = owner()
        if mask is None:
            raise RError("Obsolete data mask.\n✖ Too late to resolve the column.")
        mask._forced.append(mask._promises[name])
        return mask.part(name)


def _hint_for(error: RError, code: Quoted, columns: Columns) -> str | None:
    hint = error.hint or ""
    if not error.message.startswith(_NOT_FOUND) or "quotes" in hint:
        return hint or _miscased_column(code, columns)
    name = error.message.split("'")[1]
    if hint.startswith("Did you mean") and not closest(name, columns):
        return hint
    for holder, x in columns.items():
        if is_text(x) and name in (levels_of(x) or x.data[:_ROWS_SEARCHED].tolist()):
            return f'{name} is a value of {holder}, so it needs quotes: "{name}".'
    return column_hint(name, columns)


def _miscased_column(code: Quoted, columns: Columns) -> str | None:
    """`year` for the column Year is found all the same, since a function has that name."""
    spellings = {name.casefold() for name in columns}
    for node in walk(code.expr, functions=False):
        name = node.name if isinstance(node, Symbol) else ""
        is_miscased = name not in columns and name.casefold() in spellings
        if is_miscased and isinstance(code.env.lookup(name), Function):
            return column_hint(name, columns)
    return None


def current_mask(helper: str) -> DataMask:
    running = current().state(_Running)
    if not running:
        raise RError(
            "Must only be used inside data-masking verbs like `mutate()`, `filter()`, and"
            " `group_by()`.",
            hint=f"Call {helper}() inside a verb, such as summarise() or mutate().",
        )
    return running[-1]


def unpacked(code: Quoted, value: Vector) -> dict[str, Vector]:
    """The columns that an argument makes. An unnamed data frame, as from across, makes several."""
    return Frame.of(value).columns if is_frame(value) and not code.name else {code.label: value}


@builtin("n()")
def group_size() -> int:
    """The number of rows in the current group."""
    return current_mask("n").group_size


@builtin("cur_group_id()")
def cur_group_id() -> int:
    """The number of the current group.

    Example:
        summarise(mtcars, id = cur_group_id(), key = cur_group()$cyl, .by = cyl)
        summarise(mtcars, across(1:2, ~ cur_column()))
    """
    return current_mask("cur_group_id").group + 1


@builtin("cur_group()")
def cur_group() -> List:
    """The current group's keys, as a table of one row."""
    mask = current_mask("cur_group")
    return Frame.new(mask.grouping.keys_at(np.array([mask.group])), 1).value()


@builtin("cur_column()")
def cur_column() -> str:
    """The name of the column that across is working on."""
    name = current_mask("cur_column").current_column
    if name is None:
        raise RError("Must only be used inside `across()`.")
    return name
