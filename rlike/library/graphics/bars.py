"""Amounts by category: bar charts, dot charts and pies."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rlike.graphics import (
    Look,
    current_panel,
    draw_points,
    draw_polygons,
    draw_rectangles,
    draw_segments,
    draw_text,
    name_ticks,
    new_panel,
)
from rlike.graphics.marks import FILL, recycled
from rlike.library.graphics.coordinates import column_names, formula_data, numbers, texts_or
from rlike.library.graphics.legends import legend_outside
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call
from rlike.values import (
    Array,
    Character,
    Double,
    List,
    Logical,
    Numeric,
    Promise,
    RError,
    Value,
    Vector,
    as_factor,
    codes_of,
    is_factor,
    levels_of,
    make_factor,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SLICES = Character("#F4F4F4 lightblue mistyrose lightcyan lavender cornsilk".split())


def shades(count: int) -> Value:
    """Default fills that run from dark to light, as R's greys do."""
    return call(call("colorRampPalette", Character(["#3B5B80", "#DCE6F0"])), count)


@builtin(
    "barplot(height, width = 1, space = NULL, names.arg = NULL, legend.text = NULL,"
    " beside = FALSE, horiz = FALSE, axisnames = TRUE, plot = TRUE, offset = 0, add = FALSE,"
    " args.legend = NULL, ...)",
    generic=True,
)
def barplot(
    height: Value,
    width: Double,
    space: Double | None,
    names_arg: Value | None,
    legend_text: Value | None,
    beside: bool,
    horiz: bool,
    axisnames: bool,
    plot: bool,
    offset: Double,
    add: bool,
    args_legend: List | None,
    dots: Dots,
) -> Value | Invisible:
    """Draw bars. A matrix's columns are stacked, or with `beside = TRUE` grouped.

    The result is the middle of each bar, where `text` can put a label.

    Example:
        barplot(table(titanic$survived, titanic$pclass), beside = TRUE, legend.text = TRUE)
    """
    height = _heights(height)
    is_matrix = height.is_matrix
    table = numbers(height).reshape(height.dim if is_matrix else (-1, 1), order="F")
    grouped, stacked = is_matrix and beside, is_matrix and not beside
    count = table.shape[1] if stacked else table.size
    widths = recycled(width.data, count)
    rights = np.cumsum(_gaps(space, table, grouped, count) * width.data.mean() + widths)
    middles = rights - widths / 2
    result = (
        Double(middles) if stacked else Double.from_array(middles.reshape(table.shape, order="F"))
    )
    if not plot:
        return result

    look = Look.of(dots).otherwise(col=shades(len(table)) if is_matrix else FILL, frame_plot=False)
    layers = len(table) if stacked else 1
    floors = np.repeat(recycled(offset.data, count), layers)
    tops = (table.cumsum(axis=0) if stacked else table).ravel(order="F") + floors
    bottoms = tops - table.ravel(order="F")
    if ("x" if horiz else "y") in look.text("log"):
        if (tops <= 0).any():
            raise RError("log scale error: at least one 'height + offset' value <= 0")
        bottoms = np.where(bottoms > 0, bottoms, 0.9 * np.nanmin(tops))
    axes = (
        current_panel() if add else _bar_panel(look, rights - widths, rights, bottoms, tops, horiz)
    )
    sides = np.repeat(rights - widths, layers), np.repeat(rights, layers)
    left, right, bottom, top = (bottoms, tops, *sides) if horiz else (*sides, bottoms, tops)
    fills = call("rep_len", look.get("col"), len(table)) if stacked else look.get("col")
    draw_rectangles(axes, left, bottom, right, top, look.but(col=fills))

    names = texts_or(names_arg, column_names(height) if is_matrix else height.names or [])
    if axisnames and (names or not add):
        _name_bars(axes, middles, len(table) if grouped else 1, names, horiz, look)
    if isinstance(legend_text, Logical):
        legend_text = height.axis_labels(0) if legend_text.is_true().any() else None
    if legend_text is not None:
        _bar_legend(legend_text, look.get("col"), stacked and not horiz, args_legend)
    return Invisible(result)


def _heights(height: Value) -> Numeric:
    if not isinstance(height, Numeric) or is_factor(height) or len(height.dim or ()) > 2:
        hint = "To count categories, use barplot(table(x)). For a data frame, use as.matrix()."
        raise RError("'height' must be a vector or a matrix", hint=hint)
    if not len(height):
        raise RError("need finite 'xlim' values", hint="There are no bars to draw.")
    return height


def _gaps(space: Double | None, table: Array, grouped: bool, count: int) -> Array:
    """The space before each bar. Two numbers mean within a group, and between groups."""
    gaps = np.array([0.0, 1.0] if grouped else [0.2]) if space is None else space.data
    if grouped and len(gaps) == 2:
        gaps = np.r_[gaps[1], np.full(len(table) - 1, gaps[0])]
    return recycled(gaps, count)


def _bar_panel(
    look: Look, lefts: Array, rights: Array, bottoms: Array, tops: Array, horiz: bool
) -> Axes:
    along, values = np.r_[lefts, rights], np.r_[bottoms, tops]
    axes = new_panel(look, *((values, along) if horiz else (along, values)))
    limit = "xlim" if horiz else "ylim"
    low, high = axes.get_xlim() if horiz else axes.get_ylim()
    floor = np.nanmin(values)
    # Bars stand on the axis, where other plots leave a margin.
    axes.set(**{limit: look.limits(limit) or (floor if floor >= 0 else low, high)})
    (axes.yaxis if horiz else axes.xaxis).set_ticks([])
    axes.tick_params("y" if horiz else "x", length=0, pad=6)
    return axes


def _name_bars(
    axes: Axes, middles: Array, group_size: int, names: list[str], horiz: bool, look: Look
) -> None:
    at = middles if len(names) == len(middles) else middles.reshape(-1, group_size).mean(axis=1)
    if names and len(names) != len(at):
        raise RError("incorrect number of names", hint=f"{len(at)} are needed, not {len(names)}.")
    names = ["NA" if name is None else name for name in names]
    name_ticks(axes, "y" if horiz else "x", at[: len(names)], names, look.but(axes=True))


def _bar_legend(labels: Value, fills: Value, upward: bool, options: List | None) -> None:
    fills = call("rep_len", fills, len(labels))
    if upward:  # in the order of the stack
        labels, fills = call("rev", labels), call("rev", fills)
    look = Look(dict(options.items()) if options else {}).otherwise(legend=labels, fill=fills)
    if "x" in look:
        call("legend", look.dots())
    else:
        legend_outside(look)


@builtin("barplot.formula(formula, data = NULL, subset, ...)")
def barplot_formula(
    formula: Value, data: Value | None, subset: Promise | None, dots: LazyDots
) -> Invisible:
    """Draw a bar for each row: `barplot(sales ~ region, d)`."""
    frame, given = formula_data(formula, data, subset, dots)
    factors = List.named(frame.predictors)
    if numbers(call("table", factors)).max(initial=0) > 1:
        raise RError(
            "duplicated categorical values in the formula",
            hint="Each bar needs one row. Summarise first, with aggregate() or tapply().",
        )
    look, labels = Look.of(given), [list(frame.columns)[-1], frame.response_name]
    xlab, ylab = labels[::-1] if look.flag("horiz", False) else labels
    heights = call("tapply", frame.response, factors, "sum")
    heights = call("c", heights) if len(factors) == 1 else heights
    return Invisible(call("barplot", heights, look.otherwise(xlab=xlab, ylab=ylab).dots()))


@builtin(
    'dotchart(x, labels = NULL, groups = NULL, ..., color = NULL, gcolor = "black",'
    ' lcolor = "gray", pt.cex = NULL)',
    ignore=["gcolor"],
)
def dotchart(
    x: Value,
    labels: Value | None,
    groups: Vector | None,
    dots: Dots,
    color: Value,
    lcolor: Value,
    pt_cex: Value,
) -> None:
    """Draw a labelled row for each value, with a dot at the value."""
    if not isinstance(x, Numeric) or is_factor(x):
        raise RError("'x' must be a numeric vector or matrix")
    values, names = numbers(x), x.names or []
    if x.dim and len(x.dim) == 2:
        names = column_names(x, 0)
        headers = column_names(x) or [str(i + 1) for i in range(x.dim[1])]
        groups = groups or make_factor(np.arange(len(x)) // x.dim[0], headers)
    names = list(recycled(np.array(texts_or(labels, names) or [""], object), len(values)))
    factor = None if groups is None else as_factor(groups)
    rank = (
        np.zeros(len(values), int)
        if factor is None
        else len(levels_of(factor)) - 1 - codes_of(factor)
    )
    rows = np.empty(len(values))
    rows[np.argsort(rank, kind="stable")] = np.arange(1, len(values) + 1)
    rows += 2 * rank
    headings = {
        rows[rank == place].max() + 1: name
        for place, name in enumerate(levels_of(factor)[::-1] if factor else [])
        if (rank == place).any()
    }
    look = Look.of(dots).otherwise(col=color, pch=21, bg="white")
    axes = new_panel(look, values, [0.5, max([*rows, *headings]) + 0.5])
    name_ticks(axes, "y", [*rows, *headings], [*names, *headings.values()], look)
    axes.tick_params("y", length=0)
    for heading in axes.get_yticklabels()[len(rows) :]:
        heading.set_fontweight("bold")
    left, right = axes.get_xlim()
    draw_segments(axes, [left], rows, [right], rows, Look().but(col=lcolor, lty=3))
    draw_points(axes, values, rows, look.but(cex=pt_cex))


@builtin(
    "pie(x, labels = NULL, edges = 200, radius = 0.8, clockwise = FALSE,"
    " init.angle = if (clockwise) 90 else 0, ...)",
    ignore=["edges"],
)
def pie(
    x: Value, labels: Value | None, radius: float, clockwise: bool, init_angle: float, dots: Dots
) -> None:
    """Draw a pie chart."""
    if (
        not isinstance(x, Numeric)
        or is_factor(x)
        or not (numbers(x) >= 0).all()
        or not numbers(x).any()
    ):
        hint = "To count categories, use pie(table(x))."
        raise RError("'x' values must be positive.", hint=hint)
    look = Look.of(dots).otherwise(col=_SLICES)
    shares = np.r_[0, numbers(x).cumsum()] / numbers(x).sum()
    angles = np.radians(init_angle) + 2 * np.pi * shares * (-1 if clockwise else 1)
    axes = new_panel(look.but(axes=False, asp=1), [-1, 1], [-1, 1])
    arcs = radius * np.exp(1j * np.linspace(angles[:-1], angles[1:], 120).T)
    draw_polygons(axes, [np.c_[np.r_[arc.real, 0], np.r_[arc.imag, 0]] for arc in arcs], look)
    names = texts_or(labels, x.names or [str(i + 1) for i in range(len(x))])
    rims = radius * np.exp(0.5j * (angles[:-1] + angles[1:]))
    for name, rim, end in zip(names, rims, _spread(1.08 * rims), strict=False):
        if name:
            draw_segments(axes, [rim.real], [rim.imag], [end.real], [end.imag], Look().but(lwd=0.7))
            beside = Look().but(pos=4 if end.real >= 0 else 2, offset=0.2, xpd=True)
            draw_text(axes, [end.real], [end.imag], [name], beside.but(cex=look.get("cex")))


def _spread(places: Array, gap: float = 0.085) -> Array:
    """Move the labels of thin slices apart, up each side of the pie."""
    heights = places.imag.copy()
    for side in (places.real >= 0, places.real < 0):
        order = np.flatnonzero(side)[np.argsort(heights[side])]
        steps = gap * np.arange(len(order))
        heights[order] = np.maximum.accumulate(heights[order] - steps) + steps
    clear = np.sqrt(np.maximum(np.abs(places) ** 2 - heights**2, places.real**2))
    moved: Array = np.copysign(clear, places.real) + 1j * heights
    return moved
