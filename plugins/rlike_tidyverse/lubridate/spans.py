"""Stretches of time: periods such as `months(2)`, and the interval between two dates.

A period is stored as it prints, "2m 0d 0H 0M 0S", so that it is an ordinary vector in a table. An
interval is a matrix of readings, with a column for the start and one for the end.
"""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Context,
    Double,
    Invisible,
    Logical,
    Promise,
    RError,
    Subscripts,
    Value,
    Vector,
    as_character,
    as_double,
    box,
    builtin,
    call,
    each_string,
    group,
    group_rows,
    match_choice,
    name_of,
    number_text,
    row_count,
)
from rlike_tidyverse.lubridate.calendar import (
    DAY,
    MONTHS_IN,
    SECONDS_IN,
    in_step,
    months_later,
    readings_of,
    restored,
    times_at,
    unit_named,
    zone_of,
)

_LETTERS = "ymdHMS"
_UNITS = ("year", "month", "day", "hour", "minute", "second")
_YEAR = 365.25 * DAY
_AVERAGE_SECONDS = np.array([_YEAR, _YEAR / 12, *(SECONDS_IN[unit] for unit in _UNITS[2:])])
_KINDS = ("Period", "Interval")
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


def _period(amounts: Array) -> Character:
    """From a row for each of the six units."""

    def spelled(numbers: list[float]) -> str | None:
        first = next((i for i, number in enumerate(numbers) if number), len(numbers) - 1)
        parts = [
            number_text(x, scipen=99) + unit for x, unit in zip(numbers, _LETTERS, strict=True)
        ]
        return " ".join(parts[first:]) if all(map(math.isfinite, numbers)) else None

    codes, first = group_rows([Double(row) for row in amounts])
    texts = np.array([*map(spelled, amounts[:, first].T.tolist())], object)
    return Character(texts[codes]).with_class("Period")


def _amounts(x: Value) -> Array:
    """A row for each of the six units. Anything but a period counts as seconds."""
    if x.inherits("Interval"):
        start, end = _ends(x)
        return np.outer(_one("second"), end - start)
    if not x.inherits("Period"):
        seconds = call("as.numeric", x, units="secs") if x.inherits("difftime") else x
        return np.outer(_one("second"), as_double(seconds).data)

    def read(text: str) -> list[float]:
        return [0.0] * (len(_UNITS) - 1 - text.count(" ")) + [float(x[:-1]) for x in text.split()]

    texts = as_character(x)
    codes, first = group(texts)
    rows = each_string(Character(texts.data[first]), read, [NA_REAL] * len(_UNITS))
    return np.reshape(rows, (-1, len(_UNITS))).T[:, codes]


def _one(unit: str) -> Array:
    """The amounts in one of a unit."""
    if unit in _UNITS:
        return np.asarray(np.eye(len(_UNITS))[_UNITS.index(unit)])
    return np.asarray(7 * _one("day") if unit == "week" else MONTHS_IN[unit] * _one("month"))


def _declare_period(unit: str, name: str) -> None:
    doc = f"So many {unit}s, to add to a date.\n\nExample:\n    today() + {unit}s(2)"

    @builtin(f"{name}(x = 1)", doc=doc)
    def period(x: Double) -> Character:
        if unit != "second" and (x.data % 1 > 0).any():
            raise RError("periods must have integer values")
        return _period(np.outer(_one(unit), x.data))


for _unit in (*_UNITS, "week"):
    _declare_period(_unit, "months.numeric" if _unit == "month" else f"{_unit}s")


def _declare_duration(unit: str) -> None:
    doc = f"So many {unit}s of one fixed length.\n\nExample:\n    today() + d{unit}s(4)"

    @builtin(f"d{unit}s(x = 1)", doc=doc)
    def duration(x: Double) -> Value:
        return call(
            "as.difftime", Double(x.data * (_AVERAGE_SECONDS @ _one(unit)) / DAY), units="days"
        )


for _unit in ("day", "week", "year"):
    _declare_duration(_unit)


def _later(readings: Array, amounts: Array, *, roll_back: bool = False) -> Array:
    readings, years, months, seconds = in_step(
        readings, *amounts[:2], _AVERAGE_SECONDS[2:] @ amounts[2:]
    )
    return np.asarray(months_later(readings, 12 * years + months, roll_back=roll_back) + seconds)


def _shifted(time: Value, amounts: Array, *, roll_back: bool = False) -> Value:
    has_clock = bool(np.nan_to_num(amounts[3:]).any())
    return restored(
        _later(readings_of(time), amounts, roll_back=roll_back), time, as_time=has_clock
    )


def _is_time(x: Value) -> bool:
    return x.inherits("Date") or x.inherits("POSIXt")


@builtin("Ops.Period(e1, e2)", "Ops.Interval(e1, e2)")
def operate_on_periods(e1: Value, e2: Value | None, context: Context) -> Value:
    """Add periods to dates and to one another, multiply and compare them, and count them."""
    symbol, sign = context.generic, -1 if context.generic == "-" else 1
    if e1.inherits("Interval") and e2 is not None and symbol in ("/", "%/%"):
        ratios = _periods_within(e1, _amounts(e2))
        return Double(ratios if symbol == "/" else np.trunc(ratios))
    if e2 is None:
        return _period(sign * _amounts(e1))
    if symbol in ("+", "-") and _is_time(e1):
        return _shifted(e1, sign * _amounts(e2))
    if symbol == "+" and _is_time(e2):
        return _shifted(e2, _amounts(e1))
    if symbol in ("+", "-"):
        pairs = zip(_amounts(e1), sign * _amounts(e2), strict=True)
        return _period(np.array([np.add(*in_step(*pair)) for pair in pairs]))
    if symbol == "*" and e1.inherits("Period") != e2.inherits("Period"):
        period, times = (e1, e2) if e1.inherits("Period") else (e2, e1)
        return _period(
            np.array([np.multiply(*in_step(x, as_double(times).data)) for x in _amounts(period)])
        )
    if symbol in _COMPARISONS or symbol in ("/", "%/%") and e2.inherits("Period") and e1.classes:
        return call(symbol, as_number(e1), as_number(e2))
    raise RError(f"'{symbol}' is not defined for these periods")


@builtin("chooseOpsMethod.Period(x, y, ...)", ignore=["x", "y"])
def takes_precedence() -> bool:
    """In `date + months(1)`, the period's method does the work.

    Example:
        today() + months(1)
    """
    return True


def _declare_month_safe(symbol: str, sign: int) -> None:
    doc = f"""As {symbol} with a period, but a day that the new month lacks becomes its last day.

    Example:
        ymd("2024-03-31") %m{symbol}% months(1)
    """

    @builtin(f"`%m{symbol}%`(e1, e2)", doc=doc)
    def shift(e1: Vector, e2: Vector) -> Value:
        return _shifted(e1, sign * _amounts(e2), roll_back=True)


_declare_month_safe("+", 1)
_declare_month_safe("-", -1)


@builtin(
    *(f'as.{x}.{kind}(x, units = "secs", ...)' for x in ("double", "numeric") for kind in _KINDS)
)
def as_number(x: Value, units: str = "secs") -> Double:
    """The length of a period or an interval, with 365.25 days to the year."""
    return Double(_AVERAGE_SECONDS @ _amounts(x) / (_AVERAGE_SECONDS @ _one(unit_named(units))))


@builtin("`[.Period`(x, ...)")
def subset_periods(x: Vector, dots: Subscripts) -> Value:
    """Take some periods."""
    return call("[", x.without("class"), dots).with_class("Period")


@builtin("interval(start, end)", "`%--%`(start, end)")
def interval(start: Vector, end: Vector) -> Double:
    """The time from `start` to `end`. Divide it by a period to count those within it.

    Example:
        life <- interval(ymd("1990-05-01"), ymd("2024-03-01"))
        life %/% years(1)
        time_length(life, "months")
        ymd("2000-01-01") %within% (ymd("1999-01-01") %--% today())
    """
    ends = np.column_stack(in_step(readings_of(start), readings_of(end)))
    return Double.from_array(ends).with_attr("tzone", box(zone_of(start))).with_class("Interval")


@builtin("length.Interval(x)")
def interval_count(x: Vector) -> int:
    """How many intervals there are."""
    return row_count(x)


def _ends(x: Value) -> Array:
    if not x.inherits("Interval"):
        raise RError("this needs an interval", hint="Make one with interval(start, end).")
    return as_double(x).data.reshape(2, -1)


def _periods_within(span: Value, amounts: Array) -> Array:
    """Whole periods by the calendar, and then the share of the next one that has passed."""
    start, end, *rows = in_step(*_ends(span), *amounts)
    amounts = np.array(rows) * np.where(end < start, -1, 1)

    def after(counts: Array) -> Array:
        return _later(start, amounts * counts, roll_back=True)

    with np.errstate(all="ignore"):
        whole = np.round((end - start) / (_AVERAGE_SECONDS @ amounts))
        whole -= np.abs(after(whole) - start) > np.abs(end - start)
        counts = whole + (end - after(whole)) / (after(whole + 1) - after(whole))
    return np.asarray(np.where(end < start, -counts, counts))


@builtin('time_length(x, unit = "second")')
def time_length(x: Vector, unit: str) -> Double:
    """The length of an interval, a period or a time difference, in a `unit` such as "years"."""
    if x.inherits("Interval"):
        return Double(_periods_within(x, _one(unit_named(unit))[:, None]))
    return as_number(x, unit)


@builtin("as.period(x)")
def as_period(x: Vector) -> Character:
    """An interval as years, months, days and so on, such as someone's age.

    Example:
        as.period(interval(ymd("1990-05-01"), ymd("2024-03-15")))$year
    """
    start, end = _ends(x)
    months = np.trunc(_periods_within(x, _one("month")[:, None]))
    rest = end - months_later(start, months, roll_back=True)
    parts = [
        months / 12,
        np.fmod(months, 12),
        rest / DAY,
        np.fmod(rest, DAY) / 3600,
        np.fmod(rest, 3600) / 60,
    ]
    return _period(np.vstack([np.trunc(parts), np.fmod(rest, 60)]))


@builtin("`$.Period`(x, name)")
def period_part(x: Vector, name: Promise) -> Double:
    """The `year`, `month`, `day`, `hour`, `minute` or `second` of each period."""
    return Double(_amounts(x)[_UNITS.index(match_choice(box(name_of(name.expr)), _UNITS))])


@builtin("`%within%`(a, b)")
def is_within(a: Vector, b: Vector) -> Logical:
    """Whether each date lies in an interval, ends included."""
    readings, start, end = in_step(readings_of(a), *_ends(b))
    return Logical.masked(
        (readings - start) * (readings - end) <= 0, np.isnan(readings + start + end)
    )


@builtin("format.Period(x, ...)", "format.Interval(x, ...)")
def span_texts(x: Vector) -> Value:
    """Periods or intervals as text."""
    if not x.inherits("Interval"):
        return x.bare()
    ends = (call("format", times_at(each, zone_of(x)), usetz=True) for each in _ends(x))
    return call("paste", *ends, sep="--")


@builtin("print.Period(x, ...)", "print.Interval(x, ...)")
def print_spans(x: Vector) -> Invisible:
    """Show periods or intervals."""
    call("print", span_texts(x), quote=x.inherits("Period"))
    return Invisible(x)
