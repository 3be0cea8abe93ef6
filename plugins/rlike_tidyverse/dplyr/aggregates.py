"""The commonest summaries, for all groups at once.

With 100,000 groups, calling `mean` on each takes seconds. So `mean(x)`, `n()` and arithmetic on
them, as in `x - mean(x)`, are worked out on whole columns. Anything that is not recognised
here, or that would warn, returns None and is run group by group instead.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Atomic,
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
    evaluate,
    group_rows,
    is_call_to,
    is_factor,
    ordering,
    rewrite,
)
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.masking import DataMask
from rlike_tidyverse.quoting import Quoted, variables_in
from rlike_tidyverse.vectors import concatenate, recycled, take

_MANY_GROUPS = 30
_LARGEST_INTEGER = 2**31 - 1
_OF_NOTHING = {"sum": 0, "mean": np.nan, "var": NA_REAL, "sd": NA_REAL}
"""For a group that `na.rm` leaves empty."""
_ELEMENTWISE = frozenset("( + - * / ^ == != < > <= >= & | ! is.na abs round exp %in%".split())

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
    "all": lambda x, starts, _: np.logical_and.reduceat(x, starts),
    "any": lambda x, starts, _: np.logical_or.reduceat(x, starts),
    "max": lambda x, starts, _: np.maximum.reduceat(x, starts),
}


def for_all_groups(code: Quoted, mask: DataMask) -> Vector | None:
    """One value for each group."""
    found = _Aggregator(mask, code.env).per_group(code.expr) if _is_worthwhile(mask) else None
    return found and recycled(found, mask.grouping.count, "...")


def for_all_rows(code: Quoted, mask: DataMask) -> Vector | None:
    """One value for each row."""
    found = _Aggregator(mask, code.env).per_row(code.expr) if _is_worthwhile(mask) else None
    return found and recycled(found, mask.frame.size, "...")


def _is_worthwhile(mask: DataMask) -> bool:
    return mask.grouping.count >= _MANY_GROUPS and bool(mask.grouping.sizes.all())


def _is_plain(x: Vector) -> bool:
    """Times are not, since the unit of their difference depends on the group."""
    if x.keeping("names", "dim") or not isinstance(x, Numeric | Character):
        return False
    return not x.attrs or is_factor(x) or x.classes == ["Date"]


class _Aggregator:
    def __init__(self, mask: DataMask, env: Environment) -> None:
        self.mask = mask
        self.grouping = mask.grouping
        self.env = env

    def per_group(self, expr: Value) -> Vector | None:
        if not isinstance(expr, Call):
            return self._constant(expr)
        if inlined := self._inlined(expr):
            return _Aggregator(self.mask, inlined.env).per_group(inlined.expr)
        name = self._builtin_name(expr)
        if name == "n" and not expr.args:
            return Integer(self.grouping.sizes)
        if name in _ELEMENTWISE:
            return self._applied(name, expr, self.per_group)
        return self._summary(name, expr) if name in (*_REDUCERS, "n_distinct", "length") else None

    def per_row(self, expr: Value) -> Vector | None:
        if isinstance(expr, Symbol) and self._is_column(expr):
            x = self.mask.columns[expr.name]
            return x if _is_plain(x) else None
        if isinstance(expr, Call):
            if inlined := self._inlined(expr):
                return _Aggregator(self.mask, inlined.env).per_row(inlined.expr)
            name = self._builtin_name(expr)
            if (
                name in _ELEMENTWISE
                or name == "ifelse"
                and expr.args
                and self._varies(expr.args[0])
            ):
                return self._applied(name, expr, self.per_row)
        shared = self.per_group(expr)
        return shared if shared is None or len(shared) == 1 else take(shared, self.grouping.codes)

    def _is_column(self, symbol: Symbol) -> bool:
        return symbol.name in self.mask.columns and symbol.name not in self.mask.summaries

    def _varies(self, expr: Value) -> bool:
        """Whether it has a value for each row of a group, and not one for the whole group."""
        if isinstance(expr, Call):
            name = self._builtin_name(expr)
            operands = expr.args[:1] if name == "%in%" else expr.args
            return name in _ELEMENTWISE and any(map(self._varies, operands))
        return isinstance(expr, Symbol) and self._is_column(expr)

    def _applied(
        self, name: str, expr: Call, operand: Callable[[Value], Vector | None]
    ) -> Vector | None:
        operands = [
            self._constants(arg) if name == "%in%" and place else operand(arg)
            for place, arg in enumerate(expr.args)
        ]
        if any(expr.names) or None in operands:
            return None
        result = operands[0] if name == "(" else call(name, *operands)
        return result if isinstance(result, Vector) else None

    def _constant(self, expr: Value) -> Vector | None:
        x = self._constants(expr)
        return x if isinstance(x, Numeric | Character) and len(x) == 1 and not x.attrs else None

    def _constants(self, expr: Value) -> Vector | None:
        """The value of code that is the same for every group."""
        x: Value | None = expr
        if isinstance(expr, Symbol):
            x = None if expr.name in self.mask.columns else self.env.lookup(expr.name)
        elif isinstance(expr, Call) and (name := self._builtin_name(expr)) in ("c", ":"):
            x = self._applied(name, expr, self._constants)
        return x if isinstance(x, Atomic) else None

    def _inlined(self, expr: Call) -> Quoted | None:
        """The body of `~ mean(.x)` or `function(x) mean(x)`, as `across` calls it on a column."""
        function = expr.function
        if not isinstance(function, Function) or expr.names != (None,):
            return None
        if function.body is None or function.env is None or not function.formals.names:
            return None
        formals = function.formals.names
        aliases = {formals[0], *({"."} & set(formals))}
        if (variables_in(function.body) - aliases) & {*formals, *self.mask.columns}:
            return None  # it may mean a variable of its own, which the column would hide
        body = rewrite(
            function.body,
            lambda node: (
                expr.args[0] if isinstance(node, Symbol) and node.name in aliases else None
            ),
        )
        return Quoted(body, function.env)

    def _builtin_name(self, expr: Call) -> str:
        """The function called, unless the user has defined their own of that name."""
        function = expr.function
        if is_call_to(function, "::"):
            function = evaluate(function, self.env)
        elif name := expr.name:
            visible = (env.get(name) for env in self.env.chain())
            function = next((x for x in visible if isinstance(x, Function)), NULL)
        return function.name if isinstance(function, Builtin) else ""

    def _summary(self, name: str, expr: Call) -> Vector | None:
        flag = expr.argument("na.rm") or Logical([False])
        if not set(expr.names) <= {None, "na.rm"} or not isinstance(flag, Logical):
            return None
        args = [arg for arg, label in zip(expr.args, expr.names, strict=True) if label is None]
        if name == "length" and len(args) == 1 and (inner := self._argument_of("unique", args[0])):
            name, args = "n_distinct", [inner]
        if len(args) != 1 and name not in ("sum", "min", "max"):
            return None
        pool = self._pooled(args)
        if pool is None:
            return None
        (x, grouping), na_rm = pool, bool(flag.is_true().all())
        if name == "length":
            return Integer(grouping.sizes)
        if name == "n_distinct":
            return _distinct(x, grouping, na_rm)
        if x.inherits("Date") and name in ("min", "max"):
            days = _reduced(name, x, grouping, na_rm)
            return days and days.with_attrs(x.attrs)
        return (
            _reduced(name, x, grouping, na_rm) if isinstance(x, Numeric) and not x.attrs else None
        )

    def _argument_of(self, function: str, expr: Value) -> Value | None:
        if isinstance(expr, Call) and expr.names == (None,):
            return expr.args[0] if self._builtin_name(expr) == function else None
        return None

    def _pooled(self, args: Sequence[Value]) -> tuple[Vector, Grouping] | None:
        """All the values in `max(a, b, 0)` or `mean(c(a, b))`, and the group of each."""
        first = args[0] if len(args) == 1 else NULL
        if isinstance(first, Call) and self._builtin_name(first) == "c" and not any(first.names):
            return self._pooled(first.args)
        if self._varies(first):
            x = self.per_row(first)
            return None if x is None else (x, self.grouping)
        parts, codes, count = [], [], self.grouping.count
        for arg in args:
            varies = self._varies(arg)
            x = self.per_row(arg) if varies else self.per_group(arg)
            if not isinstance(x, Numeric) or x.attrs:
                return None
            codes.append(self.grouping.codes if varies else np.arange(count))
            parts.append(recycled(x, len(codes[-1]), "..."))
        return (concatenate(parts), Grouping(np.concatenate(codes), count, {})) if parts else None


def _distinct(x: Vector, grouping: Grouping, na_rm: bool) -> Integer:
    first = group_rows([Integer(grouping.codes), x]).first
    first = first[~x.is_na()[first]] if na_rm else first
    return Integer(np.bincount(grouping.codes[first], minlength=grouping.count))


def _reduced(name: str, x: Vector, grouping: Grouping, na_rm: bool) -> Vector | None:
    missing = x.is_na()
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
    if name == "median" and (isinstance(x, Logical) or not (is_complete or na_rm)):
        return None
    if name in ("any", "all") and not (isinstance(x, Logical) and (is_complete or na_rm)):
        return None
    filled = sizes > 0
    if not (filled.all() or name in _OF_NOTHING and filled.any()):
        return None
    with np.errstate(all="ignore"):
        result = _REDUCERS[name](data.take(order), (sizes.cumsum() - sizes)[filled], sizes[filled])
    if not filled.all():
        result = np.where(filled, result[filled.cumsum() - 1], _OF_NOTHING[name])
    if result.dtype.kind == "b":
        return Logical(result)
    is_whole = result.dtype.kind == "i" and int(np.abs(result).max()) <= _LARGEST_INTEGER
    return (Integer if is_whole else Double).masked(result, (gaps > 0) & (not na_rm))
