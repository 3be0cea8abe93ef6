"""Placing a tree's nodes so that no two labels meet, and finding a page that holds them.

Lengths are in inches, at the usual size of text.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.plugin.api import Array, Look, as_double, call, figure, new_panel
from rlike_trees.cart.nodes import Node

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POINTS = 10.0
LINE = 1.25 * POINTS / 72
_LEAST_PAGE = np.array([6.0, 4.5])
_LONGEST_SIDE, _MARGIN, _TITLE, _MOST_ZOOM = 60.0, 0.2, 0.4, 1.4


def text_width(text: str, bold: bool = False) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=POINTS, weight="bold" if bold else "normal")
    measure = text_to_path.get_text_width_height_descent
    return max((measure(line, font, False)[0] / 72 for line in text.splitlines()), default=0.0)


def text_height(text: str) -> float:
    return LINE * len(text.splitlines())


def spread(root: Node, widths: Callable[[Node], list[float]]) -> tuple[dict[int, float], float]:
    """Each node's distance from the left edge, and the whole width.

    `widths` gives the room that a node needs on its own row, and for a leaf any rows below.
    Two subtrees slide together until their outlines touch on some row.
    """

    def outline(node: Node) -> tuple[dict[int, float], Array]:
        own = np.outer(widths(node), [-0.5, 0.5])
        if not node.children:
            return {node.number: 0.0}, own
        (left, left_edges), (right, right_edges) = map(outline, node.children)
        shared = min(len(left_edges), len(right_edges))
        half = (left_edges[:shared, 1] - right_edges[:shared, 0]).max() / 2
        left_edges, right_edges = left_edges - half, right_edges + half
        edges = max(left_edges, right_edges, key=len).copy()
        edges[:shared, 0], edges[:shared, 1] = left_edges[:shared, 0], right_edges[:shared, 1]
        places = {k: x - half for k, x in left.items()} | {k: x + half for k, x in right.items()}
        return {node.number: 0.0, **places}, np.vstack([own, edges])

    places, edges = outline(root)
    return {k: x - edges.min() for k, x in places.items()}, float(np.ptp(edges))


class Canvas(NamedTuple):
    """Axes on which y runs down from 0, and how much the drawing was scaled to fit them."""

    axes: Axes
    zoom: float

    def write(self, x: float, y: float, text: str, size: float = 1.0, **style: object) -> None:
        usual = {"ha": "center", "va": "center", "parse_math": False, "zorder": 4}
        self.axes.text(x, y, text).set(fontsize=POINTS * self.zoom * size, **usual | style)


@contextmanager
def canvas(width: float, height: float, look: Look) -> Iterator[Canvas]:
    """A page that grows with the tree, or under `par(mfrow)` the next panel."""
    needed = np.array([width, height]) + 2 * _MARGIN
    if as_double(call("par", "mfrow")).data.prod() > 1:
        axes = new_panel(look.but(axes=False))
        yield _fitted(axes, needed, _fill_cell(axes))
        return
    above, below = (_TITLE * len(look.text(name).splitlines()) for name in ("main", "sub"))
    size = np.maximum(needed * min(1, _LONGEST_SIDE / needed.max()), _LEAST_PAGE)
    size[1] += above + below
    with figure(*size) as page:
        wide, tall = page.get_size_inches()
        page.set_layout_engine("none")
        axes = page.add_axes((0, below / tall, 1, 1 - (above + below) / tall))
        titles = {"ha": "center", "va": "center", "parse_math": False, "wrap": True}
        page.text(0.5, 1 - 0.6 * above / tall, look.text("main")).set(
            size=13, weight="bold", **titles
        )
        page.text(0.5, 0.6 * below / tall, look.text("sub")).set(size=POINTS, **titles)
        yield _fitted(axes, needed, np.array([wide, tall - above - below]))


def _fill_cell(axes: Axes) -> Array:
    """Give the axes their whole cell, which a neighbour's labels would narrow. Returns its size."""
    page, cell = axes.get_figure(root=True), axes.get_subplotspec()
    assert page is not None and cell is not None
    (rows, columns), inches = cell.get_gridspec().get_geometry(), page.get_size_inches()
    width, height = len(cell.colspan) / columns, len(cell.rowspan) / rows - _TITLE / inches[1]
    axes.set_position((cell.colspan.start / columns, 1 - cell.rowspan.stop / rows, width, height))
    return np.asarray(inches * (width, height))


def _fitted(axes: Axes, needed: Array, room: Array) -> Canvas:
    zoom = min(float((room / needed).min()), _MOST_ZOOM)
    # The height is not stretched to fill the room, or a node's lines would drift apart.
    spare = _MARGIN + (room[1] / zoom - needed[1]) / 2
    axes.set(xlim=(-_MARGIN, needed[0] - _MARGIN), ylim=(needed[1] - 2 * _MARGIN + spare, -spare))
    axes.set_axis_off()
    return Canvas(axes, zoom)
