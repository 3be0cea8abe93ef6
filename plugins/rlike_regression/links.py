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
    inverse: Elementwise
    slope: Elementwise
    """The derivative of the inverse."""
    accepts: Callable[[Array], bool] = lambda eta: True


def _beyond_logit_limit(eta: Array) -> bool:
    return bool(np.count_nonzero(np.abs(eta) > _LOGIT_LIMIT))


def _logistic(eta: Array) -> Array:
    odds = np.exp(eta)
    if _beyond_logit_limit(eta):
        odds[eta < -_LOGIT_LIMIT], odds[eta > _LOGIT_LIMIT] = EPSILON, 1 / EPSILON
    odds /= 1 + odds
    return np.asarray(odds)


def _logistic_slope(eta: Array) -> Array:
    slope = np.exp(eta)
    slope /= np.square(1 + slope)
    if _beyond_logit_limit(eta):
        slope[np.abs(eta) > _LOGIT_LIMIT] = EPSILON
    return np.asarray(slope)


def _floored(values: Array) -> Array:
    return np.asarray(np.maximum(values, EPSILON))


def all_positive(values: Array) -> bool:
    return bool(np.isfinite(values).all() and (values > 0).all())


def power_link(exponent: float) -> Link:
    return Link(
        f"mu^{round(exponent, 3):g}",
        lambda mu: mu**exponent,
        lambda eta: _floored(eta ** (1 / exponent)),
        lambda eta: _floored(eta ** (1 / exponent - 1) / exponent),
        all_positive,
    )


_LINKS = (
    Link("logit", lambda mu: np.log(mu / (1 - mu)), _logistic, _logistic_slope),
    Link(
        "probit",
        normal_quantile,
        lambda eta: normal_cdf(eta.clip(-_PROBIT_LIMIT, _PROBIT_LIMIT)),
        lambda eta: _floored(np.exp(-0.5 * eta**2) / math.sqrt(math.tau)),
    ),
    Link(
        "cauchit",
        lambda mu: np.tan(np.pi * (mu - 0.5)),
        lambda eta: np.arctan2(1, -eta.clip(-_CAUCHY_LIMIT, _CAUCHY_LIMIT)) / np.pi,
        lambda eta: _floored(1 / (np.pi * (1 + eta**2))),
    ),
    Link(
        "cloglog",
        lambda mu: np.log(-np.log1p(-mu)),
        lambda eta: (-np.expm1(-np.exp(eta))).clip(EPSILON, 1 - EPSILON),
        lambda eta: _floored(np.exp(eta - np.exp(eta))),
    ),
    Link("identity", lambda mu: mu, lambda eta: eta, np.ones_like),
    Link("log", np.log, lambda eta: _floored(np.exp(eta)), lambda eta: _floored(np.exp(eta))),
    Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, all_positive),
    Link(
        "1/mu^2",
        lambda mu: 1 / mu**2,
        lambda eta: 1 / np.sqrt(eta),
        lambda eta: -0.5 / eta**1.5,
        all_positive,
    ),
    Link(
        "inverse",
        lambda mu: 1 / mu,
        lambda eta: 1 / eta,
        lambda eta: -1 / eta**2,
        lambda eta: all_positive(np.abs(eta)),
    ),
)
LINKS = {link.name: link for link in _LINKS}
