"""The verbs that choose and order rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Character,
    Context,
    LazyDots,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    builtin,
    call,
    deparse_line,
    group_rows,
    note,
    ordering,
)
from rlike_tidyverse.dplyr.aggregates import for_all_rows
from rlike_tidyverse.dplyr.columns import mutated
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted, quoted_dots
from rlike_tidyverse.vectors import Sorter, described, flat_keys, sort_order, sortable


def passing(frame: Frame, codes: Sequence[Quoted], by: Promise | None = None) -> Array:
    """Which rows meet all the conditions."""
    mask, keep = DataMask(frame, by), np.ones(frame.size, bool)
    for number, code in enumerate(codes, start=1):
        if code.name:
            meant = f"{code.name} == {deparse_line(code.expr)}"
            raise RError(
                "We detected a named input.\nℹ This usually means that you've used `=` instead of"
                f" `==`.\nℹ Did you mean `{meant}`?"
            )
        flags = for_all_rows(code, mask) or mask.assembled(mask.each(code), f"..{number}")
        if not isinstance(flags, Logical) or len(flags) != frame.size:
            raise RError(
                f"`..{number}` must be a logical vector, not {described(flags)}.",
                hint=f"{code.label} is not a condition. Compare it with ==, > or %in%.",
            )
        keep &= flags.is_true()
    return keep


@builtin("filter(.data, ..., .by = NULL, .preserve = FALSE)")
def filter_rows(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """Keep the rows that meet all the conditions. A row whose condition is NA is dropped.

    Example:
        filter(mtcars, cyl == 4, mpg > 30)
    """
    frame = Frame.of(data, "filter")
    return frame.take(np.flatnonzero(passing(frame, quoted_dots(dots), by))).value()


@builtin("filter_out(.data, ..., .by = NULL, .preserve = FALSE)")
def filter_out(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """Drop the rows that meet all the conditions."""
    frame = Frame.of(data, "filter_out")
    return frame.take(np.flatnonzero(~passing(frame, quoted_dots(dots), by))).value()


def arranged(frame: Frame, codes: Sequence[Quoted], order: Sorter = sort_order) -> Frame:
    mask = DataMask(frame.grouped_by(()))
    keys: list[Vector] = []
    descending: list[bool] = []
    for code in codes:
        expr = code.expr
        reverse = isinstance(expr, Call) and expr.name == "desc" and len(expr.args) == 1
        if reverse and isinstance(expr, Call):
            code = code._replace(expr=expr.args[0])
        if isinstance(code.expr, Character) and code.expr.tolist()[0] in frame.columns:
            note(f"In quotes, {code.label} is only text and sorts nothing. Leave the quotes out.")
        parts = flat_keys([mask.column(code)])
        keys += parts
        descending += [reverse] * len(parts)
    return frame.take(order(keys, descending)) if keys else frame


@builtin("arrange(.data, ..., .by_group = FALSE, .locale = NULL)")
def arrange(
    data: Value, dots: LazyDots, by_group: bool, locale: str | None, context: Context
) -> List:
    """Sort the rows. desc(x) sorts from the largest down.

    Capital letters come before all small ones, unless you add .locale = "en".

    Example:
        arrange(mtcars, cyl, desc(mpg)) %>% head()
    """
    frame = Frame.of(data, "arrange")
    first = [Quoted(Symbol(name), context.env) for name in frame.groups if by_group]
    if locale not in (None, "C") and not str(locale).startswith("en"):
        raise Unsupported('rlike sorts only by .locale = "C" or "en"')
    order = sort_order if locale in (None, "C") else ordering
    return arranged(frame, [*first, *quoted_dots(dots)], order).value()


@builtin("desc(x)")
def desc(x: Vector) -> Value:
    """Numbers that sort in the opposite order to x."""
    return call("-", sortable(x))


@builtin("distinct(.data, ..., .keep_all = FALSE)")
def distinct(data: Value, dots: LazyDots, keep_all: bool) -> List:
    """Drop repeated rows, judging by the columns that you name, or by all."""
    frame = Frame.of(data, "distinct")
    frame, names = mutated(frame, quoted_dots(dots))
    keys = [*(name for name in frame.groups if name not in names), *names] if names else frame.names
    judged = flat_keys(list(frame.pick(keys).values()))
    first = group_rows(judged).first if judged else np.arange(min(frame.size, 1))
    return (frame if keep_all else frame.with_columns(frame.pick(keys))).take(first).value()
