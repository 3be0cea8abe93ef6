"""Where the user's function of one number is least, or is zero."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Literal

from rlike.library.stats.calculus.root_finding import find_root, widened
from rlike.library.stats.records import record
from rlike.library.stats.samples import is_numeric
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    Function,
    Integer,
    List,
    RError,
    Value,
    as_double,
    warn,
)

_BOUNDS = "lower = min(interval), upper = max(interval)"


def _scalar_function(f: Function, dots: Dots, where: str) -> Callable[[float], float]:
    def evaluate(x: float) -> float:
        result = call(f, float(x), dots)
        if not is_numeric(result) or len(result) != 1:
            hint = f"The function must return one number, and it returned {len(result)} values."
            raise RError(f"invalid function value in '{where}'", hint=hint)
        return float(as_double(result).data[0])

    return evaluate


def _finite(value: float) -> float:
    if math.isfinite(value):
        return value
    if value < 0:
        warn("-Inf replaced by maximally negative value")
        return -sys.float_info.max
    warn(f"{'Inf' if value > 0 else 'NA/NaN'} replaced by maximum positive value")
    return sys.float_info.max


def brent_minimum(f: Callable[[float], float], lower: float, upper: float, tol: float) -> float:
    from scipy.optimize import fminbound

    if not -math.inf < lower < upper < math.inf:
        raise RError(
            "'xmin' not less than 'xmax'", hint="Give a finite interval, such as c(0, 10)."
        )
    return float(fminbound(lambda x: _finite(f(x)), lower, upper, xtol=tol, disp=0))


@builtin(
    f"optimize(f, interval, ..., {_BOUNDS}, maximum = FALSE, tol = 2^-13)",
    f"optimise(f, interval, ..., {_BOUNDS}, maximum = FALSE, tol = 2^-13)",
    ignore=["interval"],
)
def optimize(
    f: Function, dots: Dots, lower: float, upper: float, maximum: bool, tol: float
) -> Value:
    """Where in an interval a function of one number is least, or greatest.

    Example:
        optimize(function(p) (p - 4) * exp(-p / 4), c(4, 30), maximum = TRUE)
    """
    objective, sign = _scalar_function(f, dots, "optimize"), -1 if maximum else 1
    best = brent_minimum(lambda x: sign * objective(x), lower, upper, tol)
    return List.named({"maximum" if maximum else "minimum": best, "objective": call(f, best, dots)})


@builtin(
    f'uniroot(f, interval, ..., {_BOUNDS}, extendInt = c("no", "yes", "downX", "upX"),'
    " check.conv = FALSE, tol = 2^-13, maxiter = 1000, trace = 0)",
    ignore=["interval", "trace"],
)
def uniroot(
    f: Function,
    dots: Dots,
    lower: float,
    upper: float,
    extend_int: Literal["no", "yes", "downX", "upX"],
    check_conv: bool,
    tol: float,
    maxiter: int,
) -> Value:
    """Where in an interval a function is zero. It must have opposite signs at the two ends."""
    if not lower < upper:
        raise RError("lower < upper  is not fulfilled")
    function, stretches = _scalar_function(f, dots, "zeroin"), None
    for name, end in (("lower", lower), ("upper", upper)):
        if math.isnan(function(end)):
            raise RError(f"f.{name} = f({name}) is NA")
    if extend_int != "no":
        direction = {"yes": 0, "upX": 1, "downX": -1}[extend_int]
        lower, upper, count = widened(function, lower, upper, direction)
        stretches = count or None

    def bounded(x: float) -> float:
        value = function(x)
        return _finite(value) if math.isnan(value) else min(max(value, -1e308), 1e308)

    root = find_root(bounded, lower, upper, tol, maxiter)
    if not root.converged:
        if check_conv:
            raise RError(f"_NOT_ converged in {maxiter} iterations")
        warn(f"_NOT_ converged in {maxiter} iterations")
    return record(
        root=root.x,
        f_root=call(f, root.x, dots),
        iter=root.steps + (stretches or 0),
        init_it=Integer.of([stretches]),
        estim_prec=root.precision,
    )
