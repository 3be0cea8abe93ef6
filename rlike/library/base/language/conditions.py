"""Errors, warnings and messages: raising them and catching them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NoReturn

from rlike.library.base.language.functions import running_frame
from rlike.runtime import (
    Context,
    Dots,
    Invisible,
    LazyDots,
    as_evaluated,
    builtin,
    call,
    current,
    write_lines,
)
from rlike.runtime.conditions import Handler, make_condition
from rlike.runtime.events import Message
from rlike.runtime.session import call_text
from rlike.runtime.signals import Unwind
from rlike.values import (
    NULL,
    Call,
    Character,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    as_character,
    box,
    class_of,
)
from rlike.values.deparse import deparse
from rlike.values.extraction import member

# What R names as the call when an error arises directly inside tryCatch().
_TRY_CATCH = Call(
    "doTryCatch", [Call("return", [Symbol("expr")]), *map(Symbol, ("name", "parentenv", "handler"))]
)


def _joined(dots: Dots) -> str:
    parts = (as_character(call("as.character", value)) for value in dots.values)
    return "".join("NA" if text is None else text for part in parts for text in part.tolist())


def _text_of(condition: Value) -> str:
    return "".join(filter(None, as_character(call("conditionMessage", condition)).tolist()))


def _condition_from(dots: Dots, origin: Value, *classes: str, end: str = "") -> Value:
    """The condition that the arguments are, or else one that holds their text."""
    if len(dots.values) == 1 and dots.values[0].inherits("condition"):
        return dots.values[0]
    return make_condition(_joined(dots) + end, origin, *classes)


def _caller(wanted: bool = True) -> Value:
    return current().frame_call if wanted else NULL


def _raise(condition: Value) -> NoReturn:
    error = RError(_text_of(condition))
    error.call, error.condition = member(condition, "call"), condition
    current().conditions.signal(condition)
    raise error


@builtin("stop(..., call. = TRUE, domain = NULL)", ignore=["domain"])
def stop(dots: Dots, call: bool) -> Value:
    """Stop with an error message."""
    _raise(_condition_from(dots, _caller(call), "simpleError", "error"))


@builtin(
    "warning(..., call. = TRUE, immediate. = FALSE, noBreaks. = FALSE, domain = NULL)",
    ignore=["immediate.", "noBreaks.", "domain"],
)
def warning(dots: Dots, call: bool) -> Invisible:
    """Give a warning, and go on."""
    condition = _condition_from(dots, _caller(call), "simpleWarning", "warning")
    text = _text_of(condition)
    current().signal_warning(condition, text, member(condition, "call"))
    return Invisible(text)


@builtin(
    "message(..., domain = NULL, appendLF = TRUE)",
    "packageStartupMessage(..., domain = NULL, appendLF = TRUE)",
    ignore=["domain"],
)
def message(dots: Dots, append_lf: bool, context: Context) -> None:
    """Tell the user something, apart from the results."""
    origin = context.written_call or NULL
    condition = _condition_from(dots, origin, "simpleMessage", "message", end="\n" * append_lf)
    current().signal_message(condition, _text_of(condition))


@builtin("signalCondition(cond, call = NULL)", ignore=["call"])
def signal_condition(cond: Value) -> Value:
    """Show a condition to the handlers, and go on if none takes over."""
    current().conditions.signal(cond)
    return NULL


@builtin("stopifnot(...)")
def stopifnot(dots: LazyDots, context: Context) -> None:
    """Stop unless every condition is TRUE. An argument's name is its error message."""
    for name, promise in dots.items():
        value = promise.value()
        if not isinstance(value, Logical) or not value.is_true().all():
            first, *rest = deparse(promise.expr)
            verdict = "are not all TRUE" if len(value) > 1 else "is not TRUE"
            text = (
                name
                or _inequality(promise.expr, value)
                or f"{first}{' ...' * bool(rest)} {verdict}"
            )
            frame = running_frame(context.env)
            _raise(make_condition(text, frame and frame.call, "simpleError", "error"))


def _inequality(test: Value, result: Value) -> str | None:
    """What a failed `all.equal` found."""
    if not (isinstance(test, Call) and test.name == "all.equal" and isinstance(result, Character)):
        return None
    compared = " and ".join(deparse(side)[0] for side in test.args[:2])
    return "\n  ".join([f"{compared} are not equal:", *result.tolist()])


def _guarded(
    expr: Promise | None, handlers: list[Handler], origin: Call | None
) -> Value | Invisible:
    session = current()
    with session.conditions.handling(handlers), session.posing_as(origin or NULL):
        value = NULL if expr is None else session.within(origin, expr.value, ())
    return as_evaluated(value)


def _catching(
    expr: Promise | None,
    handlers: dict[str, Callable[[Value], Value | Invisible]],
    origin: Call | None,
) -> Value | Invisible:
    """Evaluate, but leave for the first handler whose class a condition has."""
    exit_ = object()

    def leave(name: str, condition: Value) -> None:
        raise Unwind(exit_, partial(handlers[name], condition))

    try:
        return _guarded(expr, [Handler(name, partial(leave, name)) for name in handlers], origin)
    except Unwind as jump:
        if jump.target is not exit_:
            raise
        resume: Callable[[], Value | Invisible] = jump.resume
    return resume()


def _run_handler(function: Value, *args: object) -> Value | Invisible:
    return as_evaluated(call(function, *args))


@builtin("tryCatch(expr, ..., finally)")
def try_catch(expr: Promise | None, dots: Dots, finally_: Promise | None) -> Value | Invisible:
    """Run code, and on an error or warning run a handler instead of stopping."""
    try:
        handlers = {
            name: partial(_run_handler, function) for name, function in dots.items() if name
        }
        return _catching(expr, dict(handlers), _TRY_CATCH)
    finally:
        if finally_ is not None:
            finally_.force()


@builtin("try(expr, silent = FALSE, outFile)")
def try_(expr: Promise, silent: bool, context: Context) -> Value | Invisible:
    """Run code, and on an error report it and go on."""

    def recover(condition: Value) -> Invisible:
        where, text = call_text(member(condition, "call")), _text_of(condition)
        gap = "\n  " if where and len(where) + len(text.partition("\n")[0]) > 61 else ""
        report = f"Error in {where} : {gap}{text}\n" if where else f"Error : {text}\n"
        current().last_error = report
        if not silent:
            current().emit(Message(report))
        return Invisible(box(report).with_class("try-error").with_attr("condition", condition))

    return _catching(expr, {"error": recover}, context.written_call)


@builtin("withCallingHandlers(expr, ...)")
def with_calling_handlers(expr: Promise, dots: Dots, context: Context) -> Value | Invisible:
    """Run code, calling a handler at each condition without leaving the code."""
    handlers = [Handler(name, partial(call, function)) for name, function in dots.items() if name]
    return _guarded(expr, handlers, context.written_call)


def _declare_suppressor(name: str, kind: str) -> None:
    @builtin(f'{name}(expr, classes = "{kind}")', doc=f"Run code without showing its {kind}s.")
    def suppress(expr: Promise, classes: list[str], context: Context) -> Value | Invisible:
        def muffle(_: Value) -> None:
            try_invoke_restart(f"muffle{kind.title()}", Dots([], ()))

        return _guarded(expr, [Handler(name, muffle) for name in classes], context.written_call)


_declare_suppressor("suppressWarnings", "warning")
_declare_suppressor("suppressMessages", "message")
_declare_suppressor("suppressPackageStartupMessages", "message")


@builtin("withRestarts(expr, ...)")
def with_restarts(expr: Promise, dots: Dots) -> Value | Invisible:
    """Run code that a handler may leave by a named restart."""
    if not dots.values:
        return as_evaluated(expr.value())
    with current().conditions.restart(dots.names[0] or "", dots.values[0]) as restart:
        try:
            return with_restarts(expr, Dots(dots.values[1:], dots.names[1:]))
        except Unwind as jump:
            if jump.target is not restart:
                raise
            resume: Callable[[], Value | Invisible] = jump.resume
    return resume()


@builtin("tryInvokeRestart(r, ...)")
def try_invoke_restart(r: str, dots: Dots) -> None:
    """Leave by the named restart, if there is one."""
    for restart in reversed(current().conditions.restarts):
        if restart.name == r:
            raise Unwind(restart, partial(_run_handler, restart.function, dots))


@builtin("invokeRestart(r, ...)")
def invoke_restart(r: str, dots: Dots) -> Value:
    """Leave by the named restart; "muffleWarning" silences the warning being handled."""
    try_invoke_restart(r, dots)
    raise RError(f"no 'restart' '{r}' found")


def _declare_constructors(kind: str, *parents: str) -> None:
    @builtin(f"simple{kind}(message, call = NULL)", doc=f"Make a plain {kind.lower()} object.")
    def simple(message: str, call: Value) -> Value:
        return make_condition(message, call, f"simple{kind}", *parents)

    if kind in ("Error", "Warning"):

        @builtin(
            f"{parents[0]}Condition(message, ..., class = character(), call = NULL)",
            doc=f"Make {kind.lower()} object with a class and fields of your own.",
        )
        def classed(message: str, dots: Dots, class_: list[str], call: Value) -> Value:
            fields = {
                "message": message,
                **{name or "": x for name, x in dots.items()},
                "call": call,
            }
            return List.named(fields).with_class(*class_, *parents, "condition")


_declare_constructors("Condition")
for _kind in ("Error", "Warning", "Message"):
    _declare_constructors(_kind, _kind.lower())


@builtin("conditionMessage(c)", generic=True)
def condition_message(c: Value) -> Value:
    """The text of an error, warning or message."""
    return member(c, "message")


@builtin("conditionCall(c)", generic=True)
def condition_call(c: Value) -> Value:
    """The call in which an error or warning arose."""
    return member(c, "call")


def _described(condition: Value, label: str) -> str:
    where = call_text(member(condition, "call"))
    return f"{label}{f' in {where}' if where else ''}: {_text_of(condition)}"


@builtin("print.condition(x, ...)")
def print_condition(x: Value) -> Invisible:
    """Show a condition."""
    write_lines([f"<{_described(x, class_of(x)[0])}>"])
    return Invisible(x)


@builtin("as.character.condition(x, ...)")
def condition_as_character(x: Value) -> str:
    """A condition as text."""
    return _described(x, "Error" if x.inherits("error") else class_of(x)[0]) + "\n"


@builtin("warnings(...)")
def warnings() -> None:
    """Show the latest warnings again."""
    for warned in current().last_warnings:
        current().emit(warned)


@builtin("geterrmessage()")
def last_error() -> str:
    """The text of the last error that `try` caught."""
    return current().last_error
