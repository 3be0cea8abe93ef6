"""Pictures of a partition: `fviz_cluster` and `fviz_silhouette`."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    RError,
    Value,
    Vector,
    as_double,
    as_list,
    builtin,
    call,
    codes_of,
    draw_points,
    levels_of,
    make_frame,
    new_panel,
    row_count,
)
from rlike_clusters.cluster_plots import (
    PALETTE,
    Plane,
    cluster_factor,
    draw_outline,
    ellipse,
    row_texts,
)
from rlike_clusters.factoextra.pictures import NOT_NUMBERS, make_picture, style_of
from rlike_clusters.gap import clusters_in
from rlike_clusters.inputs import as_matrix, column_names, finite_table, numbers
from rlike_clusters.labelling import label_points
from rlike_clusters.silhouette import (
    cluster_averages,
    widths_of,
)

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
    table = finite_table(call("[", data, True, choose_vars) if choose_vars else data, NOT_NUMBERS)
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
    return make_picture(frame, style, "fviz_cluster")


@builtin("plot.fviz_cluster(x, ...)")
@builtin("print.fviz_cluster(x, ...)")
def draw_clusters(x: List) -> Invisible:
    """Draw a picture that fviz_cluster() made."""
    frame, look, points = x.field("data", List), style_of(x), _points_of(x)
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


def _points_of(picture: List) -> Array:
    return np.column_stack([numbers(picture.field("data", List), name) for name in ("x", "y")])


def cluster_outlines(picture: List) -> list[Array]:
    points, look = _points_of(picture), style_of(picture)
    own = codes_of(picture.field("data", List).field("cluster", Integer))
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


@builtin("fviz_silhouette(sil.obj, label = FALSE, print.summary = TRUE, ...)", ignore=["label"])
def fviz_silhouette(sil_obj: Value, print_summary: bool) -> None:
    """Draw a silhouette, and show each cluster's average width.

    Example:
        fviz_silhouette(cluster::pam(scale(USArrests), 2))
    """
    if isinstance(sil_obj, List):
        sil_obj = call("silhouette.partition" if sil_obj.get("silinfo") else "silhouette", sil_obj)
    widths = as_double(sil_obj)
    if print_summary:
        clusters = cluster_factor(Double(widths_of(widths)[:, 0]), row_count(widths))
        frame = {
            "cluster": Character(levels_of(clusters)),
            "size": Integer(np.bincount(codes_of(clusters))),
            "ave.sil.width": Double(cluster_averages(widths.array).round(2)),
        }
        call("print", make_frame(frame))
    call("plot", widths)
