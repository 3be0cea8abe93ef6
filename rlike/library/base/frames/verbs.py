"""Choosing, changing, sorting and de-duplicating rows by expressions on the columns."""

from __future__ import annotations

import numpy as np

from rlike.library.base.factors import texts_of
from rlike.library.base.frames.empty_selections import mention_unmet
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.making import Ingredient, build_frame, to_frame
from rlike.library.base.frames.matrices import frame_as_matrix
from rlike.library.base.frames.replacement import replace_block
from rlike.library.base.language.code import data_environment
from rlike.library.base.repeats import first_repeat, repeats
from rlike.library.base.splitting import grouping_values
from rlike.runtime import Context, Dots, LazyDots, builtin, call, evaluate
from rlike.values import (
    MISSING,
    NULL,
    Character,
    Environment,
    List,
    Logical,
    Mask,
    Promise,
    RError,
    Value,
    Vector,
    as_list,
    closest,
    is_frame,
    row_count,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.frames import columns_of, take_rows


def _among_columns(code: Promise, data: Value, context: Context) -> Value:
    """Evaluate an argument with the columns as variables, and then its writer's."""
    enclosure = code.env if code.env.parent else context.env
    return evaluate(code.expr, data_environment(data, enclosure))


def _kept(condition: Value, hint: str | None = None) -> Logical:
    if not isinstance(condition, Logical):
        raise RError("'subset' must be logical", hint=hint)
    return Logical(condition.is_true())


def selected_columns(select: Promise | None, names: list[str] | None, context: Context) -> Value:
    """In `select`, a column's name stands for its number, so that `a:c` and `-b` work."""
    if select is None:
        return MISSING
    return _among_columns(select, List.of(range(1, len(names or []) + 1), names), context)


def _refuse_single_equals(extra: LazyDots, names: list[str], has_condition: bool) -> None:
    for name, promise in extra.items():
        if name and (name in names or not has_condition and closest(name, names)):
            value = deparse_line(promise.expr)
            raise RError(
                f"'{name} = {value}' is not a condition",
                hint=f"A single = does not compare. Write {name} == {value}.",
            )
    if extra.promises:
        shown = ", ".join(f"‘{name or ''}’" for name in extra.names)
        warn(f"extra argument{'s' * (len(extra.names) > 1)} {shown} will be disregarded")


@builtin("subset(x, subset, select, drop = FALSE, ...)", generic=True)
def subset_(
    x: Value, subset: Value | None, select: Promise | None, drop: bool, context: Context
) -> Value:
    """The rows, or elements, that meet a condition. `select` chooses columns."""
    if isinstance(x, Vector) and x.is_matrix:
        labels = x.axis_labels(1)
        columns = selected_columns(select, labels and labels.tolist(), context)
        return call("[", x, MISSING if subset is None else _kept(subset), columns, drop=drop)
    if subset is None:
        raise RError('argument "subset" is missing, with no default')
    if is_frame(subset):  # in subset(d, x = 1), the column's name took the data's place
        _refuse_single_equals(LazyDots([Promise.kept(x, x)], ("x",)), ["x"], has_condition=False)
    return call("[", x, _kept(subset))


@builtin("subset.data.frame(x, subset, select, drop = FALSE, ...)")
def subset_frame(
    x: List,
    subset: Promise | None,
    select: Promise | None,
    drop: bool,
    dots: LazyDots,
    context: Context,
) -> Value:
    """The rows that meet a condition on the columns. `select` chooses columns."""
    _refuse_single_equals(dots, x.names or [], subset is not None)
    rows = Logical(np.ones(row_count(x), bool))
    if subset is not None:
        rows = _kept(_among_columns(subset, x, context), "Write a condition, such as age > 30.")
        if not rows.data.any():
            mention_unmet(subset.expr, x)
    columns = selected_columns(select, x.names, context)
    return call("[", x, rows, Logical([True] * len(x)) if select is None else columns, drop=drop)


@builtin("transform(`_data`, ...)", generic=True)
def transform(data: Value, dots: LazyDots, context: Context) -> List:
    """Add or replace columns, each calculated from the original ones."""
    frame = to_frame(data, "_data")
    made = [(name, _among_columns(code, frame, context)) for name, code in dots.items() if name]
    changed = {name: value for name, value in made if name in (frame.names or [])}
    added = [Ingredient(name, value, value) for name, value in made if name not in changed]
    if changed:
        frame = replace_block(frame, MISSING, Character(list(changed)), List.named(changed))
    return build_frame([Ingredient(None, frame, frame), *added]) if added else frame


@builtin("within(data, expr, ...)", generic=True)
def within(data: List, expr: Promise, context: Context) -> List:
    """Run assignments among the columns, and return the changed data frame."""
    scope = Environment.from_list(data, context.env)
    evaluate(expr.expr, scope)
    old = [name for name in data.names or [] if name]
    new = [name for name in reversed(scope.names()) if name not in old]
    values = {name: scope.get(name) or NULL for name in old + new}
    if not is_frame(data):
        kept = Character([name for name in values if scope.holds(name)])
        return as_list(call("[", data.updated(values), kept))
    values = {name: value for name, value in values.items() if name in old or value is not NULL}
    return replace_block(data, MISSING, Character(list(values)), List.named(values))


@builtin("sort_by.data.frame(x, y, ...)")
def sort_frame(x: List, y: Value, dots: Dots) -> Value:
    """Sort the rows by a formula such as `~ region + sales`, a vector or a list of them."""
    keys = grouping_values(y, x).tolist()
    return call("[", x, call("order", *keys, dots), MISSING, drop=False)


def _repeated_rows(x: List, from_last: bool) -> Mask:
    keys: list[Vector] = []
    for column in columns_of(x):
        if isinstance(column, List):
            column = frame_as_matrix(column) if is_frame(column) else texts_of(column)
        keys += map(column.like, column.array.T) if column.is_matrix else [column]
    return repeats(keys, from_last) if keys else np.zeros(0, bool)


_REPEATS = ".data.frame(x, incomparables = FALSE, fromLast = FALSE, ...)"


@builtin(f"duplicated{_REPEATS}")
def duplicated_rows(x: List, from_last: bool) -> Logical:
    """Which rows repeat an earlier one in every column."""
    return Logical(_repeated_rows(x, from_last))


@builtin(f"anyDuplicated{_REPEATS}")
def first_duplicated_row(x: List, from_last: bool) -> int:
    """The number of the first row that is a repeat, or 0."""
    return first_repeat(_repeated_rows(x, from_last), from_last)


@builtin(f"unique{_REPEATS}")
def unique_rows(x: List, from_last: bool) -> List:
    """The distinct rows."""
    return class_last(take_rows(x, np.flatnonzero(~_repeated_rows(x, from_last))))
