"""Dividing numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rlike.library.base.factors import relabelled, texts_of
from rlike.library.base.predicates import is_false
from rlike.runtime import builtin
from rlike.values import (
    Array,
    Character,
    Double,
    Integer,
    RError,
    Value,
    Vector,
    as_double,
    is_factor,
    is_frame,
    make_factor,
)
from rlike.values.memory import STRING_BYTES, require_memory
from rlike.values.numerals import with_decimal_mark
from rlike.values.vectors import MAX_INTEGER


def bin_codes(numbers: Array, breaks: Array, right: bool, include_lowest: bool) -> Array:
    """Each number's interval among the sorted breaks, counted from 0, or -1 outside them."""
    codes = np.searchsorted(breaks, numbers, "left" if right else "right") - 1
    if include_lowest:
        codes[numbers == breaks[0 if right else -1]] = 0 if right else len(breaks) - 2
    return np.where(codes < len(breaks) - 1, codes, -1)


def _even_breaks(numbers: Array, intervals: float) -> Array:
    """Equal intervals, with the ends moved out by a thousandth to take in the extremes."""
    if not 2 <= intervals <= MAX_INTEGER:
        raise RError("invalid number of intervals")
    require_memory(intervals, STRING_BYTES)
    known = numbers[~np.isnan(numbers)]
    if len(known) == 0 or np.isinf(known).any():
        raise RError("'from' must be a finite number")
    low, high = known.min(), known.max()
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, int(intervals + 1))
    breaks = np.linspace(low, high, int(intervals + 1))
    breaks[[0, -1]] = low - margin, high + margin
    return breaks


def _interval_labels(breaks: Array, digits: int, right: bool, include_lowest: bool) -> list[str]:
    for enough in range(digits, max(digits, 12) + 1):
        ends = [f"{end + 0.0:.{enough}g}".replace("inf", "Inf") for end in breaks]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(breaks))]
    if ends[0] == "-Inf" and ends[-1] == "Inf":
        ends[-1] = " Inf"  # R pads the two to one width
    ends = with_decimal_mark(ends)
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest:
        closed = 0 if right else -1
        labels[closed] = f"[{labels[closed][1:-1]}]"
    return labels


@builtin(
    "cut(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, dig.lab = 3L,"
    " ordered_result = FALSE, ...)",
    generic=True,
)
def cut(
    x: Value,
    breaks: Double,
    labels: Vector | None,
    include_lowest: bool,
    right: bool,
    dig_lab: int,
    ordered_result: bool,
) -> Integer:
    """Turn numbers into a factor of intervals. `breaks` gives their ends, or how many."""
    if not isinstance(x, Integer | Double) or is_factor(x):
        hint = "Give one column, as in d$age." if is_frame(x) else None
        raise RError("'x' must be numeric", hint=hint)
    numbers = as_double(x).data
    if len(breaks) == 1:
        ends = _even_breaks(numbers, breaks.data[0])
    else:
        ends = np.sort(breaks.data[~breaks.is_na()])
    if len(ends) < 2:
        raise RError("invalid 'breaks' argument")
    if len(tied := ends[1:][ends[1:] == ends[:-1]]):
        hint = f"{tied[0]:g} is there twice. Wrap the breaks in unique()."
        raise RError("'breaks' are not unique", hint=hint)
    codes = bin_codes(numbers, ends, right, include_lowest)
    if labels and is_false(labels):
        return Integer.masked(codes + 1, codes < 0)
    labels = labels or Character(_interval_labels(ends, dig_lab, right, include_lowest))
    if len(labels) != len(ends) - 1:
        hint = f"{len(ends)} breaks need {len(ends) - 1} labels, and there are {len(labels)}."
        raise RError("number of intervals and length of 'labels' differ", hint=hint)
    texts = texts_of(labels)
    return relabelled(make_factor(codes, texts, ordered=ordered_result), texts, texts)
