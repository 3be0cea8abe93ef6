"""Combining every element of one array with every element of another."""

from __future__ import annotations

import numpy as np

from rlike.library.base.elements import length_of, pick
from rlike.runtime import LazyDots, builtin, call
from rlike.runtime.closures import Invocable
from rlike.values import Character, Double, Integer, Numeric, RError, Value, Vector, as_double
from rlike.values.attributes import set_attribute
from rlike.values.extraction import SHAPE
from rlike.values.memory import require_memory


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
    left, right = (side.without(*SHAPE) for side in (x, y))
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
