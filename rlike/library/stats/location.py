"""Medians, quantiles and the summaries built on them."""

from __future__ import annotations

import math

import numpy as np

from rlike.display import format_numbers
from rlike.library.base.numbers.reductions import precise_sum
from rlike.library.stats.quantiles import quantiles
from rlike.library.stats.samples import numbers_of, why_not_numeric, without_na
from rlike.runtime import builtin, call
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_double,
    is_factor,
    is_frame,
)
from rlike.values.memory import require_memory

_NOT_NUMBERS = "non-numeric argument to binary operator"
_TIME_CLASSES = {"Date", "POSIXct", "difftime"}


def middle(data: Array) -> float:
    """The median of numbers, which is NA if any of them is."""
    if len(data) == 0:
        return NA_REAL
    ordered = np.sort(data)
    if np.isnan(ordered[-1]):
        return NA_REAL
    return float(ordered[(len(data) - 1) // 2] / 2 + ordered[len(data) // 2] / 2)


@builtin("median(x, na.rm = FALSE, ...)", generic=True)
def median(x: Vector, na_rm: bool) -> Value:
    """The middle value. With missing values it is NA, unless na.rm = TRUE."""
    if is_factor(x) or is_frame(x):
        raise RError("need numeric data", hint=why_not_numeric(x))
    if x is NULL:
        return NULL
    missing = x.is_na()
    known = x.like(x.data[~missing])
    if len(known) == 0 or missing.any() and not na_rm:
        return x.like([x.na], _time_attributes(x))
    if isinstance(known, Character | List):
        half = len(known) // 2
        central = call("[", call("sort", known), Integer(range((len(known) + 1) // 2, half + 2)))
        return central if len(known) % 2 else call("mean", central)
    kind = x.kind if len(known) % 2 else Double
    return kind([middle(known.data)], _time_attributes(x))


def _time_attributes(x: Value) -> dict[str, Value]:
    return dict(x.keeping("class", "tzone", "units")) if _TIME_CLASSES & set(x.classes) else {}


@builtin(
    "quantile(x, probs = c(0, 0.25, 0.5, 0.75, 1), na.rm = FALSE, names = TRUE, type = 7,"
    " digits = 7, ...)",
    generic=True,
)
def quantile(x: Value, probs: Double, na_rm: bool, names: bool, type_: int, digits: int) -> Value:
    """The values below which the given shares of the data lie. type = 7 is Excel's PERCENTILE."""
    ordinal = x.inherits("ordered") and type_ in (1, 3)
    if is_factor(x) and not ordinal:
        problem = "'type' must be 1 or 3 for ordered factors"
        unordered = "(unordered) factors are not allowed"
        raise RError(problem if x.inherits("ordered") else unordered, hint=why_not_numeric(x))
    if ((probs.data < -1e-13) | (probs.data > 1 + 1e-13)).any():
        raise RError("'probs' outside [0,1]", hint="Write the 90th percentile as 0.9.")
    known = ~probs.is_na()
    found = np.full(len(probs), NA_REAL)
    numbers = x.without("class") if ordinal else x
    found[known] = _quantiles(numbers, probs.data[known].clip(0, 1), na_rm, type_)
    result: Vector = Double(found, _time_attributes(x))
    if ordinal:
        result = Integer.masked(found, np.isnan(found), x.keeping("levels", "class"))
    return result.with_names(_percent_labels(probs.data, digits) if names and len(probs) else None)


def _quantiles(x: Value, probs: Array | list[float], na_rm: bool, type_: int) -> Array:
    if not 1 <= type_ <= 9:
        raise RError("'type' must be a whole number from 1 to 9")
    if isinstance(x, List):
        problem = "cannot xtfrm data frames" if is_frame(x) else "'x' must be atomic"
        raise RError(problem, hint=why_not_numeric(x))
    data = np.empty(0) if x is NULL else numbers_of(x, _NOT_NUMBERS)
    known = without_na(data)
    if len(known) < len(data) and not na_rm:
        raise RError(
            "missing values and NaN's not allowed if 'na.rm' is FALSE",
            hint=f"{len(data) - len(known)} of the values are missing. Add na.rm = TRUE.",
        )
    return quantiles(known, probs, type_)


def _percent_labels(probs: Array, digits: int) -> list[str]:
    percents = 100 * probs
    if len(probs) >= 100:
        texts = [text.strip() for text in format_numbers(percents, digits)]
    else:
        texts = [format_numbers([percent], digits, scipen=100)[0] for percent in percents]
    return ["" if math.isnan(p) else f"{text}%" for p, text in zip(probs, texts, strict=True)]


@builtin("IQR(x, na.rm = FALSE, type = 7)")
def interquartile_range(x: Double, na_rm: bool, type_: int) -> float:
    """The distance between the first and third quartiles."""
    first, third = _quantiles(x.bare(), [0.25, 0.75], na_rm, type_)
    return float(third - first)


@builtin("mad(x, center, constant = 1.4826, na.rm = FALSE, low = FALSE, high = FALSE)")
def mad(
    x: Value, center: float | None, constant: float, na_rm: bool, low: bool, high: bool
) -> float:
    """The median absolute deviation, scaled to estimate a normal standard deviation."""
    data = numbers_of(x, "need numeric data")
    data = without_na(data) if na_rm else data
    deviations = np.abs(data - (middle(data) if center is None else center))
    if (low or high) and len(data) % 2 == 0 and len(data):
        if low and high:
            raise RError("'low' and 'high' cannot be both TRUE")
        return constant * float(np.sort(deviations)[len(data) // 2 - low])
    return constant * middle(deviations)


def five_numbers(data: Array) -> Array:
    """Tukey's minimum, lower hinge, median, upper hinge and maximum, of numbers without NA."""
    if len(data) == 0:
        return np.full(5, NA_REAL)
    ordered, depths = np.sort(data), _depths(len(data))
    return np.asarray((ordered[depths.astype(int)] + ordered[np.ceil(depths).astype(int)]) / 2)


def _depths(n: int) -> Array:
    hinge = (n + 3) // 2 / 2
    return np.asarray(np.array([1, hinge, (n + 1) / 2, n + 1 - hinge, n]) - 1)


@builtin("fivenum(x, na.rm = TRUE)")
def fivenum(x: Vector, na_rm: bool) -> Value:
    """The minimum, lower hinge, median, upper hinge and maximum."""
    data = numbers_of(x, _NOT_NUMBERS)
    known = without_na(data)
    if len(known) == 0 or len(known) < len(data) and not na_rm:
        return Logical.all_na(5)
    result, names = Double(five_numbers(known)), x.names_vector
    if names is None:
        return result
    order = np.argsort(data, kind="stable")
    return result.with_names(Character(names.data[order[_depths(len(known)).astype(int)]]))


@builtin("boxplot.stats(x, coef = 1.5, do.conf = TRUE, do.out = TRUE)", package="grDevices")
def boxplot_stats(x: Vector, coef: float = 1.5, do_conf: bool = True, do_out: bool = True) -> List:
    """The whiskers, hinges, median and outliers that a box plot draws."""
    if coef < 0:
        raise RError("'coef' must not be negative")
    data = numbers_of(x, _NOT_NUMBERS)
    known = without_na(data)
    stats = five_numbers(known)
    spread = stats[3] - stats[1]
    outside = np.zeros(len(data), bool)
    if coef > 0:
        outside = (data < stats[1] - coef * spread) | (data > stats[3] + coef * spread)
    if outside.any():
        stats[[0, 4]] = np.nanmin(data[~outside]), np.nanmax(data[~outside])
    notch = stats[2] + np.array([-1.58, 1.58]) * spread / np.sqrt(len(known))
    names = x.names_vector
    outliers = x.like(x.data[outside]).with_names(names and Character(names.data[outside]))
    return List.named(
        {
            "stats": Double(stats),
            "n": len(known),
            "conf": Double(notch) if do_conf else NULL,
            "out": outliers if do_out else Double([]),
        }
    )


@builtin("weighted.mean(x, w, ..., na.rm = FALSE)", generic=True)
def weighted_mean(x: Value, w: Double | None, na_rm: bool) -> Value:
    """The mean in which each value counts in proportion to its weight."""
    data = numbers_of(x, _NOT_NUMBERS)
    weights = np.ones(len(data)) if w is None else w.data
    if len(weights) != len(data):
        raise RError("'x' and 'w' must have the same length")
    used = (weights != 0) & ~(np.isnan(data) & na_rm)
    data, weights = data[used], weights[used]
    mean = np.divide(precise_sum(data * weights), precise_sum(weights))
    return Double([mean], _time_attributes(x))


@builtin("ppoints(n, a)")
def ppoints(n: Vector, a: float | None) -> Value:
    """Evenly spread probabilities, as a quantile-quantile plot uses."""
    count = as_double(n).data[0] if len(n) == 1 else len(n)
    if not math.isfinite(count):
        raise RError("missing value where TRUE/FALSE needed", hint="n must be a finite number.")
    require_memory(count)
    return Double(plotting_positions(int(count), a))


def plotting_positions(n: int, offset: float | None = None) -> Array:
    if offset is None:
        offset = 3 / 8 if n <= 10 else 1 / 2
    return (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)
