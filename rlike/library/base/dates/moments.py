"""One view of the three classes that hold points in time, and the calendar behind it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from rlike.library.base.dates.zones import (
    UNIVERSAL,
    Rules,
    from_wall,
    session_zone,
    to_wall,
    zone_rules,
)
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Mask,
    Value,
    Vector,
    as_character,
    as_double,
    box,
)
from rlike.values.distinct import map_by_table
from rlike.values.times import DAY, SECONDS_IN

MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}

_JANUARY_2025 = (2025 - 1970) * 12
_FARTHEST = 1e16
"""Seconds beyond which the year would not fit in an R integer."""


def _converted(counts: Array, unit: str, to: str) -> Array:
    """Days or months since 1970 as the other."""
    return map_by_table(
        lambda some: some.astype(f"datetime64[{unit}]").astype(f"datetime64[{to}]").view(np.int64),
        counts,
    )


def month_start(months: Array) -> Array:
    """The day on which each month begins, both counted from January 1970."""
    return _converted(months, "M", "D")


def wall_seconds(year: Array, month: Array, day: Array, seconds: Array) -> Array:
    """Fields may overflow into the next: month 13 is January, and February 31 is in March."""
    months = (year - 1970) * 12 + month - 1
    known = np.isfinite(months)
    days = month_start(np.where(known, months, 0).astype(np.int64)) + day - 1
    return np.where(known, days * DAY + seconds, NA_REAL)


class Moments:
    """Points in time, as a zone's calendar and clocks show them. Months and days count from 1."""

    def __init__(self, instants: Array, zone: str) -> None:
        self.instants = instants
        self.zone = zone

    @classmethod
    def at_wall(cls, wall: Array, zone: str) -> Moments:
        return cls(from_wall(wall, zone), zone)

    @cached_property
    def missing(self) -> Mask:
        return ~(np.abs(self.instants) < _FARTHEST)

    @cached_property
    def rules(self) -> Rules:
        return zone_rules(self.instants, self.zone)

    @cached_property
    def wall(self) -> Array:
        """Zero where the moment is missing, so that every field can be worked out."""
        offset = 0 if self.zone in UNIVERSAL else self.rules.offset
        return np.where(self.missing, 0, self.instants + offset)

    @cached_property
    def days(self) -> Array:
        return self._whole_seconds // DAY

    @cached_property
    def _whole_seconds(self) -> Array:
        """Integers divide several times faster than doubles."""
        return np.floor(self.wall).astype(np.int64)

    @cached_property
    def months(self) -> Array:
        return _converted(self.days, "D", "M")

    @property
    def year(self) -> Array:
        return np.asarray(self.months // 12 + 1970)

    @property
    def month(self) -> Array:
        return np.asarray(self.months % 12 + 1)

    @property
    def day(self) -> Array:
        return np.asarray(self.days - month_start(self.months) + 1)

    @property
    def day_of_year(self) -> Array:
        return np.asarray(self.days - month_start(self.months // 12 * 12) + 1)

    @property
    def weekday(self) -> Array:
        """Sunday is 0."""
        return np.asarray((self.days + 4) % 7)

    @property
    def hour(self) -> Array:
        return np.asarray(self._whole_seconds // 3600 - self.days * 24)

    @property
    def minute(self) -> Array:
        return np.asarray(self._whole_seconds // 60 % 60)

    @property
    def second(self) -> Array:
        return np.asarray(self.wall - self._whole_seconds // 60 * 60)


def make_date(days: Array) -> Double:
    return Double(days).with_class("Date")


def make_time(instants: Array, zone: str | None) -> Double:
    time = Double(instants).with_class("POSIXct", "POSIXt")
    return time if zone is None else time.with_attr("tzone", box(zone))


def zone_of(x: Value) -> str:
    if x.inherits("Date"):
        return "UTC"
    zones = as_character(x.attr("tzone") or NULL).tolist()
    return str(zones[0] or "") if zones else ""


def moments_of(x: Vector, zone: str | None = None) -> Moments:
    """A Date, POSIXct or POSIXlt, seen from its own zone unless another is given."""
    zone = zone_of(x) if zone is None else zone
    if isinstance(x, List):
        return Moments(_instants_of_fields(x), zone)
    numbers = as_double(x).data
    return Moments(np.floor(numbers) * DAY if x.inherits("Date") else numbers, zone)


def names_of(x: Vector) -> Character | None:
    """The elements' names, which a POSIXlt keeps on its years."""
    return (x.field("year", Vector) if isinstance(x, List) else x).names_vector


def as_class_of(model: Vector, moments: Moments) -> Vector:
    """The moments as a Date if `model` is one, and otherwise as a POSIXct."""
    if model.inherits("Date"):
        return make_date(moments.instants // DAY)
    return make_time(moments.instants, moments.zone)


def _instants_of_fields(x: List) -> Array:
    fields = [
        as_double(x.field(name, Vector)).data
        for name in ("year", "mon", "mday", "hour", "min", "sec", "isdst")
    ]
    length = max(map(len, fields))
    year, month, day, hour, minute, second, is_summer = (np.resize(f, length) for f in fields)
    wall = wall_seconds(year + 1900, month + 1, day, hour * 3600 + minute * 60 + second)
    return from_wall(wall, zone_of(x), is_summer)


def make_fields(moments: Moments, names: Character | None = None) -> List:
    """A POSIXlt."""
    missing, rules = moments.missing, moments.rules

    def whole(numbers: Array) -> Integer:
        return Integer.masked(numbers, missing)

    fields = {
        "sec": Double.masked(moments.second, missing),
        "min": whole(moments.minute),
        "hour": whole(moments.hour),
        "mday": whole(moments.day),
        "mon": whole(moments.month - 1),
        "year": whole(moments.year - 1900).with_names(names),
        "wday": whole(moments.weekday),
        "yday": whole(moments.day_of_year - 1),
        "isdst": Integer(np.where(missing, -1, rules.is_summer)),
        "zone": Character(np.where(missing, "", rules.abbreviation)),
        "gmtoff": whole(rules.offset),
    }
    result = List.named(fields).with_class("POSIXlt", "POSIXt")
    return result.with_attr("tzone", _zone_labels(moments.zone)).with_attr("balanced", box(True))


def _zone_labels(zone: str) -> Character:
    """The zone's name, then its abbreviations in winter and in summer."""
    if (zone or session_zone()) in UNIVERSAL:
        return Character([zone or session_zone()])
    january_and_july = zone_rules(month_start(_JANUARY_2025 + np.array([0, 6])) * DAY, zone)
    order = np.argsort(january_and_july.is_summer, kind="stable")
    return Character([zone, *january_and_july.abbreviation[order]])


def moved(moments: Moments, *, months: Array | int = 0, days: Array | int = 0) -> Moments:
    """The same time on the clock, some calendar months and days later."""
    wall = wall_seconds(
        moments.year, moments.month + months, moments.day + days, moments.wall % DAY
    )
    return Moments.at_wall(wall, moments.zone)


def period_start(moments: Moments, unit: str, week_start: int = 1) -> Moments:
    """The beginning of the second, minute, hour, day, week, month, quarter or year."""
    if unit in ("secs", "mins", "hours"):
        elapsed = to_wall(moments.instants, moments.zone) % SECONDS_IN[unit]
        return Moments(moments.instants - elapsed, moments.zone)
    days = moments.days
    if unit == "weeks":
        days = days - (moments.weekday - week_start) % 7
    elif unit in MONTHS_IN:
        days = month_start(moments.months // MONTHS_IN[unit] * MONTHS_IN[unit])
    return Moments.at_wall(np.where(moments.missing, moments.instants, days * DAY), moments.zone)
