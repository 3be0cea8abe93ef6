"""Adding to, subtracting and comparing dates and times."""

from __future__ import annotations

from typing import NamedTuple

from rlike.library.base.dates.durations import amount, from_seconds, make_duration, plain, restored
from rlike.library.base.elements import as_atomic
from rlike.runtime import Context, builtin, call
from rlike.values import (
    Character,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
)
from rlike.values.arithmetic import COMPARISONS, binary


class _Kind(NamedTuple):
    """Dates, or times."""

    name: str
    converter: str
    unit: str

    def undefined(self, operator: str, arity: str = "") -> RError:
        shown = operator if self.name == "Date" else f"'{operator}'"
        what = f"{arity} {shown} is" if arity else shown
        return RError(f'{what} not defined for "{self.name}" objects')

    def shifted(self, operator: str, time: Value, by: Value) -> Value:
        step = amount(by, self.unit)
        if self.name == "Date" and by.inherits("difftime"):
            step = call("round", step)
        time = as_atomic(time)
        return restored(binary(operator, plain(time), step), time)

    def gap(self, later: Value, earlier: Value) -> Vector:
        numbers = as_double(binary("-", plain(later), plain(earlier)))
        return (
            make_duration(numbers, "days") if self.name == "Date" else from_seconds(numbers, "auto")
        )

    def numbers(self, x: Value) -> Value:
        return plain(call(self.converter, x) if isinstance(x, Character) else x)


def _declare_addition(kind: _Kind) -> None:
    doc = f"A later time: add a duration, or a number of {kind.unit}."

    @builtin(f"`+.{kind.name}`(e1, e2)", doc=doc)
    def add(e1: Value, e2: Promise | None) -> Value:
        if e2 is None:
            return e1
        time, step = (e1, e2.value()) if e1.inherits(kind.name) else (e2.value(), e1)
        if step.inherits(kind.name):
            raise kind.undefined("+", "binary")
        return kind.shifted("+", time, step)


def _declare_subtraction(kind: _Kind) -> None:
    @builtin(f"`-.{kind.name}`(e1, e2)", doc="An earlier time, or the duration between two.")
    def subtract(e1: Value, e2: Promise | None) -> Value:
        if not e1.inherits(kind.name):
            raise RError(f'can only subtract from "{kind.name}" objects')
        if e2 is None:
            raise kind.undefined("-", "unary")
        other = e2.value()
        return kind.gap(e1, other) if other.inherits(kind.name) else kind.shifted("-", e1, other)


def _declare_comparison(kind: _Kind) -> None:
    doc = "Compare dates or times, with each other or with text."

    @builtin(f"Ops.{kind.name}(e1, e2)", doc=doc)
    def compare(e1: Value, e2: Promise | None, context: Context) -> Vector:
        if e2 is None:
            raise RError(f"unary {kind.undefined(context.generic).message}")
        if context.generic not in COMPARISONS:
            raise kind.undefined(context.generic)
        return binary(context.generic, kind.numbers(e1), kind.numbers(e2.value()))


for _kind in _Kind("Date", "as.Date", "days"), _Kind("POSIXt", "as.POSIXct", "secs"):
    _declare_addition(_kind)
    _declare_subtraction(_kind)
    _declare_comparison(_kind)
