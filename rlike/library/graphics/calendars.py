"""Axes of dates and times, with their ticks on whole days, months or hours."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.library.base.dates.moments import zone_of
from rlike.library.base.dates.zones import from_wall, to_wall
from rlike.values import Double, Value
from rlike.values.times import DAY

if TYPE_CHECKING:
    from matplotlib.axis import Axis


def is_calendar(values: Value) -> bool:
    return values.inherits("Date") or values.inherits("POSIXct")


def calendar_ticks(axis: Axis, like: Value) -> tuple[Double, list[str]]:
    """Places and labels for an axis of values such as `like`, whose time zone they follow."""
    from rlike.graphics.ticks import round_days

    ends, zone = np.sort(axis.get_view_interval()), zone_of(like)
    if like.inherits("Date"):
        places, labels = round_days(*ends)
    else:
        days, labels = round_days(*to_wall(ends, zone) / DAY)
        places = from_wall((days * DAY).round(3), zone)
    return Double(places, like.keeping("class", "tzone")), labels


def label_as_calendar(axis: Axis, like: Value) -> None:
    """An axis that has been hidden stays so."""
    if len(axis.get_ticklocs()):
        places, labels = calendar_ticks(axis, like)
        axis.set_ticks(places.data, labels)
