"""Finding and dropping the rows that have missing values."""

from __future__ import annotations

import numpy as np

from rlike.runtime import Dots, builtin
from rlike.values import NULL, List, Logical, RError, Value, Vector, is_frame, row_count
from rlike.values.frames import take_rows
from rlike.values.missing import incomplete_rows, without_incomplete_rows


@builtin("complete.cases(...)")
def complete_cases(dots: Dots) -> Logical:
    """Which rows have no missing value."""
    parts = [
        part
        for x in dots.values
        for part in (x.tolist() if isinstance(x, List) and not is_frame(x) else [x])
        if part is not NULL
    ]
    if not parts:
        raise RError("no input has determined the number of cases")
    if len(set(map(row_count, parts))) > 1:
        raise RError("not all arguments have the same length")
    return Logical(~np.logical_or.reduce([incomplete_rows(part) for part in parts]))


def _declare_dropping(how: str, doc: str) -> None:
    @builtin(f"na.{how}(object, ...)", generic=True, doc=doc)
    def drop(object_: Value) -> Value:
        is_plain_list = isinstance(object_, List) and not is_frame(object_)
        if is_plain_list or not isinstance(object_, Vector) or len(object_.dim or ()) > 2:
            return object_
        complete = without_incomplete_rows(object_, how)
        if complete is object_ and is_frame(object_):
            # The row numbers become names even so, which `scale` and `kmeans` then show.
            return take_rows(object_, np.arange(row_count(object_)))
        return complete


_declare_dropping("omit", "Drop the rows, or elements, that have a missing value.")
_declare_dropping("exclude", "As na.omit, but a model's residuals keep an NA for each dropped row.")


@builtin("na.fail(object, ...)", generic=True)
def na_fail(object_: Value) -> Value:
    """Stop if anything is missing."""
    if not complete_cases(Dots([object_], (None,))).is_true().all():
        columns = object_.items() if isinstance(object_, List) else []
        gaps = [name for name, column in columns if name and incomplete_rows(column).any()]
        hint = f"'{gaps[0]}' has NAs. na.omit() drops those rows." if gaps else None
        raise RError("missing values in object", hint=hint)
    return object_


@builtin("na.pass(object, ...)")
def na_pass(object_: Value) -> Value:
    """Leave missing values as they are."""
    return object_


@builtin("na.action(object, ...)", generic=True)
def na_action(object_: Value) -> Value | None:
    """The rows that were dropped for missing values."""
    held = object_.get("na.action") if isinstance(object_, List) else None
    return held or object_.attr("na.action")
