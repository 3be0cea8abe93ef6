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
from rlike_regression.fitting.families import Family, Outcome

T = TypeVar("T")

_MOST_HALVINGS = 1100  # after which any step is lost in rounding
_RUN = 32_768  # rows at a time, so that the arithmetic on them stays in the cache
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
    residuals: Array
    """The working residuals: on the scale of `eta`."""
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


class _Search:
    """Where the iterations have got to. Each step overwrites the arrays, which is quicker."""

    def __init__(self, x: Array, outcome: Outcome, family: Family, offset: Array | None) -> None:
        self.x, self.family, self.offset = x, family, offset
        self.mu, self.slopes, self.response, self.weights = np.empty((4, len(x)))
        runs = [slice(start, start + _RUN) for start in range(0, len(x), _RUN)]
        self._runs = [(rows, outcome.part(rows) if runs[1:] else outcome) for rows in runs]

    def move_to(self, coefficients: Array) -> None:
        self.move_to_eta(linear_predictor(self.x, coefficients, self.offset))

    def move_to_eta(self, eta: Array) -> None:
        self.eta = eta
        deviances, allowed = zip(*self._by_runs(self._measure), strict=True)
        self.deviance: float = sum(deviances)
        self.in_range = all(allowed)

    @property
    def is_valid(self) -> bool:
        return self.in_range and math.isfinite(self.deviance)

    def linearise(self) -> None:
        """Set the response and the weights of the least-squares problem that improves on this."""
        self._by_runs(self._linearise)

    def _measure(self, rows: slice, outcome: Outcome) -> tuple[float, bool]:
        link, eta, mu = self.family.link, self.eta[rows], self.mu[rows]
        mu[:], self.slopes[rows] = link.curve(eta)
        in_range = link.accepts(eta) and self.family.variance.accepts(mu)
        return self.family.deviance(outcome, mu), in_range

    def _linearise(self, rows: slice, outcome: Outcome) -> None:
        mu, slopes = self.mu[rows], self.slopes[rows]
        own = self.eta[rows] if self.offset is None else self.eta[rows] - self.offset[rows]
        np.add(own, (outcome.y - mu) / slopes, out=self.response[rows])
        variances = self.family.variance.of_mean(mu)
        np.divide(outcome.weighted(slopes * slopes), variances, out=self.weights[rows])

    def _by_runs(self, work: Callable[[slice, Outcome], T]) -> list[T]:
        if len(self._runs) == 1:
            return [work(*self._runs[0])]

        def of_half(start: int, stop: int) -> list[T]:
            return [work(rows, part) for rows, part in self._runs if start <= rows.start < stop]

        return [result for half in in_halves(of_half, len(self.x)) for result in half]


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
    search = _Search(x, outcome, family, offset)
    if x.shape[1] == 0:
        start = np.zeros(0)
    with np.errstate(all="ignore"):
        if start is not None:
            search.move_to(start)
        elif start_eta is not None:
            search.move_to_eta(start_eta)
        else:
            search.move_to_eta(family.link.apply(family.variance.first_guess(outcome)))
        if not (search.in_range and math.isfinite(search.eta.sum())):
            raise RError("cannot find valid starting values: please specify some", hint=_START_HINT)
        solution, iterations, converged, at_boundary = _iterate(search, start, control)
        residuals = np.divide(outcome.y - search.mu, search.slopes, out=search.slopes)
    return GlmFit(
        solution,
        search.eta,
        search.mu,
        residuals,
        search.deviance,
        search.response,
        search.weights,
        iterations,
        converged,
        at_boundary,
    )


def aliasing_tolerance(control: Control) -> float:
    return min(TOLERANCE, control.epsilon / 1000)


def _iterate(
    search: _Search, previous: Array | None, control: Control
) -> tuple[Solution, int, bool, bool]:
    """The solution, the iterations, whether they converged, and whether a step was cut short."""
    converged = at_boundary = False
    iteration = 0
    while not converged and iteration < control.max_iterations:
        iteration, deviance = iteration + 1, search.deviance
        search.linearise()
        if not math.isfinite(np.einsum("i,i", search.response, search.weights)):
            raise RError("NA/NaN/Inf in 'x'", hint=f"The fit diverged. {_START_HINT}")
        tolerance = aliasing_tolerance(control)
        solution = least_squares(search.x, search.response, search.weights, tolerance)
        search.move_to(solution.coefficients)
        if control.trace:
            control.trace(iteration, search.deviance)
        if not search.is_valid:
            halved = _halved(search, solution.coefficients, previous, control)
            solution, at_boundary = solution._replace(coefficients=halved), True
        previous = solution.coefficients
        converged = abs(search.deviance - deviance) / (abs(search.deviance) + 0.1) < control.epsilon
    return solution, iteration, converged, at_boundary


def _halved(search: _Search, trial: Array, previous: Array | None, control: Control) -> Array:
    """Go back halfway, as often as it takes, from a step that left the family's range."""
    if previous is None:
        raise RError(
            "no valid set of coefficients has been found: please supply starting values",
            hint=_START_HINT,
        )
    diverged = not math.isfinite(search.deviance)
    warn("step size truncated" + (" due to divergence" if diverged else ": out of bounds"))
    for _ in range(min(2 * control.max_iterations, _MOST_HALVINGS)):
        trial = (trial + previous) / 2
        search.move_to(trial)
        if search.is_valid:
            return np.asarray(trial)
    raise RError("inner loop 1; cannot correct step size", hint=_START_HINT)
