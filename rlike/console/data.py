"""`rlike data`: list the bundled tables, or write them out for R or Excel."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from pathlib import Path

from rlike.console.refusals import Refused
from rlike.interpreter import Interpreter
from rlike.library.datasets.listing import export_tables, listing


def main(argv: list[str]) -> int:
    parser = ArgumentParser(prog="rlike data", description="List the bundled tables.")
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path, help="write them as CSV")
    folder = parser.parse_args(argv).folder
    if folder is None:
        print(*listing(), sep="\n")
        return 0
    try:
        with Interpreter().active():
            written, kept = export_tables(folder)
    except OSError as problem:
        raise Refused(f"cannot write to '{folder}': {problem.strerror}") from None
    print(*written, sep="\n")
    for path in kept:
        print(f"Note: {path} already exists and differs, so it was kept.", file=sys.stderr)
    return 0
