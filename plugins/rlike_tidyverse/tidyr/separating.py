"""Splitting and uniting columns of text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from rlike.plugin.api import (
    Character,
    Integer,
    LazyDots,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_integer,
    as_text,
    builtin,
    call,
    compile_pattern,
    is_frame,
    warn,
)
from rlike_tidyverse.frames import Columns, Frame, in_place_of
from rlike_tidyverse.quoting import column_name
from rlike_tidyverse.selecting import chosen, chosen_one
from rlike_tidyverse.stringr.searching import as_grid, splitter
from rlike_tidyverse.tidyr.nesting import unnested
from rlike_tidyverse.vectors import (
    as_vector,
    described,
)

Pieces = Sequence[Sequence[str | None]]


def converted(x: Vector) -> Vector:
    return as_vector(call("type.convert", as_text(x), as_is=True), "convert")


def _texts(frame: Frame, name: str) -> Character:
    column = frame.columns[name]
    if is_frame(column) or len(column) != frame.size:
        raise RError(f"`{name}` must be a single column, not {described(column)}.")
    return as_text(column)


def split_texts(texts: Sequence[str | None], sep: Vector, most: int = 0) -> Pieces:
    """Split at a pattern, into at `most` so many pieces, or else at positions. NA gives none."""
    if len(sep) == 0 or sep.has_na():
        raise RError("`sep` must be a string or numeric vector, without missing values.")
    if isinstance(sep, Character):
        split = splitter(compile_pattern(sep.data[0], perl=True), most)
        return [() if text is None else split(text) for text in texts]
    cuts = list(pairwise([None, *as_integer(sep).tolist(), None]))
    return [() if text is None else [text[a:b] for a, b in cuts] for text in texts]


def captured(texts: Sequence[str | None], regex: str, count: int) -> Pieces:
    """The bracketed groups of each text's first match."""
    pattern = compile_pattern(regex, perl=True)
    if pattern.groups != count:
        raise RError(f"`regex` should define {count} groups; {pattern.groups} found.")
    found = (None if text is None else pattern.search(text) for text in texts)
    return [match.groups() if match else () for match in found]


def as_columns(rows: Pieces, into: Character, convert: bool = False) -> Columns:
    """A column of pieces for each name that is not NA."""
    parts = zip(into.tolist(), as_grid(rows, len(into)).T, strict=True)
    columns: Columns = {name: Character(x.copy()) for name, x in parts if name is not None}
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
    rows = split_texts(_texts(frame, name).tolist(), sep, count * (extra == "merge"))
    if extra == "warn":
        long = [i for i, row in enumerate(rows, start=1) if len(row) > count]
        _warn_of(long, count, "Additional pieces discarded")
    if fill == "warn":
        short = [i for i, row in enumerate(rows, start=1) if 0 < len(row) < count]
        _warn_of(short, count, "Missing pieces filled with `NA`")
    if fill == "left":
        rows = _padded_on_left(rows, count)
    return in_place_of(frame, name, as_columns(rows, into, convert), remove).value()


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
    texts = _texts(frame, name).tolist()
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
    return _widened(frame, name, as_columns(rows, names), cols_remove)


@builtin("separate_wider_position(data, cols, widths, cols_remove = TRUE)")
def separate_wider_position(data: Value, cols: Promise, widths: Integer, cols_remove: bool) -> List:
    """Cut a column into pieces of these widths. A piece without a name is dropped.

    Example:
        d <- tibble(code = "2024-Q1")
        separate_wider_position(d, code, c(year = 4, 1, quarter = 2))
        separate_wider_regex(d, code, c(year = "[0-9]+", "-Q", quarter = "."))
    """
    patterns = Character([f".{{{width}}}" for width in widths.tolist()], widths.keeping("names"))
    return separate_wider_regex(data, cols, patterns, cols_remove)


@builtin("separate_wider_regex(data, cols, patterns, cols_remove = TRUE)")
def separate_wider_regex(
    data: Value, cols: Promise, patterns: Character, cols_remove: bool
) -> List:
    """Cut a column into pieces that match these patterns. A piece without a name is dropped."""
    frame = Frame.of(data, "separate_wider_regex").as_tibble()
    name = chosen_one(frame.columns, cols)
    into = Character([label or None for label in patterns.names or ()])
    if not any(into.tolist()):
        raise RError("The pieces must be a named vector.", hint="Write c(year = ..., month = ...).")
    texts, whole = _texts(frame, name).tolist(), ")(".join(patterns.spelled())
    rows = captured(texts, f"^({whole})$", len(into))
    for text in (
        text for text, row in zip(texts, rows, strict=True) if text is not None and not row
    ):
        raise RError(
            f"Expected each value of `{name}` to match the pattern.", hint=f'"{text}" does not.'
        )
    return _widened(frame, name, as_columns(rows, into), cols_remove)


def _widened(frame: Frame, name: str, new: Columns, remove: bool) -> List:
    """In the newer verbs, a column that is kept goes after its pieces."""
    return in_place_of(frame, name, new | frame.pick([] if remove else [name]), remove=True).value()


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
    frame = Frame.of(data, "extract")
    name = chosen_one(frame.columns, col)
    rows = captured(_texts(frame, name).tolist(), regex, len(into))
    return in_place_of(frame, name, as_columns(rows, into, convert), remove).value()


def _split_into_rows(frame: Frame, names: Sequence[str], sep: Character) -> Frame:
    split = {name: split_texts(_texts(frame, name).tolist(), sep) for name in names}
    lists = {name: List([Character(x or [None]) for x in rows]) for name, rows in split.items()}
    return unnested(frame.with_columns({**frame.columns, **lists}), names, keep_empty=True)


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
    texts = [_texts(frame, name) for name in names]
    rows = zip(*(x.tolist() if na_rm else x.spelled() for x in texts), strict=True)
    kept = ([x for x in row if x is not None] for row in rows) if na_rm else rows
    united = Character(list(map(sep.join, kept)))
    first, new = min(names, key=frame.names.index, default=None), column_name(col)
    columns: Columns = {}
    for name, column in frame.columns.items():
        if name == first:
            columns[new] = united
        if name != new and (name not in names or not remove):
            columns[name] = column
    return frame.with_columns(columns).value()
