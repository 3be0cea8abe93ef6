"""Histograms, and the rules for their number of bins."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.graphics import Look, current_panel, draw_rectangles, draw_text, new_panel
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import FILL
from rlike.library.base.numbers.cutting import bin_codes
from rlike.library.graphics.calendars import label_as_calendar
from rlike.library.graphics.coordinates import labelled, numbers, written
from rlike.runtime import Dots, Invisible, builtin, call, match_choice
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Function,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_character,
    as_list,
    box,
    is_factor,
    is_frame,
    warn,
)

_MOST_BINS = 1_000_000


@builtin("nclass.Sturges(x)", package="grDevices")
def sturges(x: Double) -> float:
    """The number of bins by Sturges's rule."""
    return float(np.ceil(np.log2(len(x)) + 1))


@builtin("nclass.scott(x)", package="grDevices")
def scott(x: Double) -> float:
    """The number of bins by Scott's rule."""
    return _bins_of_width(_usable(x), 3.5 * numbers(call("sd", x))[0])


@builtin("nclass.FD(x)", package="grDevices")
def freedman_diaconis(x: Double) -> float:
    """The number of bins by the rule of Freedman and Diaconis."""
    rounded = numbers(call("signif", _usable(x), 5))
    for tail in 0.5 ** np.arange(2, 10):  # when the quartiles tie, look further out
        if spread := float(np.ptp(np.quantile(rounded, [tail, 1 - tail]))):
            return _bins_of_width(x, spread / (1 - 2 * tail))
    return scott(x)


def _usable(x: Double) -> Double:
    if not (len(x) and np.isfinite(x.data).all()):
        raise RError("'x' must be finite numbers, and at least one")
    return x


def _bins_of_width(x: Double, spread: float) -> float:
    width = spread * len(x) ** (-1 / 3)
    return float(max(math.ceil(np.ptp(x.data) / width), 1)) if width > 0 else 1.0


_RULES: dict[str, Callable[[Double], float]] = {
    "sturges": sturges,
    "freedman-diaconis": freedman_diaconis,
    "fd": freedman_diaconis,
    "scott": scott,
}


@builtin(
    'hist(x, breaks = "Sturges", freq = NULL, probability = NULL, include.lowest = TRUE,'
    " right = TRUE, plot = TRUE, labels = FALSE, nclass = NULL, ..., add = FALSE)",
    generic=True,
)
def hist(
    x: Promise,
    breaks: Value,
    freq: bool | None,
    probability: bool | None,
    include_lowest: bool,
    right: bool,
    plot: bool,
    labels: Value,
    nclass: Value | None,
    dots: Dots,
    add: bool,
) -> Value | Invisible:
    """Draw a histogram. `breaks` is about how many bins, or their edges; `freq = FALSE`, density.

    Example:
        hist(titanic$age, breaks = 20, main = "Ages")
    """
    data = _finite_numbers(x.value(), written(x))
    edges = _edges(data, nclass or breaks)
    ends = numbers(edges)
    widths, counts = np.diff(ends), _counts(data, ends, right, include_lowest)
    histogram = List.named(
        {
            "breaks": edges,
            "counts": Integer(counts),
            "density": Double(counts / (len(data) * widths)),
            "mids": Double((ends[1:] + ends[:-1]) / 2),
            "xname": written(x),
            "equidist": bool(np.ptp(widths) < 1e-7 * np.ptp(ends)),
        }
    ).with_class("histogram")
    if not plot:
        return histogram
    if freq is not None and freq == probability:
        raise RError("'probability' is an alias for '!freq', however they differ.")
    plot_histogram(histogram, freq if probability is None else not probability, labels, dots, add)
    return Invisible(histogram)


def _finite_numbers(x: Value, name: str) -> Array:
    if not isinstance(x, Integer | Double) or is_factor(x):
        hint = f"To count categories, use barplot(table({name}))."
        if x is NULL:
            hint = f"{name} is NULL. Check the spelling of the column."
        elif is_frame(x):
            hint = f"Choose one column of {name} with $."
        raise RError("'x' must be numeric", hint=hint)
    data = numbers(x)
    finite: Array = data[np.isfinite(data)]
    return finite


def _edges(data: Array, breaks: Value) -> Value:
    if isinstance(breaks, Character) and not len(data):
        breaks = NULL
    elif isinstance(breaks, Character):
        breaks = box(_RULES[match_choice(call("tolower", breaks), list(_RULES))](Double(data)))
    elif isinstance(breaks, Function):
        breaks = call(breaks, Double(data))
    if len(breaks) > 1:
        return call("sort", breaks)
    wanted = numbers(breaks)
    if not (len(data) and len(wanted) and 1 <= wanted[0] < np.inf):
        raise RError("invalid number of 'breaks'")
    span = Double([data.min(), data.max()])
    return call("pretty", span, n=min(wanted[0], _MOST_BINS), min_n=1)


def _counts(data: Array, edges: Array, right: bool, include_lowest: bool) -> Array:
    # Edges give a little, so that 0.1 + 0.2 falls in the bin that ends at 0.3.
    widths = np.diff(edges)
    if not (len(widths) and np.isfinite(edges).any()):
        raise RError("invalid number of 'breaks'")
    if len(edges) > 5:
        size = np.median(widths)
    else:
        size = np.ptp(data) if len(edges) <= 3 and len(data) else widths.min()
    nudges = np.full(len(edges), 1e-7 * size * (1 if right else -1))
    if include_lowest:
        nudges[0 if right else -1] *= -1
    codes = bin_codes(data, edges + nudges, right, include_lowest)
    if (codes < 0).any():
        raise RError(
            "some 'x' not counted; maybe 'breaks' do not span range of 'x'",
            hint=f"The values run from {data.min():g} to {data.max():g}.",
        )
    return np.bincount(codes, minlength=len(widths))


@builtin("hist.Date(x, breaks, ..., plot = TRUE, freq = FALSE)")
def date_hist(x: Promise, breaks: Value, dots: Dots, plot: bool, freq: bool) -> Invisible:
    """Draw a histogram of dates. `breaks` is "days", "weeks", "months", "years" or a number."""
    days = Double(numbers(x.value()))
    if isinstance(breaks, Character):
        starts = call("as.Date", call("levels", call("cut", x, breaks)))
        edges = call("seq", call("min", starts), by=breaks, length_out=len(starts) + 1)
        breaks = Double(numbers(edges) - 1)  # a bin includes its right edge
    histogram = as_list(
        call("hist", labelled(days, written(x)), breaks.without("class"), plot=False)
    )
    if plot:
        # Months differ in length, but too little to mislead.
        plot_histogram(histogram.updated({"equidist": True}), freq, NULL, dots, add=False)
        label_as_calendar(current_panel().xaxis, days.with_class("Date"))
    return Invisible(histogram)


@builtin("plot.histogram(x, freq = NULL, labels = FALSE, ..., add = FALSE)")
@builtin("lines.histogram(x, freq = NULL, labels = FALSE, ..., add = TRUE)")
def plot_histogram(x: List, freq: bool | None, labels: Value, dots: Dots, add: bool) -> None:
    """Draw the result of `hist`."""
    even = bool(x.field("equidist", Logical).data[0])
    if freq and not even:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    freq = even if freq is None else freq
    edges = numbers(x.field("breaks", Vector))
    heights = numbers(x.field("counts" if freq else "density", Vector))
    name = " ".join(as_character(x.field("xname", Vector)).tolist())
    look = Look.of(dots).otherwise(
        main=f"Histogram of {name}",
        xlab=name,
        ylab="Frequency" if freq else "Density",
        col=FILL,
        frame_plot=False,
    )
    counted = isinstance(labels, Logical) and labels.is_true().any()
    texts = label_texts(Double(heights.round(3))) if counted else []
    texts = label_texts(labels) if isinstance(labels, Character) else texts
    top = heights.max() * (1.05 if texts else 1)
    axes = current_panel() if add else new_panel(look, edges, [0, top])
    draw_rectangles(axes, edges[:-1], [0], edges[1:], heights, look)
    above = Look().but(pos=3, offset=0.25, cex=0.9, xpd=True)
    draw_text(axes, (edges[:-1] + edges[1:]) / 2, heights, texts, above)
