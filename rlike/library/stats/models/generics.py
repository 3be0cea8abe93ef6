"""The questions that any fitted model answers, with the defaults that read its components."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.display import format_number
from rlike.modeling import (
    anova_lines,
    call_of,
    chosen_positions,
    dropped_rows_text,
    interval_table,
    number,
    padded,
    t_quantile,
    tails,
    update_formula,
    with_arguments,
)
from rlike.runtime import (
    Context,
    Invisible,
    LazyDots,
    as_evaluated,
    builtin,
    call,
    evaluate,
    generic,
    write,
    write_lines,
)
from rlike.values import (
    NULL,
    Atomic,
    Character,
    Double,
    List,
    Null,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    make_frame,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.distinct import unique_names


def _component(model: Value, *names: str) -> Value:
    """The first of these components that the model has, or NULL."""
    hint = "This needs a fitted model, such as the result of lm()."
    if isinstance(model, Atomic):
        raise RError("$ operator is invalid for atomic vectors", hint=hint)
    if not isinstance(model, List | Null):
        raise RError(f"object of type '{model.type_name}' is not subsettable", hint=hint)
    found = map(model.get, names) if isinstance(model, List) else ()
    return next(filter(None, found), NULL)


def _by_row(model: Value, *names: str) -> Value:
    values = _component(model, *names)
    if values is NULL or not isinstance(values, Vector):
        return values
    return padded(values, _component(model, "na.action"))


@builtin("coef(object, complete = TRUE, ...)", generic=True)
def coef(object_: Value, complete: bool) -> Value:
    """A model's estimated coefficients. Those of a summary come with their tests."""
    found = _component(object_, "coefficients")
    if complete or not isinstance(found, Vector):
        return found
    return call("[", found, call("!", call("is.na", found)))


@builtin("fitted(object, ...)", generic=True)
def fitted(object_: Value) -> Value:
    """A model's predictions for the rows that it was fitted to."""
    return _by_row(object_, "fitted.values", "fitted")


@builtin("residuals(object, ...)", generic=True)
def residuals(object_: Value) -> Value:
    """What a model leaves unexplained in each row."""
    return _by_row(object_, "residuals")


def _declare_alias(alias: str, name: str) -> None:
    @builtin(f"{alias}(object, ...)", doc=f"Another name for `{name}`.")
    def forward(object_: Promise, dots: LazyDots) -> Value:
        return call(name, object_, dots)


_declare_alias("coefficients", "coef")
_declare_alias("fitted.values", "fitted")
_declare_alias("resid", "residuals")


@builtin("weights(object, ...)", generic=True)
def weights(object_: Value) -> Value:
    """The weights that a model was fitted with."""
    return _by_row(object_, "weights")


@builtin("naprint(x, ...)")
def naprint(x: Value) -> str:
    """A sentence on the rows that a model dropped, from its `na.action`.

    Example:
        naprint(lm(Ozone ~ Wind, airquality)$na.action)
    """
    return dropped_rows_text(x)


@builtin("deviance(object, ...)", generic=True)
def deviance(object_: Value) -> Value:
    """A model's lack of fit. For a linear regression, the residual sum of squares."""
    return _component(object_, "deviance")


@builtin("df.residual(object, ...)", generic=True)
def df_residual(object_: Value) -> Value:
    """The rows used, less the coefficients estimated."""
    return _component(object_, "df.residual")


@builtin("nobs(object, ...)", generic=True)
def nobs(object_: Value) -> Value:
    """The number of rows that a model was fitted to."""
    found = object_.attr("nobs") or _component(object_, "nobs", "n.obs")
    if found is NULL:
        raise RError("no 'nobs' method is available")
    return found


@builtin("sigma(object, ...)", generic=True)
def sigma(object_: Value) -> float:
    """The residual standard error."""
    estimated = int((~as_double(call("coef", object_)).is_na()).sum())
    df = number(call("nobs", object_)) - estimated
    return math.sqrt(number(call("deviance", object_)) / df) if df > 0 else math.nan


@builtin("getCall(x, ...)", generic=True)
def get_call(x: Value) -> Value:
    """The call that fitted a model."""
    return x.get("call") or NULL if isinstance(x, List) else NULL


@builtin("update(object, formula., ..., evaluate = TRUE)", generic=True)
def update(
    object_: Value, formula: Value | None, dots: LazyDots, evaluate_: bool, context: Context
) -> Value | Invisible:
    """Fit a model again with a changed formula or other arguments.

    Example:
    full <- lm(mpg ~ wt + hp + qsec, mtcars)
    update(full, . ~ . - qsec)
    """
    changes = {name: promise.expr for name, promise in dots.items() if name}
    if len(changes) < len(dots.names):
        raise RError("the arguments to change must be named", hint="Write data = ..., say.")
    original = call_of(object_)
    if formula is not None:
        changes = {"formula": update_formula(call("formula", object_), formula), **changes}
    changed = with_arguments(original, changes)
    return as_evaluated(evaluate(changed, context.env)) if evaluate_ else changed


@generic("predict(object, ...)")
def predict() -> None:
    """A model's predictions, for `newdata` or for the rows that it was fitted to.

    For a logit or probit, `type = "response"` gives probabilities.

    Example:
    logit <- glm(survived ~ age + gender, binomial, titanic)
    predict(logit, data.frame(age = 30, gender = "female"), type = "response")
    """


@generic("vcov(object, ...)")
def vcov() -> None:
    """The variances and covariances of a model's coefficients."""


@generic("logLik(object, ...)")
def log_lik() -> None:
    """A model's log-likelihood."""


@generic("anova(object, ...)")
def anova() -> None:
    """Test a model's terms in order, or compare nested models."""


@generic("family(object, ...)")
def family() -> None:
    """The distribution and link of a generalised linear model."""


@generic("extractAIC(fit, scale, k = 2, ...)")
def extract_aic() -> None:
    """The number of parameters and the AIC that stepwise selection compares."""


@generic("tidy(x, ...)", package="broom")
def tidy() -> None:
    """A model's terms as a table: `term`, `estimate`, `std.error`, `statistic`, `p.value`."""


@generic("glance(x, ...)", package="broom")
def glance() -> None:
    """A model's measures of fit, as a table of one row."""


@generic("augment(x, ...)", package="broom")
def augment() -> None:
    """The data, or `newdata`, with a model's predictions added as `.fitted`."""


@builtin("confint(object, parm, level = 0.95, ...)", generic=True)
def confint(object_: Value, parm: Vector | None, level: float) -> Double:
    """Confidence intervals for a model's coefficients. The default method gives Wald's."""
    estimates = as_double(call("coef", object_))
    errors = np.sqrt(np.diag(as_double(call("vcov", object_)).array))
    names = estimates.names or []
    chosen = chosen_positions(names, parm)
    limits = estimates.data[chosen, None] + np.outer(errors[chosen], t_quantile(tails(level)))
    return interval_table(limits, [names[i] for i in chosen], level)


@builtin("logLik.logLik(object, ...)")
def log_lik_itself(object_: Value) -> Value:
    """A log-likelihood is its own."""
    return object_


@builtin('print.logLik(x, digits = getOption("digits"), ...)')
def print_log_lik(x: Double, digits: int) -> Invisible:
    """Show a log-likelihood and its degrees of freedom."""
    df = format_number(number(x.attr("df")))
    write(f"'log Lik.' {format_number(number(x), digits)} (df={df})\n")
    return Invisible(x)


@builtin("AIC(object, ..., k = 2)", generic=True)
def aic(object_: Promise, dots: LazyDots, k: float) -> Value:
    """Akaike's criterion: -2 log-likelihood + 2 for each parameter. Lower is better."""
    return _criterion("AIC", [object_, *dots.promises], lambda _: k)


@builtin("BIC(object, ...)", generic=True)
def bic(object_: Promise, dots: LazyDots) -> Value:
    """The Bayesian criterion, which charges log(n) for each parameter. Lower is better."""
    return _criterion("BIC", [object_, *dots.promises], math.log)


def _criterion(name: str, models: list[Promise], penalty: Callable[[float], float]) -> Value:
    fits = [call("logLik", model) for model in models]
    dfs = [number(fit.attr("df")) for fit in fits]
    sizes = [number(fit.attr("nobs") or Double([math.nan])) for fit in fits]
    values = [-2 * number(f) + penalty(n) * df for f, n, df in zip(fits, sizes, dfs, strict=True)]
    if len(models) == 1:
        return Double(values)
    if len({size for size in sizes if not math.isnan(size)}) > 1:
        warn("models are not all fitted to the same number of observations")
    labels = Character(unique_names([deparse_line(model.expr) for model in models]))
    return make_frame({"df": Double(dfs), name: Double(values)}, labels)


@builtin(
    'print.anova(x, digits = max(getOption("digits") - 2L, 3L),'
    ' signif.stars = getOption("show.signif.stars"), ..., signif.legend = TRUE)'
)
def print_anova(x: List, digits: int, signif_stars: bool, signif_legend: bool) -> Invisible:
    """Show an analysis of variance or deviance."""
    write_lines(as_character(x.attr("heading") or NULL).tolist())
    write_lines(anova_lines(x, digits, stars=signif_stars, legend=signif_legend))
    return Invisible(x)
