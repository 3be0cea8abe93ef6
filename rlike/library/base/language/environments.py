"""Environments and the variables in them."""

from __future__ import annotations

from rlike.runtime import Context, Invisible, LazyDots, builtin, call, current
from rlike.runtime.builtins import Builtin
from rlike.runtime.closures import Closure
from rlike.runtime.evaluation import runner
from rlike.runtime.hints.unknown_names import object_not_found
from rlike.runtime.packages import SearchPath
from rlike.values import (
    NULL,
    Character,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_integer,
    warn,
)
from rlike.values.coercion import mode_of
from rlike.values.collation import collated
from rlike.values.environment import EMPTY_ENVIRONMENT
from rlike.values.language import name_of


@builtin("new.env(hash = TRUE, parent = parent.frame(), size = 29L)", ignore=["hash", "size"])
def new_env(parent: Environment) -> Environment:
    """A new, empty environment."""
    return Environment(parent)


@builtin("globalenv()", "topenv(envir, matchThisEnv)")
def globalenv() -> Environment:
    """The workspace."""
    return current().globals


@builtin("baseenv()")
def baseenv() -> Environment:
    """The environment of R's own functions."""
    return current().base


@builtin("emptyenv()")
def emptyenv() -> Environment:
    """The environment that holds nothing and has no parent."""
    return EMPTY_ENVIRONMENT


@builtin("environment(fun = NULL)")
def environment(fun: Value, context: Context) -> Value:
    """The environment of a function or formula, or else the current one."""
    if isinstance(fun, Builtin):
        return Environment(current().base, next(iter(current().catalogue.owners(fun.name)), "base"))
    if isinstance(fun, Function):
        return fun.env or current().base
    return context.env if fun is NULL else fun.attr(".Environment") or NULL


@builtin("`environment<-`(fun, value)")
def set_environment(fun: Value, value: Environment | None) -> Value:
    """Set where a function or formula looks for its variables."""
    if isinstance(fun, Closure) and value is not None:
        return Closure(fun.definition, value).with_attrs(fun.attrs)
    return fun.with_attr(".Environment", value)


@builtin("environmentName(env)")
def environment_name(env: Value) -> Character:
    """The name of an environment, if it has one."""
    return Character([env.name or ""] if isinstance(env, Environment) else [])


@builtin("parent.env(env)")
def parent_env(env: Environment) -> Environment:
    """The environment that encloses this one."""
    if env is EMPTY_ENVIRONMENT:
        raise RError("the empty environment has no parent")
    return env.parent or EMPTY_ENVIRONMENT


@builtin("as.environment(x)")
def as_environment(x: Value, context: Context) -> Environment:
    """An environment, from a list or a position on the search path."""
    if isinstance(x, Environment):
        return x
    if isinstance(x, List):
        return Environment.from_list(x, EMPTY_ENVIRONMENT)
    path = list(current().globals.chain())
    if isinstance(x, Integer | Double) and len(x) == 1:
        position = int(as_integer(x).data[0])
        return context.env if position < 1 else path[min(position, len(path)) - 1]
    name = name_of(x) or ""
    if name.startswith("package:"):
        package = SearchPath(current().catalogue)
        package.name, package.attached = name, [name.removeprefix("package:")]
        return package
    for env in path:
        if name in (env.name, ".GlobalEnv"):
            return env
    raise RError("invalid object for 'as.environment'")


@builtin("list2env(x, envir = NULL, parent = parent.frame())")
def list2env(x: List, envir: Environment | None, parent: Environment) -> Environment:
    """Put the elements of a list into an environment, as variables."""
    target = envir or Environment(parent)
    target.vars.update(Environment.from_list(x, None).vars)
    return target


@builtin("as.list.environment(x, all.names = FALSE, sorted = FALSE, ...)")
def environment_as_list(x: Environment, all_names: bool, sorted_: bool) -> List:
    """The variables of an environment, as a list."""
    names = [name for name in x.names() if all_names or not name.startswith(".")]
    return List.named({name: x.get(name) for name in (collated(names) if sorted_ else names)})


@builtin(
    "ls(name, pos = -1L, envir, all.names = FALSE, pattern, sorted = TRUE)",
    "objects(name, pos = -1L, envir, all.names = FALSE, pattern, sorted = TRUE)",
    ignore=["sorted"],
)
def ls(
    name: Value | None,
    pos: Value,
    envir: Value | None,
    all_names: bool,
    pattern: str | None,
    context: Context,
) -> Value:
    """The names of the variables in the workspace, or in another environment."""
    env = as_environment(envir or name or pos, context)
    names = Character(collated(n for n in env.names() if all_names or not n.startswith(".")))
    return names if pattern is None else call("grep", pattern, names, value=True)


@builtin(
    "rm(..., list = character(), pos = -1, envir, inherits = FALSE)",
    "remove(..., list = character(), pos = -1, envir, inherits = FALSE)",
)
def remove(
    dots: LazyDots, list_: list[str], pos: Value, envir: Value | None, context: Context
) -> None:
    """Delete variables."""
    env = as_environment(envir or pos, context)
    written = [name_of(promise.expr) for promise in dots.promises]
    if None in written:
        raise RError("... must contain names or character strings", hint="Write rm(list = ...).")
    for name in [*list_, *filter(None, written)]:
        if env.vars.pop(name, None) is None:
            warn(f"object '{name}' not found")


@builtin("assign(x, value, pos = -1, envir, inherits = FALSE, immediate = TRUE)")
def assign(
    x: str, value: Value, pos: Value, envir: Value | None, inherits: bool, context: Context
) -> Invisible:
    """Give a value to a variable whose name is text."""
    env = as_environment(envir or pos, context)
    if inherits:
        env = next((e for e in env.chain() if x in e.vars and e.parent), current().globals)
    env.set(x, value)
    return Invisible(value)


def _find(name: str, env: Environment, mode: str, inherits: bool) -> Value | None:
    for scope in env.chain() if inherits else [env]:
        found = scope.get(name)
        if found is not None and mode in ("any", mode_of(found), found.type_name):
            return found
    return None


@builtin('get(x, pos = -1L, envir, mode = "any", inherits = TRUE)')
def get(
    x: str, pos: Value, envir: Value | None, mode: str, inherits: bool, context: Context
) -> Value:
    """The value of a variable whose name is text."""
    env = as_environment(envir or pos, context)
    found = _find(x, env, mode, inherits)
    if found is None and mode != "any":
        raise RError(f"object '{x}' of mode '{mode}' was not found")
    if found is None:
        error = object_not_found(Symbol(x), env)
        error.call = None
        raise error
    return found


@builtin('get0(x, envir = parent.frame(), mode = "any", inherits = TRUE, ifnotfound = NULL)')
def get0(x: str, envir: Environment, mode: str, inherits: bool, ifnotfound: Value) -> Value:
    """The value of a variable, or a stand-in when there is none."""
    return _find(x, envir, mode, inherits) or ifnotfound


@builtin('mget(x, envir = parent.frame(), mode = "any", ifnotfound, inherits = FALSE)')
def mget(
    x: list[str], envir: Environment, mode: str, ifnotfound: List | None, inherits: bool
) -> List:
    """The values of several variables, as a list."""
    values = [_find(name, envir, mode, inherits) for name in x]
    for position, name in enumerate(x):
        if values[position] is None:
            if ifnotfound is None:
                raise RError(f"value for ‘{name}’ not found")
            values[position] = ifnotfound.item(position % len(ifnotfound))
    return List.of(values, x)


@builtin('exists(x, where = -1, envir, frame, mode = "any", inherits = TRUE)')
def exists(
    x: str, where: Value, envir: Value | None, mode: str, inherits: bool, context: Context
) -> bool:
    """Whether there is a variable of this name."""
    env = as_environment(envir or where, context)
    if mode == "any":
        return env.owner(x) is not None if inherits else env.holds(x)
    return _find(x, env, mode, inherits) is not None


@builtin("delayedAssign(x, value, eval.env = parent.frame(), assign.env = parent.frame())")
def delayed_assign(x: str, value: Promise, eval_env: Environment, assign_env: Environment) -> None:
    """Define a variable whose value is computed when it is first used."""
    assign_env.vars[x] = Promise(value.expr, eval_env, runner(value.expr))
