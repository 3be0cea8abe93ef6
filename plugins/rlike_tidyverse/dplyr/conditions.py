"""Choosing values by conditions: if_else, case_when, recode and their kin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Dots,
    LazyDots,
    Logical,
    RError,
    Value,
    Vector,
    as_double,
    as_logical,
    builtin,
    call,
    codes_of,
    evaluate,
    is_factor,
    is_frame,
    levels_of,
    make_factor,
    match,
    row_count,
    unfactor,
    warn,
)
from rlike_tidyverse.quoting import Quoted, formula_environment, quoted_dots
from rlike_tidyverse.vectors import (
    are_compatible,
    as_vector,
    common_size,
    concatenate,
    described,
    flat_keys,
    is_number,
    missing_cells,
    recycled,
    take,
    type_label,
    wrong_size,
)


class Case(NamedTuple):
    applies: Array | bool
    value: Vector
    label: str


def first_that_applies(cases: Sequence[Case], size: int) -> Vector:
    """For each position, the value of the first case that applies there, or else NA."""
    source, start = np.full(size, -1), 0
    for applies, value, label in cases:
        length = row_count(value)
        if length not in (1, size):
            raise wrong_size(label, size, length)
        source = np.where((source < 0) & applies, start + np.arange(length), source)
        start += length
    values = [case.value if is_frame(case.value) else case.value.without("names") for case in cases]
    return take(concatenate(values, [case.label for case in cases]), source)


def _condition(value: Value, label: str) -> Logical:
    if not isinstance(value, Logical) or len(value) != row_count(value):
        raise RError(f"`{label}` must be a logical vector, not {described(value)}.")
    return value


def _otherwise(default: Vector | None, label: str = ".default") -> list[Case]:
    return [] if default is None else [Case(True, default, label)]


@builtin("if_else(condition, true, false, missing = NULL)")
def if_else(condition: Value, true: Vector, false: Vector, missing: Vector | None) -> Vector:
    """As ifelse, but the two results must be of one type, and dates and factors stay so.

    Example:
        x <- c(5, NA, 20)
        if_else(x > 10, "big", "small", missing = "unknown")
        case_when(is.na(x) ~ "unknown", x > 10 ~ "big", .default = "small")
    """
    test = _condition(condition, "condition")
    cases = [Case(test.is_true(), true, "true"), Case(test.data == 0, false, "false")]
    chosen = first_that_applies(cases + _otherwise(missing, "missing"), len(test))
    return chosen.with_names(test.names_vector)


def _sides(dots: LazyDots) -> list[tuple[Vector, Vector]]:
    sides = []
    for number, code in enumerate(quoted_dots(dots), start=1):
        formula = code.value()
        if formula is NULL:
            continue
        if not isinstance(formula, Call) or formula.name != "~" or len(formula.args) != 2:
            raise RError(
                f"Case {number} (`{code.label}`) must be a two-sided formula,"
                f" not {described(formula)}.",
                hint='Write each case as condition ~ value, such as age < 18 ~ "child".',
            )
        env = formula_environment(formula)
        left, right = (as_vector(evaluate(side, env), f"..{number}") for side in formula.args)
        sides.append((left, right))
    if not sides:
        raise RError("At least one condition must be supplied.")
    return sides


@builtin('case_when(..., .default = NULL, .unmatched = "default", .ptype = NULL, .size = NULL)')
def case_when(dots: LazyDots, default: Vector | None) -> Vector:
    """For each row, the value of the first condition ~ value that holds; otherwise .default."""
    sides = _sides(dots)
    size = common_size([side for pair in sides for side in pair] + [default or Logical([0])])
    cases = []
    for i, (test, value) in enumerate(sides, start=1):
        flags = _condition(recycled(test, size, f"..{i} (left)"), f"..{i} (left)")
        cases.append(Case(flags.is_true(), value, f"..{i} (right)"))
    return first_that_applies(cases + _otherwise(default), size)


@builtin(
    "case_match(.x, ..., .default = NULL, .ptype = NULL)",
    'recode_values(x, ..., from = NULL, to = NULL, default = NULL, unmatched = "default")',
)
def case_match(x: Vector, dots: LazyDots, default: Vector | None) -> Vector:
    """Translate values, each case written as old ~ new, or c(old, old) ~ new."""
    cases = [
        Case(match(unfactor(x), unfactor(old)) >= 0, new, f"..{i} (right)")
        for i, (old, new) in enumerate(_sides(dots), start=1)
    ]
    return first_that_applies(cases + _otherwise(default), len(x))


def _recoded(x: Vector, codes: list[Quoted], default: Vector | None, gap: Vector | None) -> Vector:
    cases = []
    for number, code in enumerate(codes, start=1):
        if not code.name and not is_number(x):
            raise RError(f"Argument {number + 1} must be named.", hint='Write old = "new".')
        old = Character([code.name or str(number)])
        applies = match(x, as_double(old) if is_number(x) else old) >= 0
        cases.append(Case(applies, as_vector(code.value(), code.label), code.label))
    others = ~x.is_na()
    if default is None and all(are_compatible(x, case.value) for case in cases):
        default = x
    if default is not None:
        cases.append(Case(others, default, ".default"))
    elif (others & ~np.logical_or.reduce(np.array([case.applies for case in cases]))).any():
        warn("Unreplaced values treated as NA as `.x` is not compatible.")
    return first_that_applies(cases + _otherwise(gap, ".missing"), len(x))


@builtin("recode(.x, ..., .default = NULL, .missing = NULL)")
def recode(x: Vector, dots: LazyDots, default: Vector | None, missing: Vector | None) -> Vector:
    """Replace values, each written as old = "new".

    Example:
        x <- c("m", "f", "?")
        recode(x, m = "male", f = "female")
        recode_factor(x, m = "male", f = "female")
        case_match(x, c("m", "f") ~ "known", .default = "unknown")
        recode_values(x, "m" ~ 1, "f" ~ 2)
        coalesce(na_if(x, "?"), "unknown")
    """
    if not is_factor(x):
        return _recoded(x, quoted_dots(dots), default, missing)
    levels = _recoded(Character(levels_of(x)), quoted_dots(dots), default, None)
    return relabelled(x, levels) if isinstance(levels, Character) else take(levels, codes_of(x))


@builtin("recode_factor(.x, ..., .default = NULL, .missing = NULL, .ordered = FALSE)")
def recode_factor(
    x: Vector, dots: LazyDots, default: Vector | None, missing: Vector | None, ordered: bool
) -> Value:
    """As recode, giving a factor whose levels are in the order written."""
    codes = quoted_dots(dots)
    values = _recoded(unfactor(x), codes, default, missing)
    wanted = call("c", *(code.value() for code in codes), values)
    return call("factor", values, levels=call("intersect", wanted, values), ordered=ordered)


def relabelled(factor: Vector, labels: Character) -> Vector:
    """A factor with a new label for each level. Equal labels merge, and NA drops a level."""
    levels = Character([x for x in dict.fromkeys(labels.tolist()) if x is not None])
    codes = np.append(match(labels, levels), -1)[codes_of(factor)]
    return make_factor(codes, levels, ordered=factor.inherits("ordered"))


@builtin("coalesce(..., .ptype = NULL, .size = NULL)")
def coalesce(dots: Dots) -> Vector:
    """For each position, the first of the vectors that is not missing there."""
    values = [as_vector(value, "...") for value in dots.values if value is not NULL]
    if not values:
        raise RError("`...` can't be empty.")
    size = common_size(values)
    labelled = ((x, f"..{i}") for i, x in enumerate(values, start=1))
    cases = [Case(_has_value(recycled(x, size, label)), x, label) for x, label in labelled]
    return first_that_applies(cases, size)


def _has_value(x: Vector) -> Array:
    """A row of a matrix or a table is missing only if all of it is."""
    return np.asarray(np.logical_or.reduce([~missing_cells(part) for part in flat_keys([x])]))


@builtin("na_if(x, y)")
def na_if(x: Vector, y: Vector) -> Vector:
    """Turn a value, such as -99 or "", into NA."""
    if not are_compatible(x, y):
        raise RError(f"Can't convert `y` <{type_label(y)}> to match type of `x` <{type_label(x)}>.")
    other = recycled(y, row_count(x), "y")
    equal = as_logical(call("==", unfactor(x), unfactor(other))).is_true()
    return as_vector(call("[<-", x, Logical(equal), value=Logical.all_na(1)), "x")


@builtin("between(x, left, right)")
def between(x: Value, left: Value, right: Value) -> Value:
    """Whether each value lies from left to right, both included."""
    return call("&", call(">=", x, left), call("<=", x, right))


@builtin("near(x, y, tol = .Machine$double.eps^0.5)")
def near(x: Value, y: Value, tol: float) -> Value:
    """Whether numbers are equal but for rounding error.

    Example:
        near(0.1 + 0.2, 0.3)
    """
    return call("<", call("abs", call("-", x, y)), tol)
