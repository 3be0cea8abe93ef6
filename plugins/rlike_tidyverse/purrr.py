"""purrr: calling a function on each element."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Atomic,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Environment,
    Integer,
    Invisible,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    as_list,
    builtin,
    call,
    coerce,
    current,
    evaluate,
    parse_expression,
    row_count,
)
from rlike_tidyverse.quoting import as_mapper, uses_dots
from rlike_tidyverse.selecting import holds
from rlike_tidyverse.tibble.making import simplified
from rlike_tidyverse.vectors import (
    as_vector,
    common_size,
    concatenate,
    described,
    is_unspecified,
    recycled,
)

R_PACKAGE = "purrr"

Finish = Callable[[Vector, Context], Value | Invisible]


class _Family(NamedTuple):
    """What a function steps through: the first part of its name."""

    formals: str
    arguments: Callable[[Context], List]
    subject: str
    sample: str


class _Ending(NamedTuple):
    """What a function makes of the results: the last part of its name."""

    finish: Finish
    result: str
    sample: str = ".x * 10"
    simplify: bool = False


def _elements(x: Value) -> Vector:
    if isinstance(x, Atomic) and not x.classes:
        return x.bare().with_names(x.names_vector)
    items = x if isinstance(x, List) else as_list(call("as.list", x))
    return items.with_attrs(items.keeping("names"))


def _items(x: Value) -> list[Value]:
    return as_list(_elements(x)).tolist()


def _plucked(x: Value, path: Vector, default: Value) -> Value:
    for step in as_list(path).tolist():
        if not isinstance(step, Character | Integer | Double) or len(step) != 1 or step.has_na():
            raise RError("Index must be one name or one position.")
        items, key = as_list(_elements(x)), step.data[0]
        if isinstance(step, Character):
            x = items.get(key) or NULL
        else:
            x = items.item(int(key) - int(key > 0)) if 1 <= abs(key) <= len(items) else NULL
    return default if x is NULL else x


def _results(lists: List, f: Value, dots: Dots, *, simplify: bool) -> Vector:
    """With `simplify`, results of one value each come as a vector."""
    columns = [_elements(x) for x in lists.tolist()]
    size = common_size(columns) if columns else 0
    if size == 0:
        return List([])
    steps = [recycled(x, size, ".y") for x in columns]
    if isinstance(f, Vector):
        plucked = [_plucked(x, f, dots.get(".default") or NULL) for x in as_list(steps[0]).data]
        results = call("sapply", List(plucked), "identity") if simplify else List(plucked)
    else:
        by_place = isinstance(f, Call) and not uses_dots(f)
        arguments = Dots([*steps], tuple(None if by_place else x or None for x, _ in lists.items()))
        settings = {"MoreArgs": dots.to_list(), "SIMPLIFY": simplify, "USE.NAMES": False}
        results = call("mapply", arguments, FUN=as_mapper(f), **settings)
    if len(results) != size or as_vector(results, ".f").dim:
        raise RError(f"ℹ In index: 1.\n! Result must be length 1, not {len(results) // size}.")
    return as_vector(results, ".f").with_names(steps[0].names_vector)


def _typed(kind: type[Vector]) -> Finish:
    def finish(results: Vector, _: Context) -> Vector:
        for index, x in enumerate(results.data if isinstance(results, List) else (), start=1):
            if len(x) != 1:
                raise RError(f"ℹ In index: {index}.\n! Result must be length 1, not {len(x)}.")
        if not _fits(results, kind):
            raise RError(f"Can't coerce from {described(results)} to {described(kind([]))}.")
        return coerce(results, kind).with_attrs(results.keeping("names"))

    return finish


def _fits(x: Vector, kind: type[Vector]) -> bool:
    """Whether the values become this type without loss."""
    if len(x) == 0 or x.kind is kind or is_unspecified(x):
        return True
    if kind is Character or not isinstance(x, Numeric):
        return False
    return np.array_equal(as_double(coerce(x, kind)).data, as_double(x).data, equal_nan=True)


def _combined(results: Vector, _: Context) -> Vector:
    parts = [as_vector(x, ".f") for x in results.data]
    if any(row_count(part) != 1 for part in parts):
        raise RError("Each result must have size 1.")
    return concatenate(parts).with_names(results.names_vector) if parts else NULL


def _given(context: Context, formal: str) -> Value:
    value = context.given(formal)
    if value is None:
        raise RError(f'argument "{formal}" is missing, with no default')
    return value


def _with_index(context: Context) -> List:
    x = _elements(_given(context, ".x"))
    return List([x, x.names_vector or Integer(np.arange(1, len(x) + 1))])


def _as_table(results: Vector, context: Context) -> Value:
    return call("bind_rows", results, Dots([context.given(".id") or NULL], (".id",)))


_FAMILIES = {
    "map": _Family(".x", lambda c: List([_given(c, ".x")]), "each element", "1:2"),
    "map2": _Family(
        ".x, .y",
        lambda c: List([_given(c, ".x"), _given(c, ".y")]),
        "pairs of elements",
        "1:2, 3:4",
    ),
    "pmap": _Family(
        ".l",
        lambda c: as_list(_elements(_given(c, ".l"))),
        "each row of a list of vectors",
        "list(1:2, 3:4)",
    ),
    "imap": _Family(".x", _with_index, "each element and its name", "1:2"),
}
_ROW = "data.frame(k = .x)"
_ENDINGS = {
    "": _Ending(lambda results, _: results, "a list"),
    "_dbl": _Ending(_typed(Double), "numbers", simplify=True),
    "_int": _Ending(_typed(Integer), "whole numbers", simplify=True),
    "_chr": _Ending(_typed(Character), "text", 'paste("item", .x)', simplify=True),
    "_lgl": _Ending(_typed(Logical), "TRUE or FALSE", ".x > 1", simplify=True),
    "_vec": _Ending(_combined, "a vector of any type, such as dates"),
    "_df": _Ending(_as_table, "a table of the stacked results", _ROW),
    "_dfr": _Ending(_as_table, "a table of the stacked results", _ROW),
    "_dfc": _Ending(
        lambda results, _: call("bind_cols", results),
        "a table of the results side by side",
        "set_names(data.frame(.x), letters[.x])",
    ),
}


def _declare_map(name: str, family: _Family, ending: _Ending) -> None:
    source = ".id = NULL, " if ending.finish is _as_table else ""
    usage = f"{name}({family.formals}, .f, ..., {source}.progress = FALSE)"
    doc = f"""Call a function on {family.subject}, giving {ending.result}.

    A formula such as ~ .x * 2 stands for a function.

    Example:
        {name}({family.sample}, ~ {ending.sample})
    """

    @builtin(usage, ignore=[".x", ".y", ".l", ".id", ".progress"], doc=doc)
    def mapped(f: Value, dots: Dots, context: Context) -> Value | Invisible:
        results = _results(family.arguments(context), f, dots, simplify=ending.simplify)
        return ending.finish(results, context)


def _declare_family(name: str, family: _Family) -> None:
    for suffix, ending in _ENDINGS.items():
        _declare_map(name + suffix, family, ending)

    def unchanged(_: Vector, context: Context) -> Invisible:
        return Invisible(context.given(family.formals.split(",")[0]))

    _declare_map(name.replace("map", "walk"), family, _Ending(unchanged, "no result", "print(.x)"))


for _name, _family in _FAMILIES.items():
    _declare_family(_name, _family)


def _declare_sieve(name: str, wanted: bool, doc: str) -> None:
    @builtin(f"{name}(.x, .p)", doc=doc)
    def sieve(x: Value, p: Value) -> Value:
        test = as_mapper(p)
        return call("[", x, Logical([holds(test, item) == wanted for item in _items(x)]))


_declare_sieve("keep", True, "The elements, or columns, that pass a test.")
_declare_sieve("discard", False, "The elements, or columns, that fail a test.")


def _declare_quantifier(name: str, combine: Callable[[Iterable[bool]], bool], doc: str) -> None:
    @builtin(f"{name}(.x, .p)", doc=f"{doc}\n\nExample:\n    {name}(iris, is.numeric)")
    def quantifier(x: Value, p: Value) -> bool:
        test = as_mapper(p)
        return combine(holds(test, item) for item in _items(x))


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
    results = [call(mapper, item, dots) if holds(test, item) else item for item in _items(x)]
    return List(results).with_names(items.names_vector)


@builtin("compact(.x)")
def compact(x: Value) -> Value:
    """Drop the elements that are NULL or empty."""
    return call("[", x, Logical([len(item) > 0 for item in _items(x)]))


@builtin("list_c(x)")
def list_c(x: List) -> Vector:
    """Join a list's elements into one vector."""
    parts = [as_vector(item, "x") for item in x.data if item is not NULL]
    return concatenate(parts) if parts else NULL


def _sequence(x: Value, init: Value | None) -> list[Value]:
    return [*([] if init is None else [init]), *_items(x)]


@builtin('reduce(.x, .f, ..., .init, .dir = "forward")')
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


@builtin('accumulate(.x, .f, ..., .init, .dir = "forward")')
def accumulate_elements(x: Value, f: Value, dots: Dots, init: Value | None) -> Value:
    """As reduce, keeping each step's result."""
    mapper = as_mapper(f)
    steps = accumulate(_sequence(x, init), lambda a, b: call(mapper, a, b, dots))
    return simplified([as_vector(step, ".f") for step in steps], ".x")


@builtin("pluck(.x, ..., .default = NULL)")
def pluck(x: Value, dots: Dots, default: Value) -> Value:
    """Reach into nested lists by names or positions."""
    return _plucked(x, dots.to_list(), default)


@builtin("possibly(.f, otherwise = NULL, quiet = TRUE)")
def possibly(f: Value, otherwise: Value) -> Value:
    """A function that gives `otherwise` where .f would stop with an error.

    Example:
        map_dbl(list(1, "a"), possibly(log, NA))
        safely(log)("a")$error
    """
    return _guarded("tryCatch(.f(...), error = function(e) otherwise)", f, otherwise)


@builtin("safely(.f, otherwise = NULL, quiet = TRUE)")
def safely(f: Value, otherwise: Value) -> Value:
    """A function that never stops, and gives a list of the `result` of .f and its `error`."""
    failure = "function(e) list(result = otherwise, error = e)"
    return _guarded(
        f"tryCatch(list(result = .f(...), error = NULL), error = {failure})", f, otherwise
    )


def _guarded(body: str, f: Value, otherwise: Value) -> Value:
    known = List.named({".f": as_mapper(f), "otherwise": otherwise})
    return evaluate(
        parse_expression(f"function(...) {body}"), Environment.from_list(known, current().base)
    )


@builtin("set_names(x, nm = x)")
def set_names(x: Vector, nm: Character | None) -> Vector:
    """Name the elements, by default after themselves."""
    return as_vector(call("names<-", x, nm), "x")


@builtin("list_rbind(x, names_to = NULL)")
def list_rbind(x: List, names_to: Value) -> Value:
    """Stack a list of tables."""
    return call("bind_rows", x, Dots([names_to], (".id",)))


@builtin("list_cbind(x)")
def list_cbind(x: List) -> Value:
    """Put a list of tables side by side.

    Example:
        list_cbind(list(women["height"], women["weight"]))
    """
    return call("bind_cols", x)
