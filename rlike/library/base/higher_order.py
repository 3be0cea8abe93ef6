"""Functions that fold, filter or wrap with another function."""

from __future__ import annotations

import functools
import itertools

import numpy as np

from rlike.library.base.elements import pick
from rlike.library.base.mapping import NO_DOTS, call_each, elements_of, results_list, shown_as
from rlike.runtime import Context, Dots, builtin, call, current
from rlike.runtime.arguments import DOTS, value_of
from rlike.runtime.builtins import Builtin
from rlike.runtime.closures import Closure, Frame, Invocable
from rlike.runtime.control import condition_holds
from rlike.runtime.parameters import matched_call
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    NULL,
    Call,
    Environment,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_logical,
    box,
)
from rlike.values.combining import scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.vectors import unboxed_items

_SO_FAR = Symbol("init")
_ELEMENT = Call.of("[[", Symbol("x"), Symbol("i"))


@builtin("Reduce(f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE)")
def reduce(
    f: Invocable,
    x: Value,
    init: Promise | None,
    right: bool,
    accumulate: bool,
    simplify: bool,
    context: Context,
) -> Value:
    """Combine the elements two at a time: Reduce(`+`, 1:3) is (1 + 2) + 3."""
    step = -1 if right else 1
    items = unboxed_items(elements_of(x))[::step]
    if init is not None:
        items.insert(0, init.force())
    if not items:
        return NULL

    def combined(so_far: Raw, item: Raw) -> Raw:
        pair = shown_as(_SO_FAR, so_far), shown_as(_ELEMENT, item)
        return f.invoke(pair[::step], (None, None), None, context.env)

    if not accumulate:
        return box(functools.reduce(combined, items))
    running = list(itertools.accumulate(items, combined))[::step]
    if simplify and (scalars := scalars_as_vector(running)):
        return scalars
    results = results_list(running)
    if simplify and all(len(result) == 1 for result in results.data):
        return call("unlist", results, recursive=False)
    return results


@builtin("Filter(f, x)")
def filter_(f: Invocable, x: Value, context: Context) -> Value:
    """The elements for which a function gives TRUE."""
    results = call_each(f, unboxed_items(elements_of(x)), NO_DOTS, context.env)
    verdicts = scalars_as_vector(results) or call("unlist", results_list(results))
    return pick(x, np.flatnonzero(as_logical(verdicts).is_true()))


def _first_accepted(f: Invocable, x: Value, right: bool) -> tuple[int, Value] | None:
    test = Call.of("if", Call.of("f", _ELEMENT), Symbol("i"))
    numbered = list(enumerate(unboxed_items(elements_of(x)), start=1))
    for position, item in reversed(numbered) if right else numbered:
        if condition_holds(call(f, item), test):
            return position, box(item)
    return None


@builtin("Position(f, x, right = FALSE, nomatch = NA_integer_)")
def position(f: Invocable, x: Value, right: bool, nomatch: Value) -> Value | int:
    """The position of the first element for which a function gives TRUE."""
    found = _first_accepted(f, x, right)
    return found[0] if found else nomatch


@builtin("Find(f, x, right = FALSE, nomatch = NULL)")
def find(f: Invocable, x: Value, right: bool, nomatch: Value) -> Value:
    """The first element for which a function gives TRUE."""
    found = _first_accepted(f, x, right)
    return found[1] if found else nomatch


def _enclosing(**variables: Value) -> Environment:
    scope = Environment(current().base)
    for name, value in variables.items():
        scope.set(name, value)
    return scope


@builtin("Negate(f)")
def negate(f: Invocable) -> Closure:
    """A function that gives the opposite answer, as in Negate(is.na)."""
    return Closure.of(List.named({DOTS: MISSING}), parse_expression("!f(...)"), _enclosing(f=f))


@builtin("Vectorize(FUN, vectorize.args, SIMPLIFY = TRUE, USE.NAMES = TRUE)")
def vectorize(
    fun: Invocable, vectorize_args: list[str] | None, simplify: Value, use_names: Value
) -> Value:
    """Make a function of single values work on vectors, element by element."""
    formals = [name for name in fun.signature.names if name != DOTS]
    varying = formals if vectorize_args is None else vectorize_args
    if not varying:
        return fun
    if not set(varying) <= set(formals):
        raise RError("must specify names of formal arguments for 'vectorize'")

    def spread(context: Context) -> Value:
        frame = context.env
        assert isinstance(frame, Frame)
        given = matched_call("FUN", fun.signature, [*map(value_of, frame.args)], frame.arg_names)
        pairs = list(zip(given.names, given.args, strict=True))
        vectors = {name: value for name, value in pairs if name in varying}
        fixed = [(name or "", value) for name, value in pairs if name not in varying]
        more = List.of([value for _, value in fixed], [name for name, _ in fixed])
        each = Dots(list(vectors.values()), tuple(vectors))
        return call("mapply", each, FUN=fun, MoreArgs=more, SIMPLIFY=simplify, USE_NAMES=use_names)

    scope = _enclosing(FUN=fun, each_element=Builtin("each_element()", spread))
    return Closure.of(fun.formals, Call("each_element"), scope)


@builtin("modifyList(x, val, keep.null = FALSE)", package="utils")
def modify_list(x: Value, val: Value, keep_null: bool) -> Value:
    """Update a list from another, by name and at every depth. NULL removes an element."""
    if not isinstance(x, List) or not isinstance(val, List):
        raise RError(f"is.list({'val' if isinstance(x, List) else 'x'}) is not TRUE")
    updated: Value = x
    for name, new in val.items():
        old = x.get(name)
        if isinstance(old, List) and isinstance(new, List):
            new = modify_list(old, new, keep_null)
        if name and keep_null:
            updated = call("[<-", updated, name, value=List([new]))
        elif name:
            updated = call("[[<-", updated, name, value=new)
    return updated
