"""The distributions of a generalised linear model, on plain arrays."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import NA_REAL, Array, special
from rlike_regression.links import Elementwise, Link, all_positive


class Outcome(NamedTuple):
    y: Array
    """For a binomial, the share of successes."""
    weights: Array
    """The prior weights, which for a binomial include the number of trials."""
    trials: Array | None = None
    """Only when the response was given as successes and failures."""


class Variance(NamedTuple):
    """How the variance depends on the mean, which is all that fitting needs to know."""

    name: str
    of_mean: Elementwise
    unit_deviance: Callable[[Array, Array], Array]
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
        return np.asarray(outcome.weights * self.variance.unit_deviance(outcome.y, mu))

    def deviance(self, outcome: Outcome, mu: Array) -> float:
        return float(np.einsum("i,i", outcome.weights, self.variance.unit_deviance(outcome.y, mu)))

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


def _is_binary(y: Array) -> bool:
    return not np.count_nonzero(y * y != y)


def _binomial_deviance(y: Array, mu: Array) -> Array:
    if not _is_binary(y):
        return np.asarray(2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)))
    return np.asarray(-2 * np.log(np.abs(1 - y - mu)))  # of the chance of what happened


CONSTANT = Variance(
    "constant", np.ones_like, lambda y, mu: (y - mu) ** 2, lambda _: True, lambda o: o.y
)
BINOMIAL = Variance(
    "mu(1-mu)",
    lambda mu: mu * (1 - mu),
    _binomial_deviance,
    lambda mu: bool(mu.min() > 0 and mu.max() < 1),
    lambda o: (o.weights * o.y + 0.5) / (o.weights + 1),
)
POISSON = Variance(
    "mu",
    lambda mu: mu,
    lambda y, mu: 2 * (_y_log_ratio(y, mu) - (y - mu)),
    all_positive,
    lambda o: o.y + 0.1,
)
GAMMA = Variance(
    "mu^2",
    np.square,
    lambda y, mu: -2 * (np.log(np.where(y == 0, 1, y / mu)) - (y - mu) / mu),
    all_positive,
    lambda o: o.y + 0.1 * (o.y == 0),
)
INVERSE_GAUSSIAN = Variance(
    "mu^3",
    lambda mu: mu**3,
    lambda y, mu: (y - mu) ** 2 / (y * mu**2),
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


def normal_log_likelihood(weights: Array, squares: float) -> float:
    """At the variance that makes it largest, given the weighted sum of squared residuals."""
    n = len(weights)
    with np.errstate(divide="ignore"):
        return float(np.log(weights).sum() - n * (np.log(math.tau * squares / n) + 1)) / 2


def _binomial(outcome: Outcome, mu: Array, deviance: float) -> float:
    y, weights, trials = outcome
    if trials is None and (weights == 1).all() and _is_binary(y):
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
    "gaussian": lambda outcome, _, deviance: normal_log_likelihood(outcome.weights, deviance),
    "binomial": _binomial,
    "poisson": _poisson,
    "Gamma": _gamma,
    "inverse.gaussian": _inverse_gaussian,
}
