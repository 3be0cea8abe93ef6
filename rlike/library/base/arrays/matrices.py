"""Making matrices and arrays, and asking about or changing their shape."""

from __future__ import annotations

import math

import numpy as np

from rlike.display.text import count_of
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_list,
    axis_count,
    is_frame,
    row_count,
    warn,
)
from rlike.values.attributes import set_attribute
from rlike.values.environment import Raw
from rlike.values.extraction import SHAPE, drop_extents, take
from rlike.values.frames import row_labels
from rlike.values.recycling import recycle
from rlike.values.vectors import MAX_INTEGER


def shape_of(x: Value) -> tuple[int, ...]:
    """As `dim`, and empty for a value that has none."""
    if is_frame(x):
        return row_count(x), len(x)
    return tuple(as_integer(call("dim", x) if x.classes else x.attr("dim") or NULL).tolist())


def as_matrix(x: Value) -> Vector:
    """As `as.matrix`, by the method of x's class."""
    result = call("as.matrix", x) if x.classes else to_matrix(x)
    assert isinstance(result, Vector)
    return result


def _cells(data: Value) -> Vector:
    if data.classes:
        data = call("as.vector", data)
    if data is NULL or not isinstance(data, Vector):
        raise RError(f"'data' must be of a vector type, was '{data.type_name}'")
    return data


def _filled(data: Vector, size: int) -> Array:
    if size > MAX_INTEGER:
        raise RError("too many elements specified")
    return recycle(data.data, size) if len(data) else data.all_na(size).data


def _extent(value: Value | None, name: str) -> int | None:
    if value is None:
        return None
    if not isinstance(value, Numeric):
        raise RError("non-numeric matrix extent")
    number = as_double(value).data.item(0) if len(value) else math.nan
    if not abs(number) <= MAX_INTEGER:
        raise RError(f"invalid '{name}' value (too large or NA)")
    if number < 0:
        raise RError(f"invalid '{name}' value (< 0)")
    return int(number)


def _check_fit(length: int, rows: int, columns: int) -> None:
    size = rows * columns
    if length <= 1 or length == size:
        return
    if size == 0:
        warn("non-empty data for zero-extent matrix")
        return
    if size % length == 0:
        return
    for extent, what in ((rows, "rows"), (columns, "columns")):
        if max(length, extent) % min(length, extent):
            relation = "is not a sub-multiple or multiple of the number of"
            warn(f"data length [{length}] {relation} {what} [{extent}]")
            return
    warn(f"data length differs from size of matrix: [{length} != {rows} x {columns}]")


@builtin("matrix(data = NA, nrow, ncol, byrow = FALSE, dimnames = NULL)")
def matrix(
    data: Value, nrow: Value | None, ncol: Value | None, byrow: bool, dimnames: Value
) -> Value:
    """Arrange values in rows and columns, filling column by column unless `byrow = TRUE`."""
    cells, rows, columns = _cells(data), _extent(nrow, "nrow"), _extent(ncol, "ncol")
    if len(cells) and (rows, columns) in ((0, None), (None, 0)):
        raise RError("data is too long")
    if rows is None:
        columns = 1 if columns is None else columns
        rows = math.ceil(len(cells) / max(columns, 1))
    elif columns is None:
        columns = math.ceil(len(cells) / max(rows, 1))
    _check_fit(len(cells), rows, columns)
    grid = _filled(cells, rows * columns).reshape((rows, columns), order="C" if byrow else "F")
    result = cells.from_array(grid)
    return result if dimnames is NULL else set_attribute(result, "dimnames", dimnames)


@builtin("array(data = NA, dim = length(data), dimnames = NULL)")
def array(data: Value, dim: Integer, dimnames: Value) -> Value:
    """Arrange values along any number of dimensions."""
    if len(dim) == 0:
        raise RError("'dim' cannot be of length 0")
    if (dim.data < 0).any():
        negative = "negative length vectors are not allowed"
        raise RError("'dim' cannot contain NA" if dim.has_na() else negative)
    cells = _cells(data)
    shaped = cells.like(_filled(cells, math.prod(dim.tolist())), {"dim": dim.bare()})
    return set_attribute(shaped, "dimnames", dimnames)


@builtin("as.matrix(x, ...)", generic=True)
def to_matrix(x: Value) -> Vector:
    """Convert to a matrix. A vector becomes one column."""
    if isinstance(x, Vector) and x.is_matrix:
        return x
    cells = _cells(x)
    names = x.names_vector if isinstance(x, Vector) else None
    return cells.from_array(cells.data[:, None], names, None)


@builtin("as.array(x, ...)", generic=True)
def to_array(x: Vector) -> Value:
    """Convert to an array. A vector gets one dimension."""
    if x.dim:
        return x
    shaped = set_attribute(x.without("names"), "dim", Integer([len(x)]))
    return set_attribute(shaped, "names", x.names_vector or NULL)


def _declare_extent(name: str, axis: int, what: str) -> None:
    def shortcut(x: Raw) -> int | None:
        shape = shape_of(x) if isinstance(x, Value) else ()
        return shape[axis] if len(shape) > axis else None

    @builtin(f"{name}(x)", shortcut=shortcut, doc=f"The number of {what}; NULL for a vector.")
    def extent(x: Value) -> Integer | None:
        return take(Integer(shape), np.array([axis])) if (shape := shape_of(x)) else None


_declare_extent("nrow", 0, "rows")
_declare_extent("ncol", 1, "columns")


@builtin("NROW(x)")
def rows_or_length(x: Value) -> Value | int:
    """The number of rows, where a vector counts as one column."""
    return shape[0] if (shape := shape_of(x)) else call("length", x)


@builtin("NCOL(x)")
def columns_or_one(x: Value) -> int:
    """The number of columns, where a vector counts as one."""
    shape = shape_of(x)
    return shape[1] if len(shape) > 1 else int(x is not NULL)


def _declare_labels(name: str, axis: int, what: str) -> None:
    @builtin(f'{name}(x, do.NULL = TRUE, prefix = "{name[:3]}")', doc=f"The names of the {what}.")
    def labels(x: Value, do_null: bool, prefix: str) -> Value:
        if is_frame(x):
            return x.attr("names") or NULL if axis else row_labels(x)
        axes = as_list(call("dimnames", x))
        found = axes.item(axis) if len(axes) > axis else NULL
        if found is not NULL or do_null:
            return found
        extent = (*(shape_of(x) or (len(x),)), 1)[axis]
        return Character([f"{prefix}{i + 1}" for i in range(extent)])

    @builtin(f"`{name}<-`(x, value)", doc=f"Set the names of the {what}.")
    def set_labels(x: Value, value: Value) -> Value:
        if is_frame(x):
            return call("names<-" if axis else "row.names<-", x, value=value)
        count, old = len(shape_of(x)), call("dimnames", x)
        if old is NULL and value is NULL:
            return x
        if count <= axis:
            lack = "less than two dimensions" if axis else "no dimensions"
            hint = "For a vector or a list, use names()."
            raise RError(f"attempt to set '{name}' on an object with {lack}", hint=hint)
        axes = as_list(old).tolist() or [NULL] * count
        axes[axis] = value
        return call("dimnames<-", x, value=List(axes, old.attrs))


_declare_labels("rownames", 0, "rows")
_declare_labels("colnames", 1, "columns")


def permuted(x: Vector, axes: list[int]) -> Vector:
    """An array with its axes, and their labels, in another order."""
    labels = x.dimnames and take(x.dimnames, np.array(axes))
    return x.from_array(x.array.transpose(axes)).with_attr("dimnames", labels)


@builtin("t(x)", generic=True)
def transpose(x: Value) -> Vector:
    """Swap rows and columns. A vector becomes one row."""
    if not isinstance(x, Vector) or x is NULL or axis_count(x) > 2:
        raise RError("argument is not a matrix")
    if x.is_matrix:
        flipped = permuted(x, [1, 0])
    else:
        axis = x.axis_titles
        row = x.from_array(x.data[None, :])
        flipped = row.with_dimnames(None, x.names_vector, axes=axis and ["", *axis])
    return flipped.with_attrs({**flipped.attrs, **x.without(*SHAPE).attrs})


def axis_numbers(x: Vector, margin: Vector) -> list[int]:
    """The axes, from 0, that the user gave by number or by name."""
    if not isinstance(margin, Character):
        return [number - 1 for number in as_integer(margin).data.tolist()]
    names = x.axis_titles
    if not names:
        raise RError("'X' must have named dimnames")
    if not set(margin.tolist()) <= set(names):
        raise RError("not all elements of 'MARGIN' are names of dimensions")
    return [names.index(name) for name in margin.tolist()]


def margins_of(x: Vector, margin: Vector) -> list[int]:
    """As `axis_numbers`, for axes that must all be there."""
    count, axes = len(shape_of(x)), axis_numbers(x, margin)
    if not all(0 <= axis < count for axis in axes) or len(set(axes)) < len(axes):
        usual = "Use 1 for rows or 2 for columns."
        hint = usual if count == 2 else f"This has {count_of(count, 'dimension')}."
        raise RError("'MARGIN' does not match dim(X)", hint=hint)
    return axes


@builtin("aperm(a, perm = NULL, resize = TRUE, ...)", generic=True)
def permute_axes(a: Value, perm: Vector | None) -> Vector:
    """Reorder the dimensions of an array."""
    if not isinstance(a, Vector) or a.dim is None:
        raise RError("invalid first argument, must be an array")
    natural = list(range(len(a.dim)))
    axes = axis_numbers(a, perm) if perm else natural[::-1]
    if len(axes) != len(natural):
        raise RError(f"'perm' is of wrong length {len(axes)} (!= {len(natural)})")
    if sorted(axes) != natural:
        inside = set(axes) <= set(natural)
        raise RError("invalid 'perm' argument" if inside else "value out of range in 'perm'")
    result = permuted(a, axes)
    return result.with_class(*a.classes) if a.inherits("table") else result


@builtin("drop(x)")
def drop(x: Value) -> Value:
    """Remove the dimensions of length one."""
    return drop_extents(x) if isinstance(x, Vector) else x


@builtin("diag(x, nrow, ncol, names = TRUE)")
def diagonal(x: Value | None, nrow: Value | None, ncol: Value | None, names: bool) -> Vector:
    """A matrix's diagonal; a matrix with this diagonal; or, from a number, the identity."""
    if isinstance(x, Vector) and x.is_matrix:
        if nrow or ncol:
            raise RError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        cells = x.like(x.array.diagonal().copy())
        rows, columns = (
            labels and labels.tolist()[: len(cells)] for labels in map(x.axis_labels, (0, 1))
        )
        return cells.with_names(rows) if names and rows == columns else cells
    if x and axis_count(x) > 2:
        raise RError("'x' is an array, but not one-dimensional.")
    if x and len(x) == 1 and not nrow and not ncol:
        nrow, x = as_double(x), Double([1])
    entries = x if isinstance(x, Numeric) else as_double(x or Double([1]))
    height, width = _extent(nrow, "nrow"), _extent(ncol, "ncol")
    height = len(entries) if height is None else height
    width = height if width is None else width
    grid = _filled(entries.like([0]), height * width).reshape(height, width).copy()
    np.fill_diagonal(grid, _filled(entries, min(grid.shape)))
    return entries.from_array(grid)


@builtin("`diag<-`(x, value)")
def set_diagonal(x: Value, value: Value) -> Value:
    """Replace the diagonal."""
    shape = shape_of(x)
    if len(shape) != 2:
        raise RError("only matrix diagonals can be replaced")
    if len(value) not in (1, min(shape)):
        raise RError("replacement diagonal has wrong length")
    cells = np.arange(1, min(shape) + 1)
    return call("[<-", x, Integer.from_array(np.column_stack([cells, cells])), value=value)


def _declare_coordinate(name: str, axis: int, what: str) -> None:
    @builtin(f"{name}(x, as.factor = FALSE)", doc=f"A matrix that holds each cell's {what} number.")
    def coordinate(x: Value) -> Integer:
        if len(shape := shape_of(x)) != 2:
            raise RError(f"a matrix-like object is required as argument to '{name}'")
        return Integer.from_array(np.indices(shape)[axis] + 1)


def _declare_triangle(name: str, compare: np.ufunc, where: str) -> None:
    @builtin(f"{name}(x, diag = FALSE)", doc=f"Which cells lie {where} the diagonal.")
    def triangle(x: Value, diag: bool) -> Logical:
        shape = shape_of(x)
        rows, columns = np.indices(shape if len(shape) == 2 else (len(x), 1))
        return Logical.from_array(compare(rows, columns) | diag & (rows == columns))


_declare_coordinate("row", 0, "row")
_declare_coordinate("col", 1, "column")
_declare_triangle("upper.tri", np.less, "above")
_declare_triangle("lower.tri", np.greater, "below")
