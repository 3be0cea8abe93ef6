"""Joining two data frames on their key columns."""

from __future__ import annotations

import numpy as np

from rlike.library.base.factors import texts_of
from rlike.library.base.frames.binding import stack_columns
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.labels import column_hint
from rlike.library.base.frames.making import to_frame
from rlike.runtime import builtin, note
from rlike.values import (
    Array,
    Character,
    List,
    Logical,
    Numeric,
    Promise,
    RError,
    Value,
    Vector,
    as_integer,
    closest,
    make_frame,
    row_count,
    row_labels,
    unfactor,
    warn,
)
from rlike.values.extraction import subsettable
from rlike.values.frames import AutomaticRowNames, column_names, columns_of, take_rows
from rlike.values.grouping import match
from rlike.values.joins import Join, join, key_codes, shell_order
from rlike.values.memory import require_memory
from rlike.values.ordering import ordering

_ROW_NAMES = -1


class _Side:
    """One of the two frames, as its key columns and the others."""

    def __init__(self, frame: List, by: Vector) -> None:
        where = _key_positions(frame, by)
        pairs = list(zip(column_names(frame), columns_of(frame), strict=True))
        chosen = [("Row.names", row_labels(frame)) if j == _ROW_NAMES else pairs[j] for j in where]
        self.rows = row_count(frame)
        self.key_names = [name for name, _ in chosen]
        self.keys = [column for _, column in chosen]
        self.others = [pair for j, pair in enumerate(pairs) if j not in where]


def _key_positions(frame: List, by: Vector) -> list[int]:
    names = column_names(frame)
    if isinstance(by, Logical):
        if len(by) != len(frame):
            raise RError("'by' must match number of columns")
        return np.flatnonzero(by.is_true()).tolist()
    if isinstance(by, Numeric):
        numbers = as_integer(by).data
        if ((numbers < 0) | (numbers > len(frame))).any():
            raise RError("'by' must match numbers of columns")
        return list(dict.fromkeys((numbers - 1).tolist()))
    if isinstance(by, List):
        raise RError(
            "'by' must specify one or more columns as numbers, names or logical",
            hint='Give the names of the columns, as in by = "id".',
        )
    wanted = list(dict.fromkeys(unfactor(by).tolist()))
    if bad := [name for name in wanted if ["row.names", *names].count(name) != 1]:
        what = "a uniquely valid column" if len(bad) == 1 else "uniquely valid columns"
        hint = None if bad[0] in names else column_hint(bad[0], frame)
        raise RError(f"'by' must specify {what}", hint=hint)
    return [["row.names", *names].index(name) - 1 for name in wanted]


def _note_near_keys(x: List, y: List) -> None:
    for name in x.names or []:
        if near := closest(name, y.names or []):
            note(
                "The two data frames share no column name, so every row is paired with every row."
                f' To join them, add by.x = "{name}", by.y = "{near}".'
            )
            return


def _comparable(key: Vector, other: Vector) -> Vector:
    """A date meets text as text."""
    return texts_of(key) if key.classes and isinstance(unfactor(other), Character) else key


def _pair_rows(x: _Side, y: _Side, incomparables: Vector | None) -> Join:
    if not x.keys:
        require_memory(3 * x.rows * y.rows)
        rows, nothing = np.arange(x.rows * y.rows), np.arange(0)
        return Join(rows % max(x.rows, 1), rows // max(x.rows, 1), nothing, nothing)
    left, right = key_codes(
        list(map(_comparable, x.keys, y.keys)), list(map(_comparable, y.keys, x.keys))
    )
    if incomparables is not None:
        if len(x.keys) > 1:
            raise RError("'incomparables' is supported only for merging on a single column")
        left = np.where(match(unfactor(x.keys[0]), incomparables) < 0, left, -1)
    return join(left, right, shell_order)


def _inner_order(keys: list[Vector], rows: Array) -> Array:
    """An inner join sorts a factor by its labels, and several keys as one text: 10 before 2."""
    if len(keys) == 1:
        return ordering([take_rows(unfactor(keys[0]), rows)])
    texts = [texts_of(take_rows(key, rows)).spelled() for key in keys]
    return ordering([Character(list(map("\r".join, zip(*texts, strict=True))))])


def _result_names(x: _Side, y: _Side, suffixes: list[str], no_dups: bool) -> list[str]:
    left, right = ([name for name, _ in side.others] for side in (x, y))
    clashes = set(left) & set(right)
    taken = clashes | set(x.key_names) if no_dups else clashes
    first, second = [*suffixes, "NA", "NA"][:2]
    names = [
        *x.key_names,
        *(name + first if name in clashes else name for name in left),
        *(name + second if name in taken else name for name in right),
    ]
    if repeated := [f"‘{name}’" for i, name in enumerate(names) if name in names[:i]]:
        subject = "name {} is" if len(repeated) == 1 else "names {} are"
        warn(f"column {subject.format(', '.join(repeated))} duplicated in the result")
    return names


_ARGUMENTS = (
    "(x, y, by, by.x, by.y, all = FALSE, all.x, all.y, sort = TRUE,"
    ' suffixes = c(".x", ".y"), no.dups = TRUE, incomparables = NULL, ...)'
)


@builtin(f"merge{_ARGUMENTS}", generic=True)
@builtin(f"merge.data.frame{_ARGUMENTS}")
def merge(
    x: Value,
    y: Value,
    by: Promise | None,
    by_x: Vector | None,
    by_y: Vector | None,
    all_: bool,
    all_x: bool | None,
    all_y: bool | None,
    sort: bool,
    suffixes: list[str],
    no_dups: bool,
    incomparables: Vector | None,
) -> List:
    """Join two data frames on the columns in `by`. `all.x = TRUE` keeps x's unmatched rows."""
    x, y = to_frame(x), to_frame(y, "y")
    common = [name for name in x.names or [] if name in (y.names or [])]
    shared = subsettable(by.value()) if by else Character(common)
    left, right = _Side(x, by_x or shared), _Side(y, by_y or shared)
    if len(left.keys) != len(right.keys):
        raise RError("'by.x' and 'by.y' specify different numbers of columns")
    if not left.keys and by is None:
        _note_near_keys(x, y)
    pairs = _pair_rows(left, right, incomparables)
    if not (all_ if all_x is None else all_x):
        pairs = pairs._replace(left_alone=np.arange(0))
    if not (all_ if all_y is None else all_y):
        pairs = pairs._replace(right_alone=np.arange(0))
    columns = _joined(left, right, pairs, sort)
    names = _result_names(left, right, suffixes, no_dups)
    rows = AutomaticRowNames(len(pairs.left) + len(pairs.left_alone) + len(pairs.right_alone))
    return class_last(make_frame(zip(names, columns, strict=True), rows))


def _joined(x: _Side, y: _Side, pairs: Join, sort: bool) -> list[Vector]:
    x_alone, y_alone = pairs.left_alone, pairs.right_alone
    x_rows = np.concatenate([pairs.left, x_alone, np.full(len(y_alone), -1)])
    y_rows = np.concatenate([pairs.right, np.full(len(x_alone), -1), y_alone])
    keys = [take_rows(key, x_rows[: len(x_rows) - len(y_alone)]) for key in x.keys]
    if len(y_alone):
        extra = [take_rows(key, y_alone) for key in y.keys]
        keys = [stack_columns(parts) for parts in zip(keys, extra, strict=True)]
    if sort and keys:
        is_outer = len(x_alone) or len(y_alone)
        order = ordering(keys) if is_outer else _inner_order(x.keys, x_rows)
        keys, x_rows, y_rows = [take_rows(key, order) for key in keys], x_rows[order], y_rows[order]
    return [
        *keys,
        *(take_rows(column, x_rows) for _, column in x.others),
        *(take_rows(column, y_rows) for _, column in y.others),
    ]
