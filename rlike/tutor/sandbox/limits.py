"""How much time and memory R code may take, and stopping it when it takes more."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Self

import psutil

ANSWER_SECONDS = 6.0
JOB_SECONDS = 90.0
"""For a bank's own code, which may be the first to compile a kernel on a slow laptop."""
MAX_BYTES = 1_500_000_000
_WATCH_EVERY = 0.03


class Stopped(Exception):
    """The code did not finish. The message completes "It ..."."""


class Watch:
    """From another thread, calls `stop` for as long as a limit is exceeded: on.exit() may loop."""

    def __init__(self, seconds: float, memory: Callable[[], int], stop: Callable[[], None]) -> None:
        self.excess: str | None = None
        """Why `stop` was called."""
        self.over = threading.Event()
        self._memory, self._stop = memory, stop
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.allow(seconds)

    def allow(self, seconds: float) -> None:
        """Start the clock again."""
        self._time_limit = (seconds, monotonic() + seconds)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self) -> None:
        self.over.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self.over.wait(_WATCH_EVERY):
            seconds, deadline = self._time_limit
            if monotonic() > deadline:
                self.excess = f"was still running after {seconds:g} seconds"
            elif self._memory() > MAX_BYTES:
                self.excess = f"needed more than {MAX_BYTES / 1e9:g} GB of memory"
            if self.excess:
                self._stop()


@contextmanager
def within_limits(seconds: float) -> Iterator[None]:
    """The sandbox's limits, for code whose results must stay in this process. Raises `Stopped`."""
    process = psutil.Process()
    usual_bytes = process.memory_info().rss
    watch = Watch(seconds, lambda: process.memory_info().rss - usual_bytes, _press_control_c)

    def interrupt(*_: object) -> None:
        if not watch.over.is_set():
            raise KeyboardInterrupt

    usual_handler = signal.signal(signal.SIGINT, interrupt)
    try:
        with watch:
            yield
    except KeyboardInterrupt:
        watch.end()  # the interrupt may have landed as it was ending
        raise Stopped(watch.excess or "was stopped") from None
    finally:
        signal.signal(signal.SIGINT, usual_handler)


def _press_control_c() -> None:
    """In a way that also wakes the main thread from Sys.sleep()."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
