"""Splitting an answer into statements: what each is about, and which of its words it denies.

"Unlike k-means, it does not need k, and builds a tree" is about the other method. It denies
"need k", but not "builds a tree".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from rlike.tutor.short_answers import english
from rlike.tutor.short_answers.patterns import Found, find
from rlike.tutor.short_answers.rubrics import Claim, Part, Rubric
from rlike.tutor.short_answers.words import Speller

_SHORT_REACH = 3
"""How many words back a comparison may stand from the thing compared."""


class Token(NamedTuple):
    word: str
    stem: str
    position: int
    denied_by: frozenset[int]
    """The positions of the negations that reach it."""


class Statement(NamedTuple):
    subject: str | None
    tokens: Sequence[Token]


class Mention(NamedTuple):
    affirmed: bool
    positions: frozenset[int]


def tokens_of(words: Iterable[str], speller: Speller) -> list[Token]:
    tokens: list[Token] = []
    nots: frozenset[int] = frozenset()
    before = ""
    for word in words:
        # A run-on starts a new clause at its pronoun: "it is not linear it is binary".
        runs_on = word in ("it", "they") and before not in english.SUBORDINATORS
        if word in english.JOINTS or word == ")" or runs_on:
            nots = frozenset()
        if word in english.FILLERS or word in "()":
            continue
        is_alternative = before in ("or", "/", "yes")  # "buy or not", "yes/no"
        if word in (english.NOT, "instead") and not is_alternative:
            nots |= {len(tokens)}
        tokens.append(Token(word, speller.stem(word), len(tokens), nots))
        before = word
    return tokens


def clauses_of(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    return _split(tokens, (i for i, token in enumerate(tokens) if token.word in english.JOINTS))


def statements_of(tokens: Sequence[Token], rubric: Rubric) -> list[Statement]:
    """A statement ends at a full stop, a contrast, or a change of subject."""
    statements = []
    subject = rubric.assumed
    ends = [token.position + 1 for token in tokens if token.word in english.STOPS]
    turns = [token.position for token in tokens if token.word in english.CONTRASTS]
    for run in _split(tokens, ends + turns):
        clauses = _without_asides(clauses_of(run))
        pieces = [piece for clause in clauses for piece in _by_subject(clause, rubric)]
        # An opening clause looks ahead: "If y is continuous, use linear regression".
        subject = next((piece.subject for piece in pieces if piece.subject), subject)
        labelled = []
        for piece in pieces:
            subject = piece.subject or subject
            labelled.append(Statement(subject, piece.tokens))
        for about, group in groupby(labelled, key=lambda piece: piece.subject):
            statements.append(Statement(about, [t for piece in group for t in piece.tokens]))
    return statements


def _without_asides(clauses: Iterable[Sequence[Token]]) -> Iterator[Sequence[Token]]:
    """In "unlike statistics, which uses samples, ...", the samples are not the subject's."""
    before: Sequence[Token] = ()
    for clause in clauses:
        if clause[0].word != "which" or not any(t.word in english.COMPARISONS for t in before):
            yield clause
        if len(clause) > 1:
            before = clause


def _by_subject(clause: Sequence[Token], rubric: Rubric) -> list[Statement]:
    """The clause, cut where it names a second subject. One that is only compared does not count."""
    stems = [token.stem for token in clause]
    named: dict[int, str] = {}
    taken = 0
    spans = [(f, name) for name, phrase in rubric.subjects.items() for f in find(phrase, stems)]
    for found, name in sorted(spans, key=lambda span: (span[0].start, -span[0].end)):
        lead = clause[max(0, found.start - _SHORT_REACH) : found.start]
        if found.start >= taken and not any(t.word in english.COMPARISONS for t in lead):
            named[found.start if named else 0] = name
        taken = max(taken, found.end)
    if not named:
        turns_away = rubric.subjects and "other" in stems[:_SHORT_REACH]
        return [Statement("the other" if turns_away else None, clause)]
    return list(map(Statement, named.values(), _split(clause, named)))


def _split(tokens: Sequence[Token], starts: Iterable[int]) -> list[Sequence[Token]]:
    cuts = sorted({0, *starts})
    return [tokens[a:b] for a, b in zip(cuts, [*cuts[1:], len(tokens)], strict=True) if a < b]


def mentions(claim: Claim, statements: Sequence[Statement]) -> list[Mention]:
    """Each place where the answer makes the claim, or denies it."""
    found: list[Mention] = []
    for wording in claim:
        parts = [[m for said in statements for m in _mentions_in(said, part)] for part in wording]
        if all(parts):
            whole = all(any(mention.affirmed for mention in part) for part in parts)
            found += (mention for mention in chain(*parts) if whole or not mention.affirmed)
    return found


def _mentions_in(statement: Statement, part: Part) -> Iterator[Mention]:
    if part.subject not in (None, statement.subject):
        return
    tokens = statement.tokens
    stems = [token.stem for token in tokens]

    def denials(found: Found) -> frozenset[int]:
        own = {tokens[i].position for i in found.own_nots}
        return (tokens[found.start].denied_by | tokens[found.end - 1].denied_by) - own

    def mention(parts: Sequence[Found]) -> Mention:
        nots = {position for found in parts for position in denials(found)}
        nots -= {tokens[i].position for found in parts for i in found.own_nots}
        covered = (token.position for found in parts for token in tokens[found.start : found.end])
        return Mention(len(nots) % 2 == 0, frozenset(covered))

    places = [sorted(find(phrase, stems), key=lambda f: f[:2]) for phrase in part.phrases]
    if all(places):
        others = [min(place, key=lambda found: len(denials(found))) for place in places[1:]]
        yield from (mention([first, *others]) for first in places[0])
