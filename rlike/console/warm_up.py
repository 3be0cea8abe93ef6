"""Compiling the models' kernels in the background, so that a first fit does not stall.

Run as a program, this fits each installed model's examples, once for each set of versions. It
has the lowest priority, and ends when the console does.
"""

from __future__ import annotations

import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL
from threading import Thread

import psutil

from rlike.cache import cache_folder, cached_bytes

_LOWEST_PRIORITY = 19


@contextmanager
def warming_up() -> Iterator[None]:
    worker = None
    if not os.environ.get("RLIKE_NO_WARM_UP"):
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
        with suppress(OSError):
            worker = subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    try:
        yield
    finally:
        if worker is not None:
            worker.kill()  # numba replaces its files whole, so what is finished is kept
            worker.wait()


def fit_examples() -> bytes:
    """The names of the models that were fitted."""
    from rlike.interpreter import Interpreter
    from rlike.kernels import Loop
    from rlike.plugin.fitted import model_kinds
    from rlike.values import RError

    Loop.expect(math.inf)  # or else examples so small would run uncompiled
    fitted = []
    for kind in model_kinds():
        for example in kind.examples:
            code = f"library({kind.package}); d <- {example.data}; set.seed(1); m <- {example.fit}"
            with suppress(RError):
                workspace = Interpreter(restricted=True)
                workspace.run(code)
                fitted.append(f"{kind}\n")
                workspace.run("predict(m, d)" if "predict" in kind.capabilities else "")
    return "".join(fitted).encode()


def _versions() -> str:
    from importlib.metadata import entry_points, version

    plugins = {f"{x.value} {x.dist.version}" for x in entry_points(group="rlike") if x.dist}
    return repr([sys.executable, sys.version, version("numba"), *sorted(plugins)])


def _end_with(console: int) -> None:
    """In case the console is killed."""
    while psutil.pid_exists(console):
        time.sleep(0.5)
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C at the prompt reaches this process too
    if sys.platform == "win32":
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        os.nice(_LOWEST_PRIORITY)
    Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    cache_folder().mkdir(parents=True, exist_ok=True)
    if os.access(cache_folder(), os.W_OK):
        cached_bytes("warm_up", _versions(), fit_examples)


if __name__ == "__main__":
    main()
