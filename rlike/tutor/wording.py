"""Numbers and lists as a question's text gives them."""

from __future__ import annotations

import math
from collections.abc import Iterable


def fixed(number: float, decimals: int) -> str:
    """Halves round away from zero, as a student rounds them: 0.125 gives 0.13."""
    return f"{number * (1 + 1e-12):z.{decimals}f}"


def readable(number: float, decimals: int = 2, digits: int = 4) -> str:
    """With at least these decimals and these significant digits, but no trailing zeros."""
    if number == 0 or not math.isfinite(number):
        return f"{number:zg}"
    if abs(number) < 1e-6:
        return f"{number:.3g}"
    text = fixed(number, max(decimals, digits - 1 - math.floor(math.log10(abs(number)))))
    return text.rstrip("0").removesuffix(".") if "." in text else text


def listed(items: Iterable[str]) -> str:
    *most, last = [*items] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def places(decimals: int) -> str:
    return counted(decimals, "decimal place") if decimals else "a whole number"
