"""Lengths of time, and the plain numbers behind them and behind dates and times."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.library.base.dates.moments import make_fields, moments_of, period_start, zone_of
from rlike.library.base.dates.reading import read_moments
from rlike.library.base.elements import as_atomic
from rlike.runtime import Context, Dots, Invisible, builtin, call, generic, write
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    box,
    is_factor,
)
from rlike.values.arithmetic import COMPARISONS, binary, unary
from rlike.values.extraction import SHAPE
from rlike.values.times import SECONDS_IN

Units = Literal["auto", "secs", "mins", "hours", "days", "weeks"]


def make_duration(numbers: Vector, units: str) -> Vector:
    return numbers.with_class("difftime").with_attr("units", box(units))


def plain(x: Value) -> Value:
    """The numbers behind dates, times or durations, with their names and shape."""
    x = as_atomic(x)
    return x.with_attrs(x.keeping(*SHAPE)) if x.attrs and not is_factor(x) else x


def restored(numbers: Value, model: Value) -> Value:
    """Plain numbers as the class of `model`, with its zone or its units."""
    if not model.inherits("POSIXlt"):
        return numbers.with_attrs({**numbers.attrs, **model.keeping("class", "tzone", "units")})
    times = as_double(numbers)
    return make_fields(moments_of(times, zone_of(model)), times.names_vector)


def amount(x: Value, units: str) -> Value:
    """A duration as a plain number of these units. Anything else is taken to be in them."""
    if not x.inherits("difftime") or units_of(x) == units:
        return plain(x)
    return binary("*", plain(x), box(SECONDS_IN[units_of(x)] / SECONDS_IN[units]))


def from_seconds(seconds: Vector, units: str) -> Vector:
    if units == "auto":
        sizes = np.abs(as_double(seconds).data)
        known = sizes[np.isfinite(sizes)]
        least = known.min() if len(known) else 0
        units = next(
            (name for name in ("days", "hours", "mins") if SECONDS_IN[name] <= least), "secs"
        )
    return make_duration(binary("/", seconds, box(SECONDS_IN[units])), units)


@builtin('difftime(time1, time2, tz, units = "auto")')
def difftime(time1: Value, time2: Value, tz: str | None, units: Units) -> Vector:
    """The time from time2 to time1, in "secs", "mins", "hours", "days" or "weeks"."""
    end, start = (plain(call("as.POSIXct", time, tz=tz or "")) for time in (time1, time2))
    return from_seconds(binary("-", end, start), units)


@builtin('as.difftime(tim, format = "%X", units = "auto", tz = "UTC")')
def as_difftime(tim: Vector, format_: list[str], units: Units, tz: str) -> Vector:
    """Durations from numbers and their units, or from text such as "01:30:00"."""
    if tim.inherits("difftime"):
        return tim
    if isinstance(tim, Character):
        times = read_moments(tim, format_, tz)
        seconds = Double(times.instants - period_start(times, "days").instants)
        return from_seconds(seconds.with_names(tim.names_vector), units)
    if not isinstance(tim, Integer | Double):
        raise RError("'tim' is not character or numeric")
    if units == "auto":
        raise RError("need explicit units for numeric conversion")
    return make_duration(as_double(tim), units)


@generic("units(x)", "`units<-`(x, value)")
def units() -> None:
    """The units of a duration. Setting them converts it."""


@builtin("units.difftime(x)")
def units_of(x: Value) -> str:
    """The units of a duration."""
    found = as_character(x.attr("units") or NULL).tolist()
    if not found or found[0] not in SECONDS_IN:
        raise RError("invalid units specified")
    return str(found[0])


@builtin("`units<-.difftime`(x, value)")
def set_units(x: Vector, value: str) -> Vector:
    """Convert a duration to other units."""
    if value not in SECONDS_IN:
        raise RError("invalid units specified", hint=f"Choose from {', '.join(SECONDS_IN)}.")
    return make_duration(as_double(amount(x, value)), value)


@builtin(
    'as.double.difftime(x, units = "auto", ...)', 'as.numeric.difftime(x, units = "auto", ...)'
)
def duration_as_number(x: Vector, units: str) -> Double:
    """A duration as a plain number, in its own units or in others."""
    return as_double(x if units == "auto" else set_units(x, units)).bare()


@builtin("format.difftime(x, ..., with.units = TRUE)")
def format_duration(x: Vector, dots: Dots, with_units: bool) -> Value:
    """A duration as text, such as "3 days"."""
    numbers = call("format", plain(x), dots)
    if not with_units:
        return numbers
    return call("paste", numbers, units_of(x), recycle0=True).with_attrs(numbers.keeping("names"))


@builtin("print.difftime(x, digits = NULL, ...)")
def print_duration(x: Vector, digits: int | None) -> Invisible:
    """Show durations, with their units."""
    if not len(x):
        write("difftime of length 0\n")
    elif len(x) > 1 or x.dim:
        write(f"Time differences in {units_of(x)}\n")
        call("print", x.without("class", "units"), digits=digits)
    else:
        number = as_character(call("format", x.bare(), digits=digits)).data[0]
        write(f"Time difference of {number} {units_of(x)}\n")
    return Invisible(x)


@builtin("Ops.difftime(e1, e2)")
def operate_on_durations(e1: Value, e2: Value | None, context: Context) -> Vector:
    """Add, subtract, scale and compare durations."""
    operator = context.generic
    if e2 is None and not context.supplied("e2"):
        if operator not in "+-":
            raise RError(f"unary '{operator}' not defined for \"difftime\" objects")
        return unary(operator, e1)
    e2 = e2 or NULL
    found = [units_of(x) for x in (e1, e2) if x.inherits("difftime")]
    both, units = len(found) == 2, found[0] if len(set(found)) == 1 else "secs"
    if operator == "*" and both:
        raise RError('both arguments of * cannot be "difftime" objects')
    if operator == "/" and not e1.inherits("difftime"):
        raise RError('second argument of / cannot be a "difftime" object')
    if operator not in ("+", "-", "*", "/", *COMPARISONS):
        hint = "Turn it into a number first, with as.numeric()."
        raise RError(f"'{operator}' not defined for \"difftime\" objects", hint=hint)
    result = binary(operator, amount(e1, units), amount(e2, units))
    is_ratio = operator == "/" and both
    return result if is_ratio or isinstance(result, Logical) else make_duration(result, units)
