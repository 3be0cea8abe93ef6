"""The verbs that choose and order rows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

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
    Value,
    Vector,
    as_integer,
    builtin,
    call,
    deparse_line,
    group_rows,
    message,
    note,
)
from rlike_tidyverse.columns import mutated
from rlike_tidyverse.frames import Frame
from rlike_tidyverse.groups import Grouping, inverse
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted, optional, quoted, quoted_dots
from rlike_tidyverse.vectors import described, flat_keys, is_number, sort_order, sortable, take

Size = Callable[[int], int]
"""How many rows to take from a group of so many."""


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
        flags = mask.assembled(mask.each(code), f"..{number}")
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


@builtin("filter_out(.data, ..., .by = NULL)")
def filter_out(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """Drop the rows that meet all the conditions."""
    frame = Frame.of(data, "filter_out")
    return frame.take(np.flatnonzero(~passing(frame, quoted_dots(dots), by))).value()


def arranged(frame: Frame, codes: Sequence[Quoted]) -> Frame:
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
    return frame.take(sort_order(keys, descending)) if keys else frame


@builtin("arrange(.data, ..., .by_group = FALSE)")
def arrange(data: Value, dots: LazyDots, by_group: bool, context: Context) -> List:
    """Sort the rows. desc(x) sorts from the largest down.

    Example:
        arrange(mtcars, cyl, desc(mpg)) %>% head()
    """
    frame = Frame.of(data, "arrange")
    first = [Quoted(Symbol(name), context.env) for name in frame.groups if by_group]
    return arranged(frame, [*first, *quoted_dots(dots)]).value()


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
    first = np.unique(Grouping.by(frame, keys).codes, return_index=True)[1]
    return (frame if keep_all else frame.with_columns(frame.pick(keys))).take(first).value()


def _sliced(mask: DataMask, pick: Callable[[Array], Array]) -> List:
    parts = [pick(rows) for rows in mask.grouping.rows]
    return mask.frame.take(np.concatenate([np.arange(0), *parts])).value()


@builtin("slice(.data, ..., .by = NULL, .preserve = FALSE)")
def slice_rows(data: Value, dots: LazyDots, by: Promise | None) -> List:
    """Keep rows by their numbers, or drop them with negative numbers.

    Example:
        slice(mtcars, 2:3)
        mtcars %>% slice_head(n = 5) %>% slice_tail(n = 2)
        mtcars %>% slice_max(mpg, n = 5) %>% slice_min(wt, n = 2)
        mtcars %>% top_n(9, hp) %>% filter_out(am == 1) %>% distinct(gear)
        mtcars %>% sample_frac(0.5) %>% sample_n(8) %>% slice_sample(n = 2)
    """
    mask = DataMask(Frame.of(data, "slice"), by)
    by_group = zip(*(mask.each(code) for code in quoted_dots(dots)), strict=True)

    def pick(rows: Array) -> Array:
        given = call("c", *next(by_group, ()))
        if len(given) and not is_number(given):
            raise RError(
                f"Can't subset elements with {described(given)}.",
                hint="slice() takes row numbers. To use a condition, call filter().",
            )
        numbers = as_integer(given).data[~as_integer(given).is_na()]
        if (numbers < 0).any() and (numbers > 0).any():
            raise RError("Can't combine negative and positive subscripts.")
        inside = numbers[(numbers != 0) & (np.abs(numbers) <= len(rows))]
        return np.delete(rows, -inside - 1) if (numbers < 0).any() else rows[inside - 1]

    return _sliced(mask, pick)


def _size(verb: str, dots: LazyDots, n: float | None, prop: float | None) -> Size:
    if dots.promises:
        shown = deparse_line(dots.promises[0].expr)
        raise RError(f"`n` must be explicitly named.\nℹ Did you mean `{verb}(n = {shown})`?")
    if n is not None and prop is not None:
        raise RError("Must supply `n` or `prop`, but not both.")
    amount = prop if prop is not None else 1 if n is None else n
    if math.isnan(amount):
        raise RError("`n` and `prop` can't be missing.")

    def size(count: int) -> int:
        wanted = math.floor(min(abs(amount) * (1 if prop is None else count), 2**31))
        return wanted if amount >= 0 else max(count - wanted, 0)

    return size


@builtin("slice_head(.data, ..., n, prop, by = NULL)")
def slice_head(
    data: Value, dots: LazyDots, n: float | None, prop: float | None, by: Promise | None
) -> List:
    """The first n rows of each group."""
    size = _size("slice_head", dots, n, prop)
    return _sliced(DataMask(Frame.of(data, "slice_head"), by), lambda rows: rows[: size(len(rows))])


@builtin("slice_tail(.data, ..., n, prop, by = NULL)")
def slice_tail(
    data: Value, dots: LazyDots, n: float | None, prop: float | None, by: Promise | None
) -> List:
    """The last n rows of each group."""
    size, mask = _size("slice_tail", dots, n, prop), DataMask(Frame.of(data, "slice_tail"), by)
    return _sliced(mask, lambda rows: rows[::-1][: size(len(rows))][::-1])


def _declare_extreme(verb: str, largest: bool, doc: str) -> None:
    usage = f"{verb}(.data, order_by, ..., n, prop, by = NULL, with_ties = TRUE, na_rm = FALSE)"

    @builtin(usage, doc=doc)
    def slice_extreme(
        data: Value,
        order_by: Promise,
        dots: LazyDots,
        n: float | None,
        prop: float | None,
        by: Promise | None,
        with_ties: bool,
        na_rm: bool,
    ) -> List:
        size, mask = _size(verb, dots, n, prop), DataMask(Frame.of(data, verb), by)
        keys = flat_keys([mask.column(quoted(order_by))])
        rank, missing = inverse(sort_order(keys, largest)), keys[0].is_na()
        ties = group_rows(keys).codes

        def pick(rows: Array) -> Array:
            count, rows = size(len(rows)), rows[np.argsort(rank[rows])]
            rows = rows[~missing[rows]] if na_rm else rows
            if with_ties and 0 < count < len(rows):
                count += int(np.count_nonzero(ties[rows[count:]] == ties[rows[count - 1]]))
            return rows[:count]

        return _sliced(mask, pick)


_declare_extreme("slice_max", True, "The n rows of each group with the largest values, and ties.")
_declare_extreme("slice_min", False, "The n rows of each group with the smallest values, and ties.")


def _sampled(mask: DataMask, size: Size, weight: Promise | None, replace: bool) -> List:
    code = optional(weight)
    weights = code and mask.column(code)

    def pick(rows: Array) -> Array:
        if len(rows) == 0:
            return rows
        chances = weights and take(weights, rows)
        drawn = call("sample.int", len(rows), size(len(rows)), replace=replace, prob=chances)
        return np.asarray(rows[as_integer(drawn).data - 1])

    return _sliced(mask, pick)


@builtin("slice_sample(.data, ..., n, prop, by = NULL, weight_by = NULL, replace = FALSE)")
def slice_sample(
    data: Value,
    dots: LazyDots,
    n: float | None,
    prop: float | None,
    by: Promise | None,
    weight_by: Promise | None,
    replace: bool,
) -> List:
    """Draw n rows, or a share of the rows, at random from each group."""
    size, mask = _size("slice_sample", dots, n, prop), DataMask(Frame.of(data, "slice_sample"), by)
    return _sampled(mask, size if replace else lambda k: min(size(k), k), weight_by, replace)


@builtin("sample_n(tbl, size, replace = FALSE, weight = NULL)")
def sample_n(tbl: Value, size: int, replace: bool, weight: Promise | None) -> List:
    """Draw so many rows at random from each group."""

    def checked(count: int) -> int:
        if size > count and not replace:
            raise RError(
                f"`size` must be less than or equal to {count} (size of data).\n"
                "ℹ set `replace = TRUE` to use sampling with replacement."
            )
        return size

    return _sampled(DataMask(Frame.of(tbl, "sample_n")), checked, weight, replace)


@builtin("sample_frac(tbl, size = 1, replace = FALSE, weight = NULL)")
def sample_frac(tbl: Value, size: float, replace: bool, weight: Promise | None) -> List:
    """Draw a share of each group's rows at random."""
    if not 0 <= size < math.inf:
        raise RError("`size` must be a share of the rows, such as 0.6.")
    mask = DataMask(Frame.of(tbl, "sample_frac"))
    return _sampled(mask, lambda count: round(count * size), weight, replace)


@builtin("top_n(x, n, wt)")
def top_n(x: Value, n: float, wt: Promise | None, context: Context) -> List:
    """The n rows with the largest values, in their present order. A negative n: the smallest."""
    frame, code = Frame.of(x, "top_n"), optional(wt)
    if code is None:
        message(f"Selecting by {frame.names[-1]}\n")
        code = Quoted(Symbol(frame.names[-1]), context.env)
    key = Call.of(Call.of("::", "dplyr", "desc"), code.expr) if n > 0 else code.expr
    test = Call.of("<=", Call.of(Call.of("::", "dplyr", "min_rank"), key), abs(n))
    return frame.take(np.flatnonzero(passing(frame, [Quoted(test, code.env)]))).value()
