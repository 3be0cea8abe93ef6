"""Lines and shapes added to the current plot."""

from __future__ import annotations

import math

import numpy as np

from rlike.graphics import (
    Look,
    current_panel,
    draw_line,
    draw_polygons,
    draw_rectangles,
    draw_segments,
)
from rlike.graphics.marks import INK, columns, line_style
from rlike.graphics.panels import draw_box
from rlike.library.graphics.coordinates import coordinates, numbers
from rlike.runtime import Dots, Invisible, builtin, call
from rlike.values import NULL, Array, Double, List, RError, Unsupported, Value, as_double, warn
from rlike.values.memory import require_memory


@builtin(
    "abline(a = NULL, b = NULL, h = NULL, v = NULL, reg = NULL, coef = NULL, untf = FALSE, ...)"
)
def abline(
    a: Value | None,
    b: Double | None,
    h: Double | None,
    v: Double | None,
    reg: Value | None,
    coef: Value | None,
    untf: bool,
    dots: Dots,
) -> None:
    """Add a straight line: a fitted `lm`, an intercept and slope, or `h =` or `v =` a value."""
    axes, look = current_panel(), Look.of(dots, strict=True).but(xpd=False)
    left, right = axes.get_xlim()
    if (source := reg or coef or a) is not None:
        intercept, slope = _intercept_and_slope(source, b)
        log_x, log_y = axes.get_xscale() == "log", axes.get_yscale() == "log"
        x = np.geomspace(left, right, 100) if log_x else np.linspace(left, right, 100)
        y = intercept + slope * (np.log10(x) if log_x and not untf else x)
        draw_line(axes, x, 10**y if log_y and not untf else y, look)
    if h is not None:
        draw_segments(axes, [left], h.data, [right], h.data, look)
    if v is not None:
        draw_segments(axes, v.data, axes.get_ylim()[:1], v.data, axes.get_ylim()[1:], look)


def _intercept_and_slope(source: Value, slope: Double | None) -> Array:
    if isinstance(source, List):
        fitted = as_double(call("coef", source))
        if len(fitted) > 2:
            warn(f"only using the first two of {len(fitted)} regression coefficients")
        through_origin = len(fitted) == 1 and fitted.names != ["(Intercept)"]
        line = np.r_[0, fitted.data] if through_origin else np.r_[fitted.data, 0][:2]
    else:
        line = np.r_[numbers(source), numbers(slope or NULL)][:2]
    if len(line) < 2:
        raise RError("invalid a=, b= specification", hint="For a level line, use h = or v =.")
    if not np.isfinite(line).all():
        raise RError("'a' and 'b' must be finite")
    return np.asarray(line)


@builtin("segments(x0, y0, x1 = x0, y1 = y0, ...)")
def segments(x0: Double, y0: Double, x1: Double, y1: Double, dots: Dots) -> None:
    """Add a line from each (x0, y0) to its (x1, y1)."""
    draw_segments(current_panel(), x0.data, y0.data, x1.data, y1.data, Look.of(dots))


@builtin("arrows(x0, y0, x1 = x0, y1 = y0, length = 0.25, angle = 30, code = 2, ...)")
def arrows(
    x0: Double,
    y0: Double,
    x1: Double,
    y1: Double,
    length: float,
    angle: float,
    code: int,
    dots: Dots,
) -> None:
    """Add arrows. `angle = 90, code = 3` makes error bars."""
    from rlike.graphics.arrows import Arrows

    axes, look = current_panel(), Look.of(dots)
    ends, varying = columns(x0.data, y0.data, x1.data, y1.data), ("col", "lty", "lwd")
    period = math.lcm(*(max(len(look.get(name)), 1) for name in varying))
    for i in range(min(period, len(ends))):
        alike, style = ends[i::period], line_style(look.pick(i, *varying))
        finite = alike[np.isfinite(alike).all(axis=1)]
        axes.add_artist(Arrows(finite, 72 * length, angle, code, zorder=INK, **style))


@builtin("rect(xleft, ybottom, xright, ytop, ...)")
def rect(xleft: Double, ybottom: Double, xright: Double, ytop: Double, dots: Dots) -> None:
    """Add rectangles, filled with `col` and edged with `border`."""
    draw_rectangles(
        current_panel(), xleft.data, ybottom.data, xright.data, ytop.data, Look.of(dots)
    )


@builtin("polygon(x, y = NULL, ...)")
def polygon(x: Value, y: Value | None, dots: Dots) -> None:
    """Add a shape through these corners, filled with `col`. An NA starts another shape."""
    corners = np.column_stack(coordinates(x, y).arrays)
    pieces = np.split(corners, np.flatnonzero(np.isnan(corners).any(axis=1)))
    outlines = [piece[np.isfinite(piece).all(axis=1)] for piece in pieces]
    draw_polygons(current_panel(), [outline for outline in outlines if len(outline)], Look.of(dots))


@builtin('grid(nx = NULL, ny = nx, col = "lightgray", lty = "dotted", ...)')
def grid(nx: float | None, ny: float | None, col: Value, lty: Value, dots: Dots) -> Invisible:
    """Add grid lines at the ticks, or dividing the plot into `nx` by `ny` cells. NA gives none."""
    axes, places = current_panel(), {}
    for name, axis, cells in (("atx", axes.xaxis, nx), ("aty", axes.yaxis, ny)):
        low, high = sorted(axis.get_view_interval())
        ticks = np.asarray(axis.get_majorticklocs(), float)
        if cells is not None:
            require_memory(cells, bytes_each=1000)
            ticks = np.linspace(low, high, int(cells) + 1 if cells > 0 else 0)[1:-1]
        places[name] = Double(ticks[(ticks >= low) & (ticks <= high)])
    call("abline", dots, v=places["atx"], h=places["aty"], col=col, lty=lty)
    return Invisible(List.named(places))


@builtin('box(which = "plot", ...)', ignore=["which"])
def box(dots: Dots) -> None:
    """Draw a frame around the plot."""
    draw_box(current_panel(), Look.of(dots).text("bty"))


@builtin("rug(x, ticksize = 0.03, side = 1, lwd = 0.5, ...)")
def rug(x: Double, ticksize: float, side: int, lwd: float, dots: Dots) -> Invisible:
    """Mark each value with a tick along one side of the plot."""
    axes, values = current_panel(), np.unique(x.data)
    edge, inner = (0, ticksize) if side <= 2 else (1, 1 - ticksize)
    path = np.repeat(values, 3), np.tile([edge, inner, np.nan], len(values))
    along = axes.get_xaxis_transform() if side % 2 else axes.get_yaxis_transform()
    style = line_style(Look.of(dots).but(lwd=lwd))
    axes.plot(*(path if side % 2 else path[::-1]), transform=along, zorder=INK, **style)
    return Invisible(x)


@builtin("identify(x, ...)", "locator(n = 512, ...)", ignore=["x", "n"])
def point_and_click() -> None:
    """In R, click on a plot. rlike's plots cannot be clicked; label points with `text`."""
    raise Unsupported(
        "rlike's plots cannot be clicked on",
        hint='Label points with text(x, y, labels), and place a legend with "topright".',
    )
