"""The curve of `geom_smooth()`: loess, after Cleveland and Grosse (1991).

A parabola is fitted to the rows near each of a few knots, and cubics join the results.
"""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import Array

_CELL = 0.2
"""The rows between two knots, as a share of those in one fit."""
_MARGIN = 0.005


def loess(x: Array, y: Array, at: Array, span: float) -> tuple[Array, Array, float]:
    """The fit and its standard error at some points, and the residual degrees of freedom.

    `x` is sorted.
    """
    from scipy.interpolate import CubicHermiteSpline

    margin = _MARGIN * np.ptp(x)
    inner = _splits(x, max(int(len(x) * span * _CELL), 1))
    knots = np.unique([x[0] - margin, *inner, x[-1] + margin])
    # Everything is linear in y. The smoother's matrix is basis(x) @ shares.
    shares = np.hstack([_local_shares(x, knot, span) for knot in knots]).T
    unit = np.eye(2 * len(knots))
    basis = CubicHermiteSpline(knots, unit[::2], unit[1::2])
    own, wanted, spread = basis(x), basis(at), shares @ shares.T
    freedom = max(len(x) - 2 * np.vdot(own.T, shares) + np.vdot(own.T @ own, spread), 1.0)
    variance = ((y - own @ (shares @ y)) ** 2).sum() / freedom
    errors = np.sqrt(variance * (wanted @ spread * wanted).sum(axis=1))
    return wanted @ (shares @ y), errors, freedom


def _splits(x: Array, most: int) -> list[float]:
    if len(x) <= most:
        return []
    half = (len(x) + 1) // 2
    return [*_splits(x[:half], most), x[half - 1], *_splits(x[half:], most)]


def _local_shares(x: Array, centre: float, span: float) -> Array:
    """Each row's part in the height and in the slope of the parabola fitted around a point."""
    gaps = x - centre
    nearest = int(np.clip(span * len(x), min(4, len(x)), len(x))) - 1
    reach = np.partition(np.abs(gaps), nearest)[nearest] * np.sqrt(max(span, 1)) or 1.0
    powers = np.vander(gaps / reach, 3, increasing=True)
    weighted = powers * np.clip(1 - np.abs(powers[:, 1:2]) ** 3, 0, None) ** 3
    return np.asarray(weighted @ np.linalg.pinv(powers.T @ weighted)[:, :2] / [1, reach])
