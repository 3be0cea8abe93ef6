"""DeLong's interval for the area under a ROC curve, and test of two areas."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rlike.plugin.api import (
    Array,
    Double,
    Invisible,
    LazyDots,
    Logical,
    Promise,
    RError,
    Unsupported,
    Value,
    builtin,
    deparse_line,
    htest,
    number,
    special,
    tails,
    write_lines,
)
from rlike_evaluation.counts import placements, ratio
from rlike_evaluation.roc import Curve, curve_from, shown

R_PACKAGE = "pROC"


def _variance(parts: Iterable[Array]) -> float:
    """Of an area or a difference of areas, from its placements. See DeLong and others (1988)."""
    return float(sum(ratio(x.var(), len(x) - 1) for x in parts))


def _limits(estimate: float, variance: float, level: float) -> Array:
    if not 0 < level < 1:
        raise RError("conf.level must be within the interval [0,1].")
    return np.asarray(estimate + special.ndtri(tails(level)) * np.sqrt(variance))


def _interval(roc_: Value, level: float) -> Double:
    curve = Curve.of(roc_)
    of_cases, of_controls = placements(curve.scores, curve.is_case)
    area = float(of_cases.mean())
    low, high = _limits(area, _variance([of_cases, of_controls]), level)
    attrs = {"conf.level": Double([level]), "percent": Logical([curve.scale == 100])}
    limits = np.clip([low, area, high], 0, 1) * curve.scale
    return Double(limits, attrs).with_class("ci.auc", "ci", "numeric")


@builtin(
    'ci.auc(..., conf.level = 0.95, method = "delong")',
    'ci(..., conf.level = 0.95, method = "delong", of = "auc")',
)
def ci_auc(dots: LazyDots, conf_level: float) -> Value:
    """A confidence interval for the area under a ROC curve: its lower end, the area, its upper.

    Example:
        curve <- roc(titanic$survived, titanic$fare, quiet = TRUE)
        ci.auc(curve)
        ci(curve)
    """
    return _interval(curve_from(dots), conf_level)


@builtin("print.ci.auc(x, digits = max(3, getOption('digits') - 3), ...)")
def print_ci_auc(x: Double, digits: int) -> Invisible:
    """Show the interval."""
    low, high = (shown(x, limit, digits) for limit in x.data[::2])
    write_lines([f"{100 * number(x.attr('conf.level')):g}% CI: {low}-{high} (DeLong)"])
    return Invisible(x)


@builtin(
    'roc.test(roc1, roc2, method = "delong", alternative = "two.sided", paired = NULL,'
    " conf.level = 0.95)"
)
def roc_test(roc1: Promise, roc2: Promise, conf_level: float) -> Value:
    """DeLong's test of whether two scores for the same rows have the same area under the curve."""
    one, other = Curve.of(roc1.value()), Curve.of(roc2.value())
    if not np.array_equal(one.is_case, other.is_case):
        raise Unsupported("rlike compares only ROC curves that were made from the same rows.")
    pairs = zip(placements(*one[:2]), placements(*other[:2]), strict=True)
    variance, gap = _variance(a - b for a, b in pairs), one.area - other.area
    z = float(ratio(gap, np.sqrt(variance))) if gap else 0.0
    return htest(
        statistic={"Z": z},
        p_value=float(2 * special.ndtr(-abs(z))),
        conf_int=Double(_limits(gap, variance, conf_level), {"conf.level": Double([conf_level])}),
        estimate={"AUC of roc1": one.area * one.scale, "AUC of roc2": other.area * other.scale},
        null_value={"difference in AUC": 0.0},
        alternative="two.sided",
        method="DeLong's test for two correlated ROC curves",
        data_name=f"{deparse_line(roc1.expr)} and {deparse_line(roc2.expr)}",
    )
