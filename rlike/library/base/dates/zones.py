"""Between instants and wall clocks. A zone is a name, and "" is the session's own."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

import numpy as np

from rlike.library.base.settings import environment_variables
from rlike.runtime import builtin, current, note
from rlike.values import Array, Character, closest
from rlike.values.times import DAY

UNIVERSAL = ("UTC", "GMT")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PYTHON_RANGE = (-6.2e10, 2.5e11)  # roughly the years 1 to 9999


class Rules(NamedTuple):
    """What holds in a zone at each of some instants."""

    offset: Array
    is_summer: Array
    abbreviation: Array


@builtin("Sys.timezone(location = TRUE)")
def session_zone() -> str:
    """The name of this computer's time zone."""
    chosen = environment_variables().get("TZ")
    return chosen or ("UTC" if current().restricted else _computer_zone())


@builtin("OlsonNames()")
def zone_names() -> Character:
    """The names of all the time zones."""
    from zoneinfo import available_timezones

    return Character(sorted(available_timezones()))


@cache
def _computer_zone() -> str:
    from tzlocal import get_localzone_name

    return get_localzone_name() or "UTC"


def _lookup(zone: str) -> tzinfo | None:
    """None for a zone that keeps universal time."""
    if zone in UNIVERSAL:
        return None
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(zone)
    except (KeyError, ValueError, OSError):
        near = closest(zone, zone_names().tolist())
        advice = f'Did you mean "{near}"?' if near else "OlsonNames() lists the zones."
        note(f'There is no time zone "{zone}", so UTC is used. {advice}')
        return None


def _rules_at(instants: Array, zone: tzinfo) -> Array:
    times = [(_EPOCH + timedelta(seconds=s)).astimezone(zone) for s in instants.tolist()]
    rows = [
        ((t.utcoffset() or timedelta()).total_seconds(), bool(t.dst()), t.tzname()) for t in times
    ]
    return np.array(rows, object).reshape(-1, 3)


def zone_rules(instants: Array, zone: str) -> Rules:
    zone = zone or session_zone()
    info, count = _lookup(zone), len(instants)
    if info is None:
        return Rules(np.zeros(count), np.zeros(count, bool), np.array([zone], object).repeat(count))
    instants = np.clip(np.nan_to_num(instants), *_PYTHON_RANGE)
    # Ask once a day, and instant by instant only on the days when the clocks change.
    days, day_of = np.unique(instants // DAY * DAY, return_inverse=True)
    by_day = _rules_at(days, info)
    changing = (by_day != _rules_at(days + DAY, info)).any(axis=1)[day_of]
    table = np.concatenate([by_day, _rules_at(instants[changing], info)])
    day_of[changing] = np.arange(len(days), len(table))
    offset, is_summer, abbreviation = table.T
    return Rules(offset.astype(float)[day_of], is_summer.astype(bool)[day_of], abbreviation[day_of])


def to_wall(instants: Array, zone: str) -> Array:
    return np.asarray(instants + zone_rules(instants, zone).offset)


def from_wall(wall: Array, zone: str, is_summer: Array | None = None) -> Array:
    """The instants at which the zone's clocks read `wall`.

    An hour that comes twice in autumn is taken the first time, unless `is_summer` is 0 there.
    """
    if zone in UNIVERSAL:
        return wall
    before, after = zone_rules(wall - DAY, zone), zone_rules(wall + DAY, zone)
    early, late = wall - before.offset, wall - after.offset
    if not (early != late)[np.isfinite(wall)].any():
        return np.asarray(early)
    prefer_late = to_wall(early, zone) != wall
    if is_summer is not None:
        prefer_late |= (is_summer == 0) & before.is_summer
    return np.where(prefer_late & (to_wall(late, zone) == wall), late, early)
