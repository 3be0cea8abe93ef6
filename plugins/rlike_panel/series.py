"""A column of a panel, which carries the index so that a lag stays within each individual."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    is_text,
    levels_of,
    parse_number,
    require_memory,
    row_count,
    row_labels,
    take_rows,
    unfactor,
    write_lines,
)
from rlike_panel.frames import as_series, index_of, plain_series
from rlike_panel.panels import Dimension, Panel

Shift = Literal["time", "row"]

_SHIFT = 'shift = c("time", "row"), ...'


@builtin("`$.pdata.frame`(x, name)", "`[[.pdata.frame`(x, ...)", ignore=["name"])
def column(x: List, context: Context) -> Value:
    """A panel's column, named by individual and period."""
    found = context.next_method()
    if not isinstance(found, Vector) or found.dim or len(found) != row_count(x):
        return found
    return as_series(found.with_names(row_labels(x)), index_of(x))


@builtin("`$<-.pdata.frame`(x, name, value)", ignore=["name", "value"])
def set_column(x: List, context: Context) -> Value:
    """Store a column without its own copy of the index."""
    changed = context.next_method()
    assert isinstance(changed, List)
    columns = [
        plain_series(c).without("names") if c.inherits("pseries") else c for c in changed.data
    ]
    return List(columns, changed.attrs)


@builtin("`[.pseries`(x, i, ...)")
def subset(x: Vector, i: Value) -> Value:
    """Some values of a series, with their part of the index."""
    positions = call("[", Integer(np.arange(len(x))).with_names(x.names_vector), i)
    assert isinstance(positions, Integer)
    return as_series(
        take_rows(plain_series(x), positions.data), take_rows(_index(x), positions.data)
    )


@builtin("as.matrix.pseries(x, ...)")
def as_matrix(x: Vector) -> Vector:
    """A series with a row for each individual and a column for each period."""
    individual, time = Panel.of(_index(x))
    require_memory(individual.size * time.size)
    rows = np.full((individual.size, time.size), -1)
    rows[individual.codes, time.codes] = np.arange(len(x))
    cells = take_rows(unfactor(x).bare(), rows.ravel())
    return cells.from_array(cells.data.reshape(rows.shape), individual.labels, time.labels)


@builtin("print.pseries(x, ...)")
def print_series(x: Vector, dots: Dots) -> Invisible:
    """Show a series without its index."""
    call("print", plain_series(x), dots)
    return Invisible(x)


@builtin("summary.pseries(object, ...)")
def summary(object_: Vector) -> Value:
    """How much of a series' variation lies between individuals and between periods."""
    usual = call("summary", plain_series(object_))
    if is_text(object_):
        return usual
    known = np.flatnonzero(~object_.is_na())
    values = as_double(object_).data[known, None]
    values = values - values.mean()
    total = float((values**2).sum())
    shares = [
        g.sizes @ g.means(values)[:, 0] ** 2 / total
        for g in Panel.of(take_rows(_index(object_), known))
    ]
    parts = {"total": total, "shares": Double(shares).with_names(["id", "time"]), "summary": usual}
    return List.named(parts).with_class("summary.pseries")


@builtin("print.summary.pseries(x, ...)")
def print_summary(x: List) -> Invisible:
    """Show the summary of a series."""
    call("cat", "total sum of squares:", x.get("total"), "\n")
    call("print", x.get("shares"))
    write_lines([""])
    call("print", x.get("summary"))
    return Invisible(x)


@builtin(f"lag(x, k = 1L, {_SHIFT})")
def lag(x: Vector, k: list[int], shift: Shift) -> Vector:
    """A panel's series as it was `k` periods earlier, for the same individual.

    With several `k`, it gives a matrix with a column for each.

    Example:
        plm(inv ~ lag(value) + diff(capital), data = Grunfeld)
    """
    lagged = [take_rows(plain_series(x).without("names"), _earlier(x, by, shift)) for by in k]
    return _like(x, lagged, k)


@builtin(f"lead(x, k = 1L, {_SHIFT})")
def lead(x: Vector, k: list[int], shift: Shift) -> Vector:
    """A panel's series as it will be `k` periods later, for the same individual."""
    return lag(x, [-by for by in k], shift)


@builtin(f"diff.pseries(x, lag = 1L, {_SHIFT})")
def diff(x: Vector, lag: list[int], shift: Shift) -> Vector:
    """The change in a panel's series, which is NA in each individual's first period."""
    values = _numbers(x, "diff")
    return _like(
        x, [Double(values.data - take_rows(values, _earlier(x, by, shift)).data) for by in lag], lag
    )


@builtin('Within(x, effect = c("individual", "time"), ...)')
def within(x: Vector, effect: Dimension) -> Vector:
    """A series less each individual's mean."""
    return _like(x, [Double(_numbers(x, "Within").data - between_by_row(x, effect).data)], [0])


@builtin('Between(x, effect = c("individual", "time"), ...)')
def between_by_row(x: Vector, effect: Dimension) -> Vector:
    """Each individual's mean, repeated for its rows.

    Example:
        panel <- pdata.frame(Grunfeld, index = c("firm", "year"))
        head(index(panel), 3)
        between(panel$inv)
        head(cbind(Between(panel$inv), Within(panel$inv), lead(panel$inv)), 3)
    """
    return take_rows(between(x, effect), Panel.of(_index(x)).along(effect).codes)


@builtin('between(x, effect = c("individual", "time"), ...)')
def between(x: Vector, effect: Dimension) -> Double:
    """Each individual's mean."""
    grouping = Panel.of(_index(x)).along(effect)
    means = grouping.means(_numbers(x, "between").data[:, None])
    return Double(means[:, 0]).with_names(grouping.labels)


def _index(x: Vector) -> List:
    index = x.attr("index")
    if not isinstance(index, List) or row_count(index) != len(x) or x.dim:
        raise RError(
            "'x' must be a pseries",
            hint="Take a column of a pdata.frame. For a plain vector, use dplyr.",
        )
    return index


def _numbers(x: Vector, purpose: str) -> Double:
    if is_text(x):
        raise RError(f"{purpose} is only relevant for numeric or logical series")
    return as_double(x.bare())


def _like(x: Vector, columns: list[Vector], shifts: list[int]) -> Vector:
    index = _index(x)
    if len(columns) == 1:
        return as_series(columns[0].with_names(x.names_vector), index)
    table = np.reshape([as_double(column).data for column in columns], (len(columns), len(x))).T
    return Double.from_array(table, x.names_vector, [str(by) for by in shifts])


def _earlier(x: Vector, by: int, shift: Shift) -> Array:
    """The row of the same individual `by` periods before, or -1 where there is none."""
    individual, time = _index(x).tolist()
    if len(x) == 0:
        return np.arange(0)
    moments = _moments(time)
    if shift == "row":
        moments = np.argsort(np.lexsort((moments, individual.data)))
    keys = individual.data * (np.ptp(moments) + abs(by) + 1) + moments
    order = np.argsort(keys)
    found = order[np.searchsorted(keys[order], keys - by).clip(max=len(keys) - 1)]
    return np.where(keys[found] == keys - by, found, -1)


def _moments(time: Integer) -> Array:
    """Periods that are numbers count as such, so that a missing year is a gap."""
    numbers = np.array([parse_number(label) for label in levels_of(time)], np.float64)
    return numbers[time.data - 1] if np.isfinite(numbers).all() else time.data
