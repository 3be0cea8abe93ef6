"""How factors behave when indexed, combined, compared and calculated with."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from rlike.display.text import first_few
from rlike.library.base.factors import texts_of, with_levels
from rlike.runtime import Context, Dots, Subscripts, builtin, call, note
from rlike.runtime.arguments import missing_argument
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_integer,
    codes_of,
    is_factor,
    levels_of,
    make_factor,
    unfactor,
    warn,
)
from rlike.values.arithmetic import COMPARISONS, binary
from rlike.values.combining import combine
from rlike.values.extraction import element, gather, subset
from rlike.values.factors import all_levels, level_labels
from rlike.values.grouping import match
from rlike.values.replacement import replace_element, replace_subset

_AS_NUMBERS = "This is a factor. If its labels are numbers, use as.numeric(as.character(x))."


def _like(factor: Value, codes: Value) -> Value:
    return codes.with_attrs({**codes.attrs, **factor.keeping("contrasts", "levels", "class")})


@builtin("`[.factor`(x, ..., drop = FALSE)")
def subset_factor(x: Vector, dots: Subscripts, drop: bool) -> Value:
    """Take elements of a factor. All the levels stay, unless `drop = TRUE`."""
    taken = _like(x, subset(x, dots.values))
    return call("droplevels", taken) if drop else taken


@builtin("`[[.factor`(x, ...)")
def factor_element(x: Vector, dots: Subscripts) -> Value:
    """Take one element of a factor."""
    return _like(x, element(x, dots.values))


def _codes_for(factor: Value, value: Value) -> Integer:
    """The value in the factor's coding, with R's warning for a label that is not a level."""
    texts = texts_of(value) if isinstance(value, Vector) else Character([])
    codes = match(texts, level_labels(factor))
    unknown = texts.data[(codes < 0) & ~texts.is_na()]
    if len(unknown):
        warn("invalid factor level, NA generated")
        note(
            f"'{unknown[0]}' is not among the factor's levels ({first_few(levels_of(factor))})."
            f' Add it first: levels(x) <- c(levels(x), "{unknown[0]}").'
        )
    return Integer.masked(codes + 1, codes < 0)


def _declare_replacement(name: str, replace: Callable[[Value, list[Value], Value], Value]) -> None:
    @builtin(f"`{name}.factor`(x, ..., value)", doc="Replace elements with existing levels.")
    def method(x: Vector, dots: Subscripts, value: Value) -> Value:
        return replace(x, dots.values, _codes_for(x, value))


_declare_replacement("[<-", replace_subset)
_declare_replacement("[[<-", replace_element)


@builtin("c.factor(..., recursive = TRUE)", ignore=["recursive"])
def combine_factors(dots: Dots) -> Vector:
    """Combine factors into one that has all their levels."""
    factors = [as_integer(value) for value in dots.values if is_factor(value)]
    if len(factors) < sum(value is not NULL for value in dots.values):
        return combine(dots.values, dots.names)
    levels = all_levels(factors)
    parts = [with_levels(x, levels) if isinstance(x, Integer) else x for x in dots.values]
    ordered = all(x.inherits("ordered") and levels_of(x) == levels for x in factors)
    joined = combine(parts, dots.names).with_attr("levels", Character(levels))
    return joined.with_class(*["ordered"] * ordered, "factor")


@builtin("rep.factor(x, ...)")
def repeat_factor(x: Vector, dots: Dots) -> Value:
    """Repeat the elements of a factor."""
    return _like(x, call("rep", x.with_attrs(x.keeping("names")), dots))


def _undefined(operands: Sequence[Value], complaint: str) -> Logical:
    warn(complaint)
    note(_AS_NUMBERS)
    return Logical.all_na(max(map(len, operands)))


def _labels(x: Value) -> Value:
    """What a factor is compared by. A level that is NA equals itself."""
    if not isinstance(x, Vector) or not is_factor(x):
        return x
    labels = unfactor(x).without("names")
    if labels.has_na():
        return labels.like(
            np.where(labels.is_na() & ~x.is_na(), "  NA ", labels.data), labels.attrs
        )
    return labels


def _equality(operator: str, e1: Value, e2: Value) -> Vector:
    if is_factor(e1) and is_factor(e2) and set(levels_of(e1)) != set(levels_of(e2)):
        hint = "Compare their labels instead: as.character(a) == as.character(b)."
        raise RError("level sets of factors are different", hint=hint)
    factor, other = (e1, e2) if is_factor(e1) else (e2, e1)
    levels = level_labels(factor)
    if isinstance(factor, Integer) and len(factor) > len(levels) and not other.attrs:
        if len(other) == 1:
            each = _labels(make_factor(np.arange(len(levels)), levels))
            return Logical(gather(binary(operator, each, other), codes_of(factor)))
        if type(other) is Integer:
            return _equal_to_integers(operator, factor, other)
    return binary(operator, _labels(e1), _labels(e2))


def _equal_to_integers(operator: str, factor: Integer, other: Integer) -> Vector:
    """As comparing both as text, without spelling out every number."""
    spelt = [
        int(level) if re.fullmatch(r"0|-?[1-9][0-9]{0,9}", level or "") else np.inf
        for level in levels_of(factor)
    ]
    return binary(operator, Double(gather(Double(spelt), codes_of(factor))), other)


def _ranks(x: Value, ordered: Value) -> Integer:
    if isinstance(x, Integer) and x.inherits("ordered"):
        if x is not ordered and levels_of(x) != levels_of(ordered):
            raise RError("level sets of factors are different")
        return x.bare()
    texts = texts_of(x) if isinstance(x, Vector) else Character([])
    ranks = match(texts, level_labels(ordered))
    return Integer.masked(ranks + 1, ranks < 0)


@builtin("Ops.factor(e1, e2)", "Ops.ordered(e1, e2)")
def operate_on_factors(e1: Value, e2: Promise | None, context: Context) -> Vector:
    """Factors can be tested with == and !=, and ordered ones also with < and >."""
    operator = context.generic
    operands = [e1] if e2 is None else [e1, e2.value()]
    ordered = next((x for x in operands if x.inherits("ordered")), None)
    if operator in ("==", "!="):
        if e2 is None:
            raise missing_argument("e2")
        return _equality(operator, *operands)
    if ordered is None:
        return _undefined(operands, f"‘{operator}’ not meaningful for factors")
    if operator not in COMPARISONS:
        return _undefined(operands, f"'{operator}' is not meaningful for ordered factors")
    return binary(operator, *(_ranks(x, ordered) for x in operands))


@builtin("Math.factor(x, ...)", "Summary.factor(..., na.rm)", ignore=["x", "na.rm"])
def refuse_arithmetic(context: Context) -> Value:
    """Categories cannot be summed or rounded."""
    raise RError(f"‘{context.generic}’ not meaningful for factors", hint=_AS_NUMBERS)


@builtin("Summary.ordered(..., na.rm = FALSE)")
def extreme_levels(dots: Dots, na_rm: bool, context: Context) -> Value:
    """The lowest or highest level that occurs."""
    name, first = context.generic, dots.values[0]
    if name not in ("min", "max", "range"):
        raise RError(f"'{name}' not defined for ordered factors")
    if not all(x.inherits("ordered") and levels_of(x) == levels_of(first) for x in dots.values):
        raise RError(
            f"'{name}' is only meaningful for ordered factors if all arguments have the same"
            " level sets"
        )
    return _like(first, as_integer(call(name, combine(dots.values), na_rm=na_rm)))
