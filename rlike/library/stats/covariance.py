"""Variances, covariances and correlations."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from typing import Literal

import numpy as np

from rlike.library.base.numbers.reductions import precise_mean
from rlike.library.stats.samples import (
    midranks,
    numbers_of,
    table_of,
    variance,
    why_not_numeric,
    without_na,
)
from rlike.runtime import builtin, call
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Double,
    List,
    RError,
    Value,
    as_double,
    is_factor,
    is_frame,
    is_text,
    warn,
)
from rlike.values.environment import Raw
from rlike.values.memory import require_memory

Method = Literal["pearson", "kendall", "spearman"]
_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_ARGUMENTS = '(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman"))'
_MOST_COMPARED = 2000  # up to this many rows, comparing every pair beats importing scipy
_Measure = Callable[[Array, Array], Array]


@builtin("var(x, y = NULL, na.rm = FALSE, use)")
def var(x: Value, y: Value | None, na_rm: bool, use: str | None) -> Value | float:
    """The sample variance, which divides by n - 1; for a table, the covariance matrix."""
    if x is NULL:
        raise RError("'x' is NULL", hint=why_not_numeric(x))
    if y is None and use is None and "dim" not in x.attrs and not isinstance(x, List):
        return _variance(x, na_rm)
    use = use or ("na.or.complete" if na_rm else "everything")
    if isinstance(x, List) and is_frame(x) and any(map(is_text, x.data)):
        warn("NAs introduced by coercion")
        x = x.like([Double.all_na(len(c)) if is_text(c) else c for c in x.data], x.attrs)
    return _association(x, y, use, covariances, "is.atomic({}) is not TRUE")


def _variance(x: Value, na_rm: bool) -> float:
    if is_factor(x):
        raise RError(
            "Calling var(x) on a factor x is defunct.\n"
            "  Use something like 'all(duplicated(x)[-1L])' to test for a constant vector.",
            hint=why_not_numeric(x),
        )
    try:
        data = as_double(x).data
    except RError as error:
        error.hint = why_not_numeric(x)
        raise
    return variance(without_na(data) if na_rm else data)


@builtin("sd(x, na.rm = FALSE)")
def sd(x: Value, na_rm: bool) -> float:
    """The sample standard deviation, which divides by n - 1."""
    return float(np.sqrt(_variance(x, na_rm)))


@builtin("cov" + _ARGUMENTS)
def cov(x: Value, y: Value | None, use: str, method: Method) -> Value | float:
    """The covariance of two variables, or of each pair of columns."""
    measure = {"pearson": covariances, "spearman": _on_ranks(covariances), "kendall": _concordance}
    complaint = "is.numeric({0}) || is.logical({0}) is not TRUE"
    return _association(x, y, use, measure[method], complaint, needs_pair=True)


def _plain_correlation(x: Raw, y: Raw) -> float | None:
    """Of two ordinary vectors, as a bootstrap asks for thousands of times."""
    if type(x) is not Double or type(y) is not Double or "dim" in x.attrs or "dim" in y.attrs:
        return None
    if len(x) != len(y) or len(x) < 2:
        return None
    a, b = x.data - precise_mean(x.data), y.data - precise_mean(y.data)
    spread = math.sqrt(a.dot(a) * b.dot(b))
    return max(-1.0, min(float(a.dot(b)) / spread, 1.0)) if 0 < spread < math.inf else None


@builtin("cor" + _ARGUMENTS, pair_shortcut=_plain_correlation)
def cor(x: Value, y: Value | None, use: str, method: Method) -> Value | float:
    """The correlation of two variables, or of each pair of columns.

    With missing values, use = "complete.obs" drops the rows that have any.
    """
    measure = {"pearson": correlations, "spearman": _on_ranks(correlations), "kendall": _taus}
    constant = False

    def measured(a: Array, b: Array) -> Array:
        nonlocal constant
        result = measure[method](a, b)
        if np.isnan(result).any():
            undefined = np.logical_or.outer(_is_constant(a), _is_constant(b))
            result[undefined] = NA_REAL
            constant |= bool(undefined.any())
        return result

    result = _association(
        x, y, use, measured, "'{}' must be numeric", needs_pair=True, unit_diagonal=True
    )
    if constant:
        warn("the standard deviation is zero")
    return result


def _is_constant(data: Array) -> Array:
    return np.asarray((data == data[0]).all(axis=0))


def _association(
    x: Value,
    y: Value | None,
    use: str,
    measure: _Measure,
    complaint: str,
    *,
    needs_pair: bool = False,
    unit_diagonal: bool = False,
) -> Value | float:
    uses = [name for name in _USES if name.startswith(use)]
    if len(uses) != 1:
        raise RError("invalid 'use' argument", hint='To skip missing rows: use = "complete.obs".')
    if needs_pair and y is None and "dim" not in x.attrs and not is_frame(x):
        hint = "Give two columns, as in cor(d$x, d$y), or a table of numeric columns."
        raise RError("supply both 'x' and 'y' or a matrix-like 'x'", hint=hint)
    a = table_of(x, complaint.format("x"))
    b = a if y is None else table_of(y, complaint.format("y"))
    if len(a.data) != len(b.data):
        hint = f"'x' has {len(a.data)} observations and 'y' has {len(b.data)}."
        raise RError("incompatible dimensions", hint=hint)
    if uses == ["pairwise.complete.obs"]:
        result = _pairwise(a.data, b.data, measure)
    else:
        first, second = _usable_rows(a.data, b.data, uses[0])
        result = _whole_columns(first, second, measure)
        if unit_diagonal and y is None and len(first) > 1:
            np.fill_diagonal(result, 1)
    if a.is_vector and b.is_vector:
        return float(result[0, 0])
    return Double.from_array(result).with_dimnames(a.columns, b.columns)


def _usable_rows(x: Array, y: Array, use: str) -> tuple[Array, Array]:
    if use == "everything":
        return x, y
    complete = ~(np.isnan(x).any(axis=1) | np.isnan(y).any(axis=1))
    if use == "all.obs" and not complete.all():
        raise RError("missing observations in cov/cor")
    if use == "complete.obs" and not complete.any():
        raise RError("no complete element pairs")
    kept = x[complete]
    return kept, kept if y is x else y[complete]


def _whole_columns(x: Array, y: Array, measure: _Measure) -> Array:
    """The measure between the columns that have no NA, and NA elsewhere."""
    require_memory(x.shape[1] * y.shape[1])
    result = np.full((x.shape[1], y.shape[1]), NA_REAL)
    if len(x) < 2:
        return result
    rows = ~np.isnan(x).any(axis=0)
    columns = rows if y is x else ~np.isnan(y).any(axis=0)
    if rows.all() and columns.all():
        return measure(x, y)
    result[np.ix_(rows, columns)] = measure(x[:, rows], y[:, columns])
    return result


def _pairwise(x: Array, y: Array, measure: _Measure) -> Array:
    x_known, y_known = ~np.isnan(x), ~np.isnan(y)
    result = _whole_columns(x, y, measure)
    for i, j in product(range(x.shape[1]), range(y.shape[1])):
        if y is x and j < i:
            result[i, j] = result[j, i]
        elif np.isnan(result[i, j]) and (both := x_known[:, i] & y_known[:, j]).sum() > 1:
            result[i, j] = measure(x[both, i, None], y[both, j, None])[0, 0]
    return result


def _centred(x: Array, y: Array) -> tuple[Array, Array]:
    centred = x - column_means(x)
    return centred, centred if y is x else y - column_means(y)


def covariances(x: Array, y: Array) -> Array:
    """Between each column of `x` and each column of `y`."""
    x, y = _centred(x, y)
    return np.asarray(x.T @ y / (len(x) - 1))


def correlations(x: Array, y: Array) -> Array:
    """Pearson's, between each column of `x` and each column of `y`."""
    x, y = _centred(x, y)
    products = x.T @ y
    squares = [products.diagonal() if y is x else np.einsum("ij,ij->j", z, z) for z in (x, y)]
    return np.asarray(np.clip(products / np.sqrt(np.outer(*squares)), -1, 1))


def _on_ranks(measure: _Measure) -> _Measure:
    def ranked(data: Array) -> Array:
        return np.array([midranks(column).ranks for column in data.T]).reshape(-1, len(data)).T

    def on_ranks(x: Array, y: Array) -> Array:
        ranks = ranked(x)
        return measure(ranks, ranks if y is x else ranked(y))

    return on_ranks


def kendall_score(x: Array, y: Array) -> float:
    """The concordant pairs less the discordant ones."""
    if len(x) <= _MOST_COMPARED:
        return float((np.sign(x[:, None] - x) * np.sign(y[:, None] - y)).sum() / 2)
    from scipy.stats import kendalltau

    scale = np.sqrt(_untied_pairs(x) * _untied_pairs(y))
    return float(np.rint(kendalltau(x, y).statistic * scale)) if scale else 0.0


def _untied_pairs(x: Array) -> float:
    return float(len(x) ** 2 - (midranks(x).ties ** 2).sum()) / 2


def _concordance(x: Array, y: Array) -> Array:
    scores = [2 * kendall_score(a, b) for a, b in product(x.T, y.T)]
    return np.reshape(scores, (x.shape[1], y.shape[1]))


def _taus(x: Array, y: Array) -> Array:
    rows, columns = ([_untied_pairs(column) for column in data.T] for data in (x, y))
    return np.asarray(_concordance(x, y) / 2 / np.sqrt(np.outer(rows, columns)))


@builtin("cov2cor(V)")
def cov2cor(v: Value) -> Value:
    """Scale a covariance matrix into correlations."""
    complaint = "'V' is not a square numeric matrix"
    numbers_of(v, complaint)
    matrix = as_double(v)
    if matrix.array.ndim != 2 or len(set(matrix.array.shape)) != 1:
        raise RError(complaint)
    scale = np.sqrt(1 / matrix.array.diagonal())
    if not np.isfinite(scale).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    scaled = scale[:, None] * matrix.array * scale
    np.fill_diagonal(scaled, 1)
    return Double(scaled.ravel(order="F"), matrix.attrs)


@builtin("mahalanobis(x, center, cov, inverted = FALSE, ...)")
def mahalanobis(x: Value, center: Double, cov: Value, inverted: bool) -> Value:
    """Each row's squared distance from a centre, allowing for the covariance of the columns."""
    table = table_of(x, "requires numeric/complex matrix/vector arguments")
    data = table.data.T if table.is_vector else table.data
    precision = table_of(cov if inverted else call("solve", cov), "'cov' must be numeric").data
    if data.shape[1] != len(precision) or len(center) not in (1, len(precision)):
        raise RError("non-conformable arguments")
    centred = data - center.data
    distances = Double((centred @ precision * centred).sum(axis=1))
    return distances.with_names(None if table.is_vector else table.rows)


def column_means(data: Array) -> Array:
    return np.array([precise_mean(without_na(column)) for column in data.T])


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
