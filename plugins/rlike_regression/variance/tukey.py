"""Tukey's comparisons of each pair of group means."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Double,
    Invisible,
    List,
    Style,
    Unsupported,
    as_double,
    builtin,
    call,
    deparse_line,
    format_number,
    generic,
    number,
    value_lines,
    write_lines,
)
from rlike_regression.model import Regression
from rlike_regression.variance.means import cell_means, factor_terms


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
