"""What a function can ask about its own call, and how to call or build another."""

from __future__ import annotations

from rlike.runtime import Context, Invisible, LazyDots, as_evaluated, builtin, current, evaluate
from rlike.runtime.arguments import PackedDots
from rlike.runtime.closures import Closure, Frame, Invocable, is_missing
from rlike.runtime.control import Alternatives
from rlike.runtime.converters import match_choice
from rlike.runtime.evaluation import runner
from rlike.runtime.lookup import dots_in, find_function
from rlike.runtime.parameters import matched_call
from rlike.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Environment,
    Function,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_character,
    as_list,
    box,
)
from rlike.values.identity import identical
from rlike.values.language import name_of


def running_frame(env: Environment) -> Frame | None:
    """The call that code in `env` belongs to: its own, or that which is evaluating it."""
    frames = current().frames
    if isinstance(env, Frame):
        return env
    return frames[-1] if frames and env is not current().globals else None


def _required_frame(env: Environment, what: str) -> Frame:
    frame = running_frame(env)
    if frame is None:
        raise RError(f"{what} called from outside a function")
    return frame


def _numbered_frame(which: int, env: Environment) -> Frame | None:
    """Frames count from 1, outermost first; 0 is the current one, and -1 the one before."""
    frames = current().frames
    number = which if which > 0 else _frame_number(env) + which
    if not 0 <= number <= len(frames):
        raise RError("not that many frames on the stack")
    return frames[number - 1] if number else None


def _frame_number(env: Environment) -> int:
    frame, frames = running_frame(env), current().frames
    return frames.index(frame) + 1 if frame in frames and frame is not None else 0


@builtin("sys.call(which = 0)")
def sys_call(which: int, context: Context) -> Call | None:
    """The call to the running function, as it was written."""
    frame = _numbered_frame(which, context.env)
    return frame and frame.call


@builtin("sys.function(which = 0)")
def sys_function(which: int, context: Context) -> Function | None:
    """The running function."""
    frame = _numbered_frame(which, context.env)
    return frame and frame.function


@builtin("sys.frame(which = 0)")
def sys_frame(which: int, context: Context) -> Environment:
    """The environment of a running call; 0 is the workspace."""
    return (_numbered_frame(which, context.env) if which else None) or current().globals


@builtin("sys.nframe()")
def sys_nframe(context: Context) -> int:
    """How many calls deep the code is."""
    return _frame_number(context.env)


@builtin("sys.calls()")
def sys_calls() -> List | None:
    """The calls in progress, outermost first."""
    return List([frame.call for frame in current().frames]) if current().frames else None


@builtin("sys.frames()")
def sys_frames() -> List | None:
    """The environments of the calls in progress, outermost first."""
    return List.of(current().frames) if current().frames else None


@builtin("sys.parent(n = 1)")
def sys_parent(n: int, context: Context) -> int:
    """The number of the frame from which the running function was called."""
    return _frame_number(parent_frame(n, context))


@builtin("parent.frame(n = 1)")
def parent_frame(n: int, context: Context) -> Environment:
    """The environment from which the running function was called."""
    env = context.env
    for _ in range(min(n, len(current().frames) + 1)):
        frame = running_frame(env)
        env = frame.caller if frame else current().globals
    return env


@builtin("match.call(definition, call, expand.dots = TRUE)")
def match_call(
    definition: Invocable | None, call: Call | None, expand_dots: bool, context: Context
) -> Call:
    """The call to the running function, with every argument named in full."""
    if definition is not None and call is not None:
        matched = matched_call(call.function, definition.signature, call.args, call.names)
    else:
        frame = _required_frame(context.env, "match.call() was")
        definition = frame.function
        matched = matched_call(
            frame.call.function, definition.signature, frame.args, frame.arg_names
        )
    return matched if expand_dots else _with_packed_dots(matched, definition.formals.names or [])


def _with_packed_dots(matched: Call, formals: list[str]) -> Call:
    """The arguments that no formal claims, as one list named `...`."""
    loose = [i for i, name in enumerate(matched.names) if name not in formals]
    if not loose:
        return matched
    span = slice(loose[0], loose[-1] + 1)
    args, names = list(matched.args), list(matched.names)
    labels = [name or "" for name in names[span]]
    args[span], names[span] = (
        [List(args[span]).with_names(labels if any(labels) else None)],
        ["..."],
    )
    return Call(matched.function, args, names)


@builtin("match.arg(arg, choices, several.ok = FALSE)")
def match_arg(
    arg: Promise, choices: list[str] | None, several_ok: bool, context: Context
) -> Character:
    """Check an argument against its allowed values, and expand an abbreviation."""
    if choices is None:
        formals = _required_frame(context.env, "match.arg() was").function.formals
        choices = as_character(
            evaluate(formals.get(name_of(arg.expr) or "") or NULL, context.env)
        ).tolist()
    given = arg.value()
    if several_ok and isinstance(given, Character):
        known = [text for text in given.tolist() if any(c.startswith(text) for c in choices)]
        return Character([match_choice(box(text), choices) for text in known or given.tolist()])
    if len(given) > 1 and not identical(given, Character(choices)):
        raise RError("'arg' must be of length 1")
    return Character([match_choice(given, choices)])


@builtin("match.fun(FUN, descend = TRUE)")
def match_fun(fun: Invocable) -> Function:
    """A function, given itself or its name."""
    return fun


@builtin("missing(x)")
def missing(x: Promise, context: Context) -> bool:
    """Whether the caller left this argument out."""
    name = name_of(x.expr)
    if name is None or name not in context.env.vars:
        raise RError("'missing' can only be used for arguments")
    return is_missing(name, context.env)


@builtin("hasArg(name)", package="methods")
def has_arg(name: Promise, context: Context) -> bool:
    """Whether the call has this argument, in the dots or outside them."""
    return name_of(name.expr) in match_call(None, None, True, context).names


@builtin("nargs()")
def nargs(context: Context) -> int:
    """How many arguments the running function was given."""
    frame = running_frame(context.env)
    return len(frame.args) if frame else 0


def _dots(context: Context) -> PackedDots:
    dots = dots_in(context.env)
    if dots is None:
        raise RError("incorrect context: the current call has no '...' to look in")
    return dots


@builtin("...length()")
def dots_length(context: Context) -> int:
    """How many arguments are in the dots."""
    return len(_dots(context))


@builtin("...names()")
def dots_names(context: Context) -> Character | None:
    """The names of the arguments in the dots."""
    names = _dots(context).names
    return Character([name or "" for name in names]) if any(names) else None


@builtin("...elt(n)")
def dots_element(n: int, context: Context) -> Value:
    """One of the arguments in the dots."""
    return evaluate(Symbol(f"..{n}"), context.env)


@builtin("on.exit(expr = NULL, add = FALSE, after = TRUE)")
def on_exit(expr: Promise, add: bool, after: bool, context: Context) -> None:
    """Run code when the function ends, even by an error."""
    frame = running_frame(context.env)
    if frame is not None:
        others, run = frame.on_exit if add else (), runner(expr.expr)
        frame.on_exit = (*others, run) if after else (run, *others)


@builtin("invisible(x = NULL)")
def invisible(x: Value) -> Invisible:
    """Return a value without printing it."""
    return Invisible(x)


@builtin("withVisible(x)")
def with_visible(x: Promise) -> List:
    """A value, and whether it would print."""
    return List.named({"value": x.value(), "visible": current().visible})


@builtin("identity(x)", "force(x)")
def identity(x: Value) -> Value:
    """The argument itself, evaluated now."""
    return x


@builtin("do.call(what, args, quote = FALSE, envir = parent.frame())")
def do_call(what: Value, args: Value, quote: bool, envir: Environment) -> Value | Invisible:
    """Call a function with the arguments in a list."""
    if not isinstance(args, List):
        raise RError("second argument must be a list")
    name = name_of(what)
    function = find_function(Symbol(name), envir) if name else what
    if not isinstance(function, Invocable):
        raise RError("'what' must be a function or character string")
    written = Call(name or what, args.tolist(), args.names)
    passed = [
        Promise(arg, envir, runner(arg))
        if isinstance(arg, Symbol | Call) and arg is not MISSING and not quote
        else arg
        for arg in written.args
    ]
    return as_evaluated(box(function.invoke(passed, written.names, written, envir)))


@builtin("Recall(...)")
def recall(context: Context) -> Value | Invisible:
    """Call the running function again, whatever its name."""
    function = _required_frame(context.env, "Recall").function
    result = function.invoke(context.args, context.names, context.written_call, context.env)
    return as_evaluated(box(result))


@builtin("switch(EXPR, ...)")
def switch(expr: Value, dots: LazyDots, context: Context) -> Value | Invisible:
    """Choose among alternatives by name or by number."""
    alternatives = Alternatives([promise.expr for promise in dots.promises], dots.names)
    place = alternatives.chosen(expr, context.written_call)
    return Invisible(NULL) if place is None else as_evaluated(dots.promises[place].value())


@builtin("formals(fun)")
def formals(fun: Invocable) -> List | None:
    """A function's arguments, with their defaults."""
    return fun.formals if len(fun.formals) else None


@builtin("formalArgs(def)", package="methods")
def formal_args(def_: Invocable) -> Character | None:
    """The names of a function's arguments."""
    return def_.formals.names_vector


@builtin("body(fun)")
def body(fun: Invocable) -> Value | None:
    """A function's code."""
    return fun.body


@builtin("args(name)")
def args(name: Invocable) -> Function:
    """A function's arguments, shown as a function that does nothing."""
    return Closure.of(name.formals, NULL, current().globals)


@builtin("`formals<-`(fun, value)")
def set_formals(fun: Invocable, value: List) -> Function:
    """A function with other arguments."""
    return Closure.of(value, fun.body or NULL, fun.env or current().globals)


@builtin("`body<-`(fun, value)")
def set_body(fun: Invocable, value: Value) -> Function:
    """A function with other code."""
    return Closure.of(fun.formals, value, fun.env or current().globals)


@builtin("as.function(x, envir = parent.frame(), ...)", generic=True)
def to_function(x: Value, envir: Environment) -> Value:
    """A function, from a list of its arguments followed by its body."""
    if isinstance(x, Function):
        return x
    parts = as_list(x)
    if len(parts) == 0:
        raise RError("argument must have length at least 1")
    return Closure.of(List.named(dict(parts.items()[:-1])), parts.item(-1), envir)
