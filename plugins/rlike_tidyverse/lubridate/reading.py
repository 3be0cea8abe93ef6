"""Making dates and times: from text whose order is known, or from numbers."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_text,
    box,
    builtin,
    call,
    current,
    group,
    is_text,
    warn,
)
from rlike_tidyverse.lubridate.calendar import (
    DAY,
    EPOCH_YEAR,
    MONTHS,
    dates_at,
    in_month,
    in_step,
    readings_of,
    times_at,
)

_MONTH_NUMBERS = {
    spelling.lower(): str(number)
    for number, name in enumerate(MONTHS, start=1)
    for spelling in (name, name[:3])
}
_CLOCK = re.compile(
    r"(?i)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?"
    r"(?P<zone>z|utc|(?P<hours>[-+]\d\d):?(?P<minutes>\d\d)?)?$"
)
_SAMPLE_DAYS = {"ymd": "2024-03-15", "mdy": "March 15, 2024", "dmy": "15/03/2024"}
_MANY = 1000
_MOST_DIGITS = 15  # that a double holds exactly
_LAST_SHORT_YEAR = 68
"""Two digits up to this are a year of the 2000s."""


def _fields(text: str, order: str) -> list[str]:
    words = (_MONTH_NUMBERS.get(word, word) for word in re.findall(r"\d+|[a-z]+", text.lower()))
    fields = [word for word in words if word.isdecimal()]
    if len(fields) != 1:
        return fields
    digits = fields[0].zfill(len(fields[0]) + len(fields[0]) % 2)  # a number loses its leading 0
    year = r"(\d{4})" if len(digits) > 2 * len(order) else r"(\d\d)"
    packed = re.fullmatch("".join(year if x == "y" else r"(\d\d)" for x in order), digits)
    return list(packed.groups()) if packed else []


def _midnight(order: str, text: str) -> float:
    """`order` has a letter for each field: year, quarter, month or day."""
    try:
        parts = dict(zip(order, _fields(text, order), strict=True))
        year, month = int(parts["y"]), 3 * int(parts["q"]) - 2 if "q" in parts else int(parts["m"])
        if len(parts["y"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        elif len(parts["y"]) != 4:
            return NA_REAL
        day = datetime.date(year, month, int(parts.get("d", 1)))
    except (ValueError, OverflowError):
        return NA_REAL
    return (day - datetime.date(EPOCH_YEAR, 1, 1)).days * DAY


def _time_of_day(letters: str, clock: str) -> float:
    """`letters` is "hm" or "hms"."""
    found = _CLOCK.fullmatch(clock.rstrip())
    if found is None or (found[3] is not None) != letters.endswith("s"):
        return NA_REAL
    hour, minute, second = int(found[1]), int(found[2]), float(found[3] or 0)
    if found[4] and hour <= 12:
        hour = hour % 12 + 12 * (found[4].lower() == "pm")
    if hour > 23 or minute > 59 or second >= 61:
        return NA_REAL
    if ahead := found["hours"]:
        hour, minute = hour - int(ahead), minute - int(ahead[0] + (found["minutes"] or "0"))
    return (hour * 60 + minute) * 60 + second


def _clock_start(text: str) -> int:
    colon = text.find(":")
    return len(text) if colon < 1 else colon - 1 - text[colon - 2 : colon].isdecimal()


def _read(order: str, texts: list[str]) -> Array:
    """For an order such as "ymd" or "mdy_hm". Days and clock times repeat, so each is read once."""
    letters, _, clock = order.partition("_")
    midnight, time_of_day = cache(partial(_midnight, letters)), cache(partial(_time_of_day, clock))
    if (digits := _aligned_digits(texts)) is not None:
        cut = _clock_start(texts[0]) if clock else len(texts[0])
        days = _read_stretch(midnight, texts, digits, slice(cut))
        return days + _read_stretch(time_of_day, texts, digits, slice(cut, None)) if clock else days

    def read(text: str) -> float:
        cut = _clock_start(text)
        return midnight(text[:cut]) + time_of_day(text[cut:])

    return np.array(list(map(read if clock else midnight, texts)), float)


def _aligned_digits(texts: list[str]) -> Array | None:
    """A row of digits for each text, with 0 for other marks, if many differ in digits alone."""
    if len(texts) < _MANY or not texts[0].isprintable():
        return None
    codes = np.frombuffer("\n".join([*texts, ""]).encode("utf-8", "replace"), np.uint8)
    if len(codes) != len(texts) * (len(texts[0]) + 1):
        return None
    rows = codes.reshape(len(texts), -1)
    is_digit = (rows[0] >= ord("0")) & (rows[0] <= ord("9"))
    digits = rows - np.where(is_digit, ord("0"), rows[0])  # a lower code wraps round to a high one
    is_aligned = (digits <= np.uint8(9) * is_digit).all() and is_digit.sum() <= _MOST_DIGITS
    return digits if is_aligned and texts[0].isascii() else None


def _read_stretch(
    read: Callable[[str], float], texts: list[str], digits: Array, stretch: slice
) -> Array:
    """Read the same stretch of each text, telling the distinct ones by their digits."""
    numbers = np.zeros(len(texts), np.int64)
    for mark, column in zip(texts[0][stretch], digits.T[stretch], strict=False):
        if mark.isdecimal():
            numbers *= 10
            numbers += column
    codes, first = group(Double(numbers))
    return np.asarray(np.array([read(texts[i][stretch]) for i in first.tolist()])[codes])


def read_in_orders(x: Value, orders: Sequence[str], quiet: bool) -> Array:
    """Each text by the first order that fits it."""
    texts = as_text(x)
    if isinstance(x, Double) and not x.classes:  # 20200000 must not become "2.02e+07"
        texts = Character.masked(as_text(call("sprintf", "%.15g", x)).data, x.is_na())
    readings, known = np.full(len(texts), NA_REAL), ~texts.is_na()
    for order in orders:
        unread = np.isnan(readings) & known
        readings[unread] = _read(order, texts.data[unread].tolist())
    failed = np.count_nonzero(np.isnan(readings) & known)
    if failed and not quiet:
        everything = "All formats failed to parse. No formats found."
        warn(everything if np.isnan(readings).all() else f" {failed} failed to parse.")
    return readings


def _read_times(x: Value, orders: Sequence[str], zone: str, quiet: bool) -> Value:
    """A text that states its offset from UTC is an instant, which `zone` only displays."""
    readings = read_in_orders(x, orders, quiet)
    times = as_double(times_at(readings, zone))
    if zone == "UTC":
        return times
    clocks = (_CLOCK.search(text.rstrip()) for text in as_text(x).spelled())
    is_instant = [bool(clock and clock["zone"]) for clock in clocks]
    return Double(np.where(is_instant, readings, times.data), times.attrs)


def _declare_reader(order: str, sample: str) -> None:
    kind, zone = ("times", '"UTC"') if "_" in order else ("dates", "NULL")
    doc = f'Read {kind} written like {sample}.\n\nExample:\n    {order}("{sample}")'

    @builtin(f"{order}(..., quiet = FALSE, tz = {zone}, locale, truncated = 0)", doc=doc)
    def read(dots: Dots, quiet: bool, tz: str | None) -> Value:
        if tz is not None:
            times = [_read_times(x, [order], tz, quiet) for x in dots.values or [Character([])]]
            return times[0] if len(times) == 1 else call("c", *times)
        return dates_at(
            np.concatenate([[], *(read_in_orders(x, [order], quiet) for x in dots.values)])
        )


for _order, _day in _SAMPLE_DAYS.items():
    _declare_reader(_order, _day)
    _declare_reader(f"{_order}_hms", f"{_day} 09:30:00")
    _declare_reader(f"{_order}_hm", f"{_day} 09:30")
_declare_reader("ym", "2024-03")
_declare_reader("my", "Mar 2024")
_declare_reader("yq", "2024 Q1")


@builtin('parse_date_time(x, orders, tz = "UTC", quiet = FALSE)')
def parse_date_time(x: Vector, orders: list[str], tz: str, quiet: bool) -> Value:
    """Read times that are written in several orders, such as "mdy" and "ymd HMS".

    Example:
        parse_date_time(c("2024-03-15", "3/16/2024"), c("ymd", "mdy"))
    """
    return _read_times(x, [*map(_as_order, orders)], tz, quiet)


def _as_order(written: str) -> str:
    letters = re.sub(r"[^a-z]", "", written.lower()).replace("b", "m")
    found = re.fullmatch(r"([ymd]{2,3})(hms?)?", letters)
    if found is None or not {"y", "m"} <= set(found[1]):
        raise Unsupported(f"rlike cannot read the order '{written}'", hint="Use strptime().")
    return "_".join(filter(None, found.groups()))


YEAR_FIRST = ("ymd_hms", "ymd_hm", "ymd")


@builtin("as_date(x, format = NULL)")
def as_date(x: Vector, format_: str | None) -> Value:
    """Turn times, or text written year first or in a `format`, into dates."""
    if format_ is not None:
        return call("as.Date", x, format=format_)
    if is_text(x):
        return dates_at(read_in_orders(x, YEAR_FIRST, quiet=False))
    return dates_at(readings_of(x)) if x.inherits("POSIXt") else call("as.Date", x)


@builtin('as_datetime(x, tz = "UTC")')
def as_datetime(x: Vector, tz: str) -> Value:
    """Turn dates, seconds since 1970, or text written year first, into times.

    Example:
        as_datetime("2024-03-15 09:30")
        make_datetime(2024, 3, 15, 9, 30) < now()
    """
    if is_text(x):
        return _read_times(x, YEAR_FIRST, tz, quiet=False)
    return times_at(readings_of(x), tz) if x.inherits("Date") else call("as.POSIXct", x, tz=tz)


def _days(year: Array, month: Array, day: Array) -> Array:
    year, month, day = in_step(year, month, day)
    months = (year - EPOCH_YEAR) * 12 + np.where((month >= 1) & (month <= 12), month - 1, NA_REAL)
    return in_month(months, (day - 1) * DAY)


@builtin("make_date(year = 1970L, month = 1L, day = 1L)")
def make_date(year: Double, month: Double, day: Double) -> Value:
    """Dates from their years, months and days."""
    return dates_at(_days(year.data, month.data, day.data))


@builtin(
    'make_datetime(year = 1970L, month = 1L, day = 1L, hour = 0L, min = 0L, sec = 0, tz = "UTC")'
)
def make_datetime(
    year: Double, month: Double, day: Double, hour: Double, min_: Double, sec: Double, tz: str
) -> Value:
    """Times from their years, months, days, hours, minutes and seconds."""
    days = _days(year.data, month.data, day.data)
    return times_at(np.sum(in_step(days, hour.data * 3600, min_.data * 60, sec.data), axis=0), tz)


@builtin("date(x)")
def date(x: Vector | None) -> Value:
    """The date of each time. With no argument, the present time as text.

    Example:
        lubridate::date(with_tz(now(), "UTC"))
    """
    if x is None:
        return call(current().catalogue.export("base", "date") or NULL)
    return as_date(x, None)


@builtin('with_tz(time, tzone = "")')
def with_tz(time: Vector, tzone: str) -> Value:
    """The same moments, as the clocks of another time zone show them."""
    return call("as.POSIXct", time).with_attr("tzone", box(tzone))


@builtin("today()")
def today() -> Value:
    """Today's date."""
    return call("Sys.Date")


@builtin("now()")
def now() -> Value:
    """The present time."""
    return call("Sys.time")
