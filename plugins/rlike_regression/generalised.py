"""`glm`: logit, probit, Poisson and the other generalised linear models."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Context,
    Design,
    Dots,
    Double,
    Invisible,
    List,
    ModelFrame,
    Promise,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    call_lines,
    deparse_line,
    design_matrix,
    format_number,
    log_likelihood,
    model_frame,
    note,
    number,
    require_rows,
    significant,
    warn,
    write,
    write_lines,
)
from rlike_regression.fitting.checks import require_finite_data, require_full_rank
from rlike_regression.fitting.decomposition import Decomposition
from rlike_regression.fitting.families import Family, Outcome
from rlike_regression.fitting.family_objects import family_from, family_object
from rlike_regression.fitting.irls import (
    USUAL_CONTROL,
    Control,
    GlmFit,
    aliasing_tolerance,
    fit_glm,
)
from rlike_regression.fitting.links import EPSILON
from rlike_regression.fitting.responses import outcome_of
from rlike_regression.fitting.separation import explain_extreme_fit
from rlike_regression.layout import dropped_lines, estimate_lines, present
from rlike_regression.model import GeneralisedRegression


@builtin(
    "glm(formula, family = gaussian, data, weights, subset, na.action, start = NULL, etastart,"
    ' mustart, offset, control = NULL, model = TRUE, method = "glm.fit", x = FALSE, y = TRUE,'
    " singular.ok = TRUE, contrasts = NULL, ...)"
)
def glm(
    formula: Value,
    family: Promise,
    data: Value | None,
    weights: Promise | None,
    subset: Promise | None,
    na_action: Value | None,
    start: Double | None,
    offset: Promise | None,
    control: List | None,
    model: bool,
    x: bool,
    y: bool,
    singular_ok: bool,
    contrasts: List | None,
    dots: Dots,
    context: Context,
) -> List:
    """Logit, probit, Poisson and other generalised linear models, by maximum likelihood.

    `family = binomial(logit)` or `binomial(probit)` models a yes-or-no outcome: 0 and 1, TRUE and
    FALSE, or a factor whose first level is "no". The formula is written as for `lm`. A logit's
    coefficients are log-odds, so `exp(coef(fit))` gives odds ratios, and
    `predict(fit, newdata, type = "response")` gives probabilities.

    Example:
    fit <- glm(survived ~ age + gender + pclass, family = binomial(logit), data = titanic)
    summary(fit)
    exp(coef(fit))
    """
    described = family_object(family, context.env)
    chosen = family_from(described)
    settings = _settings(control, dots)
    frame = model_frame(
        formula, data, subset=subset, weights=weights, offset=offset, na_action=na_action
    )
    require_rows(frame)
    outcome, design = outcome_of(frame, chosen), design_matrix(frame, contrasts)
    require_finite_data(design, frame, outcome.y)
    if not context.supplied("family") and outcome.is_binary:
        note(
            f"{frame.response_name} is 0 or 1, but without a family glm() fits a straight line."
            " For a logit, add family = binomial."
        )
    steps, offsets = _control(settings), frame.offset
    fit = fit_glm(design.x, outcome, chosen, offsets, steps, start=_start(start, design))
    if not singular_ok:
        require_full_rank(design, fit.solution)
    _report_trouble(fit, chosen, outcome, frame)

    encoding = design.encoding.components()
    parts = {
        **_results(fit, design, outcome, chosen, described, offsets, steps),
        "model": frame.to_r(encoding["terms"]) if model else None,
        "na.action": frame.na_action,
        "x": design.to_r() if x else None,
        **({} if y else {"y": None}),
        "call": context.matched_call(),
        "formula": formula,
        "terms": encoding["terms"],
        "data": data or frame.terms.env,
        "offset": NULL if offsets is None else Double(offsets),
        "control": settings,
        "method": "glm.fit",
        "contrasts": encoding.get("contrasts", NULL),
        "xlevels": encoding["xlevels"],
    }
    return present(parts).with_class("glm", "lm")


@builtin(
    "glm.fit(x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL,"
    " offset = NULL, family = gaussian(), control = list(), intercept = TRUE, singular.ok = TRUE)"
)
def glm_fit(
    x: Double, y: Value, weights: Value, start: Value, offset: Value, family: Value, control: List
) -> List:
    """`glm` on a matrix, with no formula. Give it a column of ones for an intercept."""
    if not x.is_matrix:
        raise RError("'x' must be a matrix")
    formula, data = call("as.formula", "y ~ 0 + x"), List.named({"x": x, "y": y})
    fit = as_list(
        call("glm", formula, family, data, weights, start=start, offset=offset, control=control)
    )
    baseline = as_list(call("glm", call("as.formula", "y ~ 1"), family, data, weights))
    parts = dict(fit.items()[: (fit.names or []).index("model")])
    parts["coefficients"] = fit.field("coefficients", Double).with_names(x.axis_labels(1))
    return List.named(parts | {name: baseline.get(name) for name in ("null.deviance", "df.null")})


@builtin("glm.control(epsilon = 1e-08, maxit = 25, trace = FALSE)")
def glm_control(epsilon: float, maxit: float, trace: bool) -> List:
    """When `glm` stops: at a relative change in deviance of `epsilon`, or after `maxit` steps."""
    if not epsilon > 0:
        raise RError("value of 'epsilon' must be > 0")
    if not maxit >= 1:
        raise RError("maximum number of iterations must be > 0")
    return List.named({"epsilon": epsilon, "maxit": maxit, "trace": trace})


_USUAL_SETTINGS = glm_control(USUAL_CONTROL.epsilon, float(USUAL_CONTROL.max_iterations), False)


def _settings(control: List | None, dots: Dots) -> List:
    if control is not None:
        dots = Dots(control.tolist(), tuple(name or None for name, _ in control.items()))
    return as_list(call("glm.control", dots)) if dots.values else _USUAL_SETTINGS


def _control(settings: List) -> Control:
    def trace(iteration: int, deviance: float) -> None:
        write(f"Deviance = {format_number(deviance)} Iterations - {iteration}\n")

    if settings is _USUAL_SETTINGS:
        return USUAL_CONTROL
    epsilon, steps, traced = (number(settings.get(name)) for name in ("epsilon", "maxit", "trace"))
    return Control(epsilon, int(min(steps, 1e9)), trace if traced else None)


def _start(start: Double | None, design: Design) -> Array | None:
    if start is not None and len(start) != len(design.columns):
        raise RError(
            f"length of 'start' should equal {len(design.columns)} and correspond to initial coefs"
            f" for {deparse_line(Character(design.columns))}"
        )
    return None if start is None else start.data


def _report_trouble(fit: GlmFit, family: Family, outcome: Outcome, frame: ModelFrame) -> None:
    if not fit.converged:
        warn("glm.fit: algorithm did not converge")
    if fit.at_boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    limit = 10 * EPSILON
    if family.name == "poisson" and fit.mu.min() < limit:
        warn("glm.fit: fitted rates numerically 0 occurred")
    if family.name == "binomial":
        certain = int(((fit.mu < limit) | (fit.mu > 1 - limit)).sum())
        if certain:
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
        explain_extreme_fit(frame, outcome, fit, certain)


def _results(
    fit: GlmFit,
    design: Design,
    outcome: Outcome,
    family: Family,
    described: List,
    offset: Array | None,
    control: Control,
) -> dict[str, object]:
    def by_row(values: Array) -> Double:
        return Double(values).with_names(design.rows)

    intercept = design.encoding.terms.intercept
    decomposition = Decomposition(
        design, fit.working_response, fit.working_weights, fit.solution, aliasing_tolerance(control)
    )
    used = int(np.count_nonzero(outcome.weights))
    with np.errstate(all="ignore"):
        null_deviance = _null_deviance(outcome, family, offset, intercept, control, fit.eta)
    return {
        "coefficients": Double(fit.solution.coefficients).with_names(design.columns or None),
        "residuals": by_row(fit.residuals),
        "fitted.values": by_row(fit.mu),
        "effects": decomposition.effects(),
        "R": decomposition.upper_triangle(),
        "rank": fit.rank,
        "qr": decomposition.qr(),
        "family": described,
        "linear.predictors": by_row(fit.eta),
        "deviance": fit.deviance,
        "aic": family.aic(outcome, fit.mu, fit.deviance) + 2 * fit.rank,
        "null.deviance": null_deviance,
        "iter": fit.iterations if design.columns else 0,
        "weights": by_row(fit.working_weights),
        "prior.weights": by_row(outcome.weights),
        "df.residual": used - fit.rank,
        "df.null": used - intercept,
        "y": by_row(outcome.y),
        "converged": fit.converged,
        "boundary": fit.at_boundary,
    }


def _null_deviance(
    outcome: Outcome,
    family: Family,
    offset: Array | None,
    intercept: bool,
    control: Control,
    eta: Array,
) -> float:
    """Of the model that has only the intercept and the offset, where there are any."""
    size = len(outcome.y)
    if not intercept:
        return family.deviance(
            outcome, family.link.inverse(np.zeros(size) if offset is None else offset)
        )
    if offset is None:
        return family.null_deviance(outcome)
    return fit_glm(np.ones((size, 1)), outcome, family, offset, control, start_eta=eta).deviance


@builtin('print.glm(x, digits = max(3L, getOption("digits") - 3L), ...)')
def print_glm(x: List, digits: int) -> Invisible:
    """Show a model's call, coefficients and deviance."""
    null_df, df, null, residual, aic = (
        number(x.get(name))
        for name in ("df.null", "df.residual", "null.deviance", "deviance", "aic")
    )
    write_lines(
        [
            "",
            "Call:  " + "\n".join(call_lines(x)),
            "",
            *estimate_lines(x, digits),
            *[""] * (1 if len(x.field("coefficients", Double)) else 2),
            f"Degrees of Freedom: {null_df:.0f} Total (i.e. Null);  {df:.0f} Residual",
            *dropped_lines(x),
            f"Null Deviance:\t    {significant(null, digits)} ",
            f"Residual Deviance: {significant(residual, digits)} \tAIC: {significant(aic, digits)}",
        ]
    )
    return Invisible(x)


@builtin("logLik.glm(object, ...)")
def log_lik_glm(object_: List) -> Double:
    """The log-likelihood. A dispersion that was estimated counts as a parameter."""
    model = GeneralisedRegression(object_)
    df = model.rank + model.family.has_dispersion
    return log_likelihood(df - number(object_.get("aic")) / 2, df, len(model.fitted))


@builtin("sigma.glm(object, ...)")
def sigma_glm(object_: List) -> float:
    """The square root of the dispersion."""
    return math.sqrt(GeneralisedRegression(object_).dispersion)


@builtin("extractAIC.glm(fit, scale = 0, k = 2, ...)", ignore=["scale"])
def extract_aic_glm(fit: List, k: float) -> Double:
    """The coefficients estimated, and the AIC with a charge of `k` for each."""
    model = GeneralisedRegression(fit)
    edf = len(model.fitted) - model.df_residual
    return Double([edf, number(fit.get("aic")) + (k - 2) * edf])


@builtin('weights.glm(object, type = c("prior", "working"), ...)')
def weights_glm(object_: List, type_: Literal["prior", "working"]) -> Vector:
    """The weights that were given, or those of the last iteration."""
    model = GeneralisedRegression(object_)
    return model.by_row(model.outcome.weights if type_ == "prior" else model.working_weights)
