"""Asking one question: its tries, its hint, and then its worked solution."""

from __future__ import annotations

import time
from collections.abc import Callable
from statistics import fmean

from rlike.console.screen import CYAN, FAINT
from rlike.console.tutoring.terminal import Terminal
from rlike.tutor.attempts import Attempt, Outcome, Recorder, tries_for
from rlike.tutor.banks.templates import CARD
from rlike.tutor.feedback import worked_solution
from rlike.tutor.questions import Grade, Question, correct, incorrect, scored, unreadable

HELP = """\
Instead of an answer, you can type:
  hint      for a nudge
  R         to use R with the question's objects, and come back
  solution  to give up and see the working
  skip      to go on without an answer
  quit      to stop and see your score"""
WAYS_TO_QUIT = ("quit", "quit()", "q", "q()", "exit", "exit()")
_COMMANDS = {
    **{word: word for word in ("hint", "r", "solution", "skip", "help")},
    **dict.fromkeys(WAYS_TO_QUIT, "quit"),
    "?": "help",
}
_OWN_MARKS = {
    **dict.fromkeys(("y", "yes"), correct()),
    **dict.fromkeys(("p", "partly"), scored(0.5, "")),
    **dict.fromkeys(("n", "no"), incorrect()),
}
FORMS = {
    "choice": "a letter",
    "multi": "letters, such as a, c",
    "numeric": "a number, or R that gives one",
    "terms": "names, separated by commas",
    "formula": "it on one line",
    "code": "R code",
    "short": "a sentence or two",
}


class StopQuiz(Exception):
    """The student has had enough, or the input has ended."""


def command_in(text: str, question: Question) -> str | None:
    """The command that was typed, if it is not one of the question's options."""
    word = text.strip().casefold()
    if any(word in (option.letter, option.text.casefold()) for option in question.options):
        return None
    return _COMMANDS.get(word.removeprefix(":"))


class Asker:
    def __init__(
        self,
        terminal: Terminal,
        grade: Callable[[Question, str], Grade],
        *,
        record: Recorder = lambda attempt: None,
        settle: Callable[[Question, float], None] = lambda question, score: None,
        follow_ups: Callable[[Question], list[Question]] = lambda question: [],
    ) -> None:
        self.terminal = terminal
        self.outcomes: list[Outcome] = []
        self._grade = grade
        self._record = record
        self._record_settled = settle
        self._follow_ups = follow_ups

    def ask(self, question: Question) -> Outcome:
        """Adds to `outcomes`. So does quitting after one try, which raises StopQuiz."""
        if question.template.type == CARD:
            self.outcomes.append(_outcome(question, self._turn_over(question)))
            return self.outcomes[-1]
        attempts: list[Attempt] = []
        try:
            self._take_tries(question, tries_for(question), attempts)
        except StopQuiz:
            if attempts:
                self.outcomes.append(_outcome(question, attempts))
            raise
        outcome = _outcome(question, attempts)
        if attempts and outcome.score is None:
            outcome = outcome._replace(score=self._settle(question))
        if attempts:
            self.terminal.say(worked_solution(question))
        self.outcomes.append(outcome)
        return outcome

    def pause(self, question: Question) -> None:
        """Let the student read the solution before the next question scrolls it away."""
        while self.terminal.interactive:
            text = self._read(lambda: self.terminal.read("Press Enter for the next question. "))
            command = command_in(text, question)
            if command not in ("r", "quit", "help"):
                return
            self._obey(command, question)

    def _turn_over(self, card: Question) -> list[Attempt]:
        """A flashcard, which the student marks. Empty for a skip."""
        started = time.monotonic()
        self.terminal.show_question(card)
        self.terminal.say(
            "Think of the answer, or type it, and press Enter. Or: skip, quit.", FAINT
        )
        answer = self._reply(card, "Answer: ")
        if answer is None:
            return []
        self.terminal.say(worked_solution(card), CYAN)
        while (reply := self._reply(card, "Did you know it? (yes, partly, no) ")) is not None:
            if grade := _OWN_MARKS.get(reply.casefold().rstrip(".")):
                attempt = Attempt(card, answer, grade, 1, False, time.monotonic() - started)
                self._record(attempt)
                return [attempt]
        return []

    def _reply(self, card: Question, prompt: str) -> str | None:
        """None for a skip."""
        while True:
            text = self._read(lambda: self.terminal.read(prompt))
            command = command_in(text, card)
            if command == "skip":
                return None
            if command in (None, "solution"):
                return "" if command else text.strip()
            self._obey(command, card)

    def _take_tries(self, question: Question, tries: int, attempts: list[Attempt]) -> None:
        self.terminal.show_question(question)
        form = FORMS[question.template.type]
        self.terminal.say(f"Type {form}. Or: hint, R, solution, skip, quit.", FAINT)
        for number in range(1, tries + 1):
            attempt = self._attempt(question, number)
            if attempt is None:
                return
            self._record(attempt)
            attempts.append(attempt)
            if not attempt.answer:
                return
            self.terminal.show_grade(attempt.grade)
            if attempt.grade.verdict in ("correct", "unsure") or number == tries:
                return
            hint = f"Hint: {question.hint}\n" if question.hint and not attempt.hinted else ""
            self.terminal.say(f"{hint}Try once more.", CYAN)

    def _attempt(self, question: Question, number: int) -> Attempt | None:
        """None for a skip. Text that is no answer at all costs nothing, and is asked for again."""
        started, hinted = time.monotonic(), number > 1
        is_code = question.template.type == "code"
        while True:
            text = self._read(self.terminal.read_code if is_code else self.terminal.read)
            command = command_in(text, question)
            if command == "skip":
                return None
            if command not in (None, "solution"):
                hinted |= command == "hint"
                self._obey(command, question)
                continue
            answer, seconds = "" if command else text.strip(), time.monotonic() - started
            grade = incorrect() if command else self._graded(question, answer)
            if grade.understood:
                return Attempt(question, answer, grade, number, hinted, seconds)
            self.terminal.say(grade.feedback, CYAN)

    def _graded(self, question: Question, answer: str) -> Grade:
        try:
            return self._grade(question, answer)
        except KeyboardInterrupt:
            return unreadable("Stopped. Answer again.")

    def _read(self, read: Callable[[], str]) -> str:
        try:
            return read()
        except (EOFError, KeyboardInterrupt):
            raise StopQuiz from None

    def _obey(self, command: str | None, question: Question) -> None:
        match command:
            case "quit":
                raise StopQuiz
            case "hint":
                self.terminal.say(f"Hint: {question.hint or 'this question has none.'}", CYAN)
            case "r":
                self.terminal.explore(question)
                self.terminal.heading("Back in the quiz")
                self.terminal.show_question(question._replace(output="", plots=()))
            case _:
                self.terminal.say(HELP, CYAN)

    def _settle(self, question: Question) -> float | None:
        """The score of a short answer that its rubric was unsure of."""
        scores = []
        for follow_up in self._follow_ups(question):
            self.terminal.heading("A follow-up, to settle your score")
            attempts: list[Attempt] = []
            self._take_tries(follow_up, 1, attempts)
            if attempts:
                self.terminal.say(worked_solution(follow_up))
                scores.append(attempts[0].credit)
        if not scores:
            return None
        self._record_settled(question, fmean(scores))
        return fmean(scores)


def _outcome(question: Question, attempts: list[Attempt]) -> Outcome:
    if not attempts or attempts[-1].grade.mark is None:
        return Outcome(question, None, attempts)
    return Outcome(question, max(attempt.credit for attempt in attempts), attempts)
