"""Matrix products, linear equations, determinants and norms."""

from __future__ import annotations

import sys

import numpy as np

from rlike.library.base.arrays.matrices import as_matrix, shape_of, transpose
from rlike.runtime import Dots, builtin, call, generic
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    List,
    Logical,
    Numeric,
    RError,
    Value,
    as_double,
    as_list,
    is_frame,
)
from rlike.values.memory import require_memory


def numeric_matrix(x: Value, complaint: str) -> Double:
    """As `as.matrix`, for a function that needs numbers."""
    matrix = as_matrix(x)
    if not isinstance(matrix, Numeric):
        raise RError(complaint)
    return as_double(matrix)


def is_square(matrix: Double) -> bool:
    return len(set(matrix.array.shape)) == 1


def first_zero_on_diagonal(matrix: Array) -> int:
    """Its place, counted from 1; or 0 if there is none."""
    zeros = np.flatnonzero(matrix.diagonal() == 0)
    return int(zeros[0]) + 1 if len(zeros) else 0


def _operand(x: Value) -> Double:
    if not isinstance(x, Numeric):
        hint = "Turn the data frame into a matrix first, with as.matrix()." if is_frame(x) else None
        raise RError("requires numeric/complex matrix/vector arguments", hint=hint)
    return as_double(x if x.is_matrix else x.bare())


def _conforming(x: Array, y: Array) -> tuple[Array, Array]:
    """The two as matrices. A vector is a row or a column, whichever lets them be multiplied."""
    left = x if x.ndim == 2 else x[None, :]
    right = y if y.ndim == 2 else y[:, None]
    if left.shape[1] == len(right):
        return left, right
    if y.ndim == 1 and left.shape[1] == 1:
        return left, right.T
    if x.ndim == 1 and y.ndim == 2 and len(right) == 1:
        return left.T, right
    columns, rows = left.shape[1], len(right)
    hint = f"The first has {columns} columns, so the second needs {columns} rows, but has {rows}."
    raise RError("non-conformable arguments", hint=hint)


def _product(x: Double, y: Double) -> Double:
    left, right = _conforming(x.array, y.array)
    require_memory(len(left) * right.shape[1])
    cells = Double.from_array((right.T @ left.T).T)  # which comes out in R's order, by columns
    rows, columns = x.axis_labels(0), y.axis_labels(1)
    if rows is None and columns is None:
        return cells
    titles = [(x.axis_titles or [""])[0], (y.axis_titles or [""])[-1]]
    return cells.with_dimnames(
        rows, columns, axes=titles if x.axis_titles or y.axis_titles else None
    )


def _flipped(x: Double) -> Double:
    return as_double(transpose(x)) if x.is_matrix else x


@builtin("`%*%`(x, y)", generic=True)
def matrix_product(x: Value, y: Value) -> Double:
    """Multiply two matrices."""
    return _product(_operand(x), _operand(y))


@builtin("crossprod(x, y = NULL, ...)")
def cross_product(x: Value, y: Value | None) -> Double:
    """t(x) %*% y, or t(x) %*% x."""
    return _product(as_double(transpose(_operand(x))), _operand(y or x))


@builtin("tcrossprod(x, y = NULL, ...)")
def transposed_cross_product(x: Value, y: Value | None) -> Double:
    """x %*% t(y), or x %*% t(x)."""
    left, right = _operand(x), _flipped(_operand(y or x))
    if not left.is_matrix and not right.is_matrix:
        left, right = Double.from_array(left.data[:, None]), Double.from_array(right.data[None, :])
    return _product(left, right)


_SINGULAR = "Some column is a combination of the others, so the matrix has no inverse."


def _inverse(a: Array, tol: float) -> Array:
    try:
        inverse = np.linalg.inv(a)
    except np.linalg.LinAlgError:
        from scipy.linalg.lapack import dgetrf

        zero = dgetrf(a)[2]
        message = f"Lapack routine dgesv: system is exactly singular: U[{zero},{zero}] = 0"
        raise RError(message, hint=_SINGULAR) from None
    conditioning = 1 / (np.linalg.norm(a, 1) * np.linalg.norm(inverse, 1))
    if conditioning < tol:
        raise RError(
            f"system is computationally singular: reciprocal condition number = {conditioning:g}",
            hint=_SINGULAR,
        )
    return inverse


@builtin(f"solve(a, b, tol = {sys.float_info.epsilon}, ...)", generic=True)
def solve(a: Value, b: Value | None, tol: float) -> Double:
    """Solve a %*% x = b; without b, invert a."""
    matrix = numeric_matrix(a, "'a' must be a numeric matrix")
    rows, columns = matrix.array.shape
    if rows == 0:
        raise RError("'a' is 0-diml")
    if rows != columns:
        raise RError(f"'a' ({rows} x {columns}) must be square")
    unknowns = matrix.axis_labels(1)
    if b is None:
        return Double.from_array(_inverse(matrix.array, tol), unknowns, matrix.axis_labels(0))
    sides = numeric_matrix(b, "'b' must be a numeric matrix")
    height, width = sides.array.shape
    if height != rows:
        raise RError(f"'b' ({height} x {width}) must be compatible with 'a' ({rows} x {rows})")
    _inverse(matrix.array, tol)
    return shaped_as(b, np.linalg.solve(matrix.array, sides.array), unknowns, sides.axis_labels(1))


def shaped_as(
    given: Value, solution: Array, rows: Character | None, columns: Character | None
) -> Double:
    """A solution as a matrix if the right-hand side was one, and else as a vector."""
    if len(shape_of(given)) == 2:
        return Double.from_array(solution, rows, columns)
    return Double(solution[:, 0]).with_names(rows)


@generic("determinant(x, logarithm = TRUE, ...)")
@builtin("determinant.matrix(x, logarithm = TRUE, ...)")
def determinant(x: Value, logarithm: bool) -> List:
    """The size of the determinant, as a logarithm, and its sign."""
    sign, size = _log_determinant(x)
    modulus = Double([size if logarithm else np.exp(size)], {"logarithm": Logical([logarithm])})
    return List.named({"modulus": modulus, "sign": sign}).with_class("det")


def _log_determinant(x: Value) -> tuple[int, float]:
    matrix = numeric_matrix(x, "'a' must be a numeric matrix")
    if not is_square(matrix):
        raise RError("'x' must be a square matrix")
    if matrix.has_na():
        return 1, NA_REAL
    sign, size = np.linalg.slogdet(matrix.array)
    return -1 if sign < 0 else 1, float(size)


@builtin("det(x, ...)")
def det(x: Value) -> float:
    """The determinant of a square matrix."""
    modulus, sign = (as_double(part).data[0] for part in as_list(call("determinant", x)).data)
    return float(sign * np.exp(modulus))


def _solve_triangle(matrix: Value, x: Value, k: int, upper: bool, transposed: bool) -> Double:
    triangle, sides = (numeric_matrix(side, "invalid 'k' argument").array for side in (matrix, x))
    if not 0 < k <= min(*triangle.shape, len(sides)):
        raise RError("invalid 'k' argument")
    triangle = (np.triu if upper else np.tril)(triangle[:k, :k])
    if zero := first_zero_on_diagonal(triangle):
        raise RError(f"singular matrix in 'backsolve'. First zero in diagonal [{zero}]")
    solution = np.linalg.solve(triangle.T if transposed else triangle, sides[:k])
    return shaped_as(x, solution, None, None)


@builtin("backsolve(r, x, k = NCOL(r), upper.tri = TRUE, transpose = FALSE)")
def back_solve(r: Value, x: Value, k: int, upper_tri: bool, transpose: bool) -> Double:
    """Solve equations whose matrix is upper triangular."""
    return _solve_triangle(r, x, k, upper_tri, transpose)


@builtin("forwardsolve(l, x, k = NCOL(l), upper.tri = FALSE, transpose = FALSE)")
def forward_solve(l_: Value, x: Value, k: int, upper_tri: bool, transpose: bool) -> Double:
    """Solve equations whose matrix is lower triangular."""
    return _solve_triangle(l_, x, k, upper_tri, transpose)


@builtin('norm(x, type = "O")')
def norm(x: Value, type_: str) -> float:
    """The size of a matrix: "O" or "I" for the largest column or row sum, "F", "M" or "2"."""
    kind = type_[:1].upper()
    if kind != "2" and (is_frame(x) or len(shape_of(x)) != 2):
        raise RError("'A' must be a numeric matrix", hint='For a vector, use type = "2".')
    matrix = numeric_matrix(x, "'A' must be a numeric matrix")
    if matrix.has_na() or len(matrix) == 0:
        return NA_REAL if len(matrix) else 0.0
    if kind == "M":
        return float(np.abs(matrix.data).max())
    orders = {"O": 1, "1": 1, "I": np.inf, "F": None, "E": None, "2": 2}
    if kind not in orders:
        raise RError(f"argument type[1]='{type_}' must be one of 'M','1','O','I','F' or 'E'")
    return float(np.linalg.norm(matrix.array, orders[kind]))


@builtin(f"isSymmetric(object, tol = {100 * sys.float_info.epsilon}, ...)", generic=True)
def is_symmetric(object_: Value, tol: float, dots: Dots) -> bool:
    """Whether a matrix equals its transpose, names included."""
    if len(shape := shape_of(object_)) != 2 or shape[0] != shape[1]:
        return False
    verdict = call("all.equal", object_, call("t", object_), dots, tolerance=tol)
    return isinstance(verdict, Logical)
