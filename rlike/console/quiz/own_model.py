"""A quiz on the student's own model, in the middle of their session."""

from __future__ import annotations

from functools import partial
from itertools import islice

from rlike.console.quiz.asking import Asker
from rlike.console.quiz.study import run_quiz
from rlike.console.repl import converse
from rlike.console.runner import Runner
from rlike.console.screen import CYAN
from rlike.console.tutoring.arguments import seed_or_fresh
from rlike.console.tutoring.selection import library_with
from rlike.console.tutoring.storage import open_store
from rlike.console.tutoring.terminal import Terminal
from rlike.plugin.discovery import installed_plugins
from rlike.plugin.fitted import FittedModel
from rlike.runtime import current
from rlike.tutor.own_model import OwnModelTutor, model_scope, own_questions
from rlike.tutor.questions import Question
from rlike.values import Environment


class _OwnTerminal(Terminal):
    def __init__(self, scope: Environment) -> None:
        super().__init__()
        self._scope = scope

    def explore(self, question: Question) -> None:
        """A console with a copy of the workspace, so the model cannot change under the quiz."""
        runner, outer = Runner(keep_going=True), current()
        session = runner.interpreter.session
        with runner.interpreter.active():
            session.catalogue.load_plugins()  # for the model's methods
        session.base.attached = list(outer.base.attached)
        session.options.update(outer.options)
        session.globals.vars.update({**outer.globals.vars, **self._scope.vars})
        self.say(
            "This is R, with a copy of your variables and your model as m."
            " Type q() to go back to the quiz.",
            CYAN,
        )
        converse(runner, welcome="")


def quiz_on(model: FittedModel, env: Environment, count: int, seed: int | None) -> None:
    scope, plugins = model_scope(model, env), installed_plugins()
    terminal, known = _OwnTerminal(scope), set(plugins.problems)
    topic = library_with().topic_of_model(model.kind.name) or model.kind.title
    questions = list(islice(own_questions(model, scope, seed_or_fresh(seed), topic), count))
    for problem in plugins.problems.keys() - known:
        terminal.say(problem, CYAN)
    with OwnModelTutor(scope) as tutor, open_store() as store:
        asker = Asker(terminal, tutor.grade, record=partial(store.record, "own-model"))
        run_quiz(asker, questions, len(questions))
