"""Whole numbers as patterns of 32 bits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.runtime import builtin
from rlike.values import Array, Integer
from rlike.values.recycling import common_length, recycle


def _bitwise(function: Callable[[Array, Array], Array], a: Integer, b: Integer) -> Integer:
    length = common_length(a, b)
    left, right = (Integer(recycle(side.data, length)) for side in (a, b))
    result = function(left.data, right.data).astype(np.int32)
    return Integer.masked(result, left.is_na() | right.is_na())


def _declare_bitwise(name: str, function: Callable[[Array, Array], Array], doc: str) -> None:
    @builtin(f"{name}(a, b)", doc=doc)
    def bitwise(a: Integer, b: Integer) -> Integer:
        return _bitwise(function, a, b)


def _declare_shift(name: str, function: np.ufunc, doc: str) -> None:
    @builtin(f"{name}(a, n)", doc=doc)
    def shift(a: Integer, n: Integer) -> Integer:
        places = Integer.masked(n.data, (n.data < 0) | (n.data > 31))
        return _bitwise(lambda bits, by: function(bits & 0xFFFFFFFF, by), a, places)


_declare_bitwise("bitwAnd", np.bitwise_and, "The bits that both numbers have.")
_declare_bitwise("bitwOr", np.bitwise_or, "The bits that either number has.")
_declare_bitwise("bitwXor", np.bitwise_xor, "The bits that just one of the numbers has.")
_declare_shift("bitwShiftL", np.left_shift, "Move the bits n places to the left.")
_declare_shift("bitwShiftR", np.right_shift, "Move the bits n places to the right.")


@builtin("bitwNot(a)")
def bitwise_not(a: Integer) -> Integer:
    """Flip every bit."""
    return Integer.masked(~a.data, a.is_na())
