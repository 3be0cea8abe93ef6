"""Means and covariances when some rows count for more than others."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.runtime import builtin, call
from rlike.values import Double, List, RError, Value, as_double


@builtin('cov.wt(x, wt = NULL, cor = FALSE, center = TRUE, method = c("unbiased", "ML"))')
def weighted_covariance(
    x: Value, wt: Double | None, cor: bool, method: Literal["unbiased", "ML"]
) -> List:
    """The weighted covariances and means of the columns of a table."""
    table = as_double(call("as.matrix", x))
    rows, names = table.array, table.axis_labels(1)
    weights = np.ones(len(rows)) if wt is None else wt.data
    if not np.isfinite(rows).all():
        raise RError("'x' must contain finite values only")
    if len(weights) != len(rows):
        raise RError("length of 'wt' must equal the number of rows in 'x'")
    if not (weights >= 0).all() or not weights.any():
        raise RError("weights must be non-negative and not all zero")
    weights = weights / weights.sum()
    spread = np.cov(rows.T, aweights=weights, bias=method == "ML")
    covariance = Double.from_array(np.atleast_2d(spread), names, names)
    parts = {
        "cov": covariance,
        "center": Double(weights @ rows).with_names(names),
        "n.obs": len(rows),
    }
    if wt is not None:
        parts["wt"] = Double(weights)
    if cor:
        parts["cor"] = call("cov2cor", covariance)
    return List.named(parts)
