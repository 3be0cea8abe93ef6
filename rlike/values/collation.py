"""The order of text: punctuation, digits, then letters, with accents and case breaking ties."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

_PUNCTUATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_WEIGHTS = {ord(mark): weight for weight, mark in enumerate(_PUNCTUATION, start=1)}


def collation_key(text: str) -> tuple[str, str, str]:
    letters = accented = text.casefold()
    if not text.isascii():
        accented = unicodedata.normalize("NFD", accented)
        letters = "".join(char for char in accented if not unicodedata.combining(char))
    return letters.translate(_WEIGHTS), accented, text.swapcase()


def collated(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=collation_key)
