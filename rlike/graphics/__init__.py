"""R's model of drawing, on matplotlib, which is imported only when something is drawn.

    axes = new_panel(dots, xlab="Size", main="Default title")  # the next panel of par(mfrow)
    axes.plot(x, y, color=colours("steelblue4")[0])

    with figure(9, 4) as page:  # a whole page, for a diagram
        ...

A `Look` reads graphical parameters such as `col` and `pch`, and the `draw_` functions obey one.
"""

from rlike.graphics.colours import colours
from rlike.graphics.devices import figure
from rlike.graphics.look import Look
from rlike.graphics.marks import (
    draw_line,
    draw_points,
    draw_polygons,
    draw_rectangles,
    draw_segments,
    draw_series,
    draw_text,
)
from rlike.graphics.panels import current_panel, name_ticks, new_panel

__all__ = [
    "Look",
    "colours",
    "current_panel",
    "draw_line",
    "draw_points",
    "draw_polygons",
    "draw_rectangles",
    "draw_segments",
    "draw_series",
    "draw_text",
    "figure",
    "name_ticks",
    "new_panel",
]
