"""One layout for a whole vector of numbers, so that their decimal points line up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.values import Array, RError, option
from rlike.values.numerals import number_text, significant_digits

Numbers = Array | Sequence[float]

MOST_DIGITS = 22
_FEW = 24  # below this many numbers, plain Python beats numpy
_SCALED_DIGITS = 12  # beyond this, scaling a double loses digits that count


class NumberFormat(NamedTuple):
    width: int
    decimals: int
    scientific: bool

    def spell(self, numbers: Array, na: str = "NA") -> list[str]:
        """Each number in this layout, padded on the left."""
        template = f"%{self.width}.{self.decimals}{'e' if self.scientific else 'f'}"
        return [
            template % (x + 0.0) if math.isfinite(x) else _word(x, na).rjust(self.width)
            for x in numbers.tolist()
        ]


def format_numbers(
    numbers: Numbers,
    digits: int | None = None,
    *,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
) -> list[str]:
    """As `format(x, digits, nsmall)`: one width, and the decimals that the neediest one needs."""
    data = np.asarray(numbers, np.float64)
    return number_format(data, digits, nsmall=nsmall, scipen=scipen, na=na).spell(data, na)


def format_number(number: float, digits: int | None = None, *, nsmall: int = 0) -> str:
    """As `format(x, digits, nsmall)` on one number."""
    return format_numbers([number], digits, nsmall=nsmall)[0]


def number_format(
    data: Array,
    digits: int | None = None,
    *,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
) -> NumberFormat:
    """Fixed notation, unless it is more than `scipen` places wider than scientific."""
    digits = max(option("digits", 7) if digits is None else digits, 1)
    if digits > MOST_DIGITS:
        raise RError("invalid 'digits' argument")
    scipen = option("scipen", 0) if scipen is None else scipen
    word_width = 0
    if len(data) > _FEW or not all(map(math.isfinite, data.tolist())):
        finite = np.isfinite(data)
        words = np.unique(data[~finite].view(np.uint64)).view(np.float64)
        word_width = max((len(_word(x, na)) for x in words.tolist()), default=0)
        data = data[finite]
    if len(data) == 0:
        return NumberFormat(word_width, 0, False)

    most_digits, decimals, largest_exponent = _needs(data, digits)
    low, high = data.item(data.argmin()), data.item(data.argmax())
    whole_width = max(_whole_width(end, digits) for end in {low, high})
    mantissa_width = (low < 0) + most_digits + (most_digits > 1)
    scientific_width = mantissa_width + (5 if largest_exponent >= 100 else 4)
    if whole_width + decimals + (decimals > 0) > scientific_width + scipen:
        return NumberFormat(max(scientific_width, word_width), most_digits - 1, True)
    decimals = max(decimals, nsmall)
    return NumberFormat(max(whole_width + decimals + (decimals > 0), word_width), decimals, False)


def _word(number: float, na: str) -> str:
    word = number_text(number)
    return na if word == "NA" else word


def _whole_width(number: float, digits: int) -> int:
    """The places before the decimal point, with the sign."""
    exponent = significant_digits(number, digits)[1]
    # To 3 digits 9996 is 1e+04, but fixed notation shows all four, and so needs no fifth.
    decimals = min(max(digits - exponent, 0), 22)
    if 0 < exponent <= 22 and abs(number) < 10.0**exponent - 0.5 / 10**decimals:
        exponent -= 1
    return (number < 0) + max(exponent + 1, 1)


def _needs(data: Array, digits: int) -> tuple[int, int, int]:
    """The most significant digits, the most decimals and the largest exponent, in size."""
    if len(data) <= _FEW:
        pairs = {significant_digits(x, digits) for x in data.tolist()}
    else:
        pairs = _digits_and_exponents(np.abs(data), digits)
    return (
        max(needed for needed, _ in pairs),
        max(0, *(needed - exponent - 1 for needed, exponent in pairs)),
        max(abs(exponent) for _, exponent in pairs),
    )


def _digits_and_exponents(sizes: Array, digits: int) -> set[tuple[int, int]]:
    """The distinct answers of `significant_digits`, which is asked only about the close calls."""
    if digits > _SCALED_DIGITS:
        return {significant_digits(x, digits) for x in np.unique(sizes).tolist()}
    with np.errstate(all="ignore"):
        exponents = np.floor(np.log10(sizes))
        scaled = sizes * 10.0 ** (digits - 1 - exponents)
        rounded = np.rint(scaled)
        clear = (np.abs(scaled - rounded) < 0.499) & (rounded < 10**digits)
        clear &= rounded >= 10 ** (digits - 1)
    pairs = {significant_digits(x, digits) for x in np.unique(sizes[~clear]).tolist()}
    mantissas, exponents = rounded[clear].astype(np.int64), exponents[clear].astype(np.int64)
    for needed in range(digits, 0, -1):
        ends_here = mantissas % 10 != 0
        pairs.update((needed, exponent) for exponent in np.unique(exponents[ends_here]).tolist())
        mantissas, exponents = mantissas[~ends_here] // 10, exponents[~ends_here]
    return pairs
