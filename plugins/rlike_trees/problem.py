"""The training data as the arrays that trees are grown from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    RError,
    Vector,
    as_double,
    as_factor,
    is_factor,
    levels_of,
)
from rlike.plugin.kernels import Loop, in_parallel

LEFT: Final = -1
NEITHER: Final = 0
RIGHT: Final = 1

STEPS_A_DESCENT = 50
"""For `Loop.expect`: the work of sending one row down one tree."""
_STEPS_A_CELL = 200


class Criterion(NamedTuple):
    """What makes one split better than another."""

    class_weight: Array
    """What a row of each class counts for. Empty when the response is a number."""
    entropy: bool
    min_bucket: int
    most_levels: int
    """The most levels of a factor whose every division is tried."""
    counts_two_classes: bool
    """Whether there are two classes and all weights are whole, so that no sum is rounded."""

    @classmethod
    def of(
        cls, class_weight: Array, weight: Array, entropy: bool, min_bucket: int, most_levels: int
    ) -> Criterion:
        is_counted = class_weight.tolist() == [1, 1] and not (weight % 1).any()
        return cls(class_weight, entropy, min_bucket, most_levels, is_counted)


class Problem(NamedTuple):
    x: Array
    """A row for each predictor. Levels are counted from 1, and NaN is missing."""
    levels: Array
    """How many levels each predictor has; 0 if its values are in order."""
    y: Array
    """The numeric response, or the class counted from 0."""
    weight: Array
    criterion: Criterion

    def expect_growth(self, trees: int) -> None:
        Loop.expect(_STEPS_A_CELL * self.x.size * trees)

    def sorted_rows(self) -> Array:
        columns = in_parallel(partial(np.argsort, kind="stable"), self.x, len(self.y))
        return np.array(list(columns), np.uint32)


class Predictors(NamedTuple):
    names: list[str]
    x: Array
    labels: dict[str, list[str]]
    """The levels of the factors and text."""
    ordered: list[bool]

    @classmethod
    def of(cls, columns: Mapping[str, Vector]) -> Predictors:
        """A matrix among the columns gives a predictor for each of its own."""
        if not columns:
            raise RError("the model has no predictors", hint="Name at least one after the ~.")
        flat = {name: part for item in columns.items() for name, part in _parts(*item)}
        x = np.array([as_double(column.bare()).data for column in flat.values()])
        labels = {name: levels_of(column) for name, column in flat.items() if is_factor(column)}
        return cls(list(flat), x, labels, [column.inherits("ordered") for column in flat.values()])

    def as_trained(self, names: list[str]) -> Array:
        """New rows' values. Compiled loops check no index, so each predictor must be there."""
        if len(self.names) != len(names):
            raise RError("number of variables in newdata does not match that in the training data")
        return self.x

    @property
    def levels(self) -> Array:
        counts = np.array([len(self.labels.get(name, ())) for name in self.names])
        return np.where(self.ordered, 0, counts)


def _parts(name: str, column: Vector) -> Sequence[tuple[str, Vector]]:
    if not column.dim or len(column.dim) != 2 or column.dim[1] == 1:
        return [(name, as_factor(column) if isinstance(column, Character) else column)]
    headings = column.axis_labels(1)
    suffixes = headings.tolist() if headings else range(1, column.dim[1] + 1)
    parts = zip(suffixes, column.array.T, strict=True)
    return [(f"{name}{suffix}", column.like(part)) for suffix, part in parts]
