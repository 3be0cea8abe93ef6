"""Naming the points of a scatter plot, so that no two names overlap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rlike.plugin.api import LETTER_WIDTH, Array, Look, draw_text, panel_points

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIDES = {3: (0, 1), 1: (0, -1), 4: (1, 0), 2: (-1, 0)}
"""R's `pos`, in order of preference, and the way that it moves a label."""
_MOST_TRIED = 500
_OFFSET = 0.4
SHARE_INSIDE = 0.78
"""Of a panel, what its titles and axes leave."""


def label_points(axes: Axes, points: Array, texts: Sequence[str], look: Look) -> None:
    """Each name goes on a free side of its point, or is left out. Earlier points come first."""
    panel = SHARE_INSIDE * np.array(panel_points(axes))
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    size, taken = look.font_size(), np.empty((0, 2, 2))
    for row, place in enumerate(((points - low) / (high - low) * panel)[:_MOST_TRIED]):
        half = np.array([LETTER_WIDTH * len(texts[row]), 1.0]) * size / 2
        for side, way in _SIDES.items():
            centre = place + way * (half + _OFFSET * size)
            is_inside = (half <= centre).all() and (centre + half <= panel).all()
            if is_inside and not (abs(taken[:, 0] - centre) < taken[:, 1] + half).all(1).any():
                taken = np.append(taken, [[centre, half]], axis=0)
                style = look.pick(row, "col").but(pos=side, offset=_OFFSET)
                draw_text(axes, points[row, :1], points[row, 1:], [texts[row]], style)
                break
