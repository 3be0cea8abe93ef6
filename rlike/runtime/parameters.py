"""Turning a call's R arguments into a built-in's Python ones, as its annotations direct."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from rlike.runtime.arguments import (
    ABSENT,
    DOTS,
    Argument,
    Matching,
    Signature,
    expression_of,
    missing_argument,
    value_of,
)
from rlike.runtime.closures import Definition, Dispatch, Invocable, is_absent
from rlike.runtime.converters import converter
from rlike.runtime.dispatch import next_method
from rlike.runtime.evaluation import Dots, LazyDots, deferred
from rlike.runtime.hints.slips import OFTEN_MISNAMED, mention_stray_arguments
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Environment,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    box,
)
from rlike.values.identity import identical
from rlike.values.language import ArgumentNames, is_call_to
from rlike.values.vectors import MAX_INTEGER, Scalar

_UNCHANGING = Scalar | Atomic | None


class Subscripts(Dots):
    """Dots that may be empty, as in `x[, 1]`. An empty one is MISSING."""


_DOTS_KINDS = (Dots, LazyDots, Subscripts)


class Context(NamedTuple):
    """The call that a built-in is serving."""

    function: Invocable
    args: Sequence[Argument]
    names: ArgumentNames
    written_call: Call | None
    env: Environment
    """The caller's environment."""
    dispatch: Dispatch | None

    def matched_call(self, name: str | None = None) -> Call:
        """As `match.call()`: the call with every argument named in full, in the formals' order."""
        head = self.written_call.function if self.written_call else "FUN"
        return matched_call(name or head, self.function.signature, self.args, self.names)

    def supplied(self, formal: str) -> bool:
        signature = self.function.signature
        slot = signature.match(self.args, self.names).slots[signature.names.index(formal)]
        return slot != ABSENT and not is_absent(self.args[slot])

    def given(self, formal: str) -> Value | None:
        """An argument's value, for a family of built-ins whose formals differ. None if left out."""
        signature = self.function.signature
        slot = signature.match(self.args, self.names).slots[signature.names.index(formal)]
        return None if slot == ABSENT or is_absent(self.args[slot]) else value_of(self.args[slot])

    @property
    def generic(self) -> str:
        """The function that a group method, such as `Ops.factor`, is standing in for."""
        if self.dispatch is None:
            raise RError("object '.Generic' not found")
        return self.dispatch.generic

    def next_method(self) -> Value:
        """As `NextMethod()`, from a built-in that was reached by dispatch."""
        if self.dispatch is None:
            raise RError("this method cannot be called directly; call its generic")
        method = next_method(self.dispatch, self.env)
        return box(method.invoke(self.args, self.names, self.written_call, self.env))


def matched_call(
    head: Value | str, signature: Signature, args: Sequence[Argument], names: ArgumentNames
) -> Call:
    slots, extra, _ = signature.match(args, names)
    pairs: list[tuple[str | None, Argument]] = []
    for formal, slot in zip(signature.names, slots, strict=True):
        if formal == DOTS:
            pairs += [(names[i], args[i]) for i in extra]
        elif slot != ABSENT and args[slot] is not MISSING:
            pairs.append((formal, args[slot]))
    return Call(head, [expression_of(arg) for _, arg in pairs], [name for name, _ in pairs])


_Reader = Callable[[Context], object]


class _Parameter(NamedTuple):
    """One parameter of the Python function."""

    formal: int
    kind: Any
    convert: Callable[[Value, Environment], object] | None
    optional: bool


class _Plan(NamedTuple):
    """How to serve every call whose arguments have the same names."""

    fixed: list[object]
    """The Python arguments, as far as they are defaults that never change."""
    readers: list[tuple[int, _Reader]]
    """How to get each of the others."""
    strays: tuple[ArgumentNames, list[str]] | None
    """Names in the dots that may be slips, and the formals that they may be meant for."""
    refused: list[tuple[int, int]]
    """Each formal that is given and not implemented, with its argument's position."""


class Binder:
    """Prepares the arguments of one built-in."""

    def __init__(
        self, signature: Signature, implementation: Callable[..., object], ignored: Collection[str]
    ) -> None:
        self.signature = signature
        hints = get_type_hints(implementation)
        self.returns_nothing = hints.pop("return", None) is NoneType
        code = implementation.__code__
        taken = code.co_varnames[: code.co_argcount]
        self.parameters = [self._parameter(name, hints[name]) for name in taken]
        used = {parameter.formal for parameter in self.parameters}
        self.refused = [
            index
            for index, formal in enumerate(signature.names)
            if index not in used and formal != DOTS and formal not in ignored
        ]
        self._drops_dots = not any(parameter.kind in _DOTS_KINDS for parameter in self.parameters)
        self._plans: dict[ArgumentNames, _Plan] = {}

    def _parameter(self, name: str, hint: Any) -> _Parameter:
        if hint is Context:
            return _Parameter(ABSENT, hint, None, False)
        formals = self.signature.names
        if hint in _DOTS_KINDS:
            return _Parameter(formals.index(DOTS), hint, None, False)
        spellings = formals if name in formals else [python_name(formal) for formal in formals]
        index = spellings.index(name if name in formals else name.rstrip("_"))
        options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        kinds = tuple(kind for kind in options if kind is not NoneType)
        convert = None if kinds == (Promise,) else converter(kinds, formals[index])
        return _Parameter(index, kinds[0], convert, NoneType in options)

    def bind(self, context: Context) -> list[object]:
        fixed, readers, strays, refused = self._plans.get(context.names) or self._plan(context)
        if strays and (call := current().call) is not None:
            mention_stray_arguments(call, *strays, self._drops_dots)
        values = fixed.copy()
        for position, read in readers:
            values[position] = read(context)
        for formal, slot in refused:
            self._refuse(formal, context.args[slot], context)
        return values

    def _plan(self, context: Context) -> _Plan:
        formals, matching = self.signature.names, self.signature.match(context.args, context.names)
        slots = matching.slots
        unfilled = [formal for formal, slot in zip(formals, slots, strict=True) if slot == ABSENT]
        minds_strays = self._drops_dots or not OFTEN_MISNAMED.isdisjoint(unfilled)
        plan = _Plan(
            [None] * len(self.parameters),
            [],
            (matching.extra_names, unfilled)
            if minds_strays and any(matching.extra_names)
            else None,
            [(formal, slots[formal]) for formal in self.refused if slots[formal] != ABSENT],
        )
        for position, parameter in enumerate(self.parameters):
            read = self._reader(parameter, matching)
            if self._is_fixed(parameter, matching) and isinstance(x := read(context), _UNCHANGING):
                plan.fixed[position] = x
            else:
                plan.readers.append((position, read))
        if self.signature.remembers(context.names):
            self._plans[context.names] = plan
        return plan

    def _is_fixed(self, parameter: _Parameter, matching: Matching) -> bool:
        if parameter.convert is None or matching.slots[parameter.formal] != ABSENT:
            return False
        default = self.signature.defaults[parameter.formal]
        return parameter.optional if default is MISSING else _is_literal(default)

    def _reader(self, parameter: _Parameter, matching: Matching) -> _Reader:
        formal, kind, convert, optional = parameter
        if kind is Context:
            return lambda context: context
        if kind in _DOTS_KINDS:
            return lambda context: _dots(kind, context.args, matching)
        slot = matching.slots[formal]

        def read_promise(context: Context) -> Promise | None:
            arg = None if slot == ABSENT else context.args[slot]
            if arg is None or optional and is_absent(arg):
                arg = self._default(formal, context, optional)
            return None if arg is None else _as_promise(arg)

        def read_value(context: Context) -> object:
            arg = None if slot == ABSENT else context.args[slot]
            if arg is None or is_absent(arg):
                arg = self._default(formal, context, optional)
            raw = arg.force() if isinstance(arg, Promise) else arg
            if type(raw) is kind:
                return raw
            if type(raw) is float and kind is int and abs(raw) < MAX_INTEGER:
                return int(raw)
            if raw is None or optional and raw is NULL:
                return None
            return convert(box(raw), context.env) if convert else None

        return read_promise if convert is None else read_value

    def _default(self, formal: int, context: Context, optional: bool) -> Argument | None:
        default = self.signature.defaults[formal]
        if default is MISSING:
            if optional:
                return None
            raise missing_argument(self.signature.names[formal])
        if not isinstance(default, Symbol | Call):
            return default
        if is_call_to(default, "parent.frame"):
            return context.env
        scope = Environment(current().base)  # a default may use the other arguments
        self._definition.bind(scope, context.args, context.names)
        return Promise(default, scope, deferred(default))

    @cached_property
    def _definition(self) -> Definition:
        return Definition(self.signature.formals, NULL, None)

    def _refuse(self, formal: int, arg: Argument, context: Context) -> None:
        if is_absent(arg):
            return
        default, given = self._default(formal, context, optional=True), value_of(arg)
        if default is not None and _says_the_same(given, value_of(default)):
            return
        name = self.signature.names[formal]
        raise Unsupported(f"rlike does not support the argument '{name}' here")


def python_name(formal: str) -> str:
    """`na.rm` is `na_rm`, `stringsAsFactors` is `strings_as_factors`, and `FUN` is `fun`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", formal).replace(".", "_").strip("_").lower()


def _is_literal(default: Value) -> bool:
    if isinstance(default, Call):
        return default.name in ("c", "-") and all(map(_is_literal, default.args))
    return not isinstance(default, Symbol)


def _says_the_same(given: Value, default: Value) -> bool:
    """Whether an argument only spells out its default, or the first of a default's choices."""
    if isinstance(default, Atomic) and isinstance(given, Atomic) and len(given) == 1:
        return default.tolist()[:1] == given.tolist()
    return identical(default, given)


def _as_promise(arg: Argument) -> Promise:
    return arg if isinstance(arg, Promise) else Promise.kept(box(arg), arg)


def _dots(kind: Any, args: Sequence[Argument], matching: Matching) -> object:
    _, extra, names = matching
    if kind is LazyDots:
        return LazyDots([_as_promise(args[i]) for i in extra], names)
    values: list[Value] = []
    for i in extra:
        if kind is Subscripts and is_absent(args[i]):
            values.append(MISSING)
        elif args[i] is MISSING:
            raise RError(f"argument {i + 1} is empty", hint="There is a comma too many.")
        else:
            values.append(value_of(args[i]))
    return kind(values, names)
