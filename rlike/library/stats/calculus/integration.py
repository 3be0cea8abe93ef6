"""The area under the user's function."""

from __future__ import annotations

import math

from rlike.display import format_number
from rlike.library.stats.calculus.root_finding import EPSILON
from rlike.library.stats.records import record, text_field
from rlike.runtime import Context, Dots, Invisible, builtin, call, write
from rlike.values import (
    Double,
    Function,
    List,
    RError,
    Value,
    as_double,
)
from rlike.values.memory import require_memory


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

    require_memory(subdivisions, bytes_each=40)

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
