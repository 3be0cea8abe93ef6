"""R's operators as the deparser sees them: how each is spaced, and when it needs brackets."""

from __future__ import annotations

from typing import NamedTuple

from rlike.values.base import Value
from rlike.values.language import Call, Symbol
from rlike.values.vectors import Character, Double, Integer


class Operator(NamedTuple):
    precedence: int
    spaced: bool = True
    breaks: bool = True
    """Whether a long line may break after it."""
    groups: str = "left"
    """The side on which an operand of equal precedence needs no brackets."""


_ASSIGN = Operator(3, breaks=False, groups="right")
_SPECIAL = Operator(12)
_TIGHT_SPECIAL = Operator(12, spaced=False, breaks=False)
POSTFIX = Operator(16, spaced=False, breaks=False)

_BINARY = {
    "=": _ASSIGN._replace(precedence=2),
    **dict.fromkeys(("<-", "<<-"), _ASSIGN),
    "~": Operator(5),
    **dict.fromkeys(("|", "||"), Operator(6)),
    **dict.fromkeys(("&", "&&"), Operator(7)),
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), Operator(9, groups="neither")),
    **dict.fromkeys(("+", "-"), Operator(10)),
    "*": Operator(11),
    "/": Operator(11, spaced=False, breaks=False),
    **dict.fromkeys(("%%", "%/%"), _TIGHT_SPECIAL),
    "%*%": _SPECIAL,
    ":": Operator(13, spaced=False, breaks=False),
    "^": Operator(15, spaced=False, breaks=False, groups="right"),
    **dict.fromkeys(("$", "@"), POSTFIX),
    **dict.fromkeys(("::", ":::"), POSTFIX._replace(precedence=17)),
}
_SIGN = 14
_PREFIX = {"~": 5, "!": 8, "+": _SIGN, "-": _SIGN}
_OPEN_ENDED = ("if", "for", "while", "repeat", "function")


def binary_operator(node: Value) -> Operator | None:
    if not isinstance(node, Call) or len(node.args) != 2 or (name := node.name) is None:
        return None
    if name in _BINARY:
        takes_name = _BINARY[name].precedence >= POSTFIX.precedence
        is_name = isinstance(node.args[1], Symbol | Character)
        return _BINARY[name] if is_name or not takes_name else None
    is_special = len(name) > 1 and name[0] == name[-1] == "%" and not any(node.names)
    return _SPECIAL if is_special else None


def prefix_precedence(node: Value) -> int | None:
    return _PREFIX.get(node.name or "") if isinstance(node, Call) and len(node.args) == 1 else None


def needs_brackets(operand: Value, outer: Operator, side: str) -> bool:
    """Whether the operand would come apart if it were written bare on that side of `outer`."""
    if inner := binary_operator(operand):
        ties_apart = inner.precedence == outer.precedence and outer.groups != side
        if ties_apart or inner.precedence < outer.precedence:
            return True
    return side == "left" and _reaches_over(operand, outer)


def _reaches_over(node: Value, following: Operator) -> bool:
    """Whether the code ends in a prefix form, such as `!b`, that would take in what follows."""
    while isinstance(node, Call):
        precedence = prefix_precedence(node)
        if node.name in _OPEN_ENDED or precedence is not None and precedence < following.precedence:
            return True
        if precedence is None and binary_operator(node) is None:
            return False
        node = node.args[-1]
    if isinstance(node, Integer | Double) and len(node) == 1 and not node.has_na():
        return following.precedence > _SIGN and bool(node.data[0] < 0)
    return False
