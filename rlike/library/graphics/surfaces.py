"""A matrix of heights: as colours or as contours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.graphics import (
    Look,
    colours,
    current_panel,
    new_panel,
)
from rlike.graphics.marks import INK, line_style
from rlike.library.graphics.coordinates import matrix_of, numbers, written
from rlike.runtime import Dots, builtin, call
from rlike.values import Array, Double, List, Promise, RError, Value, is_frame


class Surface(NamedTuple):
    x: Array
    y: Array
    z: Array
    """A row for each x, and a column for each y."""

    @property
    def span(self) -> tuple[float, float]:
        known = self.z[np.isfinite(self.z)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)


def surface_of(x: Value | None, y: Value | None, z: Value | None) -> Surface:
    if isinstance(x, List) and not is_frame(x):
        parts = dict(x.items())
        x, y, z = parts.get("x"), parts.get("y"), parts.get("z", z)
    elif z is None:
        x, z = None, x
    if z is None or z.attr("dim") is None or not len(z):
        raise RError("'z' must be a matrix", hint="as.matrix() turns a data frame into one.")
    heights = matrix_of(z).array
    across, up = (
        np.linspace(0, 1, size) if given is None else numbers(given)
        for given, size in zip((x, y), heights.shape, strict=True)
    )
    if not ((np.diff(across) > 0).all() and (np.diff(up) > 0).all()):
        raise RError("increasing 'x' and 'y' values expected")
    return Surface(across, up, heights)


def on_grid(surface: Surface) -> Surface:
    if surface.z.shape != (len(surface.x), len(surface.y)) or min(surface.z.shape) < 2:
        raise RError("dimensions of 'x', 'y' and 'z' do not match")
    return surface


@builtin(
    'image(x, y, z, zlim = NULL, col = hcl.colors(12, "YlOrRd", rev = TRUE), add = FALSE,'
    " breaks = NULL, ...)",
    generic=True,
)
def image(
    x: Promise | None,
    y: Promise | None,
    z: Value | None,
    zlim: Double | None,
    col: Value,
    add: bool,
    breaks: Double | None,
    dots: Dots,
) -> None:
    """Draw a matrix as a grid of colours. Rows run across, and columns up."""
    surface = surface_of(x.value() if x else None, y.value() if y else None, z)
    shades = colours(col)
    low, high = Look().but(zlim=zlim).limits("zlim") or surface.span
    limits = np.linspace(low, high, len(shades) + 1) if breaks is None else np.sort(breaks.data)
    if not len(shades) or len(limits) != len(shades) + 1:
        raise RError("must have one more break than colour")
    cells = shades[np.clip(np.searchsorted(limits, surface.z.T) - 1, 0, len(shades) - 1)]
    cells[~((limits[0] <= surface.z.T) & (limits[-1] >= surface.z.T))] = 0
    across, up = map(_cell_edges, surface[:2], surface.z.shape)
    labels = {"xlab": written(x), "ylab": written(y)} if z is not None else {}
    look = Look.of(dots).otherwise(xaxs="i", yaxs="i", **labels)
    axes = current_panel() if add else new_panel(look, across, up)
    axes.pcolormesh(across, up, cells, zorder=INK, rasterized=True)


def _cell_edges(places: Array, cells: int) -> Array:
    if len(places) == cells + 1:
        return places
    if len(places) != cells:
        raise RError("dimensions of z are not length(x)(-1) times length(y)(-1)")
    halves = np.diff(places) / 2 if cells > 1 else np.ones(1)
    edges: Array = np.r_[places[0] - halves[0], places[:-1] + halves, places[-1] + halves[-1]]
    return edges


@builtin(
    "contour(x, y, z, nlevels = 10, levels = NULL, drawlabels = TRUE, add = FALSE, ...)",
    generic=True,
)
def contour(
    x: Value | None,
    y: Value | None,
    z: Value | None,
    nlevels: int,
    levels: Double | None,
    drawlabels: bool,
    add: bool,
    dots: Dots,
) -> None:
    """Draw the lines along which a matrix of heights is level."""
    surface, look = on_grid(surface_of(x, y, z)), Look.of(dots)
    heights, style = _levels(surface, levels, nlevels, look), line_style(look)
    axes = current_panel() if add else new_panel(look, surface.x, surface.y)
    lines = axes.contour(
        *surface[:2],
        np.ma.masked_invalid(surface.z.T),
        heights,
        colors=list(look.colours()),
        linewidths=style["linewidth"],
        linestyles=[style["linestyle"]],
        zorder=INK,
    )
    if drawlabels and "labels" not in look or look.text("labels"):
        axes.clabel(lines, fmt="%g", fontsize=0.7 * look.font_size())


def _levels(surface: Surface, given: Double | None, count: int, look: Look) -> Array:
    span = Double(look.limits("zlim") or surface.span)
    heights = np.unique(numbers(given or call("pretty", span, count)))
    if not (len(heights) and np.isfinite(heights).all()):
        raise RError("invalid contour levels: must be finite")
    return heights


@builtin(
    "filled.contour(x, y, z, nlevels = 20, levels = NULL,"
    ' color.palette = function(n) hcl.colors(n, "YlOrRd", rev = TRUE), ...)'
)
def filled_contour(
    x: Value | None,
    y: Value | None,
    z: Value | None,
    nlevels: int,
    levels: Double | None,
    color_palette: Value,
    dots: Dots,
) -> None:
    """Draw a matrix of heights as bands of colour, with a key."""
    surface, look = on_grid(surface_of(x, y, z)), Look.of(dots).otherwise(xaxs="i", yaxs="i")
    heights = _levels(surface, levels, nlevels, look)
    shades = colours(look.given.get("col") or call(color_palette, len(heights) - 1))
    axes = new_panel(look, surface.x, surface.y)
    axes.figure.colorbar(axes.contourf(*surface[:2], surface.z.T, heights, colors=list(shades)))
