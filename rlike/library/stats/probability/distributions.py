"""The d, p, q and r functions of every distribution, declared from one table."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from rlike.library.stats.probability.continuous import Distribution
from rlike.library.stats.probability.families import FAMILIES, Family
from rlike.library.stats.probability.random_stream import session_stream
from rlike.library.stats.probability.shortcuts import Shortcuts
from rlike.library.stats.samples import is_numeric, numbers_of
from rlike.runtime import Context, builtin
from rlike.runtime.arguments import missing_argument
from rlike.values import Array, Double, Integer, RError, Value, as_double, warn
from rlike.values.environment import Raw
from rlike.values.memory import require_memory
from rlike.values.recycling import recycle

F = TypeVar("F", bound=Callable[..., object])

_NOT_NUMBERS = "Non-numeric argument to mathematical function"
_MANY = 1000
_TAIL_ARGUMENTS = "lower.tail = TRUE, log.p = FALSE"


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
    require_memory(count)
    arrays = {
        name: _fitted(as_double(value).data if len(value) else np.full(1, np.nan), count)
        for name, value in parameters.items()
    }
    law, stream = family.make(**arrays), session_stream()
    usable = law.valid
    for array in arrays.values():
        usable = usable & (array == array)
    if usable.all() if usable.ndim else usable:
        return law.sample(stream, count)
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


def _parameters(family: Family, context: Context) -> dict[str, Value]:
    found = {}
    for name in family.names:
        value = context.given(name)
        if value is None and name not in family.optional:
            if (default := family.defaults[name]) is None:
                raise missing_argument(name)
            value = Double([default])
        if value is not None:
            found["lambda_" if name == "lambda" else name] = value
    return found


def _apply(
    formula: Callable[..., Array], family: Family, x: Value, context: Context, *flags: bool
) -> Value:
    def compute(x: Array, **arrays: Array) -> Array:
        law = family.make(**arrays)
        if law.discrete and law.valid.ndim == 0 and x.size > _MANY and formula is not quantile:
            counts, places = np.unique(x, return_inverse=True)  # few, and each is dear
            return np.where(law.valid, formula(law, counts, *flags), np.nan)[places]
        return np.where(law.valid, formula(law, x, *flags), np.nan)

    return elementwise(x, _parameters(family, context), compute)


def _declare(suffix: str, family: Family) -> None:
    title, parameters, quick = family.title, family.parameters, Shortcuts(family)
    count = "nn" if "n" in family.names else "n"

    def declare(usage: str, doc: str, shortcut: Callable[..., Raw | None]) -> Callable[[F], F]:
        return builtin(usage, ignore=[count, *family.names], doc=doc, variadic_shortcut=shortcut)

    @declare(
        f"d{suffix}(x, {parameters}, log = FALSE)",
        f"The {title} density, or probability of exactly x.",
        quick.density,
    )
    def d(x: Value, log: bool, context: Context) -> Value:
        return _apply(density, family, x, context, log)

    @declare(
        f"p{suffix}(q, {parameters}, {_TAIL_ARGUMENTS})",
        f"The {title} probability of q or less.",
        quick.probability,
    )
    def p(q: Value, lower_tail: bool, log_p: bool, context: Context) -> Value:
        return _apply(probability, family, q, context, lower_tail, log_p)

    @declare(
        f"q{suffix}(p, {parameters}, {_TAIL_ARGUMENTS})",
        f"The {title} value with probability p at or below it.",
        quick.quantile,
    )
    def q(p: Value, lower_tail: bool, log_p: bool, context: Context) -> Value:
        return _apply(quantile, family, p, context, lower_tail, log_p)

    @declare(
        f"r{suffix}({count}, {parameters})",
        f"Random numbers from the {title} distribution.",
        quick.draws,
    )
    def r(context: Context) -> Value:
        n = context.given(count)
        if n is None:
            raise missing_argument(count)
        return _draws(family, n, _parameters(family, context))


for _suffix, _family in FAMILIES.items():
    _declare(_suffix, _family)
