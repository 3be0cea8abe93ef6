"""The Cholesky, eigen and singular value decompositions."""

from __future__ import annotations

import sys

import numpy as np

from rlike.library.base.arrays.linear_algebra import (
    first_zero_on_diagonal,
    is_square,
    is_symmetric,
    numeric_matrix,
)
from rlike.runtime import Dots, Invisible, builtin, call, note, write_lines
from rlike.values import Array, Double, List, RError, Unsupported, Value
from rlike.values.memory import require_memory


def _finite_matrix(x: Value) -> Double:
    matrix = numeric_matrix(x, "infinite or missing values in 'x'")
    if not np.isfinite(matrix.data).all():
        raise RError("infinite or missing values in 'x'")
    return matrix


@builtin("chol(x, pivot = FALSE, ...)", generic=True)
def cholesky(x: Value) -> Double:
    """The upper triangular R for which t(R) %*% R is x."""
    matrix = numeric_matrix(x, "'a' must be a numeric matrix")
    if not is_square(matrix):
        raise RError("'a' must be a square matrix")
    try:
        root = np.linalg.cholesky(matrix.array, upper=True)
    except np.linalg.LinAlgError:
        from scipy.linalg.lapack import dpotrf

        order = dpotrf(matrix.array)[1]
        raise RError(f"the leading minor of order {order} is not positive") from None
    return Double(root.ravel(order="F"), matrix.attrs)


@builtin("chol2inv(x, size = NCOL(x))")
def invert_from_cholesky(x: Value, size: int) -> Double:
    """The inverse of a matrix, from its Cholesky factor."""
    root = numeric_matrix(x, "'a' must be a numeric matrix").array
    if not 0 < size <= min(root.shape):
        raise RError(f"'size' cannot exceed ncol(x) = {root.shape[1]}")
    root = np.triu(root[:size, :size])
    if zero := first_zero_on_diagonal(root):
        raise RError(f"element ({zero}, {zero}) is zero, so the inverse cannot be computed")
    inverse = np.linalg.inv(root)
    return Double.from_array(inverse @ inverse.T)


def symmetric_eigen(matrix: Array) -> tuple[Array, Array]:
    """The eigenvalues, largest first, and their vectors, with the signs that R gives them."""
    from scipy.linalg import eigh  # numpy's LAPACK routine is another, and picks other signs

    values, vectors = eigh(matrix, driver="evr", check_finite=False)
    return values[::-1], vectors[:, ::-1]


@builtin("eigen(x, symmetric, only.values = FALSE)")
def eigen(x: Value, symmetric: bool | None, only_values: bool) -> List:
    """The eigenvalues of a square matrix, largest first, and its eigenvectors."""
    matrix = _finite_matrix(x).without("dimnames")
    if not is_square(matrix):
        raise RError("non-square matrix in 'eigen'")
    if len(matrix) == 0:
        raise RError("0 x 0 matrix")
    if symmetric is None:
        symmetric = is_symmetric(matrix, 100 * sys.float_info.epsilon, Dots([], ()))
    if symmetric:
        values, vectors = symmetric_eigen(matrix.array)
    else:
        values, vectors = np.linalg.eig(matrix.array)
        if np.iscomplexobj(values):
            raise Unsupported("these eigenvalues are complex numbers, which rlike does not have")
        order = np.argsort(-np.abs(values), kind="stable")
        values, vectors = values[order], vectors[:, order]
    parts = {
        "values": Double(values.copy()),
        "vectors": None if only_values else Double.from_array(vectors),
    }
    return List.named(parts) if only_values else List.named(parts).with_class("eigen")


@builtin("print.eigen(x, ...)")
def print_eigen(x: Value, dots: Dots) -> Invisible:
    """Show eigenvalues and eigenvectors."""
    write_lines(["eigen() decomposition"])
    call("print", x.without("class"), dots)
    return Invisible(x)


@builtin("svd(x, nu, nv)")
def singular_values(x: Value, nu: int | None, nv: int | None) -> List:
    """The singular value decomposition: x is u %*% diag(d) %*% t(v)."""
    matrix = _finite_matrix(x).array
    if matrix.size == 0:
        raise RError("a dimension is zero")
    least = min(matrix.shape)
    nu, nv = (least if count is None else count for count in (nu, nv))
    require_memory(max(matrix.shape) ** 2 if max(nu, nv) > least else 0)
    u, d, vt = np.linalg.svd(matrix, full_matrices=max(nu, nv) > least)
    sides = {"u": u[:, :nu], "v": vt[:nv].T}
    wanted = {name: Double.from_array(side) for name, side in sides.items() if side.size}
    return List.named({"d": Double(d), **wanted})


@builtin("kappa(z, exact = FALSE, ...)")
def condition_number(z: Double, exact: bool) -> float:
    """The largest singular value over the smallest. A large one signals collinear columns."""
    if not z.is_matrix or len(z) == 0 or not np.isfinite(z.data).all():
        raise RError("'z' must be a matrix of finite numbers", hint="For a model: model.matrix(m).")
    if not exact:
        note("This is the exact condition number. R gives a rough one unless exact = TRUE.")
    return float(np.linalg.cond(z.array))
