"""Functions that jump, such as the empirical distribution."""

from __future__ import annotations

import numpy as np

from rlike.library.stats.calculus.curves import Curve, kept_numbers
from rlike.library.stats.samples import numbers_of, without_na
from rlike.runtime import Context, Dots, Invisible, builtin, call, write
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Function,
    Integer,
    RError,
    Value,
    as_character,
)
from rlike.values.deparse import deparse_line


@builtin('stepfun(x, y, f = as.numeric(right), ties = "ordered", right = FALSE)')
def stepfun(x: Double, y: Double, f: float, right: bool, context: Context) -> Value:
    """A function that jumps at each x, from one y to the next, as tax rates do."""
    if len(x) == 0 or len(y) != len(x) + 1:
        raise RError("'y' must be one longer than 'x'")
    if (np.diff(x.data) < 0).any():
        raise RError("stepfun: 'x' must be ordered increasingly")
    curve = Curve(x.data, y.data[:-1] if right else y.data[1:], (y.data[0], y.data[-1]), f)
    function = curve.as_function(levels=y).with_class("stepfun", "function")
    return function.with_attr("call", context.written_call)


@builtin('print.stepfun(x, digits = getOption("digits") - 2, ...)')
def print_stepfun(x: Function, digits: int) -> Invisible:
    """Show the first and last steps of a step function."""
    levels = kept_numbers(x, "levels")
    _write_steps("Step function", x, digits)
    write(f"{len(levels)} plateau levels = {_ends(levels, digits)}\n")
    return Invisible(x)


def _write_steps(title: str, x: Function, digits: int) -> None:
    steps = kept_numbers(x, "x")
    write(f"{title}\nCall: {deparse_line(x.attr('call') or NULL)}\n")
    write(f" x[1:{len(steps)}] = {_ends(steps, digits)}\n")


def _ends(steps: Array, digits: int) -> str:
    shown = [f"{step:{digits + 1}.{digits}g}" for step in (*steps[:3], *steps[3:][-2:])]
    if len(steps) > 5:
        shown.insert(3, " ...")
    return ", ".join(shown)


@builtin("ecdf(x)")
def ecdf(x: Value, context: Context) -> Value:
    """A function that gives the share of x at or below a value."""
    data = without_na(numbers_of(x, "'x' must be numeric"))
    if len(data) == 0:
        raise RError("'x' must have 1 or more non-missing values")
    values, counts = np.unique(data, return_counts=True)
    curve = Curve(values, counts.cumsum() / len(data), (0, 1), step=0)
    function = curve.as_function(nobs=Integer([len(data)]))
    function = function.with_class("ecdf", "stepfun", "function")
    return function.with_attr("call", context.written_call)


@builtin("knots(Fn, ...)", generic=True)
def knots(fn: Function) -> Value:
    """Where a step function jumps."""
    return Double(kept_numbers(fn, "x"))


@builtin("quantile.ecdf(x, ...)")
def ecdf_quantile(x: Function, dots: Dots) -> Value:
    """The quantiles of the data behind an empirical distribution."""
    counts = np.diff(np.rint(kept_numbers(x, "y") * kept_numbers(x, "nobs")), prepend=0).astype(int)
    return call("quantile", Double(np.repeat(kept_numbers(x, "x"), counts)), dots)


@builtin('print.ecdf(x, digits = getOption("digits") - 2, ...)')
def print_ecdf(x: Function, digits: int) -> Invisible:
    """Show the first and last steps of an empirical distribution."""
    _write_steps("Empirical CDF ", x, digits)
    return Invisible(x)


@builtin("summary.ecdf(object, ...)")
def ecdf_summary(object_: Function, dots: Dots) -> Value:
    """Summarise where an empirical distribution jumps."""
    steps = kept_numbers(object_, "x")
    header = f"Empirical CDF:\t  {len(steps)} unique values with summary\n"
    summary = call("summary", Double(steps), dots)
    return summary.with_attr("header", Character([header])).with_class("summary.ecdf")


@builtin("print.summary.ecdf(x, ...)")
def print_ecdf_summary(x: Value, dots: Dots) -> Invisible:
    """Show the summary of an empirical distribution."""
    write("".join(as_character(x.attr("header") or NULL).tolist()))
    call("print", x.without("header").with_class("summaryDefault", "table"), dots)
    return Invisible(x)
