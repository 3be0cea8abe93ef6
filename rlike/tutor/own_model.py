"""Questions about a model that the student fitted. These are made in the student's own session."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from random import Random
from string import ascii_lowercase

from rlike.library.files.rds.writing import serialize
from rlike.plugin.fitted import FittedModel
from rlike.plugin.generic_questions import questions_about
from rlike.plugin.questions import ChoiceQuestion, ModelQuestion, NumberQuestion
from rlike.runtime import call, captured_output, current
from rlike.runtime.toplevel import evaluate_and_show
from rlike.syntax import parse
from rlike.tutor.banks.templates import Template
from rlike.tutor.engine import Tutor
from rlike.tutor.grading.numbers import accepts, is_close
from rlike.tutor.questions import (
    Grade,
    Misconception,
    NumberKey,
    Option,
    Question,
    TermsKey,
    plain_question,
)
from rlike.tutor.wording import fixed, places
from rlike.values import Environment, List, Unsupported, Value


def model_scope(model: FittedModel, env: Environment) -> Environment:
    """The student's variables, and their model as `m`."""
    scope = Environment(env)
    scope.set("m", model.value)
    return scope


def own_questions(
    model: FittedModel, scope: Environment, seed: int, topic: str = "own-model"
) -> Iterator[Question]:
    rng = Random(seed)
    for written in questions_about(model, rng):
        kind = {NumberQuestion: "numeric", ChoiceQuestion: "choice"}.get(type(written), "terms")
        template = Template(
            f"your {model.kind.title}",
            topic,
            kind,
            written.prompt,
            hint=written.hint,
            solution=written.solution,
        )
        question = plain_question(template, seed)._replace(output=_output(written.show, scope))
        yield _with_key(question, written, rng)


def _output(show: str | Value, scope: Environment) -> str:
    with captured_output() as pieces:
        if isinstance(show, Value):
            call("print", show)
        else:
            for statement in parse(show):
                pieces.append(f"> {statement.span.text}\n")
                evaluate_and_show(statement.expr, scope)
    return "".join(pieces)


def _with_key(question: Question, written: ModelQuestion, rng: Random) -> Question:
    if isinstance(written, NumberQuestion):
        return _with_number(question, written)
    if isinstance(written, ChoiceQuestion):
        return _with_options(question, written, rng)
    terms = tuple(written.answer)
    return question._replace(answer=", ".join(terms) or "none", key=TermsKey(terms))


def _with_number(question: Question, written: NumberQuestion) -> Question:
    value, decimals = float(written.answer), written.decimals
    template = question.template._replace(decimals=decimals)
    key = NumberKey(repr(value), value, value, ())
    slips: list[Misconception] = []
    for wrong, feedback in written.slips:
        typed = fixed(wrong, decimals)
        is_repeat = any(is_close(wrong, float(slip.answer), template) for slip in slips)
        if math.isfinite(wrong) and not is_repeat and not accepts(key, float(typed), template):
            slips.append(Misconception(f"slip-{len(slips) + 1}", typed, feedback))
    return question._replace(
        template=template,
        prompt=f"{written.prompt} Round to {places(decimals)}.",
        answer=fixed(value, decimals),
        key=key,
        misconceptions=tuple(slips),
    )


def _with_options(question: Question, written: ChoiceQuestion, rng: Random) -> Question:
    reasons = list({**written.wrong, written.answer: written.solution}.items())
    rng.shuffle(reasons)
    options = tuple(
        Option(letter, text, text == written.answer, why, None)
        for letter, (text, why) in zip(ascii_lowercase, reasons, strict=False)
    )
    answer = next(option.letter for option in options if option.correct)
    return question._replace(options=options, answer=answer, solution="")


class OwnModelTutor(Tutor):
    """An answer in R still runs in the sandbox, with copies of the variables that it names."""

    def __init__(self, scope: Environment) -> None:
        super().__init__()
        self._scope = scope

    def grade(self, question: Question, answer: str) -> Grade:
        if isinstance(question.key, NumberKey):
            template = question.template._replace(objects=self._objects_named_in(answer))
            question = question._replace(template=template)
        return super().grade(question, answer)

    def _objects_named_in(self, code: str) -> bytes:
        scope, packages = self._scope, current().base
        names = dict.fromkeys(re.findall(r"(?<![\w.$])[^\W\d][\w.]*", code))
        own = {n: scope.lookup(n) for n in names if scope.owner(n) not in (None, packages)}
        try:
            return serialize(List.named(own)) if own else b""
        except Unsupported:  # then the answer's code reports that the object is not found
            return b""
