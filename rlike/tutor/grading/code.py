"""R code, graded by its result. Runs in the worker."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.display.wording import counted
from rlike.tutor.banks.templates import BankError, Check
from rlike.tutor.grading.models import Outline, apply_code
from rlike.tutor.questions import CodeKey, Grade, Question, correct, incorrect
from rlike.tutor.sandbox.limits import JOB_SECONDS
from rlike.tutor.sandbox.worker import limit_time
from rlike.tutor.sandbox.workspace import Workspace, blaming, students_turn
from rlike.values import (
    Atomic,
    Character,
    List,
    Null,
    Value,
    as_character,
    as_double,
    class_of,
    is_factor,
    is_frame,
    row_count,
    unfactor,
)
from rlike.values.deparse import deparse_line

_FITTED_VALUES = ("sort(as.vector(fitted(x)))", "predict(x)", "x[names(x) != 'call']")
"""What identifies a fit, whatever its terms are called: the first of these that gives something."""


class Result(NamedTuple):
    value: Value
    outline: Outline | None
    """None unless the value is a model."""
    essence: list[Value | None]
    """What must be the same in two results for them to count as one."""


def grade_code(question: Question, key: CodeKey, answer: str) -> Grade:
    with blaming("its key"):
        wanted = _result(_fresh(question), question.answer, key.checks, None)
    for check, found in zip(key.checks, wanted.essence, strict=False):
        if found is None:
            raise BankError(f"the check `{check.value}` fails on the key's result.")
    workspace = _fresh(question)
    with students_turn("Your code gives an error: "):
        given = _result(workspace, answer, key.checks, wanted)
    if _matches(given, wanted):
        return correct()
    limit_time(JOB_SECONDS)
    differences = _differences(given, wanted, key.checks)
    for slip in question.misconceptions:
        with blaming(f"the misconception '{slip.id}'"):
            if _matches(given, _result(_fresh(question), slip.answer, key.checks, wanted)):
                return incorrect(f"{slip.feedback} {differences}".strip(), slip.id)
    return incorrect(differences or "Your code runs, but its result is not the one asked for.")


def _fresh(question: Question) -> Workspace:
    return Workspace(question.setup, question.template)


def _result(
    workspace: Workspace, code: str, checks: Sequence[Check], wanted: Result | None
) -> Result:
    before = dict(workspace.globals.vars)
    value = workspace.run(code)
    names = [n for n, raw in workspace.globals.vars.items() if before.get(n) is not raw]
    assigned = [found for name in names if (found := workspace.globals.get(name))]
    if wanted and wanted.outline and not _is_model(value):
        value = _model_behind(value, assigned, workspace)
    elif isinstance(value, Null) and assigned:  # it ended with cat() or a plot
        value = assigned[-1]
    outline = Outline.of(value, workspace) if _is_model(value) else None
    if checks:
        return Result(
            value, outline, [apply_code(c.value, workspace, result=value) for c in checks]
        )
    return Result(value, outline, [_fit(value, workspace) if outline else value])


def _is_model(value: Value) -> bool:
    if not isinstance(value, List) or not value.classes or is_frame(value):
        return False
    return "call" in (value.names or ()) and not value.classes[0].startswith("summary")


def _model_behind(value: Value, assigned: list[Value], workspace: Workspace) -> Value:
    """Students often end with `summary(m)`, or write `summary(glm(...))`."""
    if models := list(filter(_is_model, assigned)):
        return models[-1]
    if isinstance(value, List) and "call" in (names := value.names or []):
        return workspace.evaluate(value.item(names.index("call")))
    return value


def _fit(model: Value, workspace: Workspace) -> Value | None:
    found = (apply_code(code, workspace, x=model) for code in _FITTED_VALUES)
    return next((value for value in found if value is not None and len(value)), None)


def _matches(given: Result, wanted: Result) -> bool:
    return bool(given.outline) == bool(wanted.outline) and all(
        map(_same, given.essence, wanted.essence)
    )


def _same(given: Value | None, wanted: Value | None) -> bool:
    """Equal but for names, storage types, rounding error and the order of named columns."""
    if given is None or wanted is None or len(given) != len(wanted):
        return False
    if isinstance(given, List) and isinstance(wanted, List):
        if given.names and wanted.names and sorted(given.names) == sorted(wanted.names):
            parts = dict(given.items())
            return all(_same(parts[name], part) for name, part in wanted.items())
        return all(map(_same, given.tolist(), wanted.tolist()))
    if not isinstance(given, Atomic) or not isinstance(wanted, Atomic):
        return deparse_line(given) == deparse_line(wanted)
    pair = [unfactor(x) if is_factor(x) else x for x in (given, wanted)]
    if any(isinstance(x, Character) for x in pair):
        return as_character(pair[0]).tolist() == as_character(pair[1]).tolist()
    first, second = (as_double(x).data for x in pair)
    return bool(np.allclose(first, second, rtol=1e-6, atol=1e-9, equal_nan=True))


def _differences(given: Result, wanted: Result, checks: Sequence[Check]) -> str:
    if wanted.outline and not given.outline:
        return f"Your code gives {_shape(given.value)}, not a fitted model."
    if checks:
        results = zip(checks, given.essence, wanted.essence, strict=True)
        return " ".join(check.feedback for check, *pair in results if not _same(*pair))
    if wanted.outline and given.outline:
        return " ".join(given.outline.differences(wanted.outline))
    if _shape(given.value) != _shape(wanted.value):
        return f"Your code gives {_shape(given.value)}; it should give {_shape(wanted.value)}."
    return ""


def _shape(value: Value) -> str:
    if isinstance(value, List) and is_frame(value):
        return f"a table of {counted(row_count(value), 'row')} and {counted(len(value), 'column')}"
    if isinstance(value, Atomic | Null):
        return counted(len(value), "value")
    return "a fitted model" if _is_model(value) else f"a {class_of(value)[0]}"
