"""The commands of a console session, to be kept as a script."""

from __future__ import annotations

from rlike.library.base.text.patterns import compile_pattern
from rlike.library.files.access import write_bytes
from rlike.runtime import builtin, current, write_lines
from rlike.values import Call, RError, Value

_NOT_FOR_A_SCRIPT = ("savehistory", "history", "quiz", "help", "?")


class History:
    """Only what worked is kept, so that the script runs from top to bottom."""

    def __init__(self) -> None:
        self.is_kept = False
        self.lines: list[str] = []

    def add(self, text: str, command: Value | None = None) -> None:
        if self.is_kept and not (isinstance(command, Call) and command.name in _NOT_FOR_A_SCRIPT):
            self.lines += text.split("\n")


def _lines() -> list[str]:
    kept = current().state(History)
    if not kept.is_kept:
        raise RError("no history available to save", hint="Only the console keeps a history.")
    return kept.lines


@builtin('savehistory(file = ".Rhistory")')
def savehistory(file: str) -> None:
    """Save this session's commands and comments as a script, as in savehistory("hw4.R").

    Commands that failed are left out.
    """
    write_bytes(file, "".join(f"{line}\n" for line in _lines()).encode())


@builtin("history(max.show = 25, reverse = FALSE, pattern)")
def history(max_show: float, reverse: bool, pattern: str | None) -> None:
    """Show this session's last commands, or those that match `pattern`. Inf shows them all."""
    lines = [line for line in _lines() if pattern is None or compile_pattern(pattern).search(line)]
    shown = lines[int(max(0, len(lines) - max(0, max_show))) :]
    write_lines(shown[::-1] if reverse else shown)
