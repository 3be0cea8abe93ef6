"""The order of text: punctuation, digits, then letters, with accents and case breaking ties."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from rlike.values.distinct import has_repeats
from rlike.values.vectors import Array

_PUNCTUATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_WEIGHTS = {ord(mark): weight for weight, mark in enumerate(_PUNCTUATION, start=1)}
_MANY, _LEADING_WORDS = 5000, 3


def collation_key(text: str) -> tuple[str, str, str]:
    """What decides: the letters alone, then their accents, then small letters before capitals."""
    accented = unicodedata.normalize("NFD", text.casefold())
    return _letters(accented), accented, text.swapcase()


def _letters(accented: str) -> str:
    if not accented.isascii():
        for accent in filter(unicodedata.combining, set(accented)):
            accented = accented.replace(accent, "")
    return accented.translate(_WEIGHTS)


def _leading_keys(texts: list[str]) -> list[str]:
    """The first part of each text's `collation_key`, found for all at once."""
    keys = _letters(unicodedata.normalize("NFD", "\0".join(texts).casefold())).split("\0")
    return keys if len(keys) == len(texts) else [collation_key(text)[0] for text in texts]


def collation_ranks(texts: list[str]) -> Array:
    """The place of each of some distinct texts in their order, from 0."""
    keys = _leading_keys(texts)
    if len(set(keys)) < len(keys):
        return _ranks_by_comparing(list(map(collation_key, texts)))
    return code_point_ranks(keys)


def code_point_ranks(texts: list[str]) -> Array:
    """As `collation_ranks`, in the order of Unicode's numbering, which puts capitals first."""
    if len(texts) < _MANY or not all(map(str.isascii, texts)):
        return _ranks_by_comparing(texts)
    # Eight letters make one number, and numbers sort many times faster than strings.
    words = np.array(texts, f"S{8 * _LEADING_WORDS}").view(">i8").reshape(len(texts), -1)
    ranks = None
    for word in words.T:
        distinct, own = np.unique(word.astype(np.int64), return_inverse=True)
        if ranks is not None:
            distinct, own = np.unique(ranks * len(distinct) + own, return_inverse=True)
        if len(distinct) == len(texts):
            return own
        ranks = own
    return _ranks_by_comparing(texts)


def _ranks_by_comparing(keys: Sequence[Any]) -> Array:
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
    texts = list(set(texts)) if has_repeats(texts) else texts
    keys = _leading_keys(texts)
    best = choose(keys)
    return choose(set(compress(texts, map(best.__eq__, keys))), key=collation_key)


def collated(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=collation_key)
