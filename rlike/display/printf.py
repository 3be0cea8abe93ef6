"""C's conversions, such as `%5.2f`, as `sprintf` and `formatC` apply them to one value."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from rlike.values.distinct import map_distinct
from rlike.values.numerals import number_text, significant_digits


class Conversion(NamedTuple):
    letter: str
    flags: str = ""
    width: int = 0
    precision: int | None = None

    @property
    def template(self) -> str:
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width or ''}{precision}{self.letter}"

    def padded(self, text: str) -> str:
        """As in C, the width counts bytes, so an accented letter takes two places."""
        blanks = " " * (self.width - len(text.encode(errors="replace")))
        return text + blanks if "-" in self.flags else blanks + text

    def of_texts(self, texts: list[str]) -> list[str]:
        cut = texts if self.precision is None else [text[: self.precision] for text in texts]
        return map_distinct(self.padded, cut) if self.width else cut

    def of_integers(self, numbers: list[int | None]) -> list[str]:
        spell = self._unsigned if self.letter in "oxX" else self.template.__mod__
        return map_distinct(lambda n: self.padded("NA") if n is None else spell(n), numbers)

    def of_doubles(self, numbers: list[float]) -> list[str]:
        special = {"a": self._hexadecimal, "A": self._hexadecimal, "fg": self._significant}
        spell = special.get(self.letter, self.template.__mod__)
        return [spell(x) if math.isfinite(x) else self._word(x) for x in numbers]

    def _word(self, number: float) -> str:
        word = number_text(number)
        if word == "Inf" and "+" in self.flags:
            return self.padded("+Inf")
        return self.padded(" " + word if " " in self.flags and word != "-Inf" else word)

    def _unsigned(self, number: int) -> str:
        plain = self._replace(flags=re.sub("[ +]", "", self.flags))
        return self.padded((plain.template % (number & 0xFFFFFFFF)).replace("0o", "0").strip())

    def _hexadecimal(self, number: float) -> str:
        text = re.sub(r"\.?0*p", "p", number.hex()) if number else "0x0p+0"
        return self.padded(text.upper() if self.letter == "A" else text)

    def _significant(self, number: float) -> str:
        """`formatC`'s "fg": fixed notation, where the precision counts significant digits."""
        if number == 0:
            return "0"
        digits = max(4 if self.precision is None else self.precision, 1)
        exponent = significant_digits(number, digits)[1]
        if -4 <= exponent < digits:
            return self._replace(letter="g", precision=digits).template % number
        if exponent >= 0:
            carried = math.copysign(max(abs(number), 10.0**exponent), number)
            return self._replace(letter="f", precision=0).template % carried
        shown = digits if "#" in self.flags else significant_digits(number, digits)[0]
        return self._replace(letter="f", precision=shown - 1 - exponent).template % number
