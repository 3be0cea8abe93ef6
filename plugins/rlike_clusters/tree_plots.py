"""Dendrograms and banners. The leaves stand at 1, 2, 3 and so on, as in R."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.plugin.api import (
    LETTER_WIDTH,
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Look,
    RError,
    Value,
    as_character,
    builtin,
    current_panel,
    draw_rectangles,
    draw_segments,
    draw_text,
    name_ticks,
    new_panel,
    panel_points,
    unfactor,
)
from rlike_clusters.dendrogram import height_of, leaves_of, tree_of
from rlike_clusters.inputs import by_first_appearance, numbers
from rlike_clusters.labelling import SHARE_INSIDE
from rlike_clusters.printing import call_text
from rlike_clusters.tree import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SMALLEST_TEXT, _LONGEST_LABEL = 4.5, 30


def draw_tree(
    tree: Tree, feet: Array, look: Look, *, horizontal: bool = False, slanted: bool = False
) -> Axes:
    """`feet` is the height at which each observation's leaf ends."""
    low, high = min(feet.min(), tree.heights.min()), tree.heights.max()
    direction, sides = ("x", "y") if horizontal else ("y", "x")
    hidden = {f"{sides}axt": "n", "bty": "n"}
    across, up = (0.5, tree.size + 0.5), (low, high)
    axes = new_panel(look.otherwise(**hidden), *((up, across) if horizontal else (across, up)))
    x0, y0, x1, y1 = _branches(tree, feet, slanted).T
    ends = (y0, x0, y1, x1) if horizontal else (x0, y0, x1, y1)
    draw_segments(axes, *ends, look.otherwise(lwd=0.8 if tree.size < 200 else 0.4))
    bottom, top = axes.get_xlim() if horizontal else axes.get_ylim()
    if tree.labels is not None:
        share = _label_leaves(axes, tree, feet, look, horizontal)
        bottom -= (top - bottom) * share / (1 - share) * (f"{direction}lim" not in look)
    axis = axes.xaxis if horizontal else axes.yaxis
    ticks = [t for t in axis.get_majorticklocs() if min(tree.heights.min(), 0) <= t <= top]
    axis.set_ticks([t for t in ticks if t >= bottom])
    axes.spines["bottom" if horizontal else "left"].set_bounds(max(bottom, 0), top)
    axes.set(**{f"{direction}lim": (top, bottom) if horizontal else (bottom, top)})
    return axes


def _branches(tree: Tree, feet: Array, slanted: bool) -> Array:
    """The two ends of each line."""
    places = (np.argsort(tree.order) + 1.0).tolist()
    forks: list[tuple[float, float]] = []
    lines = []
    for pair, height in zip(tree.merge.tolist(), tree.heights.tolist(), strict=True):
        left, right = (forks[n - 1] if n > 0 else (places[-n - 1], feet[-n - 1]) for n in pair)
        forks.append(((left[0] + right[0]) / 2, height))
        if slanted:
            lines += [(*left, *forks[-1]), (*right, *forks[-1])]
        else:
            lines += [(*left, left[0], height), (*right, right[0], height)]
            lines.append((left[0], height, right[0], height))
    return np.array(lines)


def _label_leaves(axes: Axes, tree: Tree, feet: Array, look: Look, horizontal: bool) -> float:
    """Shrink the labels, or else skip some, so none collide. Gives their share of the panel."""
    width, height = (SHARE_INSIDE * side for side in panel_points(axes))
    breadth, depth = (height, width) if horizontal else (width, height)
    room, names = breadth / tree.size, tree.leaf_names
    size = min(look.font_size(), max(0.95 * room, _SMALLEST_TEXT))
    places = np.arange(0, tree.size, math.ceil(0.9 * size / room))
    rows = tree.order[places]
    letters = min(_LONGEST_LABEL, max(int(0.45 * depth / (LETTER_WIDTH * size)), 3))
    texts = [_shortened(names[row] or "NA", letters) for row in rows]
    style = Look({}).but(cex=size / Look().font_size(), xpd=True)
    if horizontal:
        draw_text(axes, feet[rows], places + 1, [f" {t}" for t in texts], style.but(adj=0))
    else:
        draw_text(axes, places + 1, feet[rows], [f"{t} " for t in texts], style.but(adj=1, srt=90))
    return min(max(map(len, texts)) * LETTER_WIDTH * size / depth, 0.5)


def _shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters - 1]}…"


def hanging_feet(tree: Tree, hang: float) -> Array:
    """Each leaf hangs below its first join by this share of the tree, or to 0 if it is negative."""
    feet = np.zeros(tree.size)
    if hang >= 0:
        steps, sides = np.nonzero(tree.merge < 0)
        feet[-tree.merge[steps, sides] - 1] = tree.heights[steps] - hang * np.ptp(tree.heights)
    return feet


@builtin("plot.hclust(x, labels = NULL, hang = 0.1, check = TRUE, ...)", ignore=["check"])
def plot_hclust(x: Value, labels: Value | None, hang: float, dots: Dots) -> None:
    """Draw a dendrogram. Clusters that join low are alike.

    labels: a name for each row, or FALSE for none.
    hang: -1 lines the labels up along the bottom.
    """
    tree = Tree.of(x)
    names: Character | None = Character(tree.leaf_names)
    if isinstance(labels, Logical) and len(labels) == 1:
        names = names if labels.is_true()[0] else None
    elif labels is not None:
        names = as_character(unfactor(labels) if isinstance(labels, Integer) else labels)
        if len(names) != tree.size:
            hint = f"There are {len(names)} labels for {tree.size} rows."
            raise RError("invalid dendrogram input", hint=hint)
    method = as_character(x.get("method") or NULL).tolist() if isinstance(x, List) else []
    linkage = f"{method[0]} linkage" if method and method[0] else None
    look = Look.of(dots).otherwise(main="Cluster Dendrogram", xlab=linkage, ylab="Height")
    draw_tree(tree._replace(labels=names), hanging_feet(tree, hang), look)


@builtin(
    'plot.dendrogram(x, type = c("rectangle", "triangle"), horiz = FALSE,'
    ' leaflab = c("perpendicular", "textlike", "none"), ...)'
)
def plot_dendrogram(
    x: Value,
    type_: Literal["rectangle", "triangle"],
    horiz: bool,
    leaflab: Literal["perpendicular", "textlike", "none"],
    dots: Dots,
) -> None:
    """Draw a dendrogram, upright or with horiz = TRUE on its side."""
    tree, feet = tree_of(x), np.array([height_of(leaf) for leaf in leaves_of(x)])
    tree = tree._replace(labels=None) if leaflab == "none" else tree
    draw_tree(tree, feet, Look.of(dots), horizontal=horiz, slanted=type_ == "triangle")


@builtin(
    "rect.hclust(tree, k = NULL, which = NULL, x = NULL, h = NULL, border = 2, cluster = NULL)"
)
def rect_hclust(
    tree: Value,
    k: int | None,
    which: list[int] | None,
    x: list[float] | None,
    h: float | None,
    border: Value,
) -> Invisible:
    """Draw a box around each of k clusters, on a dendrogram that is already there.

    Example:
        hc <- hclust(dist(scale(USArrests)))
        plot(hc, hang = -1)
        rect.hclust(hc, k = 4, border = 2:5)
    """
    whole = Tree.of(tree)
    if (k is None) == (h is None):
        raise RError("specify exactly one of 'k' and 'h'")
    if which and x:
        raise RError("specify exactly one of 'which' and 'x'")
    k = k if h is None else max(whole.clusters_at(h), 2)
    if k is None or not 2 <= k < whole.size:
        raise RError(f"k must be between 2 and {whole.size - 1}")
    along = by_first_appearance(whole.cut([k])[whole.order, 0])
    if x:
        chosen = along[np.clip(np.ceil(x).astype(int), 1, whole.size) - 1]
    else:
        chosen = np.array(which or range(1, k + 1)) - 1
    if chosen.min() < 0 or chosen.max() >= k:
        raise RError(f"all elements of 'which' must be between 1 and {k}")
    draw_boxes(current_panel(), whole, along, chosen, Look().but(border=border))
    members = [np.sort(whole.order[along == cluster]) for cluster in chosen]
    labels = whole.labels
    return Invisible(
        List([Integer(m + 1).with_names(labels and Character(labels.data[m])) for m in members])
    )


def draw_boxes(axes: Axes, tree: Tree, along: Array, chosen: Array, look: Look) -> None:
    """`along` numbers the clusters from left to right, leaf by leaf."""
    edges, k = np.append(0, np.bincount(along).cumsum()), int(along.max()) + 1
    top = float(tree.heights[::-1][k - 2 : k].mean())
    left, right = edges[chosen] + 0.6, edges[chosen + 1] + 0.4
    draw_rectangles(axes, left, [axes.get_ylim()[0]], right, [top], look.but(lwd=1.5, xpd=True))


@builtin("pltree(x, labels = NULL, hang = 0.1, ...)", package="cluster")
def pltree(x: List, labels: Value | None, hang: float, dots: Dots) -> None:
    """Draw the dendrogram of agnes() or diana().

    Example:
        pltree(agnes(scale(USArrests), method = "ward"), cex = 0.6, hang = -1)
    """
    title = f"Dendrogram of {call_text(x.get('call'))}"
    plot_hclust(x, labels, hang, Look.of(dots).otherwise(main=title).dots())


@builtin("bannerplot(x, ...)", package="cluster")
def bannerplot(x: List, dots: Dots) -> None:
    """Draw a bar between each two neighbouring rows, over the heights at which they are joined.

    Example:
        bannerplot(agnes(scale(head(USArrests, 10))))
    """
    heights, tree = numbers(x, "height"), Tree.of(x)
    title = f"Banner of {call_text(x.get('call'))}"
    look = Look.of(dots).otherwise(main=title, xlab="Height", sub=_coefficient_text(x), bty="n")
    across = (0, heights.max()) if x.get("ac") else (heights.max(), 0)
    axes = new_panel(look.otherwise(xlim=Double(across), ylim=Double([tree.size, 1])))
    rows, bars = np.arange(1.0, tree.size), Look().but(col="#B5452F", border="transparent")
    draw_rectangles(axes, heights, rows, [heights.max()], rows + 1, bars)
    name_ticks(axes, "y", np.arange(tree.size) + 1, [tree.leaf_names[i] for i in tree.order], look)


def _coefficient_text(x: List) -> str:
    kind, name = ("Agglomerative", "ac") if x.get("ac") else ("Divisive", "dc")
    return f"{kind} Coefficient = {numbers(x, name).item():.2f}"


@builtin(
    "plot.twins(x, ask = FALSE, which.plots = NULL, labels = NULL, hang = 0.1, ...)",
    package="cluster",
    ignore=["ask"],
)
def plot_twins(
    x: List, which_plots: list[int] | None, labels: Value | None, hang: float, dots: Dots
) -> None:
    """Draw the banner (which.plots = 1) and the dendrogram (2) of agnes() or diana()."""
    if 1 in (which_plots or [1]):
        bannerplot(x, dots)
    if 2 in (which_plots or [2]):
        pltree(x, labels, hang, Look.of(dots).otherwise(sub=_coefficient_text(x)).dots())
