"""The error for text that is not R."""

from __future__ import annotations

from rlike.values.errors import RError, Span


class ParseError(RError):
    """`message` is worded as at R's prompt; `problem` is its start, such as "unexpected symbol"."""

    span: Span

    def __init__(
        self,
        problem: str,
        span: Span,
        *,
        context: str = "",
        hint: str | None = None,
        incomplete: bool = False,
    ) -> None:
        super().__init__(problem + context, hint=hint, span=span)
        self.problem = problem
        self.incomplete = incomplete
        """Whether more input could finish the code."""
