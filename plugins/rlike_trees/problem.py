"""The training data as the arrays that trees are grown from."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Final, NamedTuple, TypeVar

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

T = TypeVar("T")
R = TypeVar("R")

LEFT: Final = -1
NEITHER: Final = 0
RIGHT: Final = 1

_CELLS_WORTH_THREADS = 20_000


class Criterion(NamedTuple):
    """What makes one split better than another."""

    class_weight: Array
    """What a row of each class counts for. Empty when the response is a number."""
    entropy: bool
    min_bucket: int
    most_levels: int
    """The most levels of a factor whose every division is tried."""


class Problem(NamedTuple):
    x: Array
    """A row for each predictor. Levels are counted from 1, and NaN is missing."""
    levels: Array
    """How many levels each predictor has; 0 if its values are in order."""
    y: Array
    """The numeric response, or the class counted from 0."""
    weight: Array
    criterion: Criterion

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
        x[np.isinf(x)] = np.nan
        labels = {name: levels_of(column) for name, column in flat.items() if is_factor(column)}
        return cls(list(flat), x, labels, [column.inherits("ordered") for column in flat.values()])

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


def in_parallel(work: Callable[[T], R], tasks: Iterable[T], cells: int) -> Iterator[R]:
    """The results in order, from several threads if the data are large enough to repay them.

    Few tasks are begun ahead, so that Ctrl-C does not wait for the rest.
    """
    if cells < _CELLS_WORTH_THREADS:
        yield from map(work, tasks)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    workers = min(os.cpu_count() or 1, 8)
    with ThreadPoolExecutor(workers) as pool:
        begun: deque[Future[R]] = deque()
        for task in tasks:
            begun.append(pool.submit(work, task))
            if len(begun) > workers:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
