"""Splitting and uniting columns, and nested tables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    LazyDots,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_integer,
    as_list,
    as_text,
    builtin,
    call,
    compile_pattern,
    is_frame,
    row_count,
    warn,
)
from rlike_tidyverse.frames import Columns, Frame, stacked, unique_columns
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.patterns import split_at
from rlike_tidyverse.quoting import column_name, quoted_dots
from rlike_tidyverse.selecting import chosen, chosen_one, select
from rlike_tidyverse.summaries import pieces
from rlike_tidyverse.vectors import (
    as_vector,
    common_size,
    concatenate,
    recycled,
    take,
)

R_PACKAGE = "tidyr"

Pieces = list[list[str | None]]


def converted(x: Vector) -> Vector:
    return as_vector(call("type.convert", as_text(x), as_is=True), "convert")


def split_texts(texts: Sequence[str | None], sep: Vector, most: int = 0) -> Pieces:
    """Split at a pattern, into at `most` so many pieces, or else at positions. NA gives none."""
    if isinstance(sep, Character):
        pattern = compile_pattern(sep.data[0], perl=True)
        return [[] if text is None else [*split_at(pattern, text, most)] for text in texts]
    cuts = list(pairwise([None, *as_integer(sep).tolist(), None]))
    return [[] if text is None else [text[a:b] for a, b in cuts] for text in texts]


def _replaced(frame: Frame, name: str, new: Columns, remove: bool) -> List:
    """The new columns go after the one that they came from."""
    pairs: Columns = {}
    for old, column in frame.columns.items():
        if old not in new and (old != name or not remove):
            pairs[old] = column
        if old == name:
            pairs |= new
    return frame.with_columns(pairs).value()


def _as_columns(rows: Pieces, into: Character, convert: bool) -> Columns:
    columns: Columns = {
        name: Character([row[i] if i < len(row) else None for row in rows])
        for i, name in enumerate(into.tolist())
        if name is not None
    }
    return {name: converted(x) for name, x in columns.items()} if convert else columns


def _padded_on_left(rows: Pieces, count: int) -> Pieces:
    return [[*[None] * (count - len(row)), *row] for row in rows]


def _warn_of(rows: list[int], count: int, what: str) -> None:
    if rows:
        shown = ", ".join(map(str, rows[:20])) + ", ..." * (len(rows) > 20)
        warn(f"Expected {count} pieces. {what} in {len(rows)} rows [{shown}].")


@builtin(
    'separate(data, col, into, sep = "[^[:alnum:]]+", remove = TRUE, convert = FALSE,'
    ' extra = "warn", fill = "warn")'
)
def separate(
    data: Value,
    col: Promise,
    into: Character,
    sep: Vector,
    remove: bool,
    convert: bool,
    extra: Literal["warn", "drop", "merge"],
    fill: Literal["warn", "right", "left"],
) -> List:
    """Split the column `col` at `sep` into the columns `into`.

    Example:
        d <- separate(tibble(month = c("2024-01", "2024-02")), month, c("year", "m"), sep = "-")
        unite(d, "month", m, year, sep = "/")
    """
    frame, count = Frame.of(data, "separate"), len(into)
    name = chosen_one(frame.columns, col)
    rows = split_texts(as_text(frame.columns[name]).tolist(), sep, count * (extra == "merge"))
    if extra == "warn":
        long = [i for i, row in enumerate(rows, start=1) if len(row) > count]
        _warn_of(long, count, "Additional pieces discarded")
    if fill == "warn":
        short = [i for i, row in enumerate(rows, start=1) if 0 < len(row) < count]
        _warn_of(short, count, "Missing pieces filled with `NA`")
    if fill == "left":
        rows = _padded_on_left(rows, count)
    return _replaced(frame, name, _as_columns(rows, into, convert), remove)


@builtin(
    'separate_wider_delim(data, cols, delim, names, too_few = "error", too_many = "error",'
    " cols_remove = TRUE)"
)
def separate_wider_delim(
    data: Value,
    cols: Promise,
    delim: str,
    names: Character,
    too_few: Literal["error", "align_start", "align_end"],
    too_many: Literal["error", "drop", "merge"],
    cols_remove: bool,
) -> List:
    """Split a column at the text `delim` into the columns `names`.

    Example:
        d <- tibble(place = "Reno, NV")
        separate_wider_delim(d, place, ", ", names = c("city", "state"))
        separate_longer_delim(d, place, ", ")
    """
    frame, count = Frame.of(data, "separate_wider_delim").as_tibble(), len(names)
    name = chosen_one(frame.columns, cols)
    texts = as_text(frame.columns[name]).tolist()
    rows = split_texts(texts, Character([re.escape(delim)]), count * (too_many == "merge"))
    for text, row in zip(texts, rows, strict=True):
        is_short = len(row) < count
        if row and len(row) != count and (too_few if is_short else too_many) == "error":
            remedy = 'too_few = "align_start"' if is_short else 'too_many = "merge"'
            raise RError(
                f"Expected {count} pieces in each element of `{name}`.",
                hint=f'"{text}" has {len(row)}. Add {remedy} to accept it.',
            )
    if too_few == "align_end":
        rows = _padded_on_left(rows, count)
    columns = _as_columns(rows, names, convert=False)
    return _replaced(frame, name, columns | frame.pick([] if cols_remove else [name]), remove=True)


@builtin("separate_longer_delim(data, cols, delim)")
def separate_longer_delim(data: Value, cols: Promise, delim: str) -> List:
    """Split cells at the text `delim`, giving each piece a row."""
    frame = Frame.of(data, "separate_longer_delim")
    long = _split_into_rows(frame, chosen(frame.columns, cols), Character([re.escape(delim)]))
    return frame.rebuilt(long.columns).value()


@builtin('extract(data, col, into, regex = "([[:alnum:]]+)", remove = TRUE, convert = FALSE)')
def extract(
    data: Value, col: Promise, into: Character, regex: str, remove: bool, convert: bool
) -> List:
    """Make a column from each bracketed group of a regular expression.

    Example:
        extract(tibble(code = "A-12"), code, c("row", "seat"), "(.)-(.*)")
        separate_rows(tibble(tags = "red,blue"), tags)
    """
    frame, pattern = Frame.of(data, "extract"), compile_pattern(regex, perl=True)
    if pattern.groups != len(into):
        raise RError(f"`regex` should define {len(into)} groups; {pattern.groups} found.")
    name = chosen_one(frame.columns, col)
    found = [None if x is None else pattern.search(x) for x in as_text(frame.columns[name]).data]
    rows: Pieces = [list(match.groups()) if match else [] for match in found]
    return _replaced(frame, name, _as_columns(rows, into, convert), remove)


def _split_into_rows(frame: Frame, names: Sequence[str], sep: Character) -> Frame:
    split = {name: split_texts(as_text(frame.columns[name]).tolist(), sep) for name in names}
    lists = {name: List([Character(x or [None]) for x in rows]) for name, rows in split.items()}
    return _unnested(frame.with_columns({**frame.columns, **lists}), names, keep_empty=True)


@builtin('separate_rows(data, ..., sep = "[^[:alnum:].]+", convert = FALSE)')
def separate_rows(data: Value, dots: LazyDots, sep: Character, convert: bool) -> List:
    """Split cells that list several values, giving each value a row."""
    frame = Frame.of(data, "separate_rows")
    names = chosen(frame.columns, dots)
    long = _split_into_rows(frame, names, sep)
    typed = {name: converted(long.columns[name]) for name in names if convert}
    return long.with_columns({**long.columns, **typed}).value()


@builtin('unite(data, col, ..., sep = "_", remove = TRUE, na.rm = FALSE)')
def unite(data: Value, col: Promise, dots: LazyDots, sep: str, remove: bool, na_rm: bool) -> List:
    """Paste several columns together into the new column `col`."""
    frame = Frame.of(data, "unite")
    names = chosen(frame.columns, dots) or frame.names
    rows = zip(*(as_text(frame.columns[name]).data for name in names), strict=True)
    kept = ([x for x in row if x is not None or not na_rm] for row in rows)
    united = Character([sep.join("NA" if x is None else x for x in row) for row in kept])
    first, new = min(names, key=frame.names.index), column_name(col)
    columns: Columns = {}
    for name, column in frame.columns.items():
        if name == first:
            columns[new] = united
        if name != new and (name not in names or not remove):
            columns[name] = column
    return frame.with_columns(columns).value()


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


def _unnested(frame: Frame, names: Sequence[str], keep_empty: bool) -> Frame:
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
    return (_unnested(frame, names, keep_empty) if names else frame).value()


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
    return _replaced(frame, name, new, remove=True)
