"""Numeric answers, however they are spelled."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from rlike.tutor.banks.templates import Template
from rlike.tutor.grading.notation import as_r, right_side, tidied_code
from rlike.tutor.questions import (
    AnswerFailed,
    Grade,
    NumberKey,
    Question,
    correct,
    incorrect,
    scored,
)
from rlike.tutor.sandbox import Sandbox
from rlike.tutor.sandbox.workspace import Workspace, students_turn
from rlike.tutor.wording import fixed, places
from rlike.values import Double, Integer, List, RError, Value, is_factor

_NUMERAL = re.compile(
    r"""(?xi) (?:(?:about|approx\.?|approximately|roughly|usd|~|\[1\]) \s*)?
    (?P<sign> [-+]? | minus | negative ) \s* (?:[$€£] \s* (?P<inner_sign>-?))?
    (?P<digits> [.,]?[0-9] (?:[0-9.,' ]*[0-9])? ) \.? (?P<exponent> e[-+]?[0-9]{1,3} )?
    \s* (?P<percent> % | per\ ?cent\b )? [$€£]?
    (?P<words> (?:(?:\s+|(?<=\s))[a-z]{2,}){0,3} (?:\ \((?:[a-z ]+|[0-9.,]+\ ?%)\))? ) \.?"""
)
_CHANGES_MEANING = frozenset(
    "not no or than na pi hundred thousand million billion squared negative minus cents".split()
)
_SPELLINGS = (
    (r"\d*\.?\d+", "", "."),
    (r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", ",", "."),
    (r"[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?", " '", ".,"),
    (r"\d*,\d+", "", ","),
    (r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", ".", ","),
)
"""Each way to write digits: its pattern, its marks between thousands, and its decimal marks."""
_OTHER_NAMES = {
    **{name.upper(): name for name in "exp sqrt tanh abs max min sum".split()},
    "e": "exp(1)",
    "ln": "log",
    "LN": "log",
    "AVERAGE": "function(...) mean(c(...))",
    "NORMSDIST": "pnorm",
    "NORM.S.DIST": "function(z, cumulative = TRUE) if (cumulative) pnorm(z) else dnorm(z)",
}
"""From calculators and spreadsheets."""
_FINE_DECIMALS = 3
"""From here on, the last digit may be one off."""
_CLOSE, _COARSELY_CLOSE = 0.02, 0.05
"""As shares of the answer."""


class Reading(NamedTuple):
    value: float
    decimals: int | None = None
    """How many were written; None for the result of a calculation."""

    def scaled(self, power: int) -> Reading:
        decimals = None if self.decimals is None else self.decimals - power
        return Reading(self.value * 10.0**power, decimals)


def grade_number(question: Question, key: NumberKey, answer: str, sandbox: Sandbox) -> Grade:
    template = question.template
    in_percent = template.unit == "percent"
    readings = read_number(answer, in_percent=in_percent)
    if not readings:
        readings = [Reading(sandbox.run(_calculate, question, answer))]
    if any(accepts(key, reading.value, template) for reading in readings):
        return correct()
    for slip in question.misconceptions:
        if any(is_close(reading.value, float(slip.answer), template) for reading in readings):
            return incorrect(slip.feedback, slip.id)
    may_be_a_share = in_percent and not answer.endswith("%")
    if may_be_a_share and accepts(key, 100 * readings[0].value, template):
        return correct("As a percentage, that is 100 times what you wrote.")
    return _near_miss(key, readings[0], template)


def read_number(text: str, *, in_percent: bool = False) -> list[Reading]:
    """What a numeral may mean, likeliest first: "1,737" has two meanings, and "7/22" none."""
    found = _NUMERAL.fullmatch(right_side(text))
    if not found or _CHANGES_MEANING.intersection(re.findall("[a-z]+", found["words"].lower())):
        return []
    sign = "-" if found["sign"] not in ("", "+") or found["inner_sign"] else ""
    numerals = (Decimal(sign + d + (found["exponent"] or "")) for d in _plain(found["digits"]))
    readings = [Reading(float(n), -int(n.as_tuple().exponent)) for n in numerals]
    if found["percent"] and not in_percent:
        readings = [reading.scaled(-2) for reading in readings]
    if "$" in text:  # dollars are not written with a decimal comma, if there is a choice
        readings = readings[:1]
    return [reading for reading in readings if math.isfinite(reading.value)]


def _plain(digits: str) -> Iterator[str]:
    for pattern, thousands, points in _SPELLINGS:
        if re.fullmatch(pattern, digits):
            yield digits.translate(str.maketrans(points, "." * len(points), thousands))


def accepts(key: NumberKey, number: float, template: Template) -> bool:
    low, high = sorted((key.value, key.from_screen))
    nearest = min(max(number, low), high)
    return any(is_close(number, target, template) for target in (nearest, *key.also))


def is_close(number: float, target: float, template: Template) -> bool:
    """Whether they round alike or, in a fine rounding, differ as rounded working makes them."""
    decimals, gap = template.decimals, abs(number - target)
    if _is_count(target, template):
        return gap < 1e-6
    allowed = allowance(target, template)
    return gap <= allowed * (1 + 1e-9) or fixed(number, decimals) == fixed(target, decimals)


def allowance(target: float, template: Template) -> float:
    """How far from the target an answer may be."""
    if template.tolerance is not None:
        return template.tolerance
    if _is_count(target, template):
        return 0
    return 10.0**-template.decimals * (0.999 if template.decimals >= _FINE_DECIMALS else 0.5)


def _is_count(target: float, template: Template) -> bool:
    """2.4 nodes is not 2."""
    return template.decimals == 0 and target.is_integer() and template.tolerance is None


def _near_miss(key: NumberKey, reading: Reading, template: Template) -> Grade:
    number, written = reading
    gap = abs(number - key.value)
    if written is not None and 0 <= written < template.decimals:
        rounding = 10.0**-written / 2
        if gap <= min(rounding, _COARSELY_CLOSE * abs(number)):
            return scored(0.5, f"That is close, but round to {places(template.decimals)}.")
    if accepts(key, -number, template):
        return incorrect("Check the sign.")
    if template.unit == "probability" and not 0 <= number <= 1:
        return incorrect("A probability lies between 0 and 1. For a percentage, add a % sign.")
    if gap < _CLOSE * abs(key.value) and template.decimals:
        return incorrect("That is close. Keep more digits in your working, and round at the end.")
    return incorrect()


def _calculate(question: Question, code: str) -> float:
    """The value of an R expression among the question's objects. Runs in the worker."""
    workspace = Workspace(question.setup, question.template)
    for name, meaning in _OTHER_NAMES.items():
        if not workspace.globals.holds(name):
            workspace.run(f"{name} <- {meaning}")
    with students_turn("That is not a number, and as R code it fails: "):
        value = _value_of(code, workspace)
    if isinstance(value, List) and len(value) == 1:  # one cell of a data frame
        value = value.item(0)
    if not isinstance(value, Double | Integer) or is_factor(value):
        raise AnswerFailed("Answer with a number, or with R code that gives one.")
    if len(value) != 1:
        raise AnswerFailed(f"That gives {len(value)} numbers. Answer with one.")
    if value.has_na() or not math.isfinite(value.data[0]):
        raise AnswerFailed("That gives NA, NaN or Inf. Answer with a number.")
    return float(value.data[0])


def _value_of(text: str, workspace: Workspace) -> Value:
    """As R, or else as a sum on paper, such as `3(7 + 1)` or `92% x $1,200`."""
    try:
        return workspace.run(tidied_code(text))
    except RError:
        with suppress(RError):
            return workspace.run(as_r(text))
        raise
