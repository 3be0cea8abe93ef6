"""Newton's method with step halving, for a concave log-likelihood."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, RError

_HALVINGS = 30
_FLAT = 1e-14  # of the greatest curvature: a direction that the data say nothing about
_WELL_POSED = 1e10
_ROUNDING = 1e-13


class Point(NamedTuple):
    """A log-likelihood and its derivatives at some coefficients."""

    coefficients: Array
    value: float
    gradient: Array
    information: Array
    """Minus the matrix of second derivatives."""


class Step(NamedTuple):
    reached: Point
    gain: float
    decrement: float
    """g'(-H)^-1 g where the step began: about twice the gain that was left there."""
    next_decrement: float


Likelihood = Callable[[Array], Point]


def ascent(likelihood: Likelihood, point: Point) -> Iterator[Step]:
    """Steps uphill without end. The caller decides when they have gone far enough."""
    direction = covariance(point.information) @ point.gradient
    while True:
        decrement = float(direction @ point.gradient)
        reached = _uphill(likelihood, point, direction)
        direction = covariance(reached.information) @ reached.gradient
        gain = reached.value - point.value
        yield Step(reached, gain, decrement, float(direction @ reached.gradient))
        point = reached


def covariance(information: Array) -> Array:
    """The inverse, or for collinear columns a generalised one, whatever the columns' units."""
    if not np.isfinite(information).all():
        hint = "A predictor's values are too large to square. Divide it by a power of ten."
        raise RError("non-finite value supplied by optim", hint=hint)
    scale = np.sqrt(np.abs(information.diagonal()))
    scale[scale == 0] = 1
    units = np.outer(scale, scale)
    scaled = information / units
    with suppress(np.linalg.LinAlgError):
        inverse = np.linalg.inv(scaled)
        if np.abs(inverse).max() < _WELL_POSED:
            return np.asarray(inverse / units)
    return np.asarray(np.linalg.pinv(scaled, _FLAT, hermitian=True) / units)


def _uphill(likelihood: Likelihood, point: Point, direction: Array) -> Point:
    for halvings in range(_HALVINGS):
        trial = likelihood(point.coefficients + direction / 2**halvings)
        if trial.value >= point.value - _ROUNDING * abs(point.value):
            return trial
    return point
