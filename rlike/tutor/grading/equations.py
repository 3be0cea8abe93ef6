"""Equations, graded by their values at many points. Runs in the worker."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from rlike.syntax import parse_expression
from rlike.tutor.banks.templates import Template
from rlike.tutor.grading.notation import as_r
from rlike.tutor.questions import (
    AnswerFailed,
    EquationKey,
    Grade,
    Question,
    correct,
    incorrect,
    scored,
)
from rlike.tutor.sandbox.workspace import Workspace, blaming, students_turn
from rlike.tutor.wording import listed
from rlike.values import Array, Double, Environment, Integer, RError

# Near 0 a small coefficient hides the shape: for an income in thousands, odds pass for probability.
_SCALES = np.repeat([1.0, 10.0, 100.0, 1000.0], [60, 8, 8, 8])


def grade_equation(question: Question, key: EquationKey, answer: str) -> Grade:
    points = np.random.default_rng(0).uniform(-2, 2, (len(_SCALES), len(key.variables)))
    if key.coefficients is None:
        points *= _SCALES[:, None]
    with blaming("its equation"):
        wanted = _values(question.answer, key.variables, points)
    with students_turn():
        given = _values(answer, key.variables, points)
    if key.coefficients is None:
        grade = correct() if _agree(given, wanted, question.template) else incorrect()
    else:
        grade = _compare_coefficients(given, key, key.coefficients, points, question.template)
    if grade.verdict == "correct":
        return grade
    with blaming("a misconception's equation"):
        slips = {s: _values(s.answer, key.variables, points) for s in question.misconceptions}
    for slip in sorted(slips, key=lambda slip: np.nansum(np.abs(given - slips[slip]))):
        if _agree(given, slips[slip], question.template):
            return incorrect(slip.feedback, slip.id)
    return grade


def _values(equation: str, variables: Sequence[str], points: Array) -> Array:
    workspace, code = Workspace(), as_r(equation, variables)
    try:
        expr = parse_expression(code)
    except RError:
        raise RError("That is not a whole equation", hint="Check its brackets and signs.") from None
    values = []
    for point in points.tolist():
        env = Environment(workspace.globals)
        env.vars.update({f"v{i}": x for i, x in enumerate(point)})
        value = workspace.evaluate(expr, env)
        if not isinstance(value, Double | Integer) or len(value) != 1:
            raise AnswerFailed("That equation does not give a number.")
        values.append(value.data[0])
    return np.array(values, dtype=float)


def _agree(given: Array, wanted: Array, template: Template) -> bool:
    """A rounded coefficient's error grows with the point, and far out `exp` may overflow."""
    slack = (template.tolerance or 5 * 10.0**-template.decimals) * _SCALES
    compared = np.isfinite(wanted) & (np.isfinite(given) | (_SCALES == 1))
    return bool(np.isclose(given, wanted, rtol=slack, atol=slack)[compared].all())


def _compare_coefficients(
    given: Array,
    key: EquationKey,
    coefficients: Mapping[tuple[str, ...], float],
    points: Array,
    template: Template,
) -> Grade:
    """Recover the student's coefficients from the values, however the equation was arranged."""
    columns = [[key.variables.index(name) for name in product] for product in coefficients]
    design = np.column_stack([points[:, chosen].prod(axis=1) for chosen in columns])
    found = np.linalg.lstsq(design, np.nan_to_num(given, posinf=0, neginf=0))[0]
    noise = 1e-11 * max(1, np.abs(found).max())
    if not np.allclose(design @ found, given, rtol=0, atol=100 * noise):
        return incorrect("The equation should add up the terms, each times its own coefficient.")
    faulty: defaultdict[str, list[str]] = defaultdict(list)
    for (product, wanted), value in zip(coefficients.items(), found.tolist(), strict=True):
        name = ":".join(product) or "the intercept"
        # R may print only four significant digits, as in -1.341e+02.
        slack = template.tolerance or max(0.6 * 10.0**-template.decimals, 5e-4 * abs(wanted))
        if abs(value) <= noise < abs(wanted) and abs(wanted) > slack:
            faulty["You left out"].append(name)
        elif abs(value - wanted) > slack:
            what = "sign" if abs(value + wanted) <= slack else "digits"
            faulty[f"Check the {what} for"].append(name)
    if not faulty:
        return correct()
    one_slip = sum(map(len, faulty.values())) == 1 and len(found) > 2
    remarks = (f"{remark} {listed(names)}." for remark, names in faulty.items())
    return scored(0.5 if one_slip else 0, " ".join(remarks))
