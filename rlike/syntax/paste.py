"""Repairing code that was copied from slides, documents and console transcripts."""

from __future__ import annotations

import re

_CURLY_DOUBLE = "\u201c\u201d\u201e\u201f\u2033"
_CURLY_SINGLE = "\u2018\u2019\u201a\u201b\u2032"
_BULLETS = "\u2022\u25aa\u25cf\u25e6\u2023\u27a2\uf0a7\uf0b7"
_PLAIN = {
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\v", " "),
    **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u02dc\u223c", "~"),
    "\u02c6": "^",
    "\u2026": "...",
}

# A word processor curls quotes by guesswork, so any quote of the same sort closes a curly one.
_PIECE = rf"""(?mx)
    (?P<kept> \#.* | %[^%\n]*%
      | (?<![\w.]) [rR] (?P<quote>["']) (?P<dashes>-*) [(\[{{] [\s\S]*? [)\]}}] (?P=dashes) (?P=quote)
      | "(?:[^"\\]|\\[\s\S])*" | '(?:[^'\\]|\\[\s\S])*' | `[^`]*` )
  | ["{_CURLY_DOUBLE}] (?P<double> (?:[^"\\{_CURLY_DOUBLE}]|\\.)* ) ["{_CURLY_DOUBLE}]
  | ['{_CURLY_SINGLE}] (?P<single> (?:[^'\\{_CURLY_SINGLE}]|\\.|(?<=\w)\u2019(?=\w))* )
    ['{_CURLY_SINGLE}]
  | (?P<bullet> ^[ \t]*[{_BULLETS}] )
  | [^ -~\n]
"""


def clean(text: str) -> str:
    """Make pasted text parse as its author meant, keeping every line's number."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() or "\v" in text:
        text = re.sub(_PIECE, _repair, text)
    return text


def _repair(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "kept":
            return piece[0]
        case "double":
            return f'"{piece["double"]}"'
        case "single":
            return f"'{piece['single']}'"
        case "bullet":
            return " " * len(piece[0])
    return _PLAIN.get(piece[0], piece[0])
