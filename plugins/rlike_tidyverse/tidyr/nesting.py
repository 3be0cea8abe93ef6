"""List columns, whose cells hold tables or vectors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Integer,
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
from rlike_tidyverse.frames import Columns, Frame, in_place_of, stacked, unique_columns
from rlike_tidyverse.groups import Grouping, pieces
from rlike_tidyverse.quoting import quoted_dots
from rlike_tidyverse.selecting import chosen, chosen_one, select
from rlike_tidyverse.vectors import as_vector, concatenate, recycled, take


@builtin('nest(.data, ..., .by = NULL, .key = "data", .names_sep = NULL)')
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


def unnested(
    frame: Frame, names: Sequence[str], keep_empty: bool, names_sep: str | None = None
) -> Frame:
    cells = {name: _cells(frame, name) for name in names}
    lengths = np.array([[*map(row_count, column)] for column in cells.values()], np.int64)
    lengths = lengths.reshape(len(names), frame.size)
    sizes = np.maximum(lengths.max(axis=0, initial=0), keep_empty)
    rows = np.repeat(np.arange(frame.size), sizes)
    pairs: list[tuple[str, Vector]] = []
    for name, column in frame.columns.items():
        if name not in cells:
            pairs.append((name, take(column, rows)))
            continue
        pile = _piled(name, cells[name], lengths[names.index(name)], sizes)
        prefix = "" if names_sep is None else name + names_sep
        inner = Frame.of(pile).columns.items() if is_frame(pile) else None
        pairs += [(name, pile)] if inner is None else [(prefix + key, x) for key, x in inner]
    return frame.as_tibble().rebuilt(unique_columns(pairs))._replace(rowwise=False)


def _cells(frame: Frame, name: str) -> list[Value]:
    column = frame.columns[name]
    if isinstance(column, List) and not is_frame(column):
        return column.tolist()
    return [take(column, np.array([row])) for row in range(frame.size)]


def _piled(name: str, cells: list[Value], lengths: Array, sizes: Array) -> Vector:
    """The cells end to end, each brought to its row's size. An empty one gives NA."""
    parts = [as_vector(cell, name) for cell in cells]
    for i in np.flatnonzero((lengths != sizes) | (lengths == 0)):
        parts[i] = recycled(parts[i], sizes[i], name) if lengths[i] else Logical.all_na(sizes[i])
    return concatenate(parts, [name] * len(parts))


@builtin("unnest(data, cols, keep_empty = FALSE, names_sep = NULL)")
def unnest(data: Value, cols: Promise | None, keep_empty: bool, names_sep: str | None) -> List:
    """Spread the tables or vectors inside a list column out into rows."""
    frame = Frame.of(data, "unnest")
    lists = [name for name, x in frame.columns.items() if isinstance(x, List) and not is_frame(x)]
    names = [name for name in chosen(frame.columns, cols) or lists if name in lists]
    return (unnested(frame, names, keep_empty, names_sep) if names else frame).value()


@builtin("unnest_longer(data, col, values_to = NULL, indices_to = NULL, keep_empty = FALSE)")
def unnest_longer(
    data: Value, col: Promise, values_to: str | None, indices_to: str | None, keep_empty: bool
) -> List:
    """Give each element of a list column's cells a row. Their names go in a column too."""
    frame = Frame.of(data, "unnest_longer")
    new: Columns = {}
    for name in chosen(frame.columns, col):
        cells = [as_vector(cell, name) for cell in _cells(frame, name)]
        target, is_named = values_to or name, any(cell.names_vector for cell in cells)
        indices = (
            {indices_to or f"{target}_id": _indices(cells, is_named)}
            if is_named or indices_to
            else {}
        )
        own: Columns = {**indices, target: List([_unnamed(cell) for cell in cells])}
        frame, new = in_place_of(frame, name, own, remove=True), new | own
    return (unnested(frame, list(new), keep_empty) if new else frame).value()


def _indices(cells: list[Vector], by_name: bool) -> List:
    if by_name:
        return List([cell.names_vector or Character([""] * len(cell)) for cell in cells])
    return List([Integer(np.arange(1, row_count(cell) + 1)) for cell in cells])


def _unnamed(cell: Vector) -> Vector:
    return cell if is_frame(cell) else cell.without("names")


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
    rows = [_fields_of(cell, name, names_sep) for cell in _cells(frame, name)]
    new = stacked(rows).columns if rows else {}
    if clash := [other for other in new if other in frame.columns and other != name]:
        raise RError(f"Can't duplicate the name `{clash[0]}`.", hint='Add names_sep = "_".')
    return in_place_of(frame, name, new, remove=True).value()
