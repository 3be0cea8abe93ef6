"""Computing on the language: quoting, substituting, parsing and evaluating code."""

from __future__ import annotations

from rlike.library.base.language.functions import parent_frame
from rlike.runtime import (
    Context,
    Dots,
    Invisible,
    LazyDots,
    as_evaluated,
    builtin,
    current,
    evaluate,
)
from rlike.runtime.arguments import PackedDots, expression_of
from rlike.runtime.cycles import suspect
from rlike.runtime.signals import Return
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Environment,
    Expression,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_character,
    as_list,
    box,
    coerce,
)
from rlike.values.deparse import deparse
from rlike.values.language import Splice, rewrite, walk


@builtin("quote(expr)")
def quote(expr: Promise) -> Value:
    """The code itself, not its value."""
    return expr.expr


@builtin("expression(...)")
def expression(dots: LazyDots) -> Expression:
    """A list of unevaluated code."""
    return coerce(alist(dots), Expression)


@builtin("alist(...)")
def alist(dots: LazyDots) -> List:
    """A list of the arguments, unevaluated."""
    return Dots([promise.expr for promise in dots.promises], dots.names).to_list()


@builtin("as.expression(x, ...)")
def as_expression(x: Value) -> Expression:
    """Convert to a list of code."""
    return coerce(x, Expression)


@builtin("substitute(expr, env)")
def substitute(expr: Promise, env: Environment | List | None, context: Context) -> Value:
    """The code, with each variable of the function replaced by what its caller wrote."""
    scope = Environment.from_list(env, None) if isinstance(env, List) else env or context.env
    if scope is current().globals:
        return expr.expr

    def replace(node: Value) -> Value | Splice | None:
        held = scope.vars.get(node.name) if isinstance(node, Symbol) else None
        if isinstance(held, PackedDots):
            return Splice(list(map(expression_of, held.args)), held.names)
        return None if held is None or expression_of(held) is MISSING else expression_of(held)

    return rewrite(expr.expr, replace)


@builtin("bquote(expr, where = parent.frame(), splice = FALSE)")
def bquote(expr: Promise, where: Environment | List, splice: bool) -> Value:
    """The code, with each part written `.(x)` replaced by its value."""
    env = data_environment(where, expr.env)

    def replace(node: Value) -> Value | Splice | None:
        if not isinstance(node, Call) or node.name != "." and not (splice and node.name == ".."):
            return None
        value = evaluate(node.args[0], env)
        if node.name == ".":
            return value
        parts = Call("list", as_list(value).tolist(), as_list(value).names)
        return Splice(parts.args, parts.names)

    return rewrite(expr.expr, replace)


def data_environment(data: Value, enclosure: Environment) -> Environment:
    """Where code runs when the columns of `data` stand for variables."""
    if isinstance(data, Environment):
        return data
    if not isinstance(data, List) and data is not NULL:
        raise RError(f"invalid 'envir' argument of type '{data.type_name}'")
    return Environment.from_list(as_list(data), enclosure)


@builtin("eval(expr, envir = parent.frame(), enclos = parent.frame())")
def eval_(expr: Value, envir: Value, enclos: Environment) -> Value | Invisible:
    """Run quoted code, in an environment or with the columns of a data frame as variables."""
    env = data_environment(envir, enclos)
    value: Value = NULL
    try:
        for statement in expr.tolist() if isinstance(expr, Expression) else [expr]:
            value = evaluate(statement, env)
    except Return as jump:
        if jump.env is not env:
            raise
        value = box(jump.value)
    return as_evaluated(value)


@builtin("evalq(expr, envir = parent.frame(), enclos = parent.frame())")
def evalq(expr: Promise, envir: Value, enclos: Environment) -> Value | Invisible:
    """Run code in another environment."""
    return eval_(expr.expr, envir, enclos)


@builtin("eval.parent(expr, n = 1)")
def eval_parent(expr: Value, n: int, context: Context) -> Value | Invisible:
    """Run quoted code where the running function was called."""
    return eval_(expr, parent_frame(n, context), context.env)


@builtin("local(expr, envir)")
def local(expr: Promise, envir: Value | None, context: Context) -> Value | Invisible:
    """Run code whose variables vanish afterwards."""
    scope = Environment(context.env)
    suspect(scope, current().globals)
    return eval_(expr.expr, envir or scope, context.env)


@builtin("with(data, expr, ...)", generic=True)
def with_(data: Value, expr: Promise, context: Context) -> Value | Invisible:
    """Run code with the columns of a data frame as variables."""
    return eval_(expr.expr, data, context.env)


@builtin("call(name, ...)")
def make_call(name: str, dots: Dots) -> Call:
    """Build a call to the named function."""
    return Call(name, dots.values, dots.names)


@builtin("as.call(x)")
def as_call(x: Value) -> Call:
    """Build a call from a list of the function and its arguments."""
    if not isinstance(x, List | Call):
        raise RError("invalid argument list")
    return Call.from_list(as_list(x))


@builtin("as.name(x)", "as.symbol(x)")
def as_name(x: Value) -> Symbol:
    """A variable's name as code."""
    text = as_character(x).tolist()
    if not text or text[0] == "":
        raise RError("attempt to use zero-length variable name")
    return Symbol(text[0] or "NA")


@builtin("str2lang(s)")
def str2lang(s: str) -> Value:
    """Text as code."""
    return parse_expression(s)


@builtin("deparse(expr, width.cutoff = 60L, backtick, control, nlines = -1L)")
def deparse_(expr: Value, width_cutoff: int, backtick: bool | None, nlines: int) -> Character:
    """Code or a value as lines of text."""
    lines = deparse(expr, width_cutoff, backtick=backtick)
    return Character(lines[:nlines] if nlines > 0 else lines)


@builtin('deparse1(expr, collapse = " ", width.cutoff = 500L, ...)')
def deparse1(expr: Value, collapse: str, width_cutoff: int) -> str:
    """Code or a value as one string."""
    return collapse.join(deparse(expr, width_cutoff))


def _names_in(expr: Value, functions: bool, unique: bool) -> Character:
    roots = expr.tolist() if isinstance(expr, Expression) else [expr]
    nodes = (node for root in roots for node in walk(root, functions=functions))
    names = [node.name for node in nodes if isinstance(node, Symbol) and node.name]
    return Character(list(dict.fromkeys(names)) if unique else names)


@builtin("all.vars(expr, functions = FALSE, max.names = -1L, unique = TRUE)")
def all_vars(expr: Value, functions: bool, unique: bool) -> Character:
    """The variables that code or a formula uses."""
    return _names_in(expr, functions, unique)


@builtin("all.names(expr, functions = TRUE, max.names = -1L, unique = FALSE)")
def all_names(expr: Value, functions: bool, unique: bool) -> Character:
    """Every name in some code, those of functions too."""
    return _names_in(expr, functions, unique)
