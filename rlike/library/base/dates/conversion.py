"""Making dates and times from text, numbers and each other."""

from __future__ import annotations

import numpy as np

from rlike.library.base.dates.moments import (
    Moments,
    make_date,
    make_fields,
    make_time,
    moments_of,
    names_of,
    zone_of,
)
from rlike.library.base.dates.reading import read_by_trial, read_moments
from rlike.library.base.text.strings import as_text
from rlike.runtime import Context, Dots, builtin, call, note
from rlike.values import (
    Character,
    Double,
    Integer,
    List,
    Logical,
    Null,
    RError,
    Value,
    Vector,
    as_double,
    coerce,
    is_text,
    unfactor,
)
from rlike.values.arithmetic import binary
from rlike.values.deparse import deparse_line
from rlike.values.times import DAY

_DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d"]
_TIME_FORMATS = [day + time for time in (" %H:%M:%OS", " %H:%M", "") for day in _DATE_FORMATS]


def _is_numbers(x: Value) -> bool:
    """Plain numbers, or nothing but NA."""
    if isinstance(x, Logical | Null):
        return bool(x.is_na().all())
    return isinstance(x, Integer | Double) and not x.inherits("difftime")


def _inconvertible(context: Context, kind: str) -> RError:
    subject = deparse_line(context.matched_call().args[0])
    return RError(f"do not know how to convert '{subject}' to class “{kind}”")


def _days(moments: Moments) -> Double:
    return make_date(np.where(moments.missing, moments.instants, moments.days))


@builtin("as.Date(x, ...)", generic=True)
def as_date(x: Value, dots: Dots, context: Context) -> Value:
    """Convert to dates. Text that is not like "2024-03-15" needs a format, such as "%m/%d/%Y"."""
    if x.inherits("Date"):
        return x
    if is_text(x):
        return call("as.Date.character", x, dots)
    if _is_numbers(x):
        return call("as.Date.numeric", x, dots)
    raise _inconvertible(context, "Date")


@builtin("as.Date.character(x, format, tryFormats, optional = FALSE, ...)")
def date_from_text(
    x: Character, format_: Character | None, try_formats: list[str] | None, optional: bool
) -> Double:
    """Read dates from text. The first one decides the format, unless you give it."""
    if format_ is None:
        filled = x.data.astype(bool)
        first = filled & (np.cumsum(filled) == 1)
        layouts = try_formats or _DATE_FORMATS
        dates = _days(read_by_trial(x, layouts, "UTC", must_fit=first, optional=optional))
    else:
        dates = _days(read_moments(x, format_.tolist(), "UTC"))
    return dates.with_names(x.names_vector if len(dates) == len(x) else None)


@builtin("as.Date.numeric(x, origin, ...)")
def date_from_number(x: Vector, origin: Value | None, dots: Dots) -> Vector:
    """The dates so many days after an origin. Excel counts from "1899-12-30"."""
    days: Vector = x if isinstance(x, Integer) else as_double(x)
    if origin is not None:
        days = binary("+", days, as_double(call("as.Date", origin, dots)).bare())
    return days.with_class("Date")


@builtin('as.Date.POSIXt(x, tz = "UTC", ...)')
def date_from_time(x: Vector, tz: str, context: Context) -> Double:
    """The date on which each time falls."""
    shown = moments_of(x)
    moments = shown if isinstance(x, List) else Moments(shown.instants, tz)
    if not context.supplied("tz") and (moments.days != shown.days).any():
        note(
            "as.Date() gives the date in UTC, which for some of these times is not the date shown."
            f' To keep that one, add tz = "{shown.zone}".'
        )
    return _days(moments).with_names(names_of(x))


@builtin('strptime(x, format, tz = "")')
def strptime(x: Value, format_: Character, tz: str) -> List:
    """Read dates and times from text in a format, such as "%d/%m/%Y %H:%M"."""
    text = coerce(unfactor(x), Character) if isinstance(x, Integer) else as_text(x)
    moments = read_moments(text, format_.tolist(), tz)
    return make_fields(moments, text.names_vector if len(text) == len(moments.instants) else None)


def _zone_wanted(x: Value, tz: str, context: Context) -> str:
    """A time keeps its zone unless `tz` is given, even as "" for the session's."""
    return tz if tz or x.inherits("POSIXct") and context.supplied("tz") else zone_of(x)


_CONVERTER = '(x, tz = "", format, tryFormats, optional = FALSE, origin, ...)'


@builtin(f"as.POSIXct{_CONVERTER}", generic=True)
def as_time(
    x: Value,
    tz: str,
    format_: Character | None,
    try_formats: list[str] | None,
    optional: bool,
    origin: Value | None,
    context: Context,
) -> Vector:
    """Convert to date-times, which are stored as seconds since 1970."""
    if not isinstance(x, Vector) or not (is_text(x) or _is_numbers(x) or x.inherits("POSIXt")):
        raise _inconvertible(context, "POSIXct")
    if is_text(x) and format_ is None:
        text, layouts = as_text(x), try_formats or _TIME_FORMATS
        moments = read_by_trial(text, layouts, tz, must_fit=~text.is_na(), optional=optional)
        time = make_time(moments.instants, tz)
    elif is_text(x) and format_:
        time = make_time(read_moments(as_text(x), format_.tolist(), tz).instants, tz)
    elif x.inherits("POSIXlt") and tz:  # the same reading of the clock, in another zone
        time = make_time(moments_of(x.with_attr("tzone", Character([tz]))).instants, tz)
    elif x.inherits("POSIXct") and not context.supplied("tz"):
        return x
    else:
        seconds: Vector = Double(moments_of(x).instants)
        if origin is not None and not x.classes:
            seconds = binary("+", seconds, as_double(call("as.POSIXct", origin, tz="GMT")).bare())
        time = make_time(seconds.data, _zone_wanted(x, tz, context))
    names = names_of(x)
    return time.with_names(names if names and len(names) == len(time) else None)


@builtin(f"as.POSIXlt{_CONVERTER}", generic=True)
def as_fields(
    x: Value,
    tz: str,
    format_: Character | None,
    try_formats: list[str] | None,
    optional: bool,
    origin: Value | None,
    context: Context,
) -> Value:
    """Convert to date-times whose parts can be read: $year (from 1900), $mon (from 0), $mday."""
    if x.inherits("POSIXlt"):
        return x
    time = as_time(x, tz, format_, try_formats, optional, origin, context)
    moments = moments_of(time, _zone_wanted(x, tz, context))
    if x.inherits("Date"):
        moments = Moments.at_wall(moments.instants // DAY * DAY, moments.zone)
    return make_fields(moments, time.names_vector)


@builtin(
    'ISOdatetime(year, month, day, hour, min, sec, tz = "")',
    'ISOdate(year, month, day, hour = 12, min = 0, sec = 0, tz = "GMT")',
)
def iso_date(
    year: Value, month: Value, day: Value, hour: Value, min_: Value, sec: Value, tz: str
) -> Double:
    """Date-times from their parts, given as numbers."""
    text = as_text(call("paste", year, month, day, hour, min_, sec, recycle0=True))
    return make_time(read_moments(text, ["%Y %m %d %H %M %OS"], tz).instants, tz)


@builtin('.Date(xx, cl = "Date")')
def bare_date(xx: Vector) -> Vector:
    """Mark days since 1970 as dates."""
    return xx.with_class("Date")


@builtin(".POSIXct(xx, tz = NULL)")
def bare_time(xx: Double, tz: str | None) -> Double:
    """Mark seconds since 1970 as date-times."""
    return make_time(xx.data, tz).with_names(xx.names_vector)
