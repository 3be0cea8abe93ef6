"""Weighing what an answer claims. It passes or fails only when all the evidence agrees."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.tutor.questions import Grade, correct, incorrect
from rlike.tutor.short_answers import english
from rlike.tutor.short_answers.non_answers import gives_up, hedges, is_a_list, may_be_a_list
from rlike.tutor.short_answers.rubrics import Claim, Rubric
from rlike.tutor.short_answers.statements import (
    Token,
    clauses_of,
    mentions,
    statements_of,
    tokens_of,
)
from rlike.tutor.short_answers.words import Speller, is_content, stem, words_of

UNSURE = Grade("unsure", 0.0, "")

_MOST_WORDS = 150
"""An essay has too much room for a slip that the rubric cannot see."""
_STRANGE_WORDS_IN_A_TURN = 2
_MOST_UNREAD = 3


def verdict(rubric: Rubric, prompt: str, model_answer: str, answer: str) -> Grade:
    words, asked, model = words_of(answer), words_of(prompt), words_of(model_answer)
    if len(words) > _MOST_WORDS:
        return UNSURE
    if gives_up(words) or not any(map(str.isalnum, words)):
        return incorrect()
    if is_a_list(words):
        return incorrect("That is a list of terms. Say what you mean in a sentence.")
    known = [*rubric.words, *asked, *model]
    tokens = tokens_of([*words, "."], Speller(known))
    claims = _Claims(rubric, tokens)
    echoes = not _strangers(tokens, set(map(stem, asked)))
    if echoes and not any(claims.made):
        return incorrect("That only repeats the question.")
    if hedges(words):
        return UNSURE
    if not claims.suffice:
        # Words that the rubric cannot read may be a right answer, in which the slip is an aside.
        unread = _strangers(tokens, set(map(stem, known)))
        return claims.objection if claims.objection and len(unread) <= _MOST_UNREAD else UNSURE
    familiar = set(map(stem, [*rubric.right_words, *asked, *model]))
    if echoes or may_be_a_list(words) or claims.leave_doubt(familiar):
        return UNSURE
    return correct()


class _Claims:
    """What an answer says of each of the rubric's points and misconceptions."""

    def __init__(self, rubric: Rubric, tokens: Sequence[Token]) -> None:
        self._rubric = rubric
        self._tokens = tokens
        self._statements = statements_of(tokens, rubric)
        self._points = [mentions(point, self._statements) for point in rubric.points]
        self.made = [any(mention.affirmed for mention in point) for point in self._points]
        self.suffice = all(self.made) if rubric.needs_all else any(self.made)

    @property
    def objection(self) -> Grade | None:
        for slip in self._rubric.slips:
            if self._asserts(slip.claim):
                return incorrect(slip.feedback, slip.id)
        denied = (point and not made for point, made in zip(self._points, self.made, strict=True))
        # Two negations in a clause often make a right answer: "you cannot have one without it".
        if any(denied) and all(len(token.denied_by) < 2 for token in self._tokens):
            return incorrect("Part of what you deny is true.")
        return None

    def leave_doubt(self, familiar: set[str]) -> bool:
        """Whether an answer that makes its points may also say something wrong."""
        found = [mention for point in self._points for mention in point]
        if self.objection or self._asserts(self._rubric.doubts):
            return True
        if not all(mention.affirmed for mention in found):
            return True
        explained = {position for mention in found for position in mention.positions}
        suspect = set(map(stem, self._rubric.words)) - familiar
        for clause in clauses_of(self._tokens):
            rest = [token for token in clause if token.position not in explained]
            if len(rest) == len(clause):
                if _is_unchecked_claim(clause, familiar, suspect):
                    return True
            elif any(token.word == english.NOT and token.denied_by for token in rest):
                return True
        return False

    def _asserts(self, claim: Claim) -> bool:
        return any(mention.affirmed for mention in mentions(claim, self._statements))


def _is_unchecked_claim(clause: Sequence[Token], familiar: set[str], suspect: set[str]) -> bool:
    """A "but", a sweeping claim, a misconception's word, or a "so" that leads somewhere new."""
    opening = clause[0].word
    asserted = [token for token in clause if is_content(token.word) and not token.denied_by]
    wanders = len(_strangers(clause, familiar)) >= _STRANGE_WORDS_IN_A_TURN
    return (
        opening in english.OBJECTIONS
        or any(token.word in english.ABSOLUTES or token.stem in suspect for token in asserted)
        or (opening in english.CONSEQUENCES and wanders)
    )


def _strangers(tokens: Sequence[Token], known: set[str]) -> list[Token]:
    return [token for token in tokens if is_content(token.word) and token.stem not in known]
