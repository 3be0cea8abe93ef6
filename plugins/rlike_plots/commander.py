"""R Commander's own plots, from the RcmdrMisc package."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    Promise,
    RError,
    Value,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    deparse_line,
    draw_points,
    draw_rectangles,
    draw_series,
    is_text,
    name_ticks,
    new_panel,
)
from rlike_plots.cases import numbers
from rlike_plots.groups import GROUP_COLOURS, add_key

R_PACKAGE = "RcmdrMisc"

ErrorBars = Literal["se", "sd", "conf.int", "none"]


def _samples(x: Promise, by: Promise | None) -> dict[str, Array]:
    """The known values of each group, under a heading such as "gender = male"."""
    if by is None or by.value() is NULL:
        groups = {"": numbers(x.value())}
    else:
        parts = as_list(call("split", x.value(), by.value(), drop=True)).items()
        groups = {f"{deparse_line(by.expr)} = {level}": numbers(part) for level, part in parts}
    if not groups:
        raise RError("every value's group is NA")
    return {heading: values[np.isfinite(values)] for heading, values in groups.items()}


def _stacked(samples: dict[str, Array], look: Look, draw: Callable[[str, Look], None]) -> None:
    """One panel for each group, down the page."""
    usual = call("par", mfrow=Integer([len(samples), 1])) if len(samples) > 1 else None
    try:
        for heading in samples:
            draw(heading, look.but(main=heading, font_main=1) if heading else look)
        if "main" in look and "" not in samples:
            call("title", look.get("main"), outer=True)
    finally:
        if usual is not None:
            call("par", usual)


def _edges(x: Promise, breaks: Value) -> Array:
    return numbers(call("$", call("hist", x, breaks=breaks, plot=False), "breaks"))


def _counts(values: Array, edges: Array) -> Array:
    return numbers(call("$", call("hist", Double(values), Double(edges), plot=False), "counts"))


@builtin('Hist(x, groups, scale = "frequency", breaks = "Sturges", ...)')
def histogram(
    x: Promise,
    groups: Promise | None,
    scale: Literal["frequency", "percent", "density"],
    breaks: Value,
    dots: Dots,
) -> None:
    """Draw a histogram of counts, percentages or densities, or one for each group.

    Example:
        Hist(titanic$age, scale = "percent")
    """
    edges, samples = _edges(x, breaks), _samples(x, groups)
    heights = {}
    for heading, values in samples.items():
        size = max(len(values), 1)
        units = {"frequency": 1, "percent": size / 100, "density": size * np.diff(edges)}
        heights[heading] = _counts(values, edges) / units[scale]
    top = np.nanmax(np.concatenate(list(heights.values())))

    def draw(heading: str, look: Look) -> None:
        axes = new_panel(look, edges, [0, top], frame_plot=False)
        draw_rectangles(axes, edges[:-1], [0], edges[1:], heights[heading], look)

    look = Look.of(dots).otherwise(xlab=deparse_line(x.expr), ylab=scale, col="lightsteelblue")
    _stacked(samples, look, draw)


@builtin('Dotplot(x, by, bin = FALSE, breaks = "Sturges", ...)')
def dot_plot(x: Promise, by: Promise | None, bin: bool, breaks: Value, dots: Dots) -> None:
    """Draw a dot for each value, stacked where values are equal, or with `bin = TRUE`, close.

    Example:
        Dotplot(mtcars$mpg)
    """
    samples = {heading: np.sort(values) for heading, values in _samples(x, by).items()}
    if bin:
        edges = _edges(x, breaks)
        middles = (edges[:-1] + edges[1:]) / 2
        for heading, values in samples.items():
            samples[heading] = np.repeat(middles, _counts(values, edges).astype(int))
    everything = np.concatenate(list(samples.values()))
    levels = {name: np.arange(len(v)) - np.searchsorted(v, v) for name, v in samples.items()}
    top = max(20 / len(samples), *(level.max(initial=0) for level in levels.values()))

    def draw(heading: str, look: Look) -> None:
        axes = new_panel(look, everything, [-0.5, top], yaxt="n", frame_plot=False)
        draw_points(axes, samples[heading], levels[heading], look)

    _stacked(samples, Look.of(dots).otherwise(xlab=deparse_line(x.expr), pch=16), draw)


@builtin(
    'plotMeans(response, factor1, factor2, error.bars = "se", level = 0.95, ..., connect = TRUE)'
)
def plot_means(
    response: Promise,
    factor1: Promise,
    factor2: Promise | None,
    error_bars: ErrorBars,
    level: float,
    dots: Dots,
    connect: bool,
) -> None:
    """Draw the mean of each group with error bars, and a line for each level of a second factor.

    Example:
        plotMeans(chickwts$weight, chickwts$feed, error.bars = "se")
    """
    if not isinstance(response.value(), Integer | Double) or response.value().inherits("factor"):
        raise RError("Argument response must be numeric.")
    y, traced = response.value(), factor2 is not None and factor2.value() is not NULL
    second = factor2.value() if factor2 and traced else call("rep", "", len(y))
    cells = List([factor1.value(), second])
    table = as_double(call("tapply", y, cells, "mean", na_rm=True))
    reach = _error_bars(y, cells, error_bars, level)
    look = Look.of(dots).otherwise(
        main="Plot of Means",
        xlab=deparse_line(factor1.expr),
        ylab=f"mean of {deparse_line(response.expr)}",
        col=Character(GROUP_COLOURS),
        pch=Integer([16, 17, 15, 18, 1, 2]),
        lty=Integer(range(1, 7)),
        type="o" if connect else "p",
        cex=1.3,
    )
    means, at = table.array, np.arange(1.0, len(table.array) + 1)
    axes = new_panel(look, [0.6, len(at) + 0.4], np.ravel([means - reach, means + reach]))
    name_ticks(axes, "x", at, as_character(table.axis_labels(0) or NULL).tolist(), look)
    for i, (middle, half) in enumerate(zip(means.T, reach.T, strict=True)):
        own, x = look.pick(i, "col", "pch", "lty"), at + 0.04 * (i - (means.shape[1] - 1) / 2)
        if error_bars != "none":
            axes.errorbar(x, middle, half, fmt="none", color=own.colour(), capsize=4, linewidth=1)
        draw_series(axes, x, middle, own)
    if factor2 and traced:
        title = look.text("legend.lab", deparse_line(factor2.expr))
        add_key(as_character(table.axis_labels(1) or NULL).tolist(), title, look)


def _error_bars(y: Value, cells: List, kind: ErrorBars, level: float) -> Array:
    """How far each cell's bar reaches on either side of its mean."""
    spread = as_double(call("tapply", y, cells, "sd", na_rm=True)).array
    sizes = as_double(call("tapply", call("complete.cases", y), cells, "sum")).array
    t = as_double(call("qt", (1 + level) / 2, Double.from_array(np.fmax(sizes - 1, 1)))).array
    multiples = {"sd": 1, "se": 1 / np.sqrt(sizes), "conf.int": t / np.sqrt(sizes), "none": 0}
    return np.asarray(np.nan_to_num(spread * multiples[kind]))


@builtin('Barplot(x, by, scale = "frequency", conditional = TRUE, style = "divided", ...)')
def bar_plot(
    x: Promise,
    by: Promise | None,
    scale: Literal["frequency", "percent"],
    conditional: bool,
    style: Literal["divided", "parallel"],
    dots: Dots,
) -> Invisible:
    """Draw a bar for each category, divided or set side by side by the levels of `by`.

    Percentages are within each category of `x`, or with conditional = FALSE, of all the rows.

    Example:
        Barplot(factor(mtcars$cyl), by = factor(mtcars$am), style = "parallel")
    """
    if not is_text(x.value()):
        raise RError("x must be a factor", hint=f"Write factor({deparse_line(x.expr)}).")
    look = Look.of(dots).otherwise(xlab=deparse_line(x.expr), ylab=scale.title())
    groups = [] if by is None or by.value() is NULL else [by.value()]
    heights = call("table", *groups, x.value())
    if scale == "percent":
        margin = 2 if groups and conditional else None
        heights = call("*", 100.0, call("prop.table", heights, margin))
    if by and groups:
        key = List.named({"title": look.text("legend.title", deparse_line(by.expr))})
        look = look.but(beside=style == "parallel", legend_text=True, args_legend=key)
    return Invisible(call("barplot", heights, look.dots()))
