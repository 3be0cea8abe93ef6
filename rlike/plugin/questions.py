"""Questions about one fitted model, as plugins write them. The tutor asks and grades them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from rlike.values import Value


class NumberQuestion(NamedTuple):
    prompt: str
    """Without the rounding, which the tutor adds."""
    answer: float
    solution: str
    """The working, with the student's own numbers."""
    decimals: int = 3
    slips: Sequence[tuple[float, str]] = ()
    """The answers that common mistakes give, each with feedback that names the mistake."""
    hint: str = ""
    show: str | Value = ""
    """What the student sees first: R code to run, where the model is `m`, or a value to print."""


class ChoiceQuestion(NamedTuple):
    prompt: str
    answer: str
    solution: str
    wrong: Mapping[str, str] = MappingProxyType({})
    """Each wrong option, and why it is wrong. The tutor shuffles the options."""
    hint: str = ""
    show: str | Value = ""


class TermsQuestion(NamedTuple):
    """Answered by a set of names, in any order."""

    prompt: str
    answer: Sequence[str]
    solution: str
    hint: str = ""
    show: str | Value = ""


ModelQuestion = NumberQuestion | ChoiceQuestion | TermsQuestion
