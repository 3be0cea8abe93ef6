"""Arrows whose heads keep their size and angle on the page. Importing this imports matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.transforms import IdentityTransform

from rlike.values import Array


class Arrows(Artist):
    """One for each row of x0, y0, x1, y1, with heads `length` points long where `code` says."""

    def __init__(self, ends: Array, length: float, angle: float, code: int, **style: Any) -> None:
        super().__init__()
        self._ends = ends.reshape(-1, 2)
        self._barbs = length * np.exp(1j * np.radians([angle, -angle]))
        self._code = code
        self._style = style
        self.set(zorder=style["zorder"], in_layout=False)

    def draw(self, renderer: RendererBase) -> None:
        start, end = (self.get_transform().transform(self._ends) @ [1, 1j]).reshape(-1, 2).T
        gap = np.full(len(start), complex(np.nan))
        strokes = [start, end, gap]
        for bit, tip, tail in ((1, start, end), (2, end, start)):
            if self._code & bit:
                back = np.divide(tail - tip, abs(tail - tip), out=gap.copy(), where=tip != tail)
                one, other = tip + self._barbs[:, None] * back * renderer.points_to_pixels(1)
                strokes += [one, tip, other, gap]
        path = np.column_stack(strokes).ravel()
        line = Line2D(path.real, path.imag, transform=IdentityTransform(), **self._style)
        line.set_clip_box(self.get_clip_box())
        line.draw(renderer)
