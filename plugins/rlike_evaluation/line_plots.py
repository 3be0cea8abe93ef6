"""Plots with a line for each of several labels, such as a curve for each model."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Environment,
    List,
    Look,
    Value,
    call,
    current,
    draw_series,
    evaluate,
    make_factor,
    make_frame,
    new_panel,
    parse_expression,
)

_INKS = ("dodgerblue3", "darkorange2", "forestgreen", "red3", "purple", "grey30")
_LEGEND_LINE = 0.09
"""The share of a plot's height that a line of the legend needs."""

Lines = dict[str, tuple[Array, Array]]


def draw_labelled(lines: Lines, look: Look, xlab: str, ylab: str) -> None:
    """A line in its own colour for each label, and a legend below them if there are several."""
    across, up = (np.concatenate(values) for values in zip(*lines.values(), strict=True))
    room = (np.nanmax(up) - np.nanmin(up)) * _LEGEND_LINE * len(lines) if len(lines) > 1 else 0
    axes = new_panel(look, across, np.append(up, np.nanmin(up) - room), xlab=xlab, ylab=ylab)
    inks = Character(np.resize(np.array(_INKS, object), len(lines)))
    for (x, y), ink in zip(lines.values(), inks.tolist(), strict=True):
        draw_series(axes, x, y, look.otherwise(col=ink))
    if len(lines) > 1:
        call("legend", "bottomright", legend=Character(list(lines)), col=inks, lty=1, bty="n")


def ggplot_labelled(lines: Lines, xlab: str, ylab: str) -> Value:
    """The same, as a ggplot."""
    across, up = (np.concatenate(values) for values in zip(*lines.values(), strict=True))
    which = np.repeat(np.arange(len(lines)), [len(x) for x, _ in lines.values()])
    points = {"x": Double(across), "y": Double(up), "name": make_factor(which, list(lines))}
    colour = ", colour = name" if len(lines) > 1 else ""
    code = f"ggplot2::ggplot(points, ggplot2::aes(x, y{colour})) + ggplot2::geom_path()"
    code += " + ggplot2::labs(x = xlab, y = ylab)"
    variables = List.named({"points": make_frame(points), "xlab": xlab, "ylab": ylab})
    return evaluate(parse_expression(code), Environment.from_list(variables, current().globals))
