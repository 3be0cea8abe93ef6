"""Functions written in R, and the frames in which they run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sys import getrefcount
from typing import NamedTuple

from rlike.runtime.arguments import (
    ABSENT,
    DOTS,
    Argument,
    PackedDots,
    Signature,
    expression_of,
    missing_argument,
)
from rlike.runtime.cycles import may_hide_a_cycle, suspect
from rlike.runtime.session import MAX_DEPTH, TOO_DEEP, Session, current
from rlike.runtime.signals import Return
from rlike.values import (
    MISSING,
    NO_ATTRIBUTES,
    Call,
    Environment,
    Function,
    List,
    Promise,
    RError,
    Span,
    Symbol,
    Value,
)
from rlike.values.environment import Raw, Runner
from rlike.values.language import ArgumentNames
from rlike.values.vectors import unbox


class Dispatch(NamedTuple):
    """How an S3 method came to be called, which is what `NextMethod` needs to go on."""

    generic: str
    method: str
    remaining: Sequence[str]
    group: str | None = None


class Invocable(Function):
    """A function that can be called. This is the one calling convention in the evaluator."""

    __slots__ = ()

    @property
    def signature(self) -> Signature:
        raise NotImplementedError

    @property
    def formals(self) -> List:
        return self.signature.formals

    def invoke(
        self,
        args: Sequence[Argument],
        names: ArgumentNames,
        call: Call | None,
        caller: Environment,
        dispatch: Dispatch | None = None,
    ) -> Raw:
        """`call` is None when Python calls, and is then made up only if somebody asks for it."""
        raise NotImplementedError


class Frame(Environment):
    """The environment of one call to a closure."""

    __slots__ = ("arg_names", "args", "caller", "dispatch", "function", "on_exit", "written_call")

    def __init__(
        self,
        function: Closure,
        args: Sequence[Argument],
        names: ArgumentNames,
        call: Call | None,
        caller: Environment,
        dispatch: Dispatch | None,
    ) -> None:
        self.vars = {}
        self.parent = function.env
        self.name = None
        self.attrs = NO_ATTRIBUTES
        self.function = function
        self.args = args
        self.arg_names = names
        self.written_call = call
        self.caller = caller
        self.dispatch = dispatch
        self.on_exit: tuple[Runner, ...] = ()

    @property
    def call(self) -> Call:
        call = self.written_call or Call("FUN", map(expression_of, self.args), self.arg_names)
        if self.dispatch is None:
            return call
        return Call(self.dispatch.method, call.args, call.names, call.span)


_Fallback = Callable[[Environment, Sequence[Argument]], Argument]
"""How to stand in for an argument that a call leaves out."""

_UNSUPPLIED = Environment(None)
"""Stands as the environment of a promise that no caller made."""


def is_missing(name: str, env: Environment, *, or_defaulted: bool = True) -> bool:
    """As `missing(name)`, which follows an argument back through the calls that passed it on."""
    held = env.vars.get(name)
    if isinstance(held, PackedDots):
        return len(held) == 0
    if not isinstance(held, Promise):
        return False
    if held.env is env or held.env is _UNSUPPLIED:
        return or_defaulted or held.expr is MISSING
    passed = held.expr
    return isinstance(passed, Symbol) and is_missing(passed.name, held.env, or_defaulted=False)


def is_absent(arg: object) -> bool:
    """Whether the argument is empty, or passes on one that its own caller left out."""
    if type(arg) is not Promise:
        return arg is MISSING
    expr = arg.expr
    return (
        arg.result is None
        and type(expr) is Symbol
        and is_missing(expr.name, arg.env, or_defaulted=False)
    )


class Definition:
    """A `function` expression: all that the closures made from it have in common."""

    def __init__(self, formals: List, body: Value, span: Span | None) -> None:
        self.signature = Signature(formals)
        self.body = body
        self.span = span
        self.run: Runner = self._compile_and_run
        self._fallbacks = list(map(_fallback, self.signature.names, self.signature.defaults))
        self._plans: dict[ArgumentNames, list[tuple[str, int, _Fallback]]] = {}

    def _compile_and_run(self, frame: Environment) -> Raw:
        from rlike.runtime.compiler import compile_body  # the compiler makes closures in turn

        self.run = compile_body(self.body, self.signature.names)
        return self.run(frame)

    def bind(self, frame: Environment, args: Sequence[Argument], names: ArgumentNames) -> None:
        bound, plan = frame.vars, self._plans.get(names)
        if plan is None:
            plan = self._plan(args, names)
        for name, slot, fallback in plan:
            arg = MISSING if slot == ABSENT else args[slot]
            bound[name] = fallback(frame, args) if arg is MISSING else arg

    def _plan(
        self, args: Sequence[Argument], names: ArgumentNames
    ) -> list[tuple[str, int, _Fallback]]:
        """Each formal with its argument's position, for all calls that have these names."""
        slots, extra, extra_names = self.signature.match(args, names)

        def pack(_: Environment, args: Sequence[Argument]) -> PackedDots:
            return PackedDots([args[i] for i in extra], extra_names)

        formals = zip(self.signature.names, slots, self._fallbacks, strict=True)
        plan = [(name, slot, pack if name == DOTS else other) for name, slot, other in formals]
        if self.signature.remembers(names):
            self._plans[names] = plan
        return plan


def _fallback(name: str, default: Value) -> _Fallback:
    if isinstance(default, Symbol | Call) and default is not MISSING:
        from rlike.runtime.evaluation import runner

        run = runner(default)
        return lambda frame, _: Promise(default, frame, run)

    def complain(_: Environment) -> Raw:
        error = missing_argument(name)
        error.call, error.r_class = current().frame_call, "evalError"
        raise error

    # One promise serves every call, and ties no frame into a reference cycle.
    shared = Promise(default, _UNSUPPLIED, complain)
    shared.result = None if default is MISSING else unbox(default)
    return lambda frame, _: shared


class Closure(Invocable):
    __slots__ = ("definition",)

    def __init__(self, definition: Definition, env: Environment) -> None:
        self.definition = definition
        self.env = env
        self.attrs = NO_ATTRIBUTES

    @classmethod
    def of(cls, formals: List, body: Value, env: Environment) -> Closure:
        return cls(Definition(formals, body, None), env)

    @property
    def signature(self) -> Signature:
        return self.definition.signature

    @property
    def body(self) -> Value:
        return self.definition.body

    @property
    def span(self) -> Span | None:
        return self.definition.span

    def invoke(
        self,
        args: Sequence[Argument],
        names: ArgumentNames,
        call: Call | None,
        caller: Environment,
        dispatch: Dispatch | None = None,
    ) -> Raw:
        session = current()
        frame = Frame(self, args, names, call, caller, dispatch)
        session.frames.append(frame)
        session.depth += 1
        try:
            if session.depth > MAX_DEPTH:
                raise RError(TOO_DEEP, hint="A function keeps calling itself. When does it stop?")
            self.definition.bind(frame, args, names)
            if dispatch is not None:
                frame.vars[".Generic"] = dispatch.generic
            return self.definition.run(frame)
        except Return as jump:
            if jump.env is not frame:
                raise
            return jump.value
        except RError as error:
            if error.condition is None or error.span is None:
                session.report(error, frame.call)
            raise
        finally:
            try:
                if frame.on_exit and (returned := _run_on_exit(session, frame)) is not None:
                    return returned  # noqa: B012 - return() in on.exit() overrides even an error
            finally:
                session.depth -= 1
                session.frames.pop()
                if getrefcount(frame) > _UNCAPTURED and may_hide_a_cycle(frame):
                    suspect(frame, session.globals)


def _references_to_a_local() -> int:
    local = object()
    return getrefcount(local)


_UNCAPTURED = _references_to_a_local()


def _run_on_exit(session: Session, frame: Frame) -> Raw | None:
    """Gives what that code returns, if it calls `return`."""
    visible, returned = session.visible, None
    for run in frame.on_exit:
        try:
            run(frame)
        except Return as jump:
            if jump.env is not frame:
                raise
            visible, returned = session.visible, jump.value
    session.visible = visible
    return returned
