"""What `rlike quiz`, `rlike exam` and `rlike progress` share: arguments, banks and files."""

from __future__ import annotations

import os
import random
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.cache import home_folder

if TYPE_CHECKING:  # a command starts its sandbox before it pays for these
    from rlike.tutor.banks import Library
    from rlike.tutor.progress.store import Store

_LARGEST_SEED = 10**15


class Refused(Exception):
    """The command cannot do what was asked. The message is ready to show."""

    def report(self) -> int:
        print(f"Error: {self}", file=sys.stderr)
        return 1


def add_bank_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bank", action="append", default=[], type=Path, help="also load this file or folder"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def seed(text: str) -> int:
    if not text.removeprefix("-").isdecimal() or abs(int(text)) >= _LARGEST_SEED:
        raise ArgumentTypeError(f"'{text}' is not a whole number of up to 15 digits")
    return int(text)


def seed_or_fresh(given: int | None) -> int:
    return random.randrange(1, 100_000) if given is None else given


def is_bank_path(name: str) -> bool:
    return name.lower().endswith(".toml") or any(Path(name).glob("*.toml"))


def library_with(places: Iterable[Path] = ()) -> Library:
    """The installed banks, the user's own, and those in `places`."""
    from rlike.tutor.banks import load_library

    folder = home_folder() / "banks"
    own = [folder] if os.access(folder, os.R_OK) else []
    from_environment = filter(None, os.environ.get("RLIKE_BANKS", "").split(os.pathsep))
    return load_library([*own, *map(Path, from_environment), *places])


def library_for(options: Namespace) -> Library:
    return library_with([*options.bank, *map(Path, filter(is_bank_path, options.names))])


def report_faults(faults: Iterable[object]) -> None:
    for fault in faults:
        print(f"Left out: {fault}", file=sys.stderr)


@contextmanager
def open_store(*, for_reading: bool = False) -> Iterator[Store]:
    """`for_reading` refuses a file that a newer rlike wrote, where a quiz would go on unsaved."""
    from rlike.tutor.progress.database import Database, NewerFile
    from rlike.tutor.progress.store import Store

    with closing(Database(home_folder(), _tell)) as database:
        if for_reading and isinstance(database.problem, NewerFile):
            raise Refused("your progress cannot be shown.")
        yield Store(database)


def write_file(path: Path, data: bytes) -> None:
    from rlike.library.files.access import replace_file

    try:
        replace_file(path, data)
    except OSError as problem:
        raise Refused(f"cannot write {path}: {problem.strerror}.") from None


def _tell(notice: str) -> None:
    sys.stdout.flush()
    print(notice, file=sys.stderr, flush=True)
