"""Vector operations that keep dates, times and durations what they are.

Each works on the numbers behind the class, and puts the class back on the result.
"""

from __future__ import annotations

import numpy as np

from rlike.library.base.dates.durations import amount, plain, restored, units_of
from rlike.library.base.dates.moments import names_of, zone_of
from rlike.library.base.elements import as_atomic
from rlike.runtime import Context, Dots, Subscripts, builtin, call
from rlike.values import (
    MISSING,
    NULL,
    Character,
    Double,
    List,
    RError,
    Value,
    Vector,
    as_double,
    box,
)
from rlike.values.extraction import element, subset
from rlike.values.replacement import replace_element, replace_subset

_CLASSES = ("Date", "POSIXct", "POSIXlt", "difftime")


def _methods(name: str, formals: str, classes: tuple[str, ...] = _CLASSES) -> list[str]:
    return [f"`{name}.{kind}`({formals})" for kind in classes]


def _numbers_for(value: Value, model: Value) -> Value:
    """Anything that can stand beside `model`, such as text beside dates, as its kind of number."""
    if model.inherits("difftime"):
        return as_double(value) if isinstance(value, Character) else amount(value, units_of(model))
    return plain(call("as.Date" if model.inherits("Date") else "as.POSIXct", value))


@builtin(*_methods("[", "x, ..., drop = TRUE"))
def get_subset(x: Value, dots: Subscripts, drop: bool) -> Value:
    """Take some of the elements."""
    if x.inherits("POSIXlt") and len(dots.values) == 2:
        return element(x, dots.values[1:]) if dots.values[0] is MISSING else _field_at(x, dots)
    return restored(subset(plain(x), dots.values, drop=drop), x)


def _field_at(x: Value, dots: Subscripts) -> Value:
    return subset(element(x, dots.values[1:]), dots.values[:1])


@builtin(*_methods("[[", "x, ..., drop = TRUE"))
def get_element(x: Value, dots: Subscripts) -> Value:
    """Take one element."""
    if isinstance(x, List) and any(isinstance(index, Character) for index in dots.values):
        return element(x, dots.values[-1:])
    return restored(element(plain(x), dots.values), x)


def _declare_replacement(name: str) -> None:
    @builtin(*_methods(name, "x, ..., value"), doc="Replace elements.")
    def replace(x: Value, dots: Subscripts, value: Value) -> Value:
        put = replace_subset if name == "[<-" else replace_element
        return restored(put(plain(x), dots.values, _numbers_for(value, x)), x) if len(value) else x


_declare_replacement("[<-")
_declare_replacement("[[<-")


def _declare_passthrough(name: str, doc: str) -> None:
    @builtin(*_methods(name, "x, ..."), doc=doc)
    def method(x: Value, dots: Dots) -> Value:
        return restored(call(name, plain(x), dots), x)


_declare_passthrough("rep", "Repeat the elements.")
_declare_passthrough("rev", "The elements in reverse order.")
_declare_passthrough("unique", "The elements without repeats.")
_declare_passthrough("sort", "The elements in order.")
_declare_passthrough("length<-", "Cut short, or pad with NA.")


def _declare_statistic(name: str, doc: str) -> None:
    @builtin(*_methods(name, "x, ..."), doc=doc)
    def method(x: Value, dots: Dots) -> Value:
        return restored(call(name, plain(x), dots), as_atomic(x))


_declare_statistic("mean", "The average.")
_declare_statistic("median", "The middle value.")
_declare_statistic("weighted.mean", "The weighted average.")


def _pooled(dots: Dots) -> tuple[Dots, Value]:
    """The numbers behind all the arguments on one scale, and a model of their class."""
    model = dots.values[0]
    if model.inherits("difftime"):
        if len({units_of(x) for x in dots.values if x.inherits("difftime")}) > 1:
            model = model.with_attr("units", box("secs"))
    elif len({zone_of(x) for x in dots.values if x.inherits("POSIXt")}) > 1:
        model = model.without("tzone")
    return Dots([_numbers_for(x, model) for x in dots.values], dots.names), model


@builtin(*_methods("c", "..., recursive = FALSE"), ignore=["recursive"])
def concatenate(dots: Dots) -> Value:
    """Combine values into one vector of the first one's class."""
    numbers, model = _pooled(dots)
    return restored(call("c", numbers), model)


def _undefined(name: str, x: Value) -> RError:
    if x.inherits("Date"):
        return RError(f'{name} not defined for "Date" objects')
    kind = "difftime" if x.inherits("difftime") else "POSIXt"
    return RError(f"'{name}' not defined for \"{kind}\" objects")


@builtin(*_methods("Summary", "..., na.rm = FALSE, finite = FALSE"))
def extremes(dots: Dots, na_rm: bool, finite: bool, context: Context) -> Value:
    """The earliest and the latest; durations also have a sum."""
    name = context.generic
    numbers, model = _pooled(dots)
    if name not in ("min", "max", "range") and not (name == "sum" and model.inherits("difftime")):
        raise _undefined(name, model)
    options = {"finite": True} if finite else {}
    return restored(call(name, numbers, na_rm=na_rm, **options), as_atomic(model))


@builtin(*_methods("Math", "x, ...", ("Date", "POSIXt", "difftime")))
def mathematics(x: Value, dots: Dots, context: Context) -> Value:
    """Durations can be rounded, and have a size and a sign."""
    name = context.generic
    allowed = ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif")
    if not x.inherits("difftime") or name not in allowed:
        raise _undefined(name, x)
    return restored(call(name, plain(x), dots), x)


@builtin(*_methods("diff", "x, lag = 1L, differences = 1L, ..."))
def diff(x: Value, lag: int, differences: int) -> Value:
    """The time between each element and the next."""
    if lag < 1 or differences < 1:
        raise RError("'lag' and 'differences' must be integers >= 1")
    x = as_atomic(x)
    for _ in range(min(differences, len(x) + 1)):
        later = np.arange(lag, len(x)) + 1
        x = call("-", call("[", x, Double(later)), call("[", x, Double(later - lag)))
    return x


@builtin(*_methods("summary", "object, digits = 12L, ..."))
def summary(object_: Value, digits: int) -> Value:
    """The extremes, quartiles and mean."""
    x = as_atomic(object_)
    numbers = as_double(plain(x)).bare()
    missing = numbers.is_na()
    figures = call("summary", Double(numbers.data[~missing]), digits=max(digits, 15))
    result = restored(figures, x).with_class("summaryDefault", *x.classes)
    return result.with_attr("NAs", box(int(missing.sum())) if missing.any() else None)


def _declare_view(name: str, doc: str) -> None:
    @builtin(f"{name}.POSIXlt(x, ...)", doc=doc)
    def method(x: Value, dots: Dots) -> Value:
        return call(name, plain(x), dots)


for _name in "length is.na anyNA is.finite as.double as.numeric xtfrm".split():
    _declare_view(_name, "As for the times themselves, rather than for the list of their parts.")


@builtin("names.POSIXlt(x)")
def names_of_times(x: Vector) -> Value:
    """The names of the times, rather than of their parts."""
    return names_of(x) or NULL


@builtin("as.list.POSIXlt(x, ...)")
def times_as_list(x: List) -> List:
    """A list with one element for each time."""
    times = as_double(plain(x))
    return List([restored(times.item(i), x) for i in range(len(times))]).with_names(times.names)
