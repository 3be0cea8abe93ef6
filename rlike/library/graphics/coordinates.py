"""The many ways in which R code gives the places to draw at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.graphics import Look, new_panel
from rlike.graphics.labels import label_texts
from rlike.graphics.panels import DIRECTIONS, axis_of
from rlike.library.base.language.code import data_environment
from rlike.library.graphics.calendars import is_calendar, label_as_calendar
from rlike.modeling import ModelFrame, model_frame
from rlike.runtime import Dots, LazyDots, call, evaluate
from rlike.values import (
    NULL,
    Array,
    Double,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    as_integer,
    is_frame,
    row_count,
)
from rlike.values.deparse import deparse_line
from rlike.values.frames import take_rows
from rlike.values.numerals import parse_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Coordinates(NamedTuple):
    x: Vector
    y: Vector
    xlab: str = ""
    ylab: str = ""

    @property
    def arrays(self) -> tuple[Array, Array]:
        return numbers(self.x), numbers(self.y)

    def panel(self, look: Look) -> Axes:
        """A new panel that fits these places, with a calendar axis for dates."""
        axes = new_panel(look, *self.arrays, xlab=self.xlab, ylab=self.ylab)
        for direction, values in zip(DIRECTIONS, (self.x, self.y), strict=True):
            if is_calendar(values):
                label_as_calendar(axis_of(axes, direction), values)
        return axes


def numbers(value: Value) -> Array:
    return as_double(value).data


def written(argument: Promise | None) -> str:
    """An argument as it was typed, for a default label."""
    if argument is None or isinstance(argument.expr, Vector) and len(argument.expr) > 1:
        return ""  # a value from `do.call`, which might take pages to spell out
    return deparse_line(argument.expr)[:200]


def value_of(argument: Promise | None) -> Value:
    return NULL if argument is None else argument.value()


def coordinates(x: Value, y: Value | None = None, xlab: str = "", ylab: str = "") -> Coordinates:
    """As `xy.coords`: two vectors, one against its index, two columns, a list or a formula."""
    found = _of_one(x, xlab) if y is None or y is NULL else (x, y, xlab, ylab)
    across, up = (_as_vector(part) for part in found[:2])
    if len(across) != len(up):
        sizes = f"There are {len(across)} x values and {len(up)} y values."
        raise RError("'x' and 'y' lengths differ", hint=sizes)
    return Coordinates(across, up, *found[2:])


def _of_one(x: Value, label: str) -> tuple[Value, Value, str, str]:
    if x.inherits("formula"):
        frame = model_frame(x, na_action="na.pass")
        name, predictor = list(frame.columns.items())[-1]
        return predictor, frame.response, name, frame.response_name
    x = _as_vector(x)
    if x.inherits("table") and len(x.dim or ()) == 1:
        return Double(table_places(x)), x, "", label
    if isinstance(x, List) and is_frame(x) and len(x) > 1:
        names = x.names or ["", ""]
        return x.item(0), x.item(1), names[0], names[1]
    if isinstance(x, List) and not is_frame(x):
        across, up = x.get("x"), x.get("y")
        if across is None or up is None:
            raise RError("'x' is a list, but does not have components 'x' and 'y'")
        return across, up, f"{label}$x", f"{label}$y"
    if x.is_matrix and x.array.shape[1] > 1:
        names = column_names(x) or [f"{label}[,1]", f"{label}[,2]"]
        return x.like(x.array[:, 0]), x.like(x.array[:, 1]), names[0], names[1]
    if is_frame(x):
        x = x.item(0) if len(x) else NULL
    if (span := x.attr("tsp")) is not None:
        return call("seq", *numbers(span)[:2].tolist(), length_out=len(x)), x, "Time", label
    return call("seq_len", len(x)), x, "Index", label


def table_places(table: Vector) -> Array:
    """Where a one-way table's counts belong: at their labels if those are numbers, or in turn."""
    values = [parse_number(name) for name in column_names(table, 0)]
    return np.arange(1.0, len(table) + 1) if not values or None in values else np.array(values)


def _as_vector(value: Value) -> Vector:
    value = call("as.POSIXct", value) if value.inherits("POSIXlt") else value
    if not isinstance(value, Vector):
        raise RError(f"cannot coerce type '{value.type_name}' to vector of type 'double'")
    return value


def column_names(matrix: Vector, axis: int = 1) -> list[str]:
    labels = matrix.axis_labels(axis)
    return [] if labels is None else labels.spelled()


def matrix_of(x: Value) -> Vector:
    """A matrix of numbers, from a frame, a matrix or one column."""
    return as_double(call("data.matrix" if is_frame(x) else "as.matrix", x))


def texts_or(value: Value | None, default: Sequence[str]) -> list[str]:
    return list(default) if value is None or value is NULL else label_texts(value)


def formula_data(
    formula: Value, data: Value | None, subset: Promise | None, dots: LazyDots
) -> tuple[ModelFrame, Dots]:
    """A formula's variables, and the other arguments, which may name columns too: `col = cyl`."""
    data = call("as.data.frame", data) if data is not None and data.attr("dim") else data
    frame = model_frame(formula, data, na_action="na.pass", drop_unused=False)
    values = [_among_columns(promise, data) for promise in dots.promises]
    if subset is None or (chosen := _among_columns(subset, data)) is NULL:
        return frame, Dots(values, dots.names)
    kept = as_integer(call("[", call("seq_len", frame.size), chosen))
    rows = kept.data[~kept.is_na()] - 1
    values = [
        take_rows(value, rows)
        if isinstance(value, Vector) and row_count(value) == frame.size
        else value
        for value in values
    ]
    return frame.take(rows), Dots(values, dots.names)


def _among_columns(promise: Promise, data: Value | None) -> Value:
    if data is None or promise.result is not None:
        return promise.value()
    return evaluate(promise.expr, data_environment(data, promise.env))


def labelled(value: Value, label: str) -> Promise:
    """An argument for `call` that the function will label with this text."""
    return Promise.kept(Symbol(label), value)
