"""The multinomial distribution: counts of trials over several categories."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.stats.probability.random_stream import session_stream
from rlike.library.stats.probability.rejection_draws import MOST_ONE_BY_ONE, binomial
from rlike.runtime import builtin
from rlike.values import Array, Double, Integer, RError, Value
from rlike.values.memory import require_memory


def _probabilities(prob: Double) -> Array:
    if not np.isfinite(prob.data).all() or (prob.data < 0).any() or not prob.data.any():
        raise RError("probabilities must be finite, non-negative and not all 0")
    return np.asarray(prob.data / prob.data.sum())


@builtin("dmultinom(x, size = NULL, prob, log = FALSE)")
def dmultinom(x: Double, size: float | None, prob: Double, log: bool) -> float:
    """The probability of these counts, when each trial falls into one of several categories."""
    if len(x) != len(prob):
        raise RError("x[] and prob[] must be equal length vectors.")
    p, counts = _probabilities(prob), np.floor(x.data + 0.5)
    if not (counts >= 0).all():
        raise RError("'x' must be non-negative")
    if size is not None and size != counts.sum():
        raise RError("size != sum(x), i.e. one is not equal to the other")
    ways = math.lgamma(counts.sum() + 1) - sum(map(math.lgamma, counts + 1))
    log_p = ways + (counts * np.log(p))[counts > 0].sum()
    return float(log_p if log else np.exp(log_p))


@builtin("rmultinom(n, size, prob)")
def rmultinom(n: int, size: int, prob: Double) -> Value:
    """Random counts of `size` trials over several categories, one column for each of n samples."""
    if n < 0:
        raise RError("invalid first argument 'n'")
    if size < 0:
        raise RError("invalid second argument 'size'")
    require_memory(n * len(prob))
    p, stream = _probabilities(prob), session_stream()
    if n * len(p) > MOST_ONE_BY_ONE:
        return Integer.from_array(stream.generator().multinomial(size, p, n).T, prob.names, None)
    # Each category takes a binomial share of what is left, which gives R's own draws.
    shares = np.nan_to_num(p / p[::-1].cumsum()[::-1])[:-1]
    counts = np.zeros((len(p), n), np.int64)
    for column in counts.T:
        left = size
        for category, share in enumerate(shares.tolist()):
            column[category] = drawn = int(binomial(stream, left, share))
            left -= drawn
        column[-1] = left
    return Integer.from_array(counts, prob.names, None)
