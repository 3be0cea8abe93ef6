"""Reading a fitted multinomial logit: its estimates, predictions and printed forms."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Encoding,
    Invisible,
    List,
    Style,
    Value,
    Vector,
    as_double,
    broom_table,
    builtin,
    call,
    chosen_positions,
    deparse,
    format_number,
    format_numbers,
    interval_table,
    likeliest,
    log_likelihood,
    number,
    padded,
    softmax,
    value_lines,
    wald_columns,
    wald_limits,
    wald_table,
    write_lines,
)
from rlike_choice.likelihoods import baseline_utilities
from rlike_choice.newton import covariance


def classes_of(model: List) -> list[str]:
    return model.field("lab", Character).tolist()


def columns_of(model: List) -> list[str]:
    return model.field("vcoefnames", Character).tolist()


def slopes_of(model: List) -> Array:
    """A row of coefficients for each class but the first."""
    network = model.field("wts", Double).data.reshape(-1, len(columns_of(model)) + 1)
    return network[1 - len(classes_of(model)) :, 1:]


def probabilities(model: List, newdata: Value | None) -> Double:
    """A column for every class, even where there are only two."""
    if newdata is not None:
        design = Encoding.of_model(model).encode(newdata)
        with np.errstate(invalid="ignore"):
            chances = softmax(baseline_utilities(design.x, slopes_of(model))).shares.T
        return Double.from_array(chances, design.rows, classes_of(model))
    fitted = as_double(padded(model.field("fitted.values", Double), model.get("na.action")))
    if not _is_binary(model):
        return fitted
    both = np.column_stack([1 - fitted.data, fitted.data])
    return Double.from_array(both, fitted.axis_labels(0), classes_of(model))


def tests_of(model: List) -> Double:
    """A row for each class and column in turn."""
    names = columns_of(model) * (len(classes_of(model)) - 1)
    return wald_table(names, slopes_of(model).ravel(), vcov(model).array.diagonal())


def _is_binary(model: List) -> bool:
    return bool(number(model.get("entropy")))


def _like_coefficients(model: List, numbers: Array) -> Double:
    if _is_binary(model):
        return Double(numbers.ravel()).with_names(columns_of(model))
    table = numbers.reshape(-1, len(columns_of(model)))
    return Double.from_array(table, classes_of(model)[1:], columns_of(model))


@builtin("coef.multinom(object, ...)")
def coef(object_: List) -> Double:
    """The coefficients, with a row for each class but the baseline."""
    return _like_coefficients(object_, slopes_of(object_))


@builtin("vcov.multinom(object, ...)")
def vcov(object_: List) -> Double:
    """The covariances of the coefficients."""
    information = object_.field("Hessian", Double)
    return Double(covariance(information.array).ravel(), information.attrs)


@builtin("logLik.multinom(object, ...)")
def log_lik(object_: List) -> Double:
    """The log-likelihood."""
    return log_likelihood(-number(object_.get("value")), number(object_.get("edf")), nobs(object_))


@builtin("nobs.multinom(object, ...)")
def nobs(object_: List) -> int:
    """The number of cases, where a row counts as often as its weight."""
    return round(float(object_.field("weights", Double).data.sum()))


@builtin("confint.multinom(object, parm, level = 0.95, ...)")
def confint(object_: List, parm: Vector | None, level: float) -> Double:
    """Wald intervals for the coefficients, in a table for each class."""
    columns, others = columns_of(object_), classes_of(object_)[1:]
    chosen = chosen_positions(columns, parm)
    limits = wald_limits(tests_of(object_), level).reshape(len(others), -1, 2)[:, chosen]
    first = interval_table(limits[0], [columns[i] for i in chosen], level)
    if _is_binary(object_):
        return first
    labels = first.axis_labels(0), first.axis_labels(1), others
    return Double.from_array(limits.transpose(1, 2, 0), *labels)


@builtin('predict.multinom(object, newdata, type = c("class", "probs"), ...)')
def predict(object_: List, newdata: Value | None, type_: Literal["class", "probs"]) -> Value:
    """The likeliest class of each row, or with `type = "probs"` the probability of each class."""
    chances = probabilities(object_, newdata)
    if type_ == "class":
        return likeliest(chances).without("names")
    if _is_binary(object_):
        return Double(chances.array[:, 1]).with_names(chances.axis_labels(0))
    return call("drop", chances)


@builtin("print.multinom(x, ...)")
def print_multinom(x: List, dots: Dots) -> Invisible:
    """Show the call, the coefficients and the fit."""
    write_lines([*_call_lines(x), "", "Coefficients:"])
    call("print", coef(x), dots)
    write_lines(_fit_lines(x))
    return Invisible(x)


@builtin(
    'summary.multinom(object, correlation = FALSE, digits = getOption("digits"),'
    " Wald.ratios = FALSE, ...)"
)
def summary(object_: List, correlation: bool, digits: int, wald_ratios: bool) -> List:
    """The coefficients and their standard errors. Divide the one by the other for z values."""
    _, errors, ratios, _ = tests_of(object_).array.T
    parts: dict[str, object] = {
        "is.binomial": _is_binary(object_),
        "digits": digits,
        "coefficients": coef(object_),
        "standard.errors": _like_coefficients(object_, errors),
    }
    if wald_ratios:
        parts["Wald.ratios"] = _like_coefficients(object_, ratios)
    if correlation:
        parts["correlation"] = call("cov2cor", vcov(object_))
    return object_.updated(parts).with_class("summary.multinom")


_SECTIONS = (
    ("coefficients", "Coefficients:", "Values"),
    ("standard.errors", "Std. Errors:", "Std. Err."),
    ("Wald.ratios", "Value/SE (Wald statistics):", "Value/SE"),
)


@builtin("print.summary.multinom(x, digits = x$digits, ...)")
def print_summary(x: List, digits: int) -> Invisible:
    """Show the summary of a multinomial logit."""
    sections = [section for section in _SECTIONS if x.get(section[0])]
    tables = {title: x.field(name, Double) for name, title, _ in sections}
    if _is_binary(x):
        numbers = np.column_stack([table.data for table in tables.values()])
        headings = [heading for *_, heading in sections]
        tables = {"Coefficients:": Double.from_array(numbers, columns_of(x), headings)}
    lines = _call_lines(x)
    for title, table in tables.items():
        lines += ["", title, *value_lines(table, Style(digits))]
    write_lines([*lines, *_fit_lines(x), *_correlation_lines(x, digits)])
    return Invisible(x)


def _call_lines(model: List) -> list[str]:
    return ["Call:", *deparse(model.get("call") or NULL)]


def _fit_lines(model: List) -> list[str]:
    deviance, aic = (format_number(number(model.get(name))) for name in ("deviance", "AIC"))
    return ["", f"Residual Deviance: {deviance} ", f"AIC: {aic} "]


def _correlation_lines(summary: List, digits: int) -> list[str]:
    matrix = summary.get("correlation")
    if not isinstance(matrix, Double) or len(matrix) < 2:
        return []
    names = (matrix.axis_labels(0) or Character([])).tolist()
    below = np.tri(len(names), k=-1, dtype=bool)
    texts = np.full(below.shape, "", object)
    texts[below] = format_numbers(matrix.array[below], digits)
    table = Character.from_array(texts[1:, :-1], names[1:], names[:-1])
    return ["", "Correlation of Coefficients:", *value_lines(table, Style(quote=False))]


@builtin(
    "tidy.multinom(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...)",
    package="broom",
)
def tidy(x: List, conf_int: bool, conf_level: float, exponentiate: bool) -> List:
    """A row for each class and coefficient. `exponentiate` gives relative risk ratios."""
    columns = wald_columns(tests_of(x), conf_level if conf_int else None)
    if exponentiate:
        for name in columns.keys() & {"estimate", "conf.low", "conf.high"}:
            columns[name] = Double(np.exp(columns[name].data))
    levels = Character([level for level in classes_of(x)[1:] for _ in columns_of(x)])
    return broom_table({"y.level": levels, **columns})


@builtin("glance.multinom(x, ...)", package="broom")
def glance(x: List) -> List:
    """The fit in one row."""
    figures = {name: x.field(name, Double) for name in ("edf", "deviance", "AIC")}
    return broom_table({**figures, "nobs": call("NROW", x.field("residuals", Double))})
