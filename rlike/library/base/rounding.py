"""Rounding to decimal places and to significant digits."""

from __future__ import annotations

from rlike.library.base.maths import elementwise, on_scalars
from rlike.runtime import builtin
from rlike.values import Double, Numeric, RError, Value
from rlike.values.rounding import round_numbers, signif_numbers, zap_small


@builtin("round(x, digits = 0, ...)", group="Math", shortcut=on_scalars(round))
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
