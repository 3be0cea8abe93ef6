"""Brent's (1973) root finder.

The estimates and intervals of several tests are roots found to a loose tolerance, so the digits
that R prints depend on each step. scipy's variant takes different ones.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

from rlike.values import RError

EPSILON = sys.float_info.epsilon
DEFAULT_TOLERANCE = math.sqrt(math.sqrt(EPSILON))


class Root(NamedTuple):
    x: float
    steps: int
    precision: float
    converged: bool = True


def find_root(
    f: Callable[[float], float],
    lower: float,
    upper: float,
    tolerance: float = DEFAULT_TOLERANCE,
    max_steps: int = 1000,
) -> Root:
    """A zero of `f`, which must change sign between the bounds."""
    previous, best = lower, upper
    f_previous, f_best = f(lower), f(upper)
    if not f_previous * f_best <= 0:
        raise RError(
            "f() values at end points not of opposite sign",
            hint=f"f({lower:g}) is {f_previous:g} and f({upper:g}) is {f_best:g}. "
            "Choose an interval in which the function crosses zero.",
        )
    if f_previous == 0 or f_best == 0:
        return Root(lower if f_previous == 0 else upper, 0, 0.0)
    other, f_other = previous, f_previous  # the root stays between `best` and `other`
    for steps in range(max_steps + 1):
        last_step = abs(best - previous)
        if abs(f_other) < abs(f_best):
            previous, best, other = best, other, best
            f_previous, f_best, f_other = f_best, f_other, f_best
        least_step, step = 2 * EPSILON * abs(best) + tolerance / 2, (other - best) / 2
        if abs(step) <= least_step or f_best == 0:
            return Root(best, steps, abs(other - best))
        if last_step >= least_step and abs(f_previous) > abs(f_best):
            guess = _interpolated((previous, f_previous), (best, f_best), (other, f_other))
            inside = guess * step >= 0 and abs(guess) < 1.5 * abs(step) - least_step / 2
            if inside and abs(guess) < last_step / 2:
                step = guess
        previous, f_previous = best, f_best
        best += step if abs(step) >= least_step else math.copysign(least_step, other - best)
        f_best = f(best)
        if (f_best > 0) == (f_other > 0) and f_best != 0:
            other, f_other = previous, f_previous
    return Root(best, max_steps, -1.0, converged=False)


def _interpolated(*points: tuple[float, float]) -> float:
    """The step from the second point, by a secant or by inverse quadratic interpolation."""
    (a, fa), (b, fb), (c, fc) = points
    s = fb / fa
    if a == c:
        return (c - b) * s / (s - 1)
    q, r = fa / fc, fb / fc
    divisor = (q - 1) * (r - 1) * (s - 1)
    return -s * ((c - b) * q * (q - r) - (b - a) * (r - 1)) / divisor if divisor else math.inf


def widened(
    f: Callable[[float], float], lower: float, upper: float, direction: int = 0
) -> tuple[float, float, int]:
    """Stretch an interval until `f` changes sign in it, and count the stretches.

    `direction` is 1 if `f` is known to rise, -1 if to fall, and 0 to try both ends at once.
    """
    steps = [0.01 * max(1e-4, abs(bound)) for bound in (lower, upper)]
    for count in range(1000):
        low, high = f(lower), f(upper)
        if direction:
            down, up = direction * low > 0, direction * low <= 0 and direction * high < 0
        else:
            down = up = low * high > 0
        if not (down or up):
            return lower, upper, count
        if down:
            lower, steps[0] = lower - steps[0], 2 * steps[0]
        if up:
            upper, steps[1] = upper + steps[1], 2 * steps[1]
    raise RError("no sign change found in 1000 iterations")
