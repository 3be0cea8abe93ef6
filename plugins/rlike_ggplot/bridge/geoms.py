"""The geoms and coordinates in which plotnine differs from ggplot2."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import plotnine
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from plotnine.geoms.geom import geom

from rlike.plugin.api import LETTER_WIDTH
from rlike_ggplot.bridge.arguments import POINTS_PER_MM

_MARKERS = "so^+xDvX*DP*PXss" + "o^Dooos" + "D^v"
"""matplotlib's nearest marker to each of R's symbols, from 0 to 25."""
_FIRST_SOLID, _FIRST_FILLED = 15, 21
_SIDES = {"left": 0, "bottom": 0, "center": 0.5, "middle": 0.5, "right": 1, "top": 1}
_FACES = {1: "plain", 2: "bold", 3: "italic", 4: "bold.italic"}
_CAPITAL_HEIGHT = 0.75


def marker(shape: float | str) -> str:
    if isinstance(shape, str):
        return shape if shape in ". " else f"$\\mathrm{{{shape}}}$" if shape.isalnum() else "o"
    return _MARKERS[int(shape) % len(_MARKERS)]


def font(face: float | str) -> dict[str, str]:
    name = face if isinstance(face, str) else _FACES.get(int(face), "plain")
    return {
        "weight": "bold" if "bold" in name else "normal",
        "style": "italic" if "italic" in name else "normal",
    }


def _symbol(data: Any, shape: float | str) -> dict[str, Any]:
    """Only symbols 21 to 25 take a fill. Lower ones are hollow or solid."""
    number = _FIRST_SOLID if isinstance(shape, str) else shape
    fill = data["fill"] if number >= _FIRST_FILLED else data["color"]
    hollow = number < _FIRST_SOLID and marker(shape) not in "+x"
    return {"shape": marker(shape), "fill": "none" if hollow else fill, "size": data["size"] * 1.1}


class Points(plotnine.geom_point):
    """Shapes are R's numbers."""

    DEFAULT_AES = plotnine.geom_point.DEFAULT_AES | {"shape": 19, "fill": "none"}

    def draw_panel(self, data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes) -> None:
        for shape, rows in data.groupby("shape", sort=False, observed=True):
            self.draw_group(
                rows.assign(**_symbol(rows, shape)), panel_params, coord, ax, self.params
            )

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        key = pd.Series({**data, **_symbol(data, data["shape"])})
        return plotnine.geom_point.draw_legend(key, da, lyr)


class _WithMarkers(geom):
    """For geoms that draw points by plotnine's own code."""

    def use_defaults(self, data: pd.DataFrame, aes_modifiers: dict[str, Any]) -> pd.DataFrame:
        data = super().use_defaults(data, aes_modifiers)
        data["shape"] = [marker(shape) for shape in data["shape"]]
        return data


class PointRanges(_WithMarkers, plotnine.geom_pointrange):
    DEFAULT_AES = plotnine.geom_pointrange.DEFAULT_AES | {"shape": 19}


class Boxes(_WithMarkers, plotnine.geom_boxplot):
    DEFAULT_AES = plotnine.geom_boxplot.DEFAULT_AES | {"shape": 19}


class Smooth(plotnine.geom_smooth):
    DEFAULT_AES = plotnine.geom_smooth.DEFAULT_AES | {"color": "#3366FF"}


class Texts(plotnine.geom_text):
    """Sizes are in millimetres, and `hjust` and `vjust` are any numbers."""

    DEFAULT_AES = plotnine.geom_text.DEFAULT_AES | {"size": 3.6, "fontface": "plain"}
    DEFAULT_AES |= {"hjust": 0.5, "vjust": 0.5}
    DEFAULT_PARAMS = plotnine.geom_text.DEFAULT_PARAMS | {"check_overlap": False}

    def __init__(self, **options: Any) -> None:
        geom.__init__(self, **options)  # geom_text would rename hjust

    def draw_panel(self, data: pd.DataFrame, panel_params: Any, coord: Any, ax: Axes) -> None:
        taken: list[Any] = []
        ax.set(xlim=panel_params.x.range, ylim=panel_params.y.range)  # so that text can be measured
        for row in coord.transform(data, panel_params).itertuples():
            label = self._write(row, ax)
            if self.params["check_overlap"]:
                extent = label.get_window_extent()
                if extent.count_overlaps(taken):
                    label.remove()
                else:
                    taken.append(extent)

    def _write(self, row: Any, ax: Axes) -> Text:
        size, lines = row.size * POINTS_PER_MM, str(row.label).split("\n")
        across, up = (float(_SIDES.get(just, just)) for just in (row.hjust, row.vjust))
        # matplotlib aligns to an edge or the centre, so the rest is an offset.
        side, level = (int(np.clip(round(2 * just), 0, 2)) for just in (across, up))
        offset = complex(
            (side / 2 - across) * LETTER_WIDTH * max(map(len, lines)),
            (level / 2 - up) * _CAPITAL_HEIGHT * len(lines),
        ) * (size * np.exp(1j * np.radians(row.angle)))
        colour = to_rgba(row.color, row.alpha)
        box = {"boxstyle": "round", "fc": getattr(row, "fill", "none"), "ec": colour, "lw": 0.6}
        label = ax.annotate(
            "\n".join(lines),
            (row.x, row.y),
            (offset.real, offset.imag),
            textcoords="offset points",
            annotation_clip=False,
            ha=("left", "center", "right")[side],
            va=("baseline", "center_baseline", "top")[level],
            rotation=row.angle,
            rotation_mode="anchor",
            size=size,
            color=colour,
            bbox=box if "fill" in self.DEFAULT_AES else None,
            zorder=self.params["zorder"],
        )
        label.set(**font(row.fontface))
        return label

    @staticmethod
    def draw_legend(data: Any, da: Any, lyr: Any) -> Any:
        key = pd.Series({**data, "size": data["size"] * POINTS_PER_MM})
        return plotnine.geom_text.draw_legend(key, da, lyr)


class Labels(Texts):
    DEFAULT_AES = Texts.DEFAULT_AES | {"fill": "white"}


class Polar(plotnine.coord_cartesian):
    """Draws a circle within the panel's own limits, so its axes mean nothing and are hidden."""

    is_linear = False

    def __init__(self, theta: str = "x", start: float = 0, direction: int = 1) -> None:
        super().__init__(expand=False)
        self.theta, self.start, self.direction = theta, start, direction

    def aspect(self, panel_params: Any) -> float:
        return 1.0

    def distance(self, x: Any, y: Any, panel_params: Any) -> Any:
        """Long enough that every edge is cut into an arc."""
        return np.ones(len(x) - 1)

    def transform(self, data: pd.DataFrame, panel_params: Any, munch: bool = False) -> pd.DataFrame:
        data = self.munch(data, panel_params) if munch else data
        (left, right), (bottom, top) = panel_params.x.range, panel_params.y.range
        across, up = (data["x"] - left) / (right - left), (data["y"] - bottom) / (top - bottom)
        turn, radius = (across, up) if self.theta == "x" else (up, across)
        angle = self.direction * (2 * np.pi * turn + self.start)
        return data.assign(
            x=left + (right - left) * (0.5 + 0.42 * radius * np.sin(angle)),
            y=bottom + (top - bottom) * (0.5 + 0.42 * radius * np.cos(angle)),
        )
