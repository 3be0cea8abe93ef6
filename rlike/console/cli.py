"""The `rlike` command."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path

from rlike.interpreter import Interpreter
from rlike.runtime.events import Event, Failed, Message, Text


def main() -> int:
    failed = False

    def show(event: Event) -> None:
        nonlocal failed
        if isinstance(event, Text | Message):
            (sys.stdout if isinstance(event, Text) else sys.stderr).write(event.text)
        elif isinstance(event, Failed):
            failed, error = True, event.error
            if error.__cause__:
                traceback.print_exception(error.__cause__, limit=-4)
            print("Error:", error.message, error.span and error.span.text[:200], error.hint, file=sys.stderr)
        else:
            print(event, file=sys.stderr)

    mode, target = sys.argv[1:3]
    code = target if mode == "-e" else Path(target).read_text(encoding="utf-8")
    Interpreter(show).run(code, on_error="continue" if "--keep-going" in sys.argv else "stop")
    return int(failed)
