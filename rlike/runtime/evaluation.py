"""Evaluating expressions and calling functions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rlike.runtime.arguments import DOTS, Argument
from rlike.runtime.closures import Invocable
from rlike.runtime.lookup import dots_in, find_function, load, nearest, package_function
from rlike.runtime.session import current
from rlike.values import (
    MISSING,
    Call,
    Character,
    Environment,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    box,
)
from rlike.values.environment import Raw, Runner, as_raw
from rlike.values.language import ArgumentNames, name_of, span_of
from rlike.values.vectors import unbox


def evaluate(expr: Value, env: Environment) -> Value:
    current().visible = True
    return box(runner(expr)(env))


def runner(expr: Value) -> Runner:
    """The Python function that evaluates an expression. A call makes its own once."""
    if isinstance(expr, Call):
        run: Runner | None = expr.compiled.get("expression")
        if run is None:
            from rlike.runtime.compiler import compile_expression  # which calls back to here

            run = expr.compiled["expression"] = compile_expression(expr)
        return run
    if isinstance(expr, Symbol) and expr is not MISSING:
        return _variable_runner(expr)
    constant = unbox(expr)
    return lambda _: constant


def _variable_runner(symbol: Symbol) -> Runner:
    name = symbol.name

    def run(env: Environment) -> Raw:
        found: Raw | Promise | None = env.vars.get(name)
        if found is None:
            return load(env, symbol)
        return found.force() if isinstance(found, Promise) else found

    return run


def deferred(expr: Value) -> Runner:
    """As `runner`, but it compiles nothing unless it runs: most formulas and branches never do."""
    if not isinstance(expr, Call):
        return runner(expr)
    return expr.compiled.get("expression") or (lambda env: runner(expr)(env))


class _Recipe:
    """One argument as written. It is compiled when it is first evaluated, if it ever is."""

    __slots__ = ("constant", "expr", "run")

    def __init__(self, expr: Value) -> None:
        self.expr = expr
        is_code = isinstance(expr, Symbol | Call) and expr is not MISSING
        self.constant = None if is_code else unbox(expr)
        self.run: Runner = self._compile_and_run

    def _compile_and_run(self, env: Environment) -> Raw:
        self.run = runner(self.expr)
        return self.run(env)


class ArgumentList:
    """The arguments that a call writes, ready to become promises."""

    __slots__ = ("has_dots", "names", "recipes")

    def __init__(self, args: Sequence[Value], names: ArgumentNames) -> None:
        self.names = names
        self.has_dots = any(map(is_dots, args))
        self.recipes = list(map(_Recipe, args))

    def promise(self, env: Environment) -> tuple[list[Argument], ArgumentNames]:
        args: list[Argument] = []
        for recipe in self.recipes:
            constant = recipe.constant
            args.append(Promise(recipe.expr, env, recipe.run) if constant is None else constant)
        return self._with_dots(args, env) if self.has_dots else (args, self.names)

    def _with_dots(
        self, own: list[Argument], env: Environment
    ) -> tuple[list[Argument], ArgumentNames]:
        dots = dots_in(env)
        if dots is None:
            raise RError("'...' used in an incorrect context")
        args: list[Argument] = []
        names: list[str | None] = []
        for recipe, arg, name in zip(self.recipes, own, self.names, strict=True):
            args += dots.args if is_dots(recipe.expr) else [arg]
            names += dots.names if is_dots(recipe.expr) else [name]
        return args, tuple(names)


def is_dots(node: Value) -> bool:
    return isinstance(node, Symbol) and node.name == DOTS


def as_promised(code: Sequence[Value], operands: Sequence[Raw]) -> list[Argument]:
    """Arguments that were evaluated early, each still showing the code that gave it."""
    return [
        operand if operand is MISSING else Promise.kept(expr, operand)
        for expr, operand in zip(code, operands, strict=True)
    ]


def call_site(call: Call) -> Runner:
    """The runner for an ordinary call: find the function, and hand it promises."""
    arguments, name = ArgumentList(call.args, call.names), name_of(call.function)

    def run(env: Environment) -> Raw:
        try:
            function = nearest(name, env)
            if not isinstance(function, Invocable):
                function = function_of(call, env)
            args, names = arguments.promise(env)
        except RError as error:
            current().report(error, call)
            raise
        return function.invoke(args, names, call, env)

    return run


def function_of(call: Call, env: Environment) -> Invocable:
    """What a call calls."""
    if (name := name_of(call.function)) is not None:
        return find_function(Symbol(name, span_of(call.function)), env)
    function = runner(call.function)(env)
    if not isinstance(function, Invocable):
        hint = "What stands before the ( is not a function. To multiply, write *."
        raise RError("attempt to apply non-function", hint=hint)
    return function


class Dots(NamedTuple):
    """The values that fell into a built-in's `...`."""

    values: list[Value]
    names: ArgumentNames

    def items(self) -> Iterable[tuple[str | None, Value]]:
        return zip(self.names, self.values, strict=True)

    def get(self, name: str) -> Value | None:
        return self.values[self.names.index(name)] if name in self.names else None

    def to_list(self) -> List:
        if not any(self.names):
            return List(self.values)
        return List(self.values, {"names": Character([name or "" for name in self.names])})


class LazyDots(NamedTuple):
    """The arguments that fell into a built-in's `...`, not yet evaluated."""

    promises: list[Promise]
    names: ArgumentNames

    def items(self) -> Iterable[tuple[str | None, Promise]]:
        return zip(self.names, self.promises, strict=True)

    def force(self) -> Dots:
        return Dots([promise.value() for promise in self.promises], self.names)


def call(function: Value | str, /, *args: object, **named: object) -> Value:
    """Call an R function from Python, with S3 dispatch if it is generic.

    A name means the package's function, whatever the user has defined. Arguments are values,
    Python scalars, promises, or dots to splice in. Write `na_rm=` for `na.rm =`.
    """
    session = current()
    if isinstance(function, str):
        function = package_function(function)
    if not isinstance(function, Invocable):
        raise RError("attempt to apply non-function")
    passed: list[Argument] = []
    names: list[str | None] = []
    for arg in args:
        if isinstance(arg, Dots | LazyDots):
            passed += map(_as_argument, arg[0])
            names += arg.names
        else:
            passed.append(_as_argument(arg))
            names.append(None)
    for name, arg in named.items():
        passed.append(_as_argument(arg))
        names.append(name.rstrip("_").replace("_", "."))
    return box(function.invoke(passed, tuple(names), None, session.env))


def _as_argument(arg: object) -> Argument:
    return arg if isinstance(arg, Promise) else as_raw(arg)
