"""Sharing the rows of a tall table between two threads."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")

_MANY_ROWS = 100_000


def in_halves(work: Callable[[int, int], T], rows: int) -> list[T]:
    """`work(start, stop)` for each half of many rows, at once; for fewer, for all of them.

    It pays only where the time goes in numpy. There are two parts on any machine, so that sums
    are rounded alike everywhere.
    """
    if rows <= _MANY_ROWS:
        return [work(0, rows)]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(copy_context().run, work, rows // 2, rows)  # with numpy's errstate
        return [work(0, rows // 2), second.result()]
