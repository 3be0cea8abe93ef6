"""One number to text and back, as `as.character` and `as.numeric` do it."""

from __future__ import annotations

import math
import re

from rlike.values.host import option
from rlike.values.vectors import NA_REAL, is_na_real

ALWAYS_FIXED = (1e-3, 99999)
"""Between these sizes, scientific notation is never the shorter."""

_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_NOT_IN_A_DECIMAL = re.compile(r"[^-+0-9.eE ]")
_HEXADECIMAL = re.compile(r"[-+]?0[xX][0-9a-fA-F]+\.?[0-9a-fA-F]*(?:[pP][-+]?\d+)?")
_WORDS = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "nan")}


def significant_digits(number: float, digits: int) -> tuple[int, int]:
    """How many digits a finite number needs when rounded to `digits`, and its power of ten."""
    mantissa, _, exponent = f"{abs(number):.{digits - 1}e}".partition("e")
    return max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent)


def number_text(number: float, digits: int = 15, scipen: int = 0) -> str:
    """The shorter of fixed and scientific notation; `scipen` favours fixed by that many places."""
    if ALWAYS_FIXED[0] <= abs(number) < ALWAYS_FIXED[1] and digits >= 5 and scipen >= 0:
        return f"{number:.{digits}g}"
    if not math.isfinite(number):
        if number != number:
            return "NA" if is_na_real(number) else "NaN"
        return "Inf" if number > 0 else "-Inf"
    needed, exponent = significant_digits(number, digits)
    decimals = max(needed - exponent - 1, 0)
    fixed_width = max(exponent + 1, 1) + (decimals + 1 if decimals else 0)
    scientific_width = needed + (needed > 1) + (5 if abs(exponent) >= 100 else 4)
    number += 0.0  # -0 prints as 0
    if fixed_width <= scientific_width + scipen:
        return f"{number:.{decimals}f}"
    return f"{number:.{needed - 1}e}"


def with_decimal_mark(numerals: list[str]) -> list[str]:
    """The numerals with the mark that the option `OutDec` chooses."""
    mark = option("OutDec", ".")
    return numerals if mark == "." else [numeral.replace(".", mark) for numeral in numerals]


def parse_number(text: str) -> float | None:
    """The number that the text spells, NA for "NA" or blanks, and None for anything else."""
    text = text.strip()
    if text in ("", "NA"):
        return NA_REAL
    if not text[0].isalpha():
        if _DECIMAL.fullmatch(text):
            return float(text)
        if _HEXADECIMAL.fullmatch(text):
            return float.fromhex(text)
    return float(text) if text.lower() in _WORDS else None


def parse_plain_numbers(texts: list[str | None]) -> list[float] | None:
    """The numbers, if each text is a plain decimal, which Python reads just as R does."""
    if not all(texts) or _NOT_IN_A_DECIMAL.search("".join(filter(None, texts))):
        return None
    try:
        return list(map(float, filter(None, texts)))
    except ValueError:
        return None
