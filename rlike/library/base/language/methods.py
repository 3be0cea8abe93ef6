"""S3 dispatch, as R code asks for it."""

from __future__ import annotations

from rlike.display import Style, align, value_lines
from rlike.library.base.language.functions import running_frame
from rlike.runtime import Context, Invisible, LazyDots, as_evaluated, builtin, current, write_lines
from rlike.runtime.arguments import ABSENT, DOTS, Argument, value_of
from rlike.runtime.closures import Dispatch, Frame, Invocable
from rlike.runtime.dispatch import (
    RegisteredMethods,
    dispatch_classes,
    method_named,
    next_method,
    required_method,
)
from rlike.runtime.evaluation import runner
from rlike.runtime.signals import Return
from rlike.values import MISSING, NULL, Character, Promise, RError, Symbol, Value, box
from rlike.values.collation import collated
from rlike.values.language import name_of


def _subject(frame: Frame) -> Value:
    """The argument that a generic dispatches on, as the caller gave it."""
    signature = frame.function.signature
    if not signature.names:
        raise RError("generic function must have at least one argument")
    slots, extra, _ = signature.match(frame.args, frame.arg_names)
    if signature.names[0] == DOTS:
        return value_of(frame.args[extra[0]]) if extra else NULL
    if slots[0] != ABSENT:
        return value_of(frame.args[slots[0]])
    return value_of(frame.args[0]) if frame.args else NULL


@builtin("UseMethod(generic, object)")
def use_method(generic: str, object_: Value | None, context: Context) -> Value:
    """Hand the call on to the method for the class of the first argument."""
    frame = running_frame(context.env)
    if frame is None:
        raise RError("UseMethod called from outside a function")
    method = required_method(generic, object_ or _subject(frame), frame.caller, frame)
    raise Return(frame, method.invoke(frame.args, frame.arg_names, frame.call, frame.caller))


@builtin("NextMethod(generic = NULL, object = NULL, ...)", ignore=["object"])
def call_next_method(generic: str | None, dots: LazyDots, context: Context) -> Value | Invisible:
    """Call the method for the next class, with the same arguments."""
    frame = running_frame(context.env)
    if frame is None:
        raise RError("NextMethod called from outside a method dispatch")
    args: list[Argument] = list(frame.args)
    signature = frame.function.signature
    slots = signature.match(frame.args, frame.arg_names).slots
    for formal, slot in zip(signature.names, slots, strict=True):
        if slot != ABSENT and args[slot] is not MISSING:  # the method may have changed it
            args[slot] = Promise(Symbol(formal), frame, runner(Symbol(formal)))
    names = list(frame.arg_names)
    for name, promise in dots.items():
        if name is not None and name in names:
            args[names.index(name)] = promise
        else:
            args.append(promise)
            names.append(name)
    method = next_method(frame.dispatch or _implied_dispatch(frame, generic), frame)
    return as_evaluated(box(method.invoke(args, tuple(names), frame.written_call, frame.caller)))


def _implied_dispatch(frame: Frame, generic: str | None) -> Dispatch:
    """For a method that was called by its full name, such as `print.money(x)`."""
    name, classes = frame.call.name or "", dispatch_classes(_subject(frame))
    for position, candidate in enumerate(classes):
        if name.endswith(f".{candidate}"):
            return Dispatch(name.removesuffix(f".{candidate}"), name, classes[position + 1 :])
    return Dispatch(generic or name.partition(".")[0], name, classes)


@builtin(
    "registerS3method(genname, class, method, envir)",
    ".S3method(genname, class, method)",
    ignore=["envir"],
)
def register_method(genname: str, class_: str, method: Invocable) -> None:
    """Make a function the method of a generic for a class."""
    current().state(RegisteredMethods)[f"{genname}.{class_}"] = method


@builtin("getS3method(f, class, optional = FALSE)", package="utils")
def get_method(f: str, class_: str, optional: bool, context: Context) -> Value | None:
    """The method of a generic for a class."""
    current().catalogue.load_plugins()
    found = method_named(f"{f}.{class_}", context.env)
    if found is None and not optional:
        raise RError(f"S3 method '{f}.{class_}' not found")
    return found


@builtin("methods(generic.function, class)", package="utils")
def methods(generic_function: Promise | None, class_: str | None, context: Context) -> Value:
    """List the methods of a generic, or those for a class."""
    session = current()
    names = {*session.base.names(), *session.globals.names(), *session.state(RegisteredMethods)}
    prefix = f"{name_of(generic_function.expr)}." if generic_function else ""
    suffix = f".{class_}" if class_ else ""
    found = [
        name
        for name in names
        if name.startswith(prefix) and name.endswith(suffix) and method_named(name, context.env)
    ]
    return Character(collated(found)).with_class("MethodsFunction")


@builtin("print.MethodsFunction(x, ...)", package="utils")
def print_methods(x: Character) -> Invisible:
    """Show a list of methods."""
    if len(x) == 0:
        write_lines(["no methods found"])
    else:
        padded = Character(align(x.tolist()))
        write_lines(
            [
                *value_lines(padded, Style(quote=False)),
                "see '?methods' for accessing help and source code",
            ]
        )
    return Invisible(x)
