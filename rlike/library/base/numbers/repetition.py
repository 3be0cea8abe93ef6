"""Repeating a vector, or each of its elements."""

from __future__ import annotations

import math

import numpy as np

from rlike.library.base.elements import without_foreign_class
from rlike.runtime import builtin
from rlike.values import Array, Double, RError, Value, Vector, warn
from rlike.values.environment import Raw
from rlike.values.extraction import take
from rlike.values.memory import require_memory
from rlike.values.recycling import recycle
from rlike.values.vectors import MAX_INTEGER, SCALAR_KINDS

_FEW = 100


def _repeatable(x: Value) -> Vector:
    if not isinstance(x, Vector):
        raise RError(f"attempt to replicate an object of type '{x.type_name}'")
    return x


def _optional_count(value: Double, name: str) -> int | None:
    if len(value) != 1:
        warn(f"first element used of '{name}' argument")
    if len(value) == 0 or math.isnan(value.data[0]):
        return None
    if not 0 <= value.data[0] <= MAX_INTEGER:
        raise RError(f"invalid '{name}' argument")
    return int(value.data[0])


def _repeated(data: Array, times: Array, each: int | None, length: int | None) -> Array:
    if each is not None and each != 1:
        require_memory(len(data) * each)
        data = np.repeat(data, each)
    if length is not None:
        return recycle(data, length) if len(data) else np.full(length, -1)
    if len(data) == len(times) == 1 and 0 <= times[0] <= MAX_INTEGER:
        require_memory(times[0])
        return data.repeat(int(times[0]))
    fits = len(times) in (1, len(data))
    if not fits or not (times >= 0).all() or times.sum() > MAX_INTEGER:
        hint = f"Give one count, or one for each of the {len(data)} elements."
        raise RError("invalid 'times' argument", hint=None if fits else hint)
    require_memory(times.sum() * (len(data) if len(times) == 1 else 1))
    return np.tile(data, int(times[0])) if len(times) == 1 else np.repeat(data, times.astype(int))


def _copies(x: Raw, times: Raw) -> Vector | None:
    """`rep(0, 5)`, as a loop calls it."""
    kind = SCALAR_KINDS.get(type(x))
    if kind and isinstance(times, int | float) and 0 <= times <= _FEW:
        return kind([x] * int(times))
    return None


@builtin("rep(x, times = 1, length.out = NA, each = 1, ...)", generic=True, pair_shortcut=_copies)
def rep(x: Value, times: Double, length_out: Double, each: Double) -> Value:
    """Repeat the whole vector (`times`), or each element (`each`)."""
    x = _repeatable(x)
    counts = times.data, _optional_count(each, "each"), _optional_count(length_out, "length.out")
    if x.attrs or len(x) == 0 or counts[1] == 0:
        return take(without_foreign_class(x), _repeated(np.arange(len(x)), *counts))
    return x.like(_repeated(x.data, *counts))


@builtin("rep.int(x, times)")
def rep_int(x: Value, times: Double) -> Value:
    """Repeat a vector, without its names."""
    return rep(x, times, Double.all_na(1), Double([1])).without("names")


@builtin("rep_len(x, length.out)")
def rep_len(x: Value, length_out: Double) -> Value:
    """Repeat or cut a vector to a length."""
    if len(length_out) != 1 or not length_out.data[0] >= 0:
        raise RError("invalid 'length.out' value")
    return rep(x, Double([1]), length_out, Double([1])).without("names")
