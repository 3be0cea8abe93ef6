"""Functions of a whole column: shifts, ranks, running values and single picks."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Dots,
    Double,
    Integer,
    Logical,
    RError,
    Unsupported,
    Value,
    Vector,
    builtin,
    group_rows,
    incomplete_rows,
    is_frame,
    row_count,
)
from rlike_tidyverse.groups import inverse
from rlike_tidyverse.masking import current_mask
from rlike_tidyverse.vectors import (
    as_vector,
    common_size,
    flat_keys,
    overlaid,
    recycled,
    sort_order,
    sortable,
    take,
)


def _order(x: Vector, order_by: Vector | None) -> Array:
    if order_by is None:
        return np.arange(row_count(x))
    if row_count(order_by) != row_count(x):
        raise RError(f"`order_by` must have size {row_count(x)}, not size {row_count(order_by)}.")
    return sort_order(flat_keys([order_by]))


def _or_default(x: Vector, rows: Array, default: Vector | None) -> Vector:
    taken = take(x, rows)
    if default is None:
        return taken
    if row_count(default) != 1:
        raise RError(f"`default` must have size 1, not size {row_count(default)}.")
    return overlaid(taken, np.flatnonzero(rows < 0), default, ["x", "default"])


def _declare_shift(name: str, direction: int, doc: str) -> None:
    @builtin(f"{name}(x, n = 1L, default = NULL, order_by = NULL)", doc=doc)
    def shift(x: Vector, n: int, default: Vector | None, order_by: Vector | None) -> Vector:
        if n < 0:
            raise RError("`n` must be positive.")
        order = _order(x, order_by)
        source = np.arange(len(order)) + direction * n
        inside = (source >= 0) & (source < len(order))
        rows = np.where(inside, order[source * inside], -1)
        return _or_default(x, rows[inverse(order)], default)


_declare_shift("lag", -1, "Each value's predecessor, or the value n places before it.")
_declare_shift("lead", 1, "Each value's successor, or the value n places after it.")

_PICKING = "order_by = NULL, default = NULL, na_rm = FALSE"


@builtin(f"nth(x, n, {_PICKING})")
def nth(x: Vector, n: int, order_by: Vector | None, default: Vector | None, na_rm: bool) -> Value:
    """The nth value. A negative n counts from the end.

    Example:
        x <- c(30, 10, 20, 20)
        c(first(x), nth(x, 2), last(x), n_distinct(x))
    """
    if x is NULL:
        raise RError("`x` must be a vector, not `NULL`.", hint="Is the column's name spelt right?")
    order = _order(x, order_by)
    order = order[~incomplete_rows(x)[order]] if na_rm else order
    row = order[n - (n > 0)] if 0 < abs(n) <= len(order) else -1
    picked = _or_default(x, np.array([row]), default)
    if is_frame(x) or x.is_matrix:
        return picked
    return picked.without("names") if x.classes else picked.item(0)


@builtin(f"first(x, {_PICKING})")
def first(x: Vector, order_by: Vector | None, default: Vector | None, na_rm: bool) -> Value:
    """The first value."""
    return nth(x, 1, order_by, default, na_rm)


@builtin(f"last(x, {_PICKING})")
def last(x: Vector, order_by: Vector | None, default: Vector | None, na_rm: bool) -> Value:
    """The last value."""
    return nth(x, -1, order_by, default, na_rm)


@builtin("n_distinct(..., na.rm = FALSE)")
def n_distinct(dots: Dots, na_rm: bool) -> int:
    """How many different values, or combinations of values, there are."""
    keys = flat_keys([as_vector(value, "...") for value in dots.values])
    if not keys:
        raise RError("`...` is absent, but must be supplied.")
    size = common_size(keys)
    keys = [recycled(key, size, "...") for key in keys]
    rows = group_rows(keys).first
    missing = np.logical_or.reduce([key.is_na()[rows] for key in keys])
    return len(rows) - na_rm * int(np.count_nonzero(missing))


def _ranked(x: Vector, rank: Callable[[Array], Array]) -> Vector:
    """`rank` gets the dense ranks of the known values, in increasing order."""
    if len(x.dim or ()) > 1 and len(x) != row_count(x):
        raise Unsupported("rlike cannot rank the rows of a matrix")
    keys = [sortable(key) for key in flat_keys([x])]
    order = sort_order(keys)
    order = order[~incomplete_rows(x)[order]]
    ranks = rank(group_rows([take(key, order) for key in keys]).codes + 1)
    kind = Integer if ranks.dtype.kind == "i" else Double
    result = np.full(row_count(x), kind.na)
    result[order] = ranks
    return kind(result).with_names(None if is_frame(x) else x.names_vector)


def _percent_rank(dense: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.searchsorted(dense, dense) / np.float64(len(dense) - 1))


def _declare_rank(name: str, rank: Callable[[Array], Array], doc: str) -> None:
    @builtin(f"{name}(x)", doc=doc)
    def ranks(x: Vector) -> Vector:
        return _ranked(x, rank)


_declare_rank("min_rank", lambda d: np.searchsorted(d, d) + 1, "Ranks such as 1, 2, 2, 4.")
_declare_rank("dense_rank", lambda d: d, "Ranks without gaps, such as 1, 2, 2, 3.")
_declare_rank("percent_rank", _percent_rank, "Ranks scaled to run from 0 to 1.")
_declare_rank(
    "cume_dist",
    lambda d: np.searchsorted(d, d, "right") / max(len(d), 1),
    "The share of the values that are no greater than each.",
)


@builtin("row_number(x)")
def row_number(x: Vector | None) -> Vector:
    """Each row's number in its group; or the ranks of x, with ties in order of appearance.

    Example:
        x <- c(30, 10, 20, 20)
        cbind(row_number(x), min_rank(x), dense_rank(x), percent_rank(x), cume_dist(x), ntile(x, 2))
        cbind(cummean(x), cumany(x < 20), cumall(x > 10), consecutive_id(x))
    """
    if x is None:
        return Integer(np.arange(1, current_mask("row_number").group_size + 1))
    return _ranked(x, lambda dense: np.arange(1, len(dense) + 1))


@builtin("ntile(x, n)")
def ntile(x: Vector | None, n: int) -> Vector:
    """Split into n buckets of nearly equal size, from the smallest values up."""
    if n < 1:
        raise RError("`n` must be positive.")

    def buckets(dense: Array) -> Array:
        size, larger = divmod(len(dense), n)
        numbers = np.arange(min(n, len(dense)))
        return np.repeat(numbers + 1, size + (numbers < larger))

    return _ranked(x or row_number(None), buckets)


@builtin("cummean(x)")
def cummean(x: Double) -> Double:
    """The mean of the values so far."""
    return Double(np.cumsum(x.data) / np.arange(1, len(x) + 1))


def _declare_running_test(name: str, decisive: bool, doc: str) -> None:
    @builtin(f"{name}(x)", doc=doc)
    def running(x: Logical) -> Logical:
        decided = np.logical_or.accumulate(x.data == decisive)
        return Logical.masked(decided == decisive, np.logical_or.accumulate(x.is_na()) & ~decided)


_declare_running_test("cumany", True, "Whether any value so far is TRUE.")
_declare_running_test("cumall", False, "Whether every value so far is TRUE.")


@builtin("consecutive_id(...)")
def consecutive_id(dots: Dots) -> Integer:
    """A number that goes up each time that the value changes."""
    codes = group_rows(flat_keys([as_vector(value, "...") for value in dots.values])).codes
    return Integer(np.cumsum(np.diff(codes, prepend=-1) != 0))
