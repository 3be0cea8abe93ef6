"""Ctrl-C stops R code, and can do nothing else, however often it is pressed.

Raised anywhere else, as while the line editor starts, it would end the console and the workspace.
"""

from __future__ import annotations

import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_SECONDS_TO_UNWIND = 0.3


@contextmanager
def interrupting_only(run: Callable[..., object]) -> Iterator[None]:
    """Raise KeyboardInterrupt only during a call to `run`, and not while it tidies up after one."""
    last = -math.inf

    def interrupt(_: int, frame: FrameType | None) -> None:
        nonlocal last
        is_running = any(caller.f_code is run.__code__ for caller, _ in walk_stack(frame))
        if is_running and time.monotonic() - last > _SECONDS_TO_UNWIND:
            last = time.monotonic()
            raise KeyboardInterrupt

    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
