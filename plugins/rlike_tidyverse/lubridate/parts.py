"""Taking dates and times apart, and rounding them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    Array,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_text,
    builtin,
    call,
    coerce,
    make_factor,
)
from rlike_tidyverse.lubridate.calendar import (
    DAY,
    EPOCH_YEAR,
    MONTHS,
    MONTHS_IN,
    SECONDS_IN,
    in_step,
    is_plain_number,
    month_count,
    month_start,
    months_later,
    readings_of,
    restored,
    unit_named,
    weekday,
)

_WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MONDAY, _THURSDAY = 1, 3


def _year(readings: Array) -> Array:
    return np.asarray(month_count(readings) // 12 + EPOCH_YEAR)


def _month(readings: Array) -> Array:
    return np.asarray(month_count(readings) % 12 + 1)


def _day(readings: Array) -> Array:
    return np.asarray((readings - month_start(month_count(readings))) // DAY + 1)


def _day_of_year(readings: Array) -> Array:
    return np.asarray((readings - month_start(month_count(readings) // 12 * 12)) // DAY + 1)


def _week(readings: Array) -> Array:
    return np.asarray((_day_of_year(readings) - 1) // 7 + 1)


def _iso_week(readings: Array) -> Array:
    """A week belongs to the year of its Thursday."""
    return _week(readings + (_THURSDAY - weekday(readings, _MONDAY)) * DAY)


def _declare_part(name: str, part: Callable[[Array], Array], kind: type[Vector], doc: str) -> None:
    @builtin(f"{name}(x)", doc=f'{doc}\n\nExample:\n    {name}(as.POSIXct("2024-03-15 09:30"))')
    def component(x: Vector) -> Value:
        if x.inherits("Period"):
            return call("$", x, name)
        return coerce(Double(part(readings_of(x))), kind)


_declare_part("year", _year, Double, "The year of each date.")
_declare_part("semester", lambda t: (_month(t) + 5) // 6, Integer, "The half of the year, 1 or 2.")
_declare_part("week", _week, Double, "The week, counted from 1 January.")
_declare_part("isoweek", _iso_week, Double, "The week of the year, where weeks start on Monday.")
_declare_part("yday", _day_of_year, Double, "The day of the year.")
_declare_part("day", _day, Integer, "The day of the month.")
_declare_part("mday", _day, Integer, "The day of the month.")
_declare_part("hour", lambda t: t % DAY // 3600, Integer, "The hour of each time.")
_declare_part("minute", lambda t: t % 3600 // 60, Integer, "The minute of each time.")
_declare_part("second", lambda t: t % 60, Double, "The second of each time.")


def _declare_setter(name: str, change: Callable[[Array, Array], Array]) -> None:
    @builtin(f"`{name}<-`(x, value)", doc=f"Change the {name} of each date.")
    def setter(x: Vector, value: Double) -> Value:
        return restored(change(*in_step(readings_of(x), value.data)), x)


_declare_setter("year", lambda t, year: months_later(t, 12 * (year - _year(t))))
_declare_setter("month", lambda t, month: months_later(t, month - _month(t)))
_declare_setter("day", lambda t, day: t + DAY * (day - _day(t)))


@builtin("quarter(x, with_year = FALSE)")
def quarter(x: Vector, with_year: bool) -> Vector:
    """The quarter, from 1 to 4, or with the year as in 2024.1.

    Example:
        quarter(ymd("2024-03-15"), with_year = TRUE)
    """
    quarters = (_month_numbers(x) + 2) // 3
    return (
        Double(_year(readings_of(x)) + quarters / 10) if with_year else as_integer(Double(quarters))
    )


def _month_numbers(x: Vector) -> Array:
    numbers = as_double(x).data if is_plain_number(x) else _month(readings_of(x))
    if ((numbers < 1) | (numbers > len(MONTHS))).any():
        raise RError("Values are not in 1:12")
    return numbers


def _labelled(codes: Array, names: list[str], abbr: bool) -> Vector:
    levels = [name[:3] for name in names] if abbr else names
    return make_factor(np.nan_to_num(codes, nan=-1).astype(np.int64), levels, ordered=True)


@builtin("month(x, label = FALSE, abbr = TRUE)")
def month(x: Vector, label: bool, abbr: bool) -> Value:
    """The month's number, or with label = TRUE its name, which `abbr` shortens.

    Example:
        month(today(), label = TRUE)
        wday(make_date(2024, 3, 15), label = TRUE)
        floor_date(as_date("2024-03-15"), "month")
    """
    if x.inherits("Period"):
        return call("$", x, "month")
    numbers = _month_numbers(x)
    return _labelled(numbers - 1, MONTHS, abbr) if label else Double(numbers)


@builtin("wday(x, label = FALSE, abbr = TRUE, week_start = 7)")
def wday(x: Vector, label: bool, abbr: bool, week_start: int) -> Vector:
    """The day of the week, as a number or a name. week_start = 1 counts from Monday."""
    first = week_start % 7
    codes, names = weekday(readings_of(x), first), _WEEKDAYS[first:] + _WEEKDAYS[:first]
    return _labelled(codes, names, abbr) if label else Double(codes + 1)


@builtin("days_in_month(x)")
def days_in_month(x: Vector) -> Vector:
    """How many days each date's month has. A number is a month of an ordinary year."""
    months = _month_numbers(x) - 1 if is_plain_number(x) else month_count(readings_of(x))
    days = as_integer(Double((month_start(months + 1) - month_start(months)) / DAY))
    return days.with_names(as_text(month(x, label=True, abbr=True)))


@builtin("leap_year(date)")
def leap_year(date: Vector) -> Logical:
    """Whether each year, or each date's year, has 366 days."""
    years = as_double(date).data if is_plain_number(date) else _year(readings_of(date))
    is_leap = (years % 4 == 0) & ((years % 100 != 0) | (years % 400 == 0))
    return Logical.masked(is_leap, np.isnan(years))


def _bounds(readings: Array, unit: str, count: int, week_start: int) -> tuple[Array, Array]:
    """Where the stretch of so many units that holds each reading starts, and where it ends."""
    if unit in MONTHS_IN:
        months, step = month_count(readings), count * MONTHS_IN[unit]
        first = months - (months + 12 * EPOCH_YEAR if unit == "year" else months % 12) % step
        return month_start(first), month_start(first + step)
    if unit == "week":
        if count != 1:
            raise RError("Rounding with multi-week unit is not supported")
        start = (readings // DAY - weekday(readings, week_start)) * DAY
        return start, start + SECONDS_IN[unit]
    larger = {"second": 60, "minute": 3600, "hour": DAY}.get(unit)
    elapsed = readings % larger if larger else readings - month_start(month_count(readings))
    step = count * SECONDS_IN[unit]
    return readings - elapsed % step, readings - elapsed % step + step


def _declare_rounding(
    name: str, goes_up: Callable[[Vector, Array, Array], Array], doc: str
) -> None:
    """`goes_up` gets the dates, and how far each is from the start and the end of its unit."""

    @builtin(f'{name}(x, unit = "seconds", week_start = 7)', doc=doc)
    def rounded(x: Vector, unit: str, week_start: int) -> Value:
        word = unit.lstrip("0123456789 ")
        count = max(int(unit.removesuffix(word).replace(" ", "") or 1), 1)
        size, readings = unit_named(word), readings_of(x)
        start, end = _bounds(readings, size, count, week_start)
        result = np.where(goes_up(x, readings - start, end - readings), end, start)
        return restored(result, x, as_time=SECONDS_IN.get(size, DAY) < DAY)


_declare_rounding(
    "floor_date",
    lambda _, past, left: np.zeros(len(past), bool),
    'The start of the `unit` that holds each date or time, such as its "month" or "15 minutes".',
)
_declare_rounding(
    "ceiling_date",
    lambda x, past, _: (past > 0) | x.inherits("Date"),
    """The start of the `unit` that follows each date's own.

    Example:
        ceiling_date(ymd("2024-02-10"), "month")
        round_date(ymd("2024-02-10"), "month")
        days_in_month(ymd("2024-02-10"))
        leap_year(2024)
    """,
)
_declare_rounding(
    "round_date", lambda _, past, left: past >= left, "The nearest start of a `unit`."
)
