"""rpart's own plots: `plot` and `text` on a tree, `plotcp` and `rsq.rpart`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Dots,
    Double,
    Invisible,
    List,
    Look,
    RError,
    Value,
    builtin,
    current,
    current_panel,
    format_number,
    name_ticks,
    new_panel,
    warn,
)
from rlike_trees.cart.labels import level_length, node_labels
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node
from rlike_trees.cart.printing import cp_table_of, printcp
from rlike_trees.plots.layout import LINE, Canvas, canvas, spread, text_width

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "rpart"

_GAP, _LEAST_BRANCH, _FULL_DROP, _MOST_TICKS = 0.12, 0.62, 3.0, 12


class Drawn:
    """The tree that `plot` last drew in this session, for `text` to label."""

    def __init__(self) -> None:
        self.page: Canvas | None = None
        self.places: dict[int, tuple[float, float]] = {}


def _estimate(tree: Tree, node: Node, digits: int, counted: bool) -> str:
    if tree.classes:
        counts = "/".join(f"{tally:.7g}" for tally in node.tallies)
        return tree.classes[int(node.value)] + f"\n{counts}" * counted
    return format_number(node.value, digits) + f"\nn={node.count}" * counted


@builtin(
    "plot.rpart(x, uniform = FALSE, branch = 1, compress = FALSE, nspace, margin = 0,"
    " minbranch = 0.3, ...)",
    ignore=("compress", "nspace", "margin", "minbranch"),
)
def plot_rpart(x: Value, uniform: bool, branch: float, dots: Dots) -> Invisible:
    """Draw a tree's branches, longer where a split gains more. Then label them with `text`.

    Example:
        tree <- rpart(mpg ~ wt + hp, mtcars, minsplit = 8)
        plot(tree, uniform = TRUE)
        text(tree, use.n = TRUE)
    """
    tree = tree_of(x)
    if not tree.root.children:
        raise RError("fit is not a tree, just a root", hint="Lower cp or minsplit to get a split.")
    labels, deepest = node_labels(tree, 7, 0), max(node.depth for node in tree.nodes)

    def widths(node: Node) -> list[float]:
        # Room is left for the longest labels that `text` might add.
        texts = _estimate(tree, node, 4, True), labels.get(2 * node.number, "")
        # Where branches differ in length, a leaf may be level with nodes of any depth.
        rows = 1 if uniform or node.children else deepest - node.depth + 1
        return [max(map(text_width, texts)) + _GAP] * rows

    across, width = spread(tree.root, widths)
    down, least = {1: LINE}, max(_LEAST_BRANCH, _FULL_DROP / deepest * uniform)
    for node in tree.nodes:
        gain = (node.risk - sum(child.risk for child in node.children)) / tree.root.risk
        for child in node.children:
            down[child.number] = down[node.number] + max(least, 0 if uniform else _FULL_DROP * gain)
    drawn = current().state(Drawn)
    with canvas(width, max(down.values()) + 2 * LINE, Look.of(dots)) as drawn.page:
        for node in tree.nodes:
            for child in node.children:
                x0, x1, y = across[node.number], across[child.number], down[node.number]
                xs, ys = [x0, x0 + (x1 - x0) * branch, x1], [y, y, down[child.number]]
                drawn.page.axes.plot(xs, ys, color="#555555", linewidth=0.9)
    drawn.places = {node.number: (across[node.number], down[node.number]) for node in tree.nodes}
    return Invisible(List.of(map(Double, np.array(list(drawn.places.values())).T), ["x", "y"]))


@builtin(
    "text.rpart(x, splits = TRUE, label, FUN = text, all = FALSE, pretty = NULL,"
    ' digits = getOption("digits") - 3L, use.n = FALSE, fancy = FALSE, fwidth = 0.8,'
    " fheight = 0.8, bg, minlength = 0L, ...)",
    ignore=("label", "fancy", "fwidth", "fheight", "bg"),
)
def text_rpart(
    x: Value,
    splits: bool,
    all_: bool,
    pretty: Value | None,
    digits: int,
    use_n: bool,
    minlength: int,
    dots: Dots,
) -> None:
    """Label the tree that `plot` drew. A row goes left where a split's condition holds.

    use.n = TRUE adds the counts, and all = TRUE labels the inner nodes too.
    """
    tree, drawn, look = tree_of(x), current().state(Drawn), Look.of(dots)
    page, panel = drawn.page, current_panel()
    if (
        page is None
        or page.axes is not panel
        or set(drawn.places) != {n.number for n in tree.nodes}
    ):
        raise RError(
            "no information available on parameters from previous call to plot()",
            hint="Call plot() on this tree first.",
        )
    labels = node_labels(tree, max(digits, 7), level_length(minlength, pretty))
    size, colour = min(look.number("cex", 1), 1), look.colour()
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    for node in tree.nodes:
        at, y = drawn.places[node.number]
        if splits and node.children:
            page.write(
                at, y - 0.04, labels[2 * node.number], size, va="bottom", color=colour, bbox=backing
            )
        if all_ or not node.children:
            page.write(
                at, y + 0.04, _estimate(tree, node, digits, use_n), size, va="top", color=colour
            )


def _validated_table(model: List) -> Array:
    tree_of(model)
    table = cp_table_of(model).array
    if table.shape[1] < 5:
        hint = "Fit the tree again without xval = 0."
        raise RError("'cptable' does not contain cross-validation results", hint=hint)
    return table


def _error_bars(look: Look, x: Array, table: Array) -> Axes:
    error, margin = table[:, 3], table[:, 4]
    limits = [(error - margin).min() - 0.05, (error + margin).max() + 0.05]
    axes = new_panel(look, x, limits, ylab="X-val Relative Error")
    axes.errorbar(x, error, margin, fmt="o-", color="black", markerfacecolor="white", linewidth=0.9)
    return axes


@builtin(
    'plotcp(x, minline = TRUE, lty = 3, col = 1, upper = c("size", "splits", "none"), ...)',
    ignore=("lty", "col"),
)
def plotcp(x: List, minline: bool, upper: Literal["size", "splits", "none"], dots: Dots) -> None:
    """Plot the cross-validated error against cp.

    The dotted line is one standard error above the least error. The leftmost tree under it is a
    good choice.

    Example:
        plotcp(rpart(survived ~ gender + age + pclass, titanic, method = "class", cp = 0.001))
    """
    table, look = _validated_table(x), Look.of(dots).otherwise(xlab="cp")
    at, prices = np.arange(1, len(table) + 1), np.maximum(table[:, 0], 0)
    axes = _error_bars(look, at, table)
    typical = ["Inf", *(f"{price:.2g}" for price in np.sqrt(prices[:-1] * prices[1:]))]
    step = -(-len(at) // _MOST_TICKS)
    name_ticks(axes, "x", at[::step], typical[::step], look)
    if upper != "none":
        top, sizes = axes.secondary_xaxis("top"), table[::step, 1] + (upper == "size")
        top.set_ticks(at[::step], [f"{size:.0f}" for size in sizes])
        top.set_xlabel("size of tree" if upper == "size" else "number of splits")
    if minline:
        axes.axhline(table[table[:, 3].argmin(), 3:].sum(), color="black", linestyle=":")


@builtin("rsq.rpart(x)")
def rsq_rpart(x: List) -> None:
    """Print the cp table, and plot R-squared and the cross-validated error by number of splits.

    Example:
        rsq.rpart(rpart(mpg ~ wt + hp, mtcars))
    """
    table = _validated_table(x)
    printcp(x, 5)
    if tree_of(x).classes:
        warn("may not be applicable for this method")
    look, splits = Look().otherwise(xlab="Number of Splits"), table[:, 1]
    axes = new_panel(look, splits, [min(0, 1 - table[:, 3].max()), 1], ylab="R-square")
    for column, style, label in ((2, "o-", "Apparent"), (3, "o--", "X Relative")):
        axes.plot(
            splits, 1 - table[:, column], style, color="black", markerfacecolor="white", label=label
        )
    axes.legend()
    _error_bars(look, splits, table)
