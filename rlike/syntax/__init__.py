"""From R source text to language values."""

from rlike.syntax.errors import ParseError
from rlike.syntax.parser import (
    is_incomplete,
    parse,
    parse_expression,
    statements,
    statements_and_errors,
)
from rlike.syntax.paste import clean
from rlike.syntax.tree import Statement

__all__ = [
    "ParseError",
    "Statement",
    "clean",
    "is_incomplete",
    "parse",
    "parse_expression",
    "statements",
    "statements_and_errors",
]
