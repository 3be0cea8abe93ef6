"""Text as plain words, with their endings and typos taken off."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from rlike.tutor.short_answers.english import GLUE, JOINTS, NEGATORS, NOT, REWRITES

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|[,;:!?()/+%^=<>*]|\.(?!\w)")
_SHORTEST_TYPO = 4
_LIKENESS = 0.82


def words_of(text: str) -> list[str]:
    """Words, numbers and signs. Every way of saying "not" becomes that word."""
    text = text.casefold()
    for old, new in REWRITES:
        text = re.sub(old, new, text)
    return [NOT if word in NEGATORS else word for word in _WORD.findall(text)]


@lru_cache(maxsize=10_000)
def stem(word: str) -> str:
    from snowballstemmer import stemmer

    return word if word in JOINTS else str(stemmer("english").stemWord(word))


def is_content(word: str) -> bool:
    return word[0].isalnum() and word not in GLUE and word not in JOINTS


class Speller:
    """Reads a typo as the word that the question or its rubric uses."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = sorted(filter(is_content, set(known)))
        self._stems = set(map(stem, [*self._known, *GLUE, *JOINTS]))

    def stem(self, word: str) -> str:
        if len(word) < _SHORTEST_TYPO or not word.isalpha() or stem(word) in self._stems:
            return stem(word)
        # Opposites tend to differ at the start: dependent and independent, increase and decrease.
        alike = [k for k in self._known if k[0] == word[0] and abs(len(k) - len(word)) <= 2]
        if jumbled := [known for known in alike if sorted(known) == sorted(word)]:
            return stem(jumbled[0])
        for typed, spellings in (word, alike), (stem(word), list(map(stem, alike))):
            if near := get_close_matches(typed, spellings, n=1, cutoff=_LIKENESS):
                return stem(near[0])
        return stem(word)
