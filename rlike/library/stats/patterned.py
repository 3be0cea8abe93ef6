"""Matrices whose cells follow a pattern."""

from __future__ import annotations

import numpy as np

from rlike.runtime import builtin, call
from rlike.values import RError, Value, Vector
from rlike.values.memory import require_memory


@builtin("embed(x, dimension = 1)")
def embed(x: Vector, dimension: int) -> Vector:
    """A series beside its lags: the columns are x[t], x[t - 1], and so on."""
    rows = len(x.array)
    if not 1 <= dimension <= rows:
        raise RError("wrong embedding dimension")
    require_memory((rows - dimension + 1) * dimension)
    lags = [x.array[dimension - 1 - lag : rows - lag] for lag in range(dimension)]
    return x.from_array(np.column_stack(lags))


@builtin("toeplitz(x, r = NULL, symmetric = is.null(r))")
def toeplitz(x: Vector) -> Vector:
    """The symmetric matrix that has x as its first row and is constant along each diagonal."""
    require_memory(len(x) ** 2)
    places = np.arange(len(x))
    return x.from_array(x.data[np.abs(places[:, None] - places)])


@builtin("mat.or.vec(nr, nc)", package="base")
def zeros(nr: int, nc: int) -> Value:
    """A matrix of zeros, or a vector if it has one column."""
    return call("numeric", nr) if nc == 1 else call("matrix", 0.0, nr, nc)
