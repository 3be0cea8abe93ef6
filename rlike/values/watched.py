"""Numbers that a student may misread, and that can say so when they are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from rlike.values.base import Attributes, Value
from rlike.values.vectors import Array, Double


class Watched(Double):
    """To R code an ordinary vector. `check` hears of each cut-off that it is compared with.

    Whatever is computed from it is a plain Double.
    """

    __slots__ = ("check",)

    def __init__(self, data: Array, attrs: Attributes, check: Callable[[float], None]) -> None:
        super().__init__(data, attrs)
        self.check = check

    def with_attrs(self, attrs: Attributes) -> Self:
        return type(self)(self.data, attrs, self.check)


def report_comparison(x: Value, y: Value) -> None:
    for watched, cutoff in ((x, y), (y, x)):
        if isinstance(watched, Watched) and isinstance(cutoff, Double) and len(cutoff) == 1:
            watched.check(float(cutoff.data[0]))
