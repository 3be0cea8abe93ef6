"""The files that a command line names: the script to read, and the page or export to write."""

from __future__ import annotations

import sys
from pathlib import Path

from rlike.console.refusals import Refused
from rlike.library.files.decoding import as_utf8, read_text
from rlike.values import RError


def read_script(file: str) -> str:
    if file == "-":
        return as_utf8(sys.stdin.buffer.read(), "standard input").decode()
    try:
        return read_text(file)
    except OSError as problem:
        from rlike.library.files.missing import hint_for

        hint = hint_for(file, Path(file), problem, writing=False)
        raise RError(f"cannot open file '{file}': {problem.strerror}", hint=hint) from None


def write_file(path: Path, data: bytes) -> None:
    from rlike.library.files.access import replace_file

    try:
        replace_file(path, data)
    except OSError as problem:
        raise Refused(f"cannot write {path}: {problem.strerror}.") from None
