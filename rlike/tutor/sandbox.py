"""A reusable worker process, stopped when a job takes too long or too much memory."""

from __future__ import annotations

import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import NamedTuple, ParamSpec, TypeVar

import psutil

P = ParamSpec("P")
T = TypeVar("T")

JOB_SECONDS = 90.0
"""For a bank's own code, which may be the first to compile a kernel on a slow laptop."""
MAX_BYTES = 1_500_000_000
_WATCH_EVERY = 0.03
_JOBS_A_WORKER = 1000
"""Python cannot collect a fitted model's cycles, so an old worker grows large and slow."""


class Stopped(Exception):
    """The worker did not finish. The message completes "It ..."."""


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
            [sys.executable, "-P", "-m", "rlike.tutor.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self._why_stopped = "stopped unexpectedly"
        self._jobs = 0
        self._allow(JOB_SECONDS)

    def is_spent(self) -> bool:
        """A bloated worker counts, or the next job would be blamed for what earlier ones left."""
        stopped = self.process.poll() is not None
        return stopped or self._jobs >= _JOBS_A_WORKER or self._memory() > MAX_BYTES / 2

    def ask(self, request: tuple[Callable[..., T], object, object]) -> T | Raised:
        message, answered = pickle.dumps(request), threading.Event()
        self._jobs += 1
        self._allow(JOB_SECONDS)
        threading.Thread(target=self._watch, args=(answered,), daemon=True).start()
        try:
            self._requests.write(message)
            self._requests.flush()
            while True:
                reply: T | Raised | TimeLimit = pickle.load(self._replies)
                if not isinstance(reply, TimeLimit):
                    return reply
                self._allow(reply.seconds)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise Stopped(self._why_stopped) from None
        finally:
            answered.set()

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _allow(self, seconds: float) -> None:
        self._limit = (seconds, monotonic() + seconds)

    def _watch(self, answered: threading.Event) -> None:
        while not answered.wait(_WATCH_EVERY):
            if excess := _excess(self._limit, self._memory()):
                self._why_stopped = excess
                self.process.kill()
                return

    def _family(self) -> list[psutil.Process]:
        """In a Windows virtual environment, python.exe only launches the real worker."""
        root = psutil.Process(self.process.pid)
        return [root, *root.children()] if sys.platform == "win32" else [root]

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(int(process.memory_info().rss) for process in self._family())
        return 0


@contextmanager
def within_limits(seconds: float) -> Iterator[None]:
    """The sandbox's limits, for code whose results must stay in this process. Raises `Stopped`."""
    process, done, why = psutil.Process(), threading.Event(), "was stopped"
    limit, usual_bytes = (seconds, monotonic() + seconds), process.memory_info().rss

    def interrupt(*_: object) -> None:
        if not done.is_set():
            raise KeyboardInterrupt

    def watch() -> None:
        nonlocal why
        while not done.wait(_WATCH_EVERY):  # again and again, since on.exit() may loop too
            if excess := _excess(limit, process.memory_info().rss - usual_bytes):
                why = excess
                _press_control_c()

    usual_handler, watcher = signal.signal(signal.SIGINT, interrupt), threading.Thread(target=watch)
    try:
        try:
            watcher.start()
            yield
        finally:
            done.set()
    except KeyboardInterrupt:
        done.set()
        raise Stopped(why) from None
    finally:
        watcher.join()
        signal.signal(signal.SIGINT, usual_handler)


def _press_control_c() -> None:
    """In a way that also wakes the main thread from Sys.sleep()."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _excess(limit: tuple[float, float], bytes_used: int) -> str | None:
    seconds, deadline = limit
    if monotonic() > deadline:
        return f"was still running after {seconds:g} seconds"
    return f"needed more than {MAX_BYTES / 1e9:g} GB of memory" if bytes_used > MAX_BYTES else None
