"""Splitting data into groups, and applying a function to each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import cycle, product

import numpy as np

from rlike.library.base.factors import cell_codes, crossed, factor_of, spelled, to_factor
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.making import to_frame
from rlike.library.base.frames.replacement import put_rows
from rlike.library.base.mapping import call_each, results_list
from rlike.library.base.predicates import is_numeric
from rlike.library.base.selection import length_of, pick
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
from rlike.values.extraction import element, subsettable
from rlike.values.factors import drop_unused_levels
from rlike.values.frames import columns_of, row_names, take_rows
from rlike.values.grouping import group
from rlike.values.ordering import positions_by_group
from rlike.values.recycling import recycle


def grouping_values(by: Value, data: Value) -> List:
    """What to group by, which may be one vector, a list of them or a formula on the data."""
    if by.inherits("formula"):
        from rlike.modeling import model_frame

        return List.named(model_frame(by, data, na_action="na.pass", drop_unused=False).columns)
    return by if isinstance(by, List) and not by.inherits("POSIXlt") else List([by])


def _size(x: Value) -> int:
    return row_count(x) if is_frame(x) else length_of(x)


def _part(x: Value, where: Array) -> Value:
    return class_last(take_rows(x, where)) if is_frame(x) else pick(x, where)


def _groups(
    x: Value, f: Value, drop: bool, sep: str = ".", lex_order: bool = False
) -> tuple[list[Array], Character]:
    """The positions in each group, and the groups' names."""
    by = grouping_values(f, x).tolist()
    if len(by) == 1:
        factor = to_factor(by[0])
    else:
        factor = crossed(by, drop=drop, sep=sep, lex_order=lex_order)
    factor, size = drop_unused_levels(factor) if drop else factor, _size(x)
    if size and len(factor) == 0:
        hint = "The grouping variable is empty. Check the spelling of its column."
        raise RError("group length is 0 but data length > 0", hint=hint)
    if len(factor) and size % len(factor):
        warn("data length is not a multiple of split variable")
    levels = levels_of(factor)
    return positions_by_group(recycle(codes_of(factor), size), len(levels)), Character(levels)


_SPLIT = '(x, f, drop = FALSE, sep = ".", lex.order = FALSE, ...)'


@builtin(f"split{_SPLIT}", generic=True)
def split(x: Vector, f: Value, drop: bool, sep: str, lex_order: bool) -> List:
    """Divide a vector, or a data frame's rows, into a list of groups."""
    if is_frame(x):  # called by name, split.default divides the columns
        groups, names = _groups(x.bare(), f, drop, sep, lex_order)
        return List([call("[", x, Integer(where + 1)) for where in groups]).with_names(names)
    groups, names = _groups(x, f, drop, sep, lex_order)
    flat = x.without("dim", "dimnames", "class").with_names(x.names_vector) if x.dim else x
    return List([pick(flat, where) for where in groups]).with_names(names)


@builtin(f"split.data.frame{_SPLIT}")
def split_rows(x: Vector, f: Value, drop: bool, sep: str, lex_order: bool) -> List:
    """Divide the rows into a list of groups."""
    groups, names = _groups(x if is_frame(x) else to_frame(x), f, drop, sep, lex_order)
    return List([class_last(take_rows(x, where)) for where in groups]).with_names(names)


def _reassembled(x: Vector, groups: Sequence[Array], parts: Sequence[Value]) -> Vector:
    """x with each group's positions holding that group's part."""
    if groups and not parts:
        raise RError("subscript out of bounds")
    pairs = [(at, subsettable(part)) for at, part in zip(groups, cycle(parts)) if len(at)]
    if pairs and not x.classes and all(len(part) in (1, len(at)) for at, part in pairs):
        # One assignment for all the groups, since each copies the whole vector.
        filled = [part.like(recycle(part.data, len(at))) for at, part in pairs]
        pairs = [(np.concatenate([at for at, _ in pairs]), combine(filled))]
    for at, part in pairs:
        if is_frame(x):
            x = put_rows(x, at, part)
        else:
            x = subsettable(call("[<-", x, Integer(at + 1), value=part))
    return x


@builtin("`split<-`(x, f, drop = FALSE, ..., value)", generic=True)
def set_split(x: Vector, f: Value, drop: bool, value: List) -> Vector:
    """Replace each group's elements or rows."""
    return _reassembled(x, _groups(x, f, drop)[0], value.tolist())


@builtin("unsplit(value, f, drop = FALSE)")
def unsplit(value: List, f: Value, drop: bool) -> Vector:
    """Put the groups that `split` made back in their original order."""
    first = subsettable(element(value, [box(1)]))
    size = len(element(grouping_values(f, NULL), [box(1)]))
    blank = take_rows(first if is_frame(first) else first.without("names"), np.full(size, -1))
    groups = _groups(blank, f, drop)[0]
    whole = _reassembled(blank, groups, value.tolist())
    if not is_frame(first):
        return whole
    stored = [row_names(part) for part in value.tolist()]
    labels = _reassembled(Integer.all_na(row_count(whole)), groups, stored)
    return subsettable(call("row.names<-", whole, value=labels))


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
        if len(factor) != _size(x):
            hint = f"There are {_size(x)} values, and {len(factor)} group labels."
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
        [f"{name}: {label}" for label in spelled(as_character(labels).tolist())]
        for name, labels in axes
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
        groups = [where for where in _groups(x, by, drop=True)[0] if len(where)]
    results = call_each(fun, (pick(x, where) for where in groups), LazyDots([], ()), context.env)
    return _reassembled(x, groups, list(map(box, results)))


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
    distinct = take_rows(group_, group(group_).first)
    factor = factor_of(group_, None if reorder else distinct, NULL)
    codes, labels = codes_of(factor), levels_of(factor)
    columns = columns_of(to_frame(x))
    if not all(map(is_numeric, columns)):
        raise RError("non-numeric data frame in rowsum" if is_frame(x) else "'x' must be numeric")
    sums = [group_sums(column, codes, len(labels), na_rm) for column in columns]
    if is_frame(x):
        return make_frame(zip(x.names or [], sums, strict=True), Character(spelled(labels)))
    totals = combine(sums).with_attr("dim", Integer([len(labels), len(sums)]))
    return totals.with_dimnames(labels, x.axis_labels(1) if x.is_matrix else None)
