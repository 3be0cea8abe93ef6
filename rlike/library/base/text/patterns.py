"""R's three kinds of pattern (fixed, extended and Perl) as compiled regular expressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from rlike.values import RError, warn

if TYPE_CHECKING:
    from regex import Match, Pattern

_TOKEN = r"""(?sx)
    \[ \^?+ \]?+ (?: \[:\w+:\] | [^]] )*+ \]    # a bracket expression
  | \\Q .*? (?: \\E | \Z )                      # quoted text
  | \\x\{ [0-9a-fA-F]+ \} | \\.                 # an escape
  | \( \? (?: : | [a-z-]+ [:)] )?               # a group with options
  | \{ [\d,]* \}                                # a count
  | .
"""
_REWRITTEN = {"$": r"\Z", r"\<": r"\m", r"\>": r"\M", r"\e": "\x1b"}
_SHARED_ESCAPES = "abBdDfnrsStwWx123456789"
_ASCII_CLASSES = {
    r"\w": "A-Za-z0-9_",
    r"\d": "0-9",
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "A-Za-z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:punct:]": r"!-/:-@\[-`{-~",
}
_UNFINISHED = {
    "[": "Missing ']'",
    "{": "Invalid contents of {}",
    "\\": "Trailing backslash",
    "(?": "Invalid regexp",
}
_REASONS = {
    "missing )": "Missing ')'",
    "bad character range": "Invalid character range",
    "unknown property": "Unknown character class name",
    "invalid group reference": "Invalid back reference",
    "multiple repeat": "Invalid use of repetition operators",
    "min repeat greater": "Invalid contents of {}",
}


class _BadPattern(Exception):
    """An extended pattern that R rejects, with R's reason."""


def compile_pattern(
    pattern: str,
    *,
    fixed: bool = False,
    perl: bool = False,
    ignore_case: bool = False,
    unicode: bool = False,
) -> Pattern[str]:
    """With `unicode`, a Perl pattern's classes know all letters, as stringr's do."""
    import regex

    try:
        return _compiled(pattern, fixed, perl, ignore_case, unicode)
    except (regex.error, _BadPattern) as problem:
        raise _rejection(pattern, problem, perl) from None


def all_matches(pattern: Pattern[str], text: str) -> Iterator[Match[str]]:
    """The matches in turn. Unlike Python, R finds no empty match where another has just ended."""
    previous_end = -1
    for match in pattern.finditer(text):
        if match.end() > previous_end:
            yield match
        previous_end = match.end()


def literal_text(pattern: Pattern[str]) -> str | None:
    """The one text that the pattern matches, if it is so plain. `str` finds that much sooner."""
    is_plain = re.fullmatch(r"(?:[^][\\^$.|?*+(){}]|\\\W)+", pattern.pattern)
    if not is_plain or pattern.flags & re.IGNORECASE:
        return None
    return re.sub(r"(?s)\\(.)", r"\1", pattern.pattern)


def needs_no_context(pattern: Pattern[str]) -> bool:
    """Whether each match is some text, with no groups, that would match wherever it stood."""
    looks_around = re.search(r"(?<!\[)\^|\$|\\[AbBGKmMZz]|\(\?", pattern.pattern)
    return not (looks_around or pattern.groups or pattern.match(""))


def matches_one_character(pattern: Pattern[str]) -> bool:
    """Whether the pattern is a single class, such as [^0-9] or \\s."""
    return bool(re.fullmatch(r"\[\^?(?:\[:\w+:\]|[^][\\])+\]|\\[dDsSwW]", pattern.pattern))


@lru_cache(maxsize=256)
def _compiled(
    pattern: str, fixed: bool, perl: bool, ignore_case: bool, unicode: bool
) -> Pattern[str]:
    import regex

    if fixed:
        return regex.compile(regex.escape(pattern))
    flags = regex.IGNORECASE if ignore_case else 0
    if perl:
        return regex.compile(_from_icu(pattern) if unicode else _from_perl(pattern), flags)
    tokens = re.findall(_TOKEN, pattern)
    # Of "a|ab", an extended pattern takes the longer, unless a lazy quantifier asks for less.
    if "|" in tokens and not re.search(r"[*+?}]\?", pattern):
        flags |= regex.POSIX
    return regex.compile("".join(_from_extended(tokens)), flags | regex.DOTALL)


def _from_extended(tokens: list[str]) -> Iterator[str]:
    depth, can_repeat = 0, False
    for position, token in enumerate(tokens):
        if token == "{" and re.fullmatch(r"[\d,]*", "".join(tokens[position + 1 :])):
            raise _BadPattern("Missing '}'")
        if token in _UNFINISHED:
            raise _BadPattern(_UNFINISHED[token])
        if token in ("*", "+", "?") and not can_repeat:
            continue  # "*.csv" is accepted, and its star repeats nothing
        if token == ")" and not depth:
            token = r"\)"
        depth += token.count("(") - token.count(")") if token[0] in "()" else 0
        can_repeat = token[0] not in "(|"
        yield _extended_token(token)


def _extended_token(token: str) -> str:
    if token[0] == "[":  # between brackets a backslash is an ordinary character
        return _with_unicode_classes(token.replace("\\", "\\\\"))
    if token.startswith((r"\Q", r"\x{")):
        return _literal(token)
    if token[0] == "\\" and token not in _REWRITTEN and token[1] not in _SHARED_ESCAPES:
        return re.escape(token[1])
    return _REWRITTEN.get(token, token)


def _with_unicode_classes(brackets: str) -> str:
    return brackets.replace("[:punct:]", r"\p{P}\p{S}") if brackets != "[:punct:]" else brackets


def _literal(token: str) -> str:
    quoted = token.startswith(r"\Q")
    return re.escape(token[2:].removesuffix(r"\E") if quoted else chr(int(token[3:-1], 16)))


def _from_icu(pattern: str) -> str:
    """A class such as [:digit:] may stand by itself, and punctuation leaves out $ and +."""
    bracketed = re.sub(
        r"(?s)\\.|(\[:\w+:\])|\[\^?+\]?+(?:\[:\w+:\]|\\.|[^]])*+\]",
        lambda found: f"[{found[1]}]" if found[1] else found[0],
        pattern,
    )
    return bracketed.replace("[:punct:]", r"\p{P}")


def _from_perl(pattern: str) -> str:
    """Perl's classes of characters know only ASCII."""

    def rewrite(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] == "[":
            return re.sub(
                r"\\.|\[:\w+:\]", lambda part: _ASCII_CLASSES.get(part[0], part[0]), token
            )
        if token.startswith((r"\Q", r"\x{")):
            return _literal(token)
        if token.lower() in _ASCII_CLASSES:
            return f"[{'^' * token.isupper()}{_ASCII_CLASSES[token.lower()]}]"
        return {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}.get(token, token)

    brackets = r"\[\^?+\]?+(?:\[:\w+:\]|\\.|[^]])*+\]"
    return re.sub(rf"(?s){brackets}|\\Q.*?(?:\\E|\Z)|\\x\{{[0-9a-fA-F]+\}}|\\.", rewrite, pattern)


def _rejection(pattern: str, problem: Exception, perl: bool) -> RError:
    hint = "To match the text just as it is written, add fixed = TRUE."
    if perl:
        warn(f"PCRE pattern compilation error\n\t'{problem}'")
        return RError(f"invalid regular expression '{pattern}'", hint=hint)
    known = (reason for start, reason in _REASONS.items() if str(problem).startswith(start))
    reason = str(problem) if isinstance(problem, _BadPattern) else next(known, "Invalid regexp")
    if re.search(r"\(\?<?[=!]", pattern):
        hint = "To look ahead or behind, add perl = TRUE."
    warn(f"TRE pattern compilation error '{reason}'")
    return RError(f"invalid regular expression '{pattern}', reason '{reason}'", hint=hint)
