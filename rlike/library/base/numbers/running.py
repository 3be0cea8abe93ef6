"""Running totals, products and extremes."""

from __future__ import annotations

import math

import numpy as np

from rlike.runtime import builtin
from rlike.values import Double, Integer, Logical, Value, Vector, as_double, as_integer, warn
from rlike.values.environment import Raw
from rlike.values.vectors import MAX_INTEGER

_FEW = 1000


def _declare_cumulative(name: str, function: np.ufunc, doc: str) -> None:
    def of_plain_doubles(x: Raw) -> Double | None:
        if type(x) is not Double or x.attrs or not 0 < len(x.data) <= _FEW:
            return None
        running = Double(function.accumulate(x.data, dtype=np.longdouble))
        return None if math.isnan(running.data[-1]) else running

    @builtin(f"{name}(x)", group="Math", shortcut=of_plain_doubles, doc=doc)
    def cumulative(x: Value) -> Vector:
        whole = isinstance(x, Logical | Integer) and name != "cumprod"
        numbers = as_integer(x) if whole else as_double(x)
        running = function.accumulate(numbers.data, dtype=np.int64 if whole else np.longdouble)
        lost = numbers.is_na()
        if isinstance(numbers, Double):
            lost &= ~numbers.is_nan()
        elif (overflow := np.abs(running) > MAX_INTEGER).any():
            if not lost[: overflow.argmax() + 1].any():
                warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
            lost |= overflow
        result = running.astype(numbers.dtype)
        if lost.any():
            result[lost.argmax() :] = numbers.na
        return numbers.like(result).with_names(numbers.names_vector)


_declare_cumulative("cumsum", np.add, "The running total.")
_declare_cumulative("cumprod", np.multiply, "The running product.")
_declare_cumulative("cummin", np.minimum, "The smallest value so far.")
_declare_cumulative("cummax", np.maximum, "The largest value so far.")
