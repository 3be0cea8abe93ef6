"""factoextra's pictures. R's are ggplots; these too are lists that are drawn when printed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Function,
    Integer,
    Invisible,
    List,
    Look,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_list,
    builtin,
    call,
    codes_of,
    colours,
    draw_points,
    draw_segments,
    draw_series,
    levels_of,
    make_factor,
    make_frame,
    name_ticks,
    new_panel,
    row_count,
    square_form,
)
from rlike_clusters.cluster_plots import (
    PALETTE,
    Plane,
    cluster_factor,
    draw_outline,
    ellipse,
    row_texts,
)
from rlike_clusters.components import importance
from rlike_clusters.gap import clusters_by, clusters_in, dispersion, suggested_count
from rlike_clusters.inputs import as_matrix, column_names, finite_table, numbers
from rlike_clusters.kmeans import cluster_labels
from rlike_clusters.labelling import label_points
from rlike_clusters.silhouette import cluster_averages, silhouette_widths, widths_of
from rlike_clusters.tree import Tree
from rlike_clusters.tree_plots import draw_tree

R_PACKAGE = "factoextra"

_NOT_NUMBERS = "'data' must be numeric, without missing values"
_SYMBOLS = np.array([16, 17, 15, 18, 3, 4, 8])


@builtin(
    "fviz_cluster(object, data = NULL, choose.vars = NULL, stand = TRUE, axes = c(1, 2),"
    ' geom = c("point", "text"), repel = FALSE, show.clust.cent = TRUE, ellipse = TRUE,'
    ' ellipse.type = "convex", ellipse.level = 0.95, main = "Cluster plot", xlab = NULL,'
    " ylab = NULL, palette = NULL, ggtheme = NULL, ...)",
    ignore=["repel", "ggtheme"],
)
def fviz_cluster(
    object_: List,
    data: Value | None,
    choose_vars: Value | None,
    stand: bool,
    axes: list[int],
    geom: Character,
    show_clust_cent: bool,
    ellipse: bool,
    ellipse_type: str,
    ellipse_level: float,
    main: Value,
    xlab: Value | None,
    ylab: Value | None,
    palette: Value | None,
) -> Value:
    """Draw clusters on the first two principal components, or on the only two columns.

    object: a result of kmeans() or pam(), or list(data = x, cluster = groups).
    geom: "point" leaves out the row names.

    Example:
        z <- scale(USArrests)
        fviz_cluster(kmeans(z, 4, nstart = 25), data = z)
    """
    data = data or object_.get("data")
    if data is None:
        raise RError("data is required for plotting kmeans/dbscan clusters", hint="Add data = x.")
    table = finite_table(call("[", data, True, choose_vars) if choose_vars else data, _NOT_NUMBERS)
    rows = as_double(call("scale", as_matrix(table), stand, stand))
    points, titles = rows.array, column_names(table)
    if len(titles) < 2:
        raise RError("The dimension of the data < 2! No plot.")
    if len(titles) > 2:
        points, shares, _ = Plane.of_components(as_list(call("prcomp", rows)), axes)
        titles = [f"Dim{axis} ({share:.1%})" for axis, share in zip(axes, shares, strict=True)]
    frame = {
        "name": Character(row_texts(rows)),
        "x": Double(points[:, 0]),
        "y": Double(points[:, 1]),
        "cluster": cluster_factor(Double(clusters_in(object_)), len(points)),
    }
    is_named_palette = isinstance(palette, Character) and len(palette) == 1
    style = {
        "main": main,
        "xlab": xlab or titles[0],
        "ylab": ylab or titles[1],
        "geom": geom,
        "outline": ellipse_type if ellipse else "none",
        "level": ellipse_level,
        "centres": show_clust_cent,
        "col": PALETTE if is_named_palette else palette or PALETTE,
    }
    return _picture(frame, style, "fviz_cluster")


def _picture(frame: Mapping[str, Value], style: Mapping[str, object], kind: str) -> Value:
    return List.named({"data": make_frame(frame), "style": List.named(style)}).with_class(kind)


def _style_of(picture: List) -> Look:
    return Look(dict(picture.field("style", List).items()))


@builtin("plot.fviz_cluster(x, ...)")
@builtin("print.fviz_cluster(x, ...)")
def draw_clusters(x: List) -> Invisible:
    """Draw a picture that fviz_cluster() made."""
    frame, look = x.field("data", List), _style_of(x)
    points = np.column_stack([numbers(frame, "x"), numbers(frame, "y")])
    groups, geom = frame.field("cluster", Integer), look.text("geom")
    own, palette = codes_of(groups), look.get("col")
    parts = [points[own == cluster] for cluster in range(own.max() + 1)]
    outlines = cluster_outlines(x)
    everything = np.vstack([points, *outlines])
    axes = new_panel(look, *((everything - everything.mean(0)) * 1.06 + everything.mean(0)).T)
    for cluster, (name, part) in enumerate(zip(levels_of(groups), parts, strict=True)):
        style = look.pick(cluster, "col").but(pch=int(_SYMBOLS[cluster % len(_SYMBOLS)]))
        draw_outline(axes, outlines[cluster], style.colours()[0], 0.15)
        axes.plot([], [], "s", color=style.colour(), label=name)
        if "point" in geom:
            draw_points(axes, part[:, 0], part[:, 1], style.but(cex=0.8))
        if look.flag("centres"):
            draw_points(axes, part[:, :1].mean(0), part[:, 1:].mean(0), style.but(cex=1.9))
    axes.legend(title="cluster", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    if "text" in geom and isinstance(palette, Vector):
        inks = palette.like(palette.data[own % len(palette)])
        label_points(
            axes, points, frame.field("name", Vector).tolist(), Look().but(col=inks, cex=0.7)
        )
    return Invisible(x)


def cluster_outlines(picture: List) -> list[Array]:
    frame, look = picture.field("data", List), _style_of(picture)
    points = np.column_stack([numbers(frame, "x"), numbers(frame, "y")])
    own = codes_of(frame.field("cluster", Integer))
    kind, level = look.text("outline"), look.number("level")
    return [_outline(points[own == cluster], kind, level) for cluster in range(own.max() + 1)]


def _outline(points: Array, kind: str, level: float) -> Array:
    if kind == "none" or len(points) < 3:
        return points[:0]
    if kind == "convex":
        from scipy.spatial import ConvexHull

        return np.asarray(points[ConvexHull(points, qhull_options="QJ").vertices])
    if kind == "euclid":
        return ellipse(points.mean(axis=0), level**2 * np.eye(2))
    shape = -2 * np.log(1 - level) * np.cov(points.T)
    return ellipse(points.mean(axis=0), shape / len(points) if kind == "confidence" else shape)


@builtin(
    'fviz_nbclust(x, FUNcluster = NULL, method = c("silhouette", "wss", "gap_stat"), diss = NULL,'
    " k.max = 10, nboot = 100, verbose = FALSE, barfill = NULL, barcolor = NULL,"
    " linecolor = NULL, print.summary = TRUE, ...)",
    ignore=["verbose", "barfill", "barcolor", "linecolor", "print.summary"],
)
def fviz_nbclust(
    x: Value,
    funcluster: Function,
    method: Literal["silhouette", "wss", "gap_stat"],
    k_max: int,
    nboot: int,
    dots: Dots,
) -> Value:
    """Draw a measure of fit against the number of clusters.

    FUNcluster: kmeans, pam or hcut.
    method: for "wss" look for the elbow; for "silhouette" and "gap_stat" the best is marked.

    Example:
        fviz_nbclust(scale(USArrests), kmeans, method = "wss", nstart = 10)
    """
    if k_max < 2:
        raise RError("k.max must bet > = 2")
    if method == "gap_stat":
        return fviz_gap_stat(as_list(call("clusGap", x, funcluster, k_max, nboot, dots)))
    data = finite_table(x, _NOT_NUMBERS).data
    if method == "wss":
        fits = (clusters_in(call(funcluster, x, k, dots)) for k in range(1, k_max + 1))
        totals = [dispersion(data, clusters, 2) for clusters in fits]
        return _curve(np.array(totals), "Total Within Sum of Square")
    distances = as_double(call("dist", x)).data
    fits = (clusters_by(funcluster, x, k, dots) for k in range(2, k_max + 1))
    widths = np.array([0, *(silhouette_widths(distances, fit)[:, 2].mean() for fit in fits)])
    return _curve(widths, "Average silhouette width", best=int(widths.argmax()) + 1)


@builtin("plot.clusGap(x, ...)", package="cluster")
def plot_gap(x: List) -> None:
    """Draw a gap statistic, with its standard errors."""
    call("print", fviz_gap_stat(x))


@builtin("fviz_gap_stat(gap_stat, linecolor = NULL, maxSE = NULL)", ignore=["linecolor"])
def fviz_gap_stat(gap_stat: List) -> Value:
    """Draw a result of clusGap(), and mark the number of clusters that it suggests.

    Example:
        fviz_gap_stat(cluster::clusGap(scale(head(USArrests, 20)), kmeans, K.max = 3, B = 5))
    """
    _, _, gaps, errors = numbers(gap_stat, "Tab").T
    return _curve(gaps, "Gap statistic (k)", best=suggested_count(gap_stat), errors=Double(errors))


def _curve(y: Array, ylab: str, **style: object) -> Value:
    frame: dict[str, Value] = {
        "clusters": make_factor(np.arange(len(y)), cluster_labels(len(y))),
        "y": Double(y),
    }
    titles = {"main": "Optimal number of clusters", "xlab": "Number of clusters k", "ylab": ylab}
    return _picture(frame, titles | style, "fviz_curve")


@builtin("fviz_screeplot(X, ncp = 10, addlabels = FALSE, ...)", ignore=["addlabels"])
@builtin("fviz_eig(X, ncp = 10, addlabels = FALSE, ...)", ignore=["addlabels"])
def fviz_eig(x: List, ncp: int) -> Value:
    """Draw the share of the variance that each principal component holds.

    Example:
        components <- prcomp(USArrests, scale. = TRUE)
        get_eig(components)
        get_eigenvalue(components)
        fviz_eig(components)
    """
    shares = 100 * importance(x)[1, :ncp]
    return _curve(shares, "Percentage of explained variances", main="Scree plot", xlab="Dimensions")


@builtin("plot.fviz_curve(x, ...)")
@builtin("print.fviz_curve(x, ...)")
def draw_curve(x: List) -> Invisible:
    """Draw a picture that fviz_nbclust() made."""
    y, look = numbers(x.field("data", List), "y"), _style_of(x).but(col="steelblue", pch=19)
    places, errors = np.arange(1, len(y) + 1), look.numbers("errors", 0)
    axes = new_panel(look, places, np.append(y - errors, y + errors))
    draw_segments(axes, places, y - errors, places, y + errors, look)
    draw_series(axes, places, y, look.but(type="o"))
    name_ticks(axes, "x", places, cluster_labels(len(y)).tolist(), look)
    if "best" in look:
        axes.axvline(look.number("best"), color="steelblue", linestyle="dashed", linewidth=1)
    return Invisible(x)


@builtin("fviz_silhouette(sil.obj, label = FALSE, print.summary = TRUE, ...)", ignore=["label"])
def fviz_silhouette(sil_obj: Value, print_summary: bool) -> None:
    """Draw a silhouette, and show each cluster's average width.

    Example:
        fviz_silhouette(cluster::pam(scale(USArrests), 2))
    """
    widths = as_double(call("silhouette", sil_obj) if isinstance(sil_obj, List) else sil_obj)
    if print_summary:
        clusters = cluster_factor(Double(widths_of(widths)[:, 0]), row_count(widths))
        frame = {
            "cluster": Character(levels_of(clusters)),
            "size": Integer(np.bincount(codes_of(clusters))),
            "ave.sil.width": Double(cluster_averages(widths.array).round(2)),
        }
        call("print", make_frame(frame))
    call("plot", widths)


@builtin("get_eigenvalue(X)")
@builtin("get_eig(X)")
def get_eig(x: List) -> Value:
    """Each principal component's variance, and its share of the total."""
    sdev, shares, running = importance(x)
    columns = {
        "eigenvalue": Double(sdev**2),
        "variance.percent": Double(100 * shares),
        "cumulative.variance.percent": Double(100 * running),
    }
    return make_frame(columns, Character([f"Dim.{i + 1}" for i in range(len(sdev))]))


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
    added = {"cluster": clusters, "nbclust": k, "size": Integer(np.bincount(clusters.data)[1:])}
    return tree.updated({**added, "data": x, "call": None}).with_class("hclust", "hcut")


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
