"""Curves for choosing how many clusters, or how many components, to keep."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Dots,
    Double,
    Function,
    Invisible,
    List,
    RError,
    Unsupported,
    Value,
    as_double,
    as_list,
    builtin,
    call,
    draw_segments,
    draw_series,
    make_factor,
    make_frame,
    name_ticks,
    new_panel,
)
from rlike_clusters.components import importance
from rlike_clusters.factoextra.pictures import NOT_NUMBERS, make_picture, style_of
from rlike_clusters.gap import clusters_by, clusters_in, dispersion
from rlike_clusters.inputs import finite_table, numbers
from rlike_clusters.printing import cluster_labels
from rlike_clusters.silhouette import (
    widths_of,
)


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
    diss: Value | None,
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
    data = finite_table(x, NOT_NUMBERS).data
    if method == "wss":
        if diss is not None:
            raise Unsupported("rlike uses 'diss' only for method = \"silhouette\".")
        fits = (clusters_in(call(funcluster, x, k, dots)) for k in range(1, k_max + 1))
        totals = [dispersion(data, clusters, 2) for clusters in fits]
        return _curve(np.array(totals), "Total Within Sum of Square")
    distances = diss or call("dist", x)
    fits = (clusters_by(funcluster, x, k, dots) for k in range(2, k_max + 1))
    each = (widths_of(as_double(call("silhouette", Double(fit), distances))) for fit in fits)
    widths = np.array([0, *(table[:, 2].mean() for table in each)])
    return _curve(widths, "Average silhouette width", best=int(widths.argmax()) + 1)


@builtin("plot.clusGap(x, ...)", package="cluster")
def plot_gap(x: List) -> None:
    """Draw a gap statistic, with its standard errors."""
    call("print", fviz_gap_stat(x))


@builtin("fviz_gap_stat(gap_stat, linecolor = NULL, maxSE = NULL)", ignore=["linecolor"])
def fviz_gap_stat(gap_stat: List, max_se: List | None = None) -> Value:
    """Draw a result of clusGap(), and mark the number of clusters that it suggests.

    Example:
        fviz_gap_stat(cluster::clusGap(scale(head(USArrests, 20)), kmeans, K.max = 3, B = 5))
    """
    _, _, gaps, errors = numbers(gap_stat, "Tab").T
    best = call("maxSE", Double(gaps), Double(errors), **dict(max_se.items() if max_se else ()))
    return _curve(gaps, "Gap statistic (k)", best=best, errors=Double(errors))


def _curve(y: Array, ylab: str, **style: object) -> Value:
    frame: dict[str, Value] = {
        "clusters": make_factor(np.arange(len(y)), cluster_labels(len(y))),
        "y": Double(y),
    }
    titles = {"main": "Optimal number of clusters", "xlab": "Number of clusters k", "ylab": ylab}
    return make_picture(frame, titles | style, "fviz_curve")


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
    y, look = numbers(x.field("data", List), "y"), style_of(x).but(col="steelblue", pch=19)
    places, errors = np.arange(1, len(y) + 1), look.numbers("errors", 0)
    axes = new_panel(look, places, np.append(y - errors, y + errors))
    draw_segments(axes, places, y - errors, places, y + errors, look)
    draw_series(axes, places, y, look.but(type="o"))
    name_ticks(axes, "x", places, cluster_labels(len(y)).tolist(), look)
    if "best" in look:
        axes.axvline(look.number("best"), color="steelblue", linestyle="dashed", linewidth=1)
    return Invisible(x)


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
