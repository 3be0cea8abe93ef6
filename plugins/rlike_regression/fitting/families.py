"""The distributions of a generalised linear model, on plain arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import NA_REAL, Array, special
from rlike_regression.fitting.links import Elementwise, Link, all_positive


class Outcome:
    def __init__(self, y: Array, weights: Array, trials: Array | None = None) -> None:
        self.y = y
        """For a binomial, the share of successes."""
        self.weights = weights
        """The prior weights, which for a binomial include the number of trials."""
        self.trials = trials
        """Only when the response was given as successes and failures."""

    @cached_property
    def is_binary(self) -> bool:
        return not np.count_nonzero(self.y * self.y != self.y)

    @cached_property
    def is_weighted(self) -> bool:
        return bool(np.count_nonzero(self.weights != 1))

    @property
    def mean(self) -> float:
        return float(self.weighted(self.y).sum() / self.weights.sum())

    def weighted(self, values: Array) -> Array:
        return self.weights * values if self.is_weighted else values

    def part(self, rows: slice) -> Outcome:
        return Outcome(self.y[rows], self.weights[rows])


class Variance(NamedTuple):
    """How the variance depends on the mean, which is all that fitting needs to know."""

    name: str
    of_mean: Elementwise
    unit_deviance: Callable[[Outcome, Array], Array]
    accepts: Callable[[Array], bool]
    first_guess: Callable[[Outcome], Array]


class Family(NamedTuple):
    name: str
    variance: Variance
    link: Link

    @property
    def has_dispersion(self) -> bool:
        """Whether the variance has a scale that must be estimated."""
        return self.name not in ("binomial", "poisson")

    def deviances(self, outcome: Outcome, mu: Array) -> Array:
        return outcome.weighted(self.variance.unit_deviance(outcome, mu))

    def deviance(self, outcome: Outcome, mu: Array) -> float:
        return float(self.deviances(outcome, mu).sum())

    def null_deviance(self, outcome: Outcome) -> float:
        """Of the model that predicts the mean for every row."""
        return self.deviance(outcome, np.full(len(outcome.y), outcome.mean))

    def aic(self, outcome: Outcome, mu: Array, deviance: float) -> float:
        """Before the charge for the coefficients. A quasi family has no likelihood, and so NA."""
        likelihood = _LOG_LIKELIHOODS.get(self.name)
        if likelihood is None:
            return NA_REAL
        with np.errstate(all="ignore"):
            return float(
                -2 * likelihood(outcome, mu, np.float64(deviance)) + 2 * self.has_dispersion
            )


def _y_log_ratio(y: Array, mu: Array) -> Array:
    """y log(y / mu), which is 0 where y is."""
    return np.asarray(y * np.log(np.where(y == 0, 1, y / mu)))


def _binomial_deviance(outcome: Outcome, mu: Array) -> Array:
    y = outcome.y
    if not outcome.is_binary:
        return np.asarray(2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)))
    return np.asarray(-2 * np.log(np.abs(1 - y - mu)))  # of the chance of what happened


CONSTANT = Variance(
    "constant", np.ones_like, lambda o, mu: (o.y - mu) ** 2, lambda _: True, lambda o: o.y
)
BINOMIAL = Variance(
    "mu(1-mu)",
    lambda mu: mu * (1 - mu),
    _binomial_deviance,
    lambda mu: bool(mu.min() > 0 and mu.max() < 1),
    lambda o: (o.weighted(o.y) + 0.5) / (o.weights + 1),
)
POISSON = Variance(
    "mu",
    lambda mu: mu,
    lambda o, mu: 2 * (_y_log_ratio(o.y, mu) - (o.y - mu)),
    all_positive,
    lambda o: o.y + 0.1,
)
GAMMA = Variance(
    "mu^2",
    np.square,
    lambda o, mu: -2 * (np.log(np.where(o.y == 0, 1, o.y / mu)) - (o.y - mu) / mu),
    all_positive,
    lambda o: o.y + 0.1 * (o.y == 0),
)
INVERSE_GAUSSIAN = Variance(
    "mu^3",
    lambda mu: mu**3,
    lambda o, mu: (o.y - mu) ** 2 / (o.y * mu**2),
    lambda _: True,
    GAMMA.first_guess,
)
VARIANCES = {v.name: v for v in (CONSTANT, BINOMIAL, POISSON, GAMMA, INVERSE_GAUSSIAN)}

FAMILY_VARIANCES = {
    "gaussian": CONSTANT,
    "binomial": BINOMIAL,
    "quasibinomial": BINOMIAL,
    "poisson": POISSON,
    "quasipoisson": POISSON,
    "Gamma": GAMMA,
    "inverse.gaussian": INVERSE_GAUSSIAN,
}


def normal_log_likelihood(weights: Array, squares: float, n: int) -> float:
    """At the variance that makes it largest, given the weighted sum of squared residuals."""
    with np.errstate(divide="ignore"):
        return float(np.log(weights).sum() - n * (np.log(np.divide(math.tau * squares, n)) + 1)) / 2


def _binomial(outcome: Outcome, mu: Array, deviance: float) -> float:
    y, weights, trials = outcome.y, outcome.weights, outcome.trials
    if trials is None and outcome.is_binary and not outcome.is_weighted:
        return -deviance / 2
    size = trials if trials is not None and (trials > 1).any() else weights
    n, k = np.round(size), np.round(size * y)
    ways = special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)
    each = ways + k * np.log(mu) + (n - k) * np.log1p(-mu)
    return float(np.where(size > 0, weights / size, 0) @ each)


def _poisson(outcome: Outcome, mu: Array, deviance: float) -> float:
    y = outcome.y
    if not is_whole(y, 1e-7):
        return -math.inf
    return float(outcome.weights @ (y * np.log(mu) - mu - special.gammaln(y + 1)))


def _gamma(outcome: Outcome, mu: Array, deviance: float) -> float:
    y, shape = outcome.y, outcome.weights.sum() / deviance
    each = shape * (np.log(shape * y / mu) - y / mu) - np.log(y) - special.gammaln(shape)
    return float(outcome.weights @ each)


def _inverse_gaussian(outcome: Outcome, mu: Array, deviance: float) -> float:
    total = outcome.weights.sum()
    spread = total * (1 + np.log(math.tau * deviance / total))
    return -float(spread + 3 * outcome.weights @ np.log(outcome.y)) / 2


def is_whole(values: Array, tolerance: float) -> bool:
    return bool((np.abs(values - np.round(values)) <= tolerance).all())


_LOG_LIKELIHOODS: dict[str, Callable[[Outcome, Array, float], float]] = {
    "gaussian": lambda o, _, deviance: normal_log_likelihood(o.weights, deviance, len(o.y)),
    "binomial": _binomial,
    "poisson": _poisson,
    "Gamma": _gamma,
    "inverse.gaussian": _inverse_gaussian,
}
