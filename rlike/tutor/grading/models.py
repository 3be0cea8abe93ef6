"""Saying how one model differs from another. Runs in the worker."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from rlike.runtime import call
from rlike.tutor.grading.notation import plain_signs
from rlike.tutor.grading.terms import Term, term_of
from rlike.tutor.questions import Grade, ModelFormulaKey, Question, correct, incorrect
from rlike.tutor.sandbox.workspace import Workspace, blaming, students_turn
from rlike.tutor.wording import listed
from rlike.values import Atomic, Environment, RError, Value, as_character


class Outline(NamedTuple):
    """What R's generics say about a model or a formula. None where they do not apply."""

    kind: str | None
    response: str | None
    terms: Mapping[Term, str]
    intercept: str | None
    family: str | None
    link: str | None
    rows: str | None

    @classmethod
    def of(cls, model: Value, workspace: Workspace) -> Outline:
        def one(code: str) -> str | None:
            return next(iter(_ask(code, model, workspace)), None)

        labels = _ask("attr(terms(formula(x)), 'term.labels')", model, workspace)
        labels = [_without_table(label) for label in labels]
        return cls(
            kind=one("class(x)[1]"),
            response=_without_table(one("deparse(formula(x)[-3][[2]])") or "") or None,
            terms={term_of(label): label for label in labels},
            intercept=one("attr(terms(formula(x)), 'intercept')"),
            family=one("x$family$family"),
            link=one("x$family$link"),
            rows=one("nobs(x)"),
        )

    def differences(self, wanted: Outline) -> Iterator[str]:
        if self.kind != wanted.kind:
            yield f"Your model is of class {self.kind}, but this needs {wanted.kind}."
        elif self.family != wanted.family:
            yield f"Your family is {self.family}, but it should be {wanted.family}."
        elif self.link != wanted.link:
            yield f"Your link is {self.link}, but it should be {wanted.link}."
        if (self.response or "").casefold() != (wanted.response or "").casefold():
            yield f"The response, on the left of the ~, should be {wanted.response}."
        if missing := [label for term, label in wanted.terms.items() if term not in self.terms]:
            yield f"Your model is missing {listed(missing)}."
        if extra := [label for term, label in self.terms.items() if term not in wanted.terms]:
            yield f"Your model should not have {listed(extra)}."
        if {self.intercept, wanted.intercept} == {"0", "1"}:
            yield f"The model should have {'an' if wanted.intercept == '1' else 'no'} intercept."
        if self.rows and wanted.rows and self.rows != wanted.rows:
            yield f"Yours is fitted to {self.rows} rows, not {wanted.rows}: check the data."


def grade_model_formula(question: Question, key: ModelFormulaKey, answer: str) -> Grade:
    workspace = Workspace()
    with blaming("its formula"):
        wanted = _outline_of(key.formula, workspace)
        slips = [(slip, _outline_of(slip.answer, workspace)) for slip in question.misconceptions]
    with students_turn("That cannot be read as a model formula: "):
        given = _outline_of(_with_tilde(answer, wanted.response or ""), workspace)
    differences = " ".join(given.differences(wanted))
    if not differences:
        return correct()
    for slip, tempting in slips:
        if not any(given.differences(tempting)):
            return incorrect(slip.feedback, slip.id)
    return incorrect(differences)


def _with_tilde(answer: str, response: str) -> str:
    """`y = a + b`, or just `a + b`, stands for `y ~ a + b`."""
    text = plain_signs(answer)
    if "~" in text:
        return text
    return text.replace("=", "~", 1) if re.match(r"[\w.]+ ?=", text) else f"{response} ~ {text}"


def _outline_of(text: str, workspace: Workspace) -> Outline:
    formula = workspace.run(text)
    if not formula.inherits("formula"):
        raise RError("it gives something else", hint="Write only the formula, as y ~ a + b.")
    if "." in _ask("all.vars(x)", formula, workspace):
        raise RError("it has a dot", hint="Write out the terms in its place.")
    with workspace.r.active():
        call("terms", formula)  # for its error, which an outline would pass over
    return Outline.of(formula, workspace)


def apply_code(code: str, workspace: Workspace, **variables: Value) -> Value | None:
    """The code's value, or None if it fails. What the student has defined is out of sight."""
    env = Environment(workspace.r.session.base)
    for name, value in variables.items():
        env.set(name, value)
    with suppress(RError):
        return workspace.run(code, env)
    return None


def _ask(code: str, model: Value, workspace: Workspace) -> list[str]:
    found = apply_code(code, workspace, x=model)
    return as_character(found).tolist() if isinstance(found, Atomic) else []


def _without_table(label: str) -> str:
    return re.sub(r"[\w.]+\$", "", label)
