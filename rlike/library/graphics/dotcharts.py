"""Cleveland's dot charts."""

from __future__ import annotations

import numpy as np

from rlike.graphics import (
    Look,
    draw_points,
    draw_segments,
    name_ticks,
    new_panel,
)
from rlike.graphics.marks import recycled
from rlike.library.graphics.coordinates import column_names, numbers, texts_or
from rlike.runtime import Dots, builtin
from rlike.values import (
    Array,
    Numeric,
    RError,
    Value,
    Vector,
    as_factor,
    codes_of,
    is_factor,
    levels_of,
    make_factor,
)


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
    if x.is_matrix:
        count, width = x.array.shape
        names, headers = column_names(x, 0), column_names(x) or [str(i + 1) for i in range(width)]
        groups = groups or make_factor(np.repeat(np.arange(width), count), headers)
    if groups is not None and len(groups) != len(values):
        raise RError(f"there are {len(groups)} groups for {len(values)} values")
    names = list(recycled(np.array(texts_or(labels, names) or [""], object), len(values)))
    rows, headings = _grouped_rows(groups) if groups else (np.arange(1.0, len(values) + 1), {})
    look = Look.of(dots).otherwise(col=color, pch=21, bg="white")
    axes = new_panel(look, values, [0.5, max([0, *rows, *headings]) + 0.5])
    name_ticks(axes, "y", [*rows, *headings], [*names, *headings.values()], look)
    axes.tick_params("y", length=0)
    for heading in axes.get_yticklabels()[len(rows) :]:
        heading.set_fontweight("bold")
    left, right = axes.get_xlim()
    draw_segments(axes, [left], rows, [right], rows, Look().but(col=lcolor, lty=3))
    draw_points(axes, values, rows, look.but(cex=pt_cex))


def _grouped_rows(groups: Vector) -> tuple[Array, dict[float, str]]:
    """The height of each value, and the groups' headings by height. The first is at the top."""
    factor = as_factor(groups)
    upward = levels_of(factor)[::-1]
    rank = len(upward) - 1 - codes_of(factor)
    rows = np.empty(len(rank))
    rows[np.argsort(rank, kind="stable")] = np.arange(1, len(rank) + 1)
    rows += 2 * rank  # room for a heading and a gap
    tops = ((rows[rank == place], name) for place, name in enumerate(upward))
    return rows, {own.max() + 1: name for own, name in tops if len(own)}
