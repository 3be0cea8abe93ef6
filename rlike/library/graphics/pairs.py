"""A scatter plot for every pair of variables."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from rlike.graphics import Look, figure
from rlike.graphics.devices import device
from rlike.graphics.panels import (
    DIRECTIONS,
    LETTER_WIDTH,
    axis_limits,
    axis_of,
    font,
    panel_points,
    prepare_panel,
)
from rlike.library.graphics.coordinates import column_names, formula_data, matrix_of, texts_or
from rlike.runtime import Dots, LazyDots, builtin, call
from rlike.values import Array, Character, Double, Function, List, Promise, RError, Value, box

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_VARIABLES = 25
_MARGIN = 0.5
_FOR_THE_PAGE = ("main", "gap", "log", "xlim", "ylim", "oma", "cex.labels", "font.labels")


@builtin(
    "pairs(x, labels, panel = points, ..., lower.panel = panel, upper.panel = panel,"
    " diag.panel = NULL)",
    generic=True,
    ignore=["panel"],
)
def pairs(
    x: Value,
    labels: Value | None,
    dots: Dots,
    lower_panel: Function | None,
    upper_panel: Function | None,
    diag_panel: Function | None,
) -> None:
    """Draw a scatter plot of each pair of columns.

    Example:
        pairs(iris[1:4], col = iris$Species)
    """
    table, names = _variables(x)
    names, look, count = texts_or(labels, names), Look.of(dots), table.shape[1]
    if len(names) < count:
        raise RError(f"there are {len(names)} labels for {count} columns")
    limits = {way: [axis_limits(look, way, column) for column in table.T] for way in DIRECTIONS}
    side = min(max(1.35 * count, 6.5), 12.0)
    heading = 0.4 * ("main" in look)
    with figure(side, side + heading) as page:
        page.suptitle(look.text("main"), **font(look, "main"))
        across, up = _MARGIN / side, _MARGIN / (side + heading)
        grid = page.add_gridspec(
            count, count, left=across, right=1 - across, bottom=up, top=1 - up * (1 + 2 * heading)
        )
        grid.update(wspace=0.1, hspace=0.1)
    target, extras = device(), look.without(*_FOR_THE_PAGE).dots()
    usual = target.parameters
    target.parameters = {**usual, "cex": box(0.8 if count <= 5 else 0.62)}
    try:
        for row, column in product(range(count), repeat=2):
            draw = lower_panel if row > column else upper_panel if row < column else diag_panel
            if draw is None and row != column:
                continue
            axes = target.focus(page.add_subplot(grid[row, column]))
            frame = Look().but(log=look.get("log"))
            prepare_panel(axes, frame, [limits["x"][column], limits["y"][row]])
            _keep_outer_ticks(axes, row, column, count, lower_panel is None, upper_panel is None)
            if row == column:
                _name(axes, names[row], max(map(len, names)), high=draw is not None)
            if draw is not None:
                shown = [table[:, column]] if row == column else [table[:, column], table[:, row]]
                call(draw, *map(Double, shown), extras)
    finally:
        target.parameters = usual


def _variables(x: Value) -> tuple[Array, list[str]]:
    for name, column in x.items() if isinstance(x, List) else [("x", x)]:
        if isinstance(column, Character):
            hint = f"'{name}' is text. Leave it out, or make it a factor."
            raise RError("non-numeric argument to 'pairs'", hint=hint)
    matrix = matrix_of(x)
    count = matrix.array.shape[1]
    if count < 2:
        raise RError("only one column in the argument to 'pairs'")
    if count > _MOST_VARIABLES:
        hint = f"{count} variables are too many to see. Choose some, as in pairs(d[1:6])."
        raise RError("figure margins too large", hint=hint)
    return matrix.array, column_names(matrix) or [f"var {i + 1}" for i in range(count)]


def _keep_outer_ticks(
    axes: Axes, row: int, column: int, count: int, no_lower: bool, no_upper: bool
) -> None:
    """Scales alternate between opposite edges of the page, so that neighbours do not collide."""
    above = no_lower or column % 2 == 1 and not no_upper
    right = no_lower or row % 2 == 0 and not no_upper
    wanted = row == (0 if above else count - 1), column == (count - 1 if right else 0)
    axes.xaxis.set_ticks_position("top" if above else "bottom")
    axes.yaxis.set_ticks_position("right" if right else "left")
    for direction in np.array(DIRECTIONS)[~np.array(wanted)]:
        axis_of(axes, direction).set_ticks([])


def _name(axes: Axes, name: str, longest: int, *, high: bool) -> None:
    size = min(13.0, 0.66 * panel_points(axes)[0] / (LETTER_WIDTH * max(longest, 1)))
    place = (0.5, 0.88 if high else 0.5)
    axes.text(*place, name, size=size, ha="center", va="center", transform=axes.transAxes, zorder=5)


@builtin("pairs.formula(formula, data = NULL, ..., subset)")
def pairs_formula(
    formula: Value, data: Value | None, dots: LazyDots, subset: Promise | None
) -> None:
    """Draw each pair of the variables in `~ a + b + c`."""
    frame, given = formula_data(formula, data, subset, dots)
    call("pairs.default", call("data.frame", List.named(frame.columns), check_names=False), given)


@builtin("panel.smooth(x, y, ..., col.smooth = 2, span = 2/3, iter = 3)")
def panel_smooth(
    x: Double, y: Double, dots: Dots, col_smooth: Value, span: float, iter: int
) -> None:
    """Points with a smooth curve through them, as in `pairs(d, panel = panel.smooth)`."""
    call("points", x, y, dots)
    known = np.isfinite(x.data + y.data)
    if known.any():
        smooth = call("lowess", Double(x.data[known]), Double(y.data[known]), f=span, iter=iter)
        call("lines", smooth, col=col_smooth, lwd=1.3)
