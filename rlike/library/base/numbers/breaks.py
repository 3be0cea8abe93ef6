"""Round break points, and counting or locating values among bins."""

from __future__ import annotations

import math
import sys

import numpy as np

from rlike.runtime import builtin
from rlike.values import Array, Double, Integer, RError, Unsupported, Value, Vector, as_integer
from rlike.values.memory import require_memory
from rlike.values.vectors import MAX_INTEGER

_FUZZ = 1e-10


def _round_unit(cell: float, bias: float, five_bias: float) -> float:
    """1, 2, 5 or 10 times a power of ten: the nearest to `cell`, leaning to the larger."""
    unit = base = 10.0 ** math.floor(math.log10(cell))
    for multiple, lean in ((2, bias), (5, five_bias), (10, bias)):
        if multiple * base - cell < lean * (cell - unit):
            unit = multiple * base
    return unit


def pretty_breaks(
    low: float,
    high: float,
    n: int = 5,
    min_n: int | None = None,
    *,
    shrink: float = 0.75,
    bias: float = 1.5,
    five_bias: float = 2.75,
) -> Array:
    """About n + 1 equally spaced round numbers that cover the range, in at least min_n steps."""
    min_n = n // 3 if min_n is None else min_n
    size, width = max(abs(low), abs(high)), high - low
    if width > 4 * max(n, 1) * sys.float_info.epsilon * size:
        cell = width / max(n, 1)
    else:  # a single value has no range, so its size sets the scale
        cell = (9 + size / 10 if size > 10 else size or 1) * shrink / max(min_n, 1)
    unit = _round_unit(cell, bias, five_bias)
    first, last = math.floor(low / unit + _FUZZ), math.ceil(high / unit - _FUZZ)
    short = max(min_n - (last - first), 0)
    below = short // 2 + (short % 2 if first >= 0 else 0)
    first, last = first - below, last + short - below
    breaks = np.linspace(first * unit, last * unit, last - first + 1)
    return np.where(np.abs(breaks) < 1e-14 * unit, 0.0, breaks)


@builtin(
    "pretty(x, n = 5, min.n = n %/% 3, shrink.sml = 0.75, high.u.bias = 1.5,"
    " u5.bias = 0.5 + 1.5 * high.u.bias, eps.correct = 0, ...)",
    generic=True,
)
def pretty(
    x: Double, n: int, min_n: int, shrink_sml: float, high_u_bias: float, u5_bias: float
) -> Vector:
    """About n + 1 round numbers that cover the values, as on the axis of a plot."""
    if x.inherits("Date") or x.inherits("POSIXct"):
        raise Unsupported("rlike cannot make pretty dates", hint='Use seq(from, to, by = "month").')
    if n < 0 or not 0 <= min_n <= n:
        raise RError(f"invalid '{'n' if n < 0 else 'min.n'}' argument")
    require_memory(n)
    finite = x.data[np.isfinite(x.data)]
    if len(finite) == 0:
        return Double([])
    breaks = pretty_breaks(
        finite.min(), finite.max(), n, min_n, shrink=shrink_sml, bias=high_u_bias, five_bias=u5_bias
    )
    return Double(breaks)


@builtin("tabulate(bin, nbins = max(1L, as.integer(bin), na.rm = TRUE))")
def tabulate(bin_: Value, nbins: int) -> Integer:
    """How often each of 1, 2, ..., nbins occurs."""
    if not isinstance(bin_, Integer | Double):
        raise RError("'bin' must be numeric or a factor")
    if not 0 <= nbins <= MAX_INTEGER:
        raise RError("invalid 'nbin' argument")
    bins = as_integer(bin_).data
    require_memory(nbins)
    return Integer(np.bincount(bins[(bins >= 1) & (bins <= nbins)] - 1, minlength=nbins))


@builtin("findInterval(x, vec, rightmost.closed = FALSE, all.inside = FALSE, left.open = FALSE)")
def find_interval(
    x: Double, vec: Double, rightmost_closed: bool, all_inside: bool, left_open: bool
) -> Integer:
    """For each value, how many of the sorted break points it has reached."""
    breaks = vec.data
    if vec.has_na() or (breaks[1:] < breaks[:-1]).any():
        raise RError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = np.searchsorted(breaks, x.data, "left" if left_open else "right")
    if rightmost_closed and len(breaks):
        found[x.data == breaks[0 if left_open else -1]] = 1 if left_open else len(breaks) - 1
    return Integer.masked(found.clip(1, len(breaks) - 1) if all_inside else found, x.is_na())
