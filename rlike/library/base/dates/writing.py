"""Dates and times as text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from rlike.library.base.constants import MONTHS
from rlike.library.base.dates.moments import Moments, make_date, moments_of, names_of
from rlike.runtime import Dots, Invisible, builtin, call, generic, write
from rlike.values import Array, Character, Double, RError, Value, Vector, as_double, option
from rlike.values.distinct import map_by_table, map_distinct
from rlike.values.grouping import group
from rlike.values.recycling import common_length, recycle, recycled_turns
from rlike.values.times import DAY

WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MOST_DECIMALS = 6
_SHORTHANDS = {
    "%F": "%Y-%m-%d",
    "%T": "%H:%M:%S",
    "%X": "%H:%M:%S",
    "%R": "%H:%M",
    "%r": "%I:%M:%S %p",
    "%D": "%m/%d/%y",
    "%x": "%m/%d/%y",
    "%c": "%a %b %e %H:%M:%S %Y",
    "%h": "%b",
    "%n": "\n",
    "%t": "\t",
}


@lru_cache(maxsize=256)
def format_tokens(layout: str) -> list[str]:
    """A format as codes, such as "%d", and the text between them."""
    spelled_out = re.sub("%.", lambda code: _SHORTHANDS.get(code[0], code[0]), layout)
    return re.findall(r"(?s)%OS\d?|%[-_]?.|[^%]+|%", spelled_out)


def _thursday(moments: Moments) -> Moments:
    """The day that decides which year an ISO week belongs to."""
    return Moments((moments.days + 3 - (moments.weekday - 1) % 7) * DAY, "UTC")


# Each numeric code's padding, and its numbers.
_NUMBERS: dict[str, tuple[str, Callable[[Moments], Array]]] = {
    "Y": ("", lambda m: m.year),
    "y": ("02", lambda m: m.year % 100),
    "C": ("02", lambda m: m.year // 100),
    "m": ("02", lambda m: m.month),
    "d": ("02", lambda m: m.day),
    "e": ("2", lambda m: m.day),
    "j": ("03", lambda m: m.day_of_year),
    "H": ("02", lambda m: m.hour),
    "k": ("2", lambda m: m.hour),
    "I": ("02", lambda m: (m.hour - 1) % 12 + 1),
    "l": ("2", lambda m: (m.hour - 1) % 12 + 1),
    "M": ("02", lambda m: m.minute),
    "S": ("02", lambda m: m.second),
    "s": ("", lambda m: np.where(m.missing, 0, m.instants)),
    "w": ("", lambda m: m.weekday),
    "u": ("", lambda m: (m.weekday - 1) % 7 + 1),
    "U": ("02", lambda m: (m.day_of_year + 6 - m.weekday) // 7),
    "W": ("02", lambda m: (m.day_of_year + 6 - (m.weekday - 1) % 7) // 7),
    "V": ("02", lambda m: (_thursday(m).day_of_year + 6) // 7),
    "G": ("", lambda m: _thursday(m).year),
    "g": ("02", lambda m: _thursday(m).year % 100),
}
# Each code's words, and which of them applies.
_WORDS: dict[str, tuple[Sequence[str], Callable[[Moments], Array]]] = {
    "B": (MONTHS, lambda m: m.month - 1),
    "b": ([name[:3] for name in MONTHS], lambda m: m.month - 1),
    "A": (WEEKDAYS, lambda m: m.weekday),
    "a": ([name[:3] for name in WEEKDAYS], lambda m: m.weekday),
    "p": (["AM", "PM"], lambda m: m.hour // 12),
    "P": (["am", "pm"], lambda m: m.hour // 12),
}


def _spell(numbers: Array, spell: Callable[[int], str]) -> Array:
    def spell_each(some: Array) -> Array:
        return np.array(map_distinct(spell, some.tolist()), object)

    return map_by_table(spell_each, numbers.astype(np.int64))


def _seconds_text(moments: Moments, digits: int) -> Array:
    """Seconds are cut short rather than rounded, so that 59.99 never shows as 60."""
    scale = 10**digits
    spec = f"0{digits + 3 if digits else 2}.{digits}f"
    return _spell(moments.second * scale + 1e-6, lambda ticks: format(ticks / scale, spec))


def _column(token: str, moments: Moments, digits: int) -> Array | str:
    code = token.lstrip("%-_") if token[0] == "%" else ""
    if code in _NUMBERS:
        padding, numbers = _NUMBERS[code]
        padding = {"-": "", "_": padding.lstrip("0")}.get(token[1], padding)
        return _spell(numbers(moments), f"{{:{padding}d}}".format)
    if code in _WORDS:
        words, choose = _WORDS[code]
        return np.array(words, object)[choose(moments)]
    if code.startswith("OS"):
        return _seconds_text(moments, min(int(code[2:] or digits), _MOST_DECIMALS))
    if code == "Z":
        return moments.rules.abbreviation
    if code == "z":
        minutes = moments.rules.offset / 60
        return _spell(np.trunc(minutes / 60) * 100 + np.fmod(minutes, 60), "{:+05d}".format)
    return "%" if token == "%%" else token


def _write_moments(moments: Moments, layout: str, digits: int = 0) -> Array:
    codes, first = group(Double(moments.instants))
    instants = moments.instants[first]
    distinct = Moments(instants, moments.zone)
    columns = [_column(token, distinct, digits) for token in format_tokens(layout)]
    rows = zip(
        *(repeat(c, len(instants)) if isinstance(c, str) else c.tolist() for c in columns),
        strict=True,
    )
    texts = np.array(list(map("".join, rows)), object)
    texts[distinct.missing] = None
    texts[instants == np.inf], texts[instants == -np.inf] = "Inf", "-Inf"
    return texts[codes]


def _decimals_needed(moments: Moments, wanted: int) -> int:
    def suffice(decimals: int) -> bool:
        return bool((abs(moments.second - moments.second.round(decimals)) < 1e-6).all())

    most = min(max(wanted, 0), _MOST_DECIMALS)
    return next(filter(suffice, range(most)), most)


@builtin('format.POSIXct(x, format = "", tz, usetz = FALSE, digits = NULL, ...)')
def format_time(
    x: Vector, format_: Character, tz: str | None, usetz: bool, digits: int | None
) -> Character:
    """Write dates or times in a format, such as "%d %B %Y" or "%H:%M"."""
    moments = moments_of(x, tz)
    decimals = _decimals_needed(moments, digits or option("digits.secs", 0))
    given = format_.tolist() or [""]
    usual = "%F %H:%M:%OS" if not all(given) and (moments.wall % DAY).any() else "%F"
    layouts = [(layout or usual) + " %Z" * usetz for layout in given]
    count = common_length(moments.instants, layouts)
    instants, texts = recycle(moments.instants, count), np.empty(count, object)
    for layout, turn in recycled_turns(layouts, count):
        texts[turn] = _write_moments(Moments(instants[turn], moments.zone), layout, decimals)
    return Character(texts).with_names(names_of(x) if count == len(moments.instants) else None)


@builtin(
    'format.Date(x, format = "", usetz = FALSE, digits = NULL, ...)',
    'format.POSIXlt(x, format = "", usetz = FALSE, digits = NULL, ...)',
)
def format_in_own_zone(x: Vector, format_: Character, usetz: bool, digits: int | None) -> Character:
    """Write dates or times in a format, such as "%d %B %Y" or "%H:%M"."""
    return format_time(x, format_, None, usetz, digits)


@builtin('strftime(x, format = "", tz = "", usetz = FALSE, ...)')
def strftime(x: Value, format_: Character, tz: str, usetz: bool, dots: Dots) -> Value:
    """Write dates or times in a format, such as "%d %B %Y" or "%H:%M"."""
    return call("format", call("as.POSIXlt", x, tz=tz), format_, dots, usetz=usetz)


@builtin("as.character.Date(x, format, ...)", "as.character.POSIXt(x, format, ...)")
def as_character_time(x: Vector, format_: Character | None) -> Character:
    """Each date or time as text, with only the detail that it needs."""
    if format_ is not None:
        return format_time(x, format_, None, False, None).bare()
    moments = moments_of(x)
    texts = _write_moments(moments, "%F")
    timed = moments.wall % DAY != 0
    exact = _write_moments(Moments(moments.instants[timed] + 4e-7, moments.zone), "%F %H:%M:%OS6")
    texts[timed] = [text.rstrip("0").rstrip(".") for text in exact.tolist()]
    return Character(texts)


@builtin(
    'print.Date(x, tz = "", usetz = FALSE, max = NULL, digits = NULL, ...)',
    'print.POSIXct(x, tz = "", usetz = TRUE, max = NULL, digits = NULL, ...)',
    'print.POSIXlt(x, tz = "", usetz = TRUE, max = NULL, digits = NULL, ...)',
)
def print_time(
    x: Vector, tz: str, usetz: bool, max_: int | None, digits: int | None, dots: Dots
) -> Invisible:
    """Show dates or times."""
    texts = format_time(x, Character([""]), tz or None, usetz, digits)
    if len(texts):
        call("print", texts, dots, max=max_)
    else:
        write(f"{x.classes[0]} of length 0\n")
    return Invisible(x)


@generic("weekdays(x, abbreviate)", "months(x, abbreviate)", "quarters(x, abbreviate)")
def calendar_names() -> None:
    """The name of each date's day of the week, month or quarter."""


def _declare_namer(name: str, full: str, short: str) -> None:
    @builtin(f"{name}.Date(x, abbreviate = FALSE)", f"{name}.POSIXt(x, abbreviate = FALSE)")
    def namer(x: Vector, abbreviate: bool) -> Character:
        """The name of each date's day of the week, or month."""
        return format_time(x, Character([short if abbreviate else full]), None, False, None)


_declare_namer("weekdays", "%A", "%a")
_declare_namer("months", "%B", "%b")


@builtin("quarters.Date(x, ...)", "quarters.POSIXt(x, ...)")
def quarters(x: Vector) -> Character:
    """The quarter of the year, from "Q1" to "Q4"."""
    moments = moments_of(x)
    labels = _spell((moments.month + 2) // 3, "Q{}".format)
    return Character(np.where(moments.missing, "QNA", labels))


@generic("julian(x, ...)")
def julian() -> None:
    """The days since an origin, which is 1970-01-01 unless you give another."""


@builtin("julian.Date(x, origin, ...)")
def julian_date(x: Vector, origin: Vector | None) -> Double:
    """The days since an origin."""
    origin = origin or make_date(np.zeros(1))
    if len(origin) != 1:
        raise RError("'origin' must be of length 1")
    return Double(as_double(x).data - as_double(origin).data, {"origin": origin})


@builtin('julian.POSIXt(x, origin = as.POSIXct("1970-01-01", tz = "GMT"), ...)')
def julian_time(x: Vector, origin: Vector) -> Value:
    """The days since an origin."""
    return call("difftime", x, origin, units="days").with_attr("origin", origin)
