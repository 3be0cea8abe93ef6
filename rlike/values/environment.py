"""Environments, the promises that they hold, and functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Final, Self

from rlike.values.base import NO_ATTRIBUTES, Attributes, Value
from rlike.values.errors import RError, Span
from rlike.values.vectors import MAX_INTEGER, List, Scalar, box, unbox

Raw = Value | Scalar
"""A value inside the evaluator, where a plain vector of length one is a Python scalar."""

Runner = Callable[["Environment"], Raw]


def as_raw(item: object) -> Raw:
    """Anything that `box` takes, in the evaluator's form."""
    if type(item) is float or type(item) is bool or type(item) is str:
        return item
    return item if type(item) is int and abs(item) <= MAX_INTEGER else unbox(box(item))


class Promise:
    """An argument: its expression, and its value once somebody asks."""

    __slots__ = ("env", "expr", "result", "run")

    def __init__(self, expr: Value, env: Environment, run: Runner) -> None:
        self.expr = expr
        self.env = env
        self.run = run
        self.result: Raw | None = None

    @classmethod
    def kept(cls, expr: Value, result: Raw) -> Promise:
        """A promise whose value is already known, and which still shows its expression."""
        promise = cls(expr, EMPTY_ENVIRONMENT, _already_running)
        promise.result = result
        return promise

    def force(self) -> Raw:
        result = self.result
        if result is None:
            run, self.run = self.run, _already_running
            try:
                result = self.result = run(self.env)
            finally:
                self.run = run
        return result

    def value(self) -> Value:
        return box(self.force())


def _already_running(_: Environment) -> Raw:
    raise RError(
        "promise already under evaluation: recursive default argument reference"
        " or earlier problems?"
    )


class Environment(Value):
    """Names and their values. Unlike other values it is shared, and changes in place."""

    __slots__ = ("__weakref__", "name", "parent", "vars")
    type_name = "environment"

    def __init__(self, parent: Environment | None, name: str | None = None) -> None:
        self.vars: dict[str, Any] = {}
        """Raw values and promises. Outside the evaluator, use `get` and `set`."""
        self.parent = parent
        self.name = name
        self.attrs = NO_ATTRIBUTES

    @classmethod
    def from_list(cls, items: List, parent: Environment | None) -> Environment:
        env = Environment(parent)
        for name, value in reversed(items.items()):
            if name:
                env.set(name, value)
        return env

    def with_attrs(self, attrs: Attributes) -> Self:
        self.attrs = attrs
        return self

    def __len__(self) -> int:
        return len(self.vars)

    def chain(self) -> Iterator[Environment]:
        env: Environment | None = self
        while env is not None:
            yield env
            env = env.parent

    def holds(self, name: str) -> bool:
        return name in self.vars

    def owner(self, name: str) -> Environment | None:
        """The nearest environment, from this one outwards, that has the name."""
        return next((env for env in self.chain() if env.holds(name)), None)

    def get(self, name: str) -> Value | None:
        """The value in this environment alone."""
        if not self.holds(name):
            return None
        found = self.vars[name]
        return found.value() if isinstance(found, Promise) else box(found)

    def lookup(self, name: str) -> Value | None:
        owner = self.owner(name)
        return None if owner is None else owner.get(name)

    def set(self, name: str, value: Raw) -> None:
        self.vars[name] = unbox(value)

    def names(self) -> list[str]:
        return list(self.vars)


EMPTY_ENVIRONMENT: Final = Environment(None, "R_EmptyEnv")


class Function(Value):
    """A closure or a built-in. The runtime defines both, and how they are called."""

    __slots__ = ("env",)
    type_name = "closure"

    env: Environment | None

    @property
    def formals(self) -> List:
        """The arguments by name, each with its default or MISSING."""
        raise NotImplementedError

    @property
    def body(self) -> Value | None:
        """None for a built-in."""
        return None

    @property
    def span(self) -> Span | None:
        """Where it was written, for printing it as typed."""
        return None
