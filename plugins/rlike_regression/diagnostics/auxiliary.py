"""What the tests of a regression's residuals share: its data, and regressions on the side."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    List,
    ModelFrame,
    Promise,
    RError,
    Unsupported,
    Value,
    as_double,
    call,
    deparse_line,
    design_matrix,
    least_squares,
    linear_predictor,
    model_frame,
)
from rlike_regression.model import Regression, regression


class LeastSquares(NamedTuple):
    residuals: Array
    fitted: Array
    rank: int

    @classmethod
    def of(cls, x: Array, y: Array) -> LeastSquares:
        solution = least_squares(x, y)
        fitted = linear_predictor(x, solution.coefficients)
        return cls(y - fitted, fitted, solution.rank)

    @property
    def squares(self) -> np.float64:
        """A numpy number, so that dividing by a perfect fit's gives NaN, as in R."""
        return np.float64(self.residuals @ self.residuals)


class Tested(NamedTuple):
    """The model that an lmtest function was given. They all fit it by ordinary least squares."""

    model: Regression
    name: str
    x: Array
    y: Array

    @classmethod
    def of(cls, given: Promise, data: Value | None, order_by: Value | None = None) -> Tested:
        fit = given.value()
        is_other_model = isinstance(fit, List) and fit.get("model") and not fit.inherits("lm")
        if fit.inherits("formula") or is_other_model:
            fit = call("lm", fit, data=data or NULL)
        model = regression(fit)
        x, y = model.design.x, model.outcome.y - (0 if model.offset is None else model.offset)
        if order_by is not None:
            order = np.argsort(_sort_key(model, order_by, data), kind="stable")
            x, y = x[order], y[order]
        return cls(model, deparse_line(given.expr), x, y)

    @property
    def fit(self) -> LeastSquares:
        return LeastSquares.of(self.x, self.y)

    def refuse_weights(self, hint: str | None = None) -> None:
        if self.model.outcome.is_weighted:
            raise Unsupported("weighted regressions are not supported", hint=hint)


def _sort_key(model: Regression, order_by: Value, data: Value | None) -> Array:
    if order_by.inherits("formula"):
        return columns_on_rows(model, model_frame(order_by, data))[:, -1]
    key = as_double(order_by).data
    if len(key) != len(model.fitted):
        raise RError(f"'order.by' must have a value for each of the {len(model.fitted)} rows used")
    return key


def columns_on_rows(model: Regression, frame: ModelFrame) -> Array:
    """The design matrix of other variables, in the rows that the model used."""
    x, ours = design_matrix(frame).x, model.design.rows
    if frame.size == len(ours):
        return x
    places = {row: i for i, row in enumerate(frame.rows.tolist())}
    if not places.keys() >= set(ours.tolist()):
        hint = "These variables are missing in some rows that the model used. See na.omit()."
        raise RError("variable lengths differ", hint=hint)
    return np.asarray(x[[places[row] for row in ours.tolist()]])


def variance_score(residuals: Array, z: Array, *, studentised: bool) -> tuple[float, int]:
    """Breusch and Pagan's statistic for the variance depending on `z`, and its df."""
    relative = residuals**2 / np.mean(residuals**2) - 1
    side = LeastSquares.of(z, relative)
    variance = np.mean(relative**2) if studentised else 2
    return float(side.fitted @ side.fitted / variance), side.rank - 1
