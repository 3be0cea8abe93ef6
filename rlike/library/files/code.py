"""R code in files and strings: parsing it, running it, and writing values as code."""

from __future__ import annotations

from rlike.library.files.connections import connection_for, file_argument, write_text
from rlike.runtime import Context, Invisible, as_evaluated, builtin, current, evaluate, write
from rlike.runtime.toplevel import show
from rlike.syntax import ParseError, clean, parse
from rlike.values import (
    NULL,
    Call,
    Character,
    Environment,
    Expression,
    List,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    as_character,
    as_logical,
)
from rlike.values.deparse import backquote, deparse

_USUAL_CONTROL = 'c("keepNA", "keepInteger", "niceNames", "showAttributes")'


def _expressions(text: str, name: str | None) -> list[Value]:
    try:
        return [statement.expr for statement in parse(text, name)]
    except ParseError as error:
        place = error.span if name else None  # a string's place would hide the call that failed
        raise RError(_located(error, name or "<text>"), hint=error.hint, span=place) from None


def _located(error: ParseError, name: str) -> str:
    """R's wording for a syntax error that is not at the prompt."""
    text = error.span.source.text
    lines = (text.removesuffix("\n") if error.incomplete else text[: error.span.end]).split("\n")
    row, column = (len(lines) + 1, 0) if error.incomplete else (len(lines), len(lines[-1]))
    shown = [f"{number}: {line}" for number, line in enumerate(lines, 1)][-2:]
    caret = "^".rjust(len(f"{len(lines)}: ") + column + (len(shown) == 1))
    return "\n".join([f"{name}:{row}:{column}: {error.problem}", *shown, caret])


def _expressions_in(file: Value, encoding: str = "") -> list[Value]:
    connection = connection_for(file, encoding)
    return _expressions(clean(connection.reader().read().decode()), connection.description)


@builtin(
    'parse(file = "", n = NULL, text = NULL, prompt = "?", keep.source = FALSE, srcfile,'
    ' encoding = "unknown")',
    ignore=["prompt", "keep.source", "srcfile", "encoding"],
)
def parse_code(context: Context, file: Value, n: int | None, text: Character | None) -> Expression:
    """Turn text into code that eval can run.

    Example:
        eval(parse(text = "1 + 2"))
    """
    if text is not None or context.supplied("text"):
        found = str2expression(text or Character([])).tolist()
    else:
        found = _expressions_in(file)
    return Expression(found if n is None or n < 0 else found[:n])


@builtin("str2expression(text)")
def str2expression(text: Value) -> Expression:
    """As parse(text = )."""
    if not isinstance(text, Character):
        raise RError("argument must be character")
    return Expression(_expressions("\n".join(text.spelled()), None))


@builtin(
    "source(file, local = FALSE, echo = FALSE, print.eval = echo, exprs, spaced = TRUE,"
    ' verbose = FALSE, prompt.echo = "> ", max.deparse.length = 150, width.cutoff = 60L,'
    ' chdir = FALSE, encoding = "", continue.echo = "+ ", keep.source = FALSE)',
    ignore=["keep.source"],
)
def source(
    context: Context,
    file: Promise,
    local: Value,
    echo: bool,
    print_eval: bool,
    spaced: bool,
    prompt_echo: str,
    continue_echo: str,
    max_deparse_length: float,
    width_cutoff: int,
    encoding: str,
) -> Invisible:
    """Run a script. It shows only what it prints, unless echo = TRUE."""
    session, result = current(), None
    if not isinstance(local, Environment):
        local = context.env if as_logical(local).tolist() == [True] else session.globals
    for expr in _expressions_in(file_argument(file), encoding):
        if echo:
            # R lays the code out inside `expression()`, which shortens its first line.
            lines = deparse(Expression([expr]), width_cutoff)
            code = f"\n{continue_echo}".join(lines)[len("expression(") : -1]
            write("\n" * spaced + _truncated(prompt_echo + code, max_deparse_length) + "\n")
        value = evaluate(expr, local)
        result = List.named({"value": value, "visible": session.visible})
        if print_eval and session.visible:
            show(value)
    return Invisible(result)


def _truncated(code: str, limit: float) -> str:
    if len(code) <= limit:
        return code
    kept = code[: int(limit)]
    return kept + (' ..."' if kept.count('"') % 2 else "") + " .... [TRUNCATED] "


def _as_code(value: Value, control: list[str] | None) -> str:
    chosen = set(control or ())
    if lacking := chosen & {"exact", "hexNumeric", "S_compatible"}:
        raise Unsupported(f"rlike does not support control = '{lacking.pop()}'")
    if chosen & {"all", "quoteExpressions"} and _needs_quoting(value):
        value = Call("quote", [value])
    lines = deparse(
        value,
        backtick=True,
        attributes=bool(chosen & {"all", "showAttributes"}),
        typed=bool(chosen & {"all", "keepInteger"}),
        names=bool(chosen & {"all", "niceNames", "showAttributes"}),
        digits=17 if chosen & {"all", "digits17"} else 15,
    )
    return "".join(f"{line}\n" for line in lines)


def _needs_quoting(value: Value) -> bool:
    return isinstance(value, Symbol | Call) and not value.inherits("formula")


@builtin(f'dput(x, file = "", control = {_USUAL_CONTROL})')
def dput(x: Value, file: Value, control: list[str] | None) -> Invisible:
    """Write the R code that would make a value."""
    write_text(_as_code(x, control), file, append=False)
    return Invisible(x)


@builtin("dget(file, keep.source = FALSE)", ignore=["keep.source"])
def dget(file: Value) -> object:
    """Read back a value that dput wrote."""
    scope = Environment(current().globals)
    values = [evaluate(expr, scope) for expr in _expressions_in(file)]
    return as_evaluated(values[-1] if values else NULL)


@builtin(
    'dump(list, file = "dumpdata.R", append = FALSE, control = "all", envir = parent.frame(),'
    " evaluate = TRUE)"
)
def dump(
    list_: Value, file: Value, append: bool, control: list[str] | None, envir: Environment
) -> Invisible:
    """Write a script that would make the named objects again."""
    names = as_character(list_).spelled()
    found = {name: value for name in names if (value := envir.lookup(name)) is not None}
    if found:
        code = (f"{backquote(name)} <-\n{_as_code(x, control)}" for name, x in found.items())
        write_text("".join(code), file, append)
    return Invisible(Character(list(found)))
