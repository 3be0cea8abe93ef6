"""A whole quiz: its questions one after another, and the score at the end."""

from __future__ import annotations

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from rlike.console.quiz.asking import Asker, StopQuiz
from rlike.console.refusals import Refused
from rlike.console.screen import BOLD, CYAN
from rlike.console.tutoring.arguments import seed_or_fresh
from rlike.console.tutoring.exam_date import exam_countdown, set_exam_date
from rlike.console.tutoring.selection import select
from rlike.console.tutoring.storage import open_store
from rlike.console.tutoring.terminal import Terminal
from rlike.display.wording import counted
from rlike.tutor.attempts import Outcome
from rlike.tutor.banks.library import Fault, Library
from rlike.tutor.banks.templates import CARD, BankError, Template
from rlike.tutor.engine import Tutor
from rlike.tutor.progress.review import USUAL_COUNT, Standing, todays_review
from rlike.tutor.questions import Question
from rlike.tutor.wording import listed, out_of

_MOST_TO_REVISIT = 5


def study(library: Library, tutor: Tutor, options: Namespace) -> int:
    if options.list:
        print("\n".join(topic_lines(library)))
        return 0
    terminal, seed, pool = Terminal(), seed_or_fresh(options.seed), _pool(library, options)
    with open_store() as store:
        if options.exam_date is not None:
            print(set_exam_date(store, options.exam_date))
            return 0
        if options.names or options.cram:
            templates = _some_of(pool, seed, options.count or (0 if options.names else USUAL_COUNT))
        else:
            standing = Standing(store, pool)
            templates = todays_review(standing, options.count)
            terminal.say(_plan_text(standing, templates))
        if options.cram:
            terminal.say("You are cramming, so your review schedule will stay as it is.")
        asker = Asker(
            terminal,
            tutor.grade,
            record=partial(store.record, "cram" if options.cram else "review"),
            settle=store.settle,
            follow_ups=partial(follow_ups_of, library, tutor),
        )
        run_quiz(asker, tutor.build_ahead((t, seed) for t in templates), len(templates))
    _suggest(terminal, asker.outcomes)
    return 0


def _pool(library: Library, options: Namespace) -> list[Template]:
    """A name stands for its questions, and for its flashcards if it has nothing else."""
    pool = []
    for names in [[name] for name in options.names] or [[]]:
        found = [t for t in select(library, names, cards=True) if not t.follow_up or t.id in names]
        if options.cards:
            pool += [t for t in found if t.type == CARD]
        else:
            pool += (names and [t for t in found if t.type != CARD]) or found
    if not pool:
        raise Refused(f"there are no {'flashcards' if options.cards else 'questions'} on that.")
    return list({template.id: template for template in pool}.values())


def _some_of(pool: list[Template], seed: int, count: int) -> list[Template]:
    return random.Random(seed).sample(pool, count) if 0 < count < len(pool) else pool


def _plan_text(standing: Standing, templates: Sequence[Template]) -> str:
    counts = Counter(map(standing.reason_for, templates))
    reasons = listed(f"{count} {reason}" for reason, count in counts.items())
    countdown = f" {exam_countdown(standing.exam, standing.today)}" if standing.exam else ""
    return f"Today's review: {reasons}.{countdown}\nTo choose a topic instead: rlike quiz --list"


def run_quiz(asker: Asker, questions: Iterable[Question | Fault], total: int) -> None:
    """Ask until the questions run out or the student stops, and then give the score."""
    terminal = asker.terminal
    with suppress(StopQuiz, KeyboardInterrupt):
        for number, question in enumerate(questions, start=1):
            if isinstance(question, Fault):
                terminal.say(f"Leaving out a faulty question. {question}", CYAN)
                continue
            terminal.heading(f"Question {number} of {total}: {question.id}")
            try:
                outcome = asker.ask(question)
            except BankError as error:
                terminal.say(f"This question is faulty, and does not count: {error}", CYAN)
                continue
            if outcome.attempts and number < total and question.template.type != CARD:
                asker.pause(question)
    terminal.say(score_text(asker.outcomes), BOLD)


def follow_ups_of(library: Library, tutor: Tutor, question: Question) -> list[Question]:
    names = question.template.short.follow_ups if question.template.short else ()
    templates = (library.templates[name] for name in names if name in library.templates)
    return [tutor.build(template, question.seed) for template in templates]


def score_text(outcomes: Sequence[Outcome]) -> str:
    scores = [outcome.score for outcome in outcomes if outcome.score is not None]
    if not scores:
        return "Score: no question was marked."
    text, unmarked = f"Score: {out_of(sum(scores), len(scores))}.", len(outcomes) - len(scores)
    return f"{text} {counted(unmarked, 'question')} skipped or unmarked." if unmarked else text


def topic_lines(library: Library) -> list[str]:
    width = max(map(len, library.topics), default=0)
    lines = []
    for topic, title in sorted(library.topics.items()):
        count = sum(template.topic == topic for template in library.syllabus)
        lines.append(f"{topic:{width}}  {count:3}  {title}")
    return lines


def _suggest(terminal: Terminal, outcomes: Sequence[Outcome]) -> None:
    missed = [o.question.id for o in outcomes if o.score is not None and o.score < 1]
    if missed:
        names = " ".join(missed[:_MOST_TO_REVISIT])
        terminal.say(f"To try what you missed again:\n  rlike quiz {names}")
