"""`summary` of a table: its size, and a test of whether its factors are independent."""

from __future__ import annotations

import math
from functools import reduce

import numpy as np

from rlike.display import format_number, format_pval
from rlike.runtime import Invisible, builtin, call, write, write_lines
from rlike.values import Call, List, Numeric, Vector, as_double, axis_count, option

_FEWEST_EXPECTED = 5


@builtin("summary.table(object, ...)")
def summary_table(object_: Numeric) -> List:
    """Count a table's cases, and test its factors for independence."""
    counts, total = as_double(object_).array, call("sum", object_)
    result = List.named({"n.vars": axis_count(object_), "n.cases": total})
    if counts.ndim > 1:
        axes = range(counts.ndim)
        with np.errstate(all="ignore"):
            shares = [counts.sum(tuple(set(axes) - {axis})) / counts.sum() for axis in axes]
            expected = reduce(np.multiply.outer, shares) * counts.sum()
            statistic = float(((counts - expected) ** 2 / expected).sum())
        df = float(math.prod(counts.shape) - 1 - sum(extent - 1 for extent in counts.shape))
        test = {
            "statistic": statistic,
            "parameter": df,
            "approx.ok": bool((expected >= _FEWEST_EXPECTED).all()),
            "p.value": call("pchisq", statistic, df, lower_tail=False),
            "call": object_.attr("call"),
        }
        result = result.updated(test)
    return result.with_class("summary.table")


@builtin("print.summary.table(x, digits = NULL, ...)")
def print_table_summary(x: List, digits: int | None) -> Invisible:
    """Show the summary of a table."""
    digits = digits or max(1, option("digits", 7) - 3)

    def figure(name: str) -> float:
        return float(as_double(x.field(name, Vector)).data[0])

    if isinstance(x.get("call"), Call):
        write("Call: ")
        call("print", x.get("call"))
    lines = [
        f"Number of cases in table: {format_number(figure('n.cases'))} ",
        f"Number of factors: {figure('n.vars'):.0f} ",
    ]
    if figure("n.vars") > 1:
        statistic = figure("statistic")
        decimals = max(0, round(digits - math.log10(statistic))) if statistic > 0 else 0
        lines += [
            "Test for independence of all factors:",
            f"\tChisq = {format_number(round(statistic, decimals))},"
            f" df = {figure('parameter'):.0f},"
            f" p-value = {format_pval(figure('p.value'), digits, eps=0)}",
        ]
        if not figure("approx.ok"):
            lines.append("\tChi-squared approximation may be incorrect")
    write_lines(lines)
    return Invisible(x)
