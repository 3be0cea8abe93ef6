"""`rlike quiz`: study, or show, grade and check questions from a script."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import closing

from rlike.console.tutoring.arguments import add_bank_option, add_exam_date_option, positive, seed
from rlike.tutor.sandbox import Sandbox

_TOOLS = {
    "show": "print questions",
    "grade": "grade JSON lines of id, seed and answer, from standard input",
    "check": "try a bank's questions over many seeds",
}


def main(argv: list[str]) -> int:
    tool = argv[0] if argv and argv[0] in _TOOLS else None
    options = _parser(tool).parse_intermixed_args(argv[1:] if tool else argv)
    with closing(Sandbox()) as sandbox:
        sandbox.start()  # first, so that it loads while the banks do
        return _run(tool, options, sandbox)


def _run(tool: str | None, options: Namespace, sandbox: Sandbox) -> int:
    from rlike.console.quiz import tools
    from rlike.console.tutoring.selection import library_with, report_faults, select
    from rlike.tutor.engine import Tutor

    library, tutor = library_with(options.bank, options.names), Tutor(sandbox)
    if tool == "check":
        return tools.check(library, tutor, options.names, options.seeds)
    report_faults(library)
    if tool == "grade":
        return tools.grade(library, tutor)
    if tool == "show":
        return tools.show(select(library, options.names), tutor, options)
    from rlike.console.quiz.study import study

    return study(library, tutor, options)


def _parser(tool: str | None) -> ArgumentParser:
    tools = "; ".join(f"'rlike quiz {name}' to {summary}" for name, summary in _TOOLS.items())
    parser = ArgumentParser(
        prog=f"rlike quiz {tool or ''}".strip(),
        description=_TOOLS[tool] if tool else "Review what is due, or study a topic.",
        epilog=None if tool else f"Also: {tools}.",
    )
    add = parser.add_argument
    if tool == "grade":
        parser.set_defaults(names=[])
    else:
        add("names", nargs="*", metavar="TOPIC", help="a topic, tag, question id or bank file")
    add_bank_option(parser)
    if tool == "show":
        add("--all", action="store_true", help="every question, which is the default")
        add("--seed", type=int, default=1, help="which draw to show")
        add("--json", action="store_true", help="one JSON object a line")
        add("--key", action="store_true", help="with the answers")
    elif tool == "check":
        add("--seeds", type=positive, default=20, metavar="N", help="how many seeds (20)")
    elif tool is None:
        add("--seed", type=seed, help="repeat the same numbers")
        add("-n", "--count", type=positive, metavar="N", help="ask only this many")
        add("--cards", action="store_true", help="flashcards in place of questions")
        add("--cram", action="store_true", help="practise without moving the review schedule")
        add_exam_date_option(parser)
        add("--list", action="store_true", help="list the topics")
    return parser
