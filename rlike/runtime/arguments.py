"""Matching a call's arguments to a function's: by name, then by abbreviation, then by position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rlike.values import MISSING, NO_ATTRIBUTES, List, Promise, RError, Value, box, closest
from rlike.values.deparse import deparse_line
from rlike.values.environment import Raw
from rlike.values.language import ArgumentNames

Argument = Raw | Promise
"""What a function receives: a promise, a value that needed no evaluating, or MISSING."""

DOTS = "..."
ABSENT = -1


class PackedDots(Value):
    """What `...` is bound to in a running function."""

    __slots__ = ("args", "names")
    type_name = "..."

    def __init__(self, args: Sequence[Argument], names: ArgumentNames) -> None:
        self.args = args
        self.names = names
        self.attrs = NO_ATTRIBUTES

    def __len__(self) -> int:
        return len(self.args)


class Matching(NamedTuple):
    slots: tuple[int, ...]
    """For each formal, the position of its argument, or ABSENT."""
    extra: tuple[int, ...]
    """The positions of the arguments that fall into `...`."""
    extra_names: ArgumentNames


def expression_of(argument: Argument) -> Value:
    return argument.expr if isinstance(argument, Promise) else box(argument)


def raw_of(argument: Argument) -> Raw:
    return argument.force() if isinstance(argument, Promise) else argument


def value_of(argument: Argument) -> Value:
    return box(argument.force() if isinstance(argument, Promise) else argument)


def missing_argument(name: str) -> RError:
    return RError(f'argument "{name}" is missing, with no default')


class Signature:
    """A function's formals. Matching depends only on the names in a call, so it is remembered."""

    def __init__(self, formals: List) -> None:
        self.formals = formals
        self.names = formals.names or []
        self.defaults: list[Value] = formals.tolist()
        self._matchings: dict[ArgumentNames, Matching] = {}

    def match(self, args: Sequence[Argument], names: ArgumentNames) -> Matching:
        matching = self._matchings.get(names)
        if matching is None:
            matching = self._match(names)
            unused = [i for i in matching.extra if args[i] is not MISSING or names[i]]
            if unused and DOTS not in self.names:
                raise self._unused([(names[i], args[i]) for i in unused])
            if len(names) < 100 and (DOTS in self.names or not matching.extra):
                self._matchings[names] = matching
        return matching

    def remembers(self, names: ArgumentNames) -> bool:
        """Whether all calls with these names have been found to match alike."""
        return names in self._matchings

    def _match(self, names: ArgumentNames) -> Matching:
        before_dots = self.names[: self.names.index(DOTS)] if DOTS in self.names else self.names
        slots: dict[str, int] = {}

        def fill(formal: str, position: int) -> None:
            if formal in slots:
                raise RError(f'formal argument "{formal}" matched by multiple actual arguments')
            slots[formal] = position

        for position, name in enumerate(names):
            if name in self.names and name is not None and name != DOTS:
                fill(name, position)
        exact = dict(slots)
        for position, name in enumerate(names):
            if name and name not in exact:
                fits = [f for f in before_dots if f.startswith(name) and f not in exact]
                if len(fits) > 1:
                    raise RError(f"argument {position + 1} matches multiple formal arguments")
                if fits:
                    fill(fits[0], position)
        unfilled = [formal for formal in before_dots if formal not in slots]
        slots.update(zip(unfilled, (i for i, name in enumerate(names) if not name), strict=False))

        taken = set(slots.values())
        extra = tuple(i for i in range(len(names)) if i not in taken)
        by_formal = tuple(slots.get(formal, ABSENT) for formal in self.names)
        return Matching(by_formal, extra, tuple(names[i] for i in extra))

    def _unused(self, unused: list[tuple[str | None, Argument]]) -> RError:
        shown = [
            (f"{name} = " if name else "") + deparse_line(expression_of(arg))
            for name, arg in unused
        ]
        near = closest(unused[0][0] or "", self.names)
        return RError(
            f"unused argument{'s' if len(shown) > 1 else ''} ({', '.join(shown)})",
            hint=near and f"Did you mean '{near}'?",
        )
