"""lubridate: reading dates written in a known order, and taking them apart."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Integer,
    Logical,
    RError,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_text,
    builtin,
    call,
    make_factor,
    unfactor,
    warn,
)
from rlike_tidyverse.vectors import as_vector, is_number

Unit = Literal["day", "week", "month", "quarter", "year"]

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MONTH_NUMBERS = {
    spelling.lower(): str(number)
    for number, name in enumerate(_MONTHS, start=1)
    for spelling in (name, name[:3])
}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_CLOCK = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(:(?P<second>\d\d(\.\d+)?))? ?(?P<half>[ap]m)? ?(z|utc)?$",
    re.IGNORECASE,
)
_EPOCH = datetime.date(1970, 1, 1)
_LAST_SHORT_YEAR = 68
"""Two digits up to this are a year of the 2000s."""


def _dates(days: Array) -> Double:
    return Double(days.astype(float), {"class": Character(["Date"])})


def _fields(text: str, order: str) -> list[str]:
    words = (_MONTH_NUMBERS.get(word, word) for word in re.findall(r"\d+|[a-z]+", text.lower()))
    fields = [word for word in words if word.isdecimal()]
    if len(fields) != 1:
        return fields
    year = r"(\d{4})" if len(fields[0]) == 8 else r"(\d\d)"
    packed = re.fullmatch("".join(year if x == "y" else r"(\d\d)" for x in order), fields[0])
    return list(packed.groups()) if packed else []


def _day_number(text: str, order: str) -> float:
    try:
        parts = dict(zip(order, _fields(text, order), strict=True))
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        elif len(parts["y"]) != 4:
            return Double.na
        return (datetime.date(year, int(parts["m"]), int(parts.get("d", 1))) - _EPOCH).days
    except (ValueError, OverflowError):
        return Double.na


def _read_each(x: Vector, read: Callable[[str, str], float], order: str, quiet: bool) -> Array:
    texts = as_text(call("format", x, scientific=False) if is_number(x) else x).tolist()
    known = {text: read(text.strip(), order) for text in set(texts) if text}
    numbers = np.array([known.get(text, Double.na) for text in texts], float)
    failed = np.count_nonzero(np.isnan(numbers) & ~x.is_na())
    if failed and not quiet:
        everything = "All formats failed to parse. No formats found."
        warn(everything if np.isnan(numbers).all() else f" {failed} failed to parse.")
    return numbers


def _declare_reader(order: str, sample: str) -> None:
    doc = f'Read dates written like {sample}.\n\nExample:\n    {order}("{sample}")'

    @builtin(f"{order}(x, quiet = FALSE)", doc=doc)
    def read(x: Vector, quiet: bool) -> Double:
        return _dates(_read_each(x, _day_number, order, quiet))


_declare_reader("ymd", "2024-03-15")
_declare_reader("mdy", "March 15, 2024")
_declare_reader("dmy", "15/03/2024")
_declare_reader("ym", "2024-03")
_declare_reader("my", "Mar 2024")


def _date_of_time(text: str, order: str) -> float:
    return _day_number(_CLOCK.sub("", text), order)


def _seconds(text: str, order: str) -> float:
    clock = _CLOCK.search(text)
    if clock is None or (clock["second"] is not None) != order.endswith("s"):
        return Double.na
    hour, minute, second = int(clock["hour"]), int(clock["minute"]), float(clock["second"] or 0)
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "pm")
    if hour > 23 or minute > 59 or second >= 61:
        return Double.na
    day = _day_number(text[: clock.start()], order[:3])
    return ((day * 24 + hour) * 60 + minute) * 60 + second


def _declare_time_reader(order: str, sample: str) -> None:
    doc = f'Read times in UTC written like {sample}.\n\nExample:\n    {order}("{sample}")'

    @builtin(f"{order}(x, quiet = FALSE)", doc=doc)
    def read(x: Vector, quiet: bool) -> Value:
        return call("as.POSIXct", Double(_read_each(x, _seconds, order, quiet)), tz="UTC")


for _order, _day in {"ymd": "2024-03-15", "mdy": "3/15/2024", "dmy": "15/03/2024"}.items():
    _declare_time_reader(f"{_order}_hms", f"{_day} 09:30:00")
    _declare_time_reader(f"{_order}_hm", f"{_day} 09:30")


def _part(x: Vector, name: str) -> Array:
    """A component of POSIXlt, with NaN where the date is missing."""
    if is_number(x) and not x.classes:
        raise RError("`x` must be a date, not a number.", hint="Convert it with ymd() or mdy().")
    return as_double(call("[[", call("unclass", call("as.POSIXlt", x)), name)).data


def _whole(numbers: Array) -> Integer:
    return Integer.masked(np.nan_to_num(numbers).astype(np.int64), np.isnan(numbers))


def _declare_part(name: str, part: str, read: Callable[[Array], Vector], doc: str) -> None:
    @builtin(f"{name}(x)", doc=f'{doc}\n\nExample:\n    {name}(as.POSIXct("2024-03-15 09:30"))')
    def component(x: Vector) -> Vector:
        return read(_part(x, part))


_declare_part("year", "year", lambda n: Double(n + 1900), "The year of each date.")
_declare_part("quarter", "mon", lambda n: _whole(n // 3 + 1), "The quarter, from 1 to 4.")
_declare_part("week", "yday", lambda n: Double(n // 7 + 1), "The week, counted from 1 January.")
_declare_part("yday", "yday", lambda n: Double(n + 1), "The day of the year.")
_declare_part("day", "mday", _whole, "The day of the month.")
_declare_part("mday", "mday", _whole, "The day of the month.")
_declare_part("hour", "hour", _whole, "The hour of each time.")
_declare_part("minute", "min", _whole, "The minute of each time.")


def _labelled(codes: Array, names: list[str], abbr: bool) -> Vector:
    levels = [name[:3] for name in names] if abbr else names
    return make_factor(np.nan_to_num(codes, nan=-1).astype(np.int64), levels, ordered=True)


@builtin("month(x, label = FALSE, abbr = TRUE)")
def month(x: Vector, label: bool, abbr: bool) -> Vector:
    """The month's number, or with label = TRUE its name, which `abbr` shortens.

    Example:
        month(today(), label = TRUE)
        wday(make_date(2024, 3, 15), label = TRUE)
        floor_date(as_date("2024-03-15"), "month")
    """
    codes = as_double(x).data - 1 if is_number(x) and not x.classes else _part(x, "mon")
    if ((codes < 0) | (codes >= len(_MONTHS))).any():
        raise RError("Values are not in 1:12")
    return _labelled(codes, _MONTHS, abbr) if label else Double(codes + 1)


@builtin("wday(x, label = FALSE, abbr = TRUE, week_start = 7)")
def wday(x: Vector, label: bool, abbr: bool, week_start: int) -> Vector:
    """The day of the week, as a number or a name. week_start = 1 counts from Monday."""
    first = week_start % 7
    codes = (_part(x, "wday") - first) % 7
    names = _WEEKDAYS[first:] + _WEEKDAYS[:first]
    return _labelled(codes, names, abbr) if label else Double(codes + 1)


@builtin('floor_date(x, unit = "day", week_start = 7)')
def floor_date(x: Vector, unit: Unit, week_start: int) -> Double:
    """The first day of each date's `unit`: its week, month, quarter or year."""
    return _unit_starts(x, unit, week_start, later=0)


@builtin('ceiling_date(x, unit = "day", week_start = 7)')
def ceiling_date(x: Vector, unit: Unit, week_start: int) -> Double:
    """The first day of the `unit` that follows each date's own.

    Example:
        ceiling_date(ymd("2024-02-10"), "month")
        days_in_month(ymd("2024-02-10"))
        leap_year(2024)
    """
    return _unit_starts(x, unit, week_start, later=1)


@builtin("days_in_month(x)")
def days_in_month(x: Vector) -> Vector:
    """How many days each date's month has. A number is a month of an ordinary year."""
    if is_number(x) and not x.classes:
        x = as_vector(make_date(Integer([_EPOCH.year]), x, Integer([1])), "x")
    dates = as_vector(as_date(x), "x")
    first, following = (_unit_starts(dates, "month", 0, later=k).data for k in (0, 1))
    names = unfactor(month(dates, label=True, abbr=True))
    return _whole(following - first).with_names(as_text(names))


@builtin("leap_year(date)")
def leap_year(date: Vector) -> Logical:
    """Whether each year, or each date's year, has 366 days."""
    years = (
        as_double(date).data if is_number(date) and not date.classes else _part(date, "year") + 1900
    )
    is_leap = (years % 4 == 0) & ((years % 100 != 0) | (years % 400 == 0))
    return Logical.masked(is_leap, np.isnan(years))


def _unit_starts(x: Vector, unit: Unit, week_start: int, later: int) -> Double:
    if not x.inherits("Date"):
        raise Unsupported("rlike rounds only dates, not times.", hint="Use as_date() first.")
    days = np.floor(as_double(x).data)
    if unit == "day":
        return _dates(days + later)
    if unit == "week":
        return _dates(days - (_part(x, "wday") - week_start) % 7 + 7 * later)
    months = np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    first = (
        ((months // _MONTHS_IN[unit] + later) * _MONTHS_IN[unit])
        .astype("datetime64[M]")
        .astype("datetime64[D]")
    )
    return _dates(np.where(np.isfinite(days), first.astype(np.int64), days))


@builtin("make_date(year = 1970L, month = 1L, day = 1L)")
def make_date(year: Vector, month: Vector, day: Vector) -> Value:
    """Dates from their years, months and days."""
    return call("as.Date", call("paste", year, month, day), format="%Y %m %d")


@builtin("as_date(x)")
def as_date(x: Vector) -> Value:
    """Turn times, or text written year first, into dates."""
    if isinstance(x, Character):
        return _dates(_read_each(x, _date_of_time, "ymd", quiet=False))
    return call("as.Date", x)


@builtin("today()")
def today() -> Value:
    """Today's date."""
    return call("Sys.Date")


def _declare_span(name: str, days: int) -> None:
    doc = f"So many {name}, to add to a date.\n\nExample:\n    today() + {name}(2)"

    @builtin(f"{name}(x = 1)", doc=doc)
    def span(x: Double) -> Value:
        return call("as.difftime", Double(x.data * days), units="days")


_declare_span("days", 1)
_declare_span("weeks", 7)
