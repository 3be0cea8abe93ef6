"""Reading dates and times from text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from time import time

import numpy as np

from rlike.library.base.constants import MONTHS
from rlike.library.base.dates.moments import Moments, wall_seconds
from rlike.library.base.dates.writing import WEEKDAYS, format_tokens
from rlike.library.base.dates.zones import from_wall
from rlike.library.base.text.strings import each_string
from rlike.runtime import note
from rlike.values import NA_REAL, Array, Character, Mask, RError, Unsupported
from rlike.values.grouping import group
from rlike.values.recycling import common_length, recycle, recycled_turns
from rlike.values.times import DAY

Field = tuple[str, str, Callable[[str], float]]
"""What a code sets, the pattern of its text, and how that text becomes a number."""

_YEAR_100 = (100 - 1970) * 365.25 * DAY


def _number(field: str, digits: int, low: int, high: int) -> Field:
    return field, rf" *+(\d{{1,{digits}}}+)", lambda s: int(s) if low <= int(s) <= high else np.nan


def _word(field: str, words: Sequence[str], first: int) -> Field:
    numbers = {word[:3].lower(): number for number, word in enumerate(words, first)}
    pattern = "|".join(f"{word[:3]}(?:{word[3:]})?+" for word in words)
    return field, f"((?i:{pattern}))", lambda text: numbers[text[:3].lower()]


def _offset(text: str) -> float:
    digits = text[1:].replace(":", "").ljust(4, "0")
    return (int(digits[:2]) * 3600 + int(digits[2:]) * 60) * (-1 if text[0] == "-" else 1)


_FIELDS: dict[str, Field] = {
    "%Y": _number("year", 4, 0, 9999),
    "%y": ("year", r" *+(\d\d?+)", lambda text: (int(text) - 69) % 100 + 1969),
    "%m": _number("month", 2, 1, 12),
    **dict.fromkeys(("%b", "%B"), _word("month", MONTHS, 1)),
    **dict.fromkeys(("%d", "%e"), _number("day", 2, 1, 31)),
    "%j": _number("day_of_year", 3, 1, 366),
    **dict.fromkeys(("%a", "%A"), _word("weekday", WEEKDAYS, 0)),
    "%u": _number("weekday", 1, 1, 7),
    "%w": _number("weekday", 1, 0, 6),
    "%U": _number("sunday_week", 2, 0, 53),
    "%W": _number("monday_week", 2, 0, 53),
    "%V": _number("ignored", 2, 0, 53),
    **dict.fromkeys(("%H", "%k"), _number("hour", 2, 0, 24)),
    **dict.fromkeys(("%I", "%l"), _number("dial_hour", 2, 1, 12)),
    "%p": _word("afternoon", ["AM", "PM"], 0),
    "%M": _number("minute", 2, 0, 59),
    "%S": _number("second", 2, 0, 61),
    "%OS": ("second", r" *+(\d++\.?\d*+)", float),
    "%z": ("offset", r" *+(Z|[-+]\d\d(?::?\d\d)?)", _offset),
    "%s": ("instant", r"(\d++)", float),
}


def _piece(token: str) -> str:
    if token in _FIELDS:
        return _FIELDS[token][1]
    if token == "%Z":
        raise Unsupported("use of %Z for input is not supported")
    if token[0] == "%":
        return "%" if token == "%%" else "(?!)"
    return r"\s*+".join(map(re.escape, re.split(r"\s+", token)))


@lru_cache(maxsize=256)
def _pattern(layout: str) -> re.Pattern[str]:
    return re.compile("".join(map(_piece, format_tokens(layout))), re.ASCII)


def _fields(texts: list[str | None], layout: str) -> tuple[dict[str, Array], Array]:
    """The numbers that the format picks out, and which texts fit it. Any rest is ignored."""
    match = _pattern(layout).match
    codes = [_FIELDS[token] for token in format_tokens(layout) if token in _FIELDS]
    matches = [None if text is None else match(text) for text in texts]
    fits = np.array([found is not None for found in matches], bool)
    fields = {}
    for number, (field, _, convert) in enumerate(codes, start=1):
        column = Character([found and found[number] for found in matches])
        fields[field] = np.array(each_string(column, convert, np.nan), float)
        fits &= ~np.isnan(fields[field])
    return fields, fits


def _midnights(fields: dict[str, Array], count: int, zone: str) -> Array:
    """The wall seconds at which each date begins. What the text leaves out is today's."""
    today, zero = Moments(np.array([time()]), zone), np.zeros(count)

    def field(name: str) -> Array:
        return fields[name] if name in fields else getattr(today, name) + zero

    def new_year() -> Array:
        return wall_seconds(field("year"), zero + 1, zero + 1, zero)

    if "day_of_year" in fields:
        wall = new_year() + (fields["day_of_year"] - 1) * DAY
        return np.where(Moments(wall, "UTC").year == field("year"), wall, np.nan)
    for week, first_day in (("sunday_week", 0), ("monday_week", 1)):
        if week in fields and "weekday" in fields:
            first_week = (first_day - Moments(new_year(), "UTC").weekday) % 7
            days = first_week + (fields[week] - 1) * 7 + (fields["weekday"] - first_day) % 7
            return np.asarray(new_year() + days * DAY)
    if "month" in fields and "day" not in fields:
        note('A date needs a day. Add one first, as in paste0("2024-03", "-01").')
        return zero + np.nan
    day = field("day")
    wall = wall_seconds(field("year"), field("month"), day, zero)
    return np.where(Moments(wall, "UTC").day == day, wall, np.nan)  # there is no February 30


def _read(texts: list[str | None], layout: str, zone: str) -> Array:
    fields, fits = _fields(texts, layout)
    hour = fields.get("hour", 0)
    if "dial_hour" in fields:
        hour = fields["dial_hour"] % 12 + 12 * fields.get("afternoon", 0)
    clock = hour * 3600 + fields.get("minute", 0) * 60 + fields.get("second", 0)
    wall = _midnights(fields, len(texts), zone) + clock
    instants = wall - fields["offset"] if "offset" in fields else from_wall(wall, zone)
    return np.where(fits & ~np.isnan(wall), fields.get("instant", instants), NA_REAL)


def read_moments(x: Character, layouts: Sequence[str | None], zone: str) -> Moments:
    """Read each text with its format, which is recycled. One that does not fit gives NA."""
    if not layouts:
        raise RError("invalid 'format' argument")
    count = common_length(x, layouts)
    texts, instants = recycle(x.data, count), np.full(count, NA_REAL)
    for layout, turn in recycled_turns(layouts, count):
        if layout is None:
            continue
        codes, first = group(Character(texts[turn]))
        instants[turn] = _read(texts[turn][first].tolist(), layout, zone)[codes]
    moments = Moments(instants, zone)
    _note_early_year(texts, moments)
    return moments


def _note_early_year(texts: Array, moments: Moments) -> None:
    early = np.flatnonzero(moments.instants < _YEAR_100)
    if len(early):
        note(
            f'"{texts[early[0]]}" was read as a date in the year {moments.year[early[0]]}. Give'
            ' its format, such as "%d/%m/%Y"; %Y is a year of four digits, and %y one of two.'
        )


def read_by_trial(
    x: Character, layouts: Sequence[str], zone: str, *, must_fit: Mask, optional: bool
) -> Moments:
    """Read with the first of the formats that fits all the texts marked in `must_fit`."""
    first = x.data[must_fit][:1].tolist()
    misfits = first
    for layout in layouts:
        if all(map(_pattern(layout).match, first)):  # a quick look, before reading them all
            moments = read_moments(x, [layout], zone)
            misfits = x.data[must_fit & moments.missing].tolist()
            if not misfits:
                return moments
    if optional or not misfits:
        return read_moments(x, [None], zone)
    raise RError(
        "character string is not in a standard unambiguous format",
        hint=f'Say how "{misfits[0]}" is written, as in format = "%m/%d/%Y".',
    )
