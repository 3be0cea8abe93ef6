"""What these plots share: picking out unusual cases, naming them, and smoothing the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import Array, Double, Look, Value, as_double, call, draw_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_SMOOTHED = 10_000


def numbers(value: Value) -> Array:
    return as_double(value).data


def largest(sizes: Array, count: int) -> Array:
    """The positions of the largest few, the very largest first."""
    return np.argsort(-sizes, kind="stable")[: min(max(count, 0), int(np.isfinite(sizes).sum()))]


def name_cases(axes: Axes, x: Array, y: Array, names: Sequence[str] | Array) -> None:
    """Write each name on the roomier side of its point, moved down from any that it would cover."""
    if not len(x):
        return
    to_panel = axes.transScale + axes.transLimits
    places = to_panel.transform(np.column_stack([x, y]))
    look = Look().but(cex=0.75, offset=0.6, xpd=True)
    line = 1.5 * look.font_size() / 72 * axes.figure.dpi / axes.bbox.height
    written: list[Array] = []
    for i in np.argsort(-places[:, 1], kind="stable"):
        place = places[i]
        for other in written:
            if abs(other[0] - place[0]) < 0.3 and abs(other[1] - place[1]) < line:
                place[1] = other[1] - line
        written.append(place)
        across, up = to_panel.inverted().transform(place)
        draw_text(axes, [across], [up], [names[i]], look.but(pos=2 if place[0] > 0.5 else 4))


def add_smooth(x: Array, y: Array, look: Look, *, robust: bool = True) -> None:
    known = np.flatnonzero(np.isfinite(x + y))
    known = known[:: len(known) // _MOST_SMOOTHED + 1]
    if len(known) > 2:
        curve = call("lowess", Double(x[known]), Double(y[known]), iter=3 * robust)
        call("lines", curve, look.dots())
