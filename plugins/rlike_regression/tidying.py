"""Regressions as broom's three tables: their terms, their fit and their predictions."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_character,
    as_double,
    as_list,
    augmented,
    box,
    broom_table,
    builtin,
    call,
    f_p_value,
    is_frame,
    number,
    padded,
    row_labels,
    wald_columns,
)
from rlike_regression.diagnostics.influence import Influence
from rlike_regression.model import GeneralisedRegression, Regression, ResidualType, regression
from rlike_regression.prediction import (
    Interval,
    cases_of,
    predicted,
    prediction_errors,
    with_limits,
)
from rlike_regression.summaries import coefficient_tests, summary_lm

R_PACKAGE = "broom"

_ANOVA_NAMES = {
    **dict.fromkeys(("F value", "F", "LRT", "Chisq", "LR Chisq"), "statistic"),
    **dict.fromkeys(("Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)"), "p.value"),
    **dict.fromkeys(("Sum Sq", "Sum of Sq"), "sumsq"),
    **dict.fromkeys(("Res.Df", "Resid. Df"), "df.residual"),
    "Df": "df",
    "Mean Sq": "meansq",
    "RSS": "rss",
    "Deviance": "deviance",
    "Resid. Dev": "residual.deviance",
}


def _columns(names: str, table: Array) -> dict[str, Value]:
    return {name: Double(column) for name, column in zip(names.split(), table.T, strict=True)}


@builtin("tidy.lm(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...)")
def tidy_lm(x: List, conf_int: bool, conf_level: float, exponentiate: bool) -> List:
    """A row for each coefficient. For a logit, `exponentiate = TRUE` gives odds ratios."""
    model = regression(x)
    table, scale = coefficient_tests(model), np.exp if exponentiate else np.asarray
    table[:, 0] = scale(table[:, 0])
    columns = _columns("estimate std.error statistic p.value", table)
    if conf_int:
        limits = as_double(call("confint", x, level=conf_level)).data.reshape(2, -1).T
        columns |= _columns("conf.low conf.high", scale(limits))
    return broom_table({"term": Character(model.names), **columns})


@builtin("tidy.summary.lm(x, conf.int = FALSE, conf.level = 0.95, ...)")
def tidy_summary(x: List, conf_int: bool, conf_level: float) -> List:
    """A row for each coefficient that was estimated."""
    table, df = x.field("coefficients", Double), x.field("df", Integer).data[1]
    return broom_table(wald_columns(table, conf_level if conf_int else None, df))


@builtin("tidy.anova(x, ...)")
def tidy_anova(x: List) -> List:
    """An analysis of variance as a plain table."""
    if not is_frame(x):
        raise RError("'x' must be a table from anova()")
    heading = "\n".join(as_character(x.attr("heading") or NULL).tolist())
    formulas = [" ".join(text.split()) for text in re.split(r"\nModel +\d+: ", heading)[1:]]
    terms = Character(formulas or [label.strip() for label in row_labels(x).tolist()])
    return broom_table({"term": terms, **{_ANOVA_NAMES.get(n, n): c for n, c in x.items()}})


@builtin("tidy.aov(x, intercept = FALSE, ...)")
def tidy_aov(x: List, intercept: bool) -> List:
    """A row for each term, and one for the residuals."""
    return tidy_anova(as_list(as_list(call("summary", x, intercept=intercept)).item(0)))


@builtin("tidy.TukeyHSD(x, ...)")
def tidy_tukey(x: List) -> List:
    """A row for each pair of groups."""
    tables = {term: as_double(table) for term, table in x.items()}
    pairs = {term: as_character(table.axis_labels(0) or NULL) for term, table in tables.items()}
    numbers = np.vstack([table.array for table in tables.values()])
    columns = {
        "term": Character([term for term, labels in pairs.items() for _ in labels.data]),
        "contrast": Character(np.concatenate([labels.data for labels in pairs.values()])),
        "null.value": Double(np.zeros(len(numbers))),
    }
    return broom_table(columns | _columns("estimate conf.low conf.high adj.p.value", numbers))


def _likelihood_columns(x: List) -> dict[str, object]:
    names = ("logLik", "AIC", "BIC", "deviance")
    return {name: number(call(name, x)) for name in names}


def _one_row(values: dict[str, object]) -> List:
    return broom_table({name: box(value) for name, value in values.items()})


@builtin("glance.lm(x, ...)")
def glance_lm(x: List) -> List:
    """R-squared, the F test, the likelihood and the AIC."""
    model, summary = Regression(x), summary_lm(x, correlation=False)
    statistic, df, residual_df = as_double(summary.get("fstatistic") or Double.all_na(3)).tolist()
    return _one_row(
        {
            **{name: summary.get(name) for name in ("r.squared", "adj.r.squared", "sigma")},
            "statistic": statistic,
            "p.value": float(f_p_value(statistic, df, residual_df)),
            "df": df,
            **_likelihood_columns(x),
            "df.residual": model.df_residual,
            "nobs": model.nobs,
        }
    )


@builtin("glance.glm(x, ...)")
def glance_glm(x: List) -> List:
    """The deviances, the likelihood and the AIC."""
    model = GeneralisedRegression(x)
    null = {name: x.get(name) for name in ("null.deviance", "df.null")}
    sizes = {"df.residual": model.df_residual, "nobs": model.nobs}
    return _one_row({**null, **_likelihood_columns(x), **sizes})


@builtin("glance.aov(x, ...)")
def glance_aov(x: List) -> List:
    """The likelihood, the AIC and R-squared."""
    share = summary_lm(x, correlation=False).get("r.squared")
    return _one_row({**_likelihood_columns(x), "nobs": Regression(x).nobs, "r.squared": share})


@builtin(
    "augment.lm(x, data, newdata = NULL, se_fit = FALSE,"
    ' interval = c("none", "confidence", "prediction"), conf.level = 0.95, ...)'
)
def augment_lm(
    x: List,
    data: List | None,
    newdata: List | None,
    se_fit: bool,
    interval: Interval,
    conf_level: float,
) -> List:
    """The rows with their predictions and residuals, and for training rows their influence."""
    model = Regression(x)
    cases = cases_of(model, newdata)
    fit = predicted(model, cases)
    added = {".fitted": fit}
    if se_fit or interval != "none":
        errors = prediction_errors(model, cases, model.dispersion)
    if interval != "none":
        spread = np.sqrt(errors**2 + model.dispersion * (interval == "prediction"))
        limits = with_limits(fit, spread, conf_level, model.df_residual)
        added |= {".lower": limits[:, 1], ".upper": limits[:, 2]}
    if se_fit:
        added[".se.fit"] = errors
    if newdata is None:
        return _with_influence(model, data, added, "response", "deviance")
    if (response := model.encoding.response_in(newdata)) is not None:
        added[".resid"] = as_double(response).data - fit
    return augmented(newdata, {name: Double(column) for name, column in added.items()})


@builtin(
    'augment.glm(x, data, newdata = NULL, type.predict = c("link", "response"),'
    ' type.residuals = c("deviance", "pearson"), se_fit = FALSE, ...)'
)
def augment_glm(
    x: List,
    data: List | None,
    newdata: List | None,
    type_predict: Literal["link", "response"],
    type_residuals: Literal["deviance", "pearson"],
    se_fit: bool,
) -> List:
    """The rows with their predictions: probabilities, if `type.predict = "response"`."""
    model = GeneralisedRegression(x)
    cases, link = cases_of(model, newdata), model.family.link
    eta, on_link = predicted(model, cases), type_predict == "link"
    added = {".fitted": eta if on_link else link.inverse(eta)}
    if se_fit:
        errors = prediction_errors(model, cases, model.dispersion)
        added[".se.fit"] = errors if on_link else errors * np.abs(link.slope(eta))
    if newdata is None:
        return _with_influence(model, data, added, type_residuals, type_residuals)
    return augmented(newdata, {name: Double(column) for name, column in added.items()})


def _with_influence(
    model: Regression,
    data: List | None,
    added: dict[str, Array],
    plain: ResidualType,
    standardised: ResidualType,
) -> List:
    influence = Influence(model)
    measures = {
        ".hat": influence.hat,
        ".sigma": influence.sigma,
        ".cooksd": influence.cooks_distance(),
        ".std.resid": influence.standardised(standardised),
    }
    added = {**added, ".resid": model.residuals(plain)}
    for name, values in measures.items():
        added[name] = np.zeros(len(model.fitted))
        added[name][model.used] = values
    dropped = None if data is None else model.na_action
    columns = {name: padded(Double(column), dropped) for name, column in added.items()}
    return augmented(data or model.frame.to_r(), columns)
