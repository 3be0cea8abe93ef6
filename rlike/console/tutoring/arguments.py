"""Arguments that the tutor's commands share. It loads little, so that a sandbox can start first."""

from __future__ import annotations

import random
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

_LARGEST_COUNT = 100_000
_LARGEST_SEED = 10**15


def add_bank_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bank", action="append", default=[], type=Path, help="also load this file or folder"
    )


def add_exam_date_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--exam-date", metavar="DATE", help="plan reviews for an exam on YYYY-MM-DD, or none"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _LARGEST_COUNT:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 to {_LARGEST_COUNT:,}")
    return int(text)


def seed(text: str) -> int:
    if not text.removeprefix("-").isdecimal() or abs(int(text)) >= _LARGEST_SEED:
        raise ArgumentTypeError(f"'{text}' is not a whole number of up to 15 digits")
    return int(text)


def seed_or_fresh(given: int | None) -> int:
    return random.randrange(1, 100_000) if given is None else given
