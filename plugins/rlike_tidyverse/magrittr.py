"""magrittr's pipes."""

from __future__ import annotations

from rlike.plugin.api import (
    Call,
    Environment,
    Invisible,
    Promise,
    RError,
    Symbol,
    Value,
    as_evaluated,
    as_list,
    builtin,
    call,
    evaluate,
    is_dot,
    rewrite,
)
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.quoting import column_name, lambda_of

R_PACKAGE = "magrittr"

_DOT = Symbol(".")
_PIPERS = ("magrittr", "dplyr", "tidyr", "tibble", "stringr", "purrr", "forcats")


def _step(rhs: Value) -> Call:
    """The right side with `.` as its first argument, unless it already has a place for it."""
    if not isinstance(rhs, Symbol | Call):
        raise RError("attempt to apply non-function", hint="After %>% comes a function's call.")
    if isinstance(rhs, Symbol) or rhs.name in ("(", "::"):
        return Call(rhs, [_DOT], span=rhs.span)
    if rhs.name == "function":
        raise RError("Anonymous functions must be parenthesized.")
    if rhs.name == "{" or any(map(is_dot, rhs.args)):
        return rhs
    if "piped" not in rhs.compiled:
        rhs.compiled["piped"] = Call(rhs.function, [_DOT, *rhs.args], [None, *rhs.names], rhs.span)
    step: Call = rhs.compiled["piped"]
    return step


def _piped(lhs: Promise, rhs: Promise) -> Value:
    scope = Environment(rhs.env)
    scope.vars["."] = lhs
    return evaluate(_step(rhs.expr), scope)


def _start(chain: Value) -> Value:
    while isinstance(chain, Call) and chain.name == "%>%":
        chain = chain.args[0]
    return chain


@exported_by(_PIPERS, "`%>%`(lhs, rhs)")
def pipe(lhs: Promise, rhs: Promise) -> Value | Invisible:
    """Pass a value to a function as its first argument, or wherever a dot stands.

    Example:
        mtcars %>% filter(cyl == 4) %>% lm(mpg ~ wt, data = .)
    """
    first = _start(lhs.expr)
    if is_dot(first):  # `. %>% f` is a function
        steps = rewrite(lhs.expr, lambda node: Symbol(".x") if node is first else None)
        return lambda_of(Call("%>%", [steps, rhs.expr]), lhs.env)
    if isinstance(first, Call) and first.name == "%<>%":
        return _assigned(first, Call("%>%", [lhs.expr, rhs.expr]), lhs.env)
    lhs.force()
    return as_evaluated(_piped(lhs, rhs))


def _assigned(first: Call, chain: Call, env: Environment) -> Invisible:
    """`x %<>% f %>% g` assigns the result of the whole chain."""
    plain = rewrite(chain, lambda node: Call("%>%", first.args) if node is first else None)
    return Invisible(evaluate(Call("<-", [first.args[0], plain]), env))


@builtin("`%<>%`(lhs, rhs)")
def assignment_pipe(lhs: Promise, rhs: Promise) -> Invisible:
    """Pipe a variable through a function, and store the result back in it."""
    step = Call("%<>%", [lhs.expr, rhs.expr])
    return _assigned(step, step, lhs.env)


@builtin("`%T>%`(lhs, rhs)")
def tee_pipe(lhs: Promise, rhs: Promise) -> Value:
    """Pipe a value into a function, such as print, and pass on the value itself.

    Example:
        x <- c(4, 9)
        x %<>% sqrt()
        x %T>% print() %>% sum()
        mtcars %$% cor(mpg, wt)
    """
    _piped(lhs, rhs)
    return lhs.value()


@builtin("`%$%`(lhs, rhs)")
def exposition_pipe(lhs: Value, rhs: Promise) -> Value | Invisible:
    """Run code in which a data frame's columns can be used by name."""
    return as_evaluated(evaluate(rhs.expr, Environment.from_list(as_list(lhs), rhs.env)))


def _declare_alias(name: str, target: str, sample: str) -> None:
    doc = f"`{target}` under a name that reads well in a pipe.\n\nExample:\n    {name}({sample})"

    @builtin(f"{name}(x, value)", doc=doc)
    def alias(x: Value, value: Value) -> Value:
        return call(target, x, value)


for _name, _target in {"add": "+", "subtract": "-", "multiply_by": "*", "divide_by": "/"}.items():
    _declare_alias(_name, _target, "6, 2")
_declare_alias("set_colnames", "colnames<-", 'diag(2), c("a", "b")')
_declare_alias("set_rownames", "rownames<-", 'diag(2), c("a", "b")')


@builtin("use_series(x, name)")
def use_series(x: Value, name: Promise) -> Value:
    """`$` under a name that reads well in a pipe.

    Example:
        women %>% use_series(height)
    """
    return evaluate(Call("$", [x, Symbol(column_name(name))]), name.env)
