"""The process's standard streams."""

from __future__ import annotations

import errno
import os
import sys
from io import TextIOWrapper

_PIPE_CLOSED = 141
"""The status that shells give a program stopped by SIGPIPE."""


def use_utf8() -> None:
    """Windows would use a legacy code page for pipes and files."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def give_up(problem: OSError) -> int:
    """Report a failed write, and give the exit status. A closed pipe (`| head`) is no news."""
    # Python flushes again as it exits, and would complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if problem.errno in (errno.EPIPE, errno.EINVAL):  # Windows says EINVAL
        return _PIPE_CLOSED
    print(f"Error: {problem}", file=sys.stderr)
    return 1
