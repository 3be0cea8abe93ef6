"""factoextra's pictures as ggplots, for code that adds layers to them or arranges them."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Double,
    Environment,
    Integer,
    List,
    Value,
    builtin,
    current,
    evaluate,
    levels_of,
    make_factor,
    make_frame,
    parse_expression,
)
from rlike_clusters.factoextra.partitions import cluster_outlines

_CURVE = """
    ggplot2::ggplot(data, ggplot2::aes(clusters, y, group = 1)) + list(
        ggplot2::geom_line(colour = "steelblue"),
        ggplot2::geom_point(colour = "steelblue"),
        if (length(style$errors)) ggplot2::geom_errorbar(
            ggplot2::aes(ymin = y - style$errors, ymax = y + style$errors),
            colour = "steelblue", width = 0.2),
        if (length(style$best)) ggplot2::geom_vline(
            xintercept = style$best, colour = "steelblue", linetype = "dashed"),
        ggplot2::labs(title = style$main, x = style$xlab, y = style$ylab),
        ggplot2::theme_classic())
"""
_CLUSTERS = """
    ggplot2::ggplot(data, ggplot2::aes(x, y, colour = cluster)) + list(
        ggplot2::geom_polygon(ggplot2::aes(fill = cluster), outlines, alpha = 0.2),
        if (any(grepl("point", style$geom))) ggplot2::geom_point(ggplot2::aes(shape = cluster)),
        if (any(grepl("text", style$geom))) ggplot2::geom_text(
            ggplot2::aes(label = name), vjust = -0.6, size = 3, show.legend = FALSE),
        ggplot2::labs(title = style$main, x = style$xlab, y = style$ylab))
"""


@builtin("autoplot.fviz_curve(object, ...)")
def curve_as_ggplot(object_: List) -> Value:
    """The picture of fviz_nbclust() as a ggplot.

    Example:
        fviz_nbclust(scale(USArrests), kmeans, method = "wss") + geom_vline(xintercept = 4)
    """
    return _built(_CURVE, object_)


@builtin("autoplot.fviz_cluster(object, ...)")
def clusters_as_ggplot(object_: List) -> Value:
    """The picture of fviz_cluster() as a ggplot.

    Example:
        fviz_cluster(kmeans(iris[1:4], 3), iris[1:4], geom = "point") + theme_bw()
    """
    parts = cluster_outlines(object_)
    corners, sizes = np.vstack(parts), [len(part) for part in parts]
    names = levels_of(object_.field("data", List).field("cluster", Integer))
    owners = make_factor(np.repeat(np.arange(len(parts)), sizes), names)
    outlines = {"x": Double(corners[:, 0]), "y": Double(corners[:, 1]), "cluster": owners}
    return _built(_CLUSTERS, object_.updated({"outlines": make_frame(outlines)}))


def _built(code: str, picture: List) -> Value:
    return evaluate(parse_expression(code), Environment.from_list(picture, current().base))
