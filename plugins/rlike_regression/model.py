"""A typed view of a fitted `lm` or `glm`, which to R is an ordinary list."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Design,
    Double,
    Encoding,
    List,
    Mask,
    ModelFrame,
    RError,
    Solution,
    Value,
    Vector,
    as_double,
    as_list,
    least_squares,
    linear_predictor,
    number,
    padded,
    training_frame,
    unscaled_covariance,
)
from rlike_regression.fitting.decomposition import solution_of
from rlike_regression.fitting.families import CONSTANT, Family, Outcome
from rlike_regression.fitting.family_objects import family_from
from rlike_regression.fitting.irls import Control, fit_glm
from rlike_regression.fitting.links import LINKS

ResidualType = Literal["deviance", "pearson", "working", "response", "partial"]


class Refit(NamedTuple):
    """How well other columns fit the same response."""

    deviance: float
    rank: int
    residuals: Array
    weights: Array
    """The working residuals and weights, from which a score test starts."""


class Regression:
    """A linear model. `GeneralisedRegression` overrides what differs."""

    family = Family("gaussian", CONSTANT, LINKS["identity"])

    def __init__(self, fit: List) -> None:
        self.fit = fit

    def numbers(self, name: str) -> Array | None:
        found = self.fit.get(name) or NULL
        return None if found is NULL else as_double(found).data

    @cached_property
    def solution(self) -> Solution:
        return solution_of(self.fit)

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding.of_model(self.fit)

    @cached_property
    def frame(self) -> ModelFrame:
        return training_frame(self.fit)

    @cached_property
    def design(self) -> Design:
        return self.encoding.design(self.frame)

    @property
    def names(self) -> list[str]:
        """Of all the coefficients, aliased or not."""
        return self.fit.field("coefficients", Double).names or []

    @property
    def kept_names(self) -> list[str]:
        names = self.names
        return [names[j] for j in self.solution.kept]

    @property
    def aliased(self) -> Array:
        """The positions of the coefficients that are NA."""
        return np.flatnonzero(np.isnan(self.solution.coefficients))

    def alias_recipes(self) -> Array:
        """A column for each aliased coefficient: how the kept columns add up to its own."""
        x = self.design.x[self.used]
        kept = x[:, self.solution.kept]
        recipes = [least_squares(kept, x[:, j]).coefficients for j in self.aliased]
        return np.asarray(np.nan_to_num(np.column_stack(recipes)))

    @property
    def rank(self) -> int:
        return int(number(self.fit.get("rank")))

    @property
    def df_residual(self) -> int:
        return int(number(self.fit.get("df.residual")))

    @property
    def nobs(self) -> int:
        return self.df_residual + self.rank

    @property
    def rows(self) -> Character | None:
        return self.fit.field("residuals", Double).names_vector

    @property
    def na_action(self) -> Value | None:
        return self.fit.get("na.action")

    @property
    def fitted(self) -> Array:
        return self.fit.field("fitted.values", Double).data

    @property
    def eta(self) -> Array:
        """The linear predictor."""
        return self.fitted

    @property
    def offset(self) -> Array | None:
        return self.numbers("offset")

    @property
    def working_residuals(self) -> Array:
        return self.fit.field("residuals", Double).data

    @property
    def working_weights(self) -> Array:
        weights = self.numbers("weights")
        return np.ones(len(self.fitted)) if weights is None else weights

    @cached_property
    def outcome(self) -> Outcome:
        return Outcome(self.fitted + self.working_residuals, self.working_weights)

    @property
    def used(self) -> Mask:
        """The rows whose weight is not zero."""
        return self.outcome.weights.astype(bool)

    @cached_property
    def pearson_statistic(self) -> float:
        weights, residuals = self.numbers("weights"), self.working_residuals
        return float((residuals**2 if weights is None else weights * residuals**2).sum())

    @property
    def deviance(self) -> float:
        return self.pearson_statistic

    @property
    def dispersion(self) -> float:
        if not self.family.has_dispersion:
            return 1.0
        return self.pearson_statistic / self.df_residual if self.df_residual else math.nan

    @property
    def test_df(self) -> float:
        """The degrees of freedom of a coefficient's test, infinite for a z test."""
        return self.df_residual if self.family.has_dispersion else math.inf

    @cached_property
    def unscaled_covariance(self) -> Array:
        """Of the coefficients that are not aliased."""
        return unscaled_covariance(self.solution.triangle)

    def standard_errors(self, dispersion: float | None = None) -> Array:
        """Of all the coefficients, with NA for the aliased."""
        errors = np.full(len(self.solution.coefficients), NA_REAL)
        scale = self.dispersion if dispersion is None else dispersion
        errors[self.solution.kept] = np.sqrt(scale * self.unscaled_covariance.diagonal())
        return errors

    def whitened(self, x: Array) -> Array:
        """Rows of a design in the coordinates where the estimates are uncorrelated."""
        kept = x if self.solution.rank == x.shape[1] else x[:, self.solution.kept]
        return np.asarray(kept @ np.linalg.inv(self.solution.triangle))

    def residuals(self, kind: ResidualType) -> Array:
        weights = self.numbers("weights")
        if weights is None or kind not in ("deviance", "pearson"):
            return self.working_residuals
        return np.asarray(np.sqrt(weights) * self.working_residuals)

    def by_row(self, values: Array) -> Vector:
        """One number for each training row, named, with NA where `na.exclude` dropped a row."""
        return padded(Double(values).with_names(self.rows), self.na_action)

    def refit(self, x: Array) -> Refit:
        y, weights = self.outcome.y, self.outcome.weights
        solution = least_squares(x, y if self.offset is None else y - self.offset, weights)
        residuals = y - linear_predictor(x, solution.coefficients, self.offset)
        return Refit(float(weights @ residuals**2), solution.rank, residuals, weights)

    def on_rows(self, chosen: Mask) -> Self:
        """A view for `refit` that has only some of the training rows."""
        names = ("residuals", "fitted.values", "linear.predictors", "weights", "prior.weights")
        found = {name: self.numbers(name) for name in (*names, "y", "offset")}
        parts = {name: Double(x[chosen]) for name, x in found.items() if x is not None}
        df = int(self.used[chosen].sum()) - self.rank
        return type(self)(self.fit.updated({**parts, "df.residual": df}))


class GeneralisedRegression(Regression):
    def __init__(self, fit: List) -> None:
        super().__init__(fit)
        self.family = family_from(fit.field("family", List))

    @property
    def eta(self) -> Array:
        return self.fit.field("linear.predictors", Double).data

    @cached_property
    def outcome(self) -> Outcome:
        y = self.numbers("y")
        if y is None:
            y = self.fitted + self.working_residuals * self.family.link.slope(self.eta)
        return Outcome(y, self.fit.field("prior.weights", Double).data)

    @property
    def deviance(self) -> float:
        return number(self.fit.get("deviance"))

    @property
    def control(self) -> Control:
        given = as_list(self.fit.get("control") or NULL)
        return Control(number(given.get("epsilon")), int(number(given.get("maxit"))))

    def residuals(self, kind: ResidualType) -> Array:
        y, weights, mu = self.outcome.y, self.outcome.weights, self.fitted
        if kind == "deviance":
            sizes = np.sqrt(np.maximum(self.family.deviances(self.outcome, mu), 0))
            return np.where(y > mu, sizes, -sizes) if self.df_residual else np.zeros(len(y))
        if kind == "pearson":
            return np.asarray((y - mu) * np.sqrt(weights / self.family.variance.of_mean(mu)))
        return y - mu if kind == "response" else self.working_residuals

    def refit(self, x: Array) -> Refit:
        fit = fit_glm(x, self.outcome, self.family, self.offset, self.control)
        return Refit(fit.deviance, fit.rank, fit.residuals, fit.working_weights)


def regression(fit: Value) -> Regression:
    if not isinstance(fit, List) or not fit.inherits("lm"):
        raise RError("this needs a model fitted by lm(), glm() or aov()")
    return GeneralisedRegression(fit) if fit.inherits("glm") else Regression(fit)
