"""Putting plots on a page: printing one, arranging several, and saving to a file."""

from __future__ import annotations

import math
from pathlib import PurePath
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Dots,
    Double,
    Invisible,
    List,
    RError,
    Unsupported,
    Value,
    as_double,
    as_list,
    box,
    builtin,
    call,
    message,
    name_of,
    require_memory,
)
from rlike_ggplot.plots import as_plot, defaults

_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_DEVICES = {"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "tif": "tiff", "tiff": "tiff"}
_DEVICES |= {"pdf": "pdf", "svg": "svg"}
_DPI = {"screen": 72.0, "print": 300.0, "retina": 320.0}
_USUAL_INCHES, _MOST_INCHES = 7.0, 50


@builtin("print.ggplot(x, ...)", "plot.ggplot(x, ...)")
def print_plot(x: List) -> Invisible:
    """Draw a ggplot. Inside a loop or a function, a plot shows only if you print() it."""
    from rlike_ggplot.bridge.drawing import draw_page

    defaults().last_plot = x
    draw_page(x)
    return Invisible(x)


@builtin(
    "arrangeGrob(..., grobs = list(), nrow = NULL, ncol = NULL, widths = NULL, heights = NULL,"
    " layout_matrix = NULL, top = NULL, bottom = NULL)",
    package="gridExtra",
)
def arrange(
    dots: Dots,
    grobs: List,
    nrow: int | None,
    ncol: int | None,
    widths: Double | None,
    heights: Double | None,
    layout_matrix: Double | None,
    top: Value,
    bottom: Value,
) -> List:
    """As grid.arrange(), without drawing: for ggsave(), or to go inside another arrangement.

    Example:
        p <- ggplot2::qplot(wt, mpg, data = mtcars)
        plot(arrangeGrob(p, p + ggplot2::geom_line(), nrow = 1))
    """
    given = [*dots.values, *grobs.tolist()]
    plots = [plot if plot.inherits("gtable") else as_plot(plot) for plot in given]
    if not plots:
        raise RError("there are no plots to arrange")
    cells = layout_matrix or _cells(len(plots), nrow, ncol)
    if not cells.is_matrix or len(np.unique(cells.data[~cells.is_na()])) < len(plots):
        raise RError("`layout_matrix` must be a matrix with a number for each plot")
    for name, sizes, count in zip(
        ("heights", "widths"), (heights, widths), cells.array.shape, strict=True
    ):
        if sizes and (len(sizes) != count or not (sizes.data > 0).all()):
            raise RError(f"`{name}` must be {count} positive numbers")
    fields = {"plots": List(plots), "cells": cells, "widths": widths, "heights": heights}
    return List.named({**fields, "top": top, "bottom": bottom}).with_class("gtable")


def _cells(count: int, rows: int | None, columns: int | None) -> Double:
    if not rows and not columns:
        columns = 1 if count <= 3 else 2 if count <= 6 else math.ceil(count / math.ceil(count**0.5))
    rows = rows or math.ceil(count / (columns or 1))
    columns = columns or math.ceil(count / rows)
    if min(rows, columns) < 1 or rows * columns < count:
        raise RError(
            "nrow * ncol >= n is not TRUE", hint=f"{count} plots need more rows or columns."
        )
    require_memory(rows * columns, bytes_each=10_000)
    return Double.from_array(np.arange(1.0, rows * columns + 1).reshape(rows, columns))


@builtin("grid.arrange(...)", package="gridExtra")
def grid_arrange(dots: Dots) -> Invisible:
    """Draw several ggplots on one page, in nrow rows and ncol columns. top is a title.

    Example:
        library(ggplot2)
        cars <- ggplot(mtcars, aes(wt))
        grid.arrange(cars + geom_histogram(bins = 8), cars + geom_point(aes(y = mpg)), ncol = 2)
    """
    return print_arrangement(as_list(call("arrangeGrob", dots)))


@builtin("print.gtable(x, ...)", "plot.gtable(x, ...)", package="gridExtra")
def print_arrangement(x: List) -> Invisible:
    """Draw what arrangeGrob() made."""
    from rlike_ggplot.bridge.drawing import draw_page

    draw_page(x)
    return Invisible(x)


@builtin(
    "ggsave(filename, plot = ggplot2::last_plot(), device = NULL, path = NULL, scale = 1,"
    ' width = NA, height = NA, units = c("in", "cm", "mm", "px"), dpi = 300,'
    ' limitsize = TRUE, bg = "white")'
)
def ggsave(
    filename: Value,
    plot: Value,
    device: str | None,
    path: str | None,
    scale: float,
    width: float,
    height: float,
    units: Literal["in", "cm", "mm", "px"],
    dpi: Value,
    limitsize: bool,
    bg: str,
) -> Invisible:
    """Save a ggplot, by default the last: ggsave("sales.png", width = 6, height = 4).

    The name ends in .png, .jpg, .tiff, .pdf or .svg. The size is in inches.

    Example:
        p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()
        ggsave(tempfile(fileext = ".png"), p, width = 4, height = 3, dpi = 100)
    """
    name = name_of(filename)
    if name is None:
        raise RError(
            "`filename` must be a string", hint='The name comes first: ggsave("a.png", p).'
        )
    if plot is NULL:
        raise RError(
            "there is no plot to save", hint="ggsave() saves ggplots. For others, use png()."
        )
    file = str(PurePath(path, name)) if path else name
    resolution = _DPI.get(name_of(dpi) or "") or float(as_double(dpi).data[0])
    per_inch = _PER_INCH.get(units, resolution)
    inches = [scale * (_USUAL_INCHES if math.isnan(n) else n / per_inch) for n in (width, height)]
    if limitsize and max(inches) >= _MOST_INCHES:
        raise RError(
            f"Dimensions exceed {_MOST_INCHES} inches.",
            hint='width and height are in inches. For pixels, add units = "px".',
        )
    if math.isnan(width + height):
        message(f"Saving {inches[0] * per_inch:.3g} x {inches[1] * per_inch:.3g} {units} image\n")
    kind = _device_for(device or PurePath(name).suffix[1:])
    raster = {} if kind in ("pdf", "svg") else {"units": "in", "res": resolution, "bg": bg}
    picture = plot if plot.inherits("gtable") else as_plot(plot)
    previous = call("dev.cur")
    call(kind, file, width=inches[0], height=inches[1], **raster)
    try:
        call("print", picture)
    finally:
        call("dev.off")
        if as_double(previous).data[0] > 1:
            call("dev.set", previous)
    return Invisible(box(file))


def _device_for(extension: str) -> str:
    if kind := _DEVICES.get(extension.lower()):
        return kind
    raise Unsupported(
        f"Unknown graphics device '{extension}'",
        hint="End the file's name in .png, .jpg, .tiff, .pdf or .svg.",
    )
