"""A tibble's numbers: three significant digits, lined up on the decimal point."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rlike.plugin.api import align, number_text

_TOLERANCE = 2.0**-51


def _exponent(size: float) -> int:
    return math.floor(math.log10(size)) if size else 0


def _rounded(size: float, decimals: int) -> float:
    return float(round(size * 10.0**decimals) / 10.0**decimals)


def _is_whole(size: float) -> bool:
    """But for rounding error, which is measured against the nearest power of two."""
    whole = round(size)
    if not whole:
        return not size
    return abs(size - whole) <= math.ldexp(_TOLERANCE, round(math.log2(whole)))


def _parts(number: float, digits: int) -> tuple[str, str]:
    """What stands left of the point, and the rest. A bare point says that digits were cut off."""
    if not math.isfinite(number):
        return number_text(number), ""
    size = abs(number)
    decimals = max(digits - 1 - _exponent(size), 0)
    if decimals > 300:
        return "0", "." + "0" * decimals
    shown = _rounded(size, decimals)
    while decimals and _is_whole(size * 10.0 ** (decimals - 1)):
        decimals -= 1
    whole, _, fraction = f"{shown:.{decimals}f}".partition(".")
    point = "." if decimals or not _is_whole(size) else ""
    return "-" * (number < 0) + whole, point + fraction


def _lined_up(parts: Sequence[tuple[str, str]]) -> list[str]:
    left, right = align([x for x, _ in parts], "right"), align([x for _, x in parts])
    return [a + b for a, b in zip(left, right, strict=True)]


def fixed(numbers: Sequence[float], digits: int) -> list[str]:
    return _lined_up([_parts(number, digits) for number in numbers])


def scientific(numbers: Sequence[float], digits: int) -> list[str]:
    split = [_mantissa(x, digits) if math.isfinite(x) and x else (x, None) for x in numbers]
    powers = [power for _, power in split if power is not None]
    width = max((len(str(abs(power))) for power in powers), default=0)
    signed = any(power < 0 for power in powers)
    tails = [
        "" if power is None else f"e{'+-'[power < 0] * signed}{abs(power):{width}}"
        for _, power in split
    ]
    heads = fixed([mantissa for mantissa, _ in split], digits)
    return [head + tail for head, tail in zip(heads, align(tails), strict=True)]


def _mantissa(number: float, digits: int) -> tuple[float, int]:
    power = int(f"{number:.{digits - 1}e}".partition("e")[2])
    return number / 10.0 ** max(power, -307), max(power, -307)
