"""The verbs that take some rows of each group: by place, by rank or at random."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_integer,
    box,
    builtin,
    call,
    current,
    deparse_line,
    group_rows,
    message,
)
from rlike_tidyverse.dplyr.rows import passing
from rlike_tidyverse.frames import Frame, last_name
from rlike_tidyverse.groups import inverse
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted, optional, quoted, quoted_dots
from rlike_tidyverse.vectors import described, flat_keys, is_number, sort_order, take

Size = Callable[[int], int]
"""How many rows to take from a group of so many."""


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
def top_n(x: Value, n: float, wt: Promise | None) -> List:
    """The n rows with the largest values, in their present order. A negative n: the smallest."""
    return _top(Frame.of(x, "top_n"), box(abs(n)), wt, largest=n > 0)


@builtin("top_frac(x, n, wt)")
def top_frac(x: Value, n: float, wt: Promise | None) -> List:
    """As top_n, where n is a share of the rows.

    Example:
        top_frac(mtcars, 0.1, mpg)
    """
    count = Call.of("*", abs(n), _dplyr_call("n"))
    return _top(Frame.of(x, "top_frac"), count, wt, largest=n > 0)


def _top(frame: Frame, count: Value, weight: Promise | None, *, largest: bool) -> List:
    code = optional(weight)
    if code is None:
        name = last_name(frame)
        message(f"Selecting by {name}\n")
        code = Quoted(Symbol(name), current().globals)
    rank = _dplyr_call("min_rank", _dplyr_call("desc", code.expr) if largest else code.expr)
    test = Quoted(Call.of("<=", rank, count), code.env)
    return frame.take(np.flatnonzero(passing(frame, [test]))).value()


def _dplyr_call(name: str, *args: Value) -> Call:
    return Call(Call.of("::", "dplyr", name), args)
