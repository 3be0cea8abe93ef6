"""The table that `sensitivity` returns: a matrix, or with several models an array."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    Logical,
    Mask,
    Value,
    as_character,
    builtin,
    call,
    decimals_for,
    option,
    wrap,
    write_lines,
)
from rlike_homework.scenario import Scenario
from rlike_homework.subject import Subject

_OUTSIDE = "* Outside the training data, so the prediction is an extrapolation."


def make_table(scenario: Scenario, subjects: Mapping[str, Subject]) -> Double:
    models = list(subjects.values())
    values = np.dstack([scenario.predictions(model) for model in models])
    outside = np.dstack([scenario.outside(model) for model in models])
    axes = [(axis.name, axis.labels) for axis in (scenario.x, scenario.by) if axis]
    if len(models) > 1:
        axes.append(("model", list(subjects)))
    elif scenario.by is None:
        axes.append(("", ["prediction"]))
    names, labels = zip(*axes, strict=True)
    shape = tuple(map(len, labels))
    marks = Logical.from_array(outside.reshape(shape)).with_dimnames(*labels, axes=names)
    heading = models[0].outcome + (f", with {scenario.held_text}" if scenario.held else "")
    attrs = {**marks.attrs, "outside": marks, "heading": Character([heading])}
    return Double(values.reshape(shape).ravel("F"), attrs).with_class("sensitivity")


def _numbers(table: Double) -> Double:
    return table.without("class", "outside", "heading")


def _outside(table: Double) -> Mask:
    """The marks, unless something such as `t()` has moved the cells from under them."""
    marks = table.attr("outside")
    if isinstance(marks, Logical):
        same = call("identical", marks.dimnames, table.dimnames)
        if isinstance(same, Logical) and same.data[0]:
            return marks.is_true()
    return np.zeros(len(table), bool)


def decimals_to_show(values: Array) -> int:
    """Three for a probability, and fewer as the numbers grow."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return 3 if 0.01 <= largest <= 1 else min(decimals_for(largest, 4), 8)


@builtin("print.sensitivity(x, digits = NULL, ...)")
def print_table(x: Double, digits: int | None) -> Invisible:
    """Show the predictions to `digits` decimals, with a star on those outside the training data."""
    decimals, outside = decimals_to_show(x.data) if digits is None else max(digits, 0), _outside(x)
    marks = np.where(outside, "*", " " if outside.any() else "")
    cells = [f"{value:.{decimals}f}{mark}" for value, mark in zip(x.data, marks, strict=True)]
    for heading in as_character(x.attr("heading") or NULL).tolist():
        tied = wrap(heading.replace(" = ", "\0=\0"), option("width", 80))
        write_lines([*(line.replace("\0", " ") for line in tied), ""])
    call("print", Character(cells, _numbers(x).attrs), quote=False, right=True)
    if outside.any():
        write_lines([_OUTSIDE] if x.array.ndim > 2 else ["", _OUTSIDE])
    return Invisible(x)


@builtin("as.data.frame.sensitivity(x, ...)")
def as_data_frame(x: Double) -> Value:
    """A row for each cell: its inputs, `prediction`, and whether it is `outside` the data."""
    axes = [(name, labels) for name, labels in (x.dimnames.items() if x.dimnames else []) if name]
    columns = {name: call("type.convert", labels, **{"as.is": True}) for name, labels in axes}
    grid = call("expand.grid", **columns, stringsAsFactors=False)
    return call("cbind", grid, prediction=x.bare(), outside=Logical(_outside(x)))
