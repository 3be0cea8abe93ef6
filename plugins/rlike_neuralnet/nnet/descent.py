"""The BFGS variable metric method, after Nash, Compact Numerical Methods for Computers, ch. 15."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array

Objective = Callable[[Array], tuple[float, Callable[[], Array]]]

_SHRINK = 0.2
_SUFFICIENT = 1e-4  # the share of the fall promised by the slope that a step must achieve
_MAGNITUDE = 10.0  # a step is no step if it is lost in rounding beside a number this large


class Position(NamedTuple):
    weights: Array
    value: float
    gradient: Callable[[], Array]


class Limits(NamedTuple):
    iterations: int
    absolute: float
    relative: float

    def is_settled(self, before: float, after: float) -> bool:
        noise = self.relative * (abs(before) + self.relative)
        return after <= self.absolute or abs(before - after) <= noise


def minimise(
    objective: Objective, start: Array, limits: Limits, report: Callable[[int, float], None]
) -> tuple[Position, bool]:
    """The best position found, and whether the search ended before its iterations ran out."""
    here = Position(start, *objective(start))
    gradient, metric = here.gradient(), np.eye(len(start))
    iteration, updates = 1, 0
    report(iteration, here.value)
    while iteration < limits.iterations:
        there = _step(objective, here, gradient, -metric @ gradient)
        if there is None or limits.is_settled(here.value, there.value):
            here = there or here
            if updates == 0:  # even the steepest descent gains nothing
                return here, True
            metric, updates = np.eye(len(start)), 0
            continue
        moved, turned = there.weights - here.weights, there.gradient() - gradient
        here, gradient, iteration = there, gradient + turned, iteration + 1
        report(iteration, here.value)
        # Start afresh when the surface curves the wrong way, or the metric has grown stale.
        if moved @ turned > 0 and updates < 2 * len(start):
            metric, updates = _updated(metric, moved, turned), updates + 1
        else:
            metric, updates = np.eye(len(start)), 0
    return here, False


def _step(objective: Objective, here: Position, gradient: Array, way: Array) -> Position | None:
    slope, length = float(way @ gradient), 1.0
    while -np.inf < slope < 0:
        weights = here.weights + length * way
        if (weights + _MAGNITUDE == here.weights + _MAGNITUDE).all():
            break
        trial = Position(weights, *objective(weights))
        if trial.value <= here.value + _SUFFICIENT * length * slope:
            return trial
        length *= _SHRINK
    return None


def _updated(metric: Array, moved: Array, turned: Array) -> Array:
    curvature, guess = moved @ turned, metric @ turned
    half = np.outer(moved, (1 + turned @ guess / curvature) / 2 * moved - guess)
    return np.asarray(metric + (half + half.T) / curvature)
