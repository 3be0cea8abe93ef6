"""`nlm` and `nlminb`: `optim`'s searches, with these functions' arguments and results."""

from __future__ import annotations

import numpy as np

from rlike.library.stats.records import record
from rlike.runtime import Dots, builtin, call
from rlike.values import NULL, Array, Double, Function, Integer, List, as_double, as_list

_STEP = 1e-6


def _minimum(start: Double, f: Function, dots: Dots, **settings: object) -> List:
    control = List.named({"ndeps": _STEP, "factr": 1.0})
    return as_list(call("optim", dots, par=start, fn=f, control=control, **settings))


@builtin(
    "nlm(f, p, ..., hessian = FALSE, typsize = NULL, fscale = 1, print.level = 0, ndigit = 12,"
    " gradtol = 1e-06, stepmax = NULL, steptol = 1e-06, iterlim = 100, check.analyticals = TRUE)",
    ignore=["print.level", "check.analyticals"],
)
def nlm(f: Function, p: Double, dots: Dots, hessian: bool) -> List:
    """The least value of a smooth function, starting from p."""
    found = _minimum(p.bare(), f, dots, method="BFGS")
    best = found.field("par", Double)

    def slope(step: Array) -> float:
        ahead, behind = (as_double(call(f, Double(best.data + s), dots)) for s in (step, -step))
        return float(ahead.data[0] - behind.data[0]) / (2 * _STEP)

    curvature = {"hessian": call("optimHess", best, f, NULL, dots)} if hessian else {}
    return record(
        minimum=found.get("value"),
        estimate=best,
        gradient=Double([slope(step) for step in _STEP * np.eye(len(best))]),
        **curvature,
        code=4 if found.field("convergence", Integer).data[0] else 1,
        iterations=found.field("counts", Integer).item(1),
    )


@builtin(
    "nlminb(start, objective, gradient = NULL, hessian = NULL, ..., scale = 1, control = list(),"
    " lower = -Inf, upper = Inf)"
)
def nlminb(
    start: Double,
    objective: Function,
    gradient: Function | None,
    dots: Dots,
    lower: Double,
    upper: Double,
) -> List:
    """The least value of a smooth function, within bounds."""
    bounds = {"lower": lower, "upper": upper}
    found = _minimum(start, objective, dots, gr=gradient, method="L-BFGS-B", **bounds)
    return record(
        par=found.get("par"),
        objective=found.get("value"),
        convergence=found.get("convergence"),
        iterations=found.field("counts", Integer).item(1),
        evaluations=found.get("counts"),
        message=found.get("message"),
    )
