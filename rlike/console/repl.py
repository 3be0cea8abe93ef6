"""The interactive console: read a command, run it, and outlive any error."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import partial

from rlike.console.interrupts import interrupting_only
from rlike.console.runner import Runner
from rlike.console.streams import is_interactive
from rlike.library.utils.history import History
from rlike.runtime.signals import Quit
from rlike.syntax import clean, is_incomplete
from rlike.syntax.tokens import BRACKETS, UNKNOWN, tokenize
from rlike.values import box

WELCOME = """\
rlike: an R console and tutor. Three things to try:

  summary(titanic)                                 look at a table
  summary(glm(survived ~ age, binomial, titanic))  fit a model
  ?neuralnet                                       read about a function

Tab completes names. Ctrl-C stops a command. q() quits.
explain(m) reads a model you fitted, and quiz(m) tests you on it.
To be quizzed on the course, quit and run: rlike quiz
"""
_GOODBYES = ("exit", "exit()", "quit")
"""R would not leave at these, but they are what everybody tries."""


def repl() -> int:
    if not is_interactive():
        return converse(Runner(keep_going=True), WELCOME)
    from rlike.console.warm_up import warming_up

    with warming_up():
        return converse(Runner(keep_going=True), WELCOME)


def converse(runner: Runner, welcome: str) -> int:
    """Run until `q()` or the end of the input, and give the exit status."""
    session = runner.interpreter.session
    session.options["keep.source"] = box(True)
    history = session.state(History)
    history.is_kept, runner.on_success = True, history.add
    read: Callable[[], str] = read_plainly
    if is_interactive():
        from rlike.console.editing.editor import make_editor
        from rlike.console.table_view import show_table
        from rlike.library.utils.viewing import TableWindow

        session.state(TableWindow).show = show_table
        session.interactive = runner.screen.plots_in_window = True
        read = partial(make_editor(runner.interpreter).prompt, handle_sigint=False)
        print(welcome)
    try:
        with interrupting_only(Runner.run):
            while True:
                _take_turn(runner, read)
    except Quit as quit:
        return runner.finish(quit.status)


def _take_turn(runner: Runner, read: Callable[[], str]) -> None:
    try:
        code = read()
    except EOFError:
        raise Quit(0) from None
    except KeyboardInterrupt:  # the editor's, which drops the line
        return
    word = code.strip()
    if word in _GOODBYES and not runner.interpreter.session.globals.holds(word.rstrip("()")):
        code = "q()"
    if all(line.lstrip().startswith("#") for line in code.strip().split("\n")):
        runner.interpreter.session.state(History).add(code.strip())
    try:
        runner.run(code)
    except KeyboardInterrupt:
        runner.screen.say("\nStopped. Your variables are still here.")
        runner.screen.show_warnings()
    runner.screen.end_line()


def read_plainly() -> str:
    """One whole command from a pipe or a file."""
    code, depth = "", 0.0
    while line := sys.stdin.readline():
        depth += _brackets_opened(line)
        is_inside = bool(code) and depth > 0  # parsing at each line of a long function is slow
        code += line
        if not is_inside and not is_incomplete(clean(code)):
            break
    if not code:
        raise EOFError
    return code


def _brackets_opened(line: str) -> float:
    """Less those closed. After a quote that runs on, lines cannot be counted one by one."""
    tokens = list(tokenize(line))
    if any(kind == UNKNOWN for kind, _, _ in tokens):
        return -math.inf
    return sum(BRACKETS.get(line[start:end], 0) for _, start, end in tokens)
