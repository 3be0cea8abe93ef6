"""The commonest summaries, for all groups at once.

With 100,000 groups, calling `mean` on each takes seconds. Anything that is not recognised here,
or that would warn, returns None and is run group by group instead.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Builtin,
    Call,
    Character,
    Double,
    Environment,
    Function,
    Integer,
    Logical,
    Numeric,
    Symbol,
    Value,
    Vector,
    call,
    group_rows,
    ordering,
)
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted

MANY_GROUPS = 30
_LARGEST_INTEGER = 2**31 - 1
_ELEMENTWISE = frozenset("( + - * / ^ == != < > <= >= & | ! is.na abs round".split())

Reducer = Callable[[Array, Array, Array], Array]
"""Takes the values group after group, where each group starts, and the groups' sizes."""


def _sum(x: Array, starts: Array, _: Array) -> Array:
    return np.add.reduceat(x, starts, dtype=np.longdouble if x.dtype.kind == "f" else np.int64)


def _mean(x: Array, starts: Array, sizes: Array) -> Array:
    return np.asarray(_sum(x, starts, sizes).astype(np.longdouble) / sizes, float)


def _variance(x: Array, starts: Array, sizes: Array) -> Array:
    squares = (x - np.repeat(_mean(x, starts, sizes), sizes)) ** 2
    return np.where(sizes > 1, (_sum(squares, starts, sizes) / (sizes - 1)).astype(float), NA_REAL)


def _median(x: Array, starts: Array, sizes: Array) -> Array:
    ranked = x[ordering([Integer(np.repeat(starts, sizes)), Double(x)])]
    low, high = ranked[starts + (sizes - 1) // 2], ranked[starts + sizes // 2]
    return low if (sizes % 2).all() else np.asarray((low + high) / 2)


_REDUCERS: dict[str, Reducer] = {
    "sum": _sum,
    "mean": _mean,
    "var": _variance,
    "sd": lambda *groups: np.sqrt(_variance(*groups)),
    "median": _median,
    "min": lambda x, starts, _: np.minimum.reduceat(x, starts),
    "max": lambda x, starts, _: np.maximum.reduceat(x, starts),
}


def all_at_once(code: Quoted, mask: DataMask) -> Vector | None:
    """One value for each group."""
    if mask.grouping.count < MANY_GROUPS or not mask.grouping.sizes.all():
        return None
    found = _Aggregator(mask, code.env).per_group(code.expr)
    return found if found is not None and len(found) == mask.grouping.count else None


class _Aggregator:
    def __init__(self, mask: DataMask, env: Environment) -> None:
        self.mask = mask
        self.grouping = mask.grouping
        self.env = env

    def per_group(self, expr: Value) -> Vector | None:
        name = self._builtin_name(expr)
        if not isinstance(expr, Call) or name is None:
            return _literal(expr)
        if name == "n" and not expr.args:
            return Integer(self.grouping.sizes)
        if name in _ELEMENTWISE:
            return _applied(name, expr, self.per_group)
        flag = expr.argument("na.rm") or Logical([False])
        if expr.names not in ((None,), (None, "na.rm")) or not isinstance(flag, Logical):
            return None
        x = self.per_row(expr.args[0]) if name in (*_REDUCERS, "n_distinct") else None
        if x is None or len(x) != self.mask.frame.size:
            return None
        na_rm = bool(flag.is_true().all())
        if name == "n_distinct":
            return self._distinct(x, na_rm)
        return self._reduced(name, x, na_rm) if isinstance(x, Numeric) else None

    def per_row(self, expr: Value) -> Vector | None:
        if isinstance(expr, Symbol):
            x = None if expr.name in self.mask.summaries else self.mask.columns.get(expr.name)
            return x if isinstance(x, Numeric | Character) and not x.attrs else None
        name = self._builtin_name(expr)
        if isinstance(expr, Call) and name is not None and name in _ELEMENTWISE:
            return _applied(name, expr, self.per_row)
        return _literal(expr)

    def _builtin_name(self, expr: Value) -> str | None:
        """The function called, unless the user has defined their own of that name."""
        if not isinstance(expr, Call):
            return None
        function = self.env.lookup(expr.name) if expr.name else expr.function
        if isinstance(function, Builtin):
            return function.name
        return expr.name if expr.name == "n" and not isinstance(function, Function) else None

    def _distinct(self, x: Vector, na_rm: bool) -> Integer:
        codes = self.grouping.codes
        first = group_rows([Integer(codes), x]).first
        first = first[~x.is_na()[first]] if na_rm else first
        return Integer(np.bincount(codes[first], minlength=self.grouping.count))

    def _reduced(self, name: str, x: Vector, na_rm: bool) -> Vector | None:
        grouping, missing = self.grouping, x.is_na()
        is_complete = not missing.any()
        if isinstance(x, Double) and np.isinf(x.data).any():
            return None
        if isinstance(x, Double) and not (is_complete or na_rm) and x.is_nan().any():
            return None
        gaps = np.bincount(grouping.codes[missing], minlength=grouping.count)
        order, sizes = grouping.order, grouping.sizes
        data = x.data if is_complete else np.where(missing, 0, x.data)
        if na_rm and gaps.any():
            order, sizes = order[~missing[order]], sizes - gaps
        if not sizes.all() or name == "median" and (isinstance(x, Logical) or gaps.any() > na_rm):
            return None
        with np.errstate(all="ignore"):
            result = _REDUCERS[name](data.take(order), np.cumsum(sizes) - sizes, sizes)
        is_whole = result.dtype.kind == "i" and int(np.abs(result).max()) <= _LARGEST_INTEGER
        return (Integer if is_whole else Double).masked(result, (gaps > 0) & (not na_rm))


def _literal(expr: Value) -> Vector | None:
    return expr if isinstance(expr, Numeric | Character) and len(expr) == 1 else None


def _applied(name: str, expr: Call, operand: Callable[[Value], Vector | None]) -> Vector | None:
    operands = [operand(arg) for arg in expr.args]
    if any(expr.names) or None in operands:
        return None
    result = operands[0] if name == "(" else call(name, *operands)
    return result if isinstance(result, Vector) else None
