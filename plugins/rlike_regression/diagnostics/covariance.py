"""Covariances that allow for unequal variances, and reading any model's estimates."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Dots,
    Double,
    Function,
    List,
    Logical,
    RError,
    Unsupported,
    Value,
    as_double,
    as_integer,
    builtin,
    call,
    evaluate,
    match_choice,
    warn,
)
from rlike_regression.estimates import Estimates
from rlike_regression.model import Regression, regression

_POWERS: dict[str, Callable[[Array], Array | float]] = {
    "HC2": lambda _: 1,
    "HC3": lambda _: 2,
    "HC4": lambda relative: np.minimum(relative, 4),
    "HC4m": lambda relative: np.minimum(relative, 1) + np.minimum(relative, 1.5),
    "HC5": lambda relative: np.minimum(relative, max(4, 0.7 * relative.max())) / 2,
}
"""Each squared residual is divided by 1 - leverage to a power, given leverage over its mean."""

_TYPES = ["HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"]
_CAR_TYPES = ["hc3", "hc0", "hc1", "hc2", "hc4"]


def robust_covariance(fit: Value, kind: str) -> Double:
    """White's estimator, with the small-sample corrections of MacKinnon and White and others."""
    model = regression(fit)
    roots = np.sqrt(model.working_weights)
    basis, squares = roots[:, None] * model.whitened(model.design.x), model.working_residuals**2
    squares = squares * model.working_weights
    if kind == "const":
        squares = np.full(len(squares), squares.sum() / model.df_residual)
    elif kind == "HC1":
        squares *= model.nobs / model.df_residual
    elif kind in _POWERS:
        leverage = (basis**2).sum(axis=1)
        if (alone := leverage > 1 - 1e-8).any():
            rows = ", ".join(model.design.rows.data[alone][:10])
            warn(f"{kind} covariances are unstable: hat values are 1 for observation(s) {rows}")
            leverage[alone] = np.nan
        squares /= (1 - leverage) ** _POWERS[kind](leverage * model.nobs / model.rank)
    directions = basis @ np.linalg.inv(model.solution.triangle).T
    return Double.from_array(directions.T * squares @ directions, *[model.kept_names] * 2)


@builtin(
    'vcovHC(x, type = "HC3", omega = NULL, sandwich = TRUE, ...)', generic=True, package="sandwich"
)
def vcov_hc(x: Value, type_: Value) -> Double:
    """The covariance of the coefficients when the errors' variance is not constant.

    `type` is "HC0" for White's, "HC1" for Stata's, or up to "HC5".

    Example:
    library(lmtest); library(sandwich)
    fit <- lm(Price ~ Age_08_04 + KM, data = ToyotaCorolla)
    coeftest(fit, vcov = vcovHC(fit, type = "HC1"))
    """
    return robust_covariance(x, match_choice(type_, _TYPES))


@builtin("sandwich(x, bread., meat., ...)", package="sandwich")
def sandwich(x: Value) -> Double:
    """White's covariance of the coefficients, as `vcovHC(x, type = "HC0")`.

    Example:
        sandwich(lm(dist ~ speed, cars))
    """
    return robust_covariance(x, "HC0")


@builtin(
    "NeweyWest(x, lag = NULL, order.by = NULL, prewhite = TRUE, adjust = FALSE, ...)",
    package="sandwich",
)
def newey_west(x: Value, lag: int | None, prewhite: bool, adjust: bool) -> Double:
    """The covariance of the coefficients when errors close in time are correlated.

    Example:
    sandwich::NeweyWest(lm(Employed ~ GNP, data = longley), lag = 2, prewhite = FALSE)
    """
    model = regression(x)
    scores, bread = _scores(model), model.unscaled_covariance
    if prewhite:  # take out a first-order autoregression, and put it back through the bread
        carry = np.linalg.lstsq(scores[:-1], scores[1:])[0]
        scores = scores[1:] - scores[:-1] @ carry
        bread = bread @ np.linalg.inv(np.eye(len(carry)) - carry.T)
    if lag is None:
        slopes = scores[:, int(model.encoding.terms.intercept and model.rank > 1) :]
        lag = _automatic_lag(slopes.sum(axis=1), prewhite)
    meat = scores.T @ scores
    for j in range(1, min(lag + 1, len(scores))):
        lagged = scores[j:].T @ scores[:-j]
        meat += (1 - j / (lag + 1)) * (lagged + lagged.T)
    scale = model.nobs / model.df_residual if adjust else 1
    return Double.from_array(scale * bread @ meat @ bread.T, *[model.kept_names] * 2)


def _scores(model: Regression) -> Array:
    """Each row's pull on each coefficient."""
    if model.rank == 0 or model.df_residual == 0:
        raise RError("the model must have some coefficients, and more rows than that")
    pull = model.working_residuals * model.working_weights
    return np.asarray(model.design.x[:, model.solution.kept] * pull[:, None])


@builtin("vcovCL(x, cluster = NULL, type = NULL, cadjust = TRUE, ...)", package="sandwich")
def clustered_covariance(
    x: List, cluster: Value | None, type_: Value | None, cadjust: bool
) -> Double:
    """The covariance of the coefficients when errors are correlated within groups.

    Example:
    sandwich::vcovCL(lm(weight ~ Time, data = ChickWeight), cluster = ~ Chick)
    """
    model, kind = regression(x), "HC0" if x.inherits("glm") else "HC1"
    kind = kind if type_ is None else match_choice(type_, ["HC0", "HC1"])
    scores = _scores(model)
    groups = np.arange(len(scores)) if cluster is None else _groups(x, cluster)
    if len(groups) != len(scores) or groups.min() < 0:
        raise RError("number of observations in 'cluster' and 'estfun()' do not match")
    totals = np.column_stack([np.bincount(groups, column) for column in scores.T])
    if len(totals) < 2:
        raise RError("'cluster' must have at least two groups")
    scale = len(totals) / (len(totals) - 1) if cadjust else 1
    scale *= (model.nobs - 1) / model.df_residual if kind == "HC1" else 1
    shifts = totals @ model.unscaled_covariance
    return Double.from_array(scale * shifts.T @ shifts, *[model.kept_names] * 2)


def _groups(fit: List, cluster: Value) -> Array:
    if cluster.inherits("formula"):
        source = fit.field("call", Call).argument("data")
        data = source and evaluate(source, regression(fit).encoding.terms.env)
        table = call("model.frame", cluster, data=data)
        if len(table) != 1:
            raise Unsupported("rlike clusters on one variable")
        cluster = call("[", table, call("case.names", fit), 1)
    return as_integer(call("factor", cluster)).data - 1


def _automatic_lag(series: Array, prewhitened: bool) -> int:
    """The rule of Newey and West (1994) for Bartlett's weights."""
    n = len(series) + prewhitened
    lags = np.arange(1, int((3 if prewhitened else 4) * (n / 100) ** (2 / 9)) + 1)
    products = np.array([series[j:] @ series[:-j] for j in lags])
    ratio = 2 * lags @ products / (series @ series + 2 * products.sum())
    return int(1.1447 * (np.nan_to_num(ratio**2, posinf=0) * n) ** (1 / 3))


@builtin('hccm(model, type = "hc3", singular.ok = TRUE, ...)', package="car")
def hccm(model: Value, type_: Value) -> Double:
    """The covariance of the coefficients under unequal variances. `type` is "hc0" to "hc4".

    Example:
        hccm(lm(dist ~ speed, cars))
    """
    return robust_covariance(model, match_choice(type_, _CAR_TYPES).upper())


def white_adjusted(model: Value, choice: Value) -> Double | None:
    """The covariance that car's `white.adjust` argument asks for, if it asks for one."""
    if isinstance(choice, Logical):
        return hccm(model, NULL) if choice.is_true().any() else None
    return hccm(model, choice)


def coefficients_of(model: Value) -> tuple[Array, list[str]]:
    found = call("coef", model) if isinstance(model, List) else NULL
    if not isinstance(found, Double) or found.names is None:
        hint = "Give a fitted model, such as m after m <- lm(y ~ x, data = d)."
        raise RError("this needs a model with a named vector of coefficients", hint=hint)
    return found.data, found.names


def aliasing_error() -> RError:
    hint = "Drop the predictor whose coefficient is NA, or add singular.ok = TRUE."
    return RError("there are aliased coefficients in the model", hint=hint)


def residual_df(model: Value) -> float:
    found = as_double(call("df.residual", model)).data
    return float(found[0]) if len(found) and found[0] > 0 else math.inf


def estimates_of(
    model: Value, covariance: Value | None = None, options: Dots | None = None
) -> tuple[Estimates, list[str]]:
    """With their names. `covariance` is a matrix, or a function of the model and `options`."""
    values, names = coefficients_of(model)
    if covariance is None:
        covariance = call("vcov", model)
    elif isinstance(covariance, Function):
        covariance = call(covariance, model, options or Dots([], ()))
    if not isinstance(covariance, Double) or len(set(covariance.dim or ())) != 1:
        raise RError("the covariance must be a square matrix, or a function that returns one")
    labels = (covariance.axis_labels(0) or Character(names)).tolist()
    shared = [name for name in names if name in labels]
    if not shared or len(labels) != len(covariance.array):
        raise RError("the covariance matrix does not match the model's coefficients")
    ours, theirs = ([among.index(name) for name in shared] for among in (names, labels))
    matrix = covariance.array[np.ix_(theirs, theirs)]
    return Estimates(values[ours], matrix, residual_df(model)), shared
