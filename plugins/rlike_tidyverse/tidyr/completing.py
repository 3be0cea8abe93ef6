"""Missing values, and the combinations of values that a table lacks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Integer,
    LazyDots,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    incomplete_rows,
    is_factor,
    is_frame,
    require_memory,
)
from rlike_tidyverse.frames import Frame, stacked, unique_columns
from rlike_tidyverse.groups import Grouping, all_levels, inverse
from rlike_tidyverse.masking import DataMask, unpacked
from rlike_tidyverse.quoting import Quoted, quoted, quoted_dots
from rlike_tidyverse.selecting import chosen
from rlike_tidyverse.tibble.making import built
from rlike_tidyverse.vectors import (
    as_vector,
    in_type_of,
    is_number,
    missing_cells,
    overlaid,
    sort_order,
    take,
)


@builtin("drop_na(data, ...)")
def drop_na(data: Value, dots: LazyDots) -> List:
    """Drop the rows with a missing value in the columns that you name, or in any.

    Example:
        airquality %>% drop_na(Ozone) %>% fill(Solar.R) %>% replace_na(list(Wind = 0)) %>% head()
    """
    frame = Frame.of(data, "drop_na")
    judged = frame.with_columns(frame.pick(chosen(frame.columns, dots) or frame.names))
    return frame.take(np.flatnonzero(~incomplete_rows(judged.value()))).value()


def _without_na(x: Vector, replacement: Value, label: str) -> Vector:
    if len(replacement) != 1:
        raise RError(f"Replacement for `{label}` must be length 1, not length {len(replacement)}.")
    gaps = np.flatnonzero(missing_cells(x))
    fill = in_type_of(x, as_vector(replacement, "replace"))
    return overlaid(x, gaps, fill, [label, "replace"]) if len(gaps) else x


@builtin("replace_na(data, replace)")
def replace_na(data: Vector, replace: Vector) -> Vector:
    """Put a value in place of NA: in a vector, or in a table given list(column = value)."""
    if not is_frame(data):
        return _without_na(data, replace, "data")
    if not isinstance(replace, List):
        raise RError("`replace` must be a list.", hint="Write list(column = value).")
    frame = Frame.of(data, "replace_na")
    given = [(name, value) for name, value in replace.items() if name in frame.columns]
    filled = {name: _without_na(frame.columns[name], value, name) for name, value in given}
    return frame.with_columns({**frame.columns, **filled}).value()


def _carried(x: Vector, order: Array, codes: Array) -> Vector:
    """Each gap takes the last value before it in this order, if that is of its own group."""
    places, groups = np.arange(len(order)), codes[order]
    stops = ~missing_cells(x)[order] | (np.diff(groups, prepend=-1) != 0)
    return take(x, order[np.maximum.accumulate(places * stops)][inverse(order)])


@builtin('fill(data, ..., .by = NULL, .direction = "down")')
def fill(
    data: Value,
    dots: LazyDots,
    by: Promise | None,
    direction: Literal["down", "up", "downup", "updown"],
) -> List:
    """Fill each missing value with the one above it, or with .direction = "up" the one below."""
    frame = Frame.of(data, "fill")
    grouping, columns = DataMask(frame, by).grouping, dict(frame.columns)
    steps = {"down": [1], "up": [-1], "downup": [1, -1], "updown": [-1, 1]}[direction]
    for name in chosen(columns, dots):
        for step in steps:
            columns[name] = _carried(columns[name], grouping.order[::step], grouping.codes)
    return frame.with_columns(columns).value()


def _crossed(tables: Sequence[Frame]) -> Frame:
    """Every combination of their rows, with the first varying slowest."""
    require_memory(math.prod(table.size for table in tables) * len(tables))
    rows = np.indices([table.size for table in tables]).reshape(len(tables), -1)
    parts = (table.take(part) for table, part in zip(tables, rows, strict=True))
    return Frame.new(unique_columns(pair for part in parts for pair in part.columns.items()))


def _as_table(code: Quoted, value: Value) -> Frame:
    return Frame.new(unpacked(code, as_vector(value, code.label)))


def _distinct_sorted(table: Frame) -> Frame:
    if len(table.columns) == 1 and is_factor(x := table.columns[table.names[0]]):
        return Frame.new({table.names[0]: all_levels(x)})
    return Frame.new(Grouping.by(table, table.names, sort_order).keys)


@builtin('expand_grid(..., .name_repair = "check_unique", .vary = "slowest")')
def expand_grid(dots: LazyDots) -> List:
    """A table of every combination of the values."""
    return _crossed([_as_table(code, code.value()) for code in quoted_dots(dots)]).value()


@builtin('crossing(..., .name_repair = "check_unique")')
def crossing(dots: LazyDots) -> List:
    """As expand_grid, with the values sorted and without repeats."""
    return _crossed([_distinct_sorted(_as_table(x, x.value())) for x in quoted_dots(dots)]).value()


@builtin('nesting(..., .name_repair = "check_unique")')
def nesting(dots: LazyDots) -> List:
    """Inside expand or complete: only the combinations of these columns that occur.

    Example:
        expand(mtcars, nesting(cyl, vs), am)
    """
    table = built(quoted_dots(dots))
    return Frame.new(Grouping.by(table, table.names, sort_order).keys).value()


def _expanded(frame: Frame, dots: LazyDots) -> Frame:
    mask, codes = DataMask(frame), quoted_dots(dots)
    keys = Frame.new(mask.grouping.keys, mask.grouping.count)
    by_group = zip(*(mask.each(code) for code in codes), strict=True)
    tables = [
        _crossed([keys.take(np.array([i])), *map(_distinct_sorted, map(_as_table, codes, values))])
        for i, values in enumerate(by_group)
    ]
    return frame.as_tibble().rebuilt(stacked(tables or [keys]).columns)


@builtin("full_seq(x, period)")
def full_seq(x: Vector, period: float) -> Value:
    """Every value from the least of x to the greatest, in steps of `period`.

    Example:
        full_seq(c(2019, 2022), 1)
    """
    numbers = as_double(x).data
    if not len(numbers) or not np.isfinite(numbers).all() or not 0 < period < math.inf:
        raise RError("`x` must have values, none missing, and `period` must be positive.")
    steps = (numbers - numbers.min()) / period
    if not np.allclose(steps, steps.round(), rtol=0, atol=1e-6):
        raise RError("`x` is not a regular sequence.")
    values = as_double(call("seq", float(numbers.min()), float(numbers.max()), by=period))
    return values.with_attrs(x.keeping("class", "tzone"))


@builtin("uncount(data, weights, .remove = TRUE, .id = NULL)")
def uncount(data: Value, weights: Promise, remove: bool, id_: str | None) -> List:
    """Repeat each row as often as `weights` says: the opposite of count.

    Example:
        uncount(tibble(answer = c("yes", "no"), n = 2:1), n)
    """
    frame, code = Frame.of(data, "uncount"), quoted(weights)
    given = DataMask(frame).column(code)
    times = (
        as_double(given).data
        if is_number(given) and len(given) == frame.size
        else np.array([np.nan])
    )
    if not (np.isfinite(times) & (times >= 0) & (times == times.round())).all():
        raise RError("`weights` must be whole numbers, none negative or missing.")
    require_memory(int(times.sum()) * len(frame.columns))
    rows = np.repeat(np.arange(frame.size), times.astype(np.int64))
    kept = [name for name in frame.columns if not remove or name != code.label]
    columns = {name: take(frame.columns[name], rows) for name in kept}
    if id_:
        columns[id_] = Integer(np.arange(len(rows)) - np.searchsorted(rows, rows) + 1)
    return frame.rebuilt(columns, len(rows)).value()


@builtin('expand(data, ..., .name_repair = "check_unique")')
def expand(data: Value, dots: LazyDots) -> List:
    """Every combination of the values in some columns."""
    return _expanded(Frame.of(data, "expand"), dots).value()


@builtin("complete(data, ..., fill = list(), explicit = TRUE)")
def complete(data: Value, dots: LazyDots, fill: List) -> Vector:
    """Add a row for each combination of values that the table lacks.

    Example:
        d <- tibble(year = 1:2, shop = c("a", "b"), sales = 5:6)
        complete(d, year, shop, fill = list(sales = 0))
        expand(d, year, shop)
        expand_grid(a = 1:2, b = 2:1)
        crossing(a = 1:2, b = 2:1)
    """
    frame = Frame.of(data, "complete")
    if not dots.promises or not frame.size and frame.groups:
        return replace_na(frame.value(), fill)
    grid = _expanded(frame, dots)
    joined = call("full_join", grid.value(), data, by=Character(grid.names))
    return replace_na(as_vector(joined, "data"), fill)
