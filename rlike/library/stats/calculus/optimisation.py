"""`optim`: the least value of the user's function of several numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from rlike.library.stats.calculus.one_variable import brent_minimum
from rlike.library.stats.calculus.root_finding import EPSILON
from rlike.library.stats.records import record
from rlike.runtime import Dots, builtin, call
from rlike.values import (
    Array,
    Double,
    Function,
    Integer,
    List,
    RError,
    Unsupported,
    Value,
    as_double,
    warn,
)
from rlike.values.recycling import recycle


class _Control(NamedTuple):
    fnscale: float
    parscale: Array
    ndeps: Array
    maxit: int | None
    reltol: float
    factr: float


def _control(control: List, size: int) -> _Control:
    settings = {name: as_double(value).data for name, value in control.items()}
    defaults = {"fnscale": 1, "parscale": 1, "ndeps": 1e-3, "reltol": 1.5e-8, "factr": 1e7}
    for name in settings.keys() - defaults.keys() - {"maxit", "trace", "REPORT"}:
        raise Unsupported(f"rlike does not support the control setting '{name}' of optim()")
    if not all(map(len, settings.values())):
        raise RError("a control setting is empty")
    full = {name: settings.get(name, np.full(1, float(x))) for name, x in defaults.items()}
    return _Control(
        full["fnscale"][0],
        recycle(full["parscale"], size),
        recycle(full["ndeps"], size),
        int(settings["maxit"][0]) if "maxit" in settings else None,
        full["reltol"][0],
        full["factr"][0],
    )


class _Problem:
    """The user's function and gradient, on the scale on which the optimiser works."""

    def __init__(
        self, par: Double, fn: Function, gr: Function | None, dots: Dots, control: _Control
    ) -> None:
        self.par, self.fn, self.gr, self.dots, self.control = par, fn, gr, dots, control
        self.low, self.high = np.full(len(par), -np.inf), np.full(len(par), np.inf)

    def parameters(self, x: Array) -> Double:
        return Double(x * self.control.parscale, self.par.keeping("names"))

    def value(self, x: Array) -> float:
        result = as_double(call(self.fn, self.parameters(x), self.dots))
        if len(result) != 1:
            raise RError(f"objective function in optim evaluates to length {len(result)} not 1")
        return float(result.data[0] / self.control.fnscale)

    def penalised(self, x: Array) -> float:
        """The value, or a very bad one where the function is undefined."""
        value = self.value(x)
        return value if math.isfinite(value) else 1e35

    def gradient(self, x: Array) -> Array:
        if self.gr is None:
            return self._differences(self.penalised, x)
        slopes = as_double(call(self.gr, self.parameters(x), self.dots)).data
        if len(slopes) != len(x):
            raise RError(f"gradient in optim evaluated to length {len(slopes)} not {len(x)}")
        return np.asarray(slopes * self.control.parscale / self.control.fnscale)

    def hessian(self, x: Array) -> Value:
        self.low, self.high = np.full(len(x), -np.inf), np.full(len(x), np.inf)
        scale = self.control.parscale
        second = self._differences(self.gradient, x) * self.control.fnscale / np.outer(scale, scale)
        return Double.from_array((second + second.T) / 2, self.par.names, self.par.names)

    def _differences(self, f: Callable[[Array], float | Array], x: Array) -> Array:
        slopes = []
        for step in np.diag(self.control.ndeps):
            ahead, behind = np.minimum(x + step, self.high), np.maximum(x - step, self.low)
            slopes.append((f(ahead) - f(behind)) / ((ahead - behind).sum() or 1))
        return np.array(slopes)


@builtin(
    'optim(par, fn, gr = NULL, ..., method = c("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN",'
    ' "Brent"), lower = -Inf, upper = Inf, control = list(), hessian = FALSE)'
)
def optim(
    par: Double,
    fn: Function,
    gr: Function | None,
    dots: Dots,
    method: Literal["Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent"],
    lower: Double,
    upper: Double,
    control: List,
    hessian: bool,
) -> Value:
    """The parameters that minimise a function. To maximise, add control = list(fnscale = -1).

    Example:
        optim(c(0, 0), function(v) (v[1] - 3)^2 + (v[2] + 1)^2)
    """
    if method == "SANN":
        raise Unsupported('rlike does not support method = "SANN"')
    if not (len(par) and len(lower) and len(upper)):
        raise RError("'par', 'lower' and 'upper' must not be empty")
    problem = _Problem(par, fn, gr, dots, _control(control, len(par)))
    scale = problem.control.parscale
    problem.low, problem.high = (recycle(x.data, len(par)) / scale for x in (lower, upper))
    if np.isfinite([problem.low, problem.high]).any() and method not in ("L-BFGS-B", "Brent"):
        warn("bounds can only be used with method L-BFGS-B (or Brent)")
        method = "L-BFGS-B"
    if method == "Brent":
        best, counts, code, text = _on_a_line(problem)
    else:
        best, counts, code, text = _search(problem, method, par.data / scale)
    result = record(
        par=problem.parameters(best),
        value=problem.value(best) * problem.control.fnscale,
        counts=Integer.of(counts, ["function", "gradient"]),
        convergence=code,
        message=text,
    )
    return result.updated({"hessian": problem.hessian(best)}) if hessian else result


@builtin("optimHess(par, fn, gr = NULL, ..., control = list())")
def optim_hessian(
    par: Double, fn: Function, gr: Function | None, dots: Dots, control: List
) -> Value:
    """The second derivatives of a function, by differences."""
    problem = _Problem(par, fn, gr, dots, _control(control, len(par)))
    return problem.hessian(par.data / problem.control.parscale)


_Outcome = tuple[Array, list[int | None], int, str | None]


def _on_a_line(problem: _Problem) -> _Outcome:
    if len(problem.par) != 1:
        raise RError('method = "Brent" is only available for one-dimensional optimization')
    if not np.isfinite([problem.low, problem.high]).all():
        raise RError("'lower' and 'upper' must be finite values")
    bounds = problem.low[0], problem.high[0]
    best = brent_minimum(lambda x: problem.value(np.array([x])), *bounds, problem.control.reltol)
    return np.array([best]), [None, None], 0, None


def _search(problem: _Problem, method: str, start: Array) -> _Outcome:
    start = start.clip(problem.low, problem.high)
    initial = problem.value(start)
    if not math.isfinite(initial):
        complaints = {
            "BFGS": "initial value in 'vmmin' is not finite",
            "L-BFGS-B": "L-BFGS-B needs finite values of 'fn'",
        }
        raise RError(complaints.get(method, "function cannot be evaluated at initial parameters"))
    if method == "Nelder-Mead":
        return _by_simplex(problem, start, initial)
    return _by_gradient(problem, method, start)


def _by_simplex(problem: _Problem, start: Array, initial: float) -> _Outcome:
    from scipy.optimize import minimize

    if len(start) == 1:
        warn(
            "one-dimensional optimization by Nelder-Mead is unreliable:\n"
            'use "Brent" or optimize() directly'
        )
    control, step = problem.control, 0.1 * (np.abs(start).max() or 1)
    options = {
        "initial_simplex": start + step * np.eye(len(start) + 1, len(start), -1),
        "fatol": control.reltol * (abs(initial) + control.reltol),
        "xatol": step * 1e-5,
        "maxfev": 1000 * len(start) if control.maxit is None else control.maxit,
    }
    found = minimize(problem.penalised, start, method="Nelder-Mead", options=options)
    return found.x, [found.nfev, None], int(not found.success), None


def _by_gradient(problem: _Problem, method: str, start: Array) -> _Outcome:
    from scipy.optimize import Bounds, minimize

    control = problem.control
    options = {"maxiter": 1000 if control.maxit is None else control.maxit, "gtol": 1e-8}
    bounds = Bounds(problem.low, problem.high) if method == "L-BFGS-B" else None
    if bounds:
        options |= {"ftol": control.factr * EPSILON, "gtol": 0, "maxcor": 5}
    found = minimize(
        problem.penalised,
        start,
        method=method,
        jac=problem.gradient,
        bounds=bounds,
        options=options,
    )
    # Running out of precision in a line search is how a difference gradient ends at a minimum.
    text = str(found.message) if bounds else None
    return found.x, [found.nfev, found.njev], int(found.status == 1), text
