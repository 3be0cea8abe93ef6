"""Sets of terms, in any order or case."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rlike.display.wording import counted
from rlike.tutor.grading.notation import plain_signs
from rlike.tutor.questions import Grade, Question, TermsKey, correct, incorrect, scored, unreadable
from rlike.tutor.wording import listed
from rlike.values import closest

Term = frozenset[str]
"""The variables that a term multiplies, so that `b:a` is `a:b`."""

_NOTHING = ("none", "nothing", "no terms", "none of them")
_INTERCEPT = frozenset(["intercept"])
_FILLERS = {
    frozenset([word])
    for word in "the is are only just both ones term terms variables predictors significant".split()
}


def grade_terms(question: Question, key: TermsKey, answer: str) -> Grade:
    known = [name for label in key.terms for name in term_of(label)]
    wanted, given = term_set(question.answer, known), term_set(answer, known)
    given -= _FILLERS - wanted
    if _INTERCEPT not in wanted and len(given) > 1:
        given -= {_INTERCEPT}  # whether it counts as a term is a matter of taste
    if given == wanted:
        return correct()
    for slip in question.misconceptions:
        if given == term_set(slip.answer, known):
            return incorrect(slip.feedback, slip.id)
    if doubt := _doubt_about(given, f"{question.output}\n{question.prompt}\n{question.answer}"):
        return unreadable(doubt)
    extra, missing = given - wanted, wanted - given
    remarks = []
    if extra:
        verb = "does" if len(extra) == 1 else "do"
        remarks.append(f"{listed(sorted(':'.join(sorted(t)) for t in extra))} {verb} not belong.")
    if missing:
        remarks.append(f"You missed {counted(len(missing), 'term')}.")
    # Any credit beside a wrong term would reward listing them all.
    return scored(0 if extra else len(given) / len(wanted), " ".join(remarks))


def _doubt_about(terms: Iterable[Term], screen: str) -> str | None:
    """What to ask about a typo, or about a remark among the terms."""
    words, shown = re.findall(r"[\w.]+", screen.casefold()), _name(screen)
    for name in sorted(name for term in terms for name in term if name not in shown):
        if not re.fullmatch(r"[\w.]+(\(.*\))?", name):
            return f"'{name}' is not a term. Give only the terms, separated by commas."
        if near := closest(name, words):
            return f"There is no '{name}' here. Did you mean '{near}'?"
    return None


def term_set(text: str, known: Iterable[str] = ()) -> frozenset[Term]:
    """The terms in `a, b:c`, `a + b*c`, `a and b x c` or `c("a", "b")`.

    Spaces separate terms too, but for those inside a `known` name.
    """
    text = plain_signs(text).casefold().rstrip(".")
    if text in _NOTHING:
        return frozenset()
    text = re.sub(r"^c\((.*)\)$", r"\1", text.rpartition("~")[2].strip())
    text = re.sub(r"(?<!\S)\d\. (?=[^\W\d])", "", text)  # a numbered list
    for name in sorted(known, key=len, reverse=True):
        text = re.sub(r"\b" + " ?".join(map(re.escape, name)) + r"\b", name, text)
    text = re.sub(r"\s*[:*]\s*|(?<=[\w)])\s+(?:x|by)\s+(?!and\b)(?=\w)", ":", text)
    pieces = re.findall(r"(?:\([^()]*\)|\[[^\]]*\]|`[^`]*`|[^\s,;+&])+", text)
    terms = (term_of(piece.rstrip(".")) for piece in pieces if piece != "and")
    return frozenset(filter(None, terms))


def term_of(label: str) -> Term:
    return frozenset(filter(None, map(_name, label.split(":"))))


def _name(text: str) -> str:
    return re.sub(r"""[ `"'“”‘’]""", "", text.casefold()).replace("(intercept)", "intercept")
