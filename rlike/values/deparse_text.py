"""How names, strings and single elements are spelled in R code."""

from __future__ import annotations

import math
import re

from rlike.values.host import option
from rlike.values.numerals import number_text
from rlike.values.vectors import Character, Double, Integer, Logical, Vector, is_na_real

RESERVED = frozenset(
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA"
    " NA_integer_ NA_real_ NA_character_ NA_complex_".split()
)

_NAME = re.compile(r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*")
_ESCAPES = {
    char: f"\\{letter}" for char, letter in zip("\a\b\f\n\r\t\v\\", "abfnrtv\\", strict=True)
}
_TYPED_NA: dict[type[Vector], str] = {
    Integer: "NA_integer_",
    Double: "NA_real_",
    Character: "NA_character_",
}


def is_syntactic(name: str) -> bool:
    """Whether the name can be written without backticks."""
    return name not in RESERVED and _NAME.fullmatch(name) is not None


def backquote(name: str) -> str:
    """The name, in backticks if it needs them."""
    return name if not name or is_syntactic(name) else quote_string(name, "`")


def quote_string(text: str, quote: str = '"') -> str:
    """The text between quotes, with R's escapes. An empty `quote` gives only the escapes."""
    if "\\" in text or not text.isprintable():
        text = "".join(map(_escape, text))
    return quote + text.replace(quote, "\\" + quote) + quote if quote else text


def _escape(char: str) -> str:
    if char.isprintable() or char in _ESCAPES:
        return _ESCAPES.get(char, char)
    if char.isascii():
        return f"\\{ord(char):03o}"
    from unicodedata import category

    if category(char) in ("Zs", "Cf", "Co"):
        return char
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{{{ord(char):06x}}}"


def spell_elements(x: Vector, *, typed: bool, digits: int = 15) -> list[str]:
    """Each element as code. `typed` adds what keeps the type: `1L`, and `NA_real_` if alone."""
    items = x.tolist()
    if isinstance(x, Logical):
        return ["NA" if flag is None else "TRUE" if flag else "FALSE" for flag in items]
    if isinstance(x, Double):
        scipen = option("scipen", 0)
        texts = [_spell_double(number, digits, scipen) for number in items]
        only_na = all(map(is_na_real, items))
    else:
        spell = quote_string if isinstance(x, Character) else ("{}L" if typed else "{}").format
        texts = ["NA" if item is None else spell(item) for item in items]
        only_na = all(item is None for item in items)
    return [_TYPED_NA[x.kind]] * len(items) if typed and only_na else texts


def _spell_double(number: float, digits: int, scipen: int) -> str:
    text = number_text(number, 15, scipen)
    if digits > 15 and math.isfinite(number) and float(text) != number:
        return f"{number:.{digits}g}"
    return text
