"""The algebra of a formula's right side, by which `(a + b)^2 - a` becomes `b` and `a:b`.

A term is a set of variables, held as the bits of an integer, so an interaction is a bitwise or.
A sum of terms is a dict used as an ordered set. Nothing here recurses, since a pasted formula
may add thousands of terms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from rlike.modeling.formulas import code_label, is_dot, joined
from rlike.values import NULL, Call, Character, Double, Integer, Numeric, RError, Symbol, Value

MAX_TERMS = 20_000

Sum = dict[int, None]

_OPERATORS = ("+", "-", "*", ":", "/", "^", "%in%", "(")


class Expansion(NamedTuple):
    variables: list[Value]
    """In order of first appearance, after the response."""
    terms: list[tuple[int, ...]]
    """Each term's variables, by position."""
    intercept: bool


def expand(response: Value | None, predictors: Value) -> Expansion:
    expander = _Expander()
    if response is not None:
        expander.variable(response)
    terms = expander.expand(predictors)
    return Expansion(expander.variables, list(map(_positions, terms)), expander.intercept)


def replace_dot(predictors: Value, columns: Callable[[], Sequence[Value]]) -> Value:
    """Spell out each `.` that stands for terms, leaving one inside a call such as `log(.)`."""
    done: list[Value] = []
    for node, parent, _ in _postfix(predictors):
        if isinstance(node, Call) and _is_operator(node):
            count = len(_operands(node))
            done[-count:] = [node.with_args([*done[-count:], *node.args[count:]])]
        elif is_dot(node):
            parts = columns()
            total = joined("+", parts) if parts else NULL
            bracketed = len(parts) > 1 and parent not in (None, "+", "(")
            done.append(Call("(", [total]) if bracketed else total)
        else:
            done.append(node)
    return done[0]


def _is_operator(node: Call) -> bool:
    return node.name in _OPERATORS and len(node.args) in (1, 2)


def _operands(node: Call) -> tuple[Value, ...]:
    return node.args[:1] if node.name == "^" else node.args


def _postfix(root: Value) -> Iterator[tuple[Value, str | None, bool]]:
    """Operands before their operator, each with the operator above it and whether it is removed."""
    pending: list[tuple[Value, str | None, bool, bool]] = [(root, None, False, False)]
    while pending:
        node, parent, removed, opened = pending.pop()
        if opened or not isinstance(node, Call) or not _is_operator(node):
            yield node, parent, removed
            continue
        pending.append((node, parent, removed, True))
        *first, last = _operands(node)
        pending.append((last, node.name, removed != (node.name == "-"), False))
        pending.extend((operand, node.name, removed, False) for operand in first)


class _Expander:
    def __init__(self) -> None:
        self.variables: list[Value] = []
        self.intercept = True
        self._bits: dict[str, int] = {}

    def variable(self, node: Value) -> int:
        label = code_label(node)
        if label not in self._bits:
            self._bits[label] = 1 << len(self.variables)
            self.variables.append(node)
        return self._bits[label]

    def expand(self, predictors: Value) -> Sum:
        sums: list[Sum] = []
        for node, _, removed in _postfix(predictors):
            if not isinstance(node, Call) or not _is_operator(node):
                sums.append(self._leaf(node, removed))
            elif node.name == "^":
                sums.append(_power(sums.pop(), node.args[-1]))
            elif len(node.args) == 2:
                right = sums.pop()
                sums.append(_combine(node.name, sums.pop(), right))
            elif node.name == "-":
                sums[-1] = {}
        return sums[0]

    def _leaf(self, node: Value, removed: bool) -> Sum:
        if isinstance(node, Symbol | Call):
            return {self.variable(node): None}
        if isinstance(node, Numeric) and node.tolist() in ([0], [1]):
            self.intercept = bool(node.data[0]) != removed
        elif node is not NULL:
            hint = "To do arithmetic inside a formula, wrap it in I(), as in I(2 * x)."
            if isinstance(node, Character) and len(node) == 1:
                hint = f'Write the column without quotes: {node.data[0]}, not "{node.data[0]}".'
            raise RError("invalid model formula in ExtractVars", hint=hint)
        return {}


def _combine(operator: str | None, left: Sum, right: Sum) -> Sum:
    """The left operand is used up."""
    if operator == "-":
        for term in right:
            left.pop(term, None)
        return left
    if operator == ":":
        return _crossed(left, right)
    if operator == "%in%":
        return _crossed(left, {reduce(or_, right, 0): None})
    if operator != "+" and not left:
        return left
    if operator == "*":
        right = right | _crossed(left, right)
    elif operator == "/":
        right = _crossed({reduce(or_, left): None}, right)
    left.update(right)
    return _checked(left)


def _crossed(left: Sum, right: Sum) -> Sum:
    product: Sum = {}
    for first in left:
        product.update(dict.fromkeys(first | second for second in right))
        _checked(product)
    return product


def _power(base: Sum, exponent: Value) -> Sum:
    if not isinstance(exponent, Double | Integer) or not exponent.data[0] >= 2:
        hint = "To raise a variable to a power, wrap it in I(), as in I(x^0.5)."
        raise RError("invalid power in formula", hint=hint)
    result = base
    for _ in range(int(min(exponent.data[0], len(base) + 1)) - 1):
        result = _crossed(base, result)
    return result


def _checked(terms: Sum) -> Sum:
    if len(terms) > MAX_TERMS:
        raise RError(
            f"the formula expands to more than {MAX_TERMS} terms",
            hint="Ask for fewer interactions: (a + b + c)^2 gives those of two variables.",
        )
    return terms


def _positions(term: int) -> tuple[int, ...]:
    positions = []
    while term:
        lowest = term & -term
        positions.append(lowest.bit_length() - 1)
        term ^= lowest
    return tuple(positions)
