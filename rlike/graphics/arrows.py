"""Arrows whose heads keep their size and angle on the page. Importing this imports matplotlib."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.transforms import IdentityTransform

from rlike.values import Array


class Arrow(Artist):
    """From one place to another, with heads `length` points long at the ends that `code` names."""

    def __init__(self, ends: Array, length: float, angle: float, code: int, **style: Any) -> None:
        super().__init__()
        self._ends = ends.reshape(2, 2)
        self._barbs = length * np.exp(1j * np.radians([angle, -angle]))
        self._code = code
        self._style = style
        self.set(zorder=style["zorder"], in_layout=False)

    def draw(self, renderer: RendererBase) -> None:
        start, end = self.get_transform().transform(self._ends) @ [1, 1j]
        path = [start, end]
        for bit, tip, tail in ((1, start, end), (2, end, start)):
            if self._code & bit and tip != tail:
                back = (tail - tip) / abs(tail - tip) * renderer.points_to_pixels(1)
                one, other = tip + back * self._barbs
                path += [complex(np.nan), one, tip, other]
        line = Line2D(np.real(path), np.imag(path), transform=IdentityTransform(), **self._style)
        line.set_clip_box(self.get_clip_box())
        line.draw(renderer)
