"""Reading a test's arguments as samples of numbers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.library.stats.records import label
from rlike.library.stats.samples import numbers_of, without_na
from rlike.runtime import LazyDots, note
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Integer,
    List,
    Mask,
    Promise,
    RError,
    Value,
    Vector,
    as_factor,
    codes_of,
    is_frame,
    levels_of,
)
from rlike.values.factors import drop_unused_levels


def supplied(argument: Promise | None) -> Promise | None:
    return None if argument is None or argument.value() is NULL else argument


def observations(x: Value, name: str = "x") -> Array:
    if isinstance(x, List) and is_frame(x) and len(x) == 1:
        x = x.item(0)
    return without_na(numbers_of(x, f"'{name}' must be numeric"))


def complete_pairs(x: Array, y: Array, complaint: str) -> tuple[Array, Array]:
    if len(x) != len(y):
        raise RError(complaint, hint=f"One has {len(x)} values and the other has {len(y)}.")
    complete = ~(np.isnan(x) | np.isnan(y))
    return x[complete], y[complete]


def note_ignored(dots: LazyDots) -> None:
    """R's tests swallow a misnamed argument, such as `mean =` for `mu =`, without a word."""
    for name in dots.names:
        if name and name != "data":
            note(f"This test has no argument '{name}', so it had no effect.", about=name)


class Groups(NamedTuple):
    samples: list[Array]
    levels: list[str]

    @property
    def sizes(self) -> Array:
        return np.array([len(sample) for sample in self.samples], float)


def factor_of(x: Vector, kept: Mask) -> Integer:
    """The kept elements as a factor, with only the levels that occur among them."""
    factor = as_factor(x)
    return drop_unused_levels(Integer(factor.data[kept], factor.keeping("levels", "class")))


def grouped(x: Value, g: Value) -> Groups:
    """The numbers of `x` at each level of `g`, leaving out the missing ones."""
    data = numbers_of(x, "'x' must be numeric")
    if not isinstance(g, Atomic) or len(g) != len(data):
        raise RError("'x' and 'g' must have the same length")
    known = ~(np.isnan(data) | g.is_na())
    factor = factor_of(g, known)
    codes, levels = codes_of(factor), levels_of(factor)
    ordered = data[known][np.argsort(codes, kind="stable")]
    return Groups(np.split(ordered, np.bincount(codes).cumsum()[:-1]), levels)


def several_groups(x: Promise, g: Promise | None) -> tuple[Groups, str]:
    """The samples of a test that takes a list of them, or numbers and their groups."""
    data = x.value()
    if isinstance(data, List):
        groups = Groups([observations(sample) for sample in data.data], data.names or [])
    elif g is None:
        raise RError('argument "g" is missing, with no default')
    else:
        groups = grouped(data, g.value())
    if len(groups.samples) < 2:
        raise RError("all observations are in the same group")
    if not groups.sizes.all():
        raise RError("all groups must contain data")
    return groups, label(x, None if isinstance(data, List) else g)
