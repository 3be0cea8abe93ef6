"""Coefficients with their covariance, which is all that a Wald test needs."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, Mask, f_p_value, unscaled_covariance
from rlike_regression.fitting.irls import USUAL_CONTROL, GlmFit, fit_glm
from rlike_regression.model import GeneralisedRegression, Regression


def correlation_of(covariance: Array) -> Array:
    spreads = np.sqrt(covariance.diagonal())
    return np.asarray(covariance / np.outer(spreads, spreads))


class Estimates(NamedTuple):
    values: Array
    covariance: Array
    """Aliased coefficients are NA, here and in `values`."""
    df: float
    """Of the error, and infinite where the tests are z or chi-squared tests."""

    @property
    def errors(self) -> Array:
        return np.asarray(np.sqrt(self.covariance.diagonal()))

    @property
    def known(self) -> Mask:
        return np.asarray(~np.isnan(self.values))

    def combined(self, weights: Array) -> Estimates:
        """A linear combination for each row of weights. One that uses an aliased value is NA."""
        known = self.known
        used = weights[:, known]
        values = np.where(weights[:, ~known].any(axis=1), np.nan, used @ self.values[known])
        covariance = used @ self.covariance[np.ix_(known, known)] @ used.T
        return Estimates(values, covariance + 0 * np.add.outer(values, values), self.df)

    def wald(self, chosen: Mask | None = None) -> float:
        """The chi-squared statistic for the chosen coefficients all being zero."""
        chosen = self.known if chosen is None else chosen & self.known
        with np.errstate(all="ignore"):
            ratios = self.values[chosen] / self.errors[chosen]
            correlation = correlation_of(self.covariance[np.ix_(chosen, chosen)])
        if not np.isfinite(correlation).all():
            return math.nan
        return float(ratios @ np.linalg.lstsq(correlation, ratios)[0]) if chosen.any() else 0.0

    def p_value(self, statistic: float, df: int) -> float:
        """Of a chi-squared statistic, by an F test where the dispersion was estimated."""
        return float(f_p_value(statistic / df, df, self.df)) if df else math.nan


class Trial(NamedTuple):
    """A regression's response, fitted to other columns."""

    fit: GlmFit
    estimates: Estimates
    dispersion: float

    @classmethod
    def of(cls, model: Regression, x: Array) -> Trial:
        control = model.control if isinstance(model, GeneralisedRegression) else USUAL_CONTROL
        fit = fit_glm(x, model.outcome, model.family, model.offset, control)
        df, dispersion = math.inf, 1.0
        if model.family.has_dispersion:
            df = model.nobs - fit.rank
            dispersion = float(fit.working_weights @ fit.residuals**2) / df if df else math.nan
        coefficients, kept, triangle, _ = fit.solution
        covariance = np.full((x.shape[1], x.shape[1]), np.nan)
        covariance[np.ix_(kept, kept)] = dispersion * unscaled_covariance(triangle)
        return cls(fit, Estimates(coefficients, covariance, df), dispersion)
