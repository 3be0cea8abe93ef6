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


def may_be_a_list(words: Sequence[str]) -> bool:
    """Notes look like this too: "many trees, random samples, majority vote"."""
    return _lists_terms(words, commas=2, run=5)


def is_a_list(words: Sequence[str]) -> bool:
    return _lists_terms(words, commas=4, run=7)


def _lists_terms(words: Sequence[str], commas: int, run: int) -> bool:
    """Whether it has no grammar, and this many commas or words in an unbroken run."""
    if sum(word in GLUE for word in words) > _LEAST_GLUE * sum(map(str.isalnum, words)):
        return False
    runs = (sum(map(str.isalpha, group)) for _, group in groupby(words, JOINTS.__contains__))
    return words.count(",") + words.count(";") >= commas or max(runs, default=0) >= run
