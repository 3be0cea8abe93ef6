"""Calling a function on each element: lapply and its relatives."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Literal

import numpy as np

from rlike.runtime import Context, Dots, LazyDots, builtin, call
from rlike.runtime.arguments import DOTS, Argument
from rlike.runtime.closures import Closure, Invocable
from rlike.values import (
    MISSING,
    NULL,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_list,
    box,
    class_of,
    coerce,
    is_factor,
    unfactor,
    warn,
)
from rlike.values.combining import combine, scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.extraction import gather
from rlike.values.memory import require_memory
from rlike.values.vectors import SCALAR_KINDS, unboxed_items

NO_DOTS = LazyDots([], ())


def elements_of(x: Value) -> Vector:
    """What `lapply` walks over."""
    return x if isinstance(x, Vector) and not x.classes else as_list(call("as.list", x))


def call_each(
    fun: Invocable,
    items: Iterable[Raw],
    dots: LazyDots,
    env: Environment,
    shown: Value | None = None,
) -> list[Raw]:
    """`fun(item, ...)` for each item. `shown` is how the item appears in an error's call."""
    shown = shown or Call.of("[[", Symbol("X"), Symbol("i"))
    written = Call("FUN", [shown, Symbol(DOTS)])
    invoke, extra, names = fun.invoke, dots.promises, (None, *dots.names)
    return [invoke((shown_as(shown, item), *extra), names, written, env) for item in items]


def shown_as(code: Value, item: Raw) -> Argument:
    """An argument that a message quotes as `code`, unless it is a scalar, and so short."""
    return item if type(item) in SCALAR_KINDS else Promise.kept(code, item)


def results_list(results: Iterable[Raw], names: Character | None = None) -> List:
    return List(list(map(box, results))).with_names(names)


def simplified(results: Sequence[Raw], names: Character | None, *, higher: bool = False) -> Value:
    """Results of length one as a vector, and of any other one length as a matrix's columns."""
    scalars = scalars_as_vector(results)
    if scalars is not None:
        return scalars.with_names(names)
    items = results_list(results, names)
    lengths = set(map(len, items.data))
    if len(lengths) != 1 or lengths == {0}:
        return items
    if lengths == {1}:
        return call("unlist", items, recursive=False)
    first, parts = items.item(0), items.tolist()
    if all(map(is_factor, parts)):
        parts = list(map(unfactor, parts))
    cells = combine(parts, use_names=False)
    if len(cells) != len(first) * len(items) or not isinstance(first, Vector):
        return items
    stacked = higher and first.dim and all(getattr(x, "dim", None) == first.dim for x in items.data)
    return _stacked(
        cells, first if stacked else first.bare().with_names(first.names_vector), len(items), names
    )


def _stacked(cells: Vector, model: Vector, count: int, names: Character | None) -> Vector:
    """`count` results shaped like the model, side by side along a new last axis."""
    shape = model.dim or (len(model),)
    labels = map(model.axis_labels, range(len(shape))) if model.dim else [model.names_vector]
    axes = model.dimnames and model.dimnames.names
    shaped = cells.with_attr("dim", Integer([*shape, count]))
    return shaped.with_dimnames(*labels, names, axes=axes and [*axes, ""])


def _result_names(x: Value, items: Vector, use_names: bool) -> Character | None:
    return items.names_vector or (x.bare() if use_names and isinstance(x, Character) else None)


def _simplify_as_asked(results: Sequence[Raw], names: Character | None, how: Vector) -> Value:
    if how.tolist() == [False]:
        return results_list(results, names)
    return simplified(results, names, higher=how.tolist() == ["array"])


@builtin("lapply(X, FUN, ...)")
def lapply(x: Value, fun: Invocable, dots: LazyDots, context: Context) -> List:
    """Call a function on each element, or each column, and return a list of the results."""
    items = elements_of(x)
    return results_list(call_each(fun, unboxed_items(items), dots, context.env), items.names_vector)


@builtin("sapply(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE)")
def sapply(
    x: Value, fun: Invocable, dots: LazyDots, simplify: Vector, use_names: bool, context: Context
) -> Value:
    """Call a function on each element, or each column, and return a vector or matrix."""
    items = elements_of(x)
    results = call_each(fun, unboxed_items(items), dots, context.env)
    return _simplify_as_asked(results, _result_names(x, items, use_names), simplify)


def _check_result(result: Value, model: Vector, number: int) -> None:
    culprit = f"but FUN(X[[{number}]]) result is"
    if len(result) != len(model):
        raise RError(f"values must be length {len(model)},\n {culprit} length {len(result)}")
    widens = isinstance(result, Logical | Integer) and isinstance(model, Integer | Double)
    if result.type_name != model.type_name and not widens:
        raise RError(
            f"values must be type '{model.type_name}',\n {culprit} type '{result.type_name}'"
        )


@builtin("vapply(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE)")
def vapply(
    x: Value, fun: Invocable, fun_value: Vector, dots: LazyDots, use_names: bool, context: Context
) -> Vector:
    """As sapply, but every result must have the type and length of `FUN.VALUE`."""
    items = elements_of(x)
    results = call_each(fun, unboxed_items(items), dots, context.env)
    names = _result_names(x, items, use_names) if use_names else None
    cells = scalars_as_vector(results)
    values = [box(result) for result in (results[:1] if cells else results)]
    for number, value in enumerate(values, start=1):
        _check_result(value, fun_value, number)
    cells = coerce(cells or combine(values, use_names=False), fun_value.kind)
    if len(fun_value) == 1:
        return cells.with_names(names)
    model = fun_value if use_names else fun_value.without("names", "dimnames")
    if use_names and values and not model.keeping("names", "dimnames"):
        model = model.with_attrs(
            {**values[0].keeping("dimnames" if model.dim else "names"), **model.attrs}
        )
    return _stacked(cells, model, len(results), names)


def _recycled_columns(values: list[Value]) -> list[list[Raw]]:
    columns = [unboxed_items(elements_of(value)) for value in values]
    if not all(columns):
        return []
    longest = max(map(len, columns), default=0)
    if any(longest % len(column) for column in columns):
        warn("longer argument not a multiple of length of shorter")
    return [(column * -(-longest // len(column)))[:longest] for column in columns]


@builtin("mapply(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE)")
def mapply(
    fun: Invocable, dots: Dots, more_args: List, simplify: Vector, use_names: bool, context: Context
) -> Value:
    """Call a function on the first elements of several vectors, then on the second, and so on."""
    fixed = unboxed_items(more_args)
    names = (*dots.names, *(name or None for name, _ in more_args.items()))
    rows = zip(*_recycled_columns(dots.values), strict=True)
    results = [fun.invoke((*row, *fixed), names, None, context.env) for row in rows]
    first = dots.values[0] if dots.values else NULL
    labels = _result_names(first, elements_of(first), True) if use_names else None
    labels = labels and Character(gather(labels, np.arange(len(results))))
    return _simplify_as_asked(results, labels, simplify)


@builtin("Map(f, ..., MoreArgs = NULL, USE.NAMES = TRUE)")
def map_(f: Invocable, dots: Dots, more_args: List, use_names: bool, context: Context) -> Value:
    """As mapply, but the result is always a list."""
    return mapply(f, dots, more_args, Logical([False]), use_names, context)


@builtin('replicate(n, expr, simplify = "array")')
def replicate(n: int, expr: Promise, simplify: Vector, context: Context) -> Value:
    """Run code n times, and collect the results. Useful for simulations."""
    if n < 0:
        raise RError("invalid 'length' argument")
    require_memory(n)
    trial = Closure.of(List.named({DOTS: MISSING}), expr.expr, expr.env)
    return _simplify_as_asked(call_each(trial, repeat(0, n), NO_DOTS, context.env), None, simplify)


@builtin("simplify2array(x, higher = TRUE)")
def simplify_to_array(x: Value, higher: bool) -> Value:
    """Turn a list of equally long results into a vector, matrix or array."""
    return simplified(x.tolist(), x.names_vector, higher=higher) if isinstance(x, List) else x


@builtin("eapply(env, FUN, ..., all.names = FALSE, USE.NAMES = TRUE)")
def eapply(
    env: Environment,
    fun: Invocable,
    dots: LazyDots,
    all_names: bool,
    use_names: bool,
    context: Context,
) -> List:
    """Call a function on each variable of an environment."""
    results = lapply(call("as.list", env, all_names=all_names), fun, dots, context)
    return results if use_names else results.bare()


@builtin('rapply(object, f, classes = "ANY", deflt = NULL, how = "unlist", ...)')
def rapply(
    object_: Value,
    f: Invocable,
    classes: list[str],
    deflt: Value,
    how: Literal["unlist", "replace", "list"],
    dots: LazyDots,
) -> Value:
    """Call a function on the elements of a nested list, or on those of some classes."""
    if not isinstance(object_, List):
        raise RError("'object' must be a list or expression")

    def visit(x: Value) -> Value:
        if isinstance(x, List):
            parts = [visit(part) for part in x.data]  # map() would use up the C stack
            return List(parts).with_attrs(x.attrs if how == "replace" else x.keeping("names"))
        if "ANY" in classes or not set(classes).isdisjoint(class_of(x)):
            return call(f, x, dots)
        return x if how == "replace" else deflt

    return call("unlist", visit(object_)) if how == "unlist" else visit(object_)
