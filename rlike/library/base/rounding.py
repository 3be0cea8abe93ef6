"""Rounding to decimal places and to significant digits."""

from __future__ import annotations

import numpy as np

from rlike.library.base.maths import elementwise, numbers_of, on_scalars
from rlike.runtime import builtin
from rlike.values import Array, Integer, Logical, Numeric, RError, Value, Vector, as_integer


def round_numbers(x: Array, digits: Array | float) -> Array:
    """The nearer of the two neighbours with that many decimals, and on a tie the even one.

    Nearness is between doubles, so 0.15 becomes 0.1 although 0.15 * 10 rounds to 2.
    """
    digits = np.floor(np.asarray(digits) + 0.5)
    if not digits.any():
        return np.asarray(np.rint(x))
    size, scale = np.abs(x), _power_of_ten(np.clip(digits, -308, 308))
    steps = np.floor(size * scale)
    below, above = steps / scale, np.ceil(size * scale) / scale
    down, up = size - below, above - size
    rounded = np.where((down < up) | (down == up) & (np.rint(steps / 2) * 2 == steps), below, above)
    beyond_precision = digits + (np.frexp(size)[1] - 0.5) * np.log10(2) > 15
    return np.where(beyond_precision | np.isinf(x), x, np.copysign(rounded, x))


def signif_numbers(x: Array, digits: Array | float) -> Array:
    """Round to a number of significant digits."""
    digits = np.maximum(np.rint(digits), 1)
    places = digits - 1 - np.floor(np.log10(np.abs(x)))
    scale = _power_of_ten(np.abs(places))
    rounded = np.where(places > 0, np.rint(x * scale) / scale, np.rint(x / scale) * scale)
    return np.where((digits > 22) | (np.abs(places) > 308), x, rounded)


def _power_of_ten(exponents: Array) -> Array:
    same = exponents.size > 1 and (exponents == exponents[0]).all()
    return np.asarray(10.0 ** (exponents[:1] if same else exponents))


def _whole_if(x: Value, rounded: Vector) -> Vector:
    return as_integer(rounded) if isinstance(x, Logical | Integer) else rounded


@builtin("round(x, digits = 0, ...)", group="Math", shortcut=on_scalars(round))
def round_(x: Value, digits: Value) -> Vector:
    """Round to a number of decimal places. A half goes to the even neighbour."""
    return _whole_if(x, elementwise(round_numbers, x, digits))


@builtin("signif(x, digits = 6)", group="Math")
def signif(x: Value, digits: Value) -> Vector:
    """Round to a number of significant digits."""
    return _whole_if(x, elementwise(signif_numbers, x, digits))


@builtin('zapsmall(x, digits = getOption("digits"))')
def zap_small(x: Value, digits: float) -> Vector:
    """Round so that numbers which are tiny beside the largest become zero."""
    if not isinstance(x, Numeric):
        raise RError("invalid 'x' argument")
    sizes = np.abs(numbers_of(x).data)
    largest = sizes[np.isfinite(sizes)].max(initial=0)
    places = max(0, digits - np.log10(largest)) if largest > 0 else digits
    return _whole_if(x, elementwise(lambda numbers: round_numbers(numbers, places), x))
