"""Rounding to decimal places and to significant digits."""

from __future__ import annotations

import math

from rlike.library.base.numbers.maths import elementwise, on_scalars
from rlike.runtime import builtin
from rlike.values import Double, Numeric, RError, Value
from rlike.values.environment import Raw
from rlike.values.rounding import round_numbers, signif_numbers, zap_small


def _round_scalar(x: Raw, digits: Raw) -> float | None:
    """Answers when x is nowhere near halfway, where every way of rounding agrees."""
    if type(x) is not float or not isinstance(digits, int | float) or digits not in range(10):
        return None
    scale = 10.0**digits
    scaled = x * scale
    clear_cut = abs(scaled) < 1e9 and abs(scaled % 1 - 0.5) > 1e-3
    return math.copysign(round(scaled) / scale, x) if clear_cut else None


@builtin(
    "round(x, digits = 0, ...)",
    group="Math",
    shortcut=on_scalars(round),
    pair_shortcut=_round_scalar,
)
def round_(x: Value, digits: Value) -> Double:
    """Round to a number of decimal places. A half goes to the even neighbour."""
    return elementwise(round_numbers, x, digits)


@builtin("signif(x, digits = 6)", group="Math")
def signif(x: Value, digits: Value) -> Double:
    """Round to a number of significant digits."""
    return elementwise(signif_numbers, x, digits)


@builtin('zapsmall(x, digits = getOption("digits"))')
def zapsmall(x: Value, digits: int) -> Double:
    """Round so that numbers which are tiny beside the largest become zero."""
    if not isinstance(x, Numeric):
        raise RError("invalid 'x' argument")
    return elementwise(lambda numbers: zap_small(numbers, digits), x)
