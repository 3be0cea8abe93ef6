"""Link functions, which take a mean to the scale on which the model is linear.

Each inverse stops just short of the ends of its range, so that no weight or deviance is infinite.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, normal_cdf, normal_quantile

EPSILON = sys.float_info.epsilon

Elementwise = Callable[[Array], Array]

_LOGIT_LIMIT = 30
_PROBIT_LIMIT = 8.125890664701906  # where the normal tail is EPSILON
_CAUCHY_LIMIT = 1 / (math.pi * EPSILON)


class Link(NamedTuple):
    name: str
    apply: Elementwise
    curve: Callable[[Array], tuple[Array, Array]]
    """The inverse and its derivative. Fitting needs both, and they share most of their work."""
    accepts: Callable[[Array], bool] = lambda eta: True

    def inverse(self, eta: Array) -> Array:
        return self.curve(eta)[0]

    def slope(self, eta: Array) -> Array:
        return self.curve(eta)[1]


def _logistic(eta: Array) -> tuple[Array, Array]:
    odds = np.exp(eta)
    extreme = (np.abs(eta) > _LOGIT_LIMIT).nonzero()[0]
    if len(extreme):
        odds[extreme] = np.where(eta[extreme] < 0, EPSILON, 1 / EPSILON)
    total = 1 + odds
    mu = odds / total
    total *= total
    odds /= total
    odds[extreme] = EPSILON
    return mu, odds


def _normal(eta: Array) -> tuple[Array, Array]:
    density = np.exp(-0.5 * eta**2) / math.sqrt(math.tau)
    return normal_cdf(eta.clip(-_PROBIT_LIMIT, _PROBIT_LIMIT)), _floored(density)


def _cauchy(eta: Array) -> tuple[Array, Array]:
    angle = np.arctan2(1, -eta.clip(-_CAUCHY_LIMIT, _CAUCHY_LIMIT))
    return angle / np.pi, _floored(1 / (np.pi * (1 + eta**2)))


def _extreme_value(eta: Array) -> tuple[Array, Array]:
    hazard = np.exp(eta)
    return (-np.expm1(-hazard)).clip(EPSILON, 1 - EPSILON), _floored(np.exp(eta - hazard))


def _exponential(eta: Array) -> tuple[Array, Array]:
    mu = _floored(np.exp(eta))
    return mu, mu


def _floored(values: Array) -> Array:
    return np.asarray(np.maximum(values, EPSILON))


def all_positive(values: Array) -> bool:
    return bool(np.isfinite(values).all() and (values > 0).all())


def power_link(exponent: float) -> Link:
    def curve(eta: Array) -> tuple[Array, Array]:
        return _floored(eta ** (1 / exponent)), _floored(eta ** (1 / exponent - 1) / exponent)

    return Link(f"mu^{round(exponent, 3):g}", lambda mu: mu**exponent, curve, all_positive)


_LINKS = (
    Link("logit", lambda mu: np.log(mu / (1 - mu)), _logistic),
    Link("probit", normal_quantile, _normal),
    Link("cauchit", lambda mu: np.tan(np.pi * (mu - 0.5)), _cauchy),
    Link("cloglog", lambda mu: np.log(-np.log1p(-mu)), _extreme_value),
    Link("identity", lambda mu: mu, lambda eta: (eta, np.ones_like(eta))),
    Link("log", np.log, _exponential),
    Link("sqrt", np.sqrt, lambda eta: (eta**2, 2 * eta), all_positive),
    Link(
        "1/mu^2",
        lambda mu: 1 / mu**2,
        lambda eta: (1 / np.sqrt(eta), -0.5 / eta**1.5),
        all_positive,
    ),
    Link(
        "inverse",
        lambda mu: 1 / mu,
        lambda eta: (1 / eta, -1 / eta**2),
        lambda eta: all_positive(np.abs(eta)),
    ),
)
LINKS = {link.name: link for link in _LINKS}
