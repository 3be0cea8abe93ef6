"""pROC's `coords`: the points of a ROC curve."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Double,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    make_frame,
    match_choice,
)
from rlike_evaluation.counts import Counts, ratio
from rlike_evaluation.roc import Curve

R_PACKAGE = "pROC"

_UNSCALED = ("threshold", "tn", "tp", "fn", "fp", "lr_pos", "lr_neg")
_OWN = ("threshold", "specificity", "sensitivity")
_SHORT = {"t": "threshold", "se": "sensitivity", "sp": "specificity", "npe": "1-npv"}


def _youden(c: Counts, odds: float) -> Array:
    return c.sensitivity + odds * c.specificity


def _from_corner(c: Counts, odds: float) -> Array:
    return np.asarray(c.miss_rate**2 + odds * c.fallout**2)


def _measures(thresholds: Array, c: Counts, odds: float) -> dict[str, Array]:
    rates = {"specificity": c.specificity, "sensitivity": c.sensitivity, "accuracy": c.accuracy}
    values = {"npv": c.npv, "ppv": c.precision}
    return {
        "threshold": thresholds,
        **rates,
        "tn": c.tn,
        "tp": c.tp,
        "fn": c.fn,
        "fp": c.fp,
        **values,
        "fdr": 1 - c.precision,
        "fpr": c.fallout,
        "tpr": c.sensitivity,
        "tnr": c.specificity,
        "fnr": c.miss_rate,
        **{f"1-{name}": 1 - rate for name, rate in (rates | values).items()},
        "precision": c.precision,
        "recall": c.sensitivity,
        "lr_pos": ratio(c.sensitivity, c.fallout),
        "lr_neg": ratio(c.miss_rate, c.specificity),
        "youden": _youden(c, odds),
        "closest.topleft": _from_corner(c, odds),
    }


def _chosen(curve: Curve, which: str, criterion: str, odds: float) -> Array:
    thresholds = curve.thresholds
    counts = curve.counts(thresholds)
    if which == "local maximas":
        beaten = np.r_[False, np.diff(counts.tn) == 0] | np.r_[np.diff(counts.tp) == 0, False]
        return np.asarray(thresholds[~beaten])
    if which == "best":
        merit = _youden(counts, odds) if criterion == "youden" else -_from_corner(counts, odds)
        return np.asarray(thresholds[merit == merit.max()])
    return thresholds


def _interpolated(curve: Curve, rate: str, wanted: Array) -> tuple[Array, Counts]:
    """The points with these sensitivities or specificities. Between two, there is no threshold."""
    if not ((wanted >= 0) & (wanted <= 1)).all():
        raise RError(f"Input {rate} not in range (0-{curve.scale})")
    # In this order the rate rises, and the first of equal points is the best by the other rate.
    thresholds = curve.thresholds[:: 1 if rate == "specificity" else -1]
    counts = curve.counts(thresholds)
    rates = getattr(counts, rate)
    after = np.searchsorted(rates, wanted)
    exact = rates[after] == wanted
    back = np.where(exact, 0, ratio(rates[after] - wanted, rates[after] - rates[after - 1]))
    between = Counts(*(cell[after] + back * (cell[after - 1] - cell[after]) for cell in counts))
    return np.where(exact, thresholds[after], NA_REAL), between


@builtin(
    'coords(roc, x = "all", input = "threshold",'
    ' ret = c("threshold", "specificity", "sensitivity"), as.list = FALSE, drop = TRUE,'
    ' best.method = c("youden", "closest.topleft"),'
    " best.weights = c(1, 0.5), transpose = FALSE, as.matrix = FALSE, ...)"
)
def coords(
    roc: Value,
    x: Vector,
    input_: Literal["threshold", "specificity", "sensitivity"],
    ret: list[str],
    best_method: Literal["youden", "closest.topleft"],
    best_weights: list[float],
    transpose: bool,
    as_matrix: bool,
) -> Value:
    """Points on a ROC curve: "all", the "best", or those at given thresholds.

    The best has the largest sum of sensitivity and specificity. `ret` names the columns, such as
    "accuracy", "ppv", "npv" or "tp".

    Example:
        curve <- roc(titanic$survived, titanic$fare)
        coords(curve, "best", ret = c("threshold", "accuracy"))
    """
    curve = Curve.of(roc.attr("roc") or roc)
    if len(best_weights) != 2 or not 0 < best_weights[1] < 1 or not best_weights[0] > 0:
        raise RError("'best.weights' must be a positive cost and a prevalence between 0 and 1")
    odds = (1 - best_weights[1]) / (best_weights[0] * best_weights[1])
    if isinstance(x, Character):
        which = match_choice(x, ["all", "local maximas", "best"])
        x, input_ = Double(_chosen(curve, which, best_method, odds)), "threshold"
    wanted = as_double(x).data
    if input_ == "threshold":
        measures = _measures(wanted, curve.counts(wanted), odds)
    else:
        measures = _measures(*_interpolated(curve, input_, wanted / curve.scale), odds)
    names = [match_choice(Character([_SHORT.get(n, n)]), [*measures, "all"]) for n in ret]
    names = list(measures) if "all" in names else names
    columns = [(n, Double(measures[n] * (1 if n in _UNSCALED else curve.scale))) for n in names]
    # pROC labels a lone row so, when it is asked for more than the curve's own three columns.
    is_labelled = len(wanted) == 1 and not set(names) <= set(_OWN)
    table = make_frame(columns, Character(["threshold"]) if is_labelled else None)
    if transpose:
        return call("drop", call("t", table))
    return call("as.matrix", table) if as_matrix else table
