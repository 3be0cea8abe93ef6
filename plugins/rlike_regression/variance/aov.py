"""`aov`, which is `lm` presented as an analysis of variance, and Tukey's comparisons."""

from __future__ import annotations

import math
from itertools import combinations, product

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NA_REAL,
    NULL,
    Array,
    Call,
    Context,
    Double,
    Invisible,
    List,
    ModelFrame,
    Promise,
    RError,
    Style,
    Unsupported,
    Value,
    align,
    anova_lines,
    anova_table,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    call_lines,
    cell_codes,
    deparse_line,
    dropped_rows_text,
    format_number,
    format_numbers,
    generic,
    grid_lines,
    levels_of,
    model_frame,
    number,
    option,
    terms_of,
    training_frame,
    value_lines,
    warn,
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
    if isinstance(formula, List) and formula.inherits("lm") and data is None:
        return _as_aov(training_frame(formula), context.matched_call(), contrasts)
    if any(isinstance(v, Call) and v.name == "Error" for v in terms_of(formula, data).variables):
        raise Unsupported("rlike cannot fit an aov with Error() strata")
    frame = model_frame(
        formula, data, subset=subset, weights=weights, offset=offset, na_action=na_action
    )
    return _as_aov(frame, context.matched_call(), contrasts)


def _as_aov(frame: ModelFrame, fitted_by: Call, contrasts: List | None) -> List:
    return fit_linear(frame, fitted_by, contrasts).with_class("aov", "lm")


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


@generic("TukeyHSD(x, which, ordered = FALSE, conf.level = 0.95, ...)")
def tukey() -> None:
    """The difference between each pair of group means, with intervals that hold all at once."""


@builtin("TukeyHSD.aov(x, which, ordered = FALSE, conf.level = 0.95, ...)")
def tukey_aov(x: List, which: list[str] | None, ordered: bool, conf_level: float) -> List:
    """Tukey's honest significant differences, for each factor or those named in `which`."""
    model = Regression(x)
    if model.numbers("weights") is not None:
        raise Unsupported("rlike cannot compare the means of a weighted aov")
    labels = model.encoding.terms.labels
    tables = {
        labels[position]: _pairs(model, *cell_means(model, position), ordered, conf_level)
        for position in factor_terms(model, which)
    }
    result = List.named(tables).with_class("TukeyHSD", "multicomp")
    settings = {"orig.call": x.get("call"), "conf.level": conf_level, "ordered": ordered}
    return result.with_attrs({**result.attrs, **dict(List.named(settings).items())})


def factor_terms(model: Regression, which: list[str] | None) -> list[int]:
    terms, factors = model.encoding.terms, model.encoding.xlevels
    numeric = [name for name in model.frame.predictors if name not in factors]
    names, labels = terms.names, terms.labels
    usable = [i for i, term in enumerate(terms.terms) if all(names[v] in factors for v in term)]
    for name in numeric:
        warn(f"non-factors ignored: {name}")
    if not usable:
        hint = f"Write factor({numeric[0]}), so that its values are groups." if numeric else None
        raise RError("no factors in the fitted model", hint=hint)
    if which is None:
        if len(usable) < len(labels):
            warn("'which' specified some non-factors which will be dropped")
        return usable
    chosen = [labels.index(label) for label in which if label in labels]
    if not set(chosen) & set(usable):
        hint = f"The factors are {', '.join(labels[i] for i in usable)}."
        raise RError("'which' specified no factors", hint=hint)
    return [position for position in chosen if position in usable]


def cells_of(model: Regression, position: int) -> tuple[Array, list[str]]:
    """Each row's combination of the levels of a term's factors, and the combinations' names."""
    terms = model.encoding.terms
    factors = [as_factor(model.frame.columns[terms.names[v]]) for v in terms.terms[position]]
    levels = [levels_of(factor) for factor in factors]
    names = [":".join(reversed(cell)) for cell in product(*reversed(levels))]
    return cell_codes(factors), names


def cell_means(
    model: Regression, position: int, with_margins: bool = True
) -> tuple[list[str], Array, Array]:
    """The names, means and sizes of a term's cells. The means allow for the terms before it."""
    terms, solution = model.encoding.terms, model.solution
    owners = np.array(model.design.assign)[solution.kept]
    own = set(terms.terms[position])
    parts = [number for number, term in enumerate(terms.terms, start=1) if own.issuperset(term)]
    parts = parts if with_margins else [position + 1]
    effects = model.whitened(model.design.x) @ (solution.effects * np.isin(owners, parts))
    codes, names = cells_of(model, position)
    sizes = np.bincount(codes, minlength=len(names))
    means = np.bincount(codes, effects, len(names)) / sizes.clip(1)
    return names, np.where(sizes, means, NA_REAL), sizes


def _pairs(
    model: Regression, names: list[str], means: Array, sizes: Array, ordered: bool, level: float
) -> Double:
    order = np.argsort(means, kind="stable") if ordered else np.arange(len(means))
    first, second = np.array(list(combinations(order, 2))).T
    gaps, shares = means[second] - means[first], 1 / sizes.clip(1)
    gaps[np.abs(gaps) < 1e-13 * np.nanmax(np.abs(means))] = 0  # equal means, but for rounding
    errors = np.sqrt(model.dispersion / 2 * (shares[first] + shares[second]))
    margins = errors * number(call("qtukey", level, len(means), model.df_residual))
    ranges = Double(np.abs(gaps) / errors)
    p_values = as_double(call("ptukey", ranges, len(means), model.df_residual, lower_tail=False))
    table = np.column_stack([gaps, gaps - margins, gaps + margins, p_values.data])
    labels = [f"{names[j]}-{names[i]}" for i, j in zip(first, second, strict=True)]
    return Double.from_array(table, labels, ["diff", "lwr", "upr", "p adj"])


@builtin('print.TukeyHSD(x, digits = getOption("digits"), ...)')
def print_tukey(x: List, digits: int) -> Invisible:
    """Show Tukey's comparisons."""
    level = format_number(100 * number(x.attr("conf.level")), 2)
    lines = ["  Tukey multiple comparisons of means", f"    {level}% family-wise confidence level"]
    if number(x.attr("ordered")):
        lines.append("    factor levels have been ordered")
    lines += ["", "Fit: " + deparse_line(x.attr("orig.call") or NULL), ""]
    tables = []
    for table in map(as_double, x.tolist()):
        rounded = np.column_stack([table.array[:, :-1], table.array[:, -1].round(digits)])
        tables.append(Double(rounded.ravel(order="F"), table.attrs))
    write_lines([*lines, *value_lines(List(tables).with_names(x.names), Style(digits=digits))])
    return Invisible(x)
