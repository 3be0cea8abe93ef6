"""Marks inside a numeral that is already text, such as the commas in 1,234,567."""

from __future__ import annotations

import re
from typing import NamedTuple

from rlike.display.text import align
from rlike.values import option, warn
from rlike.values.distinct import map_distinct


class Marks(NamedTuple):
    """The arguments that `format`, `formatC` and `prettyNum` share."""

    big: str = ""
    big_interval: int = 3
    small: str = ""
    small_interval: int = 5
    decimal: str | None = None
    """None for the option `OutDec`."""
    zero: str | None = None
    drop_zeros: bool = False
    replace_zero: bool = False

    def apply(self, numerals: list[str], preserve_width: str = "none") -> list[str]:
        """Mark each numeral. "individual" keeps each one's width; "common" lines them all up."""
        mark = self.decimal or option("OutDec", ".")
        if mark == "." and not (self.big or self.small or self.drop_zeros) and self.zero is None:
            return numerals
        marked = map_distinct(lambda numeral: self._mark(numeral, mark), numerals)
        growth = [max(len(new) - len(old), 0) for new, old in zip(marked, numerals, strict=True)]
        if preserve_width == "individual":
            return [_unpadded(text, grown) for text, grown in zip(marked, growth, strict=True)]
        return align(marked, "right") if preserve_width == "common" and any(growth) else marked

    def _mark(self, numeral: str, decimal_mark: str) -> str:
        if self.zero is not None and re.fullmatch(r" *[-+]?0+(\.0*)?(e[-+]0+)? *", numeral):
            return self.zero if self.replace_zero else _in_place_of_zero(self.zero, numeral)
        whole, point, fraction = numeral.partition(".")
        if self.big:
            whole = re.sub(r"\d+", self._group_whole, whole, count=1)
        if self.drop_zeros:
            fraction = re.sub(r"e[-+]0+$" if "e" in fraction else r"0+$", "", fraction)
            point = point if fraction else ""
        if self.small:
            fraction = re.sub(r"^\d+", self._group_fraction, fraction)
        return whole + (point and decimal_mark) + fraction

    def _group_whole(self, digits: re.Match[str]) -> str:
        return self.big[::-1].join(_chunks(digits[0][::-1], self.big_interval))[::-1]

    def _group_fraction(self, digits: re.Match[str]) -> str:
        return self.small.join(_chunks(digits[0], self.small_interval))


def _chunks(digits: str, size: int) -> list[str]:
    size = max(size, 1)
    return [digits[start : start + size] for start in range(0, len(digits), size)]


def _unpadded(text: str, blanks: int) -> str:
    return text[:blanks].lstrip(" ") + text[blanks:]


def _in_place_of_zero(symbol: str, numeral: str) -> str:
    """The symbol where the units digit stood, in the numeral's width."""
    width = len(numeral)
    if len(symbol) > width:
        warn("'zero.print' is truncated to fit into formatted zeros; consider 'replace=TRUE'")
    start = max(min(numeral.index("0"), width - len(symbol)), 0)
    return (" " * start + symbol).ljust(width)[:width]
