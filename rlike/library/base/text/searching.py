"""Finding, replacing and splitting text by pattern."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle
from operator import methodcaller
from typing import TYPE_CHECKING

import numpy as np

from rlike.library.base.text.patterns import (
    all_matches,
    compile_pattern,
    literal_text,
    matches_one_character,
    needs_no_context,
)
from rlike.library.base.text.strings import as_text, each_string, map_text
from rlike.runtime import builtin
from rlike.values import Character, Integer, List, Logical, RError, Value, Vector, is_factor, warn

if TYPE_CHECKING:
    from regex import Match, Pattern

OPTIONS = "ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE"


def _first_string(value: Value, argument: str) -> str | None:
    texts: list[str | None] = as_text(value).tolist()
    if not texts:
        raise RError(f"invalid '{argument}' argument")
    if len(texts) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return texts[0]


def user_pattern(pattern: Value, ignore_case: bool, perl: bool, fixed: bool) -> Pattern[str] | None:
    """The pattern that a user's arguments describe; None if it is NA."""
    for name, given in (("ignore.case", ignore_case), ("perl", perl)):
        if fixed and given:
            warn(f"argument '{name} = TRUE' will be ignored")
    text = _first_string(pattern, "pattern")
    if text is None:
        return None
    return compile_pattern(text, fixed=fixed, perl=perl, ignore_case=ignore_case)


@builtin(f"grepl(pattern, x, {OPTIONS})")
def grepl(pattern: Value, x: Value, ignore_case: bool, perl: bool, fixed: bool) -> Logical:
    """Which strings contain the pattern, as TRUE or FALSE."""
    compiled, text = user_pattern(pattern, ignore_case, perl, fixed), as_text(x)
    if compiled is None:
        return Logical.all_na(len(text))
    if literal := literal_text(compiled):
        return Logical([item is not None and literal in item for item in text.tolist()])
    return Logical(each_string(text, lambda item: compiled.search(item) is not None, False))


@builtin(
    "grep(pattern, x, ignore.case = FALSE, perl = FALSE, value = FALSE, fixed = FALSE,"
    " useBytes = FALSE, invert = FALSE)",
    "grepv(pattern, x, ignore.case = FALSE, perl = FALSE, value = TRUE, fixed = FALSE,"
    " useBytes = FALSE, invert = FALSE)",
)
def grep(
    pattern: Value, x: Value, ignore_case: bool, perl: bool, value: bool, fixed: bool, invert: bool
) -> Vector:
    """The positions of the strings that contain the pattern, or with `value` the strings."""
    text = as_text(x)
    found = grepl(pattern, text, ignore_case, perl, fixed)
    if found.has_na():
        return (Character if value else Integer).all_na(len(text))
    where = np.flatnonzero(found.is_true() != invert)
    if not value:
        return Integer(where + 1)
    names = x.names_vector if isinstance(x, Vector) else None
    return Character(text.data[where]).with_names(names and Character(names.data[where]))


def _expander(replacement: str, groups: int, perl: bool) -> Callable[[Match[str]], str]:
    """What builds the new text for a match, from \\1 to \\9 and Perl's \\U, \\L and \\E."""
    cases: dict[str, Callable[[str], str]] = {r"\U": str.upper, r"\L": str.lower, r"\E": str}
    recase = cases[r"\E"]
    parts: list[str | tuple[int, Callable[[str], str]]] = []
    for token in re.findall(r"(?s)\\.|[^\\]+", replacement):
        if perl and token in cases:
            recase = cases[token]
        elif not re.fullmatch(r"\\[1-9]", token):
            parts.append(token.removeprefix("\\"))
        elif int(token[1]) <= groups:
            parts.append((int(token[1]), recase))
    return lambda match: "".join(
        [part if isinstance(part, str) else part[1](match[part[0]] or "") for part in parts]
    )


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """The text with each stretch, from a start to an end, swapped for new text."""
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


class _Swaps(dict[int, str | None]):
    """A table for `str.translate` that replaces each character which matches the pattern."""

    def __init__(self, pattern: Pattern[str], new: str) -> None:
        self.pattern, self.new = pattern, new or None

    def __missing__(self, code: int) -> str | None:
        self[code] = self.new if self.pattern.match(chr(code)) else chr(code)
        return self[code]


def _replacer(
    pattern: Pattern[str], new: str | None, every: bool, fixed: bool, perl: bool
) -> Callable[[str], str | None]:
    """The quickest function that makes this replacement in one string."""
    if new is None:
        return lambda text: None if pattern.search(text) else text
    is_verbatim = fixed or "\\" not in new
    if is_verbatim and (literal := literal_text(pattern)):
        return methodcaller("replace", literal, new, -1 if every else 1)
    if is_verbatim and every and matches_one_character(pattern):
        return methodcaller("translate", _Swaps(pattern, new))
    expand = _expander(new.replace("\\", "\\\\") if fixed else new, pattern.groups, perl)
    if new and every and re.search("[*?|{]", pattern.pattern):  # it may match the empty string
        return lambda text: splice(
            text, [(*match.span(), expand(match)) for match in all_matches(pattern, text)]
        )
    return partial(pattern.sub, expand if "\\" in new else new, count=0 if every else 1)


def _declare_replacer(name: str, every: bool, doc: str) -> None:
    @builtin(f"{name}(pattern, replacement, x, {OPTIONS})", doc=doc)
    def replace(
        pattern: Value, replacement: Value, x: Value, ignore_case: bool, perl: bool, fixed: bool
    ) -> Character:
        compiled, text = user_pattern(pattern, ignore_case, perl, fixed), as_text(x)
        new = _first_string(replacement, "replacement")
        if compiled is None:
            return Character.all_na(len(text))
        if fixed and not compiled.pattern:
            raise RError("zero-length pattern")
        return map_text(text, _replacer(compiled, new, every, fixed, perl))


_declare_replacer("sub", False, "Replace the first match of a pattern in each string.")
_declare_replacer("gsub", True, "Replace every match of a pattern in each string.")


def _split_at_pattern(pattern: Pattern[str], text: str) -> list[str]:
    """Each search starts afresh on what is left, and an empty match there splits off one letter."""
    pieces = []
    while text and (match := pattern.search(text)):
        pieces.append(text[: match.start() if match.end() else 1])
        text = text[match.end() or 1 :]
    return [*pieces, text] if text else pieces


def _pieces(split: list[str]) -> Character:
    """A separator at the very end leaves no empty piece."""
    return Character(split if split[-1] else split[:-1])


def _splitter(split: str | None, fixed: bool, perl: bool) -> Callable[[str], Character]:
    if not split:
        return lambda text: Character([text] if split is None else list(text))
    if fixed or not re.search(r"[][\\^$.|?*+(){}]", split):
        return lambda text: _pieces(text.split(split))
    pattern = compile_pattern(split, perl=perl)
    if needs_no_context(pattern):
        return lambda text: _pieces(pattern.split(text))
    return lambda text: Character(_split_at_pattern(pattern, text))


@builtin("strsplit(x, split, fixed = FALSE, perl = FALSE, useBytes = FALSE)")
def strsplit(x: Value, split: Character, fixed: bool, perl: bool) -> List:
    """Split each string at a pattern. The result is a list, with the pieces of each string."""
    if not isinstance(x, Character):
        hint = "This is a factor. Convert it first, with as.character()." if is_factor(x) else None
        raise RError("non-character argument", hint=hint)
    splitters = [_splitter(each, fixed, perl) for each in split.tolist() or [""]]
    missing = Character.all_na(1)
    if len(splitters) == 1:
        pieces = each_string(x, splitters[0], missing)
    else:
        pairs = zip(x.tolist(), cycle(splitters))
        pieces = [missing if text is None else cut(text) for text, cut in pairs]
    return List(pieces, x.keeping("names"))


@builtin("glob2rx(pattern, trim.head = FALSE, trim.tail = TRUE)", package="utils")
def glob2rx(pattern: Character, trim_head: bool, trim_tail: bool) -> Character:
    """Turn a wildcard pattern, such as "*.csv", into a regular expression."""
    table = str.maketrans({"*": ".*", "?": ".", **{mark: f"\\{mark}" for mark in ".([{"}})

    def convert(glob: str) -> str:
        anchored = f"^{glob.translate(table)}$"
        anchored = anchored.removesuffix(".*$") if trim_tail else anchored
        return anchored.removeprefix("^.*") if trim_head else anchored

    return map_text(pattern.bare(), convert)
