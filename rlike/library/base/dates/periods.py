"""Stepping through the calendar: sequences, rounding, and cutting into periods."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.library.base.dates.durations import amount, plain, restored
from rlike.library.base.dates.moments import (
    MONTHS_IN,
    Moments,
    as_class_of,
    make_fields,
    moments_of,
    moved,
    names_of,
    period_start,
)
from rlike.runtime import Dots, builtin, call, match_choice
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
)
from rlike.values.memory import require_memory
from rlike.values.times import DAY, SECONDS_IN

_DATE_UNITS = ("days", "weeks", *MONTHS_IN)
_TIME_UNITS = ("secs", "mins", "hours", "DSTdays", *_DATE_UNITS)


class Step(NamedTuple):
    size: float
    unit: str

    @property
    def least_seconds(self) -> float:
        """No step is shorter than this, even in February or when the clocks change."""
        if self.unit in SECONDS_IN:
            return self.size * SECONDS_IN[self.unit]
        if self.unit in MONTHS_IN:
            return self.size * MONTHS_IN[self.unit] * 27 * DAY
        return self.size * (DAY - SECONDS_IN["hours"])

    def taken(self, start: Moments, times: Array) -> Moments:
        """Where each number of steps leads, from one start."""
        if self.unit in SECONDS_IN:
            return Moments(start.instants + times * self.least_seconds, start.zone)
        if self.unit in MONTHS_IN:
            return moved(start, months=times * self.size * MONTHS_IN[self.unit])
        return moved(start, days=times * self.size)

    def until(self, start: Moments, end: float, beyond: int = 0) -> Moments:
        """Every step that does not pass the end, and then `beyond` more."""
        span = end - start.instants[0]
        if span and not self.size:
            raise RError("invalid '(to - from)/by'")
        if span * self.size < 0:
            raise RError("wrong sign in 'by' argument")
        most = int(span / self.least_seconds + 1e-10) if span else 0
        require_memory(most)
        instants = self.taken(start, np.arange(most + 2)).instants
        inside = np.count_nonzero((instants - end) * np.sign(self.size) <= 0) if span else 1
        return Moments(instants[: inside + beyond], start.zone)


def _named_step(text: str, x: Value, complaint: str) -> Step:
    """Read "month" or "-2 weeks"."""
    count, _, name = text.rpartition(" ")
    units = _DATE_UNITS if x.inherits("Date") else _TIME_UNITS
    fitting = [unit for unit in units if unit.startswith(name)]
    if len(fitting) != 1 or not (count or "1").lstrip("+-").isdecimal():
        raise RError(complaint, hint=f'Choose from {", ".join(units)}, as in "2 weeks".')
    return Step(int(count or 1), fitting[0])


def _step(by: Vector, x: Value) -> Step:
    if len(by) != 1:
        raise RError("'by' must be of length 1")
    if by.has_na():
        raise RError("'by' is NA")
    if isinstance(by, Character):
        return _named_step(by.data[0], x, "invalid string for 'by'")
    unit = "days" if x.inherits("Date") else "secs"
    return Step(as_double(amount(by, unit)).data[0], unit)


def _end_point(x: Value | None, argument: str, converter: str) -> Moments | None:
    if x is None:
        return None
    moments = moments_of(as_double(call(converter, x)))
    if len(moments.instants) != 1:
        raise RError(f"'{argument}' must be of length 1")
    if moments.missing[0]:
        raise RError(f"'{argument}' must be a finite number")
    return moments


@builtin(
    "seq.Date(from, to, by, length.out = NULL, along.with = NULL, ...)",
    "seq.POSIXt(from, to, by, length.out = NULL, along.with = NULL, ...)",
)
def sequence(
    from_: Vector | None,
    to: Vector | None,
    by: Vector | None,
    length_out: float | None,
    along_with: Value | None,
) -> Vector:
    """Dates or times at regular steps, such as by = "month" or by = "2 weeks"."""
    model = from_ or to or NULL
    is_date = model.inherits("Date")
    converter = "as.Date" if is_date else "as.POSIXct"
    start, end = _end_point(from_, "from", converter), _end_point(to, "to", converter)
    count = len(along_with) if along_with else length_out
    if count is not None and not count >= 0:
        raise RError("'length.out' must be a non-negative number")
    require_memory(count or 0)
    if start and end and count is not None and by is None:
        first, last = (as_class_of(model, point) for point in (start, end))
        return Double(np.linspace(first.data[0], last.data[0], int(count)), first.attrs)
    anchor = start or end
    if anchor is None or bool(start and end) == (count is not None) or not (by or is_date):
        raise RError(
            "given 'by', exactly two of 'to', 'from' and 'length.out' / 'along.with'"
            " must be specified"
        )
    if by is None:
        step = Step(-1 if start and end and end.instants < start.instants else 1, "days")
    else:
        step = _step(by, model)
    if count is not None:
        times = np.arange(np.ceil(count))
        moments = step.taken(anchor, times if start else -times[::-1])
    else:
        moments = step.until(anchor, (end or anchor).instants[0])
    result = as_class_of(model, moments)
    return as_integer(result) if is_date and step.unit in SECONDS_IN else result


def _unit(units: Value) -> str:
    return match_choice(units, ("secs", "mins", "hours", "days", "months", "years"))


def _rounded_like(x: Vector, moments: Moments) -> Vector:
    if x.inherits("Date"):
        return as_class_of(x, moments).with_names(x.names_vector)
    return make_fields(moments, names_of(x))


@builtin('trunc.Date(x, units = "days", ...)', 'trunc.POSIXt(x, units = "secs", ...)')
def truncate(x: Vector, units: Value) -> Vector:
    """Go back to the start of the minute, hour, day, month or year."""
    return _rounded_like(x, period_start(moments_of(x), _unit(units)))


@builtin('round.POSIXt(x, units = "secs")')
def round_time(x: Vector, units: Value) -> Vector:
    """Go to the nearest start of a minute, hour, day, month or year."""
    unit = _unit(units) if isinstance(units, Character) else "secs"
    moments = moments_of(x)
    before = period_start(moments, unit)
    after = Step(1, "DSTdays" if unit == "days" else unit).taken(before, np.ones(1)).instants
    is_early = moments.instants - before.instants < after - moments.instants
    nearest = np.where(is_early | moments.missing, before.instants, after)
    return _rounded_like(x, Moments(nearest, moments.zone))


@builtin("round.Date(x, ...)")
def round_date(x: Vector, dots: Dots) -> Value:
    """Round to whole days."""
    return restored(call("round", plain(x), dots), x)


def _period_edges(x: Vector, period: str, start_on_monday: bool) -> Vector:
    step = _named_step(period, x, "invalid specification of 'breaks'")
    moments = moments_of(x)
    known = moments.instants[~moments.missing]
    if not len(known) or step.size < 1:
        raise RError("invalid specification of 'breaks'")
    earliest = Moments(known.min(keepdims=True), moments.zone)
    start = period_start(earliest, step.unit, int(start_on_monday))
    if step.unit in ("days", "weeks"):
        step = Step(step.least_seconds / DAY, "DSTdays")
    return as_class_of(x, step.until(start, known.max(), beyond=1))


_CUT = "(x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...)"


@builtin(f"cut.Date{_CUT}", f"cut.POSIXt{_CUT}")
def cut(
    x: Vector, breaks: Vector, labels: Value, start_on_monday: bool, right: bool, dots: Dots
) -> Value:
    """Sort dates or times into periods, such as "week", "month", "quarter" or "year"."""
    edges: Value = breaks
    if isinstance(breaks, Character) and len(breaks) == 1:
        edges = _period_edges(x, breaks.spelled()[0], start_on_monday)
    elif breaks.inherits("Date") or breaks.inherits("POSIXt"):
        edges = call("sort", breaks)
    elif not isinstance(breaks, Integer | Double) or len(breaks) != 1:
        raise RError("invalid specification of 'breaks'")
    periods = call("cut", plain(x), plain(edges), dots, labels=labels, right=right)
    if labels is not NULL:
        return periods
    if edges.classes:
        starts = call("[", edges, -len(plain(edges)))
    else:  # a number of periods, each named after the first element that falls in it
        starts = call("[", x, call("!", call("duplicated", periods)))
        starts = call("[", starts, call("!", call("is.na", starts)))
    return periods.with_attr("levels", call("as.character", starts))
