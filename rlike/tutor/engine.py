"""Building questions and grading answers, with one sandbox for all their R code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Self

from rlike.tutor.banks.library import Fault
from rlike.tutor.banks.templates import CARD, BankError, Template
from rlike.tutor.drawing import draw
from rlike.tutor.grading import grade
from rlike.tutor.questions import Grade, Question, plain_question
from rlike.tutor.sandbox import Sandbox
from rlike.tutor.sandbox.limits import Stopped


class Tutor:
    def __init__(self, sandbox: Sandbox | None = None) -> None:
        self._sandbox = sandbox or Sandbox()

    def build(self, template: Template, seed: int) -> Question:
        """Raises BankError if the template is at fault."""
        if template.type == CARD:
            return plain_question(template, seed)
        try:
            return self._sandbox.run(draw, template, seed)
        except Stopped as stopped:
            raise BankError(f"its R code {stopped}.") from None

    def build_ahead(self, draws: Iterable[tuple[Template, int]]) -> Iterator[Question | Fault]:
        """Each template with its seed. The next is built while the caller is busy with one."""
        pool = ThreadPoolExecutor(max_workers=1)
        started = (pool.submit(self._build_or_fault, *one) for one in draws)
        try:
            for current, _ in pairwise(chain(started, [Future()])):
                yield current.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _build_or_fault(self, template: Template, seed: int) -> Question | Fault:
        try:
            return self.build(template, seed)
        except BankError as error:
            return Fault(template.file, template.id, str(error))

    def grade(self, question: Question, answer: str) -> Grade:
        """Any text gets a grade. Raises BankError only if the question's own code fails."""
        return grade(question, answer, self._sandbox)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.close()
