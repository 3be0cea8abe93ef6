"""Standard errors that allow for unequal variances, and for correlation within an individual."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Double,
    List,
    RError,
    box,
    builtin,
    least_squares,
    unscaled_covariance,
)
from rlike_panel.problem import Problem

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
    problem, names = Problem.of_model(x), x.field("coefficients", Double).names or []
    if problem.estimator == "between":
        raise RError("Model has to be either random, within, pooling or fd model")
    predictors, y = problem.regression(names)
    bread = unscaled_covariance(least_squares(predictors, y).triangle)
    grouping = problem.panel.along("time" if cluster == "time" else "individual")
    if problem.estimator == "fd":
        codes = grouping.codes[problem.panel.followers()]
        grouping = grouping._replace(
            codes=codes, sizes=np.bincount(codes, minlength=grouping.size).clip(min=1)
        )
    leverages = ((predictors @ bread) * predictors).sum(axis=1)
    inflation = _inflation(type_, leverages, len(names), grouping.size)
    residuals = (x.field("residuals", Double).data * np.sqrt(inflation))[:, None]
    if method == "white2":
        residuals = np.sqrt(grouping.spread(grouping.means(residuals**2)))
    scores = predictors * residuals
    if method == "arellano":
        scores = grouping.sums(scores)
    covariance = Double.from_array(bread @ (scores.T @ scores) @ bread, names, names)
    return covariance.with_attr("cluster", box(cluster))


def _inflation(correction: Correction, leverages: Array, width: int, groups: int) -> Array | float:
    """What each squared residual is multiplied by, since residuals understate the errors."""
    size = len(leverages)
    if size <= width or groups < 2:
        raise RError("too few rows or clusters for robust standard errors")
    if correction in ("HC0", "HC1", "sss"):
        stata = groups / (groups - 1) * (size - 1) / (size - width)
        return {"HC0": 1.0, "HC1": size / (size - width), "sss": stata}[correction]
    power = {"HC2": 1, "HC3": 2}.get(correction) or np.minimum(4, size * leverages / width)
    return np.asarray((1 - leverages) ** -power)
