"""Shortening words, and capitalising titles."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from rlike.library.base.text.strings import as_text, map_text
from rlike.runtime import builtin
from rlike.values import Character, RError, Value

_MINOR_WORDS = frozenset(
    "a an and are as at be but by en for if in is nor not of on or per so the to v v. via vs vs."
    " from into than that with".split()
)
_WORDS_LEFT_ALONE = frozenset(
    "all above after along also among any both can few it less log many may more over some their"
    " then this under until using von when where which will without yet you your".split()
)


def _shortened(text: str, length: int) -> str:
    """Drop letters from the right, the least telling kinds first. Each word keeps its initial."""
    words = [list(word) for word in text.split()]
    excess = sum(map(len, words)) - length
    expendable: list[Callable[[str, bool], bool]] = [
        lambda char, is_last: char in "aeiou" and is_last,
        lambda char, is_last: char in "aeiou",
        lambda char, is_last: char.islower() and is_last,
        lambda char, is_last: char.islower(),
        lambda char, is_last: True,
    ]
    if len(text.strip()) <= length:
        return text.strip()
    for can_go in expendable:
        for word in reversed(words):
            for position in range(len(word) - 1, 0, -1):
                if excess > 0 and can_go(word[position], position == len(word) - 1):
                    del word[position]
                    excess -= 1
    return "".join(map("".join, words))


@builtin(
    "abbreviate(names.arg, minlength = 4L, use.classes = TRUE, dot = FALSE, strict = FALSE,"
    ' method = c("left.kept", "both.sides"), named = TRUE)'
)
def abbreviate(names_arg: Value, minlength: int, dot: bool, strict: bool, named: bool) -> Character:
    """Shorten strings to about `minlength` characters, keeping different ones different."""
    names = as_text(names_arg).bare()
    pending = {name.strip() for name in names.tolist() if name is not None}
    short: dict[str, str] = {}
    while pending:
        short |= {name: _shortened(name, minlength) for name in pending}
        uses = Counter(short.values())
        pending = set() if strict else {name for name in short if uses[short[name]] > 1}
        minlength += 1

    def finish(name: str) -> str:
        return short[name.strip()] + "." * (dot and short[name.strip()] != name.strip())

    return map_text(names, finish).with_names(names if named else None)


def _title_word(found: re.Match[str]) -> str:
    word, before = found[0], found.string[: found.start()]
    if len(word) == 1 and word != "A" or word in _WORDS_LEFT_ALONE:
        return word
    if word.lower() in _MINOR_WORDS and before and not re.search(r'[-:] +$|"$', before):
        return word.lower()
    if word[1:] != word[1:].lower() or re.fullmatch("'.*'", word):
        return word
    start = word[0] in "'`" and len(word) > 2
    return word[:start] + word[start].upper() + word[start + 1 :]


@builtin("toTitleCase(text)", package="tools")
def to_title_case(text: Value) -> Character:
    """Capitalise each word, except small ones such as "of" and "the"."""
    if not isinstance(text, Character):
        raise RError("'text' must be a character vector")
    return map_text(text.bare(), lambda title: re.sub(r'[^-\s/()"]+', _title_word, title))
