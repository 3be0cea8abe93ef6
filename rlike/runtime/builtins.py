"""R functions written in Python."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rlike.runtime.arguments import ABSENT, DOTS, Argument, Signature, raw_of, value_of
from rlike.runtime.closures import Dispatch, Invocable, is_absent
from rlike.runtime.dispatch import (
    Method,
    dispatch_classes,
    find_method,
    operator_method,
    required_method,
)
from rlike.runtime.parameters import Binder, Context
from rlike.runtime.session import Session, current
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    NO_ATTRIBUTES,
    NULL,
    Call,
    Environment,
    RError,
    Value,
    as_list,
    box,
)
from rlike.values.environment import Raw, as_raw
from rlike.values.language import ArgumentNames

Shortcut = Callable[[Raw], Raw | None]
PairShortcut = Callable[[Raw, Raw], Raw | None]
_AnyShortcut = Callable[..., Raw | None]

_PRIMITIVES = frozenset(
    "c length names names<- dim dimnames rep is.na anyNA is.numeric is.finite"
    " as.numeric as.double as.integer as.character as.logical".split()
)


class Invisible(NamedTuple):
    """Return this from a built-in whose result does not print by itself."""

    value: object


def as_evaluated(value: Value) -> Value | Invisible:
    """The result of R code that a built-in has just run, as visible as that code left it."""
    return value if current().visible else Invisible(value)


class Builtin(Invocable):
    """See `builtin`, which declares one."""

    def __init__(
        self,
        usage: str,
        implementation: Callable[..., object] | None,
        *,
        generic: bool = False,
        group: str | None = None,
        ignored: Collection[str] = (),
        shortcuts: Mapping[int, _AnyShortcut | None] | None = None,
        lazy: bool = False,
    ) -> None:
        self.usage = usage
        split = usage.index("`", 1) + 1 if usage.startswith("`") else usage.index("(")
        self.name, self._formals_text = usage[:split].strip("`"), usage[split:]
        self.implementation = implementation
        self.generic = generic
        self.group = group
        self.ignored = ignored
        self.shortcuts = {count: quick for count, quick in (shortcuts or {}).items() if quick}
        """By the number of arguments: a quick answer from raw values, or None to call in full."""
        self.is_lazy = lazy
        self.env = None
        self.attrs = NO_ATTRIBUTES

    @cached_property
    def signature(self) -> Signature:
        definition = parse_expression(f"function{self._formals_text} NULL")
        assert isinstance(definition, Call)
        return Signature(as_list(definition.args[0]))

    @cached_property
    def binder(self) -> Binder:
        assert self.implementation is not None
        return Binder(self.signature, self.implementation, self.ignored)

    def shortcut_for(self, names: ArgumentNames) -> _AnyShortcut | None:
        """Names are no obstacle if they only say what the positions do: `rnorm(1, mean = 5)`."""
        if self.group == "Summary" and names == (None, "na.rm") and (one := self.shortcuts.get(1)):
            return lambda x, na_rm: one(x) if type(na_rm) is bool else None  # it declines any NA
        found = self.shortcuts.get(len(names))
        if found is None or not any(names):
            return found
        formals = self.signature.names[: len(names)]
        if DOTS in formals or len(formals) < len(names):
            return None
        pairs = zip(names, formals, strict=True)
        return found if all(name is None or name == formal for name, formal in pairs) else None

    def invoke(
        self,
        args: Sequence[Argument],
        names: ArgumentNames,
        call: Call | None,
        caller: Environment,
        dispatch: Dispatch | None = None,
    ) -> Raw:
        if self.shortcuts and (shortcut := self.shortcut_for(names)):
            if self.is_lazy:
                result = shortcut(*args)
            elif len(args) == 1:
                result = shortcut(raw_of(args[0]))
            elif any(map(is_absent, args)):
                result = None
            else:  # not by map(), whose calls would use the C stack
                result = shortcut(*[raw_of(arg) for arg in args])
            if result is not None:
                current().visible = True
                return result
        return self.invoke_in_full(args, names, call, caller, dispatch)

    def invoke_in_full(
        self,
        args: Sequence[Argument],
        names: ArgumentNames,
        call: Call | None,
        caller: Environment,
        dispatch: Dispatch | None = None,
    ) -> Raw:
        session, context = current(), Context(self, args, names, call, caller, dispatch)
        try:
            blamed = session.call if call is None else call
            return session.within(blamed, self._run, (session, context))
        except RError as error:
            from rlike.runtime.hints.mistakes import advise

            advise(error, context)
            raise

    def _run(self, session: Session, context: Context) -> Raw:
        if context.dispatch is None and (self.generic or self.group):
            method = self._method(context)
            if method is not None:
                return method.invoke(context.args, context.names, context.written_call, context.env)
        assert self.implementation is not None
        values = self.binder.bind(context)
        session.visible = True
        try:
            result = self.implementation(*values)
        except Exception as problem:
            from rlike.runtime.hints.misuse import misuse_behind

            if error := misuse_behind(problem, self, context):
                raise error from problem
            raise
        session.visible = not (type(result) is Invisible or self.binder.returns_nothing)
        return as_raw(result.value if type(result) is Invisible else result)

    def _method(self, context: Context) -> Method | None:
        args, env = context.args, context.env
        if self.group == "Ops":
            return operator_method(self.name, [value_of(arg) for arg in args], env)
        slot = self._subject_position(context)
        x = NULL if slot == ABSENT or args[slot] is MISSING else raw_of(args[slot])
        if self.implementation is None:
            return required_method(self.name, box(x), env)
        if self._minds_plain_values or isinstance(x, Value) and "class" in x.attrs:
            return find_method(self.name, dispatch_classes(box(x)), env, self.group)
        return None

    @cached_property
    def is_primitive(self) -> bool:
        return self.group is not None or not self.name[0].isalpha() or self.name in _PRIMITIVES

    @cached_property
    def _minds_plain_values(self) -> bool:
        """`print(1)` looks for `print.numeric`, but R's primitives dispatch only on a set class."""
        return not self.is_primitive and self.name not in ("unlist", "as.vector")

    def _subject_position(self, context: Context) -> int:
        """Where the argument to dispatch on stands. A method may accept names that we do not."""
        first, names = self.signature.names[0], context.names
        if first in names:
            return names.index(first)
        if None in names and first != "...":
            return names.index(None)
        loose = (i for i, name in enumerate(names) if name not in self.signature.names)
        return next(loose, 0) if names else ABSENT
