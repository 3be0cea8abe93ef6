"""Applying a function to each group of some data."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from rlike.library.base.crossing import cell_codes
from rlike.library.base.elements import pick
from rlike.library.base.factors import factor_of, to_factor
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.making import to_frame
from rlike.library.base.mapping import call_each, results_list
from rlike.library.base.predicates import is_numeric
from rlike.library.base.splitting import grouping_values, reassembled, split_positions, split_size
from rlike.runtime import Context, Dots, Invisible, LazyDots, builtin, call, write_lines
from rlike.runtime.closures import Invocable
from rlike.values import (
    MISSING,
    NULL,
    Array,
    Call,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    axis_count,
    box,
    codes_of,
    coerce,
    common_kind,
    is_frame,
    levels_of,
    make_frame,
    option,
    row_count,
    warn,
)
from rlike.values.combining import combine
from rlike.values.deparse import deparse
from rlike.values.frames import columns_of, take_rows
from rlike.values.grouping import group
from rlike.values.memory import require_memory
from rlike.values.ordering import positions_by_group

_BYTES_A_CELL = 128


def _part(x: Value, where: Array) -> Value:
    return class_last(take_rows(x, where)) if is_frame(x) else pick(x, where)


def _apply_by_cell(
    x: Value,
    index: List,
    fun: Invocable,
    dots: LazyDots,
    context: Context,
    default: Vector | None,
    shown: Value | None = None,
) -> Vector:
    """An array of the results. Given a `default` for the empty cells, they are simplified."""
    factors = _index_factors(x, index)
    shape = [len(levels_of(factor)) for factor in factors]
    require_memory(
        math.prod(shape), _BYTES_A_CELL, hint="There are too many combinations of groups."
    )
    groups = positions_by_group(cell_codes(factors), math.prod(shape))
    filled = [cell for cell, where in enumerate(groups) if len(where)]
    parts = (_part(x, groups[cell]) for cell in filled)
    results = results_list(call_each(fun, parts, dots, context.env, shown))
    cells: Vector = List.all_na(len(groups))
    found: Vector = results
    if default is not None and all(len(result) == 1 for result in results.data):
        found = combine(results.tolist(), use_names=False) if filled else default.like([])
        if not isinstance(found, List):
            found = coerce(found, common_kind([found, default]))
            cells = found.like(np.repeat(coerce(default, found.kind).data[:1], len(groups)))
    cells.data[filled] = found.data
    shaped = cells.with_attr("dim", Integer(shape))
    return shaped.with_dimnames(*map(levels_of, factors), axes=index.names)


def _index_factors(x: Value, index: List) -> list[Integer]:
    if len(index) == 0:
        raise RError("'INDEX' is of length zero")
    factors = [to_factor(value) for value in index.tolist()]
    for factor in factors:
        if len(factor) != split_size(x):
            hint = f"There are {split_size(x)} values, and {len(factor)} group labels."
            raise RError("arguments must have same length", hint=hint)
    return factors


@builtin("tapply(X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE)")
def tapply(
    x: Value,
    index: Value,
    fun: Invocable | None,
    dots: LazyDots,
    default: Vector,
    simplify: bool,
    context: Context,
) -> Vector:
    """Apply a function to each group of values: `tapply(sales, region, mean)`."""
    by = grouping_values(index, x)
    if fun is None:
        cells = cell_codes(_index_factors(x, by))
        return Integer.masked(cells + 1, cells < 0)
    if isinstance(x, Vector) and x.dim:
        x = x.bare().with_names(x.names_vector)
    return _apply_by_cell(x, by, fun, dots, context, default if simplify else None)


@builtin("by(data, INDICES, FUN, ..., simplify = TRUE)", generic=True)
def by_(
    data: Value, indices: Promise, fun: Invocable, dots: LazyDots, simplify: bool, context: Context
) -> Vector:
    """Apply a function to each group of a data frame's rows."""
    index = grouping_values(indices.value(), data)
    is_matrix = axis_count(data) > 1
    if not isinstance(indices.value(), List) and not indices.value().inherits("formula"):
        index = index.with_names(["INDICES"] if is_matrix else deparse(indices.expr)[:1])
    default = Logical.all_na(1) if simplify else None
    x = to_frame(data) if is_matrix else data
    shown = Call("[", [Symbol("data" if is_frame(x) else "dd"), Symbol("x"), MISSING])
    cells = _apply_by_cell(x, index, fun, dots, context, default, shown)
    method = "by.data.frame" if is_frame(x) else "by.default"
    return cells.with_attr("call", context.matched_call(method)).with_class("by")


@builtin("print.by(x, ..., vsep)")
def print_by(x: Vector, dots: Dots, vsep: str | None) -> Invisible:
    """Show each group's result under the group's name."""
    rule = "-" * int(0.75 * option("width", 80)) if vsep is None else vsep
    axes = (x.dimnames or List([])).items()
    headings = [
        [f"{name}: {label}" for label in as_character(labels).spelled()] for name, labels in axes
    ]
    for cell, heading in enumerate(product(*reversed(headings))):
        write_lines([f"{rule} "] * (cell > 0) + list(reversed(heading)))
        call("print", x.item(cell), dots)
    return Invisible(x)


@builtin("ave(x, ..., FUN = mean)", package="stats")
def ave(x: Vector, dots: Dots, fun: Invocable, context: Context) -> Vector:
    """Replace each value with its group's mean, or with another function of the group."""
    groups = [np.arange(len(x))]
    if dots.values:
        by = dots.values[0] if len(dots.values) == 1 else List(dots.values)
        groups = [where for where in split_positions(x, by, drop=True)[0] if len(where)]
    results = call_each(fun, (pick(x, where) for where in groups), LazyDots([], ()), context.env)
    return reassembled(x, groups, list(map(box, results)))


def group_sums(x: Vector, codes: Array, count: int, na_rm: bool = False) -> Vector:
    """The total of each group. Whole numbers stay whole, and a negative code is left out."""
    numbers = as_double(x).data
    counted = (codes >= 0) & ~(np.isnan(numbers) & na_rm)
    totals = Double(np.bincount(codes[counted], numbers[counted], minlength=count))
    return totals if isinstance(x, Double) else as_integer(totals)


@builtin("rowsum(x, group, reorder = TRUE, na.rm = FALSE, ...)", generic=True)
def rowsum(x: Vector, group_: Vector, reorder: bool, na_rm: bool) -> Vector:
    """The totals of each column, with a row for each group."""
    if len(group_) != row_count(x):
        raise RError("incorrect length for 'group'")
    if group_.has_na():
        warn("missing values for 'group'")
    factor = factor_of(group_, None if reorder else take_rows(group_, group(group_).first), NULL)
    codes, labels = codes_of(factor), levels_of(factor)
    columns = columns_of(to_frame(x))
    if not all(map(is_numeric, columns)):
        raise RError("non-numeric data frame in rowsum" if is_frame(x) else "'x' must be numeric")
    sums = [group_sums(column, codes, len(labels), na_rm) for column in columns]
    if is_frame(x):
        return make_frame(
            zip(x.names or [], sums, strict=True), Character(Character(labels).spelled())
        )
    totals = combine(sums).with_attr("dim", Integer([len(labels), len(sums)]))
    return totals.with_dimnames(labels, x.axis_labels(1) if x.is_matrix else None)
