"""Reducing vectors to a number: totals, extremes, means, and all or any."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlike.runtime import Context, Dots, builtin, call, note
from rlike.runtime.builtins import Shortcut
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Null,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    as_logical,
    is_factor,
    is_frame,
    warn,
)
from rlike.values.collation import extreme_text
from rlike.values.combining import combine
from rlike.values.environment import Raw
from rlike.values.vectors import MAX_INTEGER

_FEW = 100
_LONG_VECTOR, _BLOCK = 5000, 32_768


def without_na(x: Vector) -> Vector:
    """The elements that are not missing, without attributes."""
    missing = x.is_na()
    return x.like(x.data[~missing] if missing.any() else x.data)


def precise_sum(numbers: Array) -> float:
    return float(_extended_sum(numbers))


def precise_mean(numbers: Array) -> float:
    return float(_extended_sum(numbers) / len(numbers))


def _extended_sum(numbers: Array) -> np.longdouble:
    """The total in extended precision, as R accumulates it.

    Long doubles have no SIMD. So a long vector is split into coarse parts, which doubles add
    exactly, and remainders, whose rounding is too small to show (Rump, Ogita and Oishi, 2008).
    """
    if len(numbers) < _LONG_VECTOR or numbers.dtype != np.float64:
        return np.longdouble(np.add.reduce(numbers, dtype=np.longdouble))
    total = np.longdouble(0)
    for start in range(0, len(numbers), _BLOCK):
        block = numbers[start : start + _BLOCK]
        grid = 4 * _BLOCK * max(float(block.max()), -float(block.min()))
        if not math.isfinite(grid):
            total += np.add.reduce(block, dtype=np.longdouble)
            continue
        coarse = block + grid
        coarse -= grid
        total += coarse.sum()
        total += np.subtract(block, coarse, out=coarse).sum()
    return total


def _on_vector(doubles: Callable[[Array], float], whole: Callable[[list[int]], float]) -> Shortcut:
    """A path for one vector of numbers, which leaves missing values to the full function."""

    def shortcut(x: Raw) -> float | None:
        if type(x) is not Double or "class" in x.attrs or len(x.data) == 0:
            few = _few_known(x, Integer)
            return whole(few) if few else None
        result = float(doubles(x.data))
        return result if result == result else None

    return shortcut


_least = _on_vector(lambda x: x.item(x.argmin()), min)
_greatest = _on_vector(lambda x: x.item(x.argmax()), max)


def _on_numbers(
    choose: Callable[[tuple[Any, ...]], float], reduce: Shortcut
) -> Callable[..., Raw | None]:
    """A path for several single numbers; `reduce` is that for one vector."""

    def shortcut(*items: Raw) -> Raw | None:
        kind: type[float] = int
        for item in items:
            if type(item) is float and item == item:
                kind = float
            elif type(item) is not int:
                return reduce(item) if len(items) == 1 else None
        return kind(choose(items))

    return shortcut


def _few_known(x: Raw, kind: type[Logical | Integer]) -> list[int] | None:
    """A short vector without NA, which Python reads sooner than numpy does."""
    if type(x) is not kind or "class" in x.attrs or len(x.data) > _FEW:
        return None
    items: list[int] = x.data.tolist()
    return None if x.na in items else items


def _on_flags(reduce: Callable[[list[int]], int], otherwise: Shortcut = lambda _: None) -> Shortcut:
    return lambda x: otherwise(x) if (flags := _few_known(x, Logical)) is None else reduce(flags)


def _whole_sum(numbers: list[int]) -> float:
    """A total too large for an integer becomes a double."""
    total = sum(numbers)
    return total if abs(total) <= MAX_INTEGER else float(total)


def _pooled(dots: Dots, na_rm: bool, *, text: bool = False) -> Vector:
    """All the arguments' elements as one vector."""
    parts: list[Vector] = []
    for value in dots.values:
        if not (isinstance(value, Numeric | Null) or text and isinstance(value, Character)):
            hint = "These values are text; as.numeric() reads numbers from text."
            raise RError(
                f"invalid 'type' ({value.type_name}) of argument",
                hint=hint if isinstance(value, Character) else None,
            )
        parts.append(value)
    pooled = parts[0] if len(parts) == 1 else combine(parts, use_names=False)
    return without_na(pooled) if na_rm else pooled


@builtin(
    "sum(..., na.rm = FALSE)",
    group="Summary",
    shortcut=_on_flags(sum, _on_vector(precise_sum, _whole_sum)),
)
def total(dots: Dots, na_rm: bool) -> Vector | float:
    """Add up all the values. TRUE counts as 1, so the sum of a condition is a count."""
    x = _pooled(dots, na_rm)
    if isinstance(x, Double):
        return precise_sum(x.data)
    return Integer.all_na(1) if x.has_na() else int(x.data.sum(dtype=np.int64))


@builtin("prod(..., na.rm = FALSE)", group="Summary")
def product(dots: Dots, na_rm: bool) -> float:
    """Multiply all the values."""
    return float(np.multiply.reduce(as_double(_pooled(dots, na_rm)).data, dtype=np.longdouble))


def _extreme(x: Vector, name: str) -> Vector:
    if len(x) == 0:
        if isinstance(x, Character):
            warn("no non-missing arguments, returning NA")
            return x.all_na(1)
        limit = "Inf" if name == "min" else "-Inf"
        warn(f"no non-missing arguments to {name}; returning {limit}")
        return Double([float(limit)])
    x = as_integer(x) if isinstance(x, Logical) else x
    if x.has_na():
        only_nan = isinstance(x, Double) and np.array_equal(x.is_na(), x.is_nan())
        return Double([np.nan]) if only_nan else x.all_na(1)
    if isinstance(x, Character):
        return Character([extreme_text(x.tolist(), min if name == "min" else max)])
    return x.like([x.data.min() if name == "min" else x.data.max()])


@builtin("min(..., na.rm = FALSE)", group="Summary", variadic_shortcut=_on_numbers(min, _least))
def minimum(dots: Dots, na_rm: bool) -> Vector:
    """The smallest of all the values."""
    return _extreme(_pooled(dots, na_rm, text=True), "min")


@builtin("max(..., na.rm = FALSE)", group="Summary", variadic_shortcut=_on_numbers(max, _greatest))
def maximum(dots: Dots, na_rm: bool) -> Vector:
    """The largest of all the values."""
    return _extreme(_pooled(dots, na_rm, text=True), "max")


def _plain_range(x: Raw) -> Vector | None:
    lowest = _least(x)
    return x.like([lowest, _greatest(x)]) if lowest is not None and isinstance(x, Vector) else None


@builtin(
    "range(..., na.rm = FALSE, finite = FALSE)",
    generic=True,
    group="Summary",
    shortcut=_plain_range,
)
def extremes(dots: Dots, na_rm: bool, finite: bool) -> Vector:
    """The smallest and the largest value."""
    flat = [combine([x], recursive=True) if isinstance(x, List) else x for x in dots.values]
    x = _pooled(Dots(flat, dots.names), na_rm or finite, text=True)
    if finite and isinstance(x, Double):
        x = Double(x.data[np.isfinite(x.data)])
    return combine([_extreme(x, "min"), _extreme(x, "max")])


def _quantify(dots: Dots, na_rm: bool, deciding: bool) -> Logical | bool:
    unknown = False
    for value in filter(len, dots.values):
        if not isinstance(value, Logical | Integer):
            if not isinstance(value, Vector):
                raise RError(f"invalid 'type' ({value.type_name}) of argument")
            warn(f"coercing argument of type '{value.type_name}' to logical")
        flags = as_logical(value)
        if (flags.data == int(deciding)).any():
            return deciding
        unknown = unknown or flags.has_na()
    return Logical.all_na(1) if unknown and not na_rm else not deciding


@builtin("any(..., na.rm = FALSE)", group="Summary", shortcut=_on_flags(any))
def any_(dots: Dots, na_rm: bool) -> Logical | bool:
    """Whether at least one value is TRUE."""
    return _quantify(dots, na_rm, True)


@builtin("all(..., na.rm = FALSE)", group="Summary", shortcut=_on_flags(all))
def all_(dots: Dots, na_rm: bool) -> Logical | bool:
    """Whether every value is TRUE."""
    return _quantify(dots, na_rm, False)


@builtin("xor(x, y)")
def exclusive_or(x: Value, y: Value) -> Value:
    """TRUE where exactly one of the two is TRUE."""
    return call("&", call("|", x, y), call("!", call("&", x, y)))


@builtin(
    "mean(x, trim = 0, na.rm = FALSE, ...)",
    generic=True,
    shortcut=_on_vector(precise_mean, lambda few: sum(few) / len(few)),
)
def mean(x: Value, trim: Value, na_rm: bool, context: Context) -> float:
    """The average. `trim` first drops that share of the values from each end."""
    if not isinstance(x, Numeric) or is_factor(x):
        warn("argument is not numeric or logical: returning NA")
        if is_frame(x):
            note("mean() takes one column. For the mean of each column, use colMeans().")
        elif isinstance(x, Character) and len(x):
            note(f'An average needs numbers, not text such as "{x.data[0]}". table() counts text.')
        elif is_factor(x):
            note("An average needs numbers, not a factor. table() counts its categories.")
        return NA_REAL
    if len(x) == 1 and context.names[:2] == (None, None):
        note("mean() averages only its first argument. Join the values with c(): mean(c(1, 2, 3)).")
    if not isinstance(trim, Integer | Double) or len(trim) != 1 or trim.has_na():
        raise RError("'trim' must be numeric of length one")
    numbers = as_double(without_na(x) if na_rm else x).data
    if trim.data[0] > 0 and len(numbers):
        if np.isnan(numbers).any():
            return NA_REAL
        dropped = min(int(len(numbers) * min(trim.data[0], 0.5)), (len(numbers) - 1) // 2)
        numbers = np.sort(numbers)[dropped : len(numbers) - dropped]
    return precise_mean(numbers)
