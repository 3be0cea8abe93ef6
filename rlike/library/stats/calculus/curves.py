"""Interpolating between points, by lines, steps or splines."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from rlike.library.stats.samples import table_of
from rlike.runtime import Dots, as_function, builtin, call, current
from rlike.runtime.builtins import Builtin
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    Environment,
    Function,
    List,
    RError,
    Value,
    as_double,
    warn,
)
from rlike.values.memory import require_memory

if TYPE_CHECKING:
    from scipy.interpolate import PPoly


class Curve(NamedTuple):
    x: Array
    y: Array
    outside: tuple[float, float]
    """The values to the left of the points, and to their right."""
    step: float | None = None
    """For a step function, the weight of the right-hand point in the value between two."""

    def at(self, v: Array) -> Array:
        if self.step is None:
            return np.where(np.isnan(v), v, np.interp(v, self.x, self.y, *self.outside))
        left = (self.x.searchsorted(v, "right") - 1).clip(0)
        right = np.minimum(left + (self.x[left] != v), len(self.x) - 1)
        inner = self.y[left]
        if self.step:
            inner = inner * (1 - self.step) + self.y[right] * self.step
        return np.select([np.isnan(v), v < self.x[0], v > self.x[-1]], [v, *self.outside], inner)

    def as_function(self, **extras: Value) -> Builtin:
        """An R function whose environment holds the points, as `knots` and `plot` expect."""

        def evaluate(v: Double) -> Value:
            return Double(self.at(v.data))

        function = Builtin("curve(v)", evaluate)
        function.env = Environment(current().base)
        for name, value in {"x": Double(self.x), "y": Double(self.y), **extras}.items():
            function.env.set(name, value)
        return function


def kept_numbers(function: Function, name: str) -> Array:
    """What `Curve.as_function` left in a function's environment."""
    found = function.env and function.env.get(name)
    if found is None:
        raise RError("this is not a function that ecdf() made")
    return as_double(found).data


class _Points(NamedTuple):
    """In order of x."""

    x: Array
    y: Array

    @classmethod
    def of(cls, x: Value, y: Value | None, ties: Value | None, na_rm: bool = True) -> _Points:
        across, up = _coordinates(x, y)
        known = ~(np.isnan(across) | np.isnan(up) & na_rm)
        order = np.argsort(across[known], kind="stable")
        return cls(across[known][order], up[known][order]).without_ties(ties)

    def without_ties(self, ties: Value | None) -> _Points:
        starts = np.flatnonzero(np.diff(self.x, prepend=np.nan))
        is_ordered = isinstance(ties, Character) and ties.tolist() == ["ordered"]
        if len(starts) == len(self.x) or is_ordered:
            return self
        if ties is None:
            warn("collapsing to unique 'x' values")
            sizes = np.diff(starts, append=len(self.y))
            return _Points(self.x[starts], np.add.reduceat(self.y, starts) / sizes)
        merge = as_function(ties, current().env)
        merged = List([call(merge, Double(run)) for run in np.split(self.y, starts[1:])])
        return _Points(self.x[starts], as_double(merged).data)

    def require_two(self) -> None:
        if len(self.x) < 2:
            raise RError("need at least two non-NA values to interpolate")


def _coordinates(x: Value, y: Value | None) -> tuple[Array, Array]:
    if y is not None:
        if len(x) != len(y):
            raise RError("'x' and 'y' lengths differ")
        return as_double(x).data, as_double(y).data
    if isinstance(x, List) and x.get("x") and x.get("y"):
        return _coordinates(x.field("x", Value), x.field("y", Value))
    table = table_of(x, "'x' is a list, but does not have components 'x' and 'y'").data
    if table.shape[1] < 2:
        return np.arange(1.0, table.size + 1), table.ravel()
    return table[:, 0], table[:, 1]


def _evenly(low: float, high: float, n: int) -> Double:
    require_memory(n)
    return Double(np.linspace(low, high, max(n, 0)))


@builtin(
    'approxfun(x, y = NULL, method = "linear", yleft, yright, rule = 1, f = 0, ties, na.rm = TRUE)'
)
def approxfun(
    x: Value,
    y: Value | None,
    method: Literal["linear", "constant"],
    yleft: float | None,
    yright: float | None,
    rule: list[int],
    f: float,
    ties: Value | None,
    na_rm: bool,
) -> Value:
    """A function that interpolates between points."""
    points = _Points.of(x, y, ties, na_rm)
    if method == "linear":
        points.require_two()
    if len(points.x) == 0:
        raise RError("zero non-NA points")
    left, right = np.where(np.resize(rule, 2) == 2, points.y[[0, -1]], NA_REAL)
    outside = left if yleft is None else yleft, right if yright is None else yright
    return Curve(*points, outside, f if method == "constant" else None).as_function()


@builtin('approx(x, y = NULL, xout, method = "linear", n = 50, ...)')
def approx(x: Value, y: Value, xout: Value | None, method: Value, n: int, dots: Dots) -> Value:
    """Interpolate between points, at xout or else at n evenly spaced places.

    The other arguments are those of `approxfun`.
    """
    curve = as_function(call("approxfun", x, y, method, dots), current().env)
    if xout is None:
        if n <= 0:
            raise RError("'approx' requires n >= 1")
        across = kept_numbers(curve, "x")
        xout = _evenly(across[0], across[-1], n)
    return List.named({"x": xout, "y": call(curve, xout)})


def _spline(points: _Points, method: str) -> PPoly:
    from scipy.interpolate import CubicSpline

    points.require_two()
    if not np.isfinite(points).all() or not np.diff(points.x).all():
        raise RError("a spline needs finite points, each with its own 'x'")
    across, up = points
    if method == "natural":
        spline = CubicSpline(across, up, bc_type="natural")
        # Beyond the points it goes straight on.
        for end, step in ((across[0], -1), (across[-1], 1)):
            start = min(end, end + step)
            line = [0, 0, spline(end, 1), spline(end) + (start - end) * spline(end, 1)]
            spline.extend(np.reshape(line, (4, 1)), [end + step])
        return spline
    if len(across) <= 4:
        return CubicSpline(across, up)
    return _with_cubic_ends(across, up)


def _with_cubic_ends(x: Array, y: Array) -> PPoly:
    """Forsythe, Malcolm and Moler's spline: at each end, the third derivative of four points."""
    from scipy.interpolate import PPoly, make_interp_spline

    ends = [[(3, 6 * np.polyfit(x[s] - x[s][0], y[s], 3)[0])] for s in (np.s_[:4], np.s_[-4:])]
    return PPoly.from_spline(make_interp_spline(x, y, bc_type=ends))


@builtin('spline(x, y = NULL, n = 3 * length(x), method = "fmm", xmin, xmax, xout, ties)')
def spline(
    x: Value,
    y: Value | None,
    n: int,
    method: Literal["fmm", "natural"],
    xmin: float | None,
    xmax: float | None,
    xout: Double | None,
    ties: Value | None,
) -> Value:
    """Points on a smooth curve through the given ones, at xout or at n evenly spaced places."""
    points = _Points.of(x, y, ties)
    curve = _spline(points, method)
    ends = points.x[0] if xmin is None else xmin, points.x[-1] if xmax is None else xmax
    places = (xout or _evenly(*ends, n)).data
    return List.named({"x": Double(places), "y": Double(curve(places))})


@builtin('splinefun(x, y = NULL, method = "fmm", ties)')
def splinefun(
    x: Value, y: Value | None, method: Literal["fmm", "natural"], ties: Value | None
) -> Value:
    """A function for the smooth curve through some points."""
    curve = _spline(_Points.of(x, y, ties), method)

    def evaluate(x: Double, deriv: int) -> Value:
        return Double(curve(x.data, deriv))

    return Builtin("curve(x, deriv = 0L)", evaluate)
