"""Numbers and lists as they read in a sentence."""

from __future__ import annotations

import math
from collections.abc import Iterable

from rlike.display.numbers import format_number


def plain(number: float, digits: int = 4) -> str:
    """To some significant digits, but with all of the whole part: 0.03125, 2.5, 17,834."""
    if not math.isfinite(number):
        return format_number(number)
    if abs(number) >= 1e15 or 0 < abs(number) < 1e-6:
        return f"{number:.{digits}g}"
    decimals = decimals_for(number, digits)
    text = f"{number + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float) -> str:
    return f"{plain(100 * share, 3)}%"


def listed(names: Iterable[str], limit: int = 8) -> str:
    """Such as "a, b and c". A long list ends with a count."""
    items = list(names)
    if len(items) > limit:
        items[limit - 1 :] = [f"{len(items) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def decimals_for(number: float, digits: int = 3) -> int:
    """The decimal places that show this many significant digits."""
    size = abs(number) if math.isfinite(number) and number else 1
    return max(0, digits - 1 - math.floor(math.log10(size)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
