"""A whole quiz: its questions one after another, and the score at the end."""

from __future__ import annotations

import random
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from rlike.console.quiz_asking import Asker, StopQuiz
from rlike.console.quiz_terminal import BOLD, CYAN, Terminal
from rlike.plugin.wording import counted
from rlike.tutor.attempts import Outcome
from rlike.tutor.banks import Fault, Library
from rlike.tutor.engine import Tutor
from rlike.tutor.questions import Question
from rlike.tutor.templates import BankError, Template
from rlike.tutor.wording import readable

_MIXED_COUNT = 10
"""How many questions to ask when no topic is named."""
_MOST_TO_REVISIT = 5


def study(library: Library, tutor: Tutor, templates: list[Template], options: Namespace) -> int:
    if options.list:
        print("\n".join(topic_lines(library)))
        return 0
    terminal = Terminal()
    seed = random.randrange(1, 100_000) if options.seed is None else options.seed
    templates = [t for t in templates if not t.follow_up or t.id in options.names]
    count = options.count if options.names else options.count or _MIXED_COUNT
    if count and count < len(templates):
        templates = random.Random(seed).sample(templates, count)
    if not options.names:
        terminal.say("Questions from every topic. To see the topics, run: rlike quiz --list")
    asker = Asker(terminal, tutor.grade, follow_ups=partial(follow_ups_of, library, tutor))
    run_quiz(asker, tutor.build_ahead((template, seed) for template in templates), len(templates))
    _suggest(terminal, asker.outcomes)
    return 0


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
            if outcome.attempts and number < total:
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
    points, unmarked = sum(scores), len(outcomes) - len(scores)
    text = f"Score: {readable(points, 1, 1)} of {len(scores)} ({points / len(scores):.0%})."
    return f"{text} {counted(unmarked, 'question')} skipped or unmarked." if unmarked else text


def topic_lines(library: Library) -> list[str]:
    width = max(map(len, library.topics), default=0)
    lines = []
    for topic, title in sorted(library.topics.items()):
        count = sum(t.topic == topic and not t.follow_up for t in library.templates.values())
        lines.append(f"{topic:{width}}  {count:3}  {title}")
    return lines


def _suggest(terminal: Terminal, outcomes: Sequence[Outcome]) -> None:
    missed = [o.question.id for o in outcomes if o.score is not None and o.score < 1]
    if missed:
        names = " ".join(missed[:_MOST_TO_REVISIT])
        terminal.say(f"To try what you missed again:\n  rlike quiz {names}")
