"""Drawing plots on a page of the current device, with plotnine's complaints as R's.

plotnine has no public way to draw on a figure that it did not make, so this uses its grid and
its layout engine. That is why its minor version is pinned.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import plotnine
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine
from plotnine._mpl.gridspec import p9GridSpec
from plotnine._mpl.layout_manager import PlotnineLayoutEngine
from plotnine.exceptions import PlotnineError, PlotnineWarning

from rlike.plugin.api import (
    NULL,
    Double,
    List,
    RError,
    as_double,
    counted,
    figure,
    page_size,
    warn,
)
from rlike_ggplot.bridge.arguments import text
from rlike_ggplot.bridge.assembly import assemble

_HEADING_INCHES = 0.35
_REMOVED = re.compile(r"Removed (\d+) rows")


class _Layouts(LayoutEngine):
    """Lays out each plot of a page within its own cell."""

    _adjust_compatible = True
    _colorbar_gridspec = False

    def __init__(self, plots: list[Any]) -> None:
        self._engines = [PlotnineLayoutEngine(plot) for plot in plots]

    def execute(self, fig: Figure) -> None:
        for engine in self._engines:
            engine.execute(fig)


def draw_page(picture: List) -> None:
    """Draw a plot, or an arrangement of them."""
    size = page_size()
    with figure(*size) as page, _as_r_conditions(), rc_context({"text.parse_math": False}):
        plots = list(_placed(picture, page, p9GridSpec(1, 1, page)[0]))
        for plot in plots:
            plot += plotnine.theme(figure_size=size, dpi=page.dpi)
            plot.draw()
        page.set_layout_engine(_Layouts(plots))


def _placed(picture: List, page: Figure, cell: Any) -> Iterator[Any]:
    """Each of the picture's plots, bound to its part of the cell."""
    if picture.inherits("ggplot"):
        plot = assemble(picture)
        plot.figure, plot._gridspec = page, p9GridSpec(1, 1, page, nest_into=cell)
        yield plot
        return
    cells = picture.field("cells", Double).array
    widths, heights = (picture.get(name) or NULL for name in ("widths", "heights"))
    grid = p9GridSpec(
        len(cells),
        len(cells.T),
        page,
        width_ratios=as_double(widths).tolist() or None,
        height_ratios=as_double(heights).tolist() or None,
        nest_into=cell,
    )
    _add_headings(picture, page, grid)
    for number, plot in zip(np.unique(cells), picture.field("plots", List).tolist(), strict=False):
        down, across = np.nonzero(cells == number)
        yield from _placed(
            plot, page, grid[down.min() : down.max() + 1, across.min() : across.max() + 1]
        )


def _add_headings(arrangement: List, page: Figure, grid: p9GridSpec) -> None:
    room, box = _HEADING_INCHES / page.get_figheight(), grid.bbox_relative
    for side, height, edge in (
        ("top", box.y1 - room / 2, 1 - room),
        ("bottom", box.y0 + room / 2, room),
    ):
        if heading := text(arrangement.get(side) or NULL):
            page.text((box.x0 + box.x1) / 2, height, heading, ha="center", va="center", size=12)
            grid.update(**{side: edge})


@contextmanager
def _as_r_conditions() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", PlotnineWarning)
        warnings.filterwarnings("ignore", "Smoothing requires")  # R skips a group of one point
        try:
            yield
        except (PlotnineError, ValueError, TypeError, LookupError, ArithmeticError) as problem:
            reason = problem.message if isinstance(problem, PlotnineError) else problem
            hint = (
                "Add the plot's parts one at a time, to find the one that does not suit the data."
            )
            raise RError(f"cannot draw the plot: {reason}", hint=hint) from problem
    for complaint in dict.fromkeys(str(each.message) for each in caught):
        if removed := _REMOVED.search(complaint):
            rows = counted(int(removed[1]), "row")
            warn(f"Removed {rows} containing missing values or values outside the scale range.")
        else:
            warn(complaint)
