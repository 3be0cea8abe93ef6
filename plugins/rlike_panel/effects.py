"""The effects themselves: each individual's own intercept, fixed or random."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Invisible,
    List,
    RError,
    Style,
    Value,
    as_double,
    box,
    builtin,
    number,
    value_lines,
    wald_table,
    write_lines,
)
from rlike_panel.panels import Dimension, Grouping
from rlike_panel.problem import Problem, as_model, coefficient_names
from rlike_panel.summaries import DIGITS, covariance_of, deviance, table_lines

Contrast = Literal["level", "dfirst", "dmean"]


def _dimension(problem: Problem, asked: str | None) -> Dimension:
    wanted = asked or ("time" if problem.effect == "time" else "individual")
    if wanted not in ("individual", "time") or problem.effect not in (wanted, "twoways"):
        raise RError("wrong effect", hint=f'The model was fitted with effect = "{problem.effect}".')
    return "time" if wanted == "time" else "individual"


def fixed_effects(problem: Problem, coefficients: Double, dimension: Dimension) -> Array:
    """With two-way effects, each kind is measured where the other is at its first level."""
    left = problem.net_of(coefficients)
    if problem.effect != "twoways":
        return problem.panel.along(dimension).means(left)[:, 0]
    individual, time = (effects[:, 0] for effects in problem.panel.two_way_effects(left))
    return np.asarray(time + individual[0] if dimension == "time" else individual + time[0])


@builtin('fixef(object, effect = NULL, type = c("level", "dfirst", "dmean"), vcov = NULL, ...)')
def fixef(object_: Value, effect: str | None, type_: Contrast, vcov: Value | None) -> Double:
    """The intercept of each individual, or of each period, in a within model.

    `type = "dfirst"` measures them from the first one, and "dmean" from their mean.

    Example:
        fixed <- plm(inv ~ value + capital, Grunfeld, model = "within")
        summary(fixef(fixed))
    """
    model = as_model(object_)
    problem = Problem.of_model(model)
    if problem.estimator != "within":
        raise RError("fixef is relevant only for within models")
    dimension = _dimension(problem, effect)
    grouping = problem.panel.along(dimension)
    values = fixed_effects(problem, model.field("coefficients", Double), dimension)
    labels = grouping.labels
    if type_ == "dfirst":
        values, labels = values[1:] - values[0], Character(labels.data[1:])
    elif type_ == "dmean":
        values = values - np.average(values, weights=grouping.sizes)
    result = Double(values).with_names(labels)
    if problem.effect != "twoways":
        errors = _errors(model, problem, grouping, type_, covariance_of(model, vcov).array)
        result = result.with_attr("se", Double(errors).with_names(labels))
    result = result.with_class("fixef", "numeric").with_attr("type", box(type_))
    return result.with_attr("df.residual", model.get("df.residual"))


def _errors(
    model: List, problem: Problem, grouping: Grouping, contrast: Contrast, covariance: Array
) -> Array:
    means = grouping.means(problem.predictors(coefficient_names(model)))
    with np.errstate(all="ignore"):
        noise = deviance(model) / (number(model.get("df.residual")) * grouping.sizes)
    if contrast == "dfirst":
        means, noise = means[1:] - means[0], noise[1:] + noise[0]
    return np.asarray(np.sqrt(noise + ((means @ covariance) * means).sum(axis=1)))


@builtin(f"print.fixef(x, {DIGITS}, ...)")
def print_fixef(x: Double, digits: int, width: int) -> Invisible:
    """Show the fixed effects."""
    write_lines(value_lines(x.with_attrs(x.keeping("names")), Style(digits, width=width)))
    return Invisible(x)


@builtin("summary.fixef(object, ...)")
def summary_fixef(object_: Double) -> Double:
    """The fixed effects with their standard errors."""
    names, errors = object_.names or [], object_.attr("se")
    if errors is None:
        return Double.from_array(object_.data[:, None], names, ["Estimate"])
    df = number(object_.attr("df.residual"))
    table = wald_table(names, object_.data, as_double(errors).data ** 2, df)
    return table.with_class("summary.fixef", "matrix", "array")


@builtin(f"print.summary.fixef(x, {DIGITS}, ...)", ignore=["width"])
def print_summary_fixef(x: Double, digits: int) -> Invisible:
    """Show the tests of the fixed effects."""
    write_lines(table_lines(x, digits))
    return Invisible(x)


@builtin("within_intercept(object, vcov = NULL, ...)")
def within_intercept(object_: Value) -> Double:
    """The mean of a within model's fixed effects, which other programs report as its intercept.

    Example:
        within_intercept(plm(inv ~ value + capital, Grunfeld, model = "within"))
    """
    model = as_model(object_)
    problem, coefficients = Problem.of_model(model), model.field("coefficients", Double)
    if problem.estimator != "within":
        raise RError("input 'object' needs to be a \"within\" model estimated by plm()")
    everyone = Grouping(
        np.zeros(problem.panel.size, int), np.array([problem.panel.size]), Character([""])
    )
    error = _errors(model, problem, everyone, "level", covariance_of(model, None).array)
    intercept = Double.named({"(overall_intercept)": problem.net_of(coefficients).mean()})
    return intercept.with_attr("se", Double(error))


@builtin("ranef(object, effect = NULL, ...)")
def ranef(object_: Value, effect: str | None) -> Double:
    """The predicted effect of each individual in a random-effects model: its mean error, shrunk."""
    model = as_model(object_)
    problem = Problem.of_model(model)
    if problem.components is None:
        raise RError("only applicable to random effect models")
    dimension = _dimension(problem, effect)
    grouping = problem.panel.along(dimension)
    theta = problem.components.thetas(problem.panel, problem.effect)[-(dimension == "time")]
    means = grouping.means(problem.net_of(model.field("coefficients", Double)))[:, 0]
    return Double((1 - (1 - theta) ** 2) * means).with_names(grouping.labels)
