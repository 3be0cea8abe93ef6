"""Errors, by whose problem they are: the student's, a missing feature's, or ours."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rlike.values.base import Value


class Source(NamedTuple):
    text: str
    name: str | None = None
    """The file, when the code came from one."""


class Span(NamedTuple):
    """A stretch of source text, by character offsets."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1


class RError(Exception):
    """A mistake in R code or its data. `message` is R's wording; `hint` says what to do next.

    The evaluator fills in `call` and `span` as the error passes through it.
    """

    r_class = "simpleError"

    def __init__(self, message: str, *, hint: str | None = None, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.span = span
        self.call: Value | None = None
        self.condition: Value | None = None
        """The object that handlers were shown, once they have been."""


class Unsupported(RError):
    """Valid R that rlike cannot run."""


class InternalError(RError):
    """A bug in rlike or in a plugin."""


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that a student most likely meant, ignoring case; None if none is near."""
    from difflib import get_close_matches

    if not name:  # NA reaches here as None
        return None
    by_folded = {other.casefold(): other for other in candidates if other and other != name}
    near = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.78)
    return by_folded[near[0]] if near else None
