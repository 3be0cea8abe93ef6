"""Orthogonal polynomials, as terms of a formula."""

from __future__ import annotations

import numpy as np

from rlike.runtime import Dots, builtin
from rlike.values import (
    Array,
    Double,
    Integer,
    List,
    RError,
    Unsupported,
    Value,
    as_integer,
    is_factor,
)
from rlike.values.memory import require_memory


def monic_basis(x: Array, degree: int) -> Array:
    """The polynomials of degree 0 upwards, with leading coefficient 1, orthogonal over `x`."""
    q, r = np.linalg.qr(np.vander(x - x.mean(), degree + 1, increasing=True))
    return np.asarray(q * np.diag(r))


def unit_columns(basis: Array) -> Array:
    return np.asarray(basis / np.sqrt((basis**2).sum(axis=0)))


@builtin("poly(x, ..., degree = 1, coefs = NULL, raw = FALSE, simple = FALSE)")
def poly(x: Double, dots: Dots, degree: int, coefs: List | None, raw: bool, simple: bool) -> Value:
    """The powers of `x` up to a degree, made uncorrelated unless `raw = TRUE`.

    Example:
    lm(mpg ~ poly(hp, 2), mtcars)
    """
    if len(dots.values) > 1 or any(len(v) != 1 for v in dots.values) or (x.dim or ())[1:] > (1,):
        raise Unsupported("rlike has no polynomials in several variables")
    degree = int(as_integer(dots.values[0]).data[0]) if dots.values else degree  # NA is negative
    if degree < 1:
        raise RError("'degree' must be at least 1")
    if is_factor(x):
        raise RError("'x' must be numeric", hint="poly() needs numbers, and this is a factor.")
    require_memory((len(x) + 1) * degree)
    powers = np.arange(1, degree + 1)
    if raw:
        columns, coefs = x.data[:, None] ** powers, None
    elif coefs is None:
        columns, coefs = _fitted_polynomials(x, degree)
    else:
        columns = _polynomials_from(coefs, x.data, degree)
    matrix = Double.from_array(columns, None, list(map(str, powers)))
    if simple:
        return matrix
    matrix = matrix.with_attr("coefs", coefs).with_attr("degree", Integer(powers))
    return matrix.with_class("poly", "matrix")


def _fitted_polynomials(x: Double, degree: int) -> tuple[Array, List]:
    if x.has_na():
        raise RError("missing values are not allowed in 'poly'", hint="Drop them with na.omit().")
    if not np.isfinite(x.data).all():
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    if degree >= len(np.unique(x.data)):
        raise RError("'degree' must be less than number of unique points")
    basis = monic_basis(x.data, degree)
    norms = (basis**2).sum(axis=0)
    centres = (x.data @ basis**2 / norms)[:degree]
    coefs = List.named({"alpha": Double(centres), "norm2": Double(np.append(1, norms))})
    return unit_columns(basis)[:, 1:], coefs


def _polynomials_from(coefs: List, x: Array, degree: int) -> Array:
    """The same polynomials at new points, by their three-term recurrence."""
    centres, norms = (coefs.field(name, Double).data for name in ("alpha", "norm2"))
    columns = [np.zeros(len(x)), np.ones(len(x))]
    for k in range(degree):
        columns.append((x - centres[k]) * columns[-1] - norms[k + 1] / norms[k] * columns[-2])
    return np.asarray(np.column_stack(columns[2:]) / np.sqrt(norms[2 : degree + 2]))


@builtin("predict.poly(object, newdata, ...)")
def predict_poly(object_: Double, newdata: Double | None) -> Value:
    """The same polynomials at new values."""
    if newdata is None:
        return object_
    coefs = object_.attr("coefs")
    learnt = coefs if isinstance(coefs, List) else None
    return poly(newdata, Dots([], ()), object_.array.shape[1], learnt, not learnt, simple=True)
