"""The verbs that give a row for each group."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Builtin,
    Call,
    LazyDots,
    List,
    Promise,
    RError,
    Value,
    Vector,
    box,
    builtin,
    current,
    is_frame,
    listed,
    message,
    option,
    row_count,
)
from rlike_tidyverse.dplyr.across import expanded
from rlike_tidyverse.dplyr.aggregates import for_all_groups
from rlike_tidyverse.dplyr.columns import mutated
from rlike_tidyverse.dplyr.grouping import grouped
from rlike_tidyverse.frames import Columns, Frame
from rlike_tidyverse.masking import DataMask, group_size, unpacked
from rlike_tidyverse.quoting import Quoted, optional, quoted_dots
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled, sort_order, take

Regrouping = Literal["drop_last", "drop", "keep", "rowwise"]


def _by_group(code: Quoted, mask: DataMask) -> dict[str, list[Vector]]:
    """Each group's value for each column that the code makes."""
    values = mask.each(code)
    if all(value is NULL for value in values):
        return {}
    label = code.label
    parts = [as_vector(value, label) for value in values]
    if not is_frame(parts[0]) or code.name:
        return {label: parts}
    tables = [unpacked(code, part) for part in parts]
    return {name: [table.get(name, NULL) for table in tables] for name in tables[0]}


def _summaries(code: Quoted, mask: DataMask) -> Columns:
    """The columns that the code makes, with a row for each group."""
    if (whole := for_all_groups(code, mask)) is not None:
        return {code.label: whole}
    columns: Columns = {}
    for name, parts in _by_group(code, mask).items():
        for size in set(map(row_count, parts)) - {1} if mask.grouping.count else ():
            raise RError(
                f"`{name}` must be size 1, not {size}.\n"
                "ℹ To return more or less than 1 row per group, use `reframe()`."
            )
        columns[name] = take(
            concatenate(parts, [name] * len(parts)), np.arange(mask.grouping.count)
        )
    return columns


def summarised(frame: Frame, codes: Sequence[Quoted], by: Promise | None = None) -> Frame:
    """A row for each group, with no grouping."""
    mask = DataMask(frame, by)
    columns = dict(mask.grouping.keys)
    for code in codes:
        new = [pair for step in expanded(code, mask) for pair in _summaries(step, mask).items()]
        for name, column in new:
            columns[name] = mask.columns[name] = column
            mask.summaries[name] = partial(_row_of, column)
    return frame.rebuilt(columns, mask.grouping.count).grouped_by(())


def _row_of(column: Vector, group: int) -> Vector:
    if column.attrs and len(column):
        return take(column, np.array([group]))
    return column.like(column.data[group : group + 1], column.attrs)


def regrouped(frame: Frame, result: Frame, how: Regrouping | None) -> Frame:
    if how == "rowwise":
        return result._replace(groups=frame.groups, rowwise=True)
    if how == "drop":
        return result
    keep_all = how == "keep" or how is None and frame.rowwise
    return result.grouped_by(frame.groups if keep_all else frame.groups[:-1])


@builtin(
    *(f"{verb}(.data, ..., .by = NULL, .groups = NULL)" for verb in ("summarise", "summarize"))
)
def summarise(data: Value, dots: LazyDots, by: Promise | None, groups: Regrouping | None) -> List:
    """Reduce each group to one row. .groups = "drop" leaves the result ungrouped.

    Example:
        iris %>% group_by(Species) %>% summarise(width = mean(Petal.Width), flowers = n())
    """
    frame = Frame.of(data, "summarise")
    result = regrouped(frame, summarised(frame, quoted_dots(dots), by), groups)
    if groups is None and result.groups and option("dplyr.summarise.inform", True):
        message(
            "`summarise()` has regrouped the output.\n"
            f"ℹ Summaries were computed grouped by {listed(frame.groups)}.\n"
            f"ℹ Output is grouped by {listed(result.groups)}.\n"
            'ℹ Use `summarise(.groups = "drop_last")` to silence this message.\n'
        )
    return result.value()


@builtin("reframe(.data, ..., .by = NULL)")
def reframe(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """As summarise, but a group may give any number of rows."""
    frame = Frame.of(data, "reframe")
    mask = DataMask(frame, by)
    made: dict[str, list[Vector]] = {}
    for code in quoted_dots(dots):
        for name, parts in _by_group(code, mask).items():
            made[name] = parts
            mask.columns[name], mask.summaries[name] = parts[0], parts.__getitem__
    sizes = [common_size(parts) for parts in zip(*made.values(), strict=True)]
    columns = mask.grouping.keys_at(np.repeat(np.arange(len(sizes)), sizes))
    for name, parts in made.items():
        columns[name] = concatenate([*map(recycled, parts, sizes, [name] * len(parts))])
    return frame.rebuilt(columns).grouped_by(()).value()


def _counting(frame: Frame, weight: Promise | None, name: str | None) -> Quoted:
    if name is None:
        name = "n"
        while name in frame.groups:
            name += "n"
        if name != "n":
            message(f"Storing counts in `{name}`, as `n` already present in input\n")
    if (code := optional(weight)) is None:
        return Quoted(Call(_COUNT), current().globals, name)
    return Quoted(Call("sum", [code.expr, box(True)], [None, "na.rm"]), code.env, name)


_COUNT = Builtin("n()", group_size)


def _largest_first(frame: Frame, name: str, sort: bool) -> Frame:
    return frame.take(sort_order([frame.columns[name]], True)) if sort else frame


def _like(result: Frame, original: Frame) -> Frame:
    """With the class and the grouping of the original."""
    return original.rebuilt(result.columns, result.size)


@builtin("count(x, ..., wt = NULL, sort = FALSE, name = NULL, .drop = TRUE)")
def count(
    x: Value, dots: LazyDots, wt: Promise | None, sort: bool, name: str | None, drop: bool
) -> List:
    """Count the rows with each value, or each combination of values.

    Example:
        count(mtcars, cyl, gear, sort = TRUE)
    """
    frame = Frame.of(x, "count")
    groups = grouped(frame, quoted_dots(dots), add=True)
    code = _counting(groups, wt, name)
    counts = summarised(groups._replace(keep_empty=frame.keep_empty or not drop), [code])
    return _largest_first(_like(counts, frame), code.label, sort).value()


@builtin("tally(x, wt = NULL, sort = FALSE, name = NULL)")
def tally(x: Value, wt: Promise | None, sort: bool, name: str | None) -> List:
    """Count the rows of each group.

    Example:
        by_cyl <- group_by(mtcars, cyl)
        tally(by_cyl)
        by_cyl %>% add_tally() %>% ungroup() %>% add_count(am, name = "same_am")
        reframe(by_cyl, ends = range(mpg))
        head(women) %>% rowwise() %>% mutate(larger = max(c_across(everything())))
    """
    frame = Frame.of(x, "tally")
    code = _counting(frame, wt, name)
    counts = regrouped(frame, summarised(frame, [code]), "drop_last")
    return _largest_first(counts, code.label, sort).value()


@builtin(
    *(
        f"{x}(x, ..., wt = NULL, sort = FALSE, name = NULL, .drop)"
        for x in ("add_count", "add_tally")
    )
)
def add_count(x: Value, dots: LazyDots, wt: Promise | None, sort: bool, name: str | None) -> List:
    """Add a column with the size of each row's group."""
    frame = Frame.of(x, "add_count")
    groups = grouped(frame, quoted_dots(dots), add=True)
    code = _counting(groups, wt, name)
    return _largest_first(_like(mutated(groups, [code])[0], frame), code.label, sort).value()
