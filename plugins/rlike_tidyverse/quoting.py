"""Arguments as code: `{{ x }}`, `!!x`, `name := value`, and `~ .x + 1` as a function."""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from rlike.plugin.api import (
    MISSING,
    NULL,
    Call,
    Character,
    Environment,
    Function,
    LazyDots,
    List,
    Promise,
    RError,
    Splice,
    Symbol,
    Value,
    as_character,
    as_function,
    as_list,
    call,
    current,
    deparse_line,
    evaluate,
    is_call_to,
    name_of,
    parse_expression,
    rewrite,
    walk,
)
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.vectors import described

_PACKAGES = ("rlang", "dplyr")
_INFIX = ("+", "-", "*", "/", "==", "!=", "<", ">", "<=", ">=", "%in%", ":")


class Quoted(NamedTuple):
    """An argument's code, where it was written, and the name that it was given."""

    expr: Value
    env: Environment
    name: str | None = None

    @property
    def label(self) -> str:
        """The name of the column that it makes."""
        return self.name or label_of(self.expr)

    def value(self) -> Value:
        return evaluate(self.expr, self.env)


def is_pronoun(expr: Call) -> bool:
    """`.data$x` or `.data[["x"]]`."""
    return expr.name in ("$", "[[") and len(expr.args) == 2 and name_of(expr.args[0]) == ".data"


def label_of(expr: Value) -> str:
    if isinstance(expr, Call) and is_pronoun(expr):
        return name_of(expr.args[1]) or deparse_line(expr)
    return expr.name if isinstance(expr, Symbol) else deparse_line(expr)


def quoted(promise: Promise, name: str | None = None) -> Quoted:
    expr, env = promise.expr, promise.env
    if env.parent is None:  # a constant, or a value that Python passed
        return Quoted(expr if promise.result is None else promise.value(), _globals(), name)
    if isinstance(expr, Call) and expr.name == ":=":
        name, expr = _injected_name(expr.args[0], env), expr.args[1]
    if (passed := _embraced(expr, env)) is not None:
        return quoted(passed, name)
    if not any(is_call_to(node, "!", "{", "[[") for node in walk(expr)):
        return Quoted(expr, env, name)
    return Quoted(rewrite(expr, lambda node: _injected(node, env)), _with_callers(expr, env), name)


def _with_callers(expr: Value, env: Environment) -> Environment:
    """A scope that also has the variables which each `{{ x }}` uses where it was written."""
    passed = [quoted(found) for node in walk(expr) if (found := _embraced(node, env))]
    if not passed:
        return env
    scope = Environment(env)
    own = variables_in(rewrite(expr, lambda node: NULL if _embraced(node, env) else None))
    for code in passed:
        for variable in variables_in(code.expr) - own - {"..."}:
            owner, symbol = code.env.owner(variable), Symbol(variable)
            if owner is not None and owner is not env.owner(variable):
                scope.vars[variable] = Promise(symbol, owner, partial(evaluate, symbol))
    return scope


def variables_in(expr: Value) -> set[str]:
    return {node.name for node in walk(expr) if isinstance(node, Symbol)}


def _globals() -> Environment:
    return current().globals


def optional(promise: Promise | None) -> Quoted | None:
    """An argument whose default is NULL."""
    found = None if promise is None else quoted(promise)
    return None if found is None or found.expr is NULL or found.expr is MISSING else found


def quoted_dots(dots: LazyDots) -> list[Quoted]:
    found: list[Quoted] = []
    for name, promise in dots.items():
        if spliced := _spliced(promise.expr, promise.env):
            found += [Quoted(x, promise.env, tag) for x, tag in zip(*spliced, strict=True)]
        elif promise.expr is not MISSING:
            found.append(quoted(promise, name))
    return found


def _negated(node: Value | None) -> Value | None:
    return node.args[0] if isinstance(node, Call) and node.name == "!" else None


def _spliced(node: Value, env: Environment) -> Splice | None:
    inner = _negated(_negated(_negated(node)))
    if inner is None:
        return None
    items = as_list(evaluate(inner, env))
    return Splice(items.tolist(), tuple(name or None for name, _ in items.items()))


def _embraced(node: Value, env: Environment) -> Promise | None:
    """The caller's argument that `{{ x }}` stands for."""
    for _ in range(2):
        if not isinstance(node, Call) or node.name != "{" or len(node.args) != 1:
            return None
        node = node.args[0]
    if not isinstance(node, Symbol) or (owner := env.owner(node.name)) is None:
        return None
    held = owner.vars[node.name]
    return held if isinstance(held, Promise) else Promise.kept(evaluate(node, env), held)


def _injected(node: Value, env: Environment) -> Value | Splice | None:
    if (passed := _embraced(node, env)) is not None:
        return quoted(passed).expr
    if spliced := _spliced(node, env):
        return spliced
    if (inner := _negated(_negated(node))) is not None:
        return _unquoted(inner, env)
    if isinstance(node, Call) and node.name == "[[" and is_pronoun(node):
        pronoun, key = node.args
        if isinstance(key, Symbol) and env.owner(key.name):
            return node.with_args([pronoun, evaluate(key, env)])
    return None


def _unquoted(node: Value, env: Environment) -> Value:
    """R parses `!!x > 3` as `!!(x > 3)`, but only the `x` is meant."""
    if isinstance(node, Call) and node.name in _INFIX and len(node.args) == 2:
        right = rewrite(node.args[1], lambda part: _injected(part, env))
        return node.with_args([_unquoted(node.args[0], env), right])
    return evaluate(node, env)


def _injected_name(node: Value, env: Environment) -> str:
    def argument(found: re.Match[str]) -> str:
        passed = _embraced(parse_expression(found[0]), env)
        return quoted(passed).label if passed else found[0]

    if isinstance(node, Character):
        return str(interpolated(re.sub(r"\{\{.*?\}\}", argument, node.data[0]), env).data[0])
    node = rewrite(node, lambda part: _injected(part, env))
    return name_of(node) or label_of(node)


def interpolated(template: str, env: Environment) -> Character:
    """The text with each `{code}` replaced by its value. Doubled braces stand for themselves."""

    def filled(field: str) -> Value | str:
        return field[0] if field in ("{{", "}}") else evaluate(parse_expression(field), env)

    pieces = re.split(r"(\{\{|\}\}|\{[^{}]*\})", template)
    parts = [filled(piece) if i % 2 else piece for i, piece in enumerate(pieces)]
    return as_character(call("paste0", *parts, recycle0=True))


def formula_environment(formula: Value) -> Environment:
    env = formula.attr(".Environment")
    return env if isinstance(env, Environment) else _globals()


def lambda_of(body: Value, env: Environment) -> Function:
    """The function that `~ body` stands for."""
    cache = body.compiled if isinstance(body, Call) else {}
    if "lambda" not in cache:
        cache["lambda"] = Call("function", [_formals_for(body), body])
    return as_function(evaluate(cache["lambda"], env), env)


def _formals_for(body: Value) -> List:
    """Only those that the body needs, since each one slows every call."""
    first, used = Symbol("..1"), variables_in(body)
    if uses_dots(body):
        return List.named({"...": MISSING, ".x": first, ".y": Symbol("..2"), ".": first})
    second = {".y": MISSING} if ".y" in used else {}
    alias = {".": Symbol(".x")} if "." in used else {}
    return List.named({".x": MISSING, **second, "...": MISSING, **alias})


def uses_dots(body: Value) -> bool:
    return any(name.startswith("..") for name in variables_in(body))


def as_mapper(value: Value) -> Function:
    """A function, given itself, its name or a formula."""
    if isinstance(value, Call) and value.name == "~":
        return lambda_of(value.args[-1], formula_environment(value))
    if not isinstance(value, Function | Character):
        raise RError(
            f"Can't convert {described(value)} to a function.",
            hint="Name a function without calling it, as in mean, or write ~ mean(.x).",
        )
    return as_function(value, _globals())


def column_name(promise: Promise) -> str:
    """A new column's name, which may be written with or without quotes."""
    found = quoted(promise)
    name = name_of(found.expr) or name_of(found.value())
    if not name:
        raise RError(f"Can't convert `{found.label}` to a column's name.")
    return name


@exported_by(_PACKAGES, "sym(x)")
def sym(x: str) -> Symbol:
    """Turn text into a column's name, to be put into a verb with !!.

    Example:
        summarise(mtcars, mean(!!sym("mpg")), .by = c(!!!syms("cyl")))
        average <- function(d, x) summarise(d, mean(!!enquo(x)), max(!!ensym(x)))
        summarise(mtcars, !!quo(min(wt)), !!expr(max(wt)))
    """
    return Symbol(x)


@exported_by(_PACKAGES, "syms(x)")
def syms(x: list[str]) -> List:
    """Turn several strings into columns' names, to be put into a verb with !!!."""
    return List([Symbol(name) for name in x])


@exported_by(_PACKAGES, "enquo(arg)", "ensym(arg)")
def enquo(arg: Promise) -> Value:
    """The code that a function's caller wrote for an argument, to be put into a verb with !!."""
    return quoted(Promise(Call.of("{", Call.of("{", arg.expr)), arg.env, arg.run)).expr


@exported_by(_PACKAGES, "quo(expr)", "expr(expr)")
def quo(expr: Promise) -> Value:
    """Keep code unevaluated, to be put into a verb with !!."""
    return quoted(expr).expr
