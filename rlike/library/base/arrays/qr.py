"""The QR decomposition, and least squares by it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rlike.library.base.arrays.linear_algebra import numeric_matrix, shaped_as
from rlike.runtime import builtin
from rlike.values import NA_REAL, Array, Character, Double, Integer, List, RError, Value, as_integer
from rlike.values.memory import require_memory


class CompactQR(NamedTuple):
    """R above the diagonal, and below it the Householder vectors, whose heads are kept apart."""

    packed: Array
    heads: Array
    rank: int
    pivot: Array

    @classmethod
    def of(cls, matrix: Array, tol: float) -> CompactQR:
        """Decompose, moving last each column that adds nothing to those before it."""
        rows, columns = matrix.shape
        norms = np.linalg.norm(matrix, axis=0)
        pivot, independent = np.arange(columns), columns
        while True:
            reflectors, scales = np.linalg.qr(matrix[:, pivot], mode="raw")
            left = np.abs(reflectors.diagonal())[:independent]
            spent = np.flatnonzero(left <= tol * norms[pivot][: len(left)])
            if len(spent) == 0:
                break
            pivot = np.append(np.delete(pivot, spent[0]), pivot[spent[0]])
            independent -= 1
        packed, heads = reflectors.T, np.zeros(columns)
        heads[: len(scales)] = scales
        for k in np.flatnonzero(scales[: rows - 1] == 0):  # R reflects even a finished column
            if packed[k, k]:
                packed[k, k:], heads[k] = -packed[k, k:], 2
        if columns >= rows:
            heads[rows - 1] = abs(packed[-1, rows - 1])
        packed = np.triu(packed) + np.tril(packed, -1) * heads
        return cls(packed, heads, min(independent, rows), pivot)

    @classmethod
    def read(cls, qr: Value) -> CompactQR:
        if not isinstance(qr, List) or not qr.inherits("qr"):
            raise RError("argument is not a QR decomposition")
        rank, pivot = (as_integer(qr.field(name, Value)).data for name in ("rank", "pivot"))
        return cls(
            qr.field("qr", Double).array, qr.field("qraux", Double).data, int(rank[0]), pivot - 1
        )

    def rotate(self, y: Array, *, back: bool) -> Array:
        """t(Q) %*% y, or going back, Q %*% y."""
        if len(y) != len(self.packed):
            raise RError("'qr' and 'y' must have the same number of rows")
        y = y.copy()
        steps = range(min(self.rank, len(y) - 1))
        for k in reversed(steps) if back else steps:
            if self.heads[k]:
                normal = np.append(self.heads[k], self.packed[k + 1 :, k])
                y[k:] -= np.outer(normal, normal @ y[k:] / self.heads[k])
        return y

    def project(self, y: Array, *, residual: bool) -> Array:
        effects = self.rotate(y, back=False)
        effects[slice(self.rank) if residual else slice(self.rank, None)] = 0
        return self.rotate(effects, back=True)


def _numbers(y: Value) -> Double:
    return numeric_matrix(y, "NA/NaN/Inf in foreign function call (arg 1)")


@builtin("qr(x, tol = 1e-07, LAPACK = FALSE, ...)", generic=True)
def qr_decomposition(x: Value, tol: float) -> List:
    """The QR decomposition, which gives a matrix's rank and solves least squares."""
    matrix = _numbers(x)
    if not np.isfinite(matrix.data).all() or len(matrix) == 0:
        raise RError("NA/NaN/Inf in foreign function call (arg 1)")
    parts, names = CompactQR.of(matrix.array, tol), matrix.axis_labels(1)
    packed = Double.from_array(
        parts.packed, matrix.axis_labels(0), names and Character(names.data[parts.pivot])
    )
    fields = {"qr": packed, "rank": parts.rank, "qraux": Double(parts.heads)}
    return List.named({**fields, "pivot": Integer(parts.pivot + 1)}).with_class("qr")


@builtin("is.qr(x)")
def is_qr(x: Value) -> bool:
    """Whether x is a QR decomposition."""
    return x.inherits("qr")


@builtin("qr.Q(qr, complete = FALSE)")
def q_factor(qr: Value, complete: bool) -> Double:
    """The orthogonal factor."""
    parts = CompactQR.read(qr)
    rows = len(parts.packed)
    columns = rows if complete else min(parts.packed.shape)
    require_memory(rows * columns)
    identity = np.eye(rows, columns)
    return Double.from_array(parts.rotate(identity, back=True))


@builtin("qr.R(qr, complete = FALSE, ...)")
def r_factor(qr: List, complete: bool) -> Double:
    """The triangular factor."""
    packed = CompactQR.read(qr).packed
    kept = len(packed) if complete else min(packed.shape)
    rows, columns = map(qr.field("qr", Double).axis_labels, (0, 1))
    return Double.from_array(np.triu(packed[:kept]), rows and rows.tolist()[:kept], columns)


def _original_names(qr: List) -> Character | None:
    names = qr.field("qr", Double).axis_labels(1)
    return names and Character(names.data[np.argsort(CompactQR.read(qr).pivot)])


@builtin("qr.X(qr)")
def original_matrix(qr: List) -> Double:
    """The matrix that was decomposed."""
    parts = CompactQR.read(qr)
    matrix = parts.rotate(np.triu(parts.packed), back=True)[:, np.argsort(parts.pivot)]
    return Double.from_array(matrix, qr.field("qr", Double).axis_labels(0), _original_names(qr))


@builtin("qr.coef(qr, y)")
def coefficients(qr: List, y: Value) -> Double:
    """The least-squares coefficients, with NA for a redundant column."""
    parts, sides = CompactQR.read(qr), _numbers(y)
    rank, effects = parts.rank, parts.rotate(sides.array, back=False)
    solution = np.full((len(parts.pivot), effects.shape[1]), NA_REAL)
    solution[parts.pivot[:rank]] = np.linalg.solve(
        np.triu(parts.packed[:rank, :rank]), effects[:rank]
    )
    return shaped_as(y, solution, _original_names(qr), sides.axis_labels(1))


@builtin("qr.solve(a, b, tol = 1e-07)", "solve.qr(a, b, tol = 1e-07, ...)")
def qr_solve(a: Value, b: Value | None, tol: float) -> Double:
    """Solve equations by least squares; without b, invert a."""
    qr = a if isinstance(a, List) and is_qr(a) else qr_decomposition(a, tol)
    parts = CompactQR.read(qr)
    rows, columns = parts.packed.shape
    if parts.rank != min(rows, columns):
        raise RError("singular matrix 'a' in solve")
    if b is None and rows != columns:
        raise RError("only square matrices can be inverted")
    solution = coefficients(qr, b or Double.from_array(np.eye(rows)))
    return Double(np.where(solution.is_na(), 0, solution.data), solution.attrs)


def _declare_transform(name: str, transform: Callable[[CompactQR, Array], Array], doc: str) -> None:
    @builtin(f"{name}(qr, y)", doc=doc)
    def apply(qr: Value, y: Value) -> Double:
        sides = _numbers(y)
        result = transform(CompactQR.read(qr), sides.array)
        return shaped_as(y, result, sides.axis_labels(0), sides.axis_labels(1))


_declare_transform("qr.qy", partial(CompactQR.rotate, back=True), "Q %*% y.")
_declare_transform("qr.qty", partial(CompactQR.rotate, back=False), "t(Q) %*% y.")
_declare_transform("qr.fitted", partial(CompactQR.project, residual=False), "The fitted values.")
_declare_transform("qr.resid", partial(CompactQR.project, residual=True), "The residuals.")
