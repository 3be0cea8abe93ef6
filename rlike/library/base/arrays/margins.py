"""Working along the rows, columns or other margins of an array."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Literal

import numpy as np

from rlike.library.base.arrays.matrices import as_matrix, margins_of, permuted, shape_of
from rlike.library.base.elements import pick
from rlike.library.base.mapping import call_each, results_list
from rlike.library.stats.row_maxima import random_argmax
from rlike.runtime import Context, LazyDots, builtin, call
from rlike.runtime.closures import Invocable
from rlike.values import (
    MISSING,
    Array,
    Call,
    Double,
    Integer,
    List,
    Numeric,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    as_list,
    axis_count,
    coerce,
    is_frame,
    row_count,
    unfactor,
    warn,
)
from rlike.values.combining import combine, scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.extraction import take
from rlike.values.vectors import unboxed_items


def _as_array(cells: Vector, x: Vector, axes: list[int]) -> Vector:
    """The cells with the extents and labels of some of x's axes."""
    shaped = cells.with_attr("dim", Integer([x.array.shape[axis] for axis in axes] or [1]))
    labels = take(x.dimnames, np.array(axes)) if x.dimnames and axes else None
    return shaped.with_attr("dimnames", labels)


def _shaped_like(cells: Vector, x: Vector, axes: list[int]) -> Vector:
    """As `_as_array`, but fewer than two axes give a plain vector."""
    if len(axes) > 1:
        return _as_array(cells, x, axes)
    return cells.with_names(x.axis_labels(axes[0])) if axes else cells


def _slices(x: Vector, axes: list[int]) -> tuple[Array, list[int]]:
    """A row of cells for each place on the margins, and the axes that a row spans."""
    shape = x.array.shape
    others = [axis for axis in range(len(shape)) if axis not in axes]
    grid = np.ascontiguousarray(x.array.transpose([*others, *axes]).T)
    sizes = [math.prod(shape[axis] for axis in part) for part in (axes, others)]
    return grid.reshape(sizes), others


@builtin("apply(X, MARGIN, FUN, ..., simplify = TRUE)")
def apply(
    x: Value, margin: Vector, fun: Invocable, dots: LazyDots, simplify: bool, context: Context
) -> Value:
    """Call a function on each row (MARGIN = 1) or each column (MARGIN = 2)."""
    if not shape_of(x) or not isinstance(x, Vector):
        hint = "apply() needs a matrix or a data frame. For a vector or a list, use sapply()."
        raise RError("dim(X) must have a positive length", hint=hint)
    x = as_matrix(x) if is_frame(x) else x
    axes = margins_of(x, margin)
    rows, others = _slices(x, axes)
    attrs = _shaped_like(x.like([]), x, others).attrs
    kind, shown = x.kind, Call.of("[", Symbol("newX"), MISSING, Symbol("i"))
    parts: Iterable[Raw] = (kind(row, attrs) for row in rows)
    if rows.shape[1] == 1 and not attrs and not isinstance(x, List):  # cell by cell
        parts = unboxed_items(kind(rows[:, 0]))
    results = call_each(fun, parts, dots, context.env, shown)
    if not results:  # a trial on blanks tells the type
        blank = coerce(Double(np.zeros(rows.shape[1])), kind)
        return pick(call(fun, blank, dots), np.arange(0)).without("names")
    cells = scalars_as_vector(results) if simplify else None
    return _shaped_like(cells, x, axes) if cells else _assembled(results, x, axes, others, simplify)


def _assembled(
    results: list[Raw], x: Vector, axes: list[int], others: list[int], simplify: bool
) -> Vector:
    items = results_list(results)
    first = items.item(0)
    same_length = len(set(map(len, items.data))) == 1
    if not (simplify and same_length) or isinstance(first, List) or not isinstance(first, Vector):
        return _shaped_like(items, x, axes)
    cells = call("unlist", items, recursive=False, use_names=False)
    assert isinstance(cells, Vector)
    if len(first) <= 1:
        return _shaped_like(cells, x, axes) if len(first) else cells
    cells = unfactor(cells)
    names = first.names
    if any(getattr(item, "names", None) != names for item in items.data):
        names = None
    shaped = cells.with_attr("dim", Integer([len(first), *(x.array.shape[axis] for axis in axes)]))
    titles = x.axis_titles
    if titles:
        spans_one = len(others) == 1 and names and len(names) == x.array.shape[others[0]]
        titles = [titles[others[0]] if spans_one else "", *(titles[axis] for axis in axes)]
    return shaped.with_dimnames(names, *map(x.axis_labels, axes), axes=titles)


@builtin("asplit(x, MARGIN)")
def split_array(x: Value, margin: Vector) -> Vector:
    """A list of the rows (MARGIN = 1) or the columns (MARGIN = 2)."""
    if not shape_of(x) or not isinstance(x, Vector):
        raise RError("dim(x) must have a positive length")
    x = as_matrix(x) if is_frame(x) else x
    axes = margins_of(x, margin)
    rows, others = _slices(x, axes)

    def shaped(cells: Vector, along: list[int]) -> Vector:
        array = _as_array(cells, x, along)
        return array if any(map(x.axis_labels, along)) else array.without("dimnames")

    return shaped(results_list(shaped(x.like(row), others) for row in rows), axes)


def _numeric_array(x: Value) -> Double:
    if is_frame(x):
        for name, column in as_list(x).items() if row_count(x) else ():
            if not isinstance(column, Numeric) or column.inherits("factor"):
                raise RError(
                    "'x' must be numeric or complex",
                    hint=f"The column '{name}' does not hold numbers.",
                )
        x = as_matrix(x)
    if axis_count(x) < 2:
        hint = "This is a single vector, so use sum() or mean(), or subset with drop = FALSE."
        raise RError("'x' must be an array of at least two dimensions", hint=hint)
    if not isinstance(x, Numeric):
        raise RError("'x' must be numeric or complex")
    return as_double(x)


def _declare_total(name: str, doc: str) -> None:
    by_row = name.startswith("row")

    @builtin(f"{name}(x, na.rm = FALSE, dims = 1)", doc=doc)
    def totals(x: Value, na_rm: bool, dims: int) -> Vector:
        numbers = _numeric_array(x)
        shape = numbers.array.shape
        if not 1 <= dims < len(shape):
            raise RError("invalid 'dims'")
        grid = numbers.data.reshape(math.prod(shape[dims:]), math.prod(shape[:dims]))
        axis = 0 if by_row else 1
        counts = grid.shape[axis]
        if na_rm:
            missing = np.isnan(grid)
            grid, counts = np.where(missing, 0, grid), counts - missing.sum(axis)
        sums = grid.sum(axis, dtype=np.longdouble)
        result = Double(sums / counts if name.endswith("Means") else sums)
        kept = range(dims) if by_row else range(dims, len(shape))
        return _shaped_like(result, numbers, list(kept))


_declare_total("rowSums", "The total of each row.")
_declare_total("colSums", "The total of each column.")
_declare_total("rowMeans", "The average of each row.")
_declare_total("colMeans", "The average of each column.")


@builtin('sweep(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...)')
def sweep(
    x: Vector, margin: Vector, stats: Value, fun: Invocable, check_margin: bool, dots: LazyDots
) -> Value:
    """Subtract a value from each row or column, or combine them by another function."""
    shape, axes = shape_of(x), margins_of(x, margin)
    values = combine([stats], recursive=True, use_names=False)
    size = math.prod(shape[axis] for axis in axes)
    if check_margin and len(values) > size:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif check_margin and len(values) and size % len(values):
        warn("STATS does not recycle exactly across MARGIN")
    order = [*axes, *(axis for axis in range(len(shape)) if axis not in axes)]
    spread = call("array", values, Integer([shape[axis] for axis in order]))
    assert isinstance(spread, Vector)
    return call(fun, x, permuted(spread, np.argsort(order).tolist()), dots)


@builtin('max.col(m, ties.method = "random")')
def largest_column(m: Value, ties_method: Literal["random", "first", "last"]) -> Integer:
    """For each row, the column that holds the largest value."""
    grid = as_double(as_matrix(m)).array
    if grid.size == 0:
        return Integer.all_na(len(grid))
    missing = np.isnan(grid.max(axis=1))
    if ties_method == "last":
        return Integer.masked(grid.shape[1] - grid[:, ::-1].argmax(axis=1), missing)
    best = random_argmax(grid) if ties_method == "random" else grid.argmax(axis=1)
    return Integer.masked(best + 1, missing)
