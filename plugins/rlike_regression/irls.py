"""Fitting a generalised linear model by iteratively reweighted least squares, on plain arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rlike.plugin.api import (
    TOLERANCE,
    Array,
    RError,
    Solution,
    in_halves,
    least_squares,
    linear_predictor,
    warn,
)
from rlike_regression.families import Family, Outcome

T = TypeVar("T")

_RUN = 32_768
_START_HINT = "Try the family's usual link, or give first guesses for the coefficients as start =."


class Control(NamedTuple):
    epsilon: float = 1e-8
    """The fit has converged when the deviance changes by less than this share."""
    max_iterations: int = 25
    trace: Callable[[int, float], None] | None = None
    """Told each iteration's number and deviance."""


USUAL_CONTROL = Control()


class GlmFit(NamedTuple):
    solution: Solution
    eta: Array
    mu: Array
    deviance: float
    working_response: Array
    working_weights: Array
    """Those that the last iteration used, as R reports them."""
    iterations: int
    converged: bool
    at_boundary: bool

    @property
    def rank(self) -> int:
        return self.solution.rank


class _Point(NamedTuple):
    """A trial value of the coefficients, and what follows from it."""

    coefficients: Array | None
    eta: Array
    mu: Array
    deviance: float


class _Problem(NamedTuple):
    x: Array
    outcome: Outcome
    family: Family
    offset: Array | None

    def by_runs(self, work: Callable[[slice], T]) -> list[T]:
        """Take the rows in runs short enough for the arithmetic on them to stay in the cache."""
        if len(self.x) <= _RUN:
            return [work(slice(None))]

        def of_half(start: int, stop: int) -> list[T]:
            return [work(slice(i, min(i + _RUN, stop))) for i in range(start, stop, _RUN)]

        return [result for half in in_halves(of_half, len(self.x)) for result in half]

    def at_eta(self, eta: Array, coefficients: Array | None = None) -> _Point:
        (y, prior, _), mu = self.outcome, np.empty(len(eta))

        def deviance(rows: slice) -> float:
            mu[rows] = self.family.link.inverse(eta[rows])
            return self.family.deviance(Outcome(y[rows], prior[rows]), mu[rows])

        return _Point(coefficients, eta, mu, sum(self.by_runs(deviance), 0.0))

    def at(self, coefficients: Array) -> _Point:
        return self.at_eta(linear_predictor(self.x, coefficients, self.offset), coefficients)

    def allows(self, point: _Point) -> bool:
        return self.family.link.accepts(point.eta) and self.family.variance.accepts(point.mu)

    def linearised(self, point: _Point) -> tuple[Array, Array]:
        """The response and the weights of the least-squares problem that improves on a point."""
        response, weights = np.empty((2, len(point.eta)))
        y, prior, _ = self.outcome

        def fill(rows: slice) -> None:
            eta, mu = point.eta[rows], point.mu[rows]
            slope = self.family.link.slope(eta)
            np.add(eta, (y[rows] - mu) / slope, out=response[rows])
            np.divide(prior[rows] * slope**2, self.family.variance.of_mean(mu), out=weights[rows])

        self.by_runs(fill)
        if self.offset is not None:
            response -= self.offset
        return response, weights


def fit_glm(
    x: Array,
    outcome: Outcome,
    family: Family,
    offset: Array | None = None,
    control: Control = USUAL_CONTROL,
    *,
    start: Array | None = None,
    start_eta: Array | None = None,
) -> GlmFit:
    """Maximise the likelihood. Starting from a similar fit's `eta` saves iterations."""
    problem = _Problem(x, outcome, family, offset)
    with np.errstate(all="ignore"):
        if start_eta is None and x.shape[1] == 0:
            start = np.zeros(0)
        if start_eta is None and start is not None:
            return _iterate(problem, problem.at(start), control)
        if start_eta is None:
            start_eta = family.link.apply(family.variance.first_guess(outcome))
        return _iterate(problem, problem.at_eta(start_eta), control)


def working_residuals(outcome: Outcome, family: Family, fit: GlmFit) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray((outcome.y - fit.mu) / family.link.slope(fit.eta))


def aliasing_tolerance(control: Control) -> float:
    return min(TOLERANCE, control.epsilon / 1000)


def _iterate(problem: _Problem, point: _Point, control: Control) -> GlmFit:
    if not (problem.allows(point) and np.isfinite(point.eta).all()):
        raise RError("cannot find valid starting values: please specify some", hint=_START_HINT)
    converged = at_boundary = False
    iteration = 0
    while not converged and iteration < control.max_iterations:
        iteration += 1
        response, weights = problem.linearised(point)
        if not math.isfinite(response.sum() + weights.sum()):
            raise RError("NA/NaN/Inf in 'x'", hint=f"The fit diverged. {_START_HINT}")
        solution = least_squares(problem.x, response, weights, aliasing_tolerance(control))
        previous, point = point, problem.at(solution.coefficients)
        if control.trace:
            control.trace(iteration, point.deviance)
        if not (math.isfinite(point.deviance) and problem.allows(point)):
            point, at_boundary = _halved(problem, point, previous, control), True
            solution = solution._replace(coefficients=np.asarray(point.coefficients))
        change = abs(point.deviance - previous.deviance) / (abs(point.deviance) + 0.1)
        converged = change < control.epsilon
    _, eta, mu, deviance = point
    return GlmFit(solution, eta, mu, deviance, response, weights, iteration, converged, at_boundary)


def _halved(problem: _Problem, point: _Point, previous: _Point, control: Control) -> _Point:
    """Go back halfway, as often as it takes, from a step that left the family's range."""
    if previous.coefficients is None or point.coefficients is None:
        raise RError(
            "no valid set of coefficients has been found: please supply starting values",
            hint=_START_HINT,
        )
    diverged = not math.isfinite(point.deviance)
    warn("step size truncated" + (" due to divergence" if diverged else ": out of bounds"))
    coefficients = point.coefficients
    for _ in range(2 * control.max_iterations):
        coefficients = (coefficients + previous.coefficients) / 2
        point = problem.at(coefficients)
        if math.isfinite(point.deviance) and problem.allows(point):
            return point
    raise RError("inner loop 1; cannot correct step size", hint=_START_HINT)
