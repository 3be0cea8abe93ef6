"""Text that may hold all the right words, and still claims nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from rlike.tutor.short_answers.english import GIVING_UP, GLUE, HEDGES, JOINTS

_LEAST_GLUE = 0.1
"""English sentences are about half glue, and even notes have some."""


def gives_up(words: Sequence[str]) -> bool:
    return bool(re.fullmatch(GIVING_UP, " ".join(filter(str.isalnum, words))))


def hedges(words: Sequence[str]) -> bool:
    return bool(re.search(HEDGES, " ".join(words)))


def listed_terms(words: Sequence[str]) -> int:
    """About how many terms are strung together with no sentence around them, or else 0."""
    if sum(word in GLUE for word in words) > _LEAST_GLUE * sum(map(str.isalnum, words)):
        return 0
    runs = groupby(words, key=lambda word: word in JOINTS)
    longest = max((sum(map(str.isalpha, run)) for _, run in runs), default=0)
    # With no commas to go by, a term is about two words long.
    return max(words.count(",") + words.count(";") + 1, (longest + 1) // 2)
