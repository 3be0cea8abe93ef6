"""Pictures of a partition: its rows on a plane, and its silhouette."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    List,
    Look,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    builtin,
    call,
    codes_of,
    colours,
    draw_points,
    draw_segments,
    draw_text,
    levels_of,
    name_ticks,
    new_panel,
    table_of,
)
from rlike_clusters.components import importance, scores_of
from rlike_clusters.inputs import numbers, with_factor_codes
from rlike_clusters.labelling import label_points
from rlike_clusters.printing import call_text
from rlike_clusters.silhouette import plotting_order, widths_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "cluster"

PALETTE = Character("#1F6FB2 #D9642B #2E9457 #B83B6B #7A5BB5 #A8861B #1A9BA1 #666666".split())

_TURN = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


class Plane(NamedTuple):
    """Rows in two dimensions, with the share of the variance that each dimension holds."""

    points: Array
    shares: Array
    labels: list[str]

    @classmethod
    def of_components(cls, model: List, dimensions: list[int]) -> Plane:
        scores, chosen = scores_of(model), np.array(dimensions) - 1
        if len(chosen) != 2 or chosen.min() < 0 or chosen.max() >= scores.array.shape[1]:
            raise RError("length of choices must be 2", hint="A plane needs two of the components.")
        return cls(scores.array[:, chosen], importance(model)[1, chosen], row_texts(scores))

    @classmethod
    def of_distances(cls, distances: Value) -> Plane:
        scaling = call("cmdscale", distances, k=2, eig=True)
        assert isinstance(scaling, List)
        points, values = scaling.field("points", Double), numbers(scaling, "eig").clip(min=0)
        flat = np.pad(points.array, ((0, 0), (0, 2 - points.array.shape[1])))
        return cls(flat, values[:2] / values.sum(), row_texts(points))


def row_texts(x: Vector) -> list[str]:
    labels = x.axis_labels(0)
    return labels.tolist() if labels else [str(row + 1) for row in range(len(x.array))]


def cluster_factor(clusters: Value, rows: int) -> Integer:
    if isinstance(clusters, List) or not isinstance(clusters, Vector) or len(clusters) != rows:
        raise RError(
            "The clustering vector is of incorrect length",
            hint=f"Give a cluster for each of the {rows} rows, such as km$cluster.",
        )
    if clusters.has_na():
        raise RError("NA-values are not allowed in clustering vector")
    return as_factor(clusters)


def ellipse(centre: Array, shape: Array) -> Array:
    """The outline on which the Mahalanobis distance under `shape` is 1."""
    lengths, directions = np.linalg.eigh(shape)
    return np.asarray(centre + _CIRCLE * np.sqrt(lengths.clip(min=0)) @ directions.T)


def _spanning_ellipse(points: Array, least_radius: float) -> Array:
    """The smallest that holds every point, by Titterington's (1976) reweighting."""
    weights = np.full(len(points), 1 / len(points))
    for _ in range(200):
        centre = weights @ points
        gaps = points - centre
        shape = gaps.T * weights @ gaps + least_radius**2 * np.eye(2)
        reach = (gaps @ np.linalg.inv(shape) * gaps).sum(axis=1)
        weights *= (1 + reach) / (weights @ (1 + reach))
    return ellipse(centre, shape * max(reach.max(), 2))


def _inks(given: Value | None, default: Value) -> Array:
    return colours(default if given is None or len(given) == 0 else given)


def draw_outline(axes: Axes, outline: Array, colour: Array, opacity: float) -> None:
    axes.fill(*outline.T, facecolor=(*colour[:3], opacity), edgecolor=tuple(colour), linewidth=1)


@builtin(
    'clusplot(x, clus, diss = inherits(x, "dist"), stand = FALSE, lines = 2, shade = FALSE,'
    " color = FALSE, labels = 0, plotchar = TRUE, col.p = NULL, col.clus = NULL, ...)",
    ignore=["stand"],
)
def clusplot(
    x: Value,
    clus: Value | None,
    diss: bool,
    lines: int,
    shade: bool,
    color: bool,
    labels: int,
    plotchar: bool,
    col_p: Value | None,
    col_clus: Value | None,
    dots: Dots,
) -> None:
    """Draw rows on their first two principal components, with an ellipse around each cluster.

    clus: each row's cluster. Leave it out if x is a result of pam().
    labels: 2 names the rows and the clusters, 3 only the rows, and 4 only the clusters.
    lines: 0 leaves out the lines between the clusters.

    Example:
        km <- kmeans(scale(USArrests), 3, nstart = 10)
        clusplot(USArrests, km$cluster, color = TRUE, shade = TRUE, labels = 2, lines = 0)
    """
    if isinstance(x, List) and x.inherits("partition"):
        clus, x = x.get("clustering"), rows_behind(x)
        diss = x.inherits("dist")
    plane = Plane.of_distances(x) if diss else _principal_plane(x)
    groups = cluster_factor(clus or NULL, len(plane.points))
    own, names = codes_of(groups), levels_of(groups)
    least = 0.008 * float(np.ptp(plane.points)) or 1.0
    outlines = {c: _spanning_ellipse(plane.points[own == c], least) for c in np.unique(own)}
    explained = f"These two components explain {100 * plane.shares.sum():.2f}% of the variability."
    look = Look.of(dots).otherwise(main="Cluster plot", xlab="Component 1", ylab="Component 2")
    axes = new_panel(look, *np.vstack(list(outlines.values())).T, sub=explained)
    inks = _inks(col_clus, PALETTE if color else PALETTE.item(0))
    inks = inks[np.arange(len(names)) % len(inks)]
    for cluster, outline in outlines.items():
        draw_outline(axes, outline, inks[cluster], 0.16 * shade)
        if labels in (2, 4, 5):
            _draw_badge(axes, outline[1:].mean(axis=0), names[cluster], inks[cluster])
    if lines:
        centres = np.array([outline[1:].mean(axis=0) for outline in outlines.values()])
        start, end = (centres[ends].T for ends in np.triu_indices(len(centres), 1))
        draw_segments(axes, start[0], start[1], end[0], end[1], Look().but(col="grey60", lty=2))
    ink = col_p or (Character(PALETTE.data[own % len(PALETTE)]) if color else "#1B5E3A")
    symbols = Integer(own % 19 + 1) if plotchar else 1
    draw_points(axes, plane.points[:, 0], plane.points[:, 1], look.otherwise(col=ink, pch=symbols))
    if labels in (1, 2, 3):
        label_points(axes, plane.points, plane.labels, Look().but(col=ink, cex=0.7))


def _draw_badge(axes: Axes, centre: Array, text: str, colour: Array) -> None:
    ring = {"boxstyle": "circle", "facecolor": "white", "edgecolor": tuple(colour)}
    x, y = centre
    axes.text(x, y, text, bbox=ring, ha="center", va="center", zorder=5, parse_math=False)


def _principal_plane(x: Value) -> Plane:
    rows = with_factor_codes(x)
    columns = table_of(rows, "x is not numeric").data.shape[1]
    if columns < 2:
        raise RError("clusplot() needs at least two columns")
    model = call("princomp", rows, cor=columns > 2)
    assert isinstance(model, List)
    return Plane.of_components(model, [1, 2])


def rows_behind(model: List) -> Value:
    """What a partition was made from: its data, or its distances."""
    for name in ("data", "diss"):
        if (found := model.get(name) or NULL) is not NULL:
            return found
    raise RError(
        "no diss nor data found for clusplot()",
        hint="Call pam() with keep.diss = TRUE, or use plot(silhouette(fit)).",
    )


@builtin("plot.silhouette(x, nmax.lab = 40, col = NULL, border = NULL, ...)", ignore=["border"])
def plot_silhouette(x: Double, nmax_lab: int, col: Value | None, dots: Dots) -> None:
    """Draw a bar for each row. Long bars fit their cluster well, and negative ones badly."""
    order = plotting_order(widths_of(x))
    clusters, _, widths = x.array[order].T
    names, own = np.unique(clusters, return_inverse=True)
    places = np.arange(len(own)) + own * max(1, len(own) // 40)
    limits = Double([min(0, widths.min()), 1]), Double([places[-1] + 1, -1])
    look = Look.of(dots).otherwise(main="Silhouette plot", xlab="Silhouette width", bty="n")
    look = look.otherwise(sub=f"Average silhouette width: {widths.mean():.2f}")
    axes = new_panel(look, xlim=limits[0], ylim=limits[1])
    inks = _inks(col, PALETTE)
    inks = inks[order] if len(inks) == len(own) else inks[own % len(inks)]
    for cluster, name in enumerate(names):
        rows = own == cluster
        _draw_bars(axes, places[rows], widths[rows], inks[rows])
        text = f"{name:g}: n = {rows.sum()}, mean {widths[rows].mean():.2f}"
        draw_text(axes, [1], [places[rows].mean()], [text], Look().but(adj=1, cex=0.8))
    axes.axvline(widths.mean(), color="#444444", linestyle="dashed", linewidth=0.8)
    if len(own) < nmax_lab:
        name_ticks(axes, "y", places, [row_texts(x)[row] for row in order], look)
    else:
        axes.set_yticks([])


def _draw_bars(axes: Axes, places: Array, widths: Array, inks: Array) -> None:
    if len(places) > 100:  # single bars would be thinner than a pixel
        axes.fill_betweenx(places, widths, step="mid", color=tuple(inks[0]), linewidth=0)
    else:
        axes.barh(places, widths, height=0.9, color=inks)


@builtin("plot.partition(x, ask = FALSE, which.plots = NULL, ...)", ignore=["ask"])
def plot_partition(x: List, which_plots: list[int] | None, dots: Dots) -> None:
    """Draw the clusters (which.plots = 1) and the silhouette (2) of pam()."""
    has_rows = any((x.get(name) or NULL) is not NULL for name in ("data", "diss"))
    if 1 in (which_plots or [1] * has_rows):
        call("clusplot", x, Look.of(dots).otherwise(main=call_text(x.get("call"))).dots())
    if 2 in (which_plots or [2]):
        call("plot", as_double(call("silhouette", x)), dots)
