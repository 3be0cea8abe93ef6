"""Moving about an exam and answering it. Nothing is said about an answer until the end."""

from __future__ import annotations

import re
from contextlib import suppress
from statistics import fmean
from textwrap import shorten
from time import monotonic

from rlike.console.quiz.asking import FORMS, WAYS_TO_QUIT, StopQuiz, command_in
from rlike.console.quiz.study import follow_ups_of
from rlike.console.screen import BOLD, CYAN, FAINT
from rlike.console.tutoring.terminal import Terminal
from rlike.console.tutoring.text import time_left
from rlike.display.wording import counted
from rlike.tutor.banks.library import Library
from rlike.tutor.banks.templates import BankError
from rlike.tutor.engine import Tutor
from rlike.tutor.exams.papers import CHOICE_TYPES, part_title
from rlike.tutor.exams.sitting import Sitting
from rlike.tutor.questions import Question
from rlike.tutor.wording import listed

HELP = """\
Instead of an answer, you can type:
  skip    to go on (Enter alone does the same)
  back    for the question before
  go 12   for question 12
  list    to see your answers so far
  R       to use R with the question's objects, and come back
  finish  to hand the exam in and see your results
  quit    to stop for now"""
_MOVES = {
    **dict.fromkeys(("", "skip", "next"), "skip"),
    **dict.fromkeys(("finish", "submit", "done"), "finish"),
    **{word: word for word in ("back", "list")},
}
_GO = re.compile(r"(?:go|go ?to) ?([0-9]{1,4})")


class Desk:
    def __init__(self, sitting: Sitting, terminal: Terminal) -> None:
        self._sitting, self._terminal = sitting, terminal
        self._part = ""
        self._is_handed_in = False

    def work(self) -> bool:
        """True when the exam is over, and False if the student leaves it for later."""
        self._introduce()
        try:
            while not self._is_handed_in:
                if self._sitting.seconds_left == 0:
                    raise TimeoutError
                if self._sitting.exam.position < len(self._sitting.items):
                    self._visit_question()
                else:
                    self._visit_end()
        except TimeoutError:
            self._terminal.say("Time is up.", BOLD)
        except (StopQuiz, EOFError, KeyboardInterrupt):
            return False
        return True

    def settle(self, library: Library, tutor: Tutor) -> None:
        """Follow-ups give their scores to the sentences that could not be marked."""
        self._sitting.reload()
        with suppress(StopQuiz, EOFError, KeyboardInterrupt):
            for item in [item for item in self._sitting.items if item.score is None]:
                with suppress(BankError):
                    question = self._sitting.question(item.number - 1)
                    follow_ups = follow_ups_of(library, tutor, question)
                    scores = [self._follow_up(item.number, q, tutor) for q in follow_ups]
                    if scores:
                        self._sitting.save(item._replace(score=fmean(scores)))

    def _follow_up(self, number: int, question: Question, tutor: Tutor) -> float:
        self._terminal.heading(f"A follow-up, to settle your score for question {number}")
        self._terminal.show_question(question)
        while True:
            text = self._terminal.read()
            command = command_in(text, question)
            if command == "quit":
                raise StopQuiz
            if command == "skip":
                return 0.0
            grade = tutor.grade(question, text)
            if grade.understood:
                return grade.score
            self._terminal.say(f"{grade.feedback} To go without the mark, type skip.", CYAN)

    def _introduce(self) -> None:
        exam, items = self._sitting.exam, self._sitting.items
        limit = f", {exam.minutes:g} minutes" if exam.minutes else ""
        answered = sum(bool(item.answer) for item in items)
        so_far = f" You have answered {answered}." if answered else ""
        self._terminal.say(
            f"Mock exam, seed {exam.seed}: {counted(len(items), 'question')}{limit}.{so_far}"
            f" You will see how you did at the end.\n\n{HELP}"
        )

    def _visit_question(self) -> None:
        sitting, position = self._sitting, self._sitting.exam.position
        try:
            question = sitting.question(position)
            self._show(question)
            self._take_answer(question)
        except BankError as error:
            self._terminal.say(f"Question {position + 1} cannot be asked: {error}", CYAN)
            sitting.move_to(position + 1)

    def _show(self, question: Question) -> None:
        sitting, terminal = self._sitting, self._terminal
        item, seconds = sitting.items[sitting.exam.position], sitting.seconds_left
        part = part_title(question.template.type in CHOICE_TYPES)
        if part != self._part:
            terminal.say(part, BOLD)
            self._part = part
        clock = "" if seconds is None else f" ({time_left(seconds)})"
        terminal.heading(f"Question {item.number} of {len(sitting.items)}{clock}")
        terminal.show_question(question)
        if item.answer:
            terminal.say(f"Your answer so far: {item.answer}\nPress Enter to keep it.", CYAN)
        form = FORMS[question.template.type]
        terminal.say(f"Type {form}. Or: skip, back, go N, list, R, finish, quit.", FAINT)

    def _take_answer(self, question: Question) -> None:
        """Returns when there is a question to show, even the same one."""
        sitting, position = self._sitting, self._sitting.exam.position
        while True:
            started = monotonic()
            text = self._read("Answer: ")
            is_option = any(text.casefold() == o.text.casefold() for o in question.options)
            if not is_option and self._navigate(text):
                return
            match command_in(text, question):
                case "quit":
                    raise StopQuiz
                case "r":
                    self._terminal.explore(question)
                    return
                case "hint" | "solution":
                    self._terminal.say("That has to wait until the exam is over.", CYAN)
                case "help":
                    self._terminal.say(HELP, CYAN)
                case _:
                    is_insisting = text == sitting.items[position].answer
                    grade = sitting.answer(text, monotonic() - started)
                    if grade.understood or is_insisting:
                        self._terminal.say("Answer noted.", FAINT)
                        sitting.move_to(position + 1)
                        return
                    self._terminal.say(f"{grade.feedback} Answer again, or press Enter.", CYAN)

    def _visit_end(self) -> None:
        self._sitting.reload()
        blank = [str(item.number) for item in self._sitting.items if not item.answer]
        state = f"Not answered: {listed(blank)}." if blank else "You have answered every question."
        self._terminal.heading("The end of the exam")
        self._terminal.say(f"{state}\nType finish to hand it in. Or: back, go N, list, quit.")
        text = self._read("Next: ")
        if _MOVES.get(_word(text)) == "finish":
            self._is_handed_in = True
        elif _word(text) in WAYS_TO_QUIT:
            raise StopQuiz
        else:
            self._navigate(f"go {text}" if text.isdecimal() else text)

    def _navigate(self, text: str) -> bool:
        """Whether the text was a command to move about the exam."""
        sitting, position = self._sitting, self._sitting.exam.position
        if go := _GO.fullmatch(_word(text)):
            if 1 <= int(go[1]) <= len(sitting.items):
                sitting.move_to(int(go[1]) - 1)
            else:
                self._terminal.say(f"The questions go from 1 to {len(sitting.items)}.", CYAN)
            return True
        match _MOVES.get(_word(text)):
            case "skip":
                sitting.move_to(position + 1)
            case "back":
                sitting.move_to(self._before(position))
            case "list":
                self._list_answers()
            case "finish":
                self._is_handed_in = self._means_to_finish()
            case _:
                return False
        return True

    def _before(self, position: int) -> int:
        """A question that cannot be asked would only send the student forward again."""
        for earlier in reversed(range(position)):
            with suppress(BankError):
                self._sitting.question(earlier)
                return earlier
        return position

    def _list_answers(self) -> None:
        self._sitting.reload()
        lines = (
            f" {item.number:3}. {shorten(item.answer, 60, placeholder='...') or '(blank)'}"
            for item in self._sitting.items
        )
        self._terminal.say("\n".join(lines))
        if self._terminal.interactive:
            self._read("Press Enter to go back. ")

    def _means_to_finish(self) -> bool:
        blank = sum(not item.answer for item in self._sitting.items)
        if not blank:
            return True
        reply = self._read(f"Hand it in with {counted(blank, 'question')} blank? (yes, no) ")
        return _word(reply) in ("y", "yes", "finish")

    def _read(self, prompt: str) -> str:
        return self._terminal.read(prompt, self._sitting.seconds_left).strip()


def _word(text: str) -> str:
    return " ".join(text.casefold().split()).removeprefix(":")
