"""Axes, titles and other text in the margins."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.graphics import Look, current_panel, name_ticks
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import alignment, columns
from rlike.graphics.panels import (
    LETTER_WIDTH,
    TOP_MARGIN,
    Direction,
    add_titles,
    axis_of,
    font,
    lift_title,
    number_ticks,
    overlay,
    style_ticks,
)
from rlike.library.graphics.calendars import calendar_ticks
from rlike.library.graphics.coordinates import numbers
from rlike.runtime import Dots, Invisible, builtin, call
from rlike.values import Character, Double, Logical, RError, Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIDES = {1: "bottom", 2: "left", 3: "top", 4: "right"}


def _side(number: float) -> tuple[str, Direction]:
    if number not in _SIDES:
        raise RError(
            f"invalid axis number {number:g}", hint="Sides run from 1, below, to 4, right."
        )
    return _SIDES[int(number)], "x" if number % 2 else "y"


@builtin("axis(side, at = NULL, labels = TRUE, tick = TRUE, ...)")
def axis(side: int, at: Value | None, labels: Value | None, tick: bool, dots: Dots) -> Invisible:
    """Add an axis: side 1 is below, 2 left, 3 above and 4 right. `xaxt = "n"` hides plot's own."""
    (edge, direction), look = _side(side), Look.of(dots)
    names = _tick_names(at, labels)
    panel = current_panel()
    limits = panel.get_xlim(), panel.get_ylim()
    axes = _free_axes(panel, edge, direction)
    ruler = axis_of(axes, direction)
    style_ticks(axes, direction, look)
    number_ticks(ruler)
    low, high = sorted(limits[direction == "y"])
    places = np.asarray(ruler.get_majorticklocs() if at is None else numbers(at), float)
    inside = (places >= low) & (places <= high)
    if names is not None:
        shown = list(compress(names, inside))
        name_ticks(axes, direction, places[inside], shown, look.but(xaxt="s", yaxt="s"))
    elif at is not None:
        ruler.set_ticks(places[inside])
    hidden = isinstance(labels, Logical) and not labels.is_true().any()
    axes.tick_params(direction, length=3.5 * tick, **{f"label{edge}": not hidden})
    axes.spines[edge].set_visible(tick or axes.spines[edge].get_visible())
    if "pos" in look and np.isfinite(look.numbers("pos")[0]):
        axes.spines[edge].set_position(("data", look.number("pos")))
    return Invisible(Double(places[inside] if at is None else np.sort(places)))


def _tick_names(at: Value | None, labels: Value | None) -> list[str] | None:
    if labels is None or isinstance(labels, Logical):
        return None
    if at is None:
        raise RError("'labels' is supplied and not 'at'")
    if len(labels) != len(at):
        raise RError(f"'at' and 'labels' lengths differ, {len(at)} != {len(labels)}")
    return label_texts(labels)


def _free_axes(panel: Axes, edge: str, direction: Direction) -> Axes:
    """The panel if it has no ticks in this direction yet, or else a bare copy laid over it."""
    if len(axis_of(panel, direction).get_majorticklocs()):
        panel = overlay(panel)
    axis_of(panel, direction).set(ticks_position=edge)
    return panel


@builtin("axis.Date(side, x, at = NULL, format = NULL, ...)", ignore=["x"])
def date_axis(side: int, at: Value | None, format: Value | None, dots: Dots) -> Invisible:
    """Add an axis of dates. As in R, its ticks span the plot whatever `x` holds.

    Example:
        days <- as.Date("2025-01-01") + 0:199
        plot(days, sqrt(0:199), xaxt = "n")
        axis.Date(1, days, format = "%b %Y")
    """
    return _calendar_axis(side, Double([]).with_class("Date"), at, format, dots)


@builtin("axis.POSIXct(side, x, at = NULL, format = NULL, ...)")
def time_axis(
    side: int, x: Value | None, at: Value | None, format: Value | None, dots: Dots
) -> Invisible:
    """Add an axis of times, in the time zone of `x` or `at`.

    Example:
        times <- as.POSIXct("2025-01-01 09:00") + 3600 * 0:8
        plot(times, 0:8, xaxt = "n")
        axis.POSIXct(1, times, format = "%H:%M")
    """
    return _calendar_axis(side, call("as.POSIXct", x or at or call("Sys.time")), at, format, dots)


def _calendar_axis(
    side: int, like: Value, at: Value | None, format: Value | None, dots: Dots
) -> Invisible:
    places, texts = calendar_ticks(axis_of(current_panel(), _side(side)[1]), like)
    if at is not None:
        places = Double(numbers(call(f"as.{like.classes[0]}", at)), places.attrs)
    labels = call("format", places, format or "") if format or at else Character(texts)
    look = Look.of(dots)
    if isinstance(look.given.get("labels"), Logical) and look.flag("labels"):
        look = look.without("labels")
    call("axis", side, places, look.otherwise(labels=labels).dots())
    return Invisible(places)


@builtin("title(main = NULL, sub = NULL, xlab = NULL, ylab = NULL, outer = FALSE, ...)")
def title(main: Value, sub: Value, xlab: Value, ylab: Value, outer: bool, dots: Dots) -> None:
    """Add titles to the plot, or with `outer = TRUE` to the whole page."""
    look = Look.of(dots).but(main=main, sub=sub, xlab=xlab, ylab=ylab)
    if not outer:
        add_titles(current_panel(), look)
        return
    for name, side, part in (
        ("main", 3, "main"),
        ("sub", 1, "sub"),
        ("xlab", 1, "lab"),
        ("ylab", 2, "lab"),
    ):
        if name in look:
            _write_on_page(look.text(name), side, font(look, part))


def _write_on_page(text: str, side: int, style: dict[str, Any]) -> None:
    page = current_panel().get_figure(root=True)
    assert page is not None
    if side == 4:
        page.text(0.995, 0.5, text, rotation=90, ha="right", va="center", **style)
    else:
        (page.supxlabel, page.supylabel, page.suptitle)[side - 1](text, **style)


@builtin("mtext(text, side = 3, line = 0, outer = FALSE, at = NA, ...)")
def mtext(text: Value, side: Double, line: Double, outer: bool, at: Double, dots: Dots) -> None:
    """Write in a margin, `line` lines out from the plot."""
    texts, look = label_texts(text), Look.of(dots)
    rows = columns(range(len(texts)), side.data, line.data, at.data).tolist()
    for i, (which, number, lines, place) in enumerate(rows):
        own, (_, direction) = look.pick(i, "col", "cex", "font", "adj"), _side(number)
        if outer:
            _write_on_page(texts[int(which)], int(number), font(own))
        else:
            _write_in_margin(texts[int(which)], direction == "x", number > 2, lines, place, own)


def _write_in_margin(
    text: str, level: bool, far: bool, lines: float, at: float, look: Look
) -> None:
    """Above or below the panel if `level`, and on the top or right if `far`."""
    axes, adj = current_panel(), look.number("adj", 0.5)
    along, system = (adj, "axes fraction") if np.isnan(at) else (at, "data")
    out = (4 + 1.25 * Look().font_size() * lines) * (1 if far else -1)
    turned = look.number("las") >= 2 if level else look.number("las") not in (1, 2)
    axes.annotate(
        text,
        (along, far) if level else (far, along),
        (0, out) if level else (out, 0),
        xycoords=(system, "axes fraction") if level else ("axes fraction", system),
        textcoords="offset points",
        ha=alignment(adj, "left", "right") if level else "left" if far else "right",
        va=("bottom" if far else "top") if level else alignment(adj, "bottom", "top"),
        rotation=90 * turned,
        annotation_clip=False,
        gid=TOP_MARGIN if level and far else None,
        **font(look),
    )
    if level and far:
        lift_title(axes)


def _declare_measure(name: str, direction: Direction) -> None:
    @builtin(f'{name}(s, units = "user", cex = 1, ...)', doc="About how much room text takes.")
    def measure(s: Value, units: str, cex: float) -> Double:
        lines = [text.split("\n") for text in label_texts(s)]
        ems = [max(map(len, x)) * LETTER_WIDTH if direction == "x" else len(x) * 0.9 for x in lines]
        inches = np.array(ems) * Look().font_size() * cex / 72
        if "inches".startswith(units):
            return Double(inches)
        axes = current_panel()
        extent = (axes.bbox.width if direction == "x" else axes.bbox.height) / axes.figure.dpi
        span = np.ptp(axis_of(axes, direction).get_view_interval()) if units == "user" else 1
        return Double(inches / extent * span)


_declare_measure("strwidth", "x")
_declare_measure("strheight", "y")
