"""`rlike data`: list the bundled tables, or write them out for R or Excel."""

from __future__ import annotations

import sys
from pathlib import Path

from rlike.interpreter import Interpreter
from rlike.library.datasets.listing import export_tables, listing


def main(folder: Path | None) -> int:
    if folder is None:
        print(*listing(), sep="\n")
        return 0
    try:
        with Interpreter().active():
            written, kept = export_tables(folder)
    except OSError as problem:
        print(f"Error: cannot write to '{folder}': {problem.strerror}", file=sys.stderr)
        return 1
    print(*written, sep="\n")
    for path in kept:
        print(f"Note: {path} already exists and differs, so it was kept.", file=sys.stderr)
    return 0
