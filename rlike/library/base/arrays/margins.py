"""Working along the rows, columns or other margins of an array."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.library.base.arrays.matrices import as_matrix, axis_numbers, permuted, shape_of
from rlike.library.base.mapping import call_each, results_list
from rlike.library.base.selection import length_of, pick
from rlike.library.stats.row_maxima import random_argmax
from rlike.runtime import Context, LazyDots, builtin, call
from rlike.runtime.closures import Invocable
from rlike.values import (
    MISSING,
    Array,
    Call,
    Character,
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
    unfactor,
    warn,
)
from rlike.values.attributes import set_attribute
from rlike.values.combining import combine, scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.extraction import take
from rlike.values.memory import require_memory


def _shaped_like(cells: Vector, x: Vector, axes: list[int]) -> Vector:
    """The cells with the extents and labels of some of x's axes. One axis gives a vector."""
    if len(axes) == 1:
        return cells.with_names(x.axis_labels(axes[0]))
    shaped = (
        cells.with_attr("dim", Integer([x.array.shape[axis] for axis in axes])) if axes else cells
    )
    return (
        shaped.with_attr("dimnames", take(x.dimnames, np.array(axes)))
        if x.dimnames and axes
        else shaped
    )


def _margins(x: Vector, margin: Vector) -> list[int]:
    count, axes = axis_count(x), axis_numbers(x, margin)
    if not all(0 <= axis < count for axis in axes) or len(set(axes)) < len(axes):
        raise RError("'MARGIN' does not match dim(X)", hint="Use 1 for rows or 2 for columns.")
    return axes


def _slices(x: Vector, axes: list[int]) -> tuple[Array, list[int]]:
    """A row of cells for each place on the margins, and the axes that a row spans."""
    shape = x.array.shape
    others = [axis for axis in range(len(shape)) if axis not in axes]
    grid = np.ascontiguousarray(x.array.transpose([*others, *axes]).T)
    return grid.reshape(
        [math.prod(shape[axis] for axis in part) for part in (axes, others)]
    ), others


@builtin("apply(X, MARGIN, FUN, ..., simplify = TRUE)")
def apply(
    x: Value, margin: Vector, fun: Invocable, dots: LazyDots, simplify: bool, context: Context
) -> Value:
    """Call a function on each row (MARGIN = 1) or each column (MARGIN = 2)."""
    if not shape_of(x) or not isinstance(x, Vector):
        hint = "apply() needs a matrix or a data frame. For a vector or a list, use sapply()."
        raise RError("dim(X) must have a positive length", hint=hint)
    x = as_matrix(x) if is_frame(x) else x
    axes = _margins(x, margin)
    rows, others = _slices(x, axes)
    attrs = _shaped_like(x.like([]), x, others).attrs
    kind, shown = x.kind, Call.of("[", Symbol("newX"), MISSING, Symbol("i"))
    results = call_each(fun, (kind(row, attrs) for row in rows), dots, context.env, shown)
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
    axes = _margins(x, margin)
    rows, others = _slices(x, axes)

    def as_array(cells: Vector, along: list[int]) -> Vector:
        shaped = cells.with_attr("dim", Integer([x.array.shape[axis] for axis in along] or [1]))
        labels = x.dimnames and take(x.dimnames, np.array(along, int))
        return shaped.with_attr("dimnames", labels if any(map(x.axis_labels, along)) else None)

    return as_array(results_list(as_array(x.like(row), others) for row in rows), axes)


def _numeric_array(x: Value) -> Double:
    if is_frame(x):
        for name, column in as_list(x).items():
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
        return _shaped_like(
            result, numbers, list(range(dims) if by_row else range(dims, len(shape)))
        )


_declare_total("rowSums", "The total of each row.")
_declare_total("colSums", "The total of each column.")
_declare_total("rowMeans", "The average of each row.")
_declare_total("colMeans", "The average of each column.")


@builtin('sweep(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...)')
def sweep(
    x: Vector, margin: Vector, stats: Value, fun: Invocable, check_margin: bool, dots: LazyDots
) -> Value:
    """Subtract a value from each row or column, or combine them by another function."""
    shape, axes = shape_of(x), axis_numbers(x, margin)
    if not all(0 <= axis < len(shape) for axis in axes):
        raise RError("'MARGIN' does not match dim(X)", hint="Use 1 for rows or 2 for columns.")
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


def _axes_of(x: Vector) -> tuple[list[int], list[Character | None], list[str]]:
    """The extents, labels and titles of the axes, where a vector has one."""
    if x.dim is None:
        return [length_of(x)], [x.names_vector], [""]
    titles = x.axis_titles
    return list(x.dim), list(map(x.axis_labels, range(len(x.dim)))), titles or [""] * len(x.dim)


@builtin('outer(X, Y, FUN = "*", ...)')
def outer(x: Vector, y: Vector, fun: Invocable, dots: LazyDots) -> Value:
    """A table of a function's value for every pair from X and Y; by default, their products."""
    extents, labels, titles = _axes_of(x)
    more_extents, more_labels, more_titles = _axes_of(y)
    require_memory(len(x) * len(y))
    left, right = (side.without("names", "dim", "dimnames") for side in (x, y))
    if getattr(fun, "name", None) == "*" and not dots.promises:
        if not isinstance(x, Numeric) or not isinstance(y, Numeric):
            raise RError("requires numeric/complex matrix/vector arguments")
        cells: Value = Double(np.outer(as_double(y).data, as_double(x).data).ravel())
    else:
        columns, rows = np.indices((length_of(y), length_of(x))).reshape(2, -1)
        cells = call(fun, pick(left, rows), pick(right, columns), dots)
    if len(cells) != len(x) * len(y):
        raise RError(
            f"dims [product {len(x) * len(y)}] do not match the length of object [{len(cells)}]",
            hint="outer() calls the function once, on whole vectors. Wrap it in Vectorize().",
        )
    shaped = set_attribute(cells.without("names"), "dim", Integer(extents + more_extents))
    assert isinstance(shaped, Vector)
    titled = any(side.axis_titles for side in (x, y))
    axes = titles + more_titles if titled else None
    return shaped.with_dimnames(*labels, *more_labels, axes=axes)


@builtin("`%o%`(X, Y)")
def outer_product(x: Value, y: Value) -> Value:
    """The product of every pair from X and Y."""
    return call("outer", x, y)


@builtin('kronecker(X, Y, FUN = "*", make.dimnames = FALSE, ...)')
def kronecker(x: Vector, y: Vector, fun: Invocable, dots: LazyDots) -> Vector:
    """A block matrix: a copy of Y for each cell of X, multiplied by that cell."""
    count = max(x.array.ndim, y.array.ndim)
    outside, inside = ((*side.array.shape, *[1] * (count - side.array.ndim)) for side in (x, y))
    pairs = outer(x.bare(), y.bare(), fun, dots)
    assert isinstance(pairs, Vector)
    interleaved = [axis + offset for axis in range(count) for offset in (count, 0)]
    blocks = pairs.data.reshape((*outside, *inside), order="F").transpose(interleaved)
    return pairs.from_array(blocks.reshape(np.multiply(outside, inside), order="F"))


@builtin("`%x%`(X, Y)")
def kronecker_product(x: Value, y: Value) -> Value:
    """The Kronecker product."""
    return call("kronecker", x, y)
