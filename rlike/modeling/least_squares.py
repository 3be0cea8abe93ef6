"""Weighted least squares on plain arrays.

Columns are taken in order, and one that adds nothing to those before it is aliased: it gets no
coefficient. Least squares by SVD would share the effect between collinear columns instead, whereas
R's `lm(mpg ~ wt + I(2 * wt), mtcars)` shows one NA.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from rlike.modeling.halves import in_halves
from rlike.values import NA_REAL, Array

TOLERANCE = 1e-7
"""A column is aliased when the earlier ones leave less than this share of its length."""

_CACHED_CELLS = 100_000  # rows are read in blocks that stay in the processor's cache
_UNTHREADED_WORK = 280_000  # BLAS gives a larger product to threads, which costs more than it saves
_SHORTEST_STRIP = 140  # with so many columns that strips are shorter, threads pay after all
_SUMMED_BY_COLUMN = 20_000  # up to this many rows, predictions do without BLAS
_FEW_ROWS = 500  # up to here, orthogonal reduction costs no more than cross products
_WORST_CONDITION = 1e6  # of the cross products, which then still give ten digits


class Solution(NamedTuple):
    coefficients: Array
    """NA for an aliased column."""
    kept: Array
    """The positions of the columns that are not aliased."""
    triangle: Array
    """The upper triangular R for which R'R = X'WX, over the kept columns."""
    effects: Array
    """What each kept column in turn explains. Squared, these are the sequential sums of squares."""

    @property
    def rank(self) -> int:
        return len(self.kept)


def least_squares(
    x: Array, y: Array, weights: Array | None = None, tolerance: float = TOLERANCE
) -> Solution:
    is_tall = len(x) > _FEW_ROWS and x.shape[1] > 0
    reduced = _by_cross_products(x, y, weights) if is_tall and tolerance <= TOLERANCE else None
    kept = np.arange(x.shape[1])
    if reduced is None:
        reduced, kept = _without_aliased(_by_reflections(x, y, weights), tolerance)
    triangle, effects = reduced[: len(kept), :-1], reduced[: len(kept), -1]
    coefficients = solved = np.linalg.solve(triangle, effects)
    if len(kept) < x.shape[1]:
        coefficients = np.full(x.shape[1], NA_REAL)
        coefficients[kept] = solved
    return Solution(coefficients, kept, triangle, effects)


def linear_predictor(x: Array, coefficients: Array, offset: Array | None = None) -> Array:
    """X times the coefficients, where an aliased one counts as 0."""
    known = np.where(np.isnan(coefficients), 0.0, coefficients)
    if len(x) <= _SUMMED_BY_COLUMN:
        # BLAS rounds its last few rows otherwise, which would break ties on a ROC curve.
        product = np.multiply(x.T, known[:, None], order="C").sum(axis=0)
        return np.asarray(product if offset is None else product + offset)
    product, height = np.empty(len(x)), max(_UNTHREADED_WORK // (x.shape[1] + 1), 1024)

    def multiply(start: int, stop: int) -> None:
        for first in range(start, stop, height):
            rows = slice(first, min(first + height, stop))
            np.matmul(x[rows], known, out=product[rows])

    in_halves(multiply, len(x))
    return np.asarray(product if offset is None else product + offset)


def unscaled_covariance(triangle: Array) -> Array:
    """The inverse of X'WX."""
    inverse = np.linalg.inv(triangle)
    return np.asarray(inverse @ inverse.T)


def wide_product(a: Array, b: Array) -> Array:
    """`a @ b.T` for two short, wide matrices, in strips that BLAS does not share among threads."""
    strip = _UNTHREADED_WORK // ((len(a) + 1) * (len(b) + 1))
    if not _SHORTEST_STRIP <= strip < a.shape[1]:
        return np.asarray(a @ b.T)
    whole = a.shape[1] // strip * strip
    left, right = (m[:, :whole].reshape(len(m), whole // strip, strip) for m in (a, b))
    strips = left.transpose(1, 0, 2) @ right.transpose(1, 2, 0)
    return np.asarray(strips.sum(axis=0) + a[:, whole:] @ b[:, whole:].T)


def _blocks(
    x: Array, y: Array, weights: Array | None, start: int, stop: int
) -> Iterator[tuple[Array, Array]]:
    """Some rows of X and y at a time, each times the root of its weight."""
    height = max(_CACHED_CELLS // (x.shape[1] + 1), 8 * x.shape[1])
    for first in range(start, stop, height):
        rows = slice(first, min(first + height, stop))
        if weights is None:
            yield x[rows], y[rows]
        else:
            roots = np.sqrt(weights[rows])
            yield x[rows] * roots[:, None], y[rows] * roots


def _cross_products(x: Array, y: Array, weights: Array | None) -> Array:
    """[X y]'WX, in all but the last column of a square matrix."""
    width = x.shape[1] + 1

    def of_rows(start: int, stop: int) -> Array:
        products = np.zeros((width, width))
        for block, response in _blocks(x, y, weights, start, stop):
            products[:-1, :-1] += wide_product(block.T, block.T)
            products[-1, :-1] += response @ block
        return products

    is_threaded = _UNTHREADED_WORK // width**2 < _SHORTEST_STRIP
    return of_rows(0, len(x)) if is_threaded else reduce(np.add, in_halves(of_rows, len(x)))


def _by_cross_products(x: Array, y: Array, weights: Array | None) -> Array | None:
    """The quick reduction of [X y] to a triangle, or None where it would lose digits."""
    products = _cross_products(x, y, weights)
    # Only the lower triangle is read. With a huge corner, even a perfect fit can be factored.
    products[-1, -1] = sys.float_info.max
    try:
        reduced = np.linalg.cholesky(products).T[:-1]
    except np.linalg.LinAlgError:
        return None
    is_finite = math.isfinite(reduced.sum())
    return reduced if is_finite and _is_well_conditioned(products[:-1, :-1], reduced) else None


def _is_well_conditioned(gram: Array, triangle: Array) -> bool:
    lengths = np.sqrt(gram.diagonal())
    # With a unit diagonal, the eigenvalues lie between the determinant over e and the trace.
    determinant = math.prod((triangle.diagonal() / lengths).tolist()) ** 2
    if determinant * _WORST_CONDITION > math.e * len(gram):
        return True
    spectrum = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
    return bool(spectrum[0] * _WORST_CONDITION >= spectrum[-1])


def _by_reflections(x: Array, y: Array, weights: Array | None) -> Array:
    """Householder's reduction of [X y] to a triangle, accurate however ill-conditioned X is."""
    blocks = _blocks(x, y, weights, 0, len(x))
    parts = [np.linalg.qr(np.vstack([block.T, z]).T, mode="r") for block, z in blocks]
    return np.asarray(parts[0] if len(parts) == 1 else np.linalg.qr(np.vstack(parts), mode="r"))


def _without_aliased(reduced: Array, tolerance: float) -> tuple[Array, Array]:
    """Take each aliased column out of the triangle, and say which columns are left."""
    kept = np.arange(reduced.shape[1] - 1)
    lengths = np.sqrt((reduced[:, :-1] ** 2).sum(axis=0))
    while True:
        left_over = np.abs(reduced[:, :-1].diagonal())
        aliased = left_over <= tolerance * lengths[kept[: len(left_over)]]
        if not aliased.any():
            return reduced[:, [*range(len(left_over)), -1]], kept[: len(left_over)]
        first = int(aliased.argmax())
        reduced, kept = np.delete(reduced, first, axis=1), np.delete(kept, first)
        corner = np.linalg.qr(reduced[first:, first:], mode="r")
        reduced = reduced[: first + len(corner)]
        reduced[first:, first:] = corner
