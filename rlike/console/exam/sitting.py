"""Beginning or resuming an exam at the terminal, and leaving it or handing it in."""

from __future__ import annotations

from argparse import Namespace
from contextlib import closing
from shlex import join

from rlike.console.exam.desk import Desk
from rlike.console.exam.paper import note_if_short, paper_for
from rlike.console.exam.results import show_results
from rlike.console.refusals import Refused
from rlike.console.screen import CYAN
from rlike.console.tutoring.arguments import seed_or_fresh
from rlike.console.tutoring.storage import open_store
from rlike.console.tutoring.terminal import Terminal
from rlike.display.wording import counted
from rlike.tutor.banks.library import Library
from rlike.tutor.engine import Tutor
from rlike.tutor.exams.records import Exam, exams_in
from rlike.tutor.exams.results import results_of
from rlike.tutor.exams.sitting import HandedIn, Sitting, begin
from rlike.tutor.progress.store import Store


def sit(library: Library, tutor: Tutor, options: Namespace) -> None:
    terminal = Terminal()
    with open_store() as store:
        exam = _unfinished(store, options)
        if exam:
            terminal.say(f"Resuming exam {exam.id}. To start another instead: rlike exam --new")
        else:
            exam = _new_exam(store, library, options)
        with closing(Sitting(exam, store, library, tutor)) as sitting:
            _check_banks(sitting, library, terminal)
            desk = Desk(sitting, terminal)
            try:
                if desk.work():
                    sitting.stop_clock()
                    desk.settle(library, tutor)
                    sitting.finish()
                    show_results(terminal, results_of(sitting.exam, sitting.items))
                else:
                    sitting.save()
                    terminal.say(_farewell(store, sitting, options))
            except HandedIn:
                raise Refused("this exam has been handed in from another window.") from None


def _unfinished(store: Store, options: Namespace) -> Exam | None:
    """The latest exam that the arguments describe, if it is still open."""
    any_topics = not options.names and options.seed is None  # a seed alone means every topic
    exams = [
        exam
        for exam in exams_in(store)
        if options.seed in (None, exam.seed)
        and (any_topics or _topics(options) == exam.topics)
        and options.minutes in (None, exam.minutes)
        and options.count in (None, exam.per_part)
    ]
    return exams[-1] if exams and not exams[-1].finished and not options.new else None


def _topics(options: Namespace) -> str:
    return " ".join(sorted(options.names))


def _new_exam(store: Store, library: Library, options: Namespace) -> Exam:
    seed = seed_or_fresh(options.seed)
    paper = paper_for(library, options, seed)
    note_if_short(paper, options)
    exam = Exam(None, seed, _topics(options), options.count, store.now(), minutes=options.minutes)
    return begin(store, exam, paper)


def _check_banks(sitting: Sitting, library: Library, terminal: Terminal) -> None:
    if missing := sum(item.question not in library.templates for item in sitting.items):
        terminal.say(
            f"{counted(missing, 'question')} of this exam cannot be found. If you began it with a"
            " bank of your own, type quit, and name that bank again with --bank.",
            CYAN,
        )


def _farewell(store: Store, sitting: Sitting, options: Namespace) -> str:
    if store.database.problem:
        return "This exam could not be saved, so it cannot be resumed."
    stopped = " and the clock is stopped" if sitting.exam.minutes else ""
    banks = [part for bank in options.bank for part in ("--bank", str(bank))]
    command = join(["rlike", "exam", *options.names, *banks])
    return f"Your answers are saved{stopped}. To go on, run:\n  {command}"
