"""purrr: calling a function on each element."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    coerce,
)
from rlike_tidyverse.quoting import as_mapper
from rlike_tidyverse.selecting import holds
from rlike_tidyverse.tibble.making import simplified
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, described, recycled

R_PACKAGE = "purrr"

Arguments = Callable[[Context], List]
"""The lists that a function steps through together."""
Finish = Callable[[List, Context], Value | Invisible]


def _elements(x: Value) -> List:
    items = x if isinstance(x, List) else as_list(call("as.list", x))
    return items.with_attrs(items.keeping("names"))


def _plucked(x: Value, path: Vector) -> Value:
    for step in as_list(path).tolist():
        if not isinstance(step, Character | Integer | Double) or len(step) != 1:
            raise RError("Index must be one name or one position.")
        items = _elements(x)
        if isinstance(step, Character):
            x = items.get(step.data[0]) or NULL
        else:
            x = items.item(int(step.data[0]) - 1) if 0 < step.data[0] <= len(items) else NULL
    return x


def _results(lists: List, f: Value, dots: Dots) -> List:
    columns = [_elements(x) for x in lists.tolist()]
    if not columns:
        return List([])
    size = common_size(columns)
    rows = zip(*(recycled(x, size, ".y").tolist() for x in columns), strict=True)
    if isinstance(f, Vector):
        values = [_plucked(row[0], f) for row in rows]
    else:
        mapper, names = as_mapper(f), tuple(name or None for name, _ in lists.items())
        values = [call(mapper, Dots(list(row), names), dots) for row in rows]
    return List(values).with_names(columns[0].names_vector if len(columns[0]) == size else None)


def _typed(kind: type[Vector]) -> Finish:
    def finish(results: List, _: Context) -> Vector:
        for index, x in enumerate(results.tolist(), start=1):
            if len(x) != 1:
                raise RError(f"ℹ In index: {index}.\n! Result must be length 1, not {len(x)}.")
            fits = isinstance(x, Character if kind is Character else Numeric)
            if (
                not fits
                or coerce(coerce(x, kind), x.kind).tolist() != x.tolist()
                and not x.has_na()
            ):
                raise RError(
                    f"ℹ In index: {index}.\n! Can't coerce from {described(x)} to"
                    f" {described(kind([]))}."
                )
        return kind([coerce(x, kind).data[0] for x in results.data]).with_names(results.names)

    return finish


def _given(context: Context, formal: str) -> Value:
    value = context.given(formal)
    if value is None:
        raise RError(f'argument "{formal}" is missing, with no default')
    return value


def _with_index(context: Context) -> List:
    x = _elements(_given(context, ".x"))
    return List([x, x.names_vector or Integer(np.arange(1, len(x) + 1))])


def _as_table(results: List, context: Context) -> Value:
    return call("bind_rows", results, Dots([context.given(".id") or NULL], (".id",)))


_FAMILIES: dict[str, tuple[str, Arguments, str]] = {
    "map": (".x", lambda c: List([_given(c, ".x")]), "each element"),
    "map2": (".x, .y", lambda c: List([_given(c, ".x"), _given(c, ".y")]), "pairs of elements"),
    "pmap": (".l", lambda c: _elements(_given(c, ".l")), "each row of a list of vectors"),
    "imap": (".x", _with_index, "each element and its name"),
}
_FINISHES: dict[str, tuple[Finish, str]] = {
    "": (lambda results, _: results, "a list"),
    "_dbl": (_typed(Double), "numbers"),
    "_int": (_typed(Integer), "whole numbers"),
    "_chr": (_typed(Character), "text"),
    "_lgl": (_typed(Logical), "TRUE or FALSE"),
    "_df": (_as_table, "a table of the stacked results"),
    "_dfr": (_as_table, "a table of the stacked results"),
    "_dfc": (lambda results, _: call("bind_cols", results), "a table of the results side by side"),
}


_SAMPLE_BODIES = {
    "chr": 'paste("item", .x)',
    "lgl": ".x > 1",
    "_df": "data.frame(k = .x)",
    "dfr": "data.frame(k = .x)",
    "dfc": "set_names(data.frame(.x), letters[.x])",
    "alk": "print(.x)",
}


def _declare_map(name: str, formals: str, arguments: Arguments, finish: Finish, doc: str) -> None:
    inputs = {".x": "1:2", ".x, .y": "1:2, 3:4", ".l": "list(1:2, 3:4)"}[formals]
    doc += f"\n\nExample:\n    {name}({inputs}, ~ {_SAMPLE_BODIES.get(name[-3:], '.x * 10')})"
    source = ", .id = NULL" * (finish is _as_table)

    @builtin(f"{name}({formals}, .f, ...{source})", ignore=[".x", ".y", ".l", ".id"], doc=doc)
    def mapped(f: Value, dots: Dots, context: Context) -> Value | Invisible:
        return finish(_results(arguments(context), f, dots), context)


def _declare_family(family: str, formals: str, arguments: Arguments, what: str) -> None:
    for suffix, (finish, result) in _FINISHES.items():
        doc = f"Call a function, or a formula such as ~ .x * 2, on {what}, giving {result}."
        _declare_map(family + suffix, formals, arguments, finish, doc)

    def unchanged(_: List, context: Context) -> Invisible:
        return Invisible(context.given(formals.split(",")[0]))

    doc = f"Call a function on {what}, for its effect."
    _declare_map(family.replace("map", "walk"), formals, arguments, unchanged, doc)


for _family, _details in _FAMILIES.items():
    _declare_family(_family, *_details)


def _declare_sieve(name: str, wanted: bool, doc: str) -> None:
    @builtin(f"{name}(.x, .p)", doc=doc)
    def sieve(x: Value, p: Value) -> Value:
        test = as_mapper(p)
        return call("[", x, Logical([holds(test, item) == wanted for item in _elements(x).data]))


_declare_sieve("keep", True, "The elements, or columns, that pass a test.")
_declare_sieve("discard", False, "The elements, or columns, that fail a test.")


def _declare_quantifier(name: str, combine: Callable[[Iterable[bool]], bool], doc: str) -> None:
    @builtin(f"{name}(.x, .p)", doc=f"{doc}\n\nExample:\n    {name}(iris, is.numeric)")
    def quantifier(x: Value, p: Value) -> bool:
        test = as_mapper(p)
        return combine(holds(test, item) for item in _elements(x).data)


_declare_quantifier("every", all, "Whether all the elements pass a test.")
_declare_quantifier("some", any, "Whether any element passes a test.")


@builtin("map_if(.x, .p, .f, ...)")
def map_if(x: Value, p: Value, f: Value, dots: Dots) -> List:
    """Call a function on the elements that pass a test, and keep the others as they are.

    Example:
        map_if(list(1.26, "a"), is.numeric, round)
        list_c(compact(list(1:2, NULL, 3)))
    """
    items, test, mapper = _elements(x), as_mapper(p), as_mapper(f)
    results = [call(mapper, item, dots) if holds(test, item) else item for item in items.data]
    return List(results).with_names(items.names_vector)


@builtin("compact(.x)")
def compact(x: Value) -> Value:
    """Drop the elements that are NULL or empty."""
    return call("[", x, Logical([len(item) > 0 for item in _elements(x).data]))


@builtin("list_c(x)")
def list_c(x: List) -> Vector:
    """Join a list's elements into one vector."""
    parts = [as_vector(item, "x") for item in x.data if item is not NULL]
    return concatenate(parts) if parts else NULL


def _sequence(x: Value, init: Value | None) -> list[Value]:
    return [*filter(None, [init]), *_elements(x).tolist()]


@builtin("reduce(.x, .f, ..., .init)")
def reduce_elements(x: Value, f: Value, dots: Dots, init: Value | None) -> Value:
    """Combine the elements two at a time, from the left.

    Example:
        reduce(1:4, `+`)
        accumulate(1:4, `+`)
        names(keep(iris, is.factor))
        names(discard(iris, is.factor))
        pluck(set_names(list(1, 2), c("a", "b")), "b")
        list_rbind(list(head(women, 1), tail(women, 1)))
    """
    items, mapper = _sequence(x, init), as_mapper(f)
    if not items:
        raise RError("Must supply `.init` when `.x` is empty.")
    return reduce(lambda a, b: call(mapper, a, b, dots), items)


@builtin("accumulate(.x, .f, ..., .init)")
def accumulate_elements(x: Value, f: Value, dots: Dots, init: Value | None) -> Value:
    """As reduce, keeping each step's result."""
    mapper = as_mapper(f)
    steps = accumulate(_sequence(x, init), lambda a, b: call(mapper, a, b, dots))
    return simplified([as_vector(step, ".f") for step in steps], ".x")


@builtin("pluck(.x, ...)")
def pluck(x: Value, dots: Dots) -> Value:
    """Reach into nested lists by names or positions."""
    return _plucked(x, dots.to_list())


@builtin("set_names(x, nm = x)")
def set_names(x: Vector, nm: Character | None) -> Vector:
    """Name the elements, by default after themselves."""
    return as_vector(call("names<-", x, nm), "x")


@builtin("list_rbind(x, names_to = NULL)")
def list_rbind(x: List, names_to: Value) -> Value:
    """Stack a list of tables."""
    return call("bind_rows", x, Dots([names_to], (".id",)))
