"""Confidence intervals for coefficients: from t for `lm`, and by profiling for `glm`."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Double,
    List,
    RError,
    Vector,
    builtin,
    chosen_positions,
    interval_table,
    message,
    t_quantile,
    tails,
)
from rlike_regression.fitting.irls import fit_glm
from rlike_regression.model import GeneralisedRegression, Regression

_STEPS_TO_EDGE = 5
_MOST_STEPS = 9


@builtin("confint.lm(object, parm, level = 0.95, ...)")
def confint_lm(object_: List, parm: Vector | None, level: float) -> Double:
    """Confidence intervals for a regression's coefficients."""
    model = Regression(object_)
    chosen = chosen_positions(model.names, parm)
    margins = np.outer(model.standard_errors(), t_quantile(tails(level), model.df_residual))
    limits = model.solution.coefficients[:, None] + margins
    return interval_table(limits[chosen], [model.names[j] for j in chosen], level)


@builtin('confint.glm(object, parm, level = 0.95, trace = FALSE, test = "LRT", ...)')
def confint_glm(object_: List, parm: Vector | None, level: float) -> Double:
    """The values of each coefficient that a likelihood-ratio test would not reject.

    `confint.default` gives the estimate plus or minus 1.96 standard errors instead.
    """
    message("Waiting for profiling to be done...\n")
    table = profile_intervals(GeneralisedRegression(object_), parm, level)
    return table if len(table.array) != 1 else Double(table.data).with_names(table.axis_labels(1))


def profile_intervals(model: GeneralisedRegression, parm: Vector | None, level: float) -> Double:
    chosen = chosen_positions(model.names, parm)
    limits = np.array([_profile_limits(model, j, level) for j in chosen]).reshape(-1, 2)
    return interval_table(limits, [model.names[j] for j in chosen], level)


def _profile_limits(model: GeneralisedRegression, column: int, level: float) -> Array:
    """Where a smooth curve through the profile crosses the normal quantiles.

    This is Venables and Ripley's method. Solving exactly would differ from R in the fourth digit.
    """
    estimate = model.solution.coefficients[column]
    if math.isnan(estimate):
        return np.full(2, NA_REAL)
    edge = float(t_quantile(np.array(1 - (1 - level) / 8), model.test_df))
    below, above = (_profile(model, column, side * edge) for side in (-1, 1))
    values, roots = np.array([*reversed(below), (estimate, 0), *above]).T
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    curve = _spline(values, roots, grid)
    order = np.argsort(curve)
    crossings = np.interp(t_quantile(tails(level)), curve[order], grid[order], NA_REAL, NA_REAL)
    return np.asarray(crossings)


def _profile(model: GeneralisedRegression, column: int, edge: float) -> list[tuple[float, float]]:
    """Values of one coefficient, stepping away until the signed root deviance passes `edge`."""
    x, estimate = model.design.x, model.solution.coefficients[column]
    others = np.asfortranarray(x[:, [j for j in model.solution.kept if j != column]])
    stride = edge / _STEPS_TO_EDGE * model.standard_errors()[column]
    eta, points = model.eta, []
    for step in range(1, _MOST_STEPS + 1):
        value = estimate + step * stride
        offset = value * x[:, column] + (0 if model.offset is None else model.offset)
        fit = fit_glm(others, model.outcome, model.family, offset, model.control, start_eta=eta)
        rise = (fit.deviance - model.deviance) / model.dispersion
        if rise < -1e-3:
            raise RError("profiling has found a better solution, so original fit had not converged")
        eta, root = fit.eta, math.copysign(math.sqrt(max(rise, 0)), edge)
        points.append((value, root))
        if abs(root) >= abs(edge):
            break
    return points


def _spline(x: Array, y: Array, at: Array) -> Array:
    """Forsythe, Malcolm and Moler's cubic spline through evenly spaced points.

    At each end its third derivative is that of the cubic through the last four points.
    `spline` draws the same curve, but waits a third of a second for scipy.
    """
    n, gap = len(x), x[1] - x[0]
    system = 4 * np.eye(n) + np.eye(n, k=1) + np.eye(n, k=-1)
    system[0, :2] = system[-1, -2:] = -1, 1
    ends = np.diff(y, 3) if n > 3 else np.zeros(1)
    bends = np.linalg.solve(system, np.concatenate([ends[:1], 6 * np.diff(y, 2), ends[-1:]]))
    left = np.minimum(((at - x[0]) / gap).astype(int), n - 2)
    t = (at - x[left]) / gap
    sag = t * (1 - t) * ((2 - t) * bends[left] + (1 + t) * bends[left + 1]) / 6
    return np.asarray((1 - t) * y[left] + t * y[left + 1] - sag)
