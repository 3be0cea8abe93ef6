"""Pictures of principal components."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Character,
    Dots,
    Double,
    List,
    Look,
    Promise,
    RError,
    Value,
    as_character,
    builtin,
    call,
    deparse_line,
    draw_points,
    draw_series,
    name_ticks,
    new_panel,
    warn,
)
from rlike_clusters.cluster_plots import Plane, row_texts
from rlike_clusters.components import weights_of
from rlike_clusters.inputs import numbers
from rlike_clusters.labelling import label_points

_INKS = Character(["#444444", "#B5452F"])


@builtin(
    "biplot(x, choices = 1L:2L, scale = 1, pc.biplot = FALSE, xlabs = NULL, ylabs = NULL, ...)",
    generic=True,
)
def biplot(
    x: List,
    choices: list[int],
    scale: float,
    pc_biplot: bool,
    xlabs: Value | None,
    ylabs: Value | None,
    dots: Dots,
) -> None:
    """Draw the rows on two principal components, with an arrow for each column.

    Arrows that point the same way are correlated columns. scale = 0 shows the scores as they are.

    Example:
        biplot(prcomp(USArrests, scale. = TRUE), scale = 0)
    """
    if not 0 <= scale <= 1:
        warn("'scale' is outside [0, 1]")
    plane, weights, chosen = Plane.of_components(x, choices), weights_of(x), np.array(choices) - 1
    root = np.sqrt(len(plane.points))
    stretch = (numbers(x, "sdev")[chosen] * root) ** scale / (root if pc_biplot else 1)
    points, arrows = plane.points / stretch, weights.array[:, chosen] * stretch
    ratio = 0.8 * np.abs(points).max() / np.abs(arrows).max()
    reach = [1.15 * f(points.ravel(), initial=f(arrows * ratio)) for f in (np.min, np.max)]
    xlab, ylab = (as_character(weights.axis_labels(1) or Character([])).data[i] for i in chosen)
    look = Look.of(dots).otherwise(col=_INKS, cex=0.75)
    axes = new_panel(look, reach, reach, xlab=xlab, ylab=ylab)
    of_rows, of_columns = (look.pick(i, "col", "cex") for i in (0, 1))
    draw_points(axes, points[:, 0], points[:, 1], of_rows.otherwise(pch=20))
    style = {"arrowstyle": "->", "color": of_columns.colour(), "shrinkA": 0, "shrinkB": 0}
    for tip in arrows * ratio:
        axes.annotate("", tuple(tip), (0, 0), arrowprops=style)
    scales = (lambda at: at / ratio, lambda at: at * ratio)
    for side in (axes.secondary_xaxis("top", scales), axes.secondary_yaxis("right", scales)):
        side.tick_params(colors=of_columns.colour(), labelsize=8)
    names = [*_texts(ylabs, row_texts(weights)), *_texts(xlabs, plane.labels)]
    inks = as_character(look.get("col"))
    which = (np.arange(len(names)) < len(arrows)) % len(inks)
    each = Look().but(col=Character(inks.data[which]), cex=of_rows.number("cex"))
    label_points(axes, np.vstack([arrows * ratio, points]), names, each)


def _texts(given: Value | None, default: list[str]) -> list[str]:
    texts = default if given is None else as_character(call("as.character", given)).tolist()
    if len(texts) != len(default):
        raise RError(f"{len(default)} labels are needed, and {len(texts)} were given")
    return texts


@builtin('plot.princomp(x, npcs = 10, type = c("barplot", "lines"), ...)')
@builtin('plot.prcomp(x, npcs = 10, type = c("barplot", "lines"), ...)')
@builtin('screeplot(x, npcs = 10, type = c("barplot", "lines"), ...)')
def screeplot(x: Promise, npcs: int, type_: Literal["barplot", "lines"], dots: Dots) -> None:
    """Draw the variance of each principal component. Keep those before the elbow.

    Example:
        screeplot(prcomp(USArrests, scale. = TRUE), type = "lines")
    """
    model = x.value()
    if not isinstance(model, List) or model.get("sdev") is None:
        raise RError("'x' has no components", hint="Pass the result of prcomp() or princomp().")
    variances = numbers(model, "sdev")[: max(npcs, 1)] ** 2
    places = np.arange(1, len(variances) + 1)
    names = [str(place) for place in places]
    look = Look.of(dots).otherwise(main=deparse_line(x.expr), xlab="Component", ylab="Variances")
    if type_ == "barplot":
        call("barplot", Double(variances).with_names(names), look.dots())
        return
    axes = new_panel(look, places, variances)
    draw_series(axes, places, variances, look.but(type="b"))
    name_ticks(axes, "x", places, names, look)
