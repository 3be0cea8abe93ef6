"""Telling someone at a terminal that a long fit is still going."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

from rlike.runtime import current, message

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 3.0


def with_progress(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """The items, with a line such as "Done 4 of 25 starts" now and then. A script gets none."""
    reported = monotonic()
    for count, item in enumerate(items, start=1):
        yield item
        if monotonic() - reported > _SECONDS_BETWEEN_REPORTS and current().interactive:
            message(f"Done {count:,} of {total:,} {what}. Ctrl-C stops.\n")
            reported = monotonic()
