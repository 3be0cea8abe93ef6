"""The distributions of counts."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.probability import rejection_draws
from rlike.library.stats.probability.continuous import Distribution, draw_where
from rlike.library.stats.probability.random_stream import RandomStream
from rlike.library.stats.probability.rejection_draws import (
    LARGE_BINOMIAL_MEAN,
    LARGE_POISSON_MEAN,
    MOST_ONE_BY_ONE,
    one_by_one,
)
from rlike.library.stats.probability.saddle_point import log_binomial, log_poisson
from rlike.values import Array, RError, Unsupported
from rlike.values.memory import require_memory

_FUZZ = 64 * np.finfo(float).eps
_LONGEST_SEARCH = 110
_FAR_TERMS = 400
_FEW = 16
MOST_BALLS = 1e9
"""Of either colour, in numpy's hypergeometric draws."""


class Discrete(Distribution):
    discrete = True

    def far_tail(self, x: Array, lower: bool) -> Array:
        steps = np.arange(_FAR_TERMS).reshape(-1, *[1] * np.broadcast(x, self.valid).ndim)
        return np.asarray(
            np.logaddexp.reduce(self.log_density(x - steps if lower else x + 1 + steps))
        )

    def quantile(self, p: Array, lower: bool) -> Array:
        """The least count whose tail reaches `p`."""
        sign = 1 if lower else -1  # times which, the tails rise
        target = sign * p - _FUZZ * p
        if self.valid.ndim == 0 and p.size > _FEW:
            first, last = self._bisected(np.array([target.min(), target.max()]), sign)
            if last - first < p.size:
                tails = sign * self.tail(np.arange(first, last), lower)
                return np.asarray(first + tails.searchsorted(target))
        return self._bisected(target, sign)

    def _bisected(self, target: Array, sign: int) -> Array:
        first, last = self.support()

        def short(x: Array) -> Array:
            return np.asarray((x < last) & (sign * self.tail(x, sign > 0) < target))

        low = first - 1 + np.zeros(np.broadcast(target, self.valid).shape)
        high = low + 1
        while (grow := short(high) & self.valid & (high < 2.0**52)).any():
            low, high = np.where(grow, high, low), np.minimum(high + grow * (high + 1), last)
        while (open_ := (high - low > 1) & self.valid).any():
            centre = np.floor((low + high) / 2)
            raise_low = short(centre)
            low = np.where(open_ & raise_low, centre, low)
            high = np.where(open_ & ~raise_low, centre, high)
        return high


def _is_count(x: Array) -> Array:
    return np.asarray((x >= 0) & (abs(x - np.rint(x)) <= 1e-7 * (x + 1)))


def _by_inversion(u: Array, first: Array, ratio: Callable[[int | Array], Array]) -> Array:
    """Walk up the counts until their probabilities pass `u`. Each is `ratio` times the last."""
    if first.ndim == 0:
        steps = np.append(first, ratio(np.arange(1, _LONGEST_SEARCH))).clip(0)
        return steps.cumprod().cumsum().searchsorted(u)
    counts, mass, total = np.zeros(len(u), np.int64), first, first
    for count in range(1, _LONGEST_SEARCH):
        beyond = u > total
        if not beyond.any():
            break
        counts += beyond
        mass = mass * ratio(count)
        total = total + mass
    return counts


class Binomial(Discrete):
    def __init__(self, size: Array, prob: Array) -> None:
        self.size, self.prob = np.rint(size), prob
        self.valid = _is_count(size) & (prob >= 0) & (prob <= 1)

    def support(self) -> tuple[float, Array]:
        return 0, self.size

    def log_density(self, x: Array) -> Array:
        return log_binomial(x, self.size, self.prob, 1 - self.prob)

    def density(self, x: Array) -> Array:
        # A plain power is exact for the likes of 0.5^5, which then rounds as it should.
        all_alike = np.where(x == 0, 1 - self.prob, self.prob) ** self.size
        plain = ((x == 0) | (x == self.size)) & (self.size <= 1000)
        return np.where(plain, all_alike, super().density(x))

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.betaincc if lower else special.betainc)(x + 1, self.size - x, self.prob)

    def draw(self, stream: RandomStream, n: int) -> Array:
        size, p = self.size, np.minimum(self.prob, 1 - self.prob)
        if n <= _FEW or (large := (size * p >= LARGE_BINOMIAL_MEAN).any()) and n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.binomial, stream, n, size, self.prob)
        if large:
            return stream.generator().binomial(size.astype(np.int64), self.prob, n)
        u, odds = draw_where(size * p > 0, stream.uniform, n), p / (1 - p)
        rarer = _by_inversion(u, (1 - p) ** size, lambda k: odds * (size + 1) / k - odds)
        return np.where(self.prob > 0.5, size - rarer, rarer)

    def one_draw(self, stream: RandomStream) -> float:
        return rejection_draws.binomial(stream, float(self.size), float(self.prob))


class Poisson(Discrete):
    def __init__(self, lambda_: Array) -> None:
        self.mean, self.valid = lambda_, (lambda_ >= 0) & (lambda_ < np.inf)

    def support(self) -> tuple[float, Array]:
        return 0, np.where(self.mean == 0, 0, np.inf)

    def log_density(self, x: Array) -> Array:
        return log_poisson(x, self.mean)

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.gammaincc if lower else special.gammainc)(x + 1, self.mean)

    def draw(self, stream: RandomStream, n: int) -> Array:
        mean = self.mean
        if n <= _FEW or (large := (mean >= LARGE_POISSON_MEAN).any()) and n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.poisson, stream, n, mean)
        if large:
            return stream.generator().poisson(np.minimum(mean, 9e18), n)
        u = draw_where(mean > 0, stream.uniform, n)
        return _by_inversion(u, np.exp(-mean), lambda k: mean / k)

    def one_draw(self, stream: RandomStream) -> float:
        return rejection_draws.poisson(stream, float(self.mean))


class NegativeBinomial(Discrete):
    def __init__(self, size: Array, prob: Array | None = None, mu: Array | None = None) -> None:
        if prob is not None and mu is not None:
            raise RError("'prob' and 'mu' both specified")
        if prob is None:
            if mu is None:
                raise RError('argument "prob" is missing, with no default')
            prob = size / (size + mu)
        self.size, self.prob = size, prob
        self.valid = (size > 0) & (size < np.inf) & (prob > 0) & (prob <= 1)

    def log_density(self, x: Array) -> Array:
        trials = self.size + x
        return np.asarray(
            np.log(self.size / trials) + log_binomial(self.size, trials, self.prob, 1 - self.prob)
        )

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.betainc if lower else special.betaincc)(self.size, x + 1, self.prob)

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.negative_binomial, stream, n, self.size, self.prob)
        return stream.generator().negative_binomial(self.size, self.prob, n)


class Geometric(NegativeBinomial):
    def __init__(self, prob: Array) -> None:
        super().__init__(np.ones(()), prob)

    def density(self, x: Array) -> Array:
        return self.prob * np.exp(log_binomial(0 * x, x, self.prob, 1 - self.prob))

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.geometric, stream, n, self.prob)
        return super().draw(stream, n)


class Hypergeometric(Discrete):
    """The white balls among `k` drawn from an urn of `m` white and `n` black."""

    def __init__(self, m: Array, n: Array, k: Array) -> None:
        self.white, self.black, self.drawn = np.rint(m), np.rint(n), np.rint(k)
        self.valid = (m >= 0) & (n >= 0) & (k >= 0) & (k <= m + n) & (m + n < np.inf)

    def support(self) -> tuple[Array, Array]:
        return np.maximum(0, self.drawn - self.black), np.minimum(self.drawn, self.white)

    def outcomes(self) -> Array:
        """Every possible count, for one urn."""
        first, last = map(float, self.support())
        require_memory(last - first)
        return np.arange(first, last + 1)

    def _log_parts(self, x: Array) -> list[Array]:
        total = self.white + self.black
        p, q = self.drawn / total, (total - self.drawn) / total
        counts = (x, self.white), (self.drawn - x, self.black), (self.drawn, total)
        return [log_binomial(some, among, p, q) for some, among in counts]

    def log_density(self, x: Array) -> Array:
        white, black, both = self._log_parts(x)
        return np.asarray(white + black - both)

    def density(self, x: Array) -> Array:
        white, black, both = map(np.exp, self._log_parts(x))
        return np.asarray(white * black / both)

    def tail(self, x: Array, lower: bool) -> Array:
        x, *urn, valid = np.broadcast_arrays(x, self.white, self.black, self.drawn, self.valid)
        urns = np.stack(urn, axis=-1)
        result = np.full(x.shape, np.nan)
        for one in np.unique(urns[valid], axis=0):
            here = (urns == one).all(axis=-1)
            result[here] = Hypergeometric(*one)._summed(x[here], lower)
        return result

    def _summed(self, x: Array, lower: bool) -> Array:
        first, last = self.support()
        masses = self.density(self.outcomes())
        sums = masses.cumsum() if lower else np.append(masses[:0:-1].cumsum()[::-1], 0)
        return np.asarray(
            np.minimum(sums[np.nan_to_num(x - first).clip(0, last - first).astype(int)], 1)
        )

    def draw(self, stream: RandomStream, n: int) -> Array:
        if np.maximum(self.white, self.black).max(initial=0) >= MOST_BALLS:
            raise Unsupported("rlike cannot draw from an urn of a billion balls")
        white, black, drawn = (x.astype(np.int64) for x in (self.white, self.black, self.drawn))
        return stream.generator().hypergeometric(white, black, drawn, n)
