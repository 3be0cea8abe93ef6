"""Predictions with their errors and intervals, and residuals."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Call,
    Character,
    Context,
    Design,
    Double,
    Integer,
    LazyDots,
    List,
    Unsupported,
    Value,
    Vector,
    Watched,
    builtin,
    chosen_positions,
    linear_predictor,
    note,
    padded,
    t_quantile,
    tails,
    warn,
)
from rlike_regression.fitting.families import BINOMIAL
from rlike_regression.model import GeneralisedRegression, Regression, ResidualType, regression

Interval = Literal["none", "confidence", "prediction"]


class Cases(NamedTuple):
    """The rows to predict for."""

    design: Design
    offset: Array | None
    na_action: Value | None
    """Only for the training rows, whose results `na.exclude` pads."""

    def vector(self, values: Array) -> Vector:
        names = self.design.rows if len(values) else None
        return padded(Double(values).with_names(names), self.na_action)

    def matrix(self, values: Array, columns: list[str]) -> Vector:
        table = Double.from_array(values).with_dimnames(self.design.rows, columns)
        return padded(table, self.na_action)


def cases_of(model: Regression, newdata: Value | None, na_action: Value | None = None) -> Cases:
    if newdata is None:
        return Cases(model.design, model.offset, model.na_action)
    fitted_by = model.fit.get("call")
    offset = fitted_by.argument("offset") if isinstance(fitted_by, Call) else None
    frame = model.encoding.frame(newdata, offset=offset, na_action=na_action or "na.pass")
    return Cases(model.encoding.design(frame), frame.offset, None)


def predicted(model: Regression, cases: Cases) -> Array:
    """On the scale of the link."""
    values = linear_predictor(cases.design.x, model.solution.coefficients, cases.offset)
    return np.where(np.isnan(values), NA_REAL, values)


def prediction_errors(model: Regression, cases: Cases, dispersion: float) -> Array:
    rows = model.whitened(cases.design.x)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows) * dispersion))


def with_limits(fit: Array, errors: Array, level: float, df: float) -> Array:
    """Three columns: the fit, and its lower and upper limits."""
    return np.column_stack([fit, fit[:, None] + np.outer(errors, t_quantile(tails(level), df))])


@builtin(
    "predict.lm(object, newdata, se.fit = FALSE, scale = NULL, df = Inf,"
    ' interval = c("none", "confidence", "prediction"), level = 0.95,'
    ' type = c("response", "terms"), terms = NULL, na.action, pred.var, weights,'
    ' rankdeficient = "warnif", tol = 1e-06, verbose = FALSE, ...)'
)
def predict_lm(
    object_: List,
    newdata: Value | None,
    se_fit: bool,
    scale: float | None,
    df: float,
    interval: Interval,
    level: float,
    type_: Literal["response", "terms"],
    terms: Vector | None,
    na_action: Value | None,
    pred_var: Double | None,
    weights: Double | None,
) -> Value:
    """A regression's predictions.

    `interval = "confidence"` adds limits for the mean of such cases, and "prediction" the wider
    limits for a single one.
    """
    model = Regression(object_)
    cases = cases_of(model, newdata, na_action)
    variance, df = (model.dispersion, model.df_residual) if scale is None else (scale**2, df)
    fit: Value
    if type_ == "terms":
        if interval != "none":
            raise Unsupported('rlike gives no intervals with type = "terms"')
        fit, errors = _term_contributions(model, cases, terms, variance)
    else:
        values = predicted(model, cases)
        fit = errors = _flag_doubtful(cases.vector(values), model, cases)
        if se_fit or interval != "none":
            spread = prediction_errors(model, cases, variance)
            named = len(spread) > 1 and (newdata or object_.get("weights"))  # as in R
            errors = cases.vector(spread) if named else cases.vector(spread).bare()
        if interval == "prediction":
            noise = pred_var.data if pred_var else variance / _case_weights(model, newdata, weights)
            spread = np.sqrt(spread**2 + noise)
        if interval != "none":
            fit = cases.matrix(with_limits(values, spread, level, df), ["fit", "lwr", "upr"])
    if not se_fit:
        return fit
    df_shown = df if scale else int(df)
    return List.named(
        {"fit": fit, "se.fit": errors, "df": df_shown, "residual.scale": math.sqrt(variance)}
    )


def _case_weights(model: Regression, newdata: Value | None, given: Double | None) -> Array | float:
    """What divides the residual variance, for the cases of a prediction interval."""
    trained = model.numbers("weights")
    if newdata is None:
        warn("predictions on current data refer to _future_ responses\n")
    if given is not None or trained is None:
        return 1.0 if given is None else given.data
    if newdata is None:
        warn("assuming prediction variance inversely proportional to weights used for fitting\n")
        return trained
    warn("Assuming constant prediction variance even though model fit is weighted\n")
    return 1.0


@builtin(
    'predict.glm(object, newdata = NULL, type = c("link", "response", "terms"), se.fit = FALSE,'
    " dispersion = NULL, terms = NULL, na.action, ...)"
)
def predict_glm(
    object_: List,
    newdata: Value | None,
    type_: Literal["link", "response", "terms"],
    se_fit: bool,
    dispersion: float | None,
    terms: Vector | None,
    na_action: Value | None,
    dots: LazyDots,
    context: Context,
) -> Value:
    """A model's predictions: log-odds for a logit, unless `type = "response"` asks for chances."""
    if "interval" in dots.names:
        note("predict() gives no interval for a glm. Build one from se.fit = TRUE.")
    model = GeneralisedRegression(object_)
    link, cases = model.family.link, cases_of(model, newdata, na_action)
    variance = model.dispersion if dispersion is None else dispersion
    if type_ == "terms":
        fit, errors = _term_contributions(model, cases, terms, variance)
    else:
        eta = model.eta if newdata is None else predicted(model, cases)
        with np.errstate(all="ignore"):
            values = eta if type_ == "link" else link.inverse(eta)
            fit = errors = _flag_doubtful(cases.vector(values), model, cases)
            if se_fit:
                stretch = 1 if type_ == "link" else np.abs(link.slope(eta))
                errors = cases.vector(prediction_errors(model, cases, variance) * stretch)
                errors = errors.bare() if len(errors) == 1 and type_ == "link" else errors
        if model.family.variance is BINOMIAL and not context.supplied("type"):
            fit = _on_link_scale(fit, link.name)
    if not se_fit:
        return fit
    return List.named({"fit": fit, "se.fit": errors, "residual.scale": math.sqrt(variance)})


def _on_link_scale(predictions: Vector, link: str) -> Watched:
    """Predictions that speak up if they are compared with what looks like a probability."""
    scale = {"logit": "log-odds", "probit": "z-scores"}.get(link, f"on the {link} scale")

    def check(cutoff: float) -> None:
        if 0 < cutoff < 1 and cutoff == round(cutoff, 2):
            note(
                f"These predictions are {scale}, not probabilities, so {cutoff:g} is not the"
                ' cut-off that it seems. Use predict(..., type = "response").'
            )

    return Watched(predictions.data, predictions.attrs, check)


def _flag_doubtful(fit: Vector, model: Regression, cases: Cases) -> Vector:
    """Mark the rows whose prediction depends on which of the collinear columns was dropped."""
    if len(model.aliased) == 0 or cases.design is model.design:
        return fit
    new = cases.design.x
    expected = new[:, model.solution.kept] @ model.alias_recipes()
    departure = np.linalg.norm(new[:, model.aliased] - expected, axis=1)
    doubtful = np.flatnonzero(departure > 1e-6 * np.linalg.norm(new, axis=1))
    if len(doubtful) == 0:
        return fit
    warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
    names = Character(cases.design.rows.data[doubtful])
    return fit.with_attr("non-estim", Integer(doubtful + 1).with_names(names))


def _term_contributions(
    model: Regression, cases: Cases, chosen: Vector | None, variance: float
) -> tuple[Vector, Vector]:
    """What each term adds to the average prediction, and the standard errors of that."""
    terms, assign = model.encoding.terms, np.array(cases.design.assign)
    centre = model.design.x.mean(axis=0) * terms.intercept
    coefficients, x = model.solution.coefficients, cases.design.x - centre
    positions = chosen_positions(terms.labels, chosen)
    parts, errors = np.zeros((2, len(x), len(positions)))
    for column, position in enumerate(positions):
        own = np.where(assign == position + 1, x, 0)
        parts[:, column] = linear_predictor(own, coefficients)
        errors[:, column] = np.sqrt((model.whitened(own) ** 2).sum(axis=1) * variance)
    labels = [terms.labels[position] for position in positions]
    constant = Double(linear_predictor(centre[None, :], coefficients))
    return cases.matrix(parts, labels).with_attr("constant", constant), cases.matrix(errors, labels)


@builtin(
    'residuals.lm(object, type = c("working", "response", "deviance", "pearson", "partial"), ...)',
    'residuals.glm(object, type = c("deviance", "pearson", "working", "response", "partial"), ...)',
)
def residuals(object_: List, type_: ResidualType) -> Vector:
    """A regression's residuals. For a glm, "response" gives the outcome less its prediction."""
    model = regression(object_)
    values = model.by_row(model.residuals(type_))
    if type_ != "partial":
        return values
    parts, _ = _term_contributions(model, cases_of(model, None), None, 1)
    return Double((parts.array + values.data[:, None]).ravel(order="F"), parts.attrs)
