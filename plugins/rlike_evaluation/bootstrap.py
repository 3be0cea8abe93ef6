"""The boot package's ordinary bootstrap, and its cross-validation of a `glm`."""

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
    RandomStream,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    call,
    evaluate,
    number,
    require_memory,
    row_count,
    session_stream,
    take_rows,
    warn,
    with_arguments,
    with_progress,
    write,
)

R_PACKAGE = "boot"

_BINS = 30


@builtin(
    'boot(data, statistic, R, sim = "ordinary", stype = "i", strata, L = NULL, m = 0,'
    ' weights = NULL, ran.gen, mle = NULL, simple = FALSE, ..., parallel = "no", ncpus = 1,'
    " cl = NULL)",
    ignore=["parallel", "ncpus", "cl"],
)
def boot(data: Value, statistic: Function, r: int, dots: Dots, context: Context) -> List:
    """Recompute a statistic on R resamples. `statistic` takes the data and the rows drawn.

    Example:
        set.seed(1)
        b <- boot::boot(mtcars$mpg, function(x, rows) median(x[rows]), R = 199)
        boot::boot.ci(b, type = "perc")
    """
    n = row_count(data)
    if n == 0 or r < 1:
        raise RError("no data in call to 'boot'" if n == 0 else "'R' must be at least 1")
    seed = session_stream().save()
    draws = _draws(session_stream(), n, r)
    original = as_double(call(statistic, data, Integer(np.arange(n) + 1), dots))
    replicates = [
        as_double(call(statistic, data, Integer(rows + 1), dots)).data
        for rows in with_progress(draws, r, "resamples")
    ]
    if any(len(replicate) != len(original) for replicate in replicates):
        raise RError("the statistic must give the same number of values for every resample")
    parts = {
        "t0": original,
        "t": Double.from_array(np.array(replicates)),
        "R": float(r),
        "data": data,
        "seed": seed,
        "statistic": statistic,
        "sim": "ordinary",
        "call": context.matched_call(),
    }
    return List.named(parts).with_class("boot")


def _draws(stream: RandomStream, size: int, count: int) -> Array:
    """A row of positions for each resample."""
    require_memory(size * count, hint="Use a smaller R.")
    return stream.sample(size, size * count, replace=True).reshape(size, count).T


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


@builtin("plot.boot(x, index = 1, ...)")
def plot_boot(x: List, index: int) -> Invisible:
    """A histogram of the resampled statistic, and how near to normal it is."""
    original, draws = statistic_of(x, index)
    finite = Double(draws[np.isfinite(draws)])
    before = call("par", mfrow=Integer([1, 2]))
    try:
        call("hist", finite, breaks=_BINS, freq=False, main="Histogram of t", xlab="t*")
        call("abline", v=original, lty=2)
        call("qqnorm", finite, main="", xlab="Quantiles of Standard Normal", ylab="t*")
        call("qqline", finite, lty=2)
    finally:
        call("par", before)
    return Invisible(x)


def statistic_of(result: List, index: int) -> tuple[float, Array]:
    """One statistic's value in the data, and in each resample."""
    original, draws = result.field("t0", Double), result.field("t", Double)
    if not 1 <= index <= len(original):
        raise RError(f"'index' must be between 1 and {len(original)}")
    return original.data[index - 1], draws.array[:, index - 1]


def resample_counts(result: List) -> Array:
    """How often each resample drew each row, found by making its draws again."""
    stream, size = RandomStream(), row_count(result.field("data", Value))
    stream.restore(result.field("seed", Integer))
    draws = _draws(stream, size, int(number(result.get("R"))))
    return np.array([np.bincount(rows, minlength=size) for rows in draws])


@builtin("cv.glm(data, glmfit, cost = function(y, yhat) mean((y - yhat)^2), K = nrow(data))")
def cross_validate(data: Vector, glmfit: List, cost: Function, k: int, context: Context) -> List:
    """A `glm`'s error on rows that it was not fitted to. `$delta` has it raw, then less its bias.

    Example:
        set.seed(1)
        boot::cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 5)$delta
    """
    if not glmfit.inherits("glm"):
        hint = "glm() without a family fits the same line as lm()."
        raise RError("'glmfit' must be a model from glm()", hint=hint)
    y, fitted_by = glmfit.field("y", Vector), glmfit.field("call", Call)
    n = len(y)
    if not 1 < k <= n:
        raise RError("'K' outside allowable range")
    if n != row_count(data):
        hint = "Drop the rows with missing values first, with na.omit()."
        raise RError("the model was not fitted to all the rows of 'data'", hint=hint)
    k = _even_fold_count(n, k)
    folds = session_stream().sample(k * math.ceil(n / k), n) % k
    raw, correction = 0.0, number(call(cost, y, call("fitted", glmfit)))
    for fold in np.unique(folds):
        held = np.flatnonzero(folds == fold)
        training = take_rows(data, np.flatnonzero(folds != fold))
        refit = evaluate(with_arguments(fitted_by, {"data": training}), context.env)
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
