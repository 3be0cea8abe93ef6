"""Trying a question over many seeds, as its author would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rlike.display.wording import counted
from rlike.runtime.events import Event, Note
from rlike.tutor.banks.library import Fault, Library
from rlike.tutor.banks.templates import BankError, DataFile, Template
from rlike.tutor.engine import Tutor
from rlike.tutor.questions import Question
from rlike.tutor.sandbox.workspace import read_table
from rlike.tutor.short_answers import rubric_problems
from rlike.tutor.wording import listed
from rlike.values import Character, as_list
from rlike.values.frames import row_count

_SEEDS_IF_FIXED = 2
"""Only the order of its options changes."""
_SEEDS_TO_VARY = 10


def faults_of(template: Template, seeds: range, tutor: Tutor, library: Library) -> list[Fault]:
    """Empty if it builds, accepts its own answer, names each misconception, and varies."""
    problems = [*_short_problems(template, library), *_draw_problems(template, seeds, tutor)]
    return [Fault(template.file, template.id, problem) for problem in problems]


def table_notes(file: DataFile) -> list[str]:
    """How a data set was read, for its owner to confirm. A question fails if it cannot be."""
    events: list[Event] = []
    try:
        table = as_list(read_table(file, events.append))
    except BankError:
        return []
    kinds = (
        f"{name} ({'text' if isinstance(v, Character) else 'numbers'})" for name, v in table.items()
    )
    notes = [event.text for event in events if isinstance(event, Note)]
    return [f"{file.name} has {counted(row_count(table), 'row')} of {listed(kinds)}.", *notes]


def _draw_problems(template: Template, seeds: range, tutor: Tutor) -> Iterator[str]:
    answers = set()
    for seed in seeds if template.live else seeds[:_SEEDS_IF_FIXED]:
        try:
            question = tutor.build(template, seed)
            problems = list(_grading_problems(question, tutor))
        except BankError as error:
            problems = [str(error)]
        if problems:
            yield from (f"with seed {seed}, {problem}" for problem in problems)
            return
        answers.add(frozenset(o.text for o in question.options if o.correct) or question.answer)
    if template.live and len(seeds) >= _SEEDS_TO_VARY and len(answers) == 1 and not template.short:
        yield f"all {len(seeds)} seeds give the same answer, so it can be memorised."


def _grading_problems(question: Question, tutor: Tutor) -> Iterator[str]:
    grade = tutor.grade(question, question.answer)
    if grade.verdict != "correct":
        yield f"its own answer `{question.answer}` is graded {grade.verdict}. {grade.feedback}"
    for slip in question.misconceptions:
        grade = tutor.grade(question, slip.answer)
        if grade.verdict == "correct" or grade.misconception != slip.id:
            found = f"'{grade.misconception}'" if grade.misconception else grade.verdict
            yield f"the misconception '{slip.id}' (`{slip.answer}`) is graded as {found}."


def _short_problems(template: Template, library: Library) -> Iterable[str]:
    if template.short is None:
        return
    yield from rubric_problems(template.short.rubric)
    for name in template.short.follow_ups:
        if name not in library.templates:
            yield f"its follow-up '{name}' does not exist."
        elif library.templates[name].short:
            yield f"its follow-up '{name}' is a short answer too, and so settles nothing."
