"""The process behind a `Sandbox`: it reads pickled jobs and writes back their results."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
import traceback
import warnings
from contextlib import suppress
from importlib import import_module

from rlike.tutor.banks.templates import BankError
from rlike.tutor.questions import AnswerFailed
from rlike.tutor.sandbox import Raised, TimeLimit
from rlike.tutor.sandbox.limits import JOB_SECONDS, Stopped

_GRACE_SECONDS = 10


def limit_time(seconds: float) -> None:
    """Give the running job this long from now."""
    _send(TimeLimit(seconds))
    # Should the quiz itself be killed, nobody else would stop an endless loop.
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True)


def _send(reply: object) -> None:
    assert sys.__stdout__
    sys.__stdout__.buffer.write(pickle.dumps(reply))
    sys.__stdout__.buffer.flush()


def _serve() -> None:
    job, args, named = pickle.load(sys.stdin.buffer)
    limit_time(JOB_SECONDS)
    try:
        _send(job(*args, **named))
    except (BankError, AnswerFailed) as error:
        _send(Raised(error))
    except Exception:
        if os.environ.get("RLIKE_DEBUG"):
            traceback.print_exc()
        _send(Raised(Stopped("met a bug in rlike")))
    faulthandler.cancel_dump_traceback_later()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # a plugin's stray print must not land among the replies
    warnings.simplefilter("ignore")  # nor numpy's "overflow" in the middle of a question
    import_module("rlike.tutor.drawing")
    with suppress(EOFError, OSError):
        while True:
            _serve()


if __name__ == "__main__":
    main()
