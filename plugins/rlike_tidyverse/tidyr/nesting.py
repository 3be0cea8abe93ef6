"""List columns, whose cells hold tables or vectors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.plugin.api import (
    NULL,
    LazyDots,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    is_frame,
    row_count,
)
from rlike_tidyverse.frames import Frame, in_place_of, stacked, unique_columns
from rlike_tidyverse.groups import Grouping, pieces
from rlike_tidyverse.quoting import quoted_dots
from rlike_tidyverse.selecting import chosen, chosen_one, select
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled, take


@builtin('nest(.data, ..., .by = NULL, .key = "data")')
def nest(data: Value, dots: LazyDots, by: Promise | None, key: str) -> List:
    """Give each group one row, with its other columns as a table inside a list column.

    Example:
        unnest(nest(iris, .by = Species), data)
        unnest_longer(tibble(x = list(1:2, 3)), x)
    """
    frame = Frame.of(data, "nest").as_tibble()
    inner = {
        x.name or key: list(select(frame.columns, [x._replace(name=None)]))
        for x in quoted_dots(dots)
    }
    outer = chosen(frame.columns, by) or list(frame.groups if not inner else ())
    inner = inner or {key: [name for name in frame.columns if name not in outer]}
    outer = outer or [x for x in frame.columns if not any(x in names for names in inner.values())]
    grouping = Grouping.by(frame, outer)
    nested = {name: List(pieces(frame, grouping, names)) for name, names in inner.items()}
    return frame.rebuilt({**grouping.keys, **nested}).value()


def unnested(frame: Frame, names: Sequence[str], keep_empty: bool) -> Frame:
    cells = {name: as_list(frame.columns[name]).tolist() for name in names}
    sizes = [max(common_size(row), keep_empty) for row in zip(*cells.values(), strict=True)]
    rows = np.repeat(np.arange(frame.size), sizes)
    pairs: list[tuple[str, Vector]] = []
    for name, column in frame.columns.items():
        if name not in cells:
            pairs.append((name, take(column, rows)))
            continue
        parts = [
            recycled(as_vector(cell, name), size, name) if row_count(cell) else Logical.all_na(size)
            for cell, size in zip(cells[name], sizes, strict=True)
        ]
        pile = concatenate(parts, [name] * len(parts))
        pairs += Frame.of(pile).columns.items() if is_frame(pile) else [(name, pile)]
    return frame.as_tibble().rebuilt(unique_columns(pairs))._replace(rowwise=False)


@builtin("unnest(data, cols, keep_empty = FALSE)", "unnest_longer(data, cols, keep_empty = FALSE)")
def unnest(data: Value, cols: Promise | None, keep_empty: bool) -> List:
    """Spread the tables or vectors inside a list column out into rows."""
    frame = Frame.of(data, "unnest")
    lists = [name for name, x in frame.columns.items() if isinstance(x, List)]
    names = [name for name in chosen(frame.columns, cols) or lists if name in lists]
    return (unnested(frame, names, keep_empty) if names else frame).value()


def _fields_of(cell: Value, column: str, names_sep: str | None) -> Frame:
    items = as_list(cell)
    if names_sep is None and len(items) and not all(items.names or [""]):
        raise RError(
            "Can't unnest elements with missing names.", hint='Add names_sep = "_" to number them.'
        )
    prefix = "" if names_sep is None else column + names_sep
    fields = (
        (f"{prefix}{name or number}", x if isinstance(x, Vector) and len(x) == 1 else List([x]))
        for number, (name, x) in enumerate(items.items(), start=1)
        if x is not NULL
    )
    return Frame.new(unique_columns(fields), 1)


@builtin("unnest_wider(data, col, names_sep = NULL)")
def unnest_wider(data: Value, col: Promise, names_sep: str | None) -> List:
    """Give each element of a list column's cells a column, named after `col` if `names_sep` is set.

    Example:
        unnest_wider(tibble(size = list(c(w = 2, h = 3), c(w = 4, h = 5))), size)
    """
    frame = Frame.of(data, "unnest_wider").as_tibble()
    name = chosen_one(frame.columns, col)
    rows = [_fields_of(cell, name, names_sep) for cell in as_list(frame.columns[name]).data]
    new = stacked(rows).columns if rows else {}
    if clash := [other for other in new if other in frame.columns and other != name]:
        raise RError(f"Can't duplicate the name `{clash[0]}`.", hint='Add names_sep = "_".')
    return in_place_of(frame, name, new, remove=True).value()
