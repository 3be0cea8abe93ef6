"""`summary` of a linear or generalised linear model, and its printed form."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Style,
    Value,
    align,
    as_double,
    builtin,
    call_lines,
    f_p_value,
    format_number,
    format_numbers,
    format_pval,
    number,
    significant,
    two_sided_p,
    value_lines,
    warn,
    write_lines,
    zap_small,
)
from rlike_regression.estimates import correlation_of
from rlike_regression.layout import (
    coefficient_test_lines,
    correlation_lines,
    dropped_lines,
    present,
    quartiles,
)
from rlike_regression.model import GeneralisedRegression, Regression

_PRINTING = (
    'x, digits = max(3L, getOption("digits") - 3L), symbolic.cor = FALSE,'
    ' signif.stars = getOption("show.signif.stars")'
)


def coefficient_tests(model: Regression, dispersion: float | None = None) -> Array:
    """For every coefficient, aliased or not: its estimate, error, statistic and p-value."""
    estimates, errors = model.solution.coefficients, model.standard_errors(dispersion)
    with np.errstate(all="ignore"):
        statistics = estimates / errors
    p_values = two_sided_p(statistics, model.test_df if dispersion is None else math.inf)
    return np.column_stack([estimates, errors, statistics, p_values])


def _estimates(model: Regression, dispersion: float | None = None) -> dict[str, Value]:
    letter = "t" if dispersion is None and model.family.has_dispersion else "z"
    headings = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    table = coefficient_tests(model, dispersion)[model.solution.kept]
    return {
        "coefficients": Double.from_array(table, model.kept_names, headings),
        "aliased": Logical(np.isnan(model.solution.coefficients)).with_names(model.names),
    }


def _square(model: Regression, matrix: Array) -> Double:
    return Double.from_array(matrix, model.kept_names, model.kept_names)


def _correlation(model: Regression) -> Double:
    return _square(model, correlation_of(model.unscaled_covariance))


def _df(model: Regression) -> Integer:
    return Integer([model.rank, model.df_residual, len(model.names)])


@builtin("summary.lm(object, correlation = FALSE, symbolic.cor = FALSE, ...)")
def summary_lm(object_: List, correlation: bool) -> List:
    """A regression's coefficients with their tests, its R-squared and its F test."""
    model = Regression(object_)
    if model.dispersion < 1e-30 * np.mean(model.fitted**2):
        warn("essentially perfect fit: summary may be unreliable")
    parts = {
        "call": object_.get("call"),
        "terms": object_.get("terms"),
        "weights": object_.get("weights"),
        "residuals": Double(model.residuals("pearson")).with_names(model.rows),
        **_estimates(model),
        "sigma": math.sqrt(model.dispersion),
        "df": _df(model),
        **_explained(model),
        "cov.unscaled": _square(model, model.unscaled_covariance),
        "correlation": _correlation(model) if correlation else None,
        "na.action": model.na_action,
    }
    return present(parts).with_class("summary.lm")


def _explained(model: Regression) -> dict[str, object]:
    intercept = int(model.encoding.terms.intercept)
    slopes, df = model.rank - intercept, model.df_residual
    if slopes == 0:
        return {"r.squared": 0.0, "adj.r.squared": 0.0}
    explained = (model.solution.effects[intercept:] ** 2).sum()
    with np.errstate(all="ignore"):
        share = explained / (explained + model.deviance)
        adjusted = 1 - (1 - share) * (model.nobs - intercept) / df
        statistic = explained / slopes / model.dispersion
    return {
        "r.squared": share,
        "adj.r.squared": adjusted,
        "fstatistic": Double.named({"value": statistic, "numdf": slopes, "dendf": df}),
    }


@builtin(f"print.summary.lm({_PRINTING}, ..., signif.legend = TRUE)")
def print_summary_lm(x: List, digits: int, signif_stars: bool, signif_legend: bool) -> Invisible:
    """Show a regression's summary."""
    df = int(as_double(x.get("df") or NULL).data[1])
    sigma = significant(number(x.get("sigma")), digits)
    correlations = correlation_lines(x, digits)
    write_lines(
        [
            *("", "Call:", *call_lines(x), ""),
            *_residual_lines(x, df, digits),
            "",
            *coefficient_test_lines(x, digits, signif_stars, signif_legend),
            "",
            f"Residual standard error: {sigma} on {df} degrees of freedom",
            *dropped_lines(x),
            *_fit_lines(x, digits),
            *(["", *correlations] if correlations else []),
            "",
        ]
    )
    return Invisible(x)


def _residual_lines(summary: List, df: int, digits: int) -> list[str]:
    residuals = summary.field("residuals", Double)
    weights = as_double(summary.get("weights") or NULL)
    heading = "Weighted Residuals:" if len(weights) and np.ptp(weights.data) else "Residuals:"
    if df > 5:
        residuals = quartiles(residuals.data)
        residuals = Double(zap_small(residuals.data, digits + 1), residuals.attrs)
    if df > 0:
        return [heading, *value_lines(residuals, Style(digits=digits))]
    return [heading, f"ALL {len(residuals)} residuals are 0: no residual degrees of freedom!"]


def _fit_lines(summary: List, digits: int) -> list[str]:
    def shown(value: float) -> str:
        return "NaN".rjust(digits + 1) if math.isnan(value) else f"{value:{digits + 1}.{digits}g}"

    test = summary.get("fstatistic")
    if not isinstance(test, Double):
        return []
    statistic, slopes, df = test.data.tolist()
    plain, adjusted = (shown(number(summary.get(n))) for n in ("r.squared", "adj.r.squared"))
    p_value = format_pval(float(f_p_value(statistic, slopes, df)), digits)
    return [
        f"Multiple R-squared:  {plain},\tAdjusted R-squared:  {adjusted} ",
        f"F-statistic: {shown(statistic)} on {slopes:.0f} and {df:.0f} DF,  p-value: {p_value}",
    ]


@builtin("summary.glm(object, dispersion = NULL, correlation = FALSE, symbolic.cor = FALSE, ...)")
def summary_glm(object_: List, dispersion: float | None, correlation: bool) -> List:
    """A model's coefficients with their tests, its deviance and its AIC."""
    model = GeneralisedRegression(object_)
    scale = model.dispersion if dispersion is None else dispersion
    copied = "call terms family deviance aic contrasts df.residual null.deviance df.null iter"
    parts = {
        **{name: object_.get(name) for name in [*copied.split(), "na.action"]},
        "deviance.resid": model.by_row(model.residuals("deviance")),
        **_estimates(model, dispersion),
        "dispersion": scale,
        "df": _df(model),
        "cov.unscaled": _square(model, model.unscaled_covariance),
        "cov.scaled": _square(model, scale * model.unscaled_covariance),
        "correlation": _correlation(model) if correlation else None,
    }
    return present(parts).with_class("summary.glm")


@builtin(f"print.summary.glm({_PRINTING}, show.residuals = FALSE, ..., signif.legend = TRUE)")
def print_summary_glm(
    x: List, digits: int, signif_stars: bool, show_residuals: bool, signif_legend: bool
) -> Invisible:
    """Show a model's summary. `show.residuals = TRUE` adds the residuals, as older R did."""
    family = x.field("family", List).field("family", Character).data[0]
    dispersion = format_number(number(x.get("dispersion")))
    correlations = correlation_lines(x, digits)
    write_lines(
        [
            *("", "Call:", *call_lines(x), ""),
            *(_deviance_residual_lines(x, digits) if show_residuals else []),
            *coefficient_test_lines(x, digits, signif_stars, signif_legend),
            "",
            f"(Dispersion parameter for {family} family taken to be {dispersion})",
            "",
            *_deviance_lines(x, digits),
            *dropped_lines(x),
            f"AIC: {format_number(number(x.get('aic')), max(4, digits + 1))}",
            "",
            f"Number of Fisher Scoring iterations: {number(x.get('iter')):.0f}",
            "",
            *([*correlations, ""] if correlations else []),
        ]
    )
    return Invisible(x)


def _deviance_residual_lines(summary: List, digits: int) -> list[str]:
    residuals = summary.field("deviance.resid", Double)
    if number(summary.get("df.residual")) > 5:
        residuals = quartiles(residuals.data)
    shown = Double(zap_small(residuals.data, digits + 1), residuals.attrs)
    return [
        "Deviance Residuals: ",
        *value_lines(shown, Style(digits=digits, na_print="", gap=2)),
        "",
    ]


def _deviance_lines(summary: List, digits: int) -> list[str]:
    both = [number(summary.get(name)) for name in ("null.deviance", "deviance")]
    deviances = format_numbers(both, max(5, digits + 1))
    dfs = align(
        [f"{number(summary.get(name)):.0f}" for name in ("df.null", "df.residual")], "right"
    )
    return [
        f"{label:>8} deviance: {deviance}  on {df}  degrees of freedom"
        for label, deviance, df in zip(("Null", "Residual"), deviances, dfs, strict=True)
    ]


@builtin("vcov.summary.lm(object, ...)", "vcov.summary.glm(object, ...)")
def vcov_summary(object_: List) -> Value:
    """The variances and covariances of the coefficients that were estimated."""
    unscaled = object_.field("cov.unscaled", Double)
    scaled = object_.get("cov.scaled")
    return scaled or Double(unscaled.data * number(object_.get("sigma")) ** 2, unscaled.attrs)
