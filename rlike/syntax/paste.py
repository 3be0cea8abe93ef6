"""Repairing code that was copied from slides, documents and console transcripts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from rlike.syntax.errors import ParseError
from rlike.syntax.parser import is_incomplete, parse
from rlike.values import Call, Value

_DOUBLE_QUOTES = '"\u201c\u201d\u201e\u201f\u2033'
_SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b\u2032"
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
# A bullet in mid-line is a remark only if words follow: `2 • 3` must not quietly become `2`.
_PIECE = rf"""(?mx)
    (?P<kept> \#.* | %[^%\n]*% | `[^`]*` | "(?:[^"\\]|\\[\s\S])*" | '(?:[^'\\]|\\[\s\S])*'
      | (?<![\w.]) [rR] (?P<quote>["']) (?P<dashes>-*) [(\[{{] [\s\S]*? [)\]}}]
        (?P=dashes) (?P=quote) )
  | [{_DOUBLE_QUOTES}] (?P<double> (?:[^\\{_DOUBLE_QUOTES}]|\\.)* ) [{_DOUBLE_QUOTES}]
  | [{_SINGLE_QUOTES}] (?P<single> (?:[^\\{_SINGLE_QUOTES}]|\\.|(?<=\w)\u2019(?=\w))* )
    [{_SINGLE_QUOTES}]
  | (?P<bullet> ^[ \t]*[{_BULLETS}] )
  | [{_BULLETS}] (?P<remark> [ ]*\w+[ ]+\w.* )
  | [^ -~\n]
"""
_PROMPT = r"[ \t\u00a0]*>(?!=)[ \u00a0]?"
_CONTINUATION = r"[ \t\u00a0]*\+[ \u00a0]?"
_CALLS_THAT_R_PRINTS = ("c", "list", "structure", "expression", "function", "factor")
_EMPTY_VECTORS = ("numeric", "integer", "character", "logical")


def clean(text: str) -> str:
    """Make pasted text parse as its author meant, keeping every line's number."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if ">" in text and re.search(f"(?m)^{_PROMPT}", text):
        text = "\n".join(_without_prompts(text.split("\n")))
    return _plain(text)


def _plain(text: str) -> str:
    return text if text.isascii() and "\v" not in text else re.sub(_PIECE, _repair, text)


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
        case "remark":
            return f"#{piece['remark']}"
    return _PLAIN.get(piece[0], piece[0])


def _without_prompts(lines: list[str]) -> Iterator[str]:
    # Inside a bracket or a string, a line may start with `>` and be correct code.
    prompts = [number for number, line in enumerate(lines) if re.match(_PROMPT, line)]
    prompts = list(dropwhile(lambda number: _is_unfinished(lines[:number]), prompts))
    yield from lines[: prompts[0]] if prompts else lines
    for start, end in pairwise([*prompts, len(lines)]):
        yield from _exchange(lines[start:end])


def _exchange(lines: list[str]) -> list[str]:
    """A command that follows a prompt, and blank lines in place of what it printed."""
    command = [re.sub(f"^{_PROMPT}", "", lines[0])]
    for line in lines[1:]:
        if not re.match(_CONTINUATION, line) and not _is_unfinished(command):
            break
        command.append(re.sub(f"^{_CONTINUATION}", "", line))
    rest = lines[len(command) :]
    return command + (rest if _is_code(rest) else [""] * len(rest))


def _is_unfinished(lines: list[str]) -> bool:
    return is_incomplete(_plain("\n".join(lines)))


def _is_code(lines: list[str]) -> bool:
    """Whether lines without a prompt are more commands, which must not be lost as old output."""
    try:
        return any(_is_command(expr) for expr, _ in parse(_plain("\n".join(lines))))
    except ParseError:
        return False


def _is_command(expr: Value) -> bool:
    if not isinstance(expr, Call) or expr.name in (*_CALLS_THAT_R_PRINTS, *_EMPTY_VECTORS):
        return False
    return expr.name is None or expr.name[0].isalpha() or expr.name in ("<-", "=", "$", "[", "[[")
