"""Where ticks go and how they read. Importing this module imports matplotlib."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axis import Axis, YAxis
from matplotlib.ticker import Formatter, Locator, LogLocator, MaxNLocator

from rlike.values import Array

_CALENDAR_DAYS = (-500_000, 2_000_000)
"""Well within Python's years, 1 to 9999, since the ticks may reach past the ends."""


class RoundNumbers(Locator):
    """Multiples of 1, 2 or 5, and no more of them than have room for their labels."""

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        for most in range(min(max(self.axis.get_tick_space(), 3), 8), 1, -1):
            ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
            letters = max(map(len, PlainNumbers().format_ticks(list(ticks))))
            # matplotlib's estimate of the room allows each label about four letters.
            if isinstance(self.axis, YAxis) or most * letters <= 4.5 * self.axis.get_tick_space():
                break
        return ticks


class PlainNumbers(Formatter):
    """Numbers in full, with no offset or common factor at the end of the axis."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.10g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        if isinstance(self.axis, Axis) and self.axis.get_scale() == "log":
            return [self(value) for value in values]
        for decimals in range(8 if largest < 1e10 else 0):
            if np.allclose(np.round(values, decimals), values, rtol=0, atol=largest * 1e-12):
                return [f"{value:z.{decimals}f}" for value in values]
        return [self(value if abs(value) > largest * 1e-12 else 0) for value in values]


def round_numbers(axis: Axis) -> Locator:
    if axis.get_scale() != "log":
        return RoundNumbers()
    low, high = sorted(axis.get_view_interval())
    if high < 8 * low:
        return RoundNumbers()
    return LogLocator(subs=(1, 2, 5) if high < 2000 * low else (1,))


def round_days(first: float, last: float) -> tuple[Array, list[str]]:
    """Round moments between two, all in days since 1970, and their labels."""
    from matplotlib import dates

    start, end = dates.num2date(np.clip([first, last], *_CALENDAR_DAYS))
    locator = dates.AutoDateLocator(minticks=3, maxticks=8)
    days = np.array(locator.tick_values(start, end))
    days = days[(days >= first) & (days <= last)]
    return days, dates.ConciseDateFormatter(locator).format_ticks(list(days)) if len(days) else []
