"""The progress file, as a command opens it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rlike.cache import home_folder
from rlike.console.refusals import Refused
from rlike.tutor.progress.database import Database, NewerFile
from rlike.tutor.progress.store import Store


@contextmanager
def open_store(*, for_reading: bool = False) -> Iterator[Store]:
    """`for_reading` refuses a file that a newer rlike wrote, where a quiz would go on unsaved."""
    with closing(Database(home_folder(), _tell)) as database:
        if for_reading and isinstance(database.problem, NewerFile):
            raise Refused("your progress cannot be shown.")
        yield Store(database)


def _tell(notice: str) -> None:
    sys.stdout.flush()
    print(notice, file=sys.stderr, flush=True)
