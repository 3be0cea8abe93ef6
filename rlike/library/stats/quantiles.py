"""Sample quantiles by the nine definitions of Hyndman and Fan (1996)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.values import NA_REAL, Array

_FUZZ = 4 * np.finfo(float).eps
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 8: (1 / 3, 1 / 3), 9: (3 / 8, 3 / 8)}


def quantiles(data: Array, probs: Array | Sequence[float], type: int = 7) -> Array:
    """The quantiles of numbers that hold no NA. Of no numbers, they are NA."""
    probs = np.asarray(probs, float)
    if len(data) == 0:
        return np.full(len(probs), NA_REAL)
    rank, weight = _rank_and_weight(len(data), probs, type)
    positions = np.clip([rank - 1, rank], 0, len(data) - 1).astype(np.int64)
    low, high = np.sort(data)[positions].astype(float)
    with np.errstate(invalid="ignore"):
        between = (1 - weight) * low + weight * high
    return np.asarray(
        np.where((weight == 0) | (low == high), low, np.where(weight == 1, high, between))
    )


def _rank_and_weight(n: int, probs: Array, type: int) -> tuple[Array, Array]:
    """The order statistic at or below each quantile, and the weight of the next one."""
    if type == 7:
        return np.divmod(1 + (n - 1) * probs, 1)
    if type <= 3:
        place = n * probs - (0.5 if type == 3 else 0)
        rank = np.floor(place * (1 + _FUZZ))
        on_a_step = {1: 0, 2: 0.5, 3: rank % 2}[type]
        return rank, np.where(place > rank, 1.0, on_a_step)
    a, b = _PLOTTING_POSITIONS[type]
    place = a + probs * (n + 1 - a - b)
    rank = np.floor(place + _FUZZ)
    return rank, np.where(np.abs(place - rank) < _FUZZ, 0, place - rank)
