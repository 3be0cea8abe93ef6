"""Distances, and the trees that are built on them."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Character,
    Dots,
    Integer,
    List,
    Look,
    Value,
    as_double,
    as_integer,
    as_list,
    builtin,
    call,
    colours,
    name_ticks,
    new_panel,
    square_form,
)
from rlike_clusters.cluster_plots import (
    PALETTE,
)
from rlike_clusters.silhouette import (
    silhouette_info,
)
from rlike_clusters.tree import Tree
from rlike_clusters.tree_plots import draw_tree


@builtin('get_dist(x, method = "euclidean", stand = FALSE, ...)')
def get_dist(x: Value, method: str, stand: bool, dots: Dots) -> Value:
    """As dist(), which also takes "pearson", "spearman" and "kendall", for 1 - correlation."""
    x = call("scale", x) if stand else x
    if method not in ("pearson", "spearman", "kendall"):
        return call("dist", x, method, dots)
    return call("as.dist", call("-", 1.0, call("cor", call("t", x), method=method)))


@builtin(
    "fviz_dist(dist.obj, order = TRUE, show_labels = TRUE, lab_size = NULL, gradient = NULL)",
    ignore=["lab_size"],
)
def fviz_dist(dist_obj: Value, order: bool, show_labels: bool, gradient: List | None) -> None:
    """Draw distances as a grid of colours, with alike rows side by side.

    Example:
        fviz_dist(get_dist(head(USArrests, 10), stand = TRUE))
    """
    from matplotlib.colors import LinearSegmentedColormap

    tree = Tree.of(call("hclust", dist_obj, "ward.D2"))
    rows = tree.order if order else np.arange(tree.size)
    shades = colours(call("unlist", gradient) if gradient else Character(["red", "white", "blue"]))
    axes, scale = new_panel(), LinearSegmentedColormap.from_list("distance", shades)
    image = axes.imshow(square_form(dist_obj)[np.ix_(rows, rows)], scale, origin="lower")
    axes.figure.colorbar(image, ax=axes, shrink=0.5)
    names = [tree.leaf_names[row] for row in rows] * show_labels
    for direction in ("x", "y"):
        name_ticks(axes, direction, np.arange(len(names)), names, Look().but(las=2, cex_axis=0.6))


@builtin('hcut(x, k = 2, hc_method = "ward.D2", hc_metric = "euclidean", stand = FALSE)')
def hcut(x: Value, k: int, hc_method: str, hc_metric: str, stand: bool) -> Value:
    """Hierarchical clustering, cut into k clusters, which are in $cluster.

    Example:
        groups <- hcut(scale(head(USArrests, 12)), k = 3)
        fviz_dend(groups)
    """
    distances = x if x.inherits("dist") else call("get_dist", x, hc_metric, stand)
    tree = as_list(call("hclust", distances, hc_method))
    clusters = as_integer(call("cutree", tree, k))
    added: dict[str, object] = {"call": None, "cluster": clusters, "nbclust": k}
    if k > 1:
        labels = clusters.names_vector
        added["silinfo"] = silhouette_info(as_double(distances).data, clusters.data, labels)
    added |= {"size": Integer(np.bincount(clusters.data)[1:]), "data": x}
    return tree.updated(added).with_class("hclust", "hcut")


@builtin("fviz_dend(x, k = NULL, horiz = FALSE, show_labels = TRUE, cex = 0.8, ...)")
def fviz_dend(x: Value, k: int | None, horiz: bool, show_labels: bool, cex: float) -> None:
    """Draw a dendrogram, with a box around each of k clusters."""
    tree = Tree.of(x)
    tree = tree._replace(labels=Character(tree.leaf_names) if show_labels else None)
    look = Look().but(main="Cluster Dendrogram", cex=cex, **{"xlab" if horiz else "ylab": "Height"})
    draw_tree(tree, np.zeros(tree.size), look, horizontal=horiz)
    count = k or (x.get("nbclust") if isinstance(x, List) else None)
    if count and not horiz:
        call("rect.hclust", x, k=count, border=PALETTE)
