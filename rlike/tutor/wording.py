"""Numbers and lists as a question's text gives them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable

from rlike.display import wording


def fixed(number: float, decimals: int) -> str:
    """Halves round away from zero, as a student rounds them: 0.125 gives 0.13."""
    return f"{number * (1 + 1e-12):z.{decimals}f}"


def readable(number: float, decimals: int = 2, digits: int = 4) -> str:
    """With at least these decimals and these significant digits, but no trailing zeros."""
    if number == 0 or not math.isfinite(number):
        return f"{number:zg}"
    if abs(number) < 1e-6:
        return f"{number:.3g}"
    text = fixed(number, max(decimals, wording.decimals_for(number, digits)))
    return text.rstrip("0").removesuffix(".") if "." in text else text


def listed(items: Iterable[str]) -> str:
    """All of them, however many."""
    return wording.listed(items, limit=sys.maxsize) or "none"


def places(decimals: int) -> str:
    return wording.counted(decimals, "decimal place") if decimals else "a whole number"


def out_of(points: float, questions: int) -> str:
    """Such as "7.5 of 10 (75%)"."""
    share = f" ({points / questions:.0%})" if questions else ""
    return f"{readable(points, 1, 1)} of {questions}{share}"
