"""Text as it looks on a terminal: its width, padding, escapes and wrapping."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Literal

from rlike.values import option
from rlike.values.deparse import quote_string

Justify = Literal["left", "right", "centre", "none"]

_PARAGRAPH_BREAK = r"\n[ \t\n]*\n"
_BEYOND_LATIN = re.compile(r"[^\x00-\xac\xae-\u02ff]")  # \xad is a hyphen that takes no room
_SENTENCE_END = r"""[.?!][)"']?$"""


def display_width(text: str) -> int:
    """The columns that the text fills: two for a Chinese character, none for a combining accent."""
    if text.isascii() or not _BEYOND_LATIN.search(text):
        return len(text)
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def widest(texts: Iterable[str]) -> int:
    items = list(texts)
    return max(map(len if "".join(items).isascii() else display_width, items), default=0)


def pad(text: str, width: int, justify: Justify = "left") -> str:
    gap = width - display_width(text)
    if gap <= 0 or justify == "none":
        return text
    before = 0 if justify == "left" else gap if justify == "right" else gap // 2
    return " " * before + text + " " * (gap - before)


def align(texts: Sequence[str], justify: Justify = "left", width: int = 0) -> list[str]:
    """Pad the texts to one width, of at least `width`."""
    width = max(width, widest(texts))
    if justify in ("left", "right") and "".join(texts).isascii():
        return list(map(str.ljust if justify == "left" else str.rjust, texts, repeat(width)))
    return [pad(text, width, justify) for text in texts]


def escape(text: str, quote: str = "") -> str:
    """The text as `print` shows it, with its escapes spelled out."""
    return quote_string(text, quote)


def single_quoted(text: str) -> str:
    """As `sQuote`."""
    return f"‘{text}’" if option("useFancyQuotes", True) else f"'{text}'"


def count_of(count: int, noun: str) -> str:
    """As R's messages count, with no comma: "1 row", "1046 rows"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def first_few(names: Sequence[str | None], most: int = 8) -> str:
    """For a hint: "a, b, c, ..."."""
    return ", ".join(map(str, names[:most])) + (", ..." if len(names) > most else "")


def wrap(text: str, width: float | None = None, indent: int = 0, exdent: int = 0) -> list[str]:
    """As `strwrap`: lines shorter than `width`, with an empty one between paragraphs."""
    limit = 0.9 * option("width", 80) if width is None else width
    lines: list[str] = []
    for paragraph in re.split(_PARAGRAPH_BREAK, text.rstrip()):
        lines += [*_wrap_paragraph(paragraph, limit, indent, exdent), ""]
    return lines[:-1]


def _wrap_paragraph(text: str, limit: float, indent: int, exdent: int) -> list[str]:
    lines: list[str] = []
    gap = ""
    for word, blanks in re.findall(r"([^ \t\n]+)([ \t\n]*)", text):
        if not lines:
            lines.append(" " * indent + word)
        elif display_width(lines[-1] + gap + word) + 1 <= limit:
            lines[-1] += gap + word
        else:
            lines.append(" " * exdent + word)
        gap = "  " if len(blanks) > 1 and re.search(_SENTENCE_END, word) else " "
    return lines or [""]
