"""What a sensitivity analysis varies, what it holds still, and which training rows bear on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Mask,
    RError,
    Value,
    as_character,
    as_list,
)
from rlike_homework.inputs import Input
from rlike_homework.subject import Cases, Subject, input_named

_ROWS, _COLUMNS = 10, 5


class Axis(NamedTuple):
    input: Input
    values: Array

    @property
    def name(self) -> str:
        return self.input.name

    @property
    def labels(self) -> list[str]:
        return self.input.labels(self.values)


class Scenario(NamedTuple):
    x: Axis
    """Down the table, and along the plot."""
    by: Axis | None
    """Across the table, with a line for each value."""
    held: Sequence[Axis]
    """Every other input, at one value."""
    chosen: Sequence[str]
    """Those of them whose value the user gave."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.x.values), len(self.by.values) if self.by else 1

    @property
    def held_text(self) -> str:
        return ", ".join(f"{axis.name} = {axis.labels[0]}" for axis in self.held)

    def cases(self) -> Cases:
        """A case for each cell of the table, row by row."""
        rows, columns = self.shape
        cases = {axis.name: axis.values.repeat(rows * columns) for axis in self.held}
        cases[self.x.name] = self.x.values.repeat(columns)
        if self.by:
            cases[self.by.name] = np.tile(self.by.values, rows)
        return cases

    def predictions(self, subject: Subject) -> Array:
        return subject.predict(self.cases()).reshape(self.shape)

    def peers(self, subject: Subject) -> list[Mask]:
        """For each column, the training rows like it in `by` and in the values that were given."""
        alike = np.ones(len(next(iter(subject.inputs.values())).values), bool)
        for axis in self.held:
            if axis.name in self.chosen and axis.name in subject.inputs:
                alike &= subject.inputs[axis.name].near(axis.values[0])
        if self.by is None or self.by.name not in subject.inputs:
            return [alike] * self.shape[1]
        return [alike & subject.inputs[self.by.name].near(value) for value in self.by.values]

    def outside(self, subject: Subject) -> Mask:
        """The cells whose `x` lies beyond that of all their column's peers."""
        x, peers = subject.inputs.get(self.x.name), self.peers(subject)
        if x is None:
            return np.tile([not rows.any() for rows in peers], (self.shape[0], 1))
        return np.column_stack([_beyond(self.x.values, x.values[rows], x) for rows in peers])


def _beyond(values: Array, seen: Array, x: Input) -> Mask:
    if x.has_levels or len(seen) == 0:
        return ~np.isin(values, seen)
    return np.asarray((values < np.nanmin(seen)) | (values > np.nanmax(seen)))


def make_scenario(
    subjects: Sequence[Subject], x: str | None, by: str | None, at: Value | None
) -> Scenario:
    """Where `x` is left out, both it and `by` are chosen."""
    inputs: dict[str, Input] = {}
    for subject in subjects:
        inputs = inputs | subject.inputs | inputs  # in order, and the first model's wins
    given = _given(at, inputs)
    if x is None:
        x, by = _worth_varying(subjects[0], by, given)
    if x == by:
        raise RError(f"'x' and 'by' are both '{x}'", hint="Name two different predictors.")

    def varied(name: str, count: int) -> Axis:
        found = input_named(name, inputs)
        return Axis(found, given[name] if name in given else found.grid(count))

    down, across = varied(x, _ROWS), None if by is None else varied(by, _COLUMNS)
    held = [Axis(i, given.get(n, i.typical)) for n, i in inputs.items() if n not in (x, by)]
    if several := [axis.name for axis in held if len(axis.values) > 1]:
        raise RError(
            f"'at' gives several values for {several[0]}, which is held still",
            hint=f'Give it one value, or vary it with by = "{several[0]}".',
        )
    return Scenario(down, across, held, list(given))


def _given(at: Value | None, inputs: Mapping[str, Input]) -> dict[str, Array]:
    pairs = as_list(at or NULL).items()
    names = [name for name, _ in pairs]
    if not all(names) or len(set(names)) < len(names):
        example = f"list({next(iter(inputs))} = ...)"
        raise RError("each value in 'at' needs a name of its own", hint=f"Write at = {example}.")
    return {name: input_named(name, inputs).read(value) for name, value in pairs}


def _worth_varying(
    subject: Subject, by: str | None, given: Mapping[str, Array]
) -> tuple[str, str | None]:
    """The model's first interaction, or else its first predictors; a continuous one goes down."""
    inputs, terms = subject.inputs, subject.fitted.value.get("terms") or NULL
    labels = as_character(terms.attr("term.labels") or NULL).tolist()
    pairs = [label.split(":") for label in labels if label.count(":") == 1]
    moderating: list[str] = next((pair for pair in pairs if set(pair) <= inputs.keys()), [])

    def rank(name: str) -> tuple[bool, bool, bool, bool]:
        count = len(given.get(name, ()))
        return count < 2, count == 1, name not in moderating, inputs[name].is_discrete

    names = sorted((name for name in inputs if name != by), key=rank)
    if not names:
        return next(iter(inputs)), None
    if by is not None or len(names) == 1:
        return names[0], by
    first, second = sorted(names[:2], key=lambda name: inputs[name].is_discrete)
    return first, second
