"""Minimising, solving and integrating the user's functions."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from rlike.display import format_number
from rlike.library.stats.calculus.root_finding import EPSILON, find_root, widened
from rlike.library.stats.inference.htest import record, text_field
from rlike.library.stats.samples import is_numeric
from rlike.runtime import Context, Dots, Invisible, builtin, call, write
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
from rlike.values.replacement import recycle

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


def _brent_minimum(f: Callable[[float], float], lower: float, upper: float, tol: float) -> float:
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
    best = _brent_minimum(lambda x: sign * objective(x), lower, upper, tol)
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
    best = _brent_minimum(lambda x: problem.value(np.array([x])), *bounds, problem.control.reltol)
    return np.array([best]), [None, None], 0, None


def _search(problem: _Problem, method: str, start: Array) -> _Outcome:
    from scipy.optimize import Bounds, minimize

    control, start = problem.control, start.clip(problem.low, problem.high)
    initial = problem.value(start)
    if not math.isfinite(initial):
        complaints = {
            "BFGS": "initial value in 'vmmin' is not finite",
            "L-BFGS-B": "L-BFGS-B needs finite values of 'fn'",
        }
        raise RError(complaints.get(method, "function cannot be evaluated at initial parameters"))
    if method == "Nelder-Mead":
        if len(start) == 1:
            warn(
                "one-dimensional optimization by Nelder-Mead is unreliable:\n"
                'use "Brent" or optimize() directly'
            )
        step = 0.1 * (np.abs(start).max() or 1)
        options = {
            "initial_simplex": start + step * np.eye(len(start) + 1, len(start), -1),
            "fatol": control.reltol * (abs(initial) + control.reltol),
            "xatol": step * 1e-5,
            "maxfev": 1000 * len(start) if control.maxit is None else control.maxit,
        }
        found = minimize(problem.penalised, start, method=method, options=options)
        return found.x, [found.nfev, None], int(not found.success), None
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


@builtin(
    "integrate(f, lower, upper, ..., subdivisions = 100L, rel.tol = 2^-13, abs.tol = rel.tol,"
    " stop.on.error = TRUE)"
)
def integrate(
    f: Function,
    lower: float,
    upper: float,
    dots: Dots,
    subdivisions: int,
    rel_tol: float,
    abs_tol: float,
    stop_on_error: bool,
    context: Context,
) -> Value:
    """The area under a function, which must take a vector and return one as long."""
    from scipy.integrate import quad

    if math.isnan(lower) or math.isnan(upper):
        raise RError("a limit is NA or NaN")
    if subdivisions < 1 or abs_tol <= 0 and rel_tol < 50 * EPSILON:
        raise RError("invalid parameter values")

    def integrand(x: float) -> float:
        # R passes many points at once, so a function that fails on a vector must fail here too.
        heights = as_double(call(f, Double([x, x]), dots)).data
        if len(heights) != 2:
            hint = "The function must work on a whole vector. Wrap it in Vectorize()."
            raise RError("evaluation of function gave a result of wrong length", hint=hint)
        if not math.isfinite(heights[0]):
            raise RError("non-finite function value")
        return float(heights[0])

    area, error, details, *trouble = quad(
        integrand, lower, upper, full_output=1, epsabs=abs_tol, epsrel=rel_tol, limit=subdivisions
    )
    message = _integration_message(trouble[0]) if trouble else "OK"
    if trouble and stop_on_error:
        raise RError(message)
    return record(
        value=float(area),
        abs_error=float(error),
        subdivisions=max(int(details["last"]), 1),
        message=message,
        call=context.matched_call(),
    ).with_class("integrate")


def _integration_message(explanation: str) -> str:
    """R's words for each of QUADPACK's failures, which scipy reports as prose."""
    messages = {
        "maximum number": "maximum number of subdivisions reached",
        "extrapolation table": "roundoff error is detected in the extrapolation table",
        "roundoff": "roundoff error was detected",
        "bad integrand": "extremely bad integrand behaviour",
    }
    found = (message for clue, message in messages.items() if clue in explanation)
    return next(found, "the integral is probably divergent")


@builtin('print.integrate(x, digits = getOption("digits"), ...)')
def print_integrate(x: List, digits: int) -> Invisible:
    """Show an integral with its error bound."""
    if text_field(x, "message") == "OK":
        area, error = (x.field(name, Double).data[0] for name in ("value", "abs.error"))
        write(f"{format_number(area, digits)} with absolute error < {format_number(error, 2)}\n")
    else:
        write(f"failed with message ‘{text_field(x, 'message')}’\n")
    return Invisible(x)
