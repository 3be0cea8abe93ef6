"""The d, p, q and r functions on single numbers, as a simulation's loop calls them.

Each answers only the ordinary case. NA, an invalid parameter or the edge of a distribution gives
None, and goes to the full function.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from rlike.library.stats.probability.continuous import Distribution
from rlike.library.stats.probability.families import Family
from rlike.library.stats.probability.random_stream import session_stream
from rlike.values import RError
from rlike.values.environment import Raw
from rlike.values.vectors import MAX_INTEGER

_MOST_DRAWS = 10_000


def _finite(raw: Raw | None) -> float | None:
    return float(raw) if (type(raw) is float or type(raw) is int) and math.isfinite(raw) else None


class Shortcuts:
    """Each takes R's arguments by position."""

    def __init__(self, family: Family) -> None:
        self.make, self.defaults = family.make, list(family.defaults.values())
        self._law: Callable[..., Distribution | None] = lru_cache(16, typed=True)(self._new_law)

    def _new_law(self, *given: Raw) -> Distribution | None:
        numbers = [_finite(raw) for raw in (*given, *self.defaults[len(given) :])]
        if len(given) > len(self.defaults) or None in numbers:
            return None
        try:
            law = self.make(*np.array(numbers))
        except RError:
            return None
        return law if law.valid else None

    def _law_of(self, given: tuple[Raw, ...]) -> Distribution | None:
        for raw in given:
            if type(raw) is not float and type(raw) is not int:
                return None  # a vector is not worth keeping alive in the cache
        return self._law(*given)

    def density(self, x: Raw, *parameters: Raw) -> float | None:
        return _density(self._law_of(parameters), _finite(x))

    def probability(self, q: Raw, *parameters: Raw) -> float | None:
        return _probability(self._law_of(parameters), _finite(q))

    def quantile(self, p: Raw, *parameters: Raw) -> float | None:
        return _quantile(self._law_of(parameters), _finite(p))

    def draws(self, n: Raw, *parameters: Raw) -> Raw | None:
        law, count = self._law_of(parameters), _finite(n)
        if law is None or count is None or not 1 <= count <= _MOST_DRAWS:
            return None
        if count >= 2:
            return law.sample(session_stream(), int(count))
        one = law.one_draw(session_stream())
        return int(one) if law.discrete and one <= MAX_INTEGER else float(one)


def _on_ordinary(
    compute: Callable[[Distribution, float], float],
) -> Callable[[Distribution | None, float | None], float | None]:
    """A loop tends to ask again for the likes of qt(0.975, 29), so the answers are kept."""

    @lru_cache(256)
    def answer(law: Distribution | None, x: float | None) -> float | None:
        result = math.nan if law is None or x is None else compute(law, x)
        return None if math.isnan(result) else result

    return answer


def _is_inside(law: Distribution, x: float) -> bool:
    low, high = law.support()
    return bool(x.is_integer() and low <= x < high if law.discrete else low < x < high)


@_on_ordinary
def _density(law: Distribution, x: float) -> float:
    return law.density(np.array(x)).item() if _is_inside(law, x) else math.nan


@_on_ordinary
def _probability(law: Distribution, x: float) -> float:
    return law.tail(np.array(x), True).item() if _is_inside(law, x) else math.nan


@_on_ordinary
def _quantile(law: Distribution, p: float) -> float:
    return law.quantile(np.array(p), True).item() if 0 < p < 1 else math.nan
