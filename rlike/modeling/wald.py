"""Coefficients beside their standard errors, for any model that has a covariance matrix."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlike.modeling.significance import t_quantile, two_sided_p
from rlike.modeling.tables import tails
from rlike.values import NULL, Array, Character, Double, Vector, as_character


def wald_table(
    names: Sequence[str], estimates: Array, variances: Array, df: float = math.inf
) -> Double:
    """Estimate, error, statistic and p-value, under the headings of econometric packages."""
    with np.errstate(all="ignore"):
        errors = np.sqrt(variances)
        statistics = estimates / errors
    table = np.column_stack([estimates, errors, statistics, two_sided_p(statistics, df)])
    letter = "z" if df == math.inf else "t"
    headings = ["Estimate", "Std. Error", f"{letter}-value", f"Pr(>|{letter}|)"]
    return Double.from_array(table, names, headings)


def wald_limits(table: Double, level: float, df: float = math.inf) -> Array:
    """The confidence limits of each row of a `wald_table`."""
    estimates, errors = table.array.T[:2]
    return np.asarray(estimates[:, None] + np.outer(errors, t_quantile(tails(level), df)))


def wald_columns(
    table: Double, level: float | None = None, df: float = math.inf
) -> dict[str, Vector]:
    """A `wald_table` as the columns of `tidy`, with confidence limits if a level is given."""
    names = ["estimate", "std.error", "statistic", "p.value"]
    numbers = list(table.array.T)
    if level is not None:
        names += ["conf.low", "conf.high"]
        numbers += list(wald_limits(table, level, df).T)
    terms = Character(as_character(table.axis_labels(0) or NULL).data)
    return {"term": terms, **{n: Double(x.copy()) for n, x in zip(names, numbers, strict=True)}}
