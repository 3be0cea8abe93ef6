"""`lm`, and the simple questions that it and `glm` answer alike."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    TOLERANCE,
    Array,
    Call,
    Character,
    Context,
    Double,
    Integer,
    Invisible,
    LazyDots,
    List,
    ModelFrame,
    Promise,
    RError,
    Value,
    builtin,
    call,
    call_lines,
    design_matrix,
    least_squares,
    linear_predictor,
    log_likelihood,
    model_frame,
    note,
    padded,
    require_finite,
    require_rows,
    require_weights,
    take_rows,
    warn,
    write_lines,
)
from rlike_regression.fitting.checks import require_finite_data, require_full_rank
from rlike_regression.fitting.decomposition import Decomposition
from rlike_regression.fitting.families import normal_log_likelihood
from rlike_regression.fitting.responses import numeric_response
from rlike_regression.layout import estimate_lines, present
from rlike_regression.model import regression


@builtin(
    'lm(formula, data, subset, weights, na.action, method = "qr", model = TRUE, x = FALSE,'
    " y = FALSE, qr = TRUE, singular.ok = TRUE, contrasts = NULL, offset, ..., tol = 1e-07)",
    ignore=["qr"],
)
def lm(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    weights: Promise | None,
    na_action: Value | None,
    model: bool,
    x: bool,
    y: bool,
    singular_ok: bool,
    contrasts: List | None,
    offset: Promise | None,
    dots: LazyDots,
    tol: float,
    context: Context,
) -> List:
    """Linear regression by least squares.

    In the formula, `a + b` adds predictors, `a:b` is their interaction, `a * b` is all three, and
    `.` is every other column. Text and factors become dummies. Rows with a missing value are left
    out. Pass the result to `summary`, `predict`, `confint` or `anova`.

    Example:
    fit <- lm(Price ~ Age_08_04 + KM + Fuel_Type, data = ToyotaCorolla)
    summary(fit)
    """
    _disregard([name or "" for name in dots.names])
    frame = model_frame(
        formula, data, subset=subset, weights=weights, offset=offset, na_action=na_action
    )
    extras = {"model": model, "x": x, "y": y}
    wanted = [name for name, asked in extras.items() if asked]
    return fit_linear(frame, context.matched_call(), contrasts, wanted, singular_ok, tol)


def _disregard(names: list[str]) -> None:
    if names:
        quoted = ", ".join(f"‘{name}’" for name in names)
        warn(f"extra argument{'s' * (len(names) > 1)} {quoted} will be disregarded")
    if "family" in names:
        note("lm() fits a straight line whatever the family. For a logit or probit, use glm().")


def fit_linear(
    frame: ModelFrame,
    fitted_by: Call,
    contrasts: List | None = None,
    extras: Collection[str] = ("model",),
    singular_ok: bool = True,
    tolerance: float = TOLERANCE,
) -> List:
    """An `lm` object. `extras` says which of "model", "x" and "y" it keeps."""
    require_rows(frame)
    y, weights, offset = numeric_response(frame), frame.weights, frame.offset
    require_weights(weights, frame.size, "missing or negative weights not allowed")
    design = design_matrix(frame, contrasts)
    require_finite_data(design, frame, y)
    target = y if offset is None else y - offset
    solution = least_squares(design.x, target, weights, tolerance)
    if not singular_ok:
        require_full_rank(design, solution)
    exact = solution.rank == len(y)
    fitted = y if exact else linear_predictor(design.x, solution.coefficients, offset)
    decomposition = Decomposition(design, target, weights, solution, tolerance)
    encoding = design.encoding.components()
    parts = {
        "coefficients": Double(solution.coefficients).with_names(design.columns or None),
        "residuals": Double(y - fitted).with_names(design.rows),
        "effects": decomposition.effects(),
        "weights": None if weights is None else frame.columns["(weights)"].bare(),
        "rank": solution.rank,
        "fitted.values": Double(fitted).with_names(design.rows),
        "assign": Integer(design.assign),
        "qr": decomposition.qr(),
        "df.residual": decomposition.row_count - solution.rank,
        "na.action": frame.na_action,
        "offset": None if offset is None else Double(offset),
        "contrasts": encoding.get("contrasts"),
        "xlevels": encoding["xlevels"],
        "call": fitted_by,
        "terms": encoding["terms"],
        "model": frame.to_r(encoding["terms"]) if "model" in extras else None,
        "x": design.to_r() if "x" in extras else None,
        "y": Double(y).with_names(design.rows) if "y" in extras else None,
    }
    return present(parts).with_class("lm")


@builtin('print.lm(x, digits = max(3L, getOption("digits") - 3L), ...)')
def print_lm(x: List, digits: int) -> Invisible:
    """Show a regression's call and coefficients."""
    write_lines(["", "Call:", *call_lines(x), "", *estimate_lines(x, digits), ""])
    return Invisible(x)


@builtin("vcov.lm(object, complete = TRUE, ..., dispersion = NULL)")
def vcov_lm(object_: List, complete: bool, dispersion: float | None) -> Double:
    """The variances and covariances of the coefficients."""
    model = regression(object_)
    covariance = model.unscaled_covariance * (
        model.dispersion if dispersion is None else dispersion
    )
    if not complete:
        return Double.from_array(covariance, model.kept_names, model.kept_names)
    names, kept = model.names, model.solution.kept
    whole = np.full((len(names), len(names)), NA_REAL)
    whole[np.ix_(kept, kept)] = covariance
    return Double.from_array(whole, names, names)


@builtin("deviance.lm(object, ...)")
def deviance_lm(object_: List) -> float:
    """The residual sum of squares, or a glm's residual deviance."""
    return regression(object_).deviance


@builtin("nobs.lm(object, ...)")
def nobs_lm(object_: List) -> int:
    """The number of rows that a regression used."""
    return regression(object_).nobs


@builtin("logLik.lm(object, REML = FALSE, ...)")
def log_lik_lm(object_: List, reml: bool) -> Double:
    """The log-likelihood under normal errors, whose variance counts as a parameter."""
    model = regression(object_)
    weights, count = model.working_weights[model.used], model.nobs - model.rank * reml
    value = normal_log_likelihood(weights, model.deviance, count)
    if reml:  # the likelihood of the residuals alone (Patterson and Thompson, 1971)
        value -= np.log(np.abs(model.solution.triangle.diagonal())).sum()
    result = log_likelihood(value, model.rank + 1.0, count)
    return result.with_attrs({"nall": Integer([model.nobs]), **result.attrs})


@builtin("extractAIC.lm(fit, scale = 0, k = 2, ...)")
def extract_aic_lm(fit: List, scale: float, k: float) -> Double:
    """The coefficients estimated, and n log(RSS / n) + k for each. With a `scale`, Mallows' Cp."""
    model = regression(fit)
    n = len(model.fitted)
    edf = n - model.df_residual
    return Double([edf, float(misfit(np.array(model.deviance), n, scale)) + k * edf])


def misfit(squares: Array, n: int, scale: float) -> Array:
    """Minus twice the normal log-likelihood, up to a constant, from residual sums of squares."""
    with np.errstate(divide="ignore"):
        return np.asarray(squares / scale - n if scale > 0 else n * np.log(squares / n))


@builtin("effects.lm(object, set.sign = FALSE, ...)")
def effects_lm(object_: List) -> Double:
    """The response in orthogonal parts, whose squares are the sequential sums of squares."""
    effects = object_.field("effects", Double)
    return (
        Double(effects.data, effects.attrs)
        .with_attr("assign", object_.get("assign"))
        .with_class("coef")
    )


@builtin("family.lm(object, ...)")
def family_lm(object_: List) -> Value:
    """A regression's distribution and link."""
    return object_.get("family") or call("gaussian")


@builtin("labels.lm(object, ...)")
def labels_lm(object_: List) -> Character:
    """The labels of the terms that were estimated."""
    model = regression(object_)
    estimated = {model.design.assign[j] for j in model.solution.kept}
    labels = enumerate(model.encoding.terms.labels, start=1)
    return Character([label for number, label in labels if number in estimated])


@builtin("variable.names(object, full = FALSE, ...)")
def variable_names(object_: List, full: bool) -> Character:
    """The names of a regression's estimated coefficients.

    Example:
    fit <- lm(mpg ~ wt, data = mtcars)
    variable.names(fit)
    case.names(fit)
    """
    model = regression(object_)
    return Character(model.names if full else model.kept_names)


@builtin("case.names(object, full = FALSE, ...)")
def case_names(object_: List) -> Value:
    """The names of the rows that a regression used."""
    return call("names", weighted_residuals(object_))


@builtin("weighted.residuals(obj, drop0 = TRUE)")
def weighted_residuals(obj: List) -> Value:
    """The residuals times the roots of their weights, in the rows whose weight is not zero.

    Example:
        fit <- lm(dist ~ speed, cars, weights = 1 / speed)
        head(weighted.residuals(fit), 3)
    """
    model = regression(obj)
    residuals = Double(model.residuals("deviance")).with_names(model.rows)
    return padded(take_rows(residuals, np.flatnonzero(model.used)), model.na_action)


@builtin('lm.fit(x, y, offset = NULL, method = "qr", tol = 1e-07, singular.ok = TRUE, ...)')
def lm_fit(x: Double, y: Double, tol: float) -> List:
    """Least squares on a matrix, with no formula and no intercept added."""
    if not x.is_matrix:
        raise RError("'x' must be a matrix")
    if len(y) != len(x.array):
        raise RError("incompatible dimensions")
    names = x.axis_labels(1) or Character([f"x{j + 1}" for j in range(x.array.shape[1])])
    if len(y) == 0:
        raise RError("0 (non-NA) cases")
    require_finite(x.array, names.tolist())
    require_finite(y.data, ["y"], "NA/NaN/Inf in 'y'")
    solution = least_squares(x.array, y.data, tolerance=tol)
    fitted = linear_predictor(x.array, solution.coefficients)
    parts = {
        "coefficients": Double(solution.coefficients).with_names(names),
        "residuals": Double(y.data - fitted, y.keeping("names")),
        "rank": solution.rank,
        "fitted.values": Double(fitted, y.keeping("names")),
        "df.residual": len(y) - solution.rank,
    }
    return List.named(parts)
