"""A rubric's phrases, such as `OUTCOME ... binary|dichotomous`, as searches over stems."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rlike.tutor.banks.reading import did_you_mean
from rlike.tutor.banks.templates import BankError
from rlike.tutor.short_answers.english import FILLERS, JOINTS, NOT
from rlike.tutor.short_answers.words import stem, words_of

GAP = "..."
_WIDEST_GAP = 4


class Found(NamedTuple):
    start: int
    end: int
    own_nots: frozenset[int]
    """Where the phrase itself says "not", which therefore does not deny it."""


class Word(NamedTuple):
    stem: str


class Gap(NamedTuple):
    """A few words, or none, within one clause."""


class Either(NamedTuple):
    choices: tuple[Phrase, ...]


Phrase = tuple[Word | Gap | Either, ...]


def find(phrase: Phrase, stems: Sequence[str]) -> Iterator[Found]:
    for start in range(len(stems)):
        yield from _extend(Found(start, start, frozenset()), phrase, stems)


def _extend(so_far: Found, phrase: Phrase, stems: Sequence[str]) -> set[Found]:
    ways = {so_far}
    for part in phrase:
        ways = {longer for way in ways for longer in _step(way, part, stems)}
        if not ways:
            break
    return ways


def _step(so_far: Found, part: Word | Gap | Either, stems: Sequence[str]) -> Iterator[Found]:
    start, at, nots = so_far
    if isinstance(part, Word):
        if at < len(stems) and stems[at] == part.stem:
            yield Found(start, at + 1, nots | {at} if part.stem == NOT else nots)
    elif isinstance(part, Either):
        for choice in part.choices:
            yield from _extend(so_far, choice, stems)
    else:
        for end in range(at, min(at + _WIDEST_GAP + 1, len(stems))):
            yield Found(start, end, nots)
            if stems[end] in JOINTS:
                break


class PhraseReader:
    """Reads phrases, in which a name in capitals stands for any phrase of that list."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._lists = lists
        self.words: set[str] = set()
        """Every word read so far, as it was spelt."""

    def phrase(self, text: str, within: tuple[str, ...] = ()) -> Phrase:
        phrase = tuple(part for piece in text.split() for part in self._piece(piece, within))
        if not phrase or isinstance(phrase[0], Gap) or isinstance(phrase[-1], Gap):
            raise BankError(f"the phrase '{text.strip()}' must start and end with a word.")
        return phrase

    def named(self, name: str, within: tuple[str, ...] = ()) -> Phrase:
        if name in within:
            raise BankError(f"the word list {name} uses itself.")
        if name not in self._lists:
            raise BankError(f"there is no word list {name}.{did_you_mean(name, [*self._lists])}")
        entries = self._lists[name].split(",")
        return (Either(tuple(self.phrase(entry, (*within, name)) for entry in entries)),)

    def _piece(self, piece: str, within: tuple[str, ...]) -> Phrase:
        if piece == GAP:
            return (Gap(),)
        if "|" in piece:
            return (Either(tuple(self.phrase(choice, within) for choice in piece.split("|"))),)
        if piece.isupper():
            return self.named(piece, within)
        words = [word for word in words_of(piece) if word not in FILLERS and word not in "()"]
        self.words.update(words)
        return tuple(Word(stem(word)) for word in words)
