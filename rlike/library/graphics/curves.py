"""Drawing functions: formulas in x, densities and empirical distributions."""

from __future__ import annotations

import numpy as np

from rlike.graphics import Look, current_panel, draw_points, draw_segments, draw_series, new_panel
from rlike.graphics.devices import device
from rlike.library.graphics.coordinates import numbers, written
from rlike.runtime import Dots, Invisible, builtin, call, evaluate
from rlike.values import (
    NULL,
    Call,
    Double,
    Environment,
    Function,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.language import walk

_MOST_DOTS = 1000


@builtin('curve(expr, from = NULL, to = NULL, n = 101, add = FALSE, type = "l", xname = "x", ...)')
def curve(
    expr: Promise,
    from_: float | None,
    to: float | None,
    n: int,
    add: bool,
    type: str,
    xname: str,
    dots: Dots,
) -> Invisible:
    """Draw a formula in x, or a function, between two values.

    Example:
        curve(1 / (1 + exp(-x)), -6, 6)
    """
    formula = Call(expr.expr, [Symbol(xname)]) if isinstance(expr.expr, Symbol) else expr.expr
    if not any(isinstance(node, Symbol) and node.name == xname for node in walk(formula)):
        raise RError(f"'expr' must be a function, or a call or an expression containing '{xname}'")
    look = Look.of(dots).otherwise(type=type, xlab=xname, ylab=deparse_line(formula))
    return _trace(formula, xname, expr.env, (from_, to), n, add, look)


@builtin("plot.function(x, y = NULL, to = NULL, from = y, ..., n = 101, add = FALSE)", ignore=["y"])
def plot_function(
    x: Promise, to: float | None, from_: float | None, dots: Dots, n: int, add: bool
) -> Invisible:
    """Draw a function of one number."""
    look = Look.of(dots).otherwise(type="l", xlab="x", ylab=written(x))
    formula = Call(x.value(), [Symbol("x")])
    return _trace(formula, "x", Environment(None), (from_, to), n, add, look)


def _trace(
    formula: Value,
    name: str,
    env: Environment,
    ends: tuple[float | None, float | None],
    n: int,
    add: bool,
    look: Look,
) -> Invisible:
    if add and device().panel is None:
        warn("'add' will be ignored as there is no existing plot")
        add = False
    usual, logarithmic = look.limits("xlim") or (0.0, 1.0), "x" in look.text("log")
    if add:
        axis = current_panel().xaxis
        logarithmic = axis.get_scale() == "log"
        usual = look.limits("xlim") or _without_padding(*axis.get_view_interval(), logarithmic)
    low, high = (
        fallback if end is None else end for end, fallback in zip(ends, usual, strict=True)
    )
    if logarithmic and min(low, high) <= 0:
        raise RError("'from' and 'to' must be > 0 with log=\"x\"")
    x = (np.geomspace if logarithmic else np.linspace)(low, high, max(n, 1))
    scope = Environment(env)
    scope.set(name, Double(x))
    y = evaluate(formula, scope)
    if len(y) != len(x):
        raise RError("'expr' did not evaluate to an object of length 'n'")
    draw_series(current_panel() if add else new_panel(look, x, numbers(y)), x, numbers(y), look)
    return Invisible(List.named({"x": Double(x), "y": y}))


def _without_padding(low: float, high: float, logarithmic: bool) -> tuple[float, float]:
    if logarithmic:
        return low, high
    spare = (high - low) / 27  # 4% at each end of 108%
    return low + spare, high - spare


@builtin("plot.density(x, ..., zero.line = TRUE)", package="stats")
def plot_density(x: List, dots: Dots, zero_line: bool) -> None:
    """Draw a density estimate."""
    size, bandwidth = (call("format", x.field(name, Vector), digits=4) for name in ("n", "bw"))
    title = deparse_line(x.get("call") or NULL).replace("density.default", "density", 1)
    facts = call("paste", "N =", size, "  Bandwidth =", bandwidth)
    look = Look.of(dots).otherwise(main=title, xlab=facts, ylab="Density", type="l")
    call("plot.default", x, look.dots())
    if zero_line:
        call("abline", h=0.0, col="gray", lwd=0.5)


@builtin("plot.ecdf(x, ..., verticals = FALSE, do.points = NULL, add = FALSE)", package="stats")
@builtin("lines.ecdf(x, ..., verticals = FALSE, do.points = NULL, add = TRUE)", package="stats")
def plot_ecdf(x: Function, dots: Dots, verticals: bool, do_points: bool | None, add: bool) -> None:
    """Draw the share of the values at or below each value."""
    knots = numbers(call("knots", x))
    heights = numbers(call(x, Double(knots)))
    spare = 0.08 * np.ptp(knots) or 1.0
    title = deparse_line(x.attr("call") or NULL)
    look = Look.of(dots).otherwise(main=title, xlab="x", ylab="Fn(x)", pch=19, cex=0.8)
    axes = (
        current_panel() if add else new_panel(look, [knots[0] - spare, knots[-1] + spare], [0, 1])
    )
    call("abline", h=Double([0, 1]), col="gray70", lty=2)
    left, right = axes.get_xlim()
    edges, levels = np.r_[min(left, knots[0]), knots, max(right, knots[-1])], np.r_[0, heights]
    if verticals or len(knots) > _MOST_DOTS:
        draw_series(axes, edges, np.r_[levels, 1], look.but(type="s"))
    else:
        draw_segments(axes, edges[:-1], levels, edges[1:], levels, look)
    if len(knots) < _MOST_DOTS if do_points is None else do_points:
        draw_points(axes, knots, heights, look)
