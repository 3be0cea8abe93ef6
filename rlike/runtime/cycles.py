"""Freeing the environments that only their own lists refer to.

In `function(d) { m <- lm(y ~ x, d); coef(m) }` the frame holds `m`, whose formula holds the frame.
Python's collector cannot free that cycle, for it does not look inside numpy arrays, where lists
keep their elements. This applies its method with that one addition: whatever has more references
than its fellows account for is in use, and so is all that it reaches.
"""

from __future__ import annotations

import gc
import threading
from collections import Counter
from sys import getrefcount
from types import FunctionType, ModuleType
from weakref import ref

import numpy as np

from rlike.runtime.packages import Catalogue
from rlike.values import Call, Character, Double, Environment, Integer, List, Logical, Symbol, Value

_PLAIN = frozenset((Logical, Integer, Double, Character, Symbol))
_FEWEST_SUSPECTS = 4
_OBJECTS_A_SUSPECT = 50
"""A search waits for one new suspect for so many live objects, which keeps the total linear."""


class _Suspects(threading.local):
    def __init__(self) -> None:
        self.environments: list[ref[Environment]] = []
        self.search_at = _FEWEST_SUSPECTS


_suspects = _Suspects()


def suspect(env: Environment, workspace: Environment | None = None) -> None:
    """Watch an environment whose code has ended. `workspace` is in use, and is not searched."""
    _suspects.environments.append(ref(env))
    if len(_suspects.environments) >= _suspects.search_at:
        live = _empty_the_unreachable(workspace)
        _suspects.environments = [held for held in _suspects.environments if held() is not None]
        waiting = max(_FEWEST_SUSPECTS, live // _OBJECTS_A_SUSPECT)
        _suspects.search_at = len(_suspects.environments) + waiting


def may_hide_a_cycle(env: Environment) -> bool:
    return any(isinstance(held, (List, Environment)) for held in env.vars.values())


def _empty_the_unreachable(workspace: Environment | None) -> int:
    """Returns how many of the objects that it met are in use."""
    objects, links = _graph(workspace)
    objects[0], links[0] = object(), []  # shows what this very table adds to a count
    counts = {key: getrefcount(objects[key]) for key in objects}
    inside = Counter(target for targets in links.values() for target in targets)
    pending = [key for key in objects if counts[key] - inside[key] > counts[0]]
    in_use = set(pending)
    while pending:
        reached = set(links[pending.pop()]) - in_use
        in_use |= reached
        pending += reached
    for key, item in objects.items():
        if key not in in_use and isinstance(item, Environment):
            item.vars = {}
    return len(in_use)


def _graph(workspace: Environment | None) -> tuple[dict[int, object], dict[int, list[int]]]:
    """All that the suspects reach, and which refers to which, by id."""
    objects: dict[int, object] = {}
    links: dict[int, list[int]] = {}
    pending: list[object] = [held() for held in _suspects.environments]
    while pending:
        item = pending.pop()
        if item is not None and item is not workspace and id(item) not in objects:
            parts = [part for part in _parts(item) if part is not workspace]
            objects[id(item)], links[id(item)] = item, list(map(id, parts))
            pending += parts
    return objects, links


def _parts(item: object) -> list[object]:
    """What an object refers to that could lead to an environment. To miss one is safe."""
    if isinstance(item, np.ndarray):
        if not item.flags.owndata:
            return []
        found = item.tolist()
    elif isinstance(item, FunctionType):
        found = [item.__closure__]  # a lazy value's recipe; its globals are a module's
    else:
        found = gc.get_referents(item)
    parts = [part for part in found if gc.is_tracked(part) and not _is_dead_end(part)]
    return parts + [part for part in found if isinstance(item, List) and type(part) is np.ndarray]


def _is_dead_end(item: object) -> bool:
    if isinstance(item, Call):
        return not item.attrs and item.span is not None  # as the parser made it
    if isinstance(item, Value) and type(item) in _PLAIN:
        return not item.attrs
    return isinstance(item, (type, ModuleType, Catalogue))
