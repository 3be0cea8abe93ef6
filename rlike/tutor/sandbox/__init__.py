"""A reusable worker process, stopped when a job takes too long or too much memory.

`worker` is the program that it runs, `workspace` is R as a job sees it, and `limits` is the watch.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, ParamSpec, TypeVar

import psutil

from rlike.tutor.sandbox.limits import JOB_SECONDS, MAX_BYTES, Stopped, Watch

P = ParamSpec("P")
T = TypeVar("T")


class TimeLimit(NamedTuple):
    """From the worker: the job has this long from now."""

    seconds: float


class Raised(NamedTuple):
    error: Exception


class Sandbox:
    """Runs one job at a time, whichever thread asks. A stopped worker is replaced."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: _Worker | None = None
        self._closed = False

    def start(self) -> _Worker:
        """Call this early, and the worker loads while the caller does something else."""
        if self._closed:
            raise Stopped("was cancelled")
        if self._worker is None or self._worker.is_spent():
            self._end_worker()
            self._worker = _Worker()
        return self._worker

    def run(self, job: Callable[P, T], *args: P.args, **named: P.kwargs) -> T:
        """Call a module-level function in the worker. Raises its own errors, or `Stopped`."""
        with self._lock:
            try:
                reply: T | Raised = self.start().ask((job, args, named))
            except BaseException:  # after Ctrl-C too, the worker would still be busy
                self._end_worker()
                raise
        if isinstance(reply, Raised):
            raise reply.error
        return reply

    def close(self) -> None:
        """Stop for good, even in the middle of another thread's job."""
        self._closed = True
        self._end_worker()

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            worker.end()


class _Worker:
    def __init__(self) -> None:
        # multiprocessing would import the caller's main script again, unguarded or not.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rlike.tutor.sandbox.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout

    def is_spent(self) -> bool:
        """A bloated worker counts, or the next job would be blamed for what earlier ones left."""
        return self.process.poll() is not None or self._memory() > MAX_BYTES / 2

    def ask(self, request: tuple[Callable[..., T], object, object]) -> T | Raised:
        message = pickle.dumps(request)
        with Watch(JOB_SECONDS, self._memory, self.process.kill) as watch:
            try:
                self._requests.write(message)
                self._requests.flush()
                while True:
                    reply: T | Raised | TimeLimit = pickle.load(self._replies)
                    if not isinstance(reply, TimeLimit):
                        return reply
                    watch.allow(reply.seconds)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                raise Stopped(watch.excess or "stopped unexpectedly") from None

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _family(self) -> list[psutil.Process]:
        """In a Windows virtual environment, python.exe only launches the real worker."""
        root = psutil.Process(self.process.pid)
        return [root, *root.children()] if sys.platform == "win32" else [root]

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(int(process.memory_info().rss) for process in self._family())
        return 0
