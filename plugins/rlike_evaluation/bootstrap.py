"""The boot package's ordinary bootstrap, its intervals, and its cross-validation of a `glm`."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Context,
    Dots,
    Double,
    Function,
    Integer,
    Invisible,
    List,
    RError,
    Unsupported,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    evaluate,
    format_numbers,
    number,
    session_stream,
    special,
    take_rows,
    warn,
    write,
    write_lines,
)

R_PACKAGE = "boot"

_INTERVALS = {"norm": "normal", "basic": "basic", "perc": "percent"}
_HEADINGS = {
    "normal": "     Normal         ",
    "basic": "     Basic          ",
    "percent": "    Percentile     ",
}


@builtin('boot(data, statistic, R, sim = "ordinary", stype = "i", strata, weights = NULL, ...)')
def boot(data: Value, statistic: Function, r: int, dots: Dots, context: Context) -> List:
    """Recompute a statistic on R resamples. `statistic` takes the data and the rows drawn.

    Example:
        set.seed(1)
        b <- boot::boot(mtcars$mpg, function(x, rows) median(x[rows]), R = 199)
        boot::boot.ci(b, type = "perc")
    """
    n = int(number(call("NROW", data)))
    if n == 0 or r < 1:
        raise RError("no data in call to 'boot'" if n == 0 else "'R' must be at least 1")
    draws = session_stream().sample(n, n * r, replace=True).reshape(n, r).T
    original = as_double(call(statistic, data, Integer(np.arange(n) + 1), dots))
    replicates = [as_double(call(statistic, data, Integer(rows + 1), dots)).data for rows in draws]
    if any(len(replicate) != len(original) for replicate in replicates):
        raise RError("the statistic must give the same number of values for every resample")
    parts = {"t0": original, "t": Double.from_array(np.array(replicates)), "R": float(r)}
    rest = {"data": data, "statistic": statistic, "sim": "ordinary", "call": context.matched_call()}
    return List.named(parts | rest).with_class("boot")


@builtin('print.boot(x, digits = getOption("digits"), ...)')
def print_boot(x: List, digits: int) -> Invisible:
    """Show each statistic with its bias and standard error."""
    original, draws = x.field("t0", Double).data, x.field("t", Double).array
    bias, error = np.nanmean(draws, axis=0) - original, np.nanstd(draws, axis=0, ddof=1)
    rows = [f"t{i + 1}*" for i in range(len(original))]
    table = np.column_stack([original, bias, error])
    write("\nORDINARY NONPARAMETRIC BOOTSTRAP\n\n\nCall:\n")
    call("dput", x.get("call"))
    write("\n\nBootstrap Statistics :\n")
    call("print", Double.from_array(table, rows, ["original", " bias  ", " std. error"]), digits)
    return Invisible(x)


def _order_statistics(draws: Array, probabilities: Array) -> tuple[Array, Array]:
    """Ranks, and the values there, interpolated on the normal scale (Davison and Hinkley, 5.8)."""
    size = len(draws) + 1
    ranks = size * probabilities
    if not ((ranks > 1) & (ranks < size - 1)).all():
        warn("extreme order statistics used as endpoints")
    scores = special.ndtri(np.arange(1, size) / size)
    return ranks.round(2), np.interp(special.ndtri(probabilities), scores, np.sort(draws))


@builtin('boot.ci(boot.out, conf = 0.95, type = "all", index = 1, ...)')
def boot_intervals(
    boot_out: List, conf: float, type_: list[str], index: int, context: Context
) -> List:
    """Confidence intervals from a bootstrap. `type` is any of "norm", "basic" and "perc"."""
    if not 0 < conf < 1:
        raise RError("'conf' must be between 0 and 1")
    if not type_ or not set(type_) <= _INTERVALS.keys():
        raise Unsupported('rlike offers type = "norm", "basic" and "perc"; name those you want')
    original, draws = boot_out.field("t0", Double), boot_out.field("t", Double).array
    if not 1 <= index <= len(original):
        raise RError(f"'index' must be between 1 and {len(original)}")
    centre, draws = original.data[index - 1], draws[np.isfinite(draws[:, index - 1]), index - 1]
    tails = np.array([1 - conf, 1 + conf]) / 2
    ranks, ends = _order_statistics(draws, tails)
    rows = {
        "norm": 2 * centre - draws.mean() + special.ndtri(tails) * draws.std(ddof=1),
        "basic": [*ranks[::-1], *(2 * centre - ends[::-1])],
        "perc": [*ranks, *ends],
    }
    intervals = {
        _INTERVALS[kind]: Double.from_array(
            np.array([[conf, *row]]), None, ["conf", *[""] * len(row)]
        )
        for kind, row in rows.items()
        if kind in type_
    }
    parts = {"R": len(draws), "t0": centre, "call": context.matched_call()}
    return List.named(parts | intervals).with_class("bootci")


@builtin("print.bootci(x, ...)")
def print_intervals(x: List) -> Invisible:
    """Show bootstrap intervals side by side."""
    rows = {name: x.field(name, Double).data for name in _HEADINGS if x.get(name)}
    largest = max(np.abs(row[-2:]).max() for row in rows.values())
    decimals = min(max(3 - math.floor(math.log10(largest or 1)), 0), 4)
    style = f"{max(decimals + 3, 5)}.{decimals}f"
    cells = [f"({row[-2]:{style}}, {row[-1]:{style}} )" for row in rows.values()]
    level = format_numbers(100 * next(iter(rows.values()))[:1])[0]
    write("BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\n")
    write(f"Based on {number(x.get('R')):.0f} bootstrap replicates\n\nCALL : \n")
    call("dput", x.get("call"))
    write_lines(["", "Intervals : ", "Level " + "".join(_HEADINGS[name] for name in rows)])
    write_lines(
        [f"{level}%   {'   '.join(cells)}  ", "Calculations and Intervals on Original Scale"]
    )
    for name, word in (("basic", "Basic"), ("percent", "Percentile")):
        _caution(word, rows.get(name), number(x.get("R")))
    return Invisible(x)


def _caution(kind: str, row: Array | None, count: float) -> None:
    """An end that rests on fewer than ten resamples beyond it is unreliable."""
    if row is None:
        return
    low, high = sorted(row[1:3])
    if low <= 1 or high >= count:
        write(f"Warning : {kind} Intervals used Extreme Quantiles\n")
    if low <= 10 or high >= count - 9:
        write(f"Some {kind.lower()} intervals may be unstable\n")


@builtin("cv.glm(data, glmfit, cost = function(y, yhat) mean((y - yhat)^2), K = nrow(data))")
def cross_validate(data: Vector, glmfit: List, cost: Function, k: int, context: Context) -> List:
    """A `glm`'s error on rows that it was not fitted to. `$delta` has it raw, then less its bias.

    Example:
        set.seed(1)
        boot::cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 5)$delta
    """
    y, fitted_by = glmfit.field("y", Vector), glmfit.field("call", Call)
    n = len(y)
    if not 1 < k <= n:
        raise RError("'K' outside allowable range")
    if n != number(call("NROW", data)):
        hint = "Drop the rows with missing values first, with na.omit()."
        raise RError("the model was not fitted to all the rows of 'data'", hint=hint)
    k = _even_fold_count(n, k)
    folds = session_stream().sample(k * math.ceil(n / k), n) % k
    raw, correction = 0.0, number(call(cost, y, call("fitted", glmfit)))
    for fold in np.unique(folds):
        held = np.flatnonzero(folds == fold)
        training = take_rows(data, np.flatnonzero(folds != fold))
        refit = evaluate(
            Call.from_list(fitted_by.to_list().updated({"data": training})), context.env
        )
        predicted = as_double(call("predict", refit, data, type="response"))
        raw += len(held) / n * number(call(cost, take_rows(y, held), take_rows(predicted, held)))
        correction -= len(held) / n * number(call(cost, y, predicted))
    delta = Double([raw, raw + correction])
    return List.named({"call": context.matched_call(), "K": float(k), "delta": delta})


def _even_fold_count(n: int, wanted: int) -> int:
    """The nearest number of folds that n over a whole fold size rounds to."""
    counts = np.rint(n / np.arange(1, n // 2 + 1))
    nearest = int(counts[np.abs(counts - wanted).argmin()])
    if nearest != wanted:
        warn(f"'K' has been set to {nearest:f}")
    return nearest
