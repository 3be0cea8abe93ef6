"""`aov`, which is `lm` presented as an analysis of variance."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Context,
    Invisible,
    List,
    Promise,
    Unsupported,
    Value,
    align,
    anova_lines,
    anova_table,
    as_list,
    builtin,
    call,
    call_lines,
    dropped_rows_text,
    format_number,
    format_numbers,
    grid_lines,
    is_call_to,
    model_frame,
    option,
    terms_of,
    write_lines,
    zap_small,
)
from rlike_regression.linear import fit_linear
from rlike_regression.model import Regression
from rlike_regression.variance.anova import sources_of


@builtin(
    "aov(formula, data = NULL, projections = FALSE, qr = TRUE, contrasts = NULL, ...,"
    " subset, weights, na.action, offset)",
    ignore=["qr"],
)
def aov(
    formula: Value,
    data: Value | None,
    contrasts: List | None,
    subset: Promise | None,
    weights: Promise | None,
    na_action: Value | None,
    offset: Promise | None,
    context: Context,
) -> List:
    """Analysis of variance: do the groups' means differ? `summary` gives the F tests.

    Example:
    fit <- aov(Price ~ Fuel_Type, data = ToyotaCorolla)
    summary(fit)
    TukeyHSD(fit)
    """
    if any(is_call_to(variable, "Error") for variable in terms_of(formula, data).variables):
        raise Unsupported("rlike cannot fit an aov with Error() strata")
    frame = model_frame(
        formula, data, subset=subset, weights=weights, offset=offset, na_action=na_action
    )
    return fit_linear(frame, context.matched_call(), contrasts).with_class("aov", "lm")


@builtin("coef.aov(object, complete = FALSE, ...)")
def coef_aov(object_: List, complete: bool) -> Value:
    """The coefficients that could be estimated."""
    return call("coef.default", object_, complete=complete)


@builtin('print.aov(x, digits = getOption("digits"), ...)', ignore=["digits"])
def print_aov(x: List) -> Invisible:
    """Show each term's sum of squares."""
    model = Regression(x)
    labels, df, squares = sources_of(model)
    shown = slice(None if model.df_residual else -1)
    sums = format_numbers(zap_small(squares[shown], option("digits", 7)))
    columns = [[total, str(count)] for total, count in zip(sums, df.tolist(), strict=False)]
    lines = ["Call:", "   " + "\n".join(call_lines(x)), "", "Terms:"]
    lines += [*grid_lines(columns, ["Sum of Squares", "Deg. of Freedom"], labels[shown]), ""]
    if model.df_residual:
        lines.append(f"Residual standard error: {format_number(math.sqrt(model.dispersion))}")
    if len(labels) > 1:
        lines += _estimability_lines(model)
    write_lines([*lines, *filter(None, [dropped_rows_text(model.na_action)])])
    return Invisible(x)


def _estimability_lines(model: Regression) -> list[str]:
    count, triangle = len(model.names), np.abs(model.solution.triangle)
    lost = [f"{count - model.rank} out of {count} effects not estimable"] * (model.rank < count)
    balanced = np.triu(triangle, 1).sum() <= 1.5e-8 * triangle.trace()
    return [*lost, f"Estimated effects {'are balanced' if balanced else 'may be unbalanced'}"]


@builtin(
    "summary.aov(object, intercept = FALSE, split, expand.split = TRUE, keep.zero.df = TRUE, ...)"
)
def summary_aov(object_: List, intercept: bool) -> List:
    """The analysis of variance, as a list of one table."""
    model = Regression(object_)
    sources = sources_of(model, intercept)
    columns = sources.columns()
    labels = align(sources.labels, width=len(INTERCEPT) * model.encoding.terms.intercept)
    if not model.df_residual:
        columns, labels = {name: columns[name][:-1] for name in list(columns)[:3]}, labels[:-1]
    summary = List([anova_table(columns, labels)]).with_class("summary.aov", "listof")
    return summary.with_attr("na.action", model.na_action)


@builtin(
    'print.summary.aov(x, digits = max(3L, getOption("digits") - 3L), symbolic.cor = FALSE,'
    ' signif.stars = getOption("show.signif.stars"), ...)'
)
def print_summary_aov(x: List, digits: int, signif_stars: bool) -> Invisible:
    """Show an analysis of variance."""
    lines = anova_lines(as_list(x.item(0)), digits, stars=signif_stars)
    write_lines([*lines, *filter(None, [dropped_rows_text(x.attr("na.action"))])])
    return Invisible(x)
