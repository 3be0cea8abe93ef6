"""Tables of counts as areas: mosaic plots and spine plots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rlike.graphics import Look, draw_rectangles, name_ticks, new_panel
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import FILL
from rlike.graphics.panels import DIRECTIONS
from rlike.library.graphics.bars import shades
from rlike.library.graphics.coordinates import column_names, formula_data, written
from rlike.library.graphics.legends import legend_outside
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call
from rlike.values import (
    Array,
    Character,
    Double,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    as_list,
    is_factor,
    is_frame,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Tile = tuple[float, float, float, float]
"""Where it starts and how far it reaches across, and then down."""

_RESIDUAL_LIMITS = [-4, -2, 2, 4]
_RESIDUAL_NAMES = Character(["< -4", "-4 to -2", "-2 to 2", "2 to 4", "> 4"])
_RESIDUAL_FILLS = Character(["#D6604D", "#F4B9A6", "white", "#B4D2E8", "#4384C3"])


@builtin("mosaicplot(x, ..., color = NULL, shade = FALSE)", generic=True)
def mosaicplot(x: Promise, dots: Dots, color: Value | None, shade: bool) -> None:
    """Draw a table as tiles whose areas are its counts. `shade` marks the surprising cells."""
    table = as_double(
        call("table", x.value()) if is_frame(x.value()) else call("as.table", x.value())
    )
    counts = table.array
    if not (counts >= 0).all() or not counts.any():
        raise RError("'x' must hold counts, none of them missing or negative")
    titles = [*(table.axis_titles or []), "", ""]
    look = Look.of(dots).otherwise(main=written(x), xlab=titles[0], ylab=titles[1], col=color)
    if isinstance(look.given.get("col"), Logical):
        look = look.but(col=shades(counts.shape[-1]) if look.flag("col") else FILL)
    look = look.otherwise(col=FILL)
    axes = new_panel(look.but(xaxs="i", yaxs="i"), [-0.01, 1.01], [1.01, -0.01])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.set_yticks([])
    tiles = np.array(list(_tiles(counts, (0, 1, 0, 1)))).reshape(*counts.shape, 4)
    left, wide, top, tall = tiles.reshape(-1, 4).T
    fills = call("rep_len", look.get("col"), counts.shape[-1])
    if shade:
        fills = Character(_RESIDUAL_FILLS.data[_residual_bands(counts).ravel()])
        key = Look().but(legend=_RESIDUAL_NAMES, fill=_RESIDUAL_FILLS, title="Residual")
        legend_outside(key)
    draw_rectangles(axes, left, top, left + wide, top + tall, look.but(col=fills, xpd=True))
    for way in range(min(counts.ndim, 2)):
        name_ticks(axes, DIRECTIONS[way], _middles(tiles, way), column_names(table, way), look)
    for way in range(2, min(counts.ndim, 4)):
        _name_inner_levels(axes, tiles, way, column_names(table, way))


def _name_inner_levels(axes: Axes, tiles: Array, way: int, names: list[str]) -> None:
    """A third variable is named along the top row of tiles, and a fourth down the right."""
    across = way == 2
    edge = tiles[:, 0] if across else tiles[-1, :, -1]
    parts = edge.reshape(len(edge) * len(names), -1, 4)[:, 0]
    start, reach = parts.T[:2] if across else parts.T[2:]
    side = axes.secondary_xaxis("top") if across else axes.secondary_yaxis("right")
    side.set_ticks(start + reach / 2, names * len(edge), fontsize=0.7 * Look().font_size())
    side.tick_params(length=0)
    side.spines[:].set_visible(False)


def _middles(tiles: Array, way: int) -> Array:
    """The middle of each level of the first variable, or of the second in the first column."""
    levels = tiles if way == 0 else tiles[0]
    starts, reaches = (levels[..., 2 * way + part].reshape(len(levels), -1) for part in (0, 1))
    middles: Array = (starts.min(axis=1) + (starts + reaches).max(axis=1)) / 2
    return middles


def _tiles(counts: Array, tile: Tile, depth: int = 0) -> Iterator[Tile]:
    """Split a tile by each variable in turn, alternately across and down."""
    if counts.ndim == 0:
        yield tile
        return
    start, reach = tile[2:] if depth % 2 else tile[:2]
    gap = min(0.02 / (1 + depth // 2), 0.2 * reach / len(counts))
    totals = counts.reshape(len(counts), -1).sum(axis=1)
    shares = totals / totals.sum() if totals.any() else np.full(len(counts), 1 / len(counts))
    for part, size in zip(counts, shares * (reach - gap * (len(counts) - 1)), strict=True):
        inner = (*tile[:2], start, size) if depth % 2 else (start, size, *tile[2:])
        yield from _tiles(np.asarray(part), inner, depth + 1)
        start += size + gap


def _residual_bands(counts: Array) -> Array:
    """How far each count is from what independence would give, in Pearson residuals."""
    expected = np.full(counts.shape, counts.sum())
    for way in range(counts.ndim):
        others = tuple(i for i in range(counts.ndim) if i != way)
        expected *= counts.sum(axis=others, keepdims=True) / counts.sum()
    residuals: Array = np.nan_to_num((counts - expected) / np.sqrt(expected))
    return np.digitize(residuals, _RESIDUAL_LIMITS)


@builtin("mosaicplot.formula(formula, data = NULL, ..., subset)")
def mosaicplot_formula(
    formula: Value, data: Promise | None, dots: LazyDots, subset: Promise | None
) -> None:
    """Draw a mosaic of the variables in a formula."""
    source = data.value() if data else None
    source = source if source is not None and len(source) else None
    if source is not None and source.inherits("table"):
        table = call("margin.table", source, call("all.vars", formula))
        given = dots.force()
    else:
        frame, given = formula_data(formula, source, subset, dots)
        table = call("table", List.named(frame.columns))
    look = Look.of(given).otherwise(main=written(data) if source else "")
    call("mosaicplot.default", table, look.dots())


def spine_plot(x: Value, y: Value, look: Look) -> Value:
    """The share of each level of y, in bars as wide as the groups of x. Numbers are binned."""
    edges = None if is_factor(x) else as_list(call("hist", x, plot=False)).field("breaks", Vector)
    groups = x if edges is None else call("cut", x, edges, include_lowest=True)
    return _draw_spines(as_double(call("table", groups, y)), edges, look)


def _draw_spines(table: Double, edges: Value | None, look: Look) -> Value:
    if not table.is_matrix or len(table) == 0:
        raise RError("a 2-way table has to be specified")
    counts = table.array[:, ::-1]  # the first level is at the top
    widths = counts.sum(axis=1) / counts.sum()
    rights = np.cumsum(widths + 0.02 * (edges is None))
    shares = counts / counts.sum(axis=1, keepdims=True)
    tops, levels = shares.cumsum(axis=1), counts.shape[1]
    look = look.otherwise(col=shades(levels), xaxs="i", yaxs="i", frame_plot=False, xpd=True)
    axes = new_panel(look, [rights[0] - widths[0], rights[-1]], [0, 1])
    fills = call("rep_len", look.get("col"), levels)
    lefts = rights - widths
    corners = np.repeat(lefts, levels), (tops - shares).ravel(), np.repeat(rights, levels)
    draw_rectangles(axes, *corners, tops.ravel(), look.but(col=fills))
    at, names = rights - widths / 2, column_names(table, 0)
    if edges is not None:
        at, names = np.r_[0, rights], label_texts(edges)
        roomy = np.diff(at, prepend=-1) > 0.04
        at, names = at[roomy], list(np.array(names)[roomy])
    name_ticks(axes, "x", at, names, look)
    legend_outside(Look().but(legend=table.axis_labels(1), fill=call("rev", fills)))
    return table


@builtin("spineplot(x, y = NULL, ...)")
def spineplot(x: Promise, y: Promise | None, dots: Dots) -> Invisible:
    """Draw the shares of a factor's levels across the groups or values of another variable."""
    look, first = Look.of(dots), x.value()
    if first.inherits("formula"):
        return Invisible(call("plot.formula", x, *([y] if y and len(y.value()) else []), dots))
    if y is None or not len(y.value()):
        return Invisible(_draw_spines(as_double(call("as.table", first)), None, look))
    return Invisible(spine_plot(first, y.value(), look.otherwise(xlab=written(x), ylab=written(y))))
