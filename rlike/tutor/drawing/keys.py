"""Computing a question's right answer and its tempting wrong ones. Runs in the worker."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from rlike.modeling import INTERCEPT
from rlike.syntax import parse_expression
from rlike.tutor.banks.templates import BankError, Check
from rlike.tutor.drawing.scope import Redraw, Scope
from rlike.tutor.drawing.scripts import key_code, steps_towards
from rlike.tutor.drawing.shown_figures import ShownFigures
from rlike.tutor.grading.numbers import accepts, is_close
from rlike.tutor.grading.terms import term_set
from rlike.tutor.questions import (
    CodeKey,
    EquationKey,
    Key,
    Misconception,
    ModelFormulaKey,
    NumberKey,
    Question,
    TermsKey,
)
from rlike.tutor.sandbox.workspace import blaming
from rlike.tutor.wording import fixed, places, readable
from rlike.values import Call, Double, Integer, Symbol
from rlike.values.language import is_call_to, walk

Solver = Callable[[Question, Scope, str], tuple[str, Key]]
"""From a bank's `key` to the answer as it would be typed, and what its grader needs."""


def solve(question: Question, scope: Scope) -> Question:
    """Fill in the answer, the key and the misconceptions of a question without options."""
    template = question.template
    if template.short:
        return question._replace(answer=scope.fill(template.short.answer))
    if template.options:
        return question
    solver = _SOLVERS[template.type]
    answer, key = solver(question, scope, template.key)
    question = question._replace(answer=answer, key=key)
    for slip in template.misconceptions:
        if scope.holds(slip.when):
            typed, _ = solver(question, scope, slip.key)
            if _is_taken(question, typed):
                raise Redraw(f"the misconception '{slip.id}' matches the key or an earlier one")
            found = Misconception(slip.id, typed, scope.fill(slip.feedback))
            question = question._replace(misconceptions=(*question.misconceptions, found))
    if isinstance(key, EquationKey) and key.coefficients:
        rounding = f"Give each coefficient to at least {places(template.decimals)}."
        return question._replace(prompt=f"{question.prompt} {rounding}")
    return question


def _is_taken(question: Question, typed: str) -> bool:
    earlier = [slip.answer for slip in question.misconceptions]
    template, key = question.template, question.key
    if isinstance(key, NumberKey):
        number = float(typed)
        near = any(is_close(number, float(other), template) for other in earlier)
        return near or accepts(key, number, template)
    if isinstance(key, TermsKey):
        return term_set(typed) in map(term_set, [question.answer, *earlier])
    return typed in (question.answer, *earlier)


def _number(question: Question, scope: Scope, code: str) -> tuple[str, Key]:
    template = question.template
    value = scope.number(code)
    typed = fixed(value, template.decimals)
    if question.key is not None:  # a misconception needs no more than its value
        return typed, question.key
    working = template.setup.working
    also = tuple(map(scope.number, template.also))
    from_screen = _from_screen(question, scope, [*steps_towards(working, code), code], value)
    return typed, NumberKey(key_code(working, code), value, from_screen, also)


def _from_screen(question: Question, scope: Scope, steps: list[str], exact: float) -> float:
    figures = ShownFigures(f"{question.output}\n{question.prompt}")
    found = figures.recompute(scope.workspace, steps)
    if not isinstance(found, Double) or len(found) != 1 or not math.isfinite(found.data[0]):
        return exact
    return float(found.data[0])


def _terms(question: Question, scope: Scope, code: str) -> tuple[str, Key]:
    terms = scope.texts(code)
    return ", ".join(terms) or "none", TermsKey(tuple(terms))


def _formula(question: Question, scope: Scope, code: str) -> tuple[str, Key]:
    value = scope.value(code)
    if isinstance(value, Double | Integer) and value.names:
        if value.has_na():
            raise Redraw(f"`{code}` has an NA")
        if not all(value.names):
            raise BankError(f"`{code}` must give a name to each coefficient.")
        coefficients = dict(zip(map(_product, value.names), value.tolist(), strict=True))
        variables = dict.fromkeys(name for product in coefficients for name in product)
        typed = _sum_of_products(coefficients, question.template.decimals)
        return typed, EquationKey(tuple(variables), coefficients)
    texts = scope.texts(code)
    if len(texts) != 1:
        raise BankError(f"`{code}` must give named coefficients, a formula, or one equation.")
    with blaming(f"`{texts[0]}`"):
        expr = parse_expression(texts[0])
    if isinstance(expr, Call) and is_call_to(expr, "~"):
        return texts[0], ModelFormulaKey(texts[0])
    names = (node.name for node in walk(expr, functions=False) if isinstance(node, Symbol))
    return texts[0], EquationKey(tuple(dict.fromkeys(n for n in names if n != "pi")), None)


def _product(name: str) -> tuple[str, ...]:
    if power := re.fullmatch(r"I\(([\w.]+)\^([2-4])\)", name):
        return (power[1],) * int(power[2])
    return () if name in (INTERCEPT, "Intercept") else tuple(name.split(":"))


def _sum_of_products(coefficients: dict[tuple[str, ...], float], decimals: int) -> str:
    parts = (
        " * ".join([readable(coefficient, decimals, digits=2), *product])
        for product, coefficient in coefficients.items()
    )
    return " + ".join(parts).replace("+ -", "- ")


def _code(question: Question, scope: Scope, code: str) -> tuple[str, Key]:
    checks = (Check(c.value, scope.fill(c.feedback)) for c in question.template.checks)
    return scope.fill(code), CodeKey(tuple(checks))


_SOLVERS: dict[str, Solver] = {
    "numeric": _number,
    "terms": _terms,
    "formula": _formula,
    "code": _code,
}
