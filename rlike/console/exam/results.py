"""A finished exam on the screen."""

from __future__ import annotations

from shlex import join

from rlike.console.refusals import Refused
from rlike.console.screen import BOLD, CYAN
from rlike.console.tutoring.storage import open_store
from rlike.console.tutoring.terminal import Terminal
from rlike.console.tutoring.text import bar, printable, sheet_text
from rlike.display.wording import counted
from rlike.tutor.exams.records import Item, exams_in, items_of
from rlike.tutor.exams.results import Results, remark_on, results_of


def show_stored_results(number: int) -> None:
    """Of the exam with this number, or with 0, of the latest."""
    with open_store(for_reading=True) as store:
        exams = [exam for exam in exams_in(store) if exam.finished and number in (0, exam.id)]
        if not exams:
            which = f"exam {number}" if number else "an exam"
            raise Refused(f"you have not finished {which}. 'rlike progress' lists your exams.")
        show_results(Terminal(), results_of(exams[-1], items_of(store, exams[-1])))


def show_results(terminal: Terminal, results: Results) -> None:
    """The mistakes come first, so that the score is what stays on the screen."""
    for item in results.mistakes:
        _show_mistake(terminal, item)
    exam = results.exam
    terminal.heading(f"Results of exam {exam.id}, seed {exam.seed}")
    terminal.say(f"Score: {results.total}.", BOLD)
    if exam.minutes and exam.seconds_used >= 60 * exam.minutes:
        print("Your time ran out, so the exam was handed in as it stood.")
    if results.unmarked:
        print(f"That leaves out {counted(results.unmarked, 'question')} that could not be marked.")
    width = max(map(len, results.by_topic), default=0)
    lines = (f"  {t:{width}}  {bar(m.share, 10)}  {m}" for t, m in results.by_topic.items())
    terminal.say("\n".join(["By topic:", *lines]))
    if results.mistakes:
        terminal.say("Scroll up for each mistake and its worked solution.")
    if results.study_next:
        terminal.say(f"Study next:\n  rlike quiz {join(results.study_next)}", CYAN)
    terminal.say("For a page to keep or hand in:\n  rlike progress --export html")


def _show_mistake(terminal: Terminal, item: Item) -> None:
    assert item.sheet
    terminal.heading(f"Question {item.number}: {item.question}")
    print(f"\n{sheet_text(item.sheet)}")
    given = f"Your answer: {printable(item.answer)}\n" if item.answer else ""
    terminal.say(given + remark_on(item), CYAN)
    terminal.say(item.sheet.solution)
