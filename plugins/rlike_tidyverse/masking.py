"""Running code once for each group, with the group's columns as its variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from rlike.plugin.api import (
    Array,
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
    levels_of,
    walk,
)
from rlike_tidyverse.frames import Frame, column_hint
from rlike_tidyverse.groups import Grouping, inverse
from rlike_tidyverse.quoting import Quoted
from rlike_tidyverse.selecting import chosen
from rlike_tidyverse.vectors import as_vector, concatenate, recycled, take

_NOT_FOUND = "object '"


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
        self._split: dict[Vector, list[Array]] = {}
        self.group = 0
        self.current_column: str | None = None

    @property
    def is_whole(self) -> bool:
        return self.grouping.count == 1

    @property
    def rows(self) -> Array:
        """The current group's."""
        if self.is_whole or self.grouping.count == 0:
            return np.arange(self.frame.size)
        return self.grouping.rows[self.group]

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
        if column.attrs or self.grouping.count == 0:
            return take(column, self.rows)
        if column not in self._split:
            self._split[column] = [column.data.take(rows) for rows in self.grouping.rows]
        return column.like(self._split[column][self.group])

    def each(self, code: Quoted) -> list[Value]:
        """The code's value in each group. With no groups it runs once, to learn the type."""
        with self._scope(code) as (scope, promises):
            values = []
            for group in range(max(self.grouping.count, 1)):
                self.group = group
                for promise in promises:
                    promise.result = None
                values.append(evaluate(code.expr, Environment(scope)))
            return values

    def column(self, code: Quoted) -> Vector:
        """A value for each row."""
        return self.assembled(self.each(code), code.label)

    def assembled(self, values: list[Value], label: str) -> Vector:
        sizes = self.grouping.sizes.tolist() or [0]
        parts = [
            recycled(as_vector(value, label), size, label)
            for value, size in zip(values, sizes, strict=True)
        ]
        if len(parts) == 1:
            return parts[0]
        return take(concatenate(parts, [label] * len(parts)), inverse(self.grouping.order))

    @contextmanager
    def _scope(self, code: Quoted) -> Iterator[tuple[Environment, list[Promise]]]:
        scope, pronoun = Environment(code.env), Environment(None)
        promises = {x: Promise(Symbol(x), code.env, partial(self._load, x)) for x in self.columns}
        pronoun.vars.update(promises)
        scope.vars.update({**promises, ".data": pronoun, ".env": code.env})
        running = current().state(_Running)
        running.append(self)
        try:
            yield scope, list(promises.values())
        except RError as error:
            self._add_hint(error)
            error.hint = error.hint or self._function_for_column(code)
            raise
        finally:
            running.pop()

    def _load(self, name: str, _: Environment) -> Value:
        return self.part(name)

    def _function_for_column(self, code: Quoted) -> str | None:
        """`year` for the column Year is found all the same, since a function has that name."""
        spellings = {name.casefold() for name in self.columns}
        for node in walk(code.expr, functions=False):
            name = node.name if isinstance(node, Symbol) else ""
            is_miscased = name not in self.columns and name.casefold() in spellings
            if is_miscased and isinstance(code.env.lookup(name), Function):
                return column_hint(name, self.columns)
        return None

    def _add_hint(self, error: RError) -> None:
        if not error.message.startswith(_NOT_FOUND) or "quotes" in (error.hint or ""):
            return
        name = error.message.split("'")[1]
        holders = (
            k for k, x in self.columns.items() if name in (levels_of(x) or x.data[:999].tolist())
        )
        if (error.hint or "").startswith("Did you mean") and not closest(name, self.columns):
            return
        error.hint = column_hint(name, self.columns)
        if holder := next(holders, None):
            error.hint = f'{name} is a value of {holder}, so it needs quotes: "{name}".'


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
    return len(current_mask("n").rows)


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
