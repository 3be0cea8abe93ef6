"""Mathematical functions, element by element."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from rlike.runtime import builtin
from rlike.runtime.builtins import Shortcut
from rlike.values import (
    Array,
    Double,
    Integer,
    Logical,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    warn,
)
from rlike.values.arithmetic import binary, text_hint
from rlike.values.environment import Raw
from rlike.values.recycling import common_length, recycle

_WORTH_SCIPY = 10_000
_LARGEST_K = 1100
"""Beyond this, choose(n, k) is Inf for any n of at least 2k."""


def numbers_of(x: Value) -> Double:
    """The argument of a mathematical function, as doubles."""
    if not isinstance(x, Numeric):
        raise RError("non-numeric argument to mathematical function", hint=text_hint(x))
    return as_double(x)


def elementwise(function: Callable[..., Array], *arguments: Value) -> Double:
    """Apply a numpy function with R's recycling, NA, attributes and warning about NaN."""
    vectors = [numbers_of(argument) for argument in arguments]
    length = common_length(*vectors)
    arrays = [recycle(vector.data, length) for vector in vectors]
    result = function(*arrays)
    undefined = np.isnan(result)
    if undefined.any():
        result = np.where(undefined, np.nan, result)
        for array in arrays:
            missing = np.isnan(array)
            result[missing] = array[missing]
            undefined &= ~missing
        if undefined.any():
            warn("NaNs produced")
    return Double(result, next(vector.attrs for vector in vectors if len(vector) == length))


def on_scalars(function: Callable[[float], float]) -> Shortcut:
    """A path for one number, which leaves the edge cases to the full function."""

    def shortcut(x: Raw) -> float | None:
        if type(x) is float or type(x) is int:
            try:
                result = float(function(x))
                return result if result or x > 0 else None  # the zero may need a sign
            except (ArithmeticError, ValueError):
                pass
        return None

    return shortcut


def _special(name: str) -> Callable[..., Array]:
    def function(*arrays: Array | int) -> Array:
        import scipy.special

        return np.asarray(getattr(scipy.special, name)(*arrays))

    return function


def _each(
    function: Callable[[float], float], many: Callable[[Array], Array]
) -> Callable[[Array], Array]:
    """Python's function where it serves, since importing scipy outweighs a short vector's work."""

    def apply(x: Array) -> Array:
        if len(x) < _WORTH_SCIPY:
            try:
                return np.array([function(item) for item in x.tolist()], float)
            except (ArithmeticError, ValueError):
                pass
        return many(x)

    return apply


def _at_poles(function: Callable[[Array], Array], value: float) -> Callable[[Array], Array]:
    return lambda x: np.where((x <= 0) & (x == np.floor(x)), value, function(x))


def _sinpi(x: Array) -> Array:
    return np.where(x % 1 == 0, 0.0, np.sin(np.pi * (x % 2)))


def _cospi(x: Array) -> Array:
    return np.where(x % 1 == 0.5, 0.0, np.cos(np.pi * (x % 2)))


def _tanpi(x: Array) -> Array:
    return np.where(x % 1 == 0.5, np.nan, _sinpi(x) / _cospi(x))


_gamma = _each(math.gamma, _at_poles(_special("gamma"), np.nan))
_lgamma = _each(math.lgamma, _special("gammaln"))

_UNARY: dict[str, tuple[Callable[[Array], Array], Callable[[float], float] | None, str]] = {
    "sqrt": (np.sqrt, math.sqrt, "The square root."),
    "exp": (np.exp, math.exp, "e to the power of x."),
    "expm1": (np.expm1, math.expm1, "exp(x) - 1, accurate for small x."),
    "log2": (np.log2, math.log2, "The logarithm to base 2."),
    "log10": (np.log10, math.log10, "The logarithm to base 10."),
    "log1p": (np.log1p, math.log1p, "log(1 + x), accurate for small x."),
    "sign": (np.sign, None, "-1, 0 or 1, as x is negative, zero or positive."),
    "floor": (np.floor, math.floor, "Round down to a whole number."),
    "ceiling": (np.ceil, math.ceil, "Round up to a whole number."),
    "sin": (np.sin, math.sin, "The sine of an angle in radians."),
    "cos": (np.cos, math.cos, "The cosine of an angle in radians."),
    "tan": (np.tan, math.tan, "The tangent of an angle in radians."),
    "sinpi": (_sinpi, None, "sin(pi * x)."),
    "cospi": (_cospi, None, "cos(pi * x)."),
    "tanpi": (_tanpi, None, "tan(pi * x)."),
    "asin": (np.arcsin, math.asin, "The angle, in radians, with this sine."),
    "acos": (np.arccos, math.acos, "The angle, in radians, with this cosine."),
    "atan": (np.arctan, math.atan, "The angle, in radians, with this tangent."),
    "sinh": (np.sinh, math.sinh, "The hyperbolic sine."),
    "cosh": (np.cosh, math.cosh, "The hyperbolic cosine."),
    "tanh": (np.tanh, math.tanh, "The hyperbolic tangent."),
    "asinh": (np.arcsinh, math.asinh, "The inverse hyperbolic sine."),
    "acosh": (np.arccosh, math.acosh, "The inverse hyperbolic cosine."),
    "atanh": (np.arctanh, math.atanh, "The inverse hyperbolic tangent."),
    "gamma": (_gamma, math.gamma, "The gamma function."),
    "lgamma": (_lgamma, math.lgamma, "The logarithm of the gamma function."),
    "digamma": (_at_poles(_special("digamma"), np.nan), None, "The derivative of lgamma."),
    "trigamma": (lambda x: _special("polygamma")(1, x), None, "The derivative of digamma."),
}


def _declare_unary(name: str) -> None:
    function, scalar, doc = _UNARY[name]

    @builtin(f"{name}(x)", group="Math", shortcut=scalar and on_scalars(scalar), doc=doc)
    def unary(x: Value) -> Double:
        return elementwise(function, x)


for _name in _UNARY:
    _declare_unary(_name)


def _scalar_abs(x: Raw) -> float | None:
    return abs(x) if isinstance(x, int | float) else None


@builtin("abs(x)", group="Math", shortcut=_scalar_abs)
def absolute(x: Value) -> Vector:
    """The size of a number, without its sign."""
    if isinstance(x, Logical | Integer):
        return Integer.masked(np.abs(x.data), x.is_na(), x.attrs)
    return elementwise(np.abs, x)


@builtin("trunc(x, ...)", group="Math", shortcut=on_scalars(math.trunc))
def truncate(x: Value) -> Double:
    """Drop the fraction, which rounds towards zero."""
    return elementwise(np.trunc, x)


@builtin("log(x, base)", "logb(x, base)", group="Math", shortcut=on_scalars(math.log))
def logarithm(x: Value, base: Value | None) -> Double:
    """The natural logarithm, or the logarithm to another base."""
    if base is None:
        return elementwise(np.log, x)
    exact = {(10,): np.log10, (2,): np.log2}.get(tuple(numbers_of(base).tolist()))
    if exact:
        return elementwise(exact, x)
    return elementwise(lambda a, b: np.log(a) / np.log(b), x, base)


@builtin("atan2(y, x)")
def atan2(y: Value, x: Value) -> Double:
    """The angle of the point (x, y), in radians."""
    return elementwise(np.arctan2, y, x)


@builtin("factorial(x)")
def factorial(x: Value) -> Double:
    """1 * 2 * ... * x: the number of ways to order x things."""
    return elementwise(_gamma, binary("+", x, Double([1])))


@builtin("lfactorial(x)")
def log_factorial(x: Value) -> Double:
    """The logarithm of the factorial."""
    return elementwise(_lgamma, binary("+", x, Double([1])))


def _log_beta(a: Array, b: Array) -> Array:
    return np.where((a < 0) | (b < 0), np.nan, _special("betaln")(a, b))


@builtin("beta(a, b)")
def beta(a: Value, b: Value) -> Double:
    """The beta function."""
    return elementwise(lambda a, b: np.exp(_log_beta(a, b)), a, b)


@builtin("lbeta(a, b)")
def log_beta(a: Value, b: Value) -> Double:
    """The logarithm of the beta function."""
    return elementwise(_log_beta, a, b)


def _whole_k(k: Array) -> Array:
    whole: Array = np.rint(k)
    if len(broken := k[np.abs(k - whole) > 1e-7]):
        warn(f"'k' ({broken[0]:.2f}) must be integer, rounded to {np.rint(broken[0]):.0f}")
    return whole


def _choose(n: Array, k: Array) -> Array:
    k, counts = _whole_k(k), n == np.rint(n)
    k = np.where(counts & (n >= 0), np.minimum(k, n - k), k)
    result = np.where(np.isnan(n + k), np.nan, k >= 0)
    for j in range(1, int(np.nanmax(k, initial=0).clip(max=_LARGEST_K)) + 1):
        result = np.where(j <= k, result * ((n - j + 1) / j), result)
    return np.where(counts, np.rint(result), result)


@builtin("choose(n, k)")
def choose(n: Value, k: Value) -> Double:
    """The number of ways to pick k things out of n."""
    return elementwise(_choose, n, k)


@builtin("lchoose(n, k)")
def log_choose(n: Value, k: Value) -> Double:
    """The logarithm of choose(n, k)."""

    def function(n: Array, k: Array) -> Array:
        k = _whole_k(k)
        n = np.where(n < 0, k - n - 1, n)
        return np.where(k < 0, -np.inf, _lgamma(n + 1) - _lgamma(k + 1) - _lgamma(n - k + 1))

    return elementwise(function, n, k)
