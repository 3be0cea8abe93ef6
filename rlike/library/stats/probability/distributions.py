"""The d, p, q and r functions of every distribution, declared from one table."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rlike.library.stats.probability import continuous, discrete
from rlike.library.stats.probability.continuous import Distribution
from rlike.library.stats.probability.random_stream import RandomStream, session_stream
from rlike.library.stats.probability.rejection_draws import MOST_ONE_BY_ONE, binomial
from rlike.library.stats.samples import is_numeric, numbers_of
from rlike.runtime import Context, builtin
from rlike.runtime.arguments import missing_argument
from rlike.runtime.builtins import Shortcut
from rlike.values import Array, Double, Integer, RError, Value, as_double, warn
from rlike.values.environment import Raw
from rlike.values.replacement import recycle
from rlike.values.vectors import MAX_INTEGER

F = TypeVar("F", bound=Callable[..., object])

_NOT_NUMBERS = "Non-numeric argument to mathematical function"
_TAIL_ARGUMENTS = "lower.tail = TRUE, log.p = FALSE"


class Family(NamedTuple):
    title: str
    make: Callable[..., Distribution]
    parameters: str
    """As R's signature spells them."""
    optional: tuple[str, ...] = ()
    """Those that `make` does without when the caller leaves them out."""
    one_draw: Callable[[RandomStream], float] | None = None
    """A draw with the default parameters, for the likes of `runif(1)` in a loop."""

    @property
    def names(self) -> list[str]:
        return [parameter.split(" ")[0] for parameter in self.parameters.split(", ")]


_LOCATION_SCALE = "location = 0, scale = 1"
# fmt: off
FAMILIES = {
    "norm": Family("normal", continuous.Normal, "mean = 0, sd = 1", (), RandomStream.one_normal),
    "unif": Family("uniform", continuous.Uniform, "min = 0, max = 1", (), RandomStream.one_uniform),
    "exp": Family("exponential", continuous.Exponential, "rate = 1", (),
                  RandomStream.one_exponential),
    "t": Family("Student's t", continuous.student, "df, ncp", ("ncp",)),
    "chisq": Family("chi-squared", continuous.chi_squared, "df, ncp = 0"),
    "f": Family("F", continuous.fisher, "df1, df2, ncp", ("ncp",)),
    "gamma": Family("gamma", continuous.Gamma, "shape, rate = 1, scale = 1/rate",
                    ("rate", "scale")),
    "beta": Family("beta", continuous.Beta, "shape1, shape2"),
    "logis": Family("logistic", continuous.Logistic, _LOCATION_SCALE),
    "cauchy": Family("Cauchy", continuous.Cauchy, _LOCATION_SCALE),
    "lnorm": Family("log-normal", continuous.LogNormal, "meanlog = 0, sdlog = 1"),
    "weibull": Family("Weibull", continuous.Weibull, "shape, scale = 1"),
    "binom": Family("binomial", discrete.Binomial, "size, prob"),
    "pois": Family("Poisson", discrete.Poisson, "lambda"),
    "geom": Family("geometric", discrete.Geometric, "prob"),
    "nbinom": Family("negative binomial", discrete.NegativeBinomial, "size, prob, mu",
                     ("prob", "mu")),
    "hyper": Family("hypergeometric", discrete.Hypergeometric, "m, n, k"),
}
# fmt: on


def density(law: Distribution, x: Array, log: bool) -> Array:
    low, high = law.support()
    impossible = (x < low) | (x > high) | np.isinf(x)
    if law.discrete:
        fractional = np.abs(x - np.rint(x)) > 1e-7 * np.maximum(np.abs(x), 1)
        for number in np.extract(fractional, x)[:50]:
            warn(f"non-integer x = {number:f}")
        x, impossible = np.rint(x), impossible | fractional
    if log:
        return np.where(impossible, -np.inf, law.log_density(x))
    return np.where(impossible, 0, law.density(x))


def probability(law: Distribution, x: Array, lower: bool, log: bool) -> Array:
    low, high = law.support()
    if law.discrete:
        x = np.floor(x + 1e-7)
    below, above = (x < low) | (x == -np.inf), x >= high
    none, every = (-np.inf, 0) if log else (0, 1)
    inner = law.log_tail(x, lower) if log else law.tail(x, lower)
    return np.where(
        below, none if lower else every, np.where(above, every if lower else none, inner)
    )


def quantile(law: Distribution, p: Array, lower: bool, log: bool) -> Array:
    low, high = law.support()
    none, every = (-np.inf, 0) if log else (0, 1)
    inside = (p > none) & (p < every)
    usable = np.where(inside, p, -1 if log else 0.5)
    inner = law.log_quantile(usable, lower) if log else law.quantile(usable, lower)
    ends = np.where(p == none, low if lower else high, high if lower else low)
    return np.where(inside, inner, np.where((p == none) | (p == every), ends, np.nan))


def elementwise(x: Value, parameters: dict[str, Value], compute: Callable[..., Array]) -> Value:
    """Recycle the arguments, and treat NA, NaN and attributes as R's mathematical functions do."""
    values = [x, *parameters.values()]
    arrays = [numbers_of(value, _NOT_NUMBERS) for value in values]
    length = max(map(len, arrays)) if all(map(len, arrays)) else 0
    if length == 0:
        return Double([], x.attrs if len(x) == 0 else {})
    first, *rest = arrays = [_fitted(array, length) for array in arrays]
    result = np.array(compute(first, **dict(zip(parameters, rest, strict=True))), float, ndmin=1)
    result = recycle(result, length)
    undefined = np.isnan(result)
    for array in arrays:
        if np.count_nonzero(missing := np.isnan(array)):
            result, undefined = np.where(missing, array, result), undefined & ~missing
    if undefined.any():
        warn("NaNs produced")
    return Double(result, next(value for value in values if len(value) == length).attrs)


def _fitted(array: Array, length: int) -> Array:
    """One number stays a numpy scalar, which broadcasts and is quick."""
    return array[0] if len(array) == 1 else recycle(array, length)


def _draws(family: Family, n: Value, parameters: dict[str, Value]) -> Value:
    if not all(map(is_numeric, parameters.values())):
        raise RError("invalid arguments")
    count = draw_count(n)
    arrays = {
        name: _fitted(as_double(value).data if len(value) else np.full(1, np.nan), count)
        for name, value in parameters.items()
    }
    law, stream = family.make(**arrays), session_stream()
    usable = law.valid
    for array in arrays.values():
        usable = usable & (array == array)
    if usable.all() if usable.ndim else usable:
        drawn = law.draw(stream, count)
        whole = law.discrete and (drawn[0] if count == 1 else drawn.max(initial=0)) <= MAX_INTEGER
        return Integer(drawn) if whole else Double(drawn)
    drawn = np.full(count, np.nan)
    if usable.any():
        kept = {name: array[usable] if array.ndim else array for name, array in arrays.items()}
        drawn[usable] = family.make(**kept).draw(stream, int(usable.sum()))
    if count:
        warn("NAs produced")
    return Integer.masked(drawn, np.isnan(drawn)) if law.discrete else Double(drawn)


def draw_count(n: Value) -> int:
    """How many draws are wanted: the number itself, or the length of a longer vector."""
    count = len(n) if len(n) != 1 else as_double(n).data.item()
    if n.type_name == "NULL" or not 0 <= count < 2**52:
        raise RError("invalid arguments", hint="The first argument is how many numbers to draw.")
    return int(count)


def _shortcut(one_draw: Callable[[RandomStream], float]) -> Shortcut:
    def shortcut(n: Raw) -> float | None:
        return one_draw(session_stream()) if n == 1 else None

    return shortcut


def _declare(suffix: str, family: Family) -> None:
    names, title = family.names, family.title

    def parameters(context: Context) -> dict[str, Value]:
        found = {}
        for name in names:
            value = context.given(name)
            if value is None and name not in family.optional:
                signature = context.function.signature
                value = signature.defaults[signature.names.index(name)]
                if not isinstance(value, Double):
                    raise missing_argument(name)
            if value is not None:
                found["lambda_" if name == "lambda" else name] = value
        return found

    def apply(formula: Callable[..., Array], x: Value, context: Context, *flags: bool) -> Value:
        def compute(x: Array, **arrays: Array) -> Array:
            law = family.make(**arrays)
            return np.where(law.valid, formula(law, x, *flags), np.nan)

        return elementwise(x, parameters(context), compute)

    def declare(usage: str, doc: str) -> Callable[[F], F]:
        usage = usage.format(family.parameters, _TAIL_ARGUMENTS)
        return builtin(usage, ignore=names, doc=doc.format(title))

    @declare(f"d{suffix}(x, {{}}, log = FALSE)", "The {} density, or probability of exactly x.")
    def d(x: Value, log: bool, context: Context) -> Value:
        return apply(density, x, context, log)

    @declare(f"p{suffix}(q, {{}}, {{}})", "The {} probability of q or less.")
    def p(q: Value, lower_tail: bool, log_p: bool, context: Context) -> Value:
        return apply(probability, q, context, lower_tail, log_p)

    @declare(f"q{suffix}(p, {{}}, {{}})", "The {} value with probability p at or below it.")
    def q(p: Value, lower_tail: bool, log_p: bool, context: Context) -> Value:
        return apply(quantile, p, context, lower_tail, log_p)

    count = "nn" if "n" in names else "n"
    shortcut = family.one_draw and _shortcut(family.one_draw)

    @builtin(
        f"r{suffix}({count}, {family.parameters})",
        ignore=[count, *names],
        doc=f"Random numbers from the {title} distribution.",
        shortcut=shortcut,
    )
    def r(context: Context) -> Value:
        n = context.given(count)
        if n is None:
            raise missing_argument(count)
        return _draws(family, n, parameters(context))


for _suffix, _family in FAMILIES.items():
    _declare(_suffix, _family)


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
    if n < 0 or size < 0:
        raise RError(
            f"invalid {'first' if n < 0 else 'second'} argument '{'n' if n < 0 else 'size'}'"
        )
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
