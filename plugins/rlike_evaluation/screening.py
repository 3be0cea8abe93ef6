"""Before fitting: dropping predictors that repeat others, and evening out the classes."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Double,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    is_factor,
    row_count,
    session_stream,
    take_rows,
)
from rlike_evaluation.partitions import rows_by_level

R_PACKAGE = "caret"


@builtin("findCorrelation(x, cutoff = 0.9, verbose = FALSE, names = FALSE, exact = TRUE)")
def find_correlation(x: Double, cutoff: float, names: bool) -> Value:
    """Which columns to drop so that no two that remain are correlated beyond the cutoff.

    Example:
        caret::findCorrelation(cor(mtcars), cutoff = 0.85, names = TRUE)
    """
    if not x.is_matrix or len(x.array) != len(x.array.T) or x.has_na():
        raise RError("'x' must be a correlation matrix with no missing values", hint="Use cor(d).")
    strength = np.abs(x.array)
    np.fill_diagonal(strength, np.nan)
    order = np.argsort(-np.nanmean(strength, axis=0), kind="stable")
    dropped = set()
    for i, j in combinations(order, 2):
        if strength[i, j] > cutoff:
            worse = i if np.nanmean(strength[i]) > np.nanmean(np.delete(strength, j, 0)) else j
            strength[worse, :] = strength[:, worse] = np.nan
            dropped.add(worse)
    places = Integer([column + 1 for column in order if column in dropped])
    return call("[", call("colnames", x), places) if names else places


def _rows_by_class(x: Value, y: Vector) -> list[Array]:
    if not is_factor(y):
        raise RError("'y' must be a factor", hint="Wrap the outcome in factor().")
    if row_count(x) != len(y) or y.is_na().all():
        hint = f"x has {row_count(x)} rows, and y {len(y)} values."
        raise RError("'y' must give the class of each row of 'x'", hint=hint)
    return [rows for rows in rows_by_level(y).values() if len(rows)]


def _resampled(x: Value, y: Vector, groups: list[Array], as_pair: bool, yname: str) -> Value:
    rows = np.concatenate(groups)
    table = call("rownames<-", take_rows(as_list(call("as.data.frame", x)), rows), NULL)
    classes = take_rows(y, rows)
    if as_pair:
        return List.named({"x": table, "y": classes})
    return call("[[<-", table, yname, value=classes)


@builtin('downSample(x, y, list = FALSE, yname = "Class")')
def down_sample(x: Value, y: Vector, list_: bool, yname: str) -> Value:
    """Drop rows at random until every class is as rare as the rarest.

    Example:
        table(caret::downSample(mtcars, factor(mtcars$am))$Class)
        table(caret::upSample(mtcars, factor(mtcars$am))$Class)
    """
    groups, stream = _rows_by_class(x, y), session_stream()
    size = min(map(len, groups))
    return _resampled(x, y, [rows[stream.sample(len(rows), size)] for rows in groups], list_, yname)


@builtin('upSample(x, y, list = FALSE, yname = "Class")')
def up_sample(x: Value, y: Vector, list_: bool, yname: str) -> Value:
    """Repeat rows at random until every class is as common as the commonest."""
    groups, stream = _rows_by_class(x, y), session_stream()
    size = max(map(len, groups))
    filled = [
        np.append(rows, rows[stream.sample(len(rows), size - len(rows), replace=True)])
        for rows in groups
    ]
    return _resampled(x, y, filled, list_, yname)
