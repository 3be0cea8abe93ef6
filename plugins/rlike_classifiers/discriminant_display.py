"""Printing and plotting a discriminant analysis."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Atomic,
    Call,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    RError,
    as_character,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    deparse,
    draw_text,
    figure,
    levels_of,
    new_panel,
    print_under,
    unfactor,
    write_lines,
)
from rlike_classifiers.cases import kept_frame

R_PACKAGE = "MASS"


@builtin("print.lda(x, ...)", "print.qda(x, ...)")
def print_discriminant(x: List, dots: Dots) -> Invisible:
    """Show the priors, the class means and any linear discriminants."""
    code = x.field("call", Call)
    write_lines(["Call:", *deparse(Call(code.function, code.args, [None, *code.names[1:]]))])
    print_under("\nPrior probabilities of groups:\n", x.get("prior"), dots)
    print_under("\nGroup means:\n", x.get("means"), dots)
    if x.inherits("lda"):
        print_under("\nCoefficients of linear discriminants:\n", x.get("scaling"), dots)
        if len(trace := trace_shares(x)) > 1:
            print_under("\nProportion of trace:\n", call("round", trace, 4), dots)
    return Invisible(x)


def trace_shares(model: List) -> Double:
    """Each discriminant's share of the variance between the classes."""
    squares = model.field("svd", Double).data ** 2
    return Double(squares / squares.sum()).with_names(model.field("scaling", Double).axis_labels(1))


@builtin("plot.lda(x, ..., dimen, abbrev = FALSE)")
def plot_lda(x: List, dimen: int | None, abbrev: bool, dots: Dots) -> None:
    """The training rows on the first two discriminants, or a histogram for each class on one."""
    scores = as_list(call("predict", x)).field("x", Double).array[:, :dimen]
    y = as_factor(kept_frame(x).response)
    if scores.shape[1] < 2:
        ldahist(Double(scores.ravel()), y, 25, dots)
        return
    labels = as_character(call("abbreviate", unfactor(y), 1) if abbrev else unfactor(y))
    look = Look.of(dots).otherwise(cex=0.7, col=Integer(y.data + 1))
    margin = 0.06 * np.ptp(scores[:, 0])  # for the labels at either end
    across = [scores[:, 0].min() - margin, scores[:, 0].max() + margin]
    axes = new_panel(look, across, scores[:, 1], xlab="LD1", ylab="LD2")
    draw_text(axes, scores[:, 0], scores[:, 1], labels.tolist(), look)


@builtin("ldahist(data, g, nbins = 25, ...)")
def ldahist(data: Double, g: Atomic, nbins: int, dots: Dots) -> None:
    """A histogram of `data` for each group in `g`, stacked on one scale.

    Example:
        fit <- lda(Ownership ~ ., data = RidingMowers)
        ldahist(predict(fit)$x[, 1], RidingMowers$Ownership)
    """
    groups, known = as_factor(g), np.isfinite(data.data)
    if len(groups) != len(data) or nbins < 1:
        raise RError("'data' and 'g' must have the same length, and 'nbins' must be positive")
    present = np.unique(codes_of(groups)[known & ~groups.is_na()])
    if len(present) == 0:
        raise RError("there are no finite values to plot")
    breaks = np.histogram_bin_edges(data.data[known], nbins)
    colour = Look.of(dots).otherwise(col=Character(["lightblue"])).colour()
    with figure(7, max(7, 1.6 * len(present))) as page:
        page.set_layout_engine("constrained")
        panels = page.subplots(len(present), 1, sharex=True, sharey=True, squeeze=False)[:, 0]
        for axes, code in zip(panels, present, strict=True):
            values = data.data[known & (codes_of(groups) == code)]
            axes.hist(values, breaks, density=True, color=colour, edgecolor="black", linewidth=0.6)
            axes.set_xlabel(f"group {levels_of(groups)[code]}")
            axes.tick_params(labelbottom=True)
