"""`rlike exam`: sit a mock exam, see its results again, or write it out."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing, suppress
from pathlib import Path

from rlike.console.tutoring.arguments import add_bank_option, positive, seed
from rlike.tutor.sandbox import Sandbox

_FOR_EXPORTS = ("output", "versions", "same_questions", "title")
_LONGEST_MINUTES = 24 * 60


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    for name in _FOR_EXPORTS:
        if getattr(options, name) and not options.export:
            parser.error(f"--{name.replace('_', '-')} needs --export html, moodle or qti")
    with closing(Sandbox()) as sandbox:
        sandbox.start()  # first, so that it loads while the banks do
        _run(options, sandbox)
    return 0


def _run(options: Namespace, sandbox: Sandbox) -> None:
    from rlike.console.exam.results import show_stored_results
    from rlike.console.exam.sitting import sit
    from rlike.console.tutoring.selection import library_with, report_faults
    from rlike.tutor.engine import Tutor

    if options.results is not None:
        show_stored_results(options.results)
        return
    library = library_with(options.bank, options.names)
    report_faults(library)
    if options.export:
        from rlike.console.exam.export import export

        export(library, Tutor(sandbox), options)
    else:
        sit(library, Tutor(sandbox), options)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="rlike exam", description="Sit a mock exam, or go on with one that you left."
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="TOPIC", help="topics, tags or bank files (all topics)")
    add("--seed", type=seed, help="the same seed gives the same exam")
    add("--minutes", type=_minutes, metavar="N", help="set a time limit")
    add("-n", "--count", type=positive, metavar="N", help="questions in each of the parts (18)")
    add_bank_option(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--new", action="store_true", help="start afresh, though an exam is unfinished")
    add("--results", nargs="?", const=0, type=positive, metavar="N", help="show results again")
    add("--export", choices=("html", "moodle", "qti"), help="write it out, for an instructor")
    add = parser.add_argument_group("with --export").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="where to write it")
    add("--versions", type=positive, metavar="N", help="how many, from consecutive seeds (1)")
    add("--same-questions", action="store_true", help="versions differ only in their numbers")
    add("--title", help="its heading")
    return parser


def _minutes(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _LONGEST_MINUTES:
            return float(text)
    raise ArgumentTypeError(f"'{text}' is not a number above 0 and up to {_LONGEST_MINUTES}")
