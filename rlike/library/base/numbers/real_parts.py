"""The parts of a complex number, for the real numbers that rlike has."""

from __future__ import annotations

import numpy as np

from rlike.runtime import builtin
from rlike.values import Double


@builtin("Re(z)", "Conj(z)")
def real_part(z: Double) -> Double:
    """A real number itself, as in Re(eigen(m)$values)."""
    return z


@builtin("Im(z)")
def imaginary_part(z: Double) -> Double:
    """The imaginary part, which is 0 for a real number."""
    return Double(np.zeros(len(z)), z.attrs)


@builtin("Mod(z)")
def modulus(z: Double) -> Double:
    """The distance from zero."""
    return Double(np.abs(z.data), z.attrs)
