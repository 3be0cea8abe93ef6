"""Code as data. The parser's tree is made of these, so `quote(x + 1)` needs no translation.

Every construct is a call, as in R: `if (a) b` is a call to `if`. A literal is a plain vector.
`function(x, n = 2) body` is a call to `function` with two arguments: a named list of the
defaults (MISSING where there is none), and the body.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple, Self

from rlike.values.base import NO_ATTRIBUTES, Attributes, Value
from rlike.values.errors import RError, Span
from rlike.values.vectors import Character, List, box

ArgumentNames = tuple[str | None, ...]


class Symbol(Value):
    __slots__ = ("name", "span")
    type_name = "symbol"

    def __init__(self, name: str, span: Span | None = None) -> None:
        self.name = name
        self.span = span
        self.attrs = NO_ATTRIBUTES

    def __repr__(self) -> str:
        return f"`{self.name}`"


MISSING: Final = Symbol("")
"""The empty argument, as in `m[1, ]`. There is one, so test with `is`."""


class Call(Value):
    __slots__ = ("args", "compiled", "function", "names", "span")
    type_name = "language"

    def __init__(
        self,
        function: Value | str,
        args: Iterable[Value] = (),
        names: Iterable[str | None] | None = None,
        span: Span | None = None,
        attrs: Attributes = NO_ATTRIBUTES,
    ) -> None:
        self.function = Symbol(function) if isinstance(function, str) else function
        self.args = tuple(args)
        self.names: ArgumentNames = (
            (None,) * len(self.args) if names is None else tuple(name or None for name in names)
        )
        self.span = span
        self.attrs = attrs
        self.compiled: dict[str, Any] = {}
        """The evaluator's cache of the code that it made for this call."""

    def with_attrs(self, attrs: Attributes) -> Self:
        return type(self)(self.function, self.args, self.names, self.span, attrs)

    @classmethod
    def of(cls, function: Value | str, /, *args: object, **named: object) -> Call:
        """Build a call from values and Python scalars."""
        return cls(function, map(box, (*args, *named.values())), [*(None for _ in args), *named])

    @classmethod
    def from_list(cls, parts: List) -> Call:
        if len(parts) == 0:
            raise RError("invalid argument list")
        function, *args = parts.tolist()
        return cls(function, args, parts.names[1:] if parts.names else None)

    def to_list(self) -> List:
        names = ["", *(name or "" for name in self.names)] if any(self.names) else None
        return List([self.function, *self.args]).with_names(names)

    @property
    def name(self) -> str | None:
        """The function's name, when it is called by one."""
        return self.function.name if isinstance(self.function, Symbol) else None

    def argument(self, name: str) -> Value | None:
        return self.args[self.names.index(name)] if name in self.names else None

    def with_args(self, args: Iterable[Value]) -> Call:
        return Call(self.function, args, self.names, self.span, self.attrs)

    def __len__(self) -> int:
        return 1 + len(self.args)

    def __repr__(self) -> str:
        return f"{self.function!r}({', '.join(map(repr, self.args))})"


def is_call_to(node: Value, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def span_of(node: Value) -> Span | None:
    return node.span if isinstance(node, Symbol | Call) else None


def name_of(node: Value) -> str | None:
    """The name that a symbol or a string literal spells, as on the left of `<-`."""
    if isinstance(node, Symbol):
        return node.name
    return node.data[0] if isinstance(node, Character) and len(node) == 1 else None


def walk(node: Value, *, functions: bool = True) -> Iterator[Value]:
    """Every node in source order, without recursion: a formula may have thousands of terms."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending.extend(reversed(node.args))
            if functions or isinstance(node.function, Call):
                pending.append(node.function)


class Splice(NamedTuple):
    """Several arguments that take the place of one, as the dots' do."""

    args: Sequence[Value]
    names: ArgumentNames


def rewrite(node: Value, replace: Callable[[Value], Value | Splice | None]) -> Value:
    """A copy of the code with parts replaced. Where `replace` gives None, it looks deeper."""
    found = replace(node)
    if isinstance(found, Value):
        return found
    return _rewrite_parts(node, replace)


def _rewrite_parts(node: Value, replace: Callable[[Value], Value | Splice | None]) -> Value:
    if not isinstance(node, Call):
        return node
    args: list[Value] = []
    names: list[str | None] = []
    for name, arg in zip(node.names, node.args, strict=True):
        found = replace(arg)
        if not isinstance(found, Splice):
            found = Splice([found or _rewrite_parts(arg, replace)], (name,))
        args += found.args
        names += found.names
    return Call(rewrite(node.function, replace), args, names, node.span, node.attrs)
