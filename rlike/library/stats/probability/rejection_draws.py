"""Single draws by the published rejection methods that R's manual names.

Each takes as many uniforms as it happens to need, so these cannot be vectorised. They serve
samples of the size that textbooks print, and larger ones come from numpy's generators. The papers'
squeeze steps only save time, and are left out wherever they take no draw.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from rlike.library.stats.probability.random_stream import RandomStream
from rlike.values import Array

MOST_ONE_BY_ONE = 10_000
LARGE_BINOMIAL_MEAN = 30
LARGE_POISSON_MEAN = 10


def one_by_one(draw: Callable[..., float], stream: RandomStream, n: int, *shape: Array) -> Array:
    columns = [x.tolist() if x.ndim else [float(x)] * n for x in shape]
    return np.array([draw(stream, *case) for case in zip(*columns, strict=True)], float)


def binomial(stream: RandomStream, size: float, prob: float) -> float:
    p = min(prob, 1 - prob)
    rarer = 0
    if size * p >= LARGE_BINOMIAL_MEAN:
        rarer = _binomial_hat(size, p)(stream)
    elif size * p > 0:
        u, mass, odds = stream.one_uniform(), (1 - p) ** size, p / (1 - p)
        while u >= mass > 0:
            rarer += 1
            u, mass = u - mass, mass * (odds * (size + 1) / rarer - odds)
    return size - rarer if prob > 0.5 else rarer


@lru_cache(maxsize=1)
def _binomial_hat(n: float, p: float) -> Callable[[RandomStream], int]:
    """Kachitvichyanukul and Schmeiser's (1988) BTPE: a triangle, two parallelograms, two tails."""
    peak, q = n * p + p, 1 - p
    radius, centre = int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5, int(peak) + 0.5
    left, right, lift = centre - radius, centre + radius, 0.134 + 20.5 / (15.3 + int(peak))
    slopes = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = (a * (1 + a / 2) for a in slopes)
    body = radius * (1 + 2 * lift)
    with_left = body + lift / left_rate

    def log_mass(k: int) -> float:
        return k * math.log(p / q) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    def draw(stream: RandomStream) -> int:
        while True:
            u, v = stream.one_uniform() * (with_left + lift / right_rate), stream.one_uniform()
            if u <= radius:
                return int(centre - radius * v + u)
            if u <= body:
                x = left + (u - radius) / lift
                v = v * lift + 1 - abs(centre - x) / radius
            elif u <= with_left:
                x, v = left + math.log(v) / left_rate, v * (u - body) * left_rate
            else:
                x, v = right - math.log(v) / right_rate, v * (u - with_left) * right_rate
            k = int(x)
            if 0 <= k <= n and 0 < v <= math.exp(log_mass(k) - log_mass(int(peak))):
                return k

    return draw


def poisson(stream: RandomStream, mean: float) -> float:
    if mean >= LARGE_POISSON_MEAN:
        return _large_poisson(stream, mean)
    count = 0
    if mean > 0:
        u, mass = stream.one_uniform(), math.exp(-mean)
        while u > mass > 0:
            count += 1
            u, mass = u - mass, mass * mean / count
    return count


def _large_poisson(stream: RandomStream, mean: float) -> int:
    """Ahrens and Dieter's (1982) PD: a rounded normal, corrected under a double exponential."""
    sd = math.sqrt(mean)
    k = math.floor(mean + sd * stream.one_normal())
    if k >= math.floor(mean - 1.1484):
        return k
    if k >= 0:
        u = stream.one_uniform()
        true, normal = _poisson_masses(k, mean)
        if 6 * mean * mean * u >= (mean - k) ** 3 or normal * (1 - u) <= true:
            return k
    while True:
        e, u = stream.one_exponential(), 2 * stream.one_uniform() - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            k = math.floor(mean + sd * t)
            true, normal = _poisson_masses(k, mean)
            if 0.1069 / mean * abs(u) <= (true - normal) * math.exp(e):
                return k


def _poisson_masses(k: int, mean: float) -> tuple[float, float]:
    """The probability of `k`, and that of a normal of the same mean and variance rounding to it."""
    b1, square = 1 / (24 * mean), (k + 0.5 - mean) ** 2 / mean
    b2 = 0.3 * b1 * b1
    hermite = (
        1
        + b1 * (square - 1)
        + b2 * ((square - 6) * square + 3)
        + b1 * b2 / 7 * (((square - 15) * square + 45) * square - 15)
    )
    normal = hermite * math.exp(-square / 2) / math.sqrt(2 * math.pi * mean)
    return math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)), normal


def gamma(stream: RandomStream, shape: float) -> float:
    if shape in (0, math.inf):
        return shape
    if shape > 1e40:  # the spread is too small for a double to show
        return shape
    return _large_gamma(stream, shape) if shape >= 1 else _small_gamma(stream, shape)


def _small_gamma(stream: RandomStream, shape: float) -> float:
    """Ahrens and Dieter's (1974) GS."""
    area = 1 + shape / math.e
    while True:
        p = area * stream.one_uniform()
        x = p ** (1 / shape) if p < 1 else -math.log((area - p) / shape)
        if stream.one_exponential() >= (x if p < 1 else (1 - shape) * math.log(x)):
            return float(x)


def _large_gamma(stream: RandomStream, shape: float) -> float:
    """Ahrens and Dieter's (1982) GD: a squared normal, corrected under a double exponential."""
    s2 = shape - 0.5
    s, t = math.sqrt(s2), stream.one_normal()
    if t >= 0:
        return (s + t / 2) ** 2
    at_zero = math.log(2 * math.pi) / 2 - math.lgamma(shape) - s2 + s2 * math.log(s2)

    def log_ratio(t: float) -> float:
        return at_zero - s * t + t * t / 4 + 2 * s2 * math.log1p(t / (2 * s))

    u = stream.one_uniform()
    if (math.sqrt(32) - 12 * s) * u <= t**3 or t > -2 * s and math.log(1 - u) <= log_ratio(t):
        return (s + t / 2) ** 2
    centre, spread, height = 1.77, 0.75, 0.1515 / s
    if shape <= 3.686:
        centre, spread, height = 0.463 + s + 0.178 * s2, 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        centre, spread, height = 1.654 + 0.0076 * s2, 1.68 / s + 0.275, 0.062 / s + 0.024
    while True:
        e, u = stream.one_exponential(), 2 * stream.one_uniform() - 1
        t = centre + math.copysign(spread * e, u)
        if t < -0.7187449:
            continue
        if height * abs(u) <= math.expm1(log_ratio(t)) * math.exp(e - t * t / 2):
            return (s + t / 2) ** 2


def student(stream: RandomStream, df: float) -> float:
    return float(stream.one_normal() / np.sqrt(_mean_square(stream, df)))


def fisher(stream: RandomStream, df1: float, df2: float) -> float:
    return float(np.divide(_mean_square(stream, df1), _mean_square(stream, df2)))


def _mean_square(stream: RandomStream, df: float) -> float:
    return 2 * gamma(stream, df / 2) / df if df < 1e12 else 1.0


def beta(stream: RandomStream, a: float, b: float) -> float:
    """Cheng's (1978) BB and BC: rejection from a log-logistic."""
    least, total = min(a, b), a + b
    first, second = (least, max(a, b)) if least > 1 else (max(a, b), least)
    spread = math.sqrt((total - 2) / (2 * a * b - total)) if least > 1 else 1 / least
    while True:
        u, height = stream.one_uniform(), stream.one_uniform()
        v = spread * math.log(u / (1 - u))
        w = first * math.exp(min(v, 600))
        log_ratio = (first + 1 / spread) * min(v, 600) + total * math.log(total / (second + w))
        if log_ratio >= math.log(4 * u * u * height):
            straight = a == first if least > 1 else a != second
            return (w if straight else second) / (second + w)


def negative_binomial(stream: RandomStream, size: float, prob: float) -> float:
    return poisson(stream, gamma(stream, size) * (1 - prob) / prob) if prob < 1 else 0


def geometric(stream: RandomStream, prob: float) -> float:
    return poisson(stream, stream.one_exponential() * (1 - prob) / prob)
