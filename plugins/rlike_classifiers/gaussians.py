"""The arithmetic of discriminant analysis: a normal distribution for each class.

See Venables and Ripley, Modern Applied Statistics with S, chapter 12.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.plugin.api import Array, RError, listed, warn

_MANY_CELLS = 200_000
_RANK_TOLERANCE = 1e-7


def pooled_sphering(residuals: Array, df: int, names: Sequence[str], tol: float) -> Array:
    """The linear map after which the pooled covariance within classes is the identity."""
    products = residuals.T @ residuals
    spread = np.sqrt(products.diagonal() / (len(residuals) - 1))
    if len(constant := np.flatnonzero(spread < tol)):
        subject = "variables {} appear" if len(constant) > 1 else "variable {} appears"
        raise RError(
            f"{subject.format(' '.join(map(str, constant + 1)))} to be constant within groups",
            hint=f"Leave out {listed(np.array(names)[constant])}, or rescale tiny units.",
        )
    if residuals.size < _MANY_CELLS:  # slower, but it gives the discriminants R's signs
        _, sizes, axes = np.linalg.svd(residuals / spread / np.sqrt(df), full_matrices=False)
    else:
        _, squares, axes = np.linalg.svd(products / np.outer(spread, spread) / df)
        sizes = np.sqrt(squares)
    kept = sizes > tol
    if kept.sum() < len(names):
        warn("variables are collinear")
    return np.asarray(axes[kept].T / sizes[kept] / spread[:, None])


def discriminants(means: Array, weights: Array, sphering: Array, tol: float) -> tuple[Array, Array]:
    """The directions that best part the class means, and how far each does."""
    centred = means - weights @ means / weights.sum()
    between = np.sqrt(weights)[:, None] * centred @ sphering
    _, sizes, axes = np.linalg.svd(between, full_matrices=False)
    kept = sizes > tol * sizes.max(initial=0)
    if not kept.any():
        raise RError("group means are numerically identical")
    return sphering @ axes[kept].T, sizes[kept]


def class_sphering(residuals: Array, df: int, level: str, names: Sequence[str]) -> Array:
    """The triangular map after which one class's covariance is the identity."""
    root = np.asarray(np.linalg.qr(residuals / np.sqrt(df), mode="r"))
    redundant = np.abs(root.diagonal()) <= _RANK_TOLERANCE * np.linalg.norm(root, axis=0)
    if redundant.any():
        raise RError(
            f"rank deficiency in group {level}",
            hint=f"Within that class, {names[redundant.argmax()]} is constant or follows from the"
            " other predictors. Leave it out, or use lda().",
        )
    return np.triu(np.linalg.inv(root)) + 0.0


def squared_distances(x: Array, means: Array, spherings: Sequence[Array]) -> Array:
    """Mahalanobis distances, with a row for each class."""
    pairs = zip(means, spherings, strict=True)
    return np.array([np.square(s.T @ (x - mean).T).sum(axis=0) for mean, s in pairs])


def pooled_distances_left_out(x: Array, means: Array, codes: Array, df: int) -> Array:
    """For sphered data: each row's distances under the fit that did not see it."""
    size = np.bincount(codes)[codes]
    own = x - means[codes]
    own_square, stretch = np.square(own).sum(axis=1), size / (size - 1)
    slack = df / stretch - own_square
    result = np.empty((len(means), len(x)))
    for level, mean in enumerate(means):
        gap = np.where((codes == level)[:, None], own * stretch[:, None], x - mean)
        result[level] = np.square(gap).sum(axis=1) + np.square((gap * own).sum(axis=1)) / slack
    return result * (df - 1) / df


def own_distance_left_out(distance: Array, size: Array, df: Array, width: int) -> Array:
    """A row's distance plus log determinant, as they change when its class is fitted without it."""
    stretch = size / (size - 1)
    shrink = np.maximum(1 - stretch * distance / df, 1e-10)
    moved = distance * stretch**2 * (df - 1) / df / shrink
    return np.asarray(moved + np.log(shrink) + width * np.log(df / (df - 1)))
