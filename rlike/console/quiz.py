"""`rlike quiz`: study, or show, grade and check questions from a script."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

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
    from rlike.console import quiz_tools
    from rlike.tutor.banks import load_library
    from rlike.tutor.engine import Tutor

    files = [Path(name) for name in options.names if quiz_tools.is_bank_path(name)]
    from_environment = filter(None, os.environ.get("RLIKE_BANKS", "").split(os.pathsep))
    library = load_library([*map(Path, from_environment), *options.bank, *files])
    tutor = Tutor(sandbox)
    if tool == "check":
        return quiz_tools.check(library, tutor, options.names, options.seeds)
    for fault in library.faults:
        print(f"Left out: {fault}", file=sys.stderr)
    if tool == "grade":
        return quiz_tools.grade(library, tutor)
    try:
        templates = quiz_tools.select(library, options.names)
    except LookupError as missing:
        print(f"Error: {missing}\nThe topics are: {', '.join(library.topics)}.", file=sys.stderr)
        return 1
    if tool == "show":
        return quiz_tools.show(templates, tutor, options)
    from rlike.console.quiz_study import study

    return study(library, tutor, templates, options)


def _parser(tool: str | None) -> ArgumentParser:
    tools = "; ".join(f"'rlike quiz {name}' to {summary}" for name, summary in _TOOLS.items())
    parser = ArgumentParser(
        prog=f"rlike quiz {tool or ''}".strip(),
        description=_TOOLS[tool] if tool else "Study a topic, or one question.",
        epilog=None if tool else f"Also: {tools}.",
    )
    add = parser.add_argument
    if tool == "grade":
        parser.set_defaults(names=[])
    else:
        add("names", nargs="*", metavar="TOPIC", help="a topic, tag, question id or bank file")
    add("--bank", action="append", default=[], type=Path, help="also load this file or folder")
    if tool == "show":
        add("--all", action="store_true", help="every question, which is the default")
        add("--seed", type=int, default=1, help="which draw to show")
        add("--json", action="store_true", help="one JSON object a line")
        add("--key", action="store_true", help="with the answers")
    elif tool == "check":
        add("--seeds", type=positive, default=20, metavar="N", help="how many seeds (20)")
    elif tool is None:
        add("--seed", type=int, help="repeat a quiz exactly")
        add("-n", "--count", type=positive, metavar="N", help="ask only this many")
        add("--list", action="store_true", help="list the topics")
    return parser


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
