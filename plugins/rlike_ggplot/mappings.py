"""`aes()`, and working out its expressions among a table's columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rlike.plugin.api import (
    MISSING,
    NULL,
    Atomic,
    Call,
    Character,
    Context,
    Dots,
    Environment,
    Invisible,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    builtin,
    call,
    closest,
    deparse_line,
    evaluate,
    free_names,
    is_call_to,
    make_formula,
    name_of,
    parse_expression,
    rewrite,
    walk,
    write_lines,
)
from rlike_ggplot.parts import standard_name

COMPUTED = frozenset(
    "count density ncount ndensity prop scaled n ecdf width x y ymin ymax se level".split()
)
"""The variables that statistics compute, for `after_stat(density)` or `..density..`."""
_DOTTED = {f"..{name}..": name for name in COMPUTED}
_AFTER_STAT = ("after_stat", "stat")
_COLUMNS_LISTED = 12


@builtin("aes(x, y, ...)")
def aes(x: Promise | None, y: Promise | None, dots: LazyDots) -> List:
    """Say which columns set a plot's x, y, colour, fill, size, shape, label or group.

    A fixed value goes outside aes(), as in geom_point(colour = "blue").

    Example:
        ggplot(mtcars, aes(wt, mpg, colour = factor(cyl))) + geom_point()
    """
    given = [("x", x), ("y", y), *dots.items()]
    return make_mapping((name, captured(promise)) for name, promise in given if promise)


@builtin("aes_string(x, y, ...)", "aes_(x, y, ...)")
def aes_string(x: Value | None, y: Value | None, dots: Dots, context: Context) -> List:
    """As aes(), with the columns' names in strings.

    Example:
        column <- "hp"
        ggplot(mtcars, aes_string(column, "mpg")) + geom_point()
        aes_(as.name(column), quote(mpg))
    """
    given = [("x", x), ("y", y), *dots.items()]
    return make_mapping((name, quoted(value, context.env)) for name, value in given if value)


@builtin("vars(...)")
def variables(dots: LazyDots) -> List:
    """Name the columns that split a plot into panels: facet_wrap(vars(cyl))."""
    return List([captured(promise) for promise in dots.promises])


@builtin("print.uneval(x, ...)")
def print_mapping(x: List) -> Invisible:
    """Show what aes() recorded."""
    width = max(map(len, x.names or []), default=0) + 2
    lines = [f"* {f'`{name}`':{width}} -> {_shown(code_of(value))}" for name, value in x.items()]
    write_lines(["Aesthetic mapping: ", *(lines or ["<empty>"])])
    return Invisible(x)


def _shown(code: Value) -> str:
    return f"`{deparse_line(code)}`" if isinstance(code, Call | Symbol) else deparse_line(code)


def make_mapping(formulas: Iterable[tuple[str | None, Value]]) -> List:
    named = {standard_name(name): formula for name, formula in formulas if name}
    return List.named(named).with_class("uneval")


def captured(promise: Promise) -> Call:
    """An argument as a formula, with `{{ column }}` and `!!name` filled in."""
    return make_formula(None, call("quo", promise), promise.env)


def quoted(value: Value, env: Environment) -> Value:
    """Code, or its text, as a formula."""
    if value.inherits("formula"):
        return value
    is_code = isinstance(value, Character) and len(value) == 1
    return make_formula(None, parse_expression(name_of(value) or "NA") if is_code else value, env)


def code_of(formula: Value) -> Value:
    return formula.args[-1] if isinstance(formula, Call) else formula


def is_computed(formula: Value) -> bool:
    return any(
        is_call_to(node, *_AFTER_STAT) or isinstance(node, Symbol) and node.name in _DOTTED
        for node in walk(code_of(formula))
    )


def _plain(node: Value) -> Value | None:
    """For `rewrite`: computed variables by their bare names."""
    if isinstance(node, Call) and is_call_to(node, *_AFTER_STAT) and node.args:
        return rewrite(node.args[0], _plain)
    return Symbol(_DOTTED[node.name]) if isinstance(node, Symbol) and node.name in _DOTTED else None


def title_of(formula: Value) -> str:
    """The default title of an axis or a legend."""
    code = rewrite(code_of(formula), _plain)
    match code:
        case Call(name="[[" | "$", args=[Symbol(name=".data"), column]):
            return name_of(column) or ""
    return code.name if isinstance(code, Symbol) else deparse_line(code)


def _scope(formula: Value) -> Environment:
    env = formula.attr(".Environment")
    return env if isinstance(env, Environment) else Environment(None)


def column_for(formula: Value, columns: Mapping[str, Value], aesthetic: str) -> Atomic | None:
    """The values of one aesthetic, or None if it is mapped to NULL."""
    code, table = rewrite(code_of(formula), _plain), List.named(columns)
    scope = Environment.from_list(table, _scope(formula))
    scope.set(".data", table)
    try:
        values = NULL if code is MISSING else evaluate(code, scope)
    except RError as error:
        for name in free_names(code):
            if error.message == f"object '{name}' not found":
                error.hint = absence_hint(name, list(columns))
        raise
    if isinstance(values, Atomic):
        return values
    if values is NULL and not isinstance(code, Call):
        return None
    title = title_of(formula)
    raise RError(
        f"`{aesthetic} = {title}` is not a valid data column",
        hint=absence_hint(title.rpartition("$")[2], list(columns)),
    )


def absence_hint(name: str, columns: list[str]) -> str:
    if not columns:
        return f"The plot has no data in which to find '{name}'. Begin with ggplot(data, aes(...))."
    if near := closest(name, columns):
        return f"The plot's data has no column '{name}', but it has '{near}'."
    listing = ", ".join(columns[:_COLUMNS_LISTED]) + ", ..." * (len(columns) > _COLUMNS_LISTED)
    return f"The plot's data has no column '{name}'. It has: {listing}"
