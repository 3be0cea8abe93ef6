"""Parallel coordinates: a line for each row, across a scale for each column."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rlike.plugin.api import (
    Dots,
    Double,
    Look,
    RError,
    Value,
    as_character,
    as_double,
    builtin,
    call,
    draw_segments,
    name_ticks,
    new_panel,
)

R_PACKAGE = "MASS"


@builtin("parcoord(x, col = 1, lty = 1, var.label = FALSE, ...)")
def parallel_coordinates(x: Value, col: Value, lty: Value, dots: Dots) -> None:
    """Draw each row as a line across the columns, each of which runs from its least to its most.

    Example:
        parcoord(iris[1:4], col = iris$Species)
    """
    matrix = as_double(call("data.matrix", x))
    if not matrix.is_matrix or not len(matrix):
        raise RError("'x' must be a matrix or data frame of numbers")
    low, high = np.fmin.reduce(matrix.array), np.fmax.reduce(matrix.array)
    heights = (matrix.array - low) / (high - low)
    at, look = np.arange(1.0, len(low) + 1), Look.of(dots).but(col=col, lty=lty)
    axes = new_panel(look.but(yaxt="n", frame_plot=False), at, [0, 1])
    name_ticks(axes, "x", at, as_character(matrix.axis_labels(1) or Double(at)).spelled(), look)
    draw_segments(axes, at, [0], at, [1], Look().but(col="gray70"))
    for left, (start, end) in enumerate(pairwise(heights.T), 1):
        draw_segments(axes, [left], start, [left + 1], end, look)
