"""`plot`, and its methods for vectors, formulas, factors, tables and data frames."""

from __future__ import annotations

import numpy as np

from rlike.graphics import Look, current_panel, draw_series, draw_text, name_ticks, new_panel
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import columns
from rlike.library.graphics.coordinates import (
    column_names,
    coordinates,
    formula_data,
    labelled,
    matrix_of,
    numbers,
    table_places,
    texts_or,
    value_of,
    written,
)
from rlike.library.graphics.mosaics import spine_plot
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call, generic, note
from rlike.values import (
    NULL,
    Character,
    Double,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_factor,
    is_factor,
    is_text,
)
from rlike.values.numerals import parse_number

_OF_A_SERIES = ("type", "lty", "lwd", "pch", "col", "cex", "bg")
_FEW_SPIKES = 12


@generic("plot(x, y, ...)", package="base")
def plot() -> None:
    """Draw two variables, a formula, a table, a data frame, a function or a fitted model.

    `main`, `xlab` and `ylab` give titles, `xlim` and `ylim` the limits, and `log = "y"` a log
    scale. `type` is "p" for points, "l" for a line or "b" for both. `col` is the colour, `pch` the
    symbol, `cex` its size, `lty` the line type and `lwd` the line width.

    Example:
        plot(mpg ~ wt, mtcars, col = factor(cyl), pch = 19)
        abline(lm(mpg ~ wt, mtcars))
    """


@builtin('plot.default(x, y = NULL, type = "p", ..., panel.first = NULL, panel.last = NULL)')
def plot_default(
    x: Promise,
    y: Promise | None,
    type: Value,
    dots: Dots,
    panel_first: Promise | None,
    panel_last: Promise | None,
) -> None:
    """Draw a scatter plot or a line."""
    look = Look.of(dots, strict=True).but(type=type)
    if _is_words(x.value()):
        call("plot", labelled(_categories(x.value(), written(x)), written(x)), y, dots)
        return
    places = coordinates(x.value(), value_of(y), written(x), written(y))
    axes = places.panel(look)
    value_of(panel_first)
    draw_series(axes, *places.arrays, look)
    value_of(panel_last)


def _is_words(x: Value) -> bool:
    """Whether this is text that holds no numbers, on which R's `plot` fails."""
    return isinstance(x, Character) and all(
        parse_number(text) is None for text in x.data[:50] if text is not None
    )


def _categories(x: Value, name: str) -> Value:
    if not (isinstance(x, Character) and _is_words(x)):
        return x
    note(f"{name} is text, so it is plotted as a factor. R needs factor({name}) here.")
    return as_factor(x)


@builtin("plot.formula(formula, data = NULL, ..., subset)")
def plot_formula(
    formula: Value, data: Value | None, dots: LazyDots, subset: Promise | None
) -> None:
    """Plot the response against each variable: `plot(mpg ~ wt, mtcars)`."""
    frame, given = formula_data(formula, data, subset, dots)
    if frame.terms.response is None:
        call("plot", List.named(frame.columns).with_class("data.frame"), given)
        return
    response = labelled(_categories(frame.response, frame.response_name), frame.response_name)
    if not frame.predictors:
        call("plot", response, given)
    for name, column in frame.predictors.items():
        look = Look.of(given).otherwise(xlab=name, ylab=frame.response_name)
        predictor = _categories(column, name)
        if is_factor(response.value()):
            spine_plot(predictor, response.value(), look)
        else:
            method = "plot.factor" if is_factor(predictor) else "plot.default"
            call(method, predictor, response, look.dots())


@builtin("plot.factor(x, y, ...)")
def plot_factor(x: Promise, y: Promise | None, dots: Dots) -> Invisible:
    """Bars of a factor's counts. With numbers, box plots; with another factor, a spine plot."""
    if y is None or y.value() is NULL:
        return Invisible(call("barplot", call("table", x.value()), dots))
    look = Look.of(dots).otherwise(xlab=written(x), ylab=written(y)).without("type")
    coordinates(x.value(), y.value())  # which checks their lengths
    response = _categories(y.value(), written(y))
    if is_factor(response):
        return Invisible(spine_plot(x.value(), response, look))
    return Invisible(call("boxplot", call("split", response, x.value()), look.dots()))


@builtin('plot.table(x, type = "h", ...)')
def plot_table(x: Promise, type: Value, dots: Dots) -> None:
    """Spikes for a one-way table, and a mosaic for more ways."""
    table, look = x.value(), Look.of(dots)
    if not isinstance(table, Vector) or len(table.dim or ()) > 1:
        call("mosaicplot", x, dots)
        return
    names, at, heights = column_names(table, 0), table_places(table), numbers(table)
    axes = new_panel(look, at, np.append(heights, 0), ylab=written(x))
    if len(at) <= _FEW_SPIKES or None in map(parse_number, names):
        name_ticks(axes, "x", at, names or label_texts(Double(at)), look)
    draw_series(axes, at, heights, look.but(type=type).otherwise(lwd=2))


@builtin('points.table(x, y = NULL, type = "h", ...)', 'lines.table(x, y = NULL, type = "h", ...)')
def add_table(x: Value, y: Value | None, type: Value, dots: Dots) -> None:
    """Add spikes for a one-way table."""
    add_series(x, y, type, Look.of(dots).otherwise(lwd=2).dots())


@builtin("plot.data.frame(x, ...)")
def plot_frame(x: List, dots: Dots) -> None:
    """A scatter plot of two columns, or of every pair when there are more."""
    names = x.names or [""] * len(x)
    parts = [labelled(_categories(x.item(i), name), name) for i, name in enumerate(names[:2])]
    if len(x) == 1 and not is_factor(parts[0].value()):
        call("stripchart", parts[0], Look.of(dots).otherwise(xlab=names[0]).dots())
    elif len(x) in (1, 2):
        call("plot", *parts, dots)
    else:
        call("pairs", matrix_of(x), dots)


@builtin("plot.ts(x, ...)", package="stats")
def plot_series(x: Promise, dots: Dots) -> None:
    """Draw a series as a line against time."""
    look = Look.of(dots).otherwise(type="l", xlab="Time", ylab=written(x))
    series = x.value()
    if isinstance(series, Vector) and series.dim and series.dim[-1] > 1:
        times = coordinates(Double(series.array[:, 0], series.keeping("tsp"))).x
        call("matplot", times, series, look.dots())
    else:
        call("plot.default", x, look.dots())


@builtin(
    'points(x, y = NULL, type = "p", ...)', 'lines(x, y = NULL, type = "l", ...)', generic=True
)
def add_series(x: Value, y: Value | None, type: Value, dots: Dots) -> None:
    """Add points or a line to the current plot."""
    look = Look.of(dots, strict=True).but(type=type)
    draw_series(current_panel(), *coordinates(x, y).arrays, look)


def _declare_formula_method(name: str) -> None:
    @builtin(f"{name}.formula(formula, data = NULL, ..., subset)", doc="Add y ~ x to the plot.")
    def add(formula: Value, data: Value | None, dots: LazyDots, subset: Promise | None) -> None:
        frame, given = formula_data(formula, data, subset, dots)
        if len(frame.predictors) != 1:
            raise RError("cannot handle more than one 'x' coordinate")
        call(f"{name}.default", *frame.predictors.values(), frame.response, given)


for _name in ("points", "lines", "text"):
    _declare_formula_method(_name)


@builtin("text(x, y = NULL, labels = NULL, ..., pos = NULL, offset = 0.5)", generic=True)
def text(
    x: Value, y: Value | None, labels: Value | None, dots: Dots, pos: Value, offset: float
) -> None:
    """Write labels on the plot. `pos` is 1 for below, 2 for left, 3 for above and 4 for right."""
    if labels is None and y is not None and is_text(y):
        y, labels = None, y
    if y is None:
        across, up = coordinates(x).arrays
    else:
        across, up = columns(numbers(x), numbers(y)).T
    texts = texts_or(labels, [str(number + 1) for number in range(len(across))])
    if not texts:
        raise RError("zero-length 'labels' specified")
    draw_text(current_panel(), across, up, texts, Look.of(dots).but(pos=pos, offset=offset))


@builtin('matplot(x, y, type = "p", ..., add = FALSE)')
@builtin(
    'matlines(x, y, type = "l", ..., add = TRUE)', 'matpoints(x, y, type = "p", ..., add = TRUE)'
)
def matplot(x: Promise | None, y: Promise | None, type: Character, dots: Dots, add: bool) -> None:
    """Draw each column of a matrix as a series of its own."""
    x, y = (None, x) if y is None else (x, y)
    if y is None:
        raise RError("must specify at least one of 'x' and 'y'")
    up = matrix_of(y.value()).array
    across = matrix_of(x.value()).array if x else np.arange(1.0, len(up) + 1)[:, None]
    if len(across) != len(up):
        raise RError("'x' and 'y' must have same number of rows")
    if not (across.shape[1] and up.shape[1]):
        raise RError("there are no columns to plot")
    look = Look.of(dots).otherwise(
        type=Character(list(type.data[0] or "n")) if len(type) == 1 else type,
        lty=Double(range(1, 6)),
        col=Double(range(1, 7)),
        pch=Character(list("1234567890abcdefghijklmnopqrstuvwxyz")),
        xlab=written(x),
        ylab=written(y),
    )
    axes = current_panel() if add else new_panel(look, across.ravel(), up.ravel())
    for i in range(max(across.shape[1], up.shape[1])):
        own = look.pick(i, *_OF_A_SERIES)
        draw_series(axes, across[:, i % across.shape[1]], up[:, i % up.shape[1]], own)
