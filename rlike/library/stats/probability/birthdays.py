"""The birthday problem. For three or more, the approximation of Diaconis and Mosteller (1989)."""

from __future__ import annotations

import math
from bisect import bisect_left

import numpy as np

from rlike.runtime import builtin
from rlike.values.memory import require_memory


@builtin("pbirthday(n, classes = 365, coincident = 2)")
def pbirthday(n: int, classes: int, coincident: int) -> float:
    """The chance that some people among n share a birthday."""
    k = coincident
    if k > n:
        return 0.0
    if k < 2 or n > classes * (k - 1):
        return 1.0
    if k == 2:
        require_memory(n)
        return float(1 - np.prod((classes - np.arange(n)) / classes))
    crowding = n * math.exp(-n / (classes * k)) / (1 - n / (classes * (k + 1))) ** (1 / k)
    log_rate = k * math.log(crowding) - (k - 1) * math.log(classes) - math.lgamma(k + 1)
    return -math.expm1(-math.exp(log_rate))


@builtin("qbirthday(prob = 0.5, classes = 365, coincident = 2)")
def qbirthday(prob: float, classes: int, coincident: int) -> float:
    """How many people it takes for a shared birthday to be this likely."""
    certain = classes * (coincident - 1) + 1
    if prob >= 1:
        return float(certain)
    sizes = range(1, certain)
    return 1.0 + bisect_left(sizes, prob, key=lambda n: pbirthday(n, classes, coincident))
