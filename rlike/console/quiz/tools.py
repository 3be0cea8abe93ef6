"""`rlike quiz show`, `grade` and `check`: the quiz for scripts and for authors."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from rlike.console.refusals import Refused
from rlike.console.tutoring.selection import select
from rlike.console.tutoring.text import printable, question_text, solution_text
from rlike.display.wording import counted
from rlike.tutor.banks.library import Fault, Library, bank_files
from rlike.tutor.banks.templates import BankError, Template
from rlike.tutor.checking import faults_of, table_notes
from rlike.tutor.engine import Tutor
from rlike.tutor.feedback import full_feedback
from rlike.tutor.questions import NumberKey, Question

Record = dict[str, object]


def show(templates: Sequence[Template], tutor: Tutor, options: Namespace) -> int:
    if not templates:
        raise Refused("there are only flashcards there. To see them, leave out the word 'show'.")
    status = 0
    for question in tutor.build_ahead((template, options.seed) for template in templates):
        if isinstance(question, Fault):
            print(question, file=sys.stderr)
            status = 1
        elif options.json:
            print(json.dumps(_record(question, with_key=options.key)), flush=True)
        else:
            print(f"== {question.id} ==\n\n{question_text(question)}\n")
            if options.key:
                print(f"{solution_text(question, for_author=True)}\n")
    return status


def _record(question: Question, *, with_key: bool) -> Record:
    template = question.template
    record: Record = {
        "id": question.id,
        "seed": question.seed,
        "topic": template.topic,
        "type": template.type,
        "live": template.live,
        "portable": question.portable,
        "prompt": question.prompt,
        "setup": question.setup,
        "output": question.output,
        "options": [option.text for option in question.options],
    }
    if question.plots:
        record["plots"] = [b64encode(plot).decode() for plot in question.plots]
    if with_key:
        record["answer"] = question.answer
        if isinstance(question.key, NumberKey):
            record["key"] = question.key.code
    return record


def grade(library: Library, tutor: Tutor) -> int:
    """Answer each line with a line, even one that cannot be graded."""

    @lru_cache(maxsize=256)
    def build(name: str, seed: int) -> Question:
        if name not in library.templates:
            raise ValueError(library.why_missing(name))
        return tutor.build(library.templates[name], seed)

    for line in sys.stdin:
        try:
            reply = _graded(line.removeprefix("\ufeff"), build, tutor)
        except (ValueError, BankError) as problem:
            reply = {"verdict": "unsure", "score": 0.0, "feedback": str(problem), "error": True}
        print(json.dumps(reply), flush=True)
    return 0


def _graded(line: str, build: Callable[[str, int], Question], tutor: Tutor) -> Record:
    name, seed, answer = _request(line)
    question = build(name, seed)
    result = tutor.grade(question, answer)
    reply: Record = {
        "id": name,
        "seed": seed,
        "verdict": result.verdict,
        "score": result.score,
        "feedback": full_feedback(question, result),
        "misconception": result.misconception,
    }
    if result.verdict == "unsure" and question.template.short:
        reply["follow_ups"] = question.template.short.follow_ups
    return reply


def _request(line: str) -> tuple[str, int, str]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as problem:
        raise ValueError(f"This line is not JSON: {problem}.") from None
    if not isinstance(request, dict) or not isinstance(request.get("id"), str):
        raise ValueError('Each line must be an object with an "id", a "seed" and an "answer".')
    seed, answer = request.get("seed", 1), request.get("answer")
    if type(seed) is not int:
        raise ValueError('"seed" must be a whole number.')
    parts = answer if isinstance(answer, list) else [] if answer is None else [answer]
    return request["id"], seed, ", ".join(map(str, parts))


def check(library: Library, tutor: Tutor, names: Sequence[str], seeds: int) -> int:
    templates, faults = _under_check(library, names)
    for fault in faults:
        print(fault, flush=True)
    for file in dict.fromkeys(file for template in templates for file in template.tables):
        for note in table_notes(file):
            print(f"{file.path}: {printable(note)}")
    for template in templates:
        for fault in faults_of(template, range(1, seeds + 1), tutor, library):
            print(fault, flush=True)
            faults.append(fault)
    live = sum(template.live for template in templates)
    checked = f"{counted(len(templates), 'question')} ({live} live) over {counted(seeds, 'seed')}"
    print(f"Checked {checked}: {counted(len(faults), 'fault') if faults else 'no faults'}.")
    return 1 if faults else 0


def _under_check(library: Library, names: Sequence[str]) -> tuple[list[Template], list[Fault]]:
    """The questions that are named, and the faults found in loading them."""
    if not names:
        return select(library, []), list(library.faults)
    templates: list[Template] = []
    faults: list[Fault] = []
    for name in names:
        files = {str(bank.path) for bank in library.banks if bank.topic == name}
        files.update(map(str, bank_files(Path(name))))
        own = [fault for fault in library.faults if fault.file in files]
        try:
            templates += select(library, [name])
        except Refused as missing:
            own = own or [Fault("", None, str(missing))]
        faults += own
    return templates, faults
