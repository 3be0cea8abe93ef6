"""Standard errors that allow for unequal variances, and for correlation within an individual."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Double,
    List,
    RError,
    Value,
    box,
    builtin,
    least_squares,
    require_memory,
    unscaled_covariance,
)
from rlike_panel.panels import Panel
from rlike_panel.problem import (
    as_model,
    coefficient_names,
    estimator_of,
    panel_of,
    regression_of,
)

Correction = Literal["HC0", "sss", "HC1", "HC2", "HC3", "HC4"]


@builtin(
    'vcovHC.plm(x, method = c("arellano", "white1", "white2"),'
    ' type = c("HC0", "sss", "HC1", "HC2", "HC3", "HC4"), cluster = c("group", "time"), ...)'
)
def vcov_hc(
    x: List,
    method: Literal["arellano", "white1", "white2"],
    type_: Correction,
    cluster: Literal["group", "time"],
) -> Double:
    """Robust covariances of a panel model's coefficients, by default clustered by individual."""
    sandwich = _Sandwich.of(x)
    grouping = sandwich.panel.along("time" if cluster == "time" else "individual")
    residuals = sandwich.inflated(type_, grouping.size)
    if method == "white2":
        residuals = np.sqrt(grouping.spread(grouping.means(residuals**2)))
    scores = sandwich.predictors * residuals
    if method == "arellano":
        scores = grouping.sums(scores)
    return sandwich.around(scores.T @ scores, cluster)


_LAGGED = 'maxlag = NULL, type = c("HC0", "sss", "HC1", "HC2", "HC3", "HC4"), wj = NULL, ...'


@builtin(f'vcovSCC(x, cluster = "time", {_LAGGED})')
def vcov_scc(x: Value, maxlag: int | None, type_: Correction) -> Double:
    """Driscoll and Kraay's covariances, which allow for shocks that hit all individuals at once.

    Example:
        fixed <- plm(inv ~ value + capital, Grunfeld)
        sqrt(diag(vcovSCC(fixed)))
        sqrt(diag(vcovNW(fixed)))
    """
    sandwich = _Sandwich.of(as_model(x))
    time = sandwich.panel.time
    scores = time.sums(sandwich.predictors * sandwich.inflated(type_, time.size))
    return sandwich.around(_long_run(scores[:, None], maxlag), "time")


@builtin(f"vcovNW(x, {_LAGGED})")
def vcov_nw(x: Value, maxlag: int | None, type_: Correction) -> Double:
    """Newey and West's covariances, which allow for errors that persist for `maxlag` periods."""
    sandwich = _Sandwich.of(as_model(x))
    individual, time = sandwich.panel
    require_memory(time.size * individual.size * len(sandwich.names))
    scores = np.zeros((time.size, individual.size, len(sandwich.names)))
    residuals = sandwich.inflated(type_, sandwich.panel.size)
    scores[time.codes, individual.codes] = sandwich.predictors * residuals
    return sandwich.around(_long_run(scores, maxlag), "time")


def _long_run(scores: Array, lags: int | None) -> Array:
    """Of scores by period, series and coefficient: their products, with Bartlett's weights."""
    lags = int(len(scores) ** 0.25) if lags is None else lags
    total = np.einsum("tsj,tsk->jk", scores, scores)
    for lag in range(1, min(lags + 1, len(scores))):
        products = np.einsum("tsj,tsk->jk", scores[lag:], scores[:-lag])
        total += (1 - lag / (lags + 1)) * (products + products.T)
    return np.asarray(total)


class _Sandwich(NamedTuple):
    """The transformed regression, from which every robust covariance is made."""

    names: list[str]
    predictors: Array
    residuals: Array
    bread: Array
    panel: Panel

    @classmethod
    def of(cls, model: List) -> _Sandwich:
        estimator, panel = estimator_of(model), panel_of(model)
        if estimator == "between":
            raise RError("Model has to be either random, within, pooling or fd model")
        if estimator == "fd":
            panel = Panel(*(grouping.among(panel.followers()) for grouping in panel))
        predictors, y = regression_of(model)
        bread = unscaled_covariance(least_squares(predictors, y).triangle)
        residuals = model.field("residuals", Double).data
        return cls(coefficient_names(model), predictors, residuals, bread, panel)

    def inflated(self, correction: Correction, clusters: int) -> Array:
        """The residuals as a column, enlarged since they understate the errors."""
        leverages = ((self.predictors @ self.bread) * self.predictors).sum(axis=1)
        inflation = _inflation(correction, leverages, len(self.names), clusters)
        return np.asarray(self.residuals * np.sqrt(inflation))[:, None]

    def around(self, meat: Array, cluster: str) -> Double:
        covariance = Double.from_array(self.bread @ meat @ self.bread, self.names, self.names)
        return covariance.with_attr("cluster", box(cluster))


def _inflation(correction: Correction, leverages: Array, width: int, groups: int) -> Array | float:
    """What each squared residual is multiplied by."""
    size = len(leverages)
    if size <= width or groups < 2:
        raise RError("too few rows or clusters for robust standard errors")
    if correction in ("HC0", "HC1", "sss"):
        stata = groups / (groups - 1) * (size - 1) / (size - width)
        return {"HC0": 1.0, "HC1": size / (size - width), "sss": stata}[correction]
    power = {"HC2": 1, "HC3": 2}.get(correction) or np.minimum(4, size * leverages / width)
    return np.asarray((1 - leverages) ** -power)
