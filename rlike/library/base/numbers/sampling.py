"""Seeds and random samples."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.stats.probability.random_stream import SEED_VARIABLE, session_stream
from rlike.library.stats.probability.weighted_sampling import weighted_sample
from rlike.library.stats.samples import numbers_of
from rlike.runtime import Invisible, builtin, call, constant
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    Numeric,
    RError,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_integer,
    is_factor,
    is_frame,
    warn,
)
from rlike.values.environment import Raw
from rlike.values.memory import require_memory
from rlike.values.vectors import MAX_INTEGER


@builtin("set.seed(seed, kind = NULL, normal.kind = NULL, sample.kind = NULL)")
def set_seed(
    seed: Value, kind: str | None, normal_kind: str | None, sample_kind: str | None
) -> None:
    """Fix the random numbers that follow, so that a script gives the same results each time."""
    _choose_kinds(kind, normal_kind, sample_kind)
    number = None if seed is NULL else as_integer(seed).tolist()[:1]
    if number in ([], [None]):
        raise RError("supplied seed is not a valid integer", hint="Use a whole number: set.seed(1)")
    session_stream().seed(number[0] if number else None)


@constant(SEED_VARIABLE, shared=False)
def random_seed() -> Integer:
    """The state of the random numbers. Keep a copy, and assign it back to repeat the draws."""
    return session_stream().save()


@builtin("RNGkind(kind = NULL, normal.kind = NULL, sample.kind = NULL)")
def rng_kind(
    kind: str | None, normal_kind: str | None, sample_kind: str | None
) -> Value | Invisible:
    """Show the random number generators in use, or choose the sampler of R before 3.6.0."""
    stream = session_stream()
    sampler = "Rounding" if stream.rounding else "Rejection"
    before = Character(["Mersenne-Twister", "Inversion", sampler])
    _choose_kinds(kind, normal_kind, sample_kind)
    if kind is not None:  # naming a generator starts it afresh, from a seed that the old one draws
        stream.seed(int(stream.one_uniform() * (2**32 - 1)))
    return Invisible(before) if kind or normal_kind or sample_kind else before


@builtin("RNGversion(vstr)")
def rng_version(vstr: str) -> Value | Invisible:
    """Draw random numbers as an earlier version of R did, as in RNGversion("3.5.0")."""
    parts = vstr.split(".")
    if len(parts) < 2 or not all(part.isdecimal() for part in parts):
        raise RError("malformed version string")
    version = tuple(map(int, parts))
    if version < (1, 7):
        raise Unsupported("rlike does not have the generators of R before 1.7.0")
    return rng_kind("Mersenne-Twister", None, "Rounding" if version < (3, 6) else "Rejection")


def _choose_kinds(kind: str | None, normal_kind: str | None, sample_kind: str | None) -> None:
    for given, only in (kind, "Mersenne-Twister"), (normal_kind, "Inversion"):
        if given is not None and not (only.startswith(given) or given == "default"):
            raise Unsupported(f"rlike has only the generator '{only}', not '{given}'")
    if sample_kind is None:
        return
    fits = [name for name in ("Rounding", "Rejection", "default") if name.startswith(sample_kind)]
    if len(fits) != 1:
        raise RError(
            f"'{sample_kind}' is not a valid choice", hint='Use "Rounding" or "Rejection".'
        )
    session_stream().rounding = fits == ["Rounding"]
    if fits == ["Rounding"]:
        warn("non-uniform 'Rounding' sampler used")


def _one_number(n: Raw, size: Raw) -> int | None:
    """`sample(6, 1)`, as a simulation's loop calls it."""
    if size == 1 and isinstance(n, int | float) and n is not True and 1 <= n <= MAX_INTEGER:
        return session_stream().one_index(int(n)) + 1
    return None


@builtin("sample(x, size, replace = FALSE, prob = NULL)", pair_shortcut=_one_number)
def sample(x: Vector, size: Vector | None, replace: Value, prob: Double | None) -> Value:
    """A random sample of the elements of x, or of 1 to x if it is one number."""
    if len(x) == 1 and isinstance(x, Integer | Double) and not is_factor(x):
        count = as_double(x).data.item()
        if 1 <= count < math.inf:
            return sample_int(count, size, replace, prob)
    try:
        positions = sample_int(len(x), size, replace, prob)
    except RError as error:
        if is_frame(x):
            error.hint = "sample() picks a data frame's columns. For rows: d[sample(nrow(d), 5), ]"
        raise
    return call("[", x, positions) if x.attrs else x.like(x.data[positions.data - 1])


@builtin("sample.int(n, size = n, replace = FALSE, prob = NULL, useHash = NULL)")
def sample_int(n: float, size: Vector | None, replace: Value, prob: Double | None) -> Vector:
    """A random sample of the whole numbers from 1 to n."""
    wanted = n if size is None else as_double(size).data.item(0) if len(size) == 1 else math.nan
    if not isinstance(replace, Numeric) or len(replace) != 1 or replace.data[0] == replace.na:
        raise RError("invalid 'replace' argument", hint="Name the argument, as in prob = c(...).")
    if not 0 <= wanted < math.inf:
        raise RError("invalid 'size' argument", hint="The size must be one number, 0 or more.")
    count, replacing = int(wanted), bool(replace.data[0])
    if not 0 <= n <= 4.5e15 or n == 0 and count > 0:
        raise RError("invalid first argument")
    if count > n and not replacing:
        raise RError(
            "cannot take a sample larger than the population when 'replace = FALSE'",
            hint=f"You asked for {count} out of {int(n)}. To allow repeats, add replace = TRUE.",
        )
    require_memory(count)
    stream = session_stream()
    if prob is None:
        positions = stream.sample(int(n), count, replacing)
    else:
        _check_weights(prob, int(n), 1 if replacing else count)
        positions = weighted_sample(stream, prob.data, count, replacing)
    return (Integer if n <= MAX_INTEGER else Double)(positions + 1)


def _check_weights(prob: Double, n: int, needed: int) -> None:
    if len(prob) != n:
        raise RError(
            "incorrect number of probabilities",
            hint=f"There are {n} things to choose from, and {len(prob)} probabilities.",
        )
    if not np.isfinite(prob.data).all():
        raise RError("NA in probability vector")
    if (prob.data < 0).any():
        raise RError("negative probability")
    if np.count_nonzero(prob.data) < max(needed, 1):
        raise RError("too few positive probabilities")


@builtin("jitter(x, factor = 1, amount = NULL)")
def jitter(x: Vector, factor: float, amount: float | None) -> Value:
    """Add a little noise to numbers, so that equal ones do not hide each other in a plot."""
    if len(x) == 0:
        return x
    data = numbers_of(x, "'x' must be numeric")
    finite = data[np.isfinite(data)] if np.isfinite(data).any() else np.zeros(1)
    span = np.ptp(finite) or abs(finite[0]) or 1
    if amount is None:
        distinct = np.unique(finite.round(3 - math.floor(math.log10(span))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or span) / 10
        amount = factor / 5 * abs(gap)
    elif amount == 0:
        amount = factor * span / 50
    noise = session_stream().uniform(len(x)) * 2 * amount - amount
    return Double(data + noise, x.attrs)
