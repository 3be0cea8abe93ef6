"""Regression splines as terms of a formula: B-splines (de Boor, 1978) and natural cubic splines."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.library.stats.quantiles import quantiles
from rlike.library.stats.samples import numbers_of, without_na
from rlike.runtime import builtin
from rlike.values import NA_REAL, Array, Double, RError, Value, box, warn
from rlike.values.memory import require_memory

if TYPE_CHECKING:
    from scipy.interpolate import BSpline

R_PACKAGE = "splines"

_CUBIC = 3


class _Knots(NamedTuple):
    inner: Array
    ends: Array

    @classmethod
    def of(cls, x: Array, count: int, inner: Double | None, ends: Double | None) -> _Knots:
        """Those that were given, or else `count` at the quantiles, between the extremes."""
        known = without_na(x)
        bounds = quantiles(known, [0, 1]) if ends is None else np.sort(ends.data)
        if len(bounds) != 2 or not -np.inf < bounds[0] < bounds[1] < np.inf:
            raise RError("a spline needs finite values that are not all the same")
        if inner is None:
            require_memory(count * (count + len(x)))
            within = known[(known >= bounds[0]) & (known <= bounds[1])]
            inner = Double(quantiles(within, np.linspace(0, 1, count + 2)[1:-1]))
        if not ((inner.data > bounds[0]) & (inner.data < bounds[1])).all():
            hint = "If many values are tied at an end, ask for a smaller df."
            raise RError("the knots must lie between the boundary knots", hint=hint)
        return cls(inner.data, bounds)

    def basis(self, degree: int, intercept: bool) -> BSpline:
        """A function with a value for each B-spline. The first stands in for an intercept."""
        from scipy.interpolate import BSpline

        size = len(self.inner) + degree + 1
        require_memory(size * size)
        every = np.sort(np.append(self.inner, np.repeat(self.ends, degree + 1)))
        return BSpline(every, np.eye(size)[:, int(not intercept) :], degree)

    def to_r(self, columns: Array, kind: str, degree: int, intercept: bool) -> Double:
        """The attributes are what `predict` needs to make the same columns for new data."""
        labels = [str(j + 1) for j in range(columns.shape[1])]
        matrix = Double.from_array(np.where(np.isnan(columns), NA_REAL, columns), None, labels)
        learnt = {
            "degree": box(degree),
            "knots": Double(self.inner),
            "Boundary.knots": Double(self.ends),
            "intercept": box(intercept),
        }
        return matrix.with_attrs({**matrix.attrs, **learnt}).with_class(kind, "basis", "matrix")


@builtin("bs(x, df = NULL, knots = NULL, degree = 3, intercept = FALSE, Boundary.knots)")
def b_splines(
    x: Value,
    df: int | None,
    knots: Double | None,
    degree: int,
    intercept: bool,
    boundary_knots: Double | None,
) -> Double:
    """Columns for a curve made of polynomials that join smoothly at the knots.

    Example:
        lm(mpg ~ bs(hp, knots = c(100, 200)), mtcars)
    """
    if degree < 1:
        raise RError("'degree' must be integer >= 1")
    data = numbers_of(x, "'x' must be numeric")
    chosen = _Knots.of(data, max((df or 0) - degree - intercept, 0), knots, boundary_knots)
    if ((data < chosen.ends[0]) | (data > chosen.ends[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    return chosen.to_r(chosen.basis(degree, intercept)(data), "bs", degree, intercept)


@builtin("ns(x, df = NULL, knots = NULL, intercept = FALSE, Boundary.knots)")
def natural_splines(
    x: Value, df: int | None, knots: Double | None, intercept: bool, boundary_knots: Double | None
) -> Double:
    """Columns for a smooth curve with `df` coefficients, which is straight beyond the data.

    Example:
        lm(mpg ~ ns(hp, df = 3), mtcars)
    """
    data = numbers_of(x, "'x' must be numeric")
    chosen = _Knots.of(data, max((df or 0) - 1 - intercept, 0), knots, boundary_knots)
    basis, inside = chosen.basis(_CUBIC, intercept), data.clip(*chosen.ends)
    columns = basis(inside) + (data - inside)[:, None] * basis(inside, 1)
    # Keep the combinations that have no curvature at either end.
    straight = np.linalg.qr(basis(chosen.ends, 2).T, mode="complete")[0][:, 2:]
    return chosen.to_r(columns @ straight, "ns", _CUBIC, intercept)
