"""Plots from R's stats package that compare distributions, or the means of groups."""

from __future__ import annotations

import numpy as np

from rlike.graphics import Look, draw_series, name_ticks, new_panel
from rlike.library.graphics.coordinates import column_names, numbers, written
from rlike.library.graphics.legends import legend_outside
from rlike.library.stats.location import plotting_positions
from rlike.runtime import Dots, Invisible, builtin, call
from rlike.values import Array, Character, Double, Function, List, Promise, RError, as_double

R_PACKAGE = "stats"


@builtin("qqnorm(y, ..., plot.it = TRUE, datax = FALSE)", generic=True)
def qqnorm(y: Double, dots: Dots, plot_it: bool, datax: bool) -> Invisible:
    """Plot a sample against normal quantiles. Normal data lie near the line that `qqline` adds."""
    known = np.flatnonzero(~y.is_na())
    if not len(known):
        raise RError("y is empty or has only NAs")
    expected = y.data.copy()
    ranked = known[np.argsort(y.data[known], kind="stable")]
    expected[ranked] = numbers(call("qnorm", Double(plotting_positions(len(known)))))
    turn = slice(None, None, -1 if datax else 1)
    places = List.of([Double(expected), y][turn], ["x", "y"])
    if plot_it:
        xlab, ylab = ["Theoretical Quantiles", "Sample Quantiles"][turn]
        look = Look.of(dots).otherwise(main="Normal Q-Q Plot", xlab=xlab, ylab=ylab)
        call("plot.default", places, look.dots())
    return Invisible(places)


@builtin("qqline(y, datax = FALSE, distribution = qnorm, probs = c(0.25, 0.75), qtype = 7, ...)")
def qqline(
    y: Double, datax: bool, distribution: Function, probs: Double, qtype: int, dots: Dots
) -> None:
    """Add the line through the quartiles to a Q-Q plot."""
    if len(probs) != 2:
        raise RError("length(probs) == 2 is not TRUE")
    sample = numbers(call("quantile", y, probs, type=qtype, na_rm=True))
    expected = numbers(call(distribution, probs))
    if len(expected) != len(probs):
        raise RError("'distribution' must be a quantile function, such as qnorm")
    across, up = (expected, sample)[:: -1 if datax else 1]
    slope = float(np.diff(up)[0] / np.diff(across)[0])
    call("abline", float(up[0] - slope * across[0]), slope, dots)


@builtin("qqplot(x, y, plot.it = TRUE, ...)")
def qqplot(x: Promise, y: Promise, plot_it: bool, dots: Dots) -> Invisible:
    """Plot the quantiles of one sample against those of another."""
    samples = [call("sort", part.value()) for part in (x, y)]
    size = min(map(len, samples))
    matched = [s if len(s) == size else Double(_thinned(numbers(s), size)) for s in samples]
    places = List.of(matched, ["x", "y"])
    if plot_it:
        look = Look.of(dots).otherwise(xlab=written(x), ylab=written(y))
        call("plot.default", places, look.dots())
    return Invisible(places)


def _thinned(ordered: Array, size: int) -> Array:
    return np.interp(np.linspace(0, len(ordered) - 1, size), np.arange(len(ordered)), ordered)


@builtin(
    'interaction.plot(x.factor, trace.factor, response, fun = mean, type = "l", legend = TRUE,'
    " trace.label = NULL, ...)"
)
def interaction_plot(
    x_factor: Promise,
    trace_factor: Promise,
    response: Promise,
    fun: Promise,
    type: str,
    legend: bool,
    trace_label: str | None,
    dots: Dots,
) -> None:
    """Draw the mean response across one factor, with a line for each level of another."""
    factors = List([x_factor.value(), trace_factor.value()])
    means = as_double(call("tapply", response.value(), factors, fun))
    rows, traces = means.array.shape
    look = Look.of(dots).otherwise(
        xlab=written(x_factor),
        ylab=f"{written(fun)} of {written(response)}",
        type=type,
        lty=Double(range(traces, 0, -1)),
        pch=Character(list("1234567890")),
    )
    at = np.arange(1.0, rows + 1)
    axes = new_panel(look, at, means.data)
    name_ticks(axes, "x", at, column_names(means, 0), look)
    for i, trace in enumerate(means.array.T):
        draw_series(axes, at, trace, look.pick(i, "col", "lty", "lwd", "pch"))
    if legend:
        key = look.without(*{"l": ["pch"], "p": ["lty", "lwd"]}.get(type, []))
        title = written(trace_factor) if trace_label is None else trace_label
        legend_outside(key.but(legend=means.axis_labels(1), title=title))
