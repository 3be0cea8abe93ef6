"""Splitting source text into the grammar's terminals."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from rlike.syntax.tables import END, tables

Token = tuple[str, int, int]
"""A terminal's name, and the offsets at which it starts and ends."""

KEYWORDS = ("IF", "ELSE", "FOR", "IN", "WHILE", "REPEAT", "JUMP", "FUNCTION")
UNKNOWN = "UNKNOWN"
"""A character that starts no token, such as a quote that is never closed."""
BRACKETS = {"(": 1, "[": 1, "{": 1, "[[": 2, ")": -1, "]": -1, "}": -1}
"""How each changes the depth of nesting."""


@cache
def token_pattern() -> re.Pattern[str]:
    return re.compile(f"{tables().token_pattern}|(?P<{UNKNOWN}>.)")


def tokenize(text: str, start: int = 0) -> Iterator[Token]:
    """Every token but spaces and comments, and then END."""
    for match in token_pattern().finditer(text, start):
        if match.lastgroup != "SPACE":
            yield match.lastgroup or UNKNOWN, match.start(), match.end()
    yield END, len(text), len(text)
