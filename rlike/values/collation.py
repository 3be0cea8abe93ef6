"""The order of text: punctuation, digits, then letters, with accents and case breaking ties."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from rlike.values.vectors import Array

_PUNCTUATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_WEIGHTS = {ord(mark): weight for weight, mark in enumerate(_PUNCTUATION, start=1)}


def collation_key(text: str) -> tuple[str, str, str]:
    """What decides: the letters alone, then their accents, then small letters before capitals."""
    letters = accented = text.casefold()
    if not text.isascii():
        accented = unicodedata.normalize("NFD", accented)
        letters = "".join(char for char in accented if not unicodedata.combining(char))
    return letters.translate(_WEIGHTS), accented, text.swapcase()


def _leading_keys(texts: list[str]) -> list[str]:
    """The first part of each text's `collation_key`, which for ASCII is found for all at once."""
    joined = "\0".join(texts)
    if joined.isascii() and joined.count("\0") == len(texts) - 1:
        return joined.lower().translate(_WEIGHTS).split("\0")
    return [collation_key(text)[0] for text in texts]


def collation_ranks(texts: list[str]) -> Array:
    """The place of each of some distinct texts in their order, from 0."""
    keys: Sequence[Any] = _leading_keys(texts)
    if len(set(keys)) < len(keys):
        keys = list(map(collation_key, texts))
    ranks = np.empty(len(keys), np.int64)
    ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
    return ranks


def collation_signs(left: list[str], right: list[str]) -> Array:
    """-1, 0 or 1 as each text comes before, with or after its partner, which may be one for all."""
    a, b = (np.array(_leading_keys(side), object) for side in (left, right))
    signs = (a > b).astype(np.int8) - (a < b)
    for tie in np.flatnonzero(signs == 0).tolist():
        first, second = left[tie % len(left)], right[tie % len(right)]
        if first != second:
            signs[tie] = 1 if collation_key(first) > collation_key(second) else -1
    return np.asarray(signs)


def extreme_text(texts: list[str], choose: Callable[..., str]) -> str:
    """The text that `min` or `max` chooses."""
    keys = _leading_keys(texts)
    best = choose(keys)
    return choose(set(compress(texts, map(best.__eq__, keys))), key=collation_key)


def collated(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=collation_key)
