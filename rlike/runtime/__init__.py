"""The evaluator, and what a built-in needs from it."""

from rlike.runtime.builtins import Invisible, as_evaluated
from rlike.runtime.converters import as_function, match_choice
from rlike.runtime.declarations import builtin, constant, generic
from rlike.runtime.evaluation import Dots, LazyDots, call, evaluate
from rlike.runtime.parameters import Context, Subscripts
from rlike.runtime.session import captured_output, current, message, note, write, write_lines

__all__ = [
    "Context",
    "Dots",
    "Invisible",
    "LazyDots",
    "Subscripts",
    "as_evaluated",
    "as_function",
    "builtin",
    "call",
    "captured_output",
    "constant",
    "current",
    "evaluate",
    "generic",
    "match_choice",
    "message",
    "note",
    "write",
    "write_lines",
]
