"""Interpolating between points, by lines, steps or splines."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from rlike.library.stats.samples import table_of
from rlike.runtime import Context, as_function, builtin, call, current
from rlike.runtime.builtins import Builtin
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    Environment,
    List,
    RError,
    Value,
    as_double,
    warn,
)

if TYPE_CHECKING:
    from scipy.interpolate import PPoly

Method = Literal["linear", "constant"]
_ARGUMENTS = "yleft, yright, rule = 1, f = 0, ties = mean, na.rm = TRUE"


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


def _curve(x: Value, y: Value | None, method: str, context: Context) -> Curve:
    """The curve that the arguments of `approx` and `approxfun` describe."""

    def setting(name: str, default: float) -> Array:
        given = context.given(name)
        return as_double(given).data if given and len(given) else np.full(1, default)

    across, up = _sorted_points(x, y, context, bool(setting("na.rm", 1)[0]))
    if len(across) < 2 and method == "linear":
        raise RError("need at least two non-NA values to interpolate")
    if len(across) == 0:
        raise RError("zero non-NA points")
    left, right = np.where(setting("rule", 1)[[0, -1]] == 2, up[[0, -1]], NA_REAL)
    outside = setting("yleft", left)[0], setting("yright", right)[0]
    return Curve(across, up, outside, setting("f", 0)[0] if method == "constant" else None)


def _sorted_points(
    x: Value, y: Value | None, context: Context, na_rm: bool = True
) -> tuple[Array, Array]:
    across, up = _coordinates(x, y)
    known = ~(np.isnan(across) | np.isnan(up) & na_rm)
    order = np.argsort(across[known], kind="stable")
    return _without_ties(across[known][order], up[known][order], context)


def _coordinates(x: Value, y: Value | None) -> tuple[Array, Array]:
    if y is not None:
        if len(x) != len(y):
            raise RError("'x' and 'y' lengths differ")
        return as_double(x).data, as_double(y).data
    if isinstance(x, List) and x.get("x") and x.get("y"):
        return _coordinates(x.field("x", Value), x.field("y", Value))
    table = table_of(x, "'x' is a list, but does not have components 'x' and 'y'").data
    return (np.arange(1.0, len(table) + 1), table[:, 0]) if len(table.T) == 1 else (*table.T[:2],)


def _without_ties(x: Array, y: Array, context: Context) -> tuple[Array, Array]:
    distinct, starts = np.unique(x, return_index=True)
    ties = context.given("ties")
    if len(distinct) == len(x) or isinstance(ties, Character) and ties.tolist() == ["ordered"]:
        return x, y
    if ties is None:
        warn("collapsing to unique 'x' values")
        return distinct, np.add.reduceat(y, starts) / np.diff(starts, append=len(y))
    merge = as_function(ties, context.env)
    merged = List([call(merge, Double(run)) for run in np.split(y, starts[1:])])
    return distinct, as_double(merged).data


_SETTINGS = ["yleft", "yright", "rule", "f", "ties", "na.rm"]


@builtin(f'approx(x, y = NULL, xout, method = "linear", n = 50, {_ARGUMENTS})', ignore=_SETTINGS)
def approx(
    x: Value, y: Value | None, xout: Value | None, method: Method, n: int, context: Context
) -> Value:
    """Interpolate between points, at xout or else at n evenly spaced places."""
    curve = _curve(x, y, method, context)
    if xout is None and n <= 0:
        raise RError("'approx' requires n >= 1")
    places = xout or Double(np.linspace(curve.x[0], curve.x[-1], n))
    return List.named({"x": places, "y": Double(curve.at(as_double(places).data))})


@builtin(f'approxfun(x, y = NULL, method = "linear", {_ARGUMENTS})', ignore=_SETTINGS)
def approxfun(x: Value, y: Value | None, method: Method, context: Context) -> Value:
    """A function that interpolates between points."""
    return _curve(x, y, method, context).as_function()


def _spline(x: Value, y: Value | None, method: str, context: Context) -> PPoly:
    from scipy.interpolate import CubicSpline

    across, up = _sorted_points(x, y, context)
    if len(across) < 2:
        raise RError("need at least two non-NA values to interpolate")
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


@builtin(
    'spline(x, y = NULL, n = 3 * length(x), method = "fmm", xmin, xmax, xout, ties = mean)',
    ignore=["ties"],
)
def spline(
    x: Value,
    y: Value | None,
    n: int,
    method: Literal["fmm", "natural"],
    xmin: float | None,
    xmax: float | None,
    xout: Double | None,
    context: Context,
) -> Value:
    """Points on a smooth curve through the given ones, at xout or at n evenly spaced places."""
    across = _coordinates(x, y)[0]
    ends = np.nanmin(across) if xmin is None else xmin, np.nanmax(across) if xmax is None else xmax
    places = np.linspace(*ends, max(n, 0)) if xout is None else xout.data
    return List.named({"x": Double(places), "y": Double(_spline(x, y, method, context)(places))})


@builtin('splinefun(x, y = NULL, method = "fmm", ties = mean)', ignore=["ties"])
def splinefun(
    x: Value, y: Value | None, method: Literal["fmm", "natural"], context: Context
) -> Value:
    """A function for the smooth curve through some points."""
    curve = _spline(x, y, method, context)

    def evaluate(x: Double, deriv: int) -> Value:
        return Double(curve(x.data, deriv))

    return Builtin("curve(x, deriv = 0L)", evaluate)
