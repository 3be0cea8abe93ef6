"""The `rlike` command. Each subcommand imports what it needs, since start-up time is short."""

from __future__ import annotations

import atexit
import gc
import os
import sys
import warnings
from importlib import import_module
from typing import TYPE_CHECKING

from rlike.console.refusals import Refused
from rlike.console.streams import give_up, use_utf8

if TYPE_CHECKING:
    from argparse import ArgumentParser

    from rlike.console.runner import Runner

_INTERRUPTED = 130

_SELF_CONTAINED = {
    "data": ("rlike.console.data", "list the bundled tables, or write them as CSV"),
    "plugin": ("rlike.console.plugins", "list, write and check plugins"),
    "quiz": ("rlike.console.quiz.command", "review what is due, or study a topic"),
    "exam": ("rlike.console.exam.command", "sit a mock exam, or write one out"),
    "progress": ("rlike.console.progress", "show mastery by topic, what is due, and exams"),
    "report": ("rlike.console.report.command", "write a file's code, output and plots as a page"),
}
"""Subcommands that read their own arguments: the module with a `main(argv)`, and a summary."""


def main(argv: list[str] | None = None) -> int:
    use_utf8()
    if not os.environ.get("RLIKE_DEBUG"):
        warnings.simplefilter("ignore")  # numpy's "Mean of empty slice" is no news to an R user
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except Refused as refusal:
        print(f"Error: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except OSError as problem:
        return give_up(problem)
    return status


def _dispatch(argv: list[str]) -> int:
    match argv:
        case [command, *rest] if command in _SELF_CONTAINED:
            return int(import_module(_SELF_CONTAINED[command][0]).main(rest))
        case ["run", file] if not file.startswith("-"):  # the usual cases skip argparse's 5 ms
            return _runner().run_file(file)
        case ["-e", code]:
            return _runner().run_script(code)
        case [file, *_] if file.lower().endswith((".r", ".rmd", ".qmd")):
            return _dispatch(["run", *argv])
    parser = _parser()
    options = parser.parse_args(argv)
    if options.code and options.command:
        parser.error("give either -e or a command, not both")
    if options.command in _SELF_CONTAINED:
        parser.error(f"'{options.command}' must come first")
    if options.version:
        from importlib.metadata import version

        print("rlike", version("rlike"))
        return 0
    if options.command == "run":
        return _runner(echo=options.echo, keep_going=options.keep_going).run_file(options.file)
    if options.code:
        runner = _runner(echo=options.echo, keep_going=options.keep_going)
        return runner.run_script("\n".join(options.code))
    from rlike.console.repl import repl

    return repl()


def _parser() -> ArgumentParser:
    from argparse import SUPPRESS, ArgumentParser

    parser = ArgumentParser(
        prog="rlike", description="An R console and tutor. With no command, it opens the console."
    )
    parser.add_argument("--version", action="store_true", help="show rlike's version")
    parser.add_argument("-e", dest="code", action="append", help="run this R code")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    run = commands.add_parser("run", help="run an R script or an R Markdown file")
    run.add_argument("file", metavar="FILE", help="the script, or - for standard input")
    for owner, default in ((parser, False), (run, SUPPRESS)):
        for flag, summary in (
            ("--echo", "show each command above its output"),
            ("--keep-going", "carry on after an error"),
        ):
            owner.add_argument(flag, action="store_true", default=default, help=summary)
    for name, (_, summary) in _SELF_CONTAINED.items():
        commands.add_parser(name, help=summary)
    return parser


def _runner(*, echo: bool = False, keep_going: bool = False) -> Runner:
    # Modules live for ever. Looking for garbage among them, now and at exit, would cost 20 ms.
    gc.disable()
    from rlike.console.runner import Runner

    gc.freeze()
    atexit.register(gc.freeze)  # and 70 ms once numba and scipy are loaded
    gc.enable()
    return Runner(echo=echo, keep_going=keep_going)
