"""The continuous distributions, and what every distribution offers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from rlike.library.stats import special
from rlike.library.stats.probability import rejection_draws
from rlike.library.stats.probability.inverse_normal import inverse_normal, scalar_inverse_normal
from rlike.library.stats.probability.random_stream import RandomStream
from rlike.library.stats.probability.rejection_draws import MOST_ONE_BY_ONE, one_by_one
from rlike.library.stats.probability.saddle_point import LOG_TWO_PI, log_binomial, log_poisson
from rlike.values import Array, Double, Integer, RError, Unsupported, warn
from rlike.values.vectors import MAX_INTEGER

_LOG_TINY = -700
_LARGEST_NCP = 100_000  # beyond which the series take minutes, and Ctrl-C cannot stop them
_WORTH_SCIPY = 1000  # for fewer values, its import costs the most


class Distribution(ABC):
    """A family's constructor takes R's parameters, each a numpy scalar or as long as the data."""

    discrete: ClassVar[bool] = False

    valid: Array
    """Where the parameters make sense. Elsewhere, whatever the methods return is discarded."""

    def support(self) -> tuple[Array | float, Array | float]:
        return 0, np.inf

    @abstractmethod
    def log_density(self, x: Array) -> Array: ...

    def density(self, x: Array) -> Array:
        return np.exp(self.log_density(x))

    @abstractmethod
    def tail(self, x: Array, lower: bool) -> Array:
        """The probability of at most `x`, or else of more, for `x` within the support."""

    def log_tail(self, x: Array, lower: bool) -> Array:
        p = self.tail(x, lower)
        logs = np.where(p > 0.5, np.log1p(-self.tail(x, not lower)), np.log(p)) + 0.0
        if (p > 0).all():
            return logs
        far = self.far_tail(x, lower)
        return np.where((p == 0) & (far < _LOG_TINY), far, logs)

    def far_tail(self, x: Array, lower: bool) -> Array:
        """The log of a tail too small for a double, where the density is all but exponential."""
        nodes, weights = np.polynomial.laguerre.laggauss(24)
        shape, step = (-1, *[1] * np.broadcast(x, self.valid).ndim), 1e-6 * np.abs(x)
        decay = np.abs(self.log_density(x + step) - self.log_density(x - step)) / (2 * step)
        logs = self.log_density(x + nodes.reshape(shape) / (-decay if lower else decay))
        terms = np.nan_to_num(logs, nan=-np.inf) + (np.log(weights) + nodes).reshape(shape)
        return np.asarray(np.logaddexp.reduce(terms) - np.log(decay))

    @abstractmethod
    def quantile(self, p: Array, lower: bool) -> Array:
        """The inverse of `tail`, for `p` strictly between 0 and 1."""

    def log_quantile(self, log_p: Array, lower: bool) -> Array:
        near_one = self.quantile(-np.expm1(log_p), not lower)
        return np.where(log_p > -0.5, near_one, self.quantile(np.exp(log_p), lower))

    @abstractmethod
    def draw(self, stream: RandomStream, n: int) -> Array:
        """`n` random values, where all the parameters are valid."""

    def sample(self, stream: RandomStream, n: int) -> Double | Integer:
        """The draws for R, where counts are integers if they fit."""
        drawn = self.draw(stream, n)
        is_whole = self.discrete and drawn.max(initial=0) <= MAX_INTEGER
        return Integer(drawn) if is_whole else Double(drawn)

    def one_draw(self, stream: RandomStream) -> float:
        """As `draw`, for one value and one of each parameter. An override spares the arrays."""
        return float(self.draw(stream, 1)[0])


def draw_where(needed: Array, source: Callable[[int], Array], n: int) -> Array:
    """Draws for the places that need one, and 0 elsewhere: R spends none on a certain outcome."""
    if needed.all() if needed.ndim else needed:
        return source(n)
    drawn = np.zeros(n)
    if needed.ndim:
        drawn[needed] = source(int(needed.sum()))
    return drawn


class _Symmetric(Distribution):
    """A location and scale family, defined by its standard member's lower tail."""

    def __init__(self, location: Array, scale: Array) -> None:
        self.location, self.scale, self.valid = location, scale, scale >= 0

    def support(self) -> tuple[float, float]:
        return -np.inf, np.inf

    def standardised(self, x: Array, lower: bool = True) -> Array:
        z = (x - self.location) / self.scale
        if np.count_nonzero(self.scale) < self.scale.size:
            z = np.where((self.scale == 0) & (x == self.location), np.inf, z)
        return np.asarray(z if lower else -z)

    def restored(self, z: Array, lower: bool = True) -> Array:
        return np.asarray(self.location + self.scale * (z if lower else -z))


class Normal(_Symmetric):
    def __init__(self, mean: Array, sd: Array) -> None:
        super().__init__(mean, sd)

    def log_density(self, x: Array) -> Array:
        inner = -(LOG_TWO_PI / 2 + self.standardised(x) ** 2 / 2 + np.log(self.scale))
        return np.where(self.scale == 0, np.where(x == self.location, np.inf, -np.inf), inner)

    def density(self, x: Array) -> Array:
        if (self.scale == 0).any():
            return super().density(x)
        return np.asarray(
            np.exp(-0.5 * self.standardised(x) ** 2) * (2 * math.pi) ** -0.5 / self.scale
        )

    def tail(self, x: Array, lower: bool) -> Array:
        z = self.standardised(x, lower)
        if z.size > _WORTH_SCIPY:
            return special.ndtr(z)
        return np.array([math.erfc(-v * math.sqrt(0.5)) / 2 for v in z.flat]).reshape(z.shape)

    def log_tail(self, x: Array, lower: bool) -> Array:
        return special.log_ndtr(self.standardised(x, lower))

    def quantile(self, p: Array, lower: bool) -> Array:
        z = inverse_normal(p) if p.ndim else np.array(scalar_inverse_normal()(float(p)))
        return self.restored(z, lower)

    def log_quantile(self, log_p: Array, lower: bool) -> Array:
        return self.restored(special.ndtri_exp(log_p), lower)

    def draw(self, stream: RandomStream, n: int) -> Array:
        return self.restored(draw_where(self.scale > 0, stream.normal, n))

    def one_draw(self, stream: RandomStream) -> float:
        mean, sd = float(self.location), float(self.scale)
        return mean + sd * stream.one_normal() if sd else mean


class Logistic(_Symmetric):
    def log_density(self, x: Array) -> Array:
        z = np.abs(self.standardised(x))
        return np.asarray(-(z + np.log(self.scale) + 2 * np.log1p(np.exp(-z))))

    def tail(self, x: Array, lower: bool) -> Array:
        return np.asarray(1 / (1 + np.exp(-self.standardised(x, lower))))

    def log_tail(self, x: Array, lower: bool) -> Array:
        return -np.logaddexp(0, -self.standardised(x, lower))

    def quantile(self, p: Array, lower: bool) -> Array:
        return self.restored(np.log(p / (1 - p)), lower)

    def draw(self, stream: RandomStream, n: int) -> Array:
        return self.quantile(stream.uniform(n), True)


class Cauchy(_Symmetric):
    def log_density(self, x: Array) -> Array:
        return np.asarray(-np.log(np.pi * self.scale * (1 + self.standardised(x) ** 2)))

    def tail(self, x: Array, lower: bool) -> Array:
        return np.arctan2(1, -self.standardised(x, lower)) / np.pi

    def quantile(self, p: Array, lower: bool) -> Array:
        distance = np.where(p == 0.5, 0, 1 / np.tan(np.pi * np.minimum(p, 1 - p)))
        return self.restored(np.copysign(distance, p - 0.5), lower)

    def draw(self, stream: RandomStream, n: int) -> Array:
        return self.restored(np.tan(np.pi * stream.uniform(n)))


class LogNormal(Distribution):
    def __init__(self, meanlog: Array, sdlog: Array) -> None:
        self.normal = Normal(meanlog, sdlog)
        self.valid = self.normal.valid

    def log_density(self, x: Array) -> Array:
        return np.where(x == 0, -np.inf, self.normal.log_density(np.log(x)) - np.log(x))

    def tail(self, x: Array, lower: bool) -> Array:
        return self.normal.tail(np.log(x), lower)

    def log_tail(self, x: Array, lower: bool) -> Array:
        return self.normal.log_tail(np.log(x), lower)

    def quantile(self, p: Array, lower: bool) -> Array:
        return np.exp(self.normal.quantile(p, lower))

    def draw(self, stream: RandomStream, n: int) -> Array:
        return np.exp(self.normal.draw(stream, n))


class Uniform(Distribution):
    def __init__(self, min: Array, max: Array) -> None:
        self.low, self.high, self.width = min, max, max - min
        self.valid = (self.width >= 0) & (self.width < np.inf)

    def support(self) -> tuple[Array, Array]:
        return self.low, self.high

    def log_density(self, x: Array) -> Array:
        return np.log(self.density(x))

    def density(self, x: Array) -> Array:
        return np.where(self.width > 0, 1 / self.width, np.nan)

    def tail(self, x: Array, lower: bool) -> Array:
        return np.asarray((x - self.low if lower else self.high - x) / self.width)

    def quantile(self, p: Array, lower: bool) -> Array:
        return np.asarray(self.low + (p if lower else 1 - p) * self.width)

    def draw(self, stream: RandomStream, n: int) -> Array:
        return np.asarray(self.low + self.width * draw_where(self.width > 0, stream.uniform, n))

    def one_draw(self, stream: RandomStream) -> float:
        low, width = float(self.low), float(self.width)
        return low + width * stream.one_uniform() if width else low


class Weibull(Distribution):
    def __init__(self, shape: Array, scale: Array) -> None:
        self.shape, self.scale, self.valid = shape, scale, (shape > 0) & (scale > 0)

    def log_density(self, x: Array) -> Array:
        z = x / self.scale
        return np.asarray(np.log(self.shape * z ** (self.shape - 1) / self.scale) - z**self.shape)

    def tail(self, x: Array, lower: bool) -> Array:
        log_upper = self.log_tail(x, False)
        return -np.expm1(log_upper) if lower else np.exp(log_upper)

    def log_tail(self, x: Array, lower: bool) -> Array:
        return super().log_tail(x, lower) if lower else -((x / self.scale) ** self.shape)

    def quantile(self, p: Array, lower: bool) -> Array:
        return self.scale * (-(np.log1p(-p) if lower else np.log(p))) ** (1 / self.shape)

    def draw(self, stream: RandomStream, n: int) -> Array:
        return self.quantile(stream.uniform(n), False)


class Exponential(Weibull):
    def __init__(self, rate: Array) -> None:
        self.shape, self.scale, self.valid = np.ones(()), 1 / rate, rate > 0

    def density(self, x: Array) -> Array:
        return np.exp(-x / self.scale) / self.scale

    def draw(self, stream: RandomStream, n: int) -> Array:
        return self.scale * stream.exponential(n)

    def one_draw(self, stream: RandomStream) -> float:
        return float(self.scale) * stream.one_exponential()


class Gamma(Distribution):
    def __init__(self, shape: Array, rate: Array | None = None, scale: Array | None = None) -> None:
        if rate is not None and scale is not None:
            if not (np.abs(rate * scale - 1) < 1e-15).all():
                raise RError("specify 'rate' or 'scale' but not both")
            warn("specify 'rate' or 'scale' but not both")
        if scale is None:
            scale = np.ones(()) if rate is None else 1 / rate
        self.shape, self.scale, self.valid = shape, scale, (shape >= 0) & (scale > 0)

    def log_density(self, x: Array) -> Array:
        shape, z = self.shape, x / self.scale
        steep = np.where(x == 0, np.inf, log_poisson(shape, z) + np.log(shape / x))
        return np.where(shape < 1, steep, log_poisson(shape - 1, z) - np.log(self.scale))

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.gammainc if lower else special.gammaincc)(self.shape, x / self.scale)

    def quantile(self, p: Array, lower: bool) -> Array:
        inverse = special.gammaincinv if lower else special.gammainccinv
        return np.where(self.shape == 0, 0, self.scale * inverse(self.shape, p))

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE:
            return self.scale * one_by_one(rejection_draws.gamma, stream, n, self.shape)
        return stream.generator().gamma(self.shape, self.scale, n)


class Beta(Distribution):
    def __init__(self, shape1: Array, shape2: Array) -> None:
        self.a, self.b, self.valid = shape1, shape2, (shape1 > 0) & (shape2 > 0)

    def support(self) -> tuple[float, float]:
        return 0, 1

    def log_density(self, x: Array) -> Array:
        a, b = self.a, self.b
        plain = special.xlogy(a - 1, x) + special.xlog1py(b - 1, -x) - special.betaln(a, b)
        peaked = np.log(a + b - 1) + log_binomial(a - 1, a + b - 2, x, 1 - x)
        return np.asarray(np.where((a > 2) & (b > 2), peaked, plain))

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.betainc if lower else special.betaincc)(self.a, self.b, x)

    def quantile(self, p: Array, lower: bool) -> Array:
        return (special.betaincinv if lower else special.betainccinv)(self.a, self.b, p)

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE and np.isfinite(self.a * self.b).all():
            return one_by_one(rejection_draws.beta, stream, n, self.a, self.b)
        return stream.generator().beta(self.a, self.b, n)


class Student(Distribution):
    def __init__(self, df: Array) -> None:
        self.df, self.valid = np.minimum(df, 1e20), df > 0

    def support(self) -> tuple[float, float]:
        return -np.inf, np.inf

    def log_density(self, x: Array) -> Array:
        df = self.df
        height = np.log(special.poch(df / 2, 0.5) / np.sqrt(df * np.pi))
        return np.asarray(height - (df + 1) / 2 * np.log1p(x * x / df))

    def tail(self, x: Array, lower: bool) -> Array:
        return special.stdtr(self.df, x if lower else -x)

    def quantile(self, p: Array, lower: bool) -> Array:
        return np.where(p == 0.5, 0, special.stdtrit(self.df, p) * (1 if lower else -1))

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.student, stream, n, self.df)
        return stream.generator().standard_t(self.df, n)


class Fisher(Distribution):
    def __init__(self, df1: Array, df2: Array) -> None:
        self.m, self.n = np.minimum(df1, 1e12), np.minimum(df2, 1e12)
        self.valid = (df1 > 0) & (df2 > 0)

    def log_density(self, x: Array) -> Array:
        m, n = self.m / 2, self.n / 2
        power = special.xlogy(m - 1, x) - (m + n) * np.log1p(m * x / n)
        return m * np.log(m / n) + power - special.betaln(m, n)

    def tail(self, x: Array, lower: bool) -> Array:
        return (special.fdtr if lower else special.fdtrc)(self.m, self.n, x)

    def quantile(self, p: Array, lower: bool) -> Array:
        share = Beta(self.m / 2, self.n / 2).quantile(p, lower)
        rest = Beta(self.n / 2, self.m / 2).quantile(p, not lower)
        return share / rest * self.n / self.m

    def draw(self, stream: RandomStream, n: int) -> Array:
        if n <= MOST_ONE_BY_ONE:
            return one_by_one(rejection_draws.fisher, stream, n, self.m, self.n)
        return stream.generator().f(self.m, self.n, n)


class Noncentral(Distribution):
    """The t, chi-squared or F with an `ncp`, which is rare enough to wait for `scipy.stats`."""

    def __init__(self, name: str, central: Distribution, *parameters: Array) -> None:
        from scipy import stats

        if (np.abs(parameters[-1]) > _LARGEST_NCP).any():
            raise Unsupported(f"rlike takes an 'ncp' of at most {_LARGEST_NCP}")
        self.frozen, self.central = getattr(stats, name)(*parameters), central
        self.valid = central.valid & ~np.isnan(self.frozen.support()[0])

    def support(self) -> tuple[Array | float, Array | float]:
        return self.central.support()

    def log_density(self, x: Array) -> Array:
        return np.asarray(np.log(self.frozen.pdf(x)))

    def tail(self, x: Array, lower: bool) -> Array:
        return np.asarray(self.frozen.cdf(x) if lower else self.frozen.sf(x))

    def quantile(self, p: Array, lower: bool) -> Array:
        return np.asarray(self.frozen.ppf(p) if lower else self.frozen.isf(p))

    def draw(self, stream: RandomStream, n: int) -> Array:
        return np.asarray(self.frozen.rvs(n, random_state=stream.generator()))


def student(df: Array, ncp: Array | None = None) -> Distribution:
    return Student(df) if ncp is None else Noncentral("nct", Student(df), df, ncp)


def fisher(df1: Array, df2: Array, ncp: Array | None = None) -> Distribution:
    central = Fisher(df1, df2)
    return central if ncp is None else Noncentral("ncf", central, df1, df2, ncp)


def chi_squared(df: Array, ncp: Array) -> Distribution:
    central = Gamma(df / 2, scale=np.full((), 2.0))
    return Noncentral("ncx2", central, df, ncp) if ncp.any() else central
