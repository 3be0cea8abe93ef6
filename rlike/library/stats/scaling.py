"""Standardising a table's columns."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.library.base.numbers.reductions import precise_sum
from rlike.library.stats.covariance import column_means
from rlike.library.stats.samples import (
    Table,
    table_of,
    without_na,
)
from rlike.runtime import builtin, note
from rlike.values import (
    Array,
    Double,
    RError,
    Value,
    as_double,
    is_frame,
)


@builtin("scale(x, center = TRUE, scale = TRUE)", package="base", generic=True)
def scale_(x: Value, center: Value, scale: Value) -> Value:
    """Standardise each column: subtract its mean, and divide by its standard deviation."""
    table = table_of(x, "'x' must be numeric or complex")
    data, attrs = table.data, {}
    centres = _column_setting(table, data, center, "center", column_means)
    if centres is not None:
        data, attrs["scaled:center"] = data - centres.data, centres
    scales = _column_setting(table, data, scale, "scale", _root_mean_squares)
    if scales is not None:
        data, attrs["scaled:scale"] = data / scales.data, scales
        _note_constant_columns(table, scales)
    scaled = Double.from_array(data).with_dimnames(table.rows, table.columns)
    kept = {} if table.is_vector or is_frame(x) else x.attrs
    return scaled.with_attrs({**scaled.attrs, **kept, **attrs})


def _column_setting(
    table: Table, data: Array, given: Value, what: str, estimate: Callable[[Array], Array]
) -> Double | None:
    """What `center` or `scale` stands for: one number a column, or None for FALSE."""
    numbers = as_double(given)
    if given.type_name == "logical" and len(given) == 1:
        return Double(estimate(data)).with_names(table.columns) if numbers.data[0] else None
    if len(given) != data.shape[1]:
        raise RError(f"length of '{what}' must equal the number of columns of 'x'")
    return Double(numbers.data, numbers.keeping("names"))


def _root_mean_squares(data: Array) -> Array:
    known = map(without_na, data.T)
    return np.sqrt([precise_sum(x * x) / max(1, len(x) - 1) for x in known])


def _note_constant_columns(table: Table, scales: Double) -> None:
    constant = np.flatnonzero(scales.data == 0)
    if len(constant) and table.columns and len(table.data) > 1:
        name = table.columns.data[constant[0]]
        note(f"'{name}' never varies, so scaling it gives NaN. Leave that column out.")
