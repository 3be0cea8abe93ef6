"""Dates and times as readings of a wall clock.

A reading is the seconds since 1970 began by that clock, or NaN. Every day then has 86,400 seconds,
whatever the time zone does, and the calendar is plain arithmetic.
"""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Double,
    RError,
    Value,
    as_character,
    as_double,
    as_list,
    call,
)
from rlike_tidyverse.vectors import is_number

DAY = 86_400
SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
MONTHS_IN = {"month": 1, "bimonth": 2, "quarter": 3, "halfyear": 6, "year": 12}
MONTHS = (
    "January February March April May June July August September October November December"
).split()
EPOCH_YEAR = 1970

_EPOCH_WEEKDAY = 4  # a Thursday
_FURTHEST = 1e14
"""No count of days or months beyond this is a date."""


def unit_named(text: str) -> str:
    """The unit that "months", "min" or "secs" stands for."""
    stem = text.lower().removesuffix("s")
    fits = [unit for unit in (*SECONDS_IN, *MONTHS_IN) if stem and unit.startswith(stem)]
    if len(fits) != 1:
        raise RError(f"Invalid period name: {text}", hint='Use a unit such as "week" or "month".')
    return fits[0]


def _converted(counts: Array, unit: str, wanted: str) -> Array:
    known = np.abs(counts) < _FURTHEST
    moments = np.floor(np.where(known, counts, 0)).astype(f"datetime64[{unit}]")
    return np.where(known, moments.astype(f"datetime64[{wanted}]").astype(np.int64), NA_REAL)


def month_count(readings: Array) -> Array:
    """The whole months since 1970 began."""
    return _converted(readings / DAY, "D", "M")


def month_start(months: Array) -> Array:
    return _converted(months, "M", "D") * DAY


def weekday(readings: Array, first: int) -> Array:
    """The days since the week began, on Monday (1) or another day up to Sunday (7)."""
    return np.asarray((readings // DAY + _EPOCH_WEEKDAY - first) % 7)


def in_month(months: Array, elapsed: Array, *, roll_back: bool = False) -> Array:
    """So many seconds into each month. A day that it lacks gives NA, or else its last day."""
    start = month_start(months)
    length = month_start(months + 1) - start
    instead = start + length - DAY + elapsed % DAY if roll_back else NA_REAL
    return np.where((elapsed >= 0) & (elapsed < length), start + elapsed, instead)


def months_later(readings: Array, count: Array, *, roll_back: bool = False) -> Array:
    months = month_count(readings)
    return in_month(months + count, readings - month_start(months), roll_back=roll_back)


def readings_of(x: Value) -> Array:
    if x.inherits("Date"):
        return np.floor(as_double(x).data) * DAY
    if x.inherits("POSIXct") and zone_of(x) in ("UTC", "GMT"):
        return as_double(x).data
    if is_plain_number(x):
        raise RError("`x` must be a date, not a number.", hint="Convert it with ymd() or mdy().")
    parts = as_list(call("unclass", call("as.POSIXlt", x)))
    second, minute, hour, day, month, year = (as_double(part).data for part in parts.data[:6])
    start = month_start((year + 1900 - EPOCH_YEAR) * 12 + month)
    return np.asarray(start + (day - 1) * DAY + hour * 3600 + minute * 60 + second)


def zone_of(x: Value) -> str:
    """A date counts as being in UTC. "" is the computer's own zone."""
    zones = as_character(x.attr("tzone") or NULL).spelled()
    return zones[0] if zones else "" if x.inherits("POSIXt") else "UTC"


def dates_at(readings: Array) -> Double:
    return Double(np.floor(readings / DAY)).with_class("Date")


def times_at(readings: Array, zone: str) -> Value:
    times = call(".POSIXct", Double(readings), tz="UTC")
    if zone == "UTC":
        return times
    return call(
        "as.POSIXct",
        call("format", times, "%Y-%m-%d %H:%M:%OS6"),
        format="%Y-%m-%d %H:%M:%OS",
        tz=zone,
    )


def restored(readings: Array, x: Value, *, as_time: bool = False) -> Value:
    """Dates, or times in the zone of `x` if it has times or they are asked for."""
    return times_at(readings, zone_of(x)) if as_time or x.inherits("POSIXt") else dates_at(readings)


def in_step(*arrays: Array) -> list[Array]:
    """Recycled to one length, as arithmetic does."""
    size = max(map(len, arrays)) if all(map(len, arrays)) else 0
    return [np.resize(array, size) for array in arrays]


def is_plain_number(x: Value) -> bool:
    return is_number(x) and not x.classes
