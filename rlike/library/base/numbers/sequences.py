"""Regular sequences."""

from __future__ import annotations

import math
import sys

import numpy as np

from rlike.library.base.elements import length_of
from rlike.runtime import builtin, call
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Double,
    Integer,
    Logical,
    RError,
    Value,
    Vector,
    as_double,
    is_factor,
    warn,
)
from rlike.values.environment import Raw
from rlike.values.memory import require_memory
from rlike.values.recycling import common_length, recycle
from rlike.values.vectors import MAX_INTEGER

_FUZZ = 1e-10
"""Lets seq(0, 0.3, by = 0.1) reach its end, although 0.3 / 0.1 is just under 3."""


def _counting(count: float) -> Array:
    """0, 1, 2 and so on."""
    if not count <= MAX_INTEGER:
        raise RError("result would be too long a vector")
    require_memory(count)
    return np.arange(int(count))


def _unit_steps(start: float, stop: float) -> Vector:
    steps = _counting(abs(stop - start) + 1 + _FUZZ)
    if start % 1 or max(abs(start), abs(stop)) > MAX_INTEGER:
        return Double(start + steps if start <= stop else start - steps)
    return Integer(int(start) + steps if start <= stop else int(start) - steps)


def _short_range(start: Raw, stop: Raw) -> Vector | None:
    if not isinstance(start, int | float) or not isinstance(stop, int | float):
        return None
    if not 1 <= abs(stop - start) < 1e6:
        return None
    is_usual = start % 1 == stop % 1 == 0 and -MAX_INTEGER <= start < stop <= MAX_INTEGER
    return Integer(np.arange(int(start), int(stop) + 1)) if is_usual else _unit_steps(start, stop)


@builtin("`:`(from, to)", pair_shortcut=_short_range)
def colon(from_: Value, to: Value) -> Value:
    """The numbers from one to the other, in steps of 1."""
    if is_factor(from_) and is_factor(to):
        return call("interaction", from_, to, sep=":", lex_order=True)
    if len(from_) == 0 or len(to) == 0:
        raise RError("argument of length 0")
    ends = []
    for end in (from_, to):
        if len(end) > 1:
            warn(f"numerical expression has {len(end)} elements: only the first used")
        ends.append(as_double(end).data.item(0) if isinstance(end, Atomic) else math.nan)
    if any(map(math.isnan, ends)):
        raise RError("NA/NaN argument")
    return _unit_steps(*ends)


def _short_count(count: Raw) -> Integer | None:
    if isinstance(count, int | float) and 0 <= count < 1e6:
        return Integer(np.arange(1, int(count) + 1))
    return None


@builtin("seq_len(length.out)", shortcut=_short_count)
def seq_len(length_out: Double) -> Integer:
    """1, 2, ..., n, which is empty when n is 0."""
    if len(length_out) != 1:
        warn("first element used of 'length.out' argument")
    if len(length_out) == 0:
        raise RError("argument of length 0")
    if not 0 <= length_out.data[0] < math.inf:
        raise RError("argument must be coercible to non-negative integer")
    return Integer(_counting(length_out.data[0]) + 1)


@builtin("seq_along(along.with)")
def seq_along(along_with: Value) -> Integer:
    """The positions of the elements: 1, 2, ..., length(x)."""
    return Integer(np.arange(1, length_of(along_with) + 1))


def _single(value: Value | None, name: str) -> float | None:
    if value is None:
        return None
    if len(value) != 1:
        raise RError(f"'{name}' must be of length 1")
    number: float = as_double(value).data.item()
    if name != "by" and not math.isfinite(number):
        raise RError(f"'{name}' must be a finite number")
    return number


def _requested_length(length_out: Value) -> int:
    numbers = as_double(length_out).data
    if len(numbers) == 0:
        raise RError("argument 'length.out' must be of length 1")
    if len(numbers) > 1:
        warn("first element used of 'length.out' argument")
    if not 0 <= numbers[0] < math.inf:
        raise RError("'length.out' must be a non-negative number")
    return math.ceil(float(numbers[0]))


def _stepping(start: float, stop: float, step: float) -> Array:
    if start == stop:
        return np.array([start])
    steps = (stop - start) / step if step else math.inf
    if not math.isfinite(steps):
        raise RError("invalid '(to - from)/by'")
    if steps < 0:
        hint = f"To go from {start:g} to {stop:g}, write by = {-step:g}."
        raise RError("wrong sign in 'by' argument", hint=hint)
    if steps > MAX_INTEGER:
        raise RError("'by' argument is much too small")
    if abs(stop - start) < 100 * sys.float_info.epsilon * max(abs(start), abs(stop)):
        return np.array([start])
    numbers = start + _counting(steps + _FUZZ + 1) * step
    return np.minimum(numbers, stop) if step > 0 else np.maximum(numbers, stop)


def _so_many(count: int, start: float | None, stop: float | None, step: float | None) -> Array:
    if start is not None and stop is not None:
        if step is not None:
            raise RError("too many arguments", hint="Give either by or length.out, and not both.")
        return np.linspace(start, stop, len(_counting(count)))
    offsets = _counting(count) * (1 if step is None else step)
    return (1 if start is None else start) + offsets if stop is None else stop - offsets[::-1]


_SEQ_FORMALS = "(from, to, by, length.out = NULL, along.with = NULL, ...)"


@builtin(f"seq{_SEQ_FORMALS}", generic=True)
@builtin(f"seq.int{_SEQ_FORMALS}")
def seq(
    from_: Value | None,
    to: Value | None,
    by: Value | None,
    length_out: Value | None,
    along_with: Value | None,
) -> Vector:
    """Evenly spaced numbers, given a step (`by`) or how many (`length.out`)."""
    count = length_of(along_with) if along_with else length_out and _requested_length(length_out)
    if count is None and to is None and by is None:
        if isinstance(from_, Integer | Double) and len(from_) == 1:
            return _unit_steps(1, _single(from_, "from") or 0)
        return seq_along(from_ or NULL)
    start, stop, step = _single(from_, "from"), _single(to, "to"), _single(by, "by")
    if count is None:
        start, stop = 1 if start is None else start, 1 if stop is None else stop
        if step is None:
            return _unit_steps(start, stop)
        whole = isinstance(by, Integer) and (from_ is None or isinstance(from_, Integer | Logical))
        return (Integer if whole else Double)(_stepping(start, stop, step))
    numbers = _so_many(count, start, stop, step)
    given = [value for value in (from_, to, by) if value]
    whole = all(isinstance(value, Integer) for value in given) and (by is not None or not given)
    return Integer(numbers) if whole or count == 0 else Double(numbers)


@builtin("sequence(nvec, from = 1L, by = 1L, ...)", generic=True)
def sequence(nvec: Integer, from_: Integer, by: Integer) -> Integer:
    """Several sequences joined: sequence(c(2, 3)) is 1 2 1 2 3."""
    if (nvec.data < 0).any():
        raise RError("'nvec' must be a vector of non-negative integers")
    count = common_length(nvec, from_, by)
    lengths, starts, steps = (recycle(x.data, count) for x in (nvec, from_, by))
    within = _counting(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return Integer(np.repeat(starts, lengths) + within * np.repeat(steps, lengths))
