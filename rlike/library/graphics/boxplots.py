"""Box plots and strip charts: the spread of a number within groups."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.graphics import (
    Look,
    current_panel,
    draw_points,
    draw_polygons,
    draw_segments,
    name_ticks,
    new_panel,
)
from rlike.graphics.marks import FILL, recycled
from rlike.library.graphics.coordinates import column_names, formula_data, numbers, texts_or
from rlike.library.stats.location import boxplot_stats
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call
from rlike.values import (
    Array,
    Character,
    Double,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    as_list,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@builtin(
    "boxplot(x, ..., range = 1.5, width = NULL, varwidth = FALSE, notch = FALSE, outline = TRUE,"
    " names, plot = TRUE, horizontal = FALSE, add = FALSE, at = NULL)",
    generic=True,
)
def boxplot(
    x: Vector,
    dots: Dots,
    range_: float,
    width: Double | None,
    varwidth: bool,
    notch: bool,
    outline: bool,
    names: Value | None,
    plot: bool,
    horizontal: bool,
    add: bool,
    at: Double | None,
) -> Value | Invisible:
    """Draw the median, quartiles and outliers of some numbers, or of each group in `y ~ group`.

    Example:
        boxplot(age ~ pclass, titanic)
    """
    others = [value for name, value in dots.items() if not name]
    groups = _groups(x, others)
    labels = texts_or(names, groups.names or [str(i + 1) for i in range(len(groups))])
    summary = _summary(groups, range_, labels)
    if not plot:
        return summary
    look = Look.of(dots).otherwise(col=FILL)
    places = _places(at, len(groups))
    stats, notches = summary.field("stats", Double).array, summary.field("conf", Double).array
    outliers = numbers(summary.field("out", Vector))[: None if outline else 0]
    extent = np.concatenate([stats.ravel(), outliers, notches.ravel() if notch else []])
    shown = labels if len(groups) > 1 or names else []
    axes = current_panel() if add else _panel(look, places, shown, extent, horizontal)
    sizes = np.sqrt(summary.field("n", Double).data) if varwidth else np.ones(len(groups))
    sizes = sizes if width is None else recycled(width.data, len(groups))
    halves = sizes / sizes.max() * look.number("boxwex", 0.8 if len(groups) > 1 else 0.4) / 2
    owners = summary.field("group", Double).data[: len(outliers)] - 1
    for i, place in enumerate(places):
        own = look.pick(i, "col", "border", "outcol")
        waist = notches[:, i] if notch else None
        _draw_box(axes, place, halves[i], stats[:, i], waist, horizontal, own)
        _draw_outliers(axes, place, outliers[owners == i], horizontal, own)
    return Invisible(summary)


def _groups(x: Vector, others: Sequence[Value] = ()) -> List:
    if isinstance(x, List):
        groups = x
    elif x.is_matrix:
        groups = List.of([x.like(column) for column in x.array.T], column_names(x) or None)
    else:
        groups = List([x, *others])
    if not len(groups):
        raise RError("invalid first argument")
    for name, values in groups.items():
        if isinstance(values, Character | List):
            hint = f"{name or 'This'} is not numeric. For groups, write boxplot(number ~ group)."
            raise RError("non-numeric argument to binary operator", hint=hint)
    return groups


def _summary(groups: List, reach: float, names: list[str]) -> List:
    boxes = [
        boxplot_stats(Double(numbers(values), values.keeping("names")), reach)
        for values in groups.tolist()
    ]

    def gathered(part: str) -> Array:
        return np.column_stack([numbers(box.field(part, Vector)) for box in boxes])

    outliers = [box.field("out", Vector) for box in boxes]
    return List.named(
        {
            "stats": Double.from_array(gathered("stats")),
            "n": Double(gathered("n")[0]),
            "conf": Double.from_array(gathered("conf")),
            "out": as_double(call("c", *outliers)),
            "group": Double(np.repeat(np.arange(len(boxes)) + 1, list(map(len, outliers)))),
            "names": Character(names),
        }
    )


def _places(at: Double | None, count: int) -> Array:
    if at is not None and len(at) != count:
        raise RError(f"'at' must have same length as 'z$n', i.e. {count}")
    return np.arange(1.0, count + 1) if at is None else at.data


def _turned(along: Array, values: Array, horizontal: bool) -> tuple[Array, Array]:
    return (values, along) if horizontal else (along, values)


def _with_limits_swapped(look: Look) -> Look:
    return look.without("xlim", "ylim").but(xlim=look.get("ylim"), ylim=look.get("xlim"))


def _panel(look: Look, places: Array, names: list[str], values: Array, horizontal: bool) -> Axes:
    if horizontal:  # R's ylim is the limit of the values, whichever way the boxes lie
        look = _with_limits_swapped(look)
    along = np.array([places.min() - 0.5, places.max() + 0.5])
    axes = new_panel(look, *_turned(along, values, horizontal))
    names = names[: len(places)]
    name_ticks(axes, "y" if horizontal else "x", places[: len(names)], names, look)
    return axes


def _draw_box(
    axes: Axes,
    place: float,
    half: float,
    stats: Array,
    notch: Array | None,
    horizontal: bool,
    look: Look,
) -> None:
    low, first, median, third, high = stats
    below, above = (median, median) if notch is None else notch
    waist = half if notch is None else half / 2
    side, levels = np.array([half, half, waist, half, half]), [first, below, median, above, third]
    outline = _turned(place + np.r_[side, -side], np.r_[levels, levels[::-1]], horizontal)
    draw_polygons(axes, [np.column_stack(outline)], look.without("lty"))
    ink = look.but(col=look.given.get("border", "#333333"), lty=1)
    for reach, start, end, style in (
        (0, [low, third], [first, high], ink.but(lty=2)),
        (half / 2, [low, high], [low, high], ink),
        (waist, [median], [median], ink.but(lwd=2.5 * look.number("lwd", 1))),
    ):
        one = _turned(np.array([place - reach]), np.array(start), horizontal)
        other = _turned(np.array([place + reach]), np.array(end), horizontal)
        draw_segments(axes, *one, *other, style)


def _draw_outliers(axes: Axes, place: float, values: Array, horizontal: bool, look: Look) -> None:
    given = look.given
    ink = given.get("outcol") or given.get("border") or "black"
    style = look.but(col=ink, pch=given.get("outpch"), cex=given.get("outcex"))
    draw_points(axes, *_turned(np.full(len(values), place), values, horizontal), style)


def _split(
    formula: Value, data: Value | None, subset: Promise | None, dots: LazyDots, **options: object
) -> tuple[Value, Look, tuple[str, str]]:
    """The response by group, with the other arguments and the labels for both axes."""
    frame, given = formula_data(formula, data, subset, dots)
    if frame.terms.response is None:
        return List.named(frame.columns), Look.of(given), ("", "")
    factors = List.named(frame.predictors or {"": Character([""])})
    groups = call("split", frame.response.without("names"), factors, **options)
    return groups, Look.of(given), (" : ".join(frame.predictors), frame.response_name)


@builtin(
    "boxplot.formula(formula, data = NULL, ..., subset, na.action = NULL, horizontal = FALSE,"
    ' drop = FALSE, sep = ".")',
    ignore=["na.action"],
)
def boxplot_formula(
    formula: Value,
    data: Value | None,
    dots: LazyDots,
    subset: Promise | None,
    horizontal: bool,
    drop: bool,
    sep: str,
) -> Value | Invisible:
    """Draw a box for each group."""
    groups, look, labels = _split(formula, data, subset, dots, drop=drop, sep=sep)
    xlab, ylab = labels[::-1] if horizontal else labels
    look = look.otherwise(xlab=xlab, ylab=ylab, horizontal=horizontal)
    summary = call("boxplot.default", groups, look.dots())
    return Invisible(summary) if look.flag("plot") else summary


@builtin(
    'stripchart(x, method = "overplot", jitter = 0.1, offset = 1/3, vertical = FALSE, group.names,'
    " add = FALSE, at = NULL, ...)",
    generic=True,
    ignore=["offset"],
)
def stripchart(
    x: Vector,
    method: Literal["overplot", "jitter", "stack"],
    jitter: float,
    vertical: bool,
    group_names: Value | None,
    add: bool,
    at: Double | None,
    dots: Dots,
) -> None:
    """Draw every value of each group along a line."""
    groups, look = _groups(x), Look.of(dots).otherwise(pch=0)
    samples = [numbers(values) for values in groups.tolist()]
    samples = [values[~np.isnan(values)] for values in samples]
    places, names = _places(at, len(groups)), texts_or(group_names, groups.names or [])
    if not vertical:  # unlike a box plot's, its xlim is always the limit across the page
        look = _with_limits_swapped(look)
    everything = np.concatenate(samples)
    axes = current_panel() if add else _panel(look, places, names, everything, not vertical)
    tallest = max(np.unique(values, return_counts=True)[1].max(initial=1) for values in samples)
    for i, values in enumerate(samples):
        along = np.full(len(values), places[i])
        if method == "jitter":
            along += numbers(call("runif", len(values), -jitter, jitter))
        elif method == "stack":
            values = np.sort(values)
            repeats = np.arange(len(values)) - np.searchsorted(values, values)
            along += repeats * min(0.02 * len(samples), 0.5 / tallest)
        draw_points(axes, *_turned(along, values, not vertical), look.pick(i, "col", "pch", "bg"))


@builtin("stripchart.formula(x, data = NULL, ..., subset)")
def stripchart_formula(
    x: Value, data: Value | None, dots: LazyDots, subset: Promise | None
) -> None:
    """Draw a strip for each group."""
    groups, look, (_, response) = _split(x, data, subset, dots)
    label = {"ylab" if look.flag("vertical", False) else "xlab": response}
    call("stripchart.default", as_list(groups), look.otherwise(**label).dots())
