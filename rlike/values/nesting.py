"""Freeing a deeply nested list a level at a time, which only Python 3.13 fails to do.

It recurses up to 10,000 levels, and numpy takes 1.8 KB of the C stack for each, so dropping a long
dendrogram would crash it. Here every deep list has a second owner, which lets go outermost first.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

IS_NEEDED = sys.version_info[:2] == (3, 13)
_DEEP = 200


class _Keeper:
    def __init__(self) -> None:
        self.lists: list[object] = []
        self.known: set[int] = set()
        self.sweep_at = _DEEP

    def keep(self, x: object) -> None:
        if id(x) not in self.known:
            self.known.add(id(x))
            self.lists.append(x)
        if len(self.lists) >= self.sweep_at:
            self._sweep()

    def _sweep(self) -> None:
        """A list is kept after those inside it, so the newest go first."""
        self.lists.append(object())
        unused, in_use = sys.getrefcount(self.lists[-1]), []
        while self.lists:
            if sys.getrefcount(self.lists[-1]) > unused:
                in_use.append(self.lists[-1])
            self.lists.pop()
        self.lists, self.known = in_use[::-1], set(map(id, in_use))
        self.sweep_at = _DEEP + 2 * len(in_use)


@cache
def _keeper() -> _Keeper:
    from ctypes import py_object, pythonapi

    keeper = _Keeper()
    pythonapi.Py_IncRef(py_object(keeper))  # or else it might let go too early, as Python exits
    return keeper


def keep_the_deep(items: Iterable[Any]) -> None:
    """Call this with whatever is about to become an element of a list."""
    for item in items:
        if getattr(item, "type_name", None) == "list" and _depth(item) >= _DEEP:
            _keeper().keep(item)


def _depth(x: Any) -> int:
    depth: int = getattr(x, "depth", 0)
    if not depth:
        inner = [_depth(item) for item in x.data.tolist() if item.type_name == "list"]
        depth = x.depth = 1 + max(inner, default=0)
    return depth
