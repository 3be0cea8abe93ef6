"""How far predictions are from the truth: caret's measures, and forecast's `accuracy`."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Double,
    List,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    builtin,
    call,
    count_table,
    fitted_model,
    is_factor,
    is_frame,
    is_text,
    levels_of,
    numbers_of,
    unfactor,
)
from rlike_evaluation.counts import Counts, agreement, area_under_curve, ratio

R_PACKAGE = "caret"

_NOT_NUMERIC = "non-numeric argument to binary operator"
_LEAST_PROBABILITY = 1e-15


def _pair(
    pred: Value, obs: Value, na_rm: bool, complaint: str | None = None
) -> tuple[Array, Array]:
    guess, truth = numbers_of(pred, _NOT_NUMERIC), numbers_of(obs, _NOT_NUMERIC)
    if len(guess) != len(truth) and (complaint or len(guess) != 1):
        raise RError(
            complaint or "the predictions and the observed values have different lengths",
            hint=f"There are {len(guess)} predictions for {len(truth)} values. Did predict() get"
            " the right newdata?",
        )
    guess = np.broadcast_to(guess, truth.shape)
    kept = ~np.isnan(guess + truth) | (not na_rm)
    return guess[kept], truth[kept]


def _mean(x: Array) -> float:
    with np.errstate(invalid="ignore"):
        return float(ratio(x.sum(), len(x)))


@builtin("RMSE(pred, obs, na.rm = FALSE)")
def rmse(pred: Value, obs: Value, na_rm: bool) -> float:
    """The root mean squared error: a typical miss, in the outcome's own units.

    Example:
        guess <- predict(lm(mpg ~ wt, mtcars))
        c(RMSE(guess, mtcars$mpg), MAE(guess, mtcars$mpg), R2(guess, mtcars$mpg))
        defaultSummary(data.frame(obs = mtcars$mpg, pred = guess))
    """
    return float(np.sqrt(_mean(np.subtract(*_pair(pred, obs, na_rm)) ** 2)))


@builtin("MAE(pred, obs, na.rm = FALSE)")
def mae(pred: Value, obs: Value, na_rm: bool) -> float:
    """The mean absolute error."""
    return _mean(np.abs(np.subtract(*_pair(pred, obs, na_rm))))


@builtin('R2(pred, obs, formula = "corr", na.rm = FALSE)')
def r_squared(
    pred: Value, obs: Value, formula: Literal["corr", "traditional"], na_rm: bool
) -> float:
    """The squared correlation of the two, or with `formula = "traditional"`, 1 - SSE / SST."""
    guess, truth = _pair(pred, obs, na_rm)
    if len(truth) < 2 or np.ptp(truth) == 0 or formula == "corr" and np.ptp(guess) == 0:
        return NA_REAL
    if formula == "traditional":
        return float(1 - _mean((truth - guess) ** 2) / truth.var())
    return float(np.corrcoef(guess, truth)[0, 1] ** 2)


def cross_counts(pred: Vector, obs: Vector) -> Array:
    """Predictions in the rows and the truth in the columns, both with the truth's levels."""
    truth = as_factor(obs)
    guess = call("factor", unfactor(pred), levels=Character(levels_of(truth)))
    if len(guess) != len(truth):
        raise RError("all arguments must have the same length")
    assert isinstance(guess, Vector)
    return count_table([guess, truth], ["", ""]).array


@builtin("postResample(pred, obs)")
def post_resample(pred: Vector, obs: Vector) -> Double:
    """RMSE, R-squared and MAE for numbers; accuracy and kappa for classes.

    Example:
        m <- lm(mpg ~ wt, data = mtcars[1:20, ])
        postResample(predict(m, mtcars[21:32, ]), mtcars$mpg[21:32])
    """
    if is_text(obs):
        figures = agreement(cross_counts(pred, obs))
    else:
        figures = {
            "RMSE": rmse(pred, obs, True),
            "Rsquared": r_squared(pred, obs, "corr", True),
            "MAE": mae(pred, obs, True),
        }
    return Double.named({name: None if np.isnan(x) else x for name, x in figures.items()})


@builtin("defaultSummary(data, lev = NULL, model = NULL)", ignore=["lev", "model"])
def default_summary(data: List) -> Double:
    """`postResample` on a table with the columns `pred` and `obs`."""
    return post_resample(data.field("pred", Vector), data.field("obs", Vector))


@builtin("twoClassSummary(data, lev = NULL, model = NULL)", ignore=["model"])
def two_class_summary(data: List, lev: list[str] | None) -> Double:
    """The area under the ROC curve, with the first class's sensitivity and specificity.

    Example:
        cases <- data.frame(obs = factor(c("a", "a", "b", "b")), a = c(0.9, 0.4, 0.6, 0.2))
        cases$pred <- factor(ifelse(cases$a > 0.5, "a", "b"))
        twoClassSummary(cases, lev = c("a", "b"))
    """
    truth = as_factor(data.field("obs", Vector))
    levels = lev or levels_of(truth)
    if len(levels) != 2:
        raise RError(
            f"Your outcome has {len(levels)} levels. The twoClassSummary() function isn't"
            " appropriate."
        )
    scores = _probabilities(data, levels[0])
    counts = Counts.of_each_class(cross_counts(data.field("pred", Vector), truth))
    area = area_under_curve(scores, unfactor(truth).data == levels[0])
    return Double.named({"ROC": area, "Sens": counts.sensitivity[0], "Spec": counts.specificity[0]})


@builtin("mnLogLoss(data, lev = NULL, model = NULL)", ignore=["model"])
def mean_log_loss(data: List, lev: list[str] | None) -> Double:
    """Minus the mean log of the probability that was given to the true class. Lower is better.

    Example:
        cases <- data.frame(obs = factor(c("a", "b")), a = c(0.9, 0.4), b = c(0.1, 0.6))
        mnLogLoss(cases, lev = c("a", "b"))
    """
    truth = unfactor(data.field("obs", Vector)).data
    given = np.full(len(truth), np.nan)
    for level in lev or levels_of(data.field("obs", Vector)):
        given = np.where(truth == level, _probabilities(data, level), given)
    bounded = given[~np.isnan(given)].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return Double.named({"logLoss": -_mean(np.log(bounded))})


def _probabilities(data: List, level: str) -> Array:
    if (column := data.get(level)) is None:
        raise RError(
            "train()'s use of ROC codes requires class probabilities. See the classProbs option"
            " of trainControl()"
        )
    return numbers_of(column, f"the probabilities of '{level}' must be numbers")


@builtin("accuracy(object, x, test = NULL, d = NULL, D = NULL, ...)", package="forecast")
def accuracy(object_: Value, x: Value | None) -> Value:
    """The errors of the predictions `object` for the actual values `x`, or of a fitted model.

    ME is the mean of actual minus predicted, so it is positive when predictions run low. RMSE and
    MAE are typical misses. MPE and MAPE are ME and MAE in percent of the actual values.

    Example:
        m <- lm(mpg ~ wt, data = mtcars[1:20, ])
        accuracy(predict(m, mtcars[21:32, ]), mtcars$mpg[21:32])
    """
    if isinstance(object_, List) and not is_frame(object_):
        if x is not None:
            raise RError(
                "a model cannot be compared with new values",
                hint="Write accuracy(predict(model, valid), valid$y).",
            )
        model = fitted_model(object_)
        truth = numbers_of(model.observed(), "accuracy() is for numeric outcomes")
        misses = as_double(call("residuals", object_, type="response")).data
        figures = _error_measures(truth, misses[~np.isnan(misses)])
        figures["MASE"] = float(ratio(figures["MAE"], _mean(np.abs(truth - truth.mean()))))
        return _row("Training set", figures)
    if x is None or is_factor(object_) or is_factor(x):
        raise RError(
            "First argument should be a forecast object or a time series.",
            hint="Give numeric predictions and then the actual values. For classes, use"
            " confusionMatrix().",
        )
    complaint = "Not enough forecasts. Check that forecasts and test data match."
    guess, truth = _pair(object_, x, True, complaint)
    misses = truth - guess
    figures = _error_measures(truth, misses)
    if x.inherits("ts"):
        centred, changes = misses - _mean(misses), ratio(np.diff(truth), truth[:-1])
        figures["ACF1"] = float(ratio(centred[1:] @ centred[:-1], centred @ centred))
        relative = ratio(misses[1:], truth[:-1])
        figures["Theil's U"] = float(np.sqrt(ratio(relative @ relative, changes @ changes)))
    return _row("Test set", figures)


def _error_measures(truth: Array, misses: Array) -> dict[str, float]:
    percents = ratio(100 * misses, truth)
    percents = percents[~np.isnan(percents)]
    return {
        "ME": as_double(call("mean", Double(misses))).data[0],
        "RMSE": np.sqrt(_mean(misses**2)),
        "MAE": _mean(np.abs(misses)),
        "MPE": _mean(percents),
        "MAPE": _mean(np.abs(percents)),
    }


def _row(label: str, figures: dict[str, float]) -> Double:
    return Double.from_array(np.array([list(figures.values())]), [label], list(figures))
