"""Drawing pROC's curves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Invisible,
    LazyDots,
    List,
    Logical,
    Look,
    RError,
    Value,
    as_list,
    builtin,
    call,
    current_panel,
    draw_line,
    draw_points,
    draw_text,
    new_panel,
)
from rlike_evaluation.line_plots import ggplot_labelled
from rlike_evaluation.roc import Curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "pROC"


@builtin(
    "plot.roc(x, ..., add = FALSE, legacy.axes = FALSE, print.auc = FALSE, print.thres = FALSE)"
)
def plot_roc(
    x: Value, add: bool, legacy_axes: bool, print_auc: bool, print_thres: Value, dots: LazyDots
) -> Invisible:
    """Draw a ROC curve. `add = TRUE` lays it over another, and `print.auc = TRUE` gives its area.

    `legacy.axes = TRUE` labels the x axis with 1 - specificity. `print.thres = "best"` marks a
    cutoff.

    Example:
        plot(roc(titanic$survived, titanic$fare), print.auc = TRUE)
    """
    roc = x if x.inherits("roc") else call("roc", x, dots)
    scale, look = Curve.of(roc).scale, Look.of(dots.force()).otherwise(lwd=2)
    axes = current_panel() if add else _square(look, scale, legacy_axes)
    draw_line(axes, *_points(as_list(roc)), look)
    ink = Look().otherwise(col=look.get("col"))
    if print_auc:
        area = as_list(roc).field("auc", Double).data[0]
        below = sum(text.get_text().startswith("AUC") for text in axes.texts)
        height = look.number("print.auc.y", scale * (0.4 - 0.07 * below))
        label = f"AUC: {area:.1f}%" if scale > 1 else f"AUC: {area:.3f}"
        left = look.number("print.auc.x", 0.4 * scale)
        draw_text(axes, [left], [height], [label], ink.but(pos=4))
    if not isinstance(print_thres, Logical) or print_thres.is_true().any():
        which = Character(["best"]) if isinstance(print_thres, Logical) else print_thres
        cutoffs, across, up = (c.data for c in as_list(call("coords", roc, which)).tolist())
        labels = [
            f"{t:.3f} ({a:.3f}, {b:.3f})" for t, a, b in zip(cutoffs, across, up, strict=True)
        ]
        draw_points(axes, across, up, ink.but(pch=19))
        draw_text(axes, across - 0.02 * scale, up - 0.03 * scale, labels, ink.but(adj=0, cex=0.85))
    return Invisible(roc)


def _square(look: Look, scale: int, legacy: bool) -> Axes:
    unit, ends = " (%)" * (scale > 1), [0.0, scale]
    across = f"{scale} - Specificity" if legacy else "Specificity"
    titles = {"xlab": across + unit, "ylab": "Sensitivity" + unit}
    axes = new_panel(look, ends, ends, xlim=Double(ends[::-1]), **titles)
    axes.set_aspect("equal", adjustable="box")
    if legacy:
        axes.xaxis.set_major_formatter(lambda value, _: f"{abs(scale - value):.{int(scale == 1)}f}")
    draw_line(axes, ends[::-1], ends, Look().otherwise(col="darkgrey"))
    return axes


def _points(roc: List) -> tuple[Array, Array]:
    return roc.field("specificities", Double).data, roc.field("sensitivities", Double).data


@builtin("lines.roc(x, ...)")
def lines_roc(x: List, dots: Dots) -> Invisible:
    """Add a ROC curve to the plot of another."""
    draw_line(current_panel(), *_points(x), Look.of(dots).otherwise(lwd=2))
    return Invisible(x)


@builtin("ggroc(data, legacy.axes = FALSE, aes = NULL, ...)", ignore=["aes"])
def ggroc(data: List, legacy_axes: bool) -> Value:
    """A ROC curve, or a named list of them, as a ggplot.

    Example:
        ggroc(roc(survived ~ age + pclass, titanic, quiet = TRUE))
    """
    curves = [("", data)] if data.inherits("roc") else data.items()
    if not curves:
        raise RError("there are no ROC curves to draw")
    lines = {}
    for position, (name, roc) in enumerate(curves, start=1):
        scale, (across, up) = Curve.of(roc).scale, _points(as_list(roc))
        lines[name or str(position)] = scale - across if legacy_axes else across, up
    if legacy_axes:
        return ggplot_labelled(lines, "1-specificity", "sensitivity")
    reversal = call(call("::", "ggplot2", "scale_x_reverse"))
    return call("+", ggplot_labelled(lines, "specificity", "sensitivity"), reversal)
