"""caret's `lift`: how many of the events a score finds, as more and more rows are tested."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Look,
    Mask,
    Promise,
    RError,
    Value,
    as_double,
    builtin,
    call,
    call_of,
    codes_of,
    current_panel,
    deparse_line,
    draw_line,
    format_number,
    is_factor,
    levels_of,
    make_factor,
    make_frame,
    model_frame,
    number,
    numbers_of,
    positions_by_group,
    require_rows,
    write_lines,
)
from rlike_evaluation.counts import Counts, class_position, ratio
from rlike_evaluation.lattice import trellis
from rlike_evaluation.line_plots import draw_labelled

R_PACKAGE = "caret"

_PLOTS = {
    "gain": ("CumTestedPct", "CumEventPct", "% Samples Tested", "% Samples Found"),
    "lift": ("cuts", "lift", "Cut-Off", "Lift"),
}


@builtin("lift(x, data = NULL, class = NULL, subset, cuts = NULL, labels = NULL, ...)")
def lift(
    x: Value,
    data: Value | None,
    class_: str | None,
    subset: Promise | None,
    cuts: Double | None,
    context: Context,
) -> List:
    """The figures of a gains chart, from `actual ~ probability`. `xyplot` draws it.

    The event is the first level of `actual`, unless `class` names another.

    Example:
        m <- glm(PersonalLoan ~ Income + Education, family = binomial, data = UniversalBank)
        curve <- lift(factor(PersonalLoan) ~ fitted(m), data = UniversalBank, class = "1")
        xyplot(curve, plot = "gain")
    """
    frame = model_frame(x, data, subset=subset)
    require_rows(frame)
    if not is_factor(frame.response) or not frame.predictors:
        hint = "Write it as factor(actual) ~ probability."
        raise RError("the left-hand side of the formula must be a factor of classes", hint=hint)
    levels = levels_of(frame.response)
    event = class_ or levels[0]
    is_event = codes_of(frame.response) == class_position(event, levels)
    tables = [
        _table(name, numbers_of(scores, f"'{name}' must be numeric"), is_event, cuts)
        for name, scores in frame.predictors.items()
    ]
    parts = {
        "data": call("rbind", *tables),
        "class": event,
        "probNames": Character(list(frame.predictors)),
        "pct": 100 * is_event.mean(),
        "call": context.matched_call("lift.formula"),
    }
    return List.named(parts).with_class("lift")


def _cutoffs(scores: Array, given: Double | None) -> Array:
    """From 1 down to 0. One number asks for so many at even steps."""
    inner = scores if given is None else given.data
    if given is not None and len(given) == 1:
        inner = as_double(call("seq", 0, 1, **{"length.out": given})).data
    return np.unique(np.r_[0, inner, 1])[::-1]


def _table(name: str, scores: Array, is_event: Mask, cuts: Double | None) -> List:
    if len(scores) != len(is_event):
        raise RError(f"'{name}' must be one column", hint="Pick the event's, as with [, 2].")
    cutoffs = _cutoffs(scores, cuts)
    counts = Counts.at(cutoffs, scores, is_event, inclusive=True)
    columns = {
        "liftModelVar": make_factor(np.zeros(len(cutoffs), np.int64), [name]),
        "cuts": Double(cutoffs),
        "events": Integer(counts.tp),
        "n": Integer(counts.tp + counts.fp),
        "Sn": Double(counts.sensitivity),
        "Sp": Double(counts.specificity),
        "EventPct": Double(100 * np.nan_to_num(counts.precision)),
        "CumEventPct": Double(100 * counts.sensitivity),
        "lift": Double(ratio(counts.sensitivity, counts.positive_rate)),
        "CumTestedPct": Double(100 * counts.positive_rate),
    }
    return make_frame(columns)


@builtin("print.lift(x, ...)")
def print_lift(x: List) -> Invisible:
    """Show which scores were used, and how common the event is."""
    models, event = (x.field(name, Character).tolist() for name in ("probNames", "class"))
    share = format_number(round(number(x.get("pct")), 1))
    write_lines(["", "Call:", deparse_line(call_of(x)), "", f"Models: {', '.join(models)} "])
    write_lines([f"Event: {event[0]} ({share}%)"])
    return Invisible(x)


@builtin('xyplot.lift(x, data = NULL, plot = "gain", ...)', 'plot.lift(x, plot = "gain", ...)')
def plot_lift(x: List, plot: Literal["gain", "lift"], dots: Dots) -> Invisible:
    """Draw the share of events found against the share of rows tested, or the lift by cutoff."""
    table, (*columns, xlab, ylab) = x.field("data", List), _PLOTS[plot]
    across, up = (table.field(name, Double).data for name in columns)
    models = table.field("liftModelVar", Integer)
    groups = positions_by_group(codes_of(models), len(levels_of(models)))
    lines = {m: (across[rows], up[rows]) for m, rows in zip(levels_of(models), groups, strict=True)}
    draw_labelled(lines, Look.of(dots).otherwise(type="l"), xlab, ylab)
    if plot == "gain":  # what chance and a perfect score would find
        corners = [0, number(x.get("pct")), 100, 0], [0, 100, 100, 0]
        draw_line(current_panel(), *corners, Look().otherwise(col="darkgrey"))
    return trellis("xyplot", x, dots, plot=plot)
