"""Putting tables one under another, or side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Dots,
    List,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    is_frame,
    numbered_repeats,
    repaired_names,
)
from rlike_tidyverse.frames import PLAIN, Frame, stacked
from rlike_tidyverse.vectors import as_vector, common_size, recycled, take


def _tables(items: Iterable[tuple[str | None, Value]]) -> Iterator[tuple[str, Value]]:
    """The arguments, with each list of tables spread out."""
    for name, value in items:
        if isinstance(value, List) and not is_frame(value) and not _is_record(value):
            yield from _tables(value.items())
        elif value is not NULL:
            yield name or "", value


def _is_record(items: List) -> bool:
    """A named list of vectors, which stands for a table."""
    named = bool(items.names) and all(items.names or ())
    return named and not any(isinstance(x, List) or x.attr("names") for x in items.tolist())


def _as_rows(value: Value, number: int) -> Frame:
    if is_frame(value):
        return Frame.of(value, "bind_rows")
    if not isinstance(value, Vector) or value.names is None:
        raise RError(f"Argument {number} must be a data frame or a named atomic vector.")
    columns = {name: as_vector(x, name) for name, x in as_list(value).items()}
    size = common_size(list(columns.values()))
    return Frame.new({name: recycled(x, size, name) for name, x in columns.items()})


@builtin("bind_rows(..., .id = NULL)")
def bind_rows(dots: Dots, id_: str | None) -> List:
    """Stack tables, matching their columns by name. .id names a column for each row's source.

    Example:
        bind_rows(tibble(a = 1), tibble(a = 2, b = "x"))
        bind_cols(tibble(a = 1:2), b = 3:4)
        union_all(tibble(a = 1), tibble(a = 1))
    """
    tables = list(_tables(dots.items()))
    if not tables:
        return Frame.new({}).value()
    frames = [_as_rows(value, number) for number, (_, value) in enumerate(tables, start=1)]
    result = stacked(frames)
    if id_ is not None:
        names = [name for name, _ in tables]
        sources = Character(names if all(names) else [str(i + 1) for i in range(len(names))])
        source = take(sources, np.repeat(np.arange(len(frames)), [x.size for x in frames]))
        result = result.with_columns({id_: source, **result.columns})
    if any(isinstance(x.labels, Character) for x in frames) and result.classes == PLAIN:
        labels = [
            x.labels.tolist() if isinstance(x.labels, Character) else [""] * x.size for x in frames
        ]
        result = result._replace(labels=Character(numbered_repeats([*chain(*labels)])))
    return result.value()


@builtin('bind_cols(..., .name_repair = "unique")')
def bind_cols(dots: Dots) -> List:
    """Put tables and named vectors side by side."""
    tables = list(_tables(dots.items()))
    pairs = [
        (name, as_vector(column, name))
        for label, value in tables
        for name, column in (value.items() if isinstance(value, List) else [(label, value)])
    ]
    size = common_size([column for _, column in pairs]) if pairs else 0
    names = repaired_names([name for name, _ in pairs])
    columns = {name: recycled(x, size, name) for name, (_, x) in zip(names, pairs, strict=True)}
    first = next((Frame.of(value) for _, value in tables if is_frame(value)), None)
    if first is None or not is_frame(tables[0][1]) and "tbl_df" in first.classes:
        return Frame.new(columns).value()
    result = first.rebuilt(columns)
    named = isinstance(first.labels, Character) and first.size == size
    return (result._replace(labels=first.labels) if named else result).value()
