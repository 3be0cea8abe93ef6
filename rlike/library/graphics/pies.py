"""Pie charts."""

from __future__ import annotations

import numpy as np

from rlike.graphics import (
    Look,
    draw_polygons,
    draw_segments,
    draw_text,
    new_panel,
)
from rlike.library.graphics.coordinates import numbers, texts_or
from rlike.runtime import Dots, builtin
from rlike.values import (
    Array,
    Character,
    Numeric,
    RError,
    Value,
    is_factor,
)

_SLICES = Character("#F4F4F4 lightblue mistyrose lightcyan lavender cornsilk".split())


@builtin(
    "pie(x, labels = NULL, edges = 200, radius = 0.8, clockwise = FALSE,"
    " init.angle = if (clockwise) 90 else 0, ...)",
    ignore=["edges"],
)
def pie(
    x: Value, labels: Value | None, radius: float, clockwise: bool, init_angle: float, dots: Dots
) -> None:
    """Draw a pie chart."""
    sizes = numbers(x) if isinstance(x, Numeric) and not is_factor(x) else np.zeros(1)
    if not isinstance(x, Numeric) or not ((sizes >= 0).all() and 0 < sizes.sum() < np.inf):
        hint = "To count categories, use pie(table(x))."
        raise RError("'x' values must be positive.", hint=hint)
    look = Look.of(dots).otherwise(col=_SLICES)
    shares = np.r_[0, sizes.cumsum()] / sizes.sum()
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
