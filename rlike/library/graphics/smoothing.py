"""Cleveland's (1979) robust locally weighted regression."""

from __future__ import annotations

from bisect import bisect_left

import numpy as np

from rlike.library.graphics.coordinates import coordinates
from rlike.runtime import builtin
from rlike.values import Array, Double, List, RError, Value

R_PACKAGE = "stats"


@builtin("lowess(x, y = NULL, f = 2/3, iter = 3, delta = NULL)")
def lowess(x: Value, y: Value | None, f: float, iter: int, delta: float | None) -> List:
    """A smooth curve through a scatter plot, for `lines`. A larger `f` makes it smoother."""
    across, up = coordinates(x, y).arrays
    if not f > 0:
        raise RError("'f' must be finite and > 0")
    if not len(across):
        raise RError("invalid input")
    if not np.isfinite(across + up).all():
        raise RError("'x' and 'y' must be finite", hint="Drop the rows with NA first: na.omit().")
    order = np.argsort(across, kind="stable")
    across, up = across[order], up[order]
    anchors = _anchors(across, 0.01 * np.ptp(across) if delta is None else delta)
    neighbours = min(max(int(min(f, 1) * len(across) + 1e-7), 2), len(across))
    trust = np.ones(len(across))
    for _ in range(max(iter, 0) + 1):
        heights = [_local_line(across, up, trust, i, neighbours) for i in anchors]
        fitted = np.interp(across, across[anchors], heights)
        misses = np.abs(up - fitted)
        limit = 6 * np.median(misses)
        if limit <= max(1e-7 * misses.mean(), 1e-13 * np.ptp(up)):  # only rounding is left
            break
        before, trust = trust, _taper(misses, limit, 2)
        if np.allclose(before, trust, rtol=0, atol=1e-12):  # more rounds would change nothing
            break
    return List.named({"x": Double(across), "y": Double(fitted)})


def _anchors(x: Array, delta: float) -> list[int]:
    """Where to fit: about `delta` apart, with straight lines between."""
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        after_ties, after_gap = np.searchsorted(x, x[anchors[-1]] + np.array([0, delta]), "right")
        anchors.append(int(max(after_ties, after_gap - 1)))
    return anchors


def _local_line(x: Array, y: Array, trust: Array, at: int, neighbours: int) -> float:
    starts = len(x) - neighbours
    start = bisect_left(range(starts), 2 * x[at], key=lambda i: x[i] + x[i + neighbours])
    reach = max(x[at] - x[start], x[start + neighbours - 1] - x[at])
    near = slice(start, np.searchsorted(x, x[at] + reach, "right"))
    offsets = x[near] - x[at]
    weights = _taper(np.abs(offsets), reach, 3) * trust[near]
    if not weights.any():
        return float(y[at])
    weights /= weights.sum()
    centre = (weights * offsets).sum()
    offsets -= centre
    variance = (weights * offsets**2).sum()
    if variance**0.5 > 1e-3 * (x[-1] - x[0]):  # spread enough to have a slope
        weights *= 1 - centre * offsets / variance
    return float((weights * y[near]).sum())


def _taper(distances: Array, limit: float, power: int) -> Array:
    """The bisquare or the tricube: 1 at no distance, falling to 0 at the limit."""
    ratios = distances / limit if limit else (distances > 0).astype(float)
    falling = 1 - ratios * ratios * (ratios if power == 3 else 1)
    weights: Array = falling * falling * (falling if power == 3 else 1)
    weights[ratios > 0.999], weights[ratios <= 0.001] = 0, 1
    return weights
