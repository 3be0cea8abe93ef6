"""Fitting a multinomial logit."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Context,
    Design,
    Double,
    List,
    ModelFrame,
    Promise,
    RError,
    Unsupported,
    Value,
    as_double,
    as_factor,
    builtin,
    codes_of,
    design_matrix,
    drop_unused_levels,
    least_squares,
    levels_of,
    model_frame,
    note,
    require_finite,
    require_memory,
    require_weights,
    softmax,
    warn,
    with_arguments,
    write_lines,
)
from rlike_choice.likelihoods import BaselineLogit, baseline_utilities
from rlike_choice.newton import Point, ascent

_SETTINGS = ("decay", "maxit", "trace", "MaxNWts", "abstol", "reltol")
_TOLERANCE = 1e-10
_MARGIN = 1e-4  # a forecast of the next gain must be this much smaller than a gain that was seen
_PILOT_ROWS = 4096
_PILOT_STEPS = 5
_CERTAIN = 1e-6
_NO_MISS = 1e-3


class _Outcome(NamedTuple):
    counts: Array
    """A row for each class, and a column for each case."""
    classes: list[str]
    is_binary: bool
    """Of a factor with two levels, R reports the second alone."""


@builtin(
    "multinom(formula, data, weights, subset, na.action, contrasts = NULL, Hess = FALSE,"
    " summ = 0, censored = FALSE, model = FALSE, decay = 0, maxit = 100, trace = TRUE,"
    " MaxNWts = 1000, abstol = 1e-04, reltol = 1e-08)",
    ignore=["Hess", "model", "MaxNWts"],
)
def multinom(
    formula: Value,
    data: Value | None,
    weights: Promise | None,
    subset: Promise | None,
    na_action: Value | None,
    contrasts: List | None,
    decay: float,
    maxit: int,
    trace: bool,
    abstol: float,
    reltol: float,
    context: Context,
) -> List:
    """Multinomial logit: logistic regression for an outcome with several classes.

    Each class gets a row of coefficients, for its log-odds against the first class. Choose that
    baseline with `relevel()`. The outcome may also be a matrix with a column of counts for each
    class. `decay` shrinks the coefficients, and `trace = FALSE` fits in silence.

    Example:
        cars <- transform(mtcars, gear = factor(gear))
        fit <- multinom(gear ~ mpg + wt, data = cars, trace = FALSE)
        summary(fit)
        exp(coef(fit))
        predict(fit, data.frame(mpg = 21, wt = 3), type = "probs")
    """
    frame = model_frame(
        formula, data, subset=subset, weights=weights, na_action=na_action, drop_unused=False
    )
    if frame.offset is not None:
        raise Unsupported("rlike's multinom does not take an offset")
    if not decay >= 0:
        raise RError("'decay' must be 0 or more")
    outcome, design = _outcome(frame), design_matrix(frame, contrasts)
    if not design.columns:
        raise RError("no weights to fit", hint="For a model with no predictors, write y ~ 1.")
    require_finite(design.x, design.columns, rows=frame.rows)
    require_weights(frame.weights, frame.size, "invalid weights vector")
    weights_by_row = np.ones(frame.size) if frame.weights is None else frame.weights
    require_memory(3 * (len(outcome.classes) * len(design.columns)) ** 2)
    likelihood = BaselineLogit(design.x, outcome.counts * weights_by_row, decay)
    point, converged = _maximise(likelihood, maxit, abstol, min(reltol, _TOLERANCE))
    model = _model(frame, design, outcome, likelihood, point)
    if trace:
        _trace(
            model,
            likelihood,
            point,
            "converged" if converged else f"stopped after {maxit} iterations",
        )
    return model.updated({"convergence": int(not converged), "call": _recorded_call(context)})


def _recorded_call(context: Context) -> Call:
    """R takes the search's settings through `...`, so its call lists them last, as written."""
    matched = context.matched_call()
    written = [s for name in context.names if name for s in _SETTINGS if s.startswith(name)]
    settings = {name: arg for name in written if (arg := matched.argument(name))}
    return with_arguments(with_arguments(matched, dict.fromkeys(settings, NULL)), settings)


def _outcome(frame: ModelFrame) -> _Outcome:
    y = frame.response
    if y.dim and len(y.dim) == 2 and y.dim[1] > 1:
        counts = as_double(y).array.T
        if not (np.isfinite(counts) & (counts >= 0)).all() or not counts.any(axis=0).all():
            hint = f"Each row of {frame.response_name} needs counts, not all of them 0."
            raise RError("some case has no observations", hint=hint)
        labels = y.axis_labels(1) or Character([str(i + 1) for i in range(len(counts))])
        return _Outcome(counts, labels.tolist(), is_binary=False)
    given = as_factor(y)
    factor = drop_unused_levels(given)
    classes = levels_of(factor)
    if empty := [f"‘{level}’" for level in levels_of(given) if level not in classes]:
        many = len(empty) > 1
        warn(f"group{'s' * many} {' '.join(empty)} {'are' if many else 'is'} empty")
    if len(classes) < 2:
        found = f"is always {classes[0]}" if classes else "has no complete rows"
        hint = f"{frame.response_name} {found}."
        raise RError("need two or more classes to fit a multinom model", hint=hint)
    require_memory(
        4 * len(classes) * frame.size,
        hint=f"{frame.response_name} has {len(classes)} different values.",
    )
    indicators = codes_of(factor) == np.arange(len(classes))[:, None]
    return _Outcome(indicators, classes, is_binary=len(classes) == 2)


def _maximise(
    likelihood: BaselineLogit, maxit: int, abstol: float, reltol: float
) -> tuple[Point, bool]:
    point = _start(likelihood)
    for step in islice(ascent(likelihood.at, point), max(maxit, 0)):
        point = step.reached
        left = min(step.gain, step.next_decrement / _MARGIN)
        if left <= reltol * (1 - point.value) or -point.value < abstol:
            return point, True
    return point, False


def _start(likelihood: BaselineLogit) -> Point:
    """With many rows, take the first and longest steps on a few of them."""
    x, counts, decay = likelihood
    zeros = np.zeros(x.shape[1] * (len(counts) - 1))
    stride = len(x) // _PILOT_ROWS
    if stride < 3:
        return likelihood.at(zeros)
    # A little decay holds back a class or a dummy that the few rows happen to lack.
    pilot = BaselineLogit(np.asfortranarray(x[::stride]), counts[:, ::stride].copy(), decay + 0.01)
    *_, last = islice(ascent(pilot.at, pilot.at(zeros)), _PILOT_STEPS)
    point = likelihood.at(last.reached.coefficients)
    return point if -point.value < _guessing_loss(counts) else likelihood.at(zeros)


def _guessing_loss(counts: Array) -> float:
    return float(counts.sum() * np.log(len(counts)))


def _trace(model: List, likelihood: BaselineLogit, point: Point, ending: str) -> None:
    write_lines(
        [
            f"# weights:  {len(model.field('wts', Double))} ({len(point.coefficients)} variable)",
            f"initial  value {_guessing_loss(likelihood.counts):f} ",
            f"final  value {-point.value:f} ",
            ending,
        ]
    )


def _model(
    frame: ModelFrame, design: Design, outcome: _Outcome, likelihood: BaselineLogit, point: Point
) -> List:
    slopes = point.coefficients.reshape(-1, len(design.columns))
    chances = softmax(baseline_utilities(design.x, slopes)).shares
    if chances.min() < _CERTAIN:
        _note_separation(chances, outcome)
    shown = slice(int(outcome.is_binary), None)
    labels = None if outcome.is_binary else outcome.classes
    misses = outcome.counts / outcome.counts.sum(axis=0) - chances
    # R fits a network with no hidden layer, whose biases and first class stay at 0.
    network = np.pad(slopes, ((1, 0), (1, 0)))[shown]
    rank = least_squares(design.x, chances[0]).rank
    edf = float(rank * len(slopes))
    names = [f"{level}:{column}" for level in outcome.classes[1:] for column in design.columns]
    names = design.columns if outcome.is_binary else names
    parts = {
        "n": Double([len(design.columns), 0, len(network)]),
        "decay": likelihood.decay,
        "entropy": outcome.is_binary,
        "softmax": not outcome.is_binary,
        "value": -point.value,
        "wts": Double(network.ravel()),
        "fitted.values": Double.from_array(chances[shown].T, frame.rows, labels),
        "residuals": Double.from_array(misses[shown].T, frame.rows, labels),
        "lev": None if frame.response.dim else Character(outcome.classes),
        "weights": Double.from_array(likelihood.counts.sum(axis=0)[:, None], frame.rows, None),
        "deviance": -2 * point.value,
        "rank": rank,
        "lab": Character(outcome.classes),
        "coefnames": Character(design.columns),
        "vcoefnames": Character(design.columns),
        "na.action": frame.na_action,
        **design.encoding.components(),
        "edf": edf,
        "AIC": 2 * (edf - point.value),
        "Hessian": Double.from_array(point.information, names, names),
        "model": frame.to_r(),
    }
    model = List.named({name: part for name, part in parts.items() if part is not None})
    return model.with_class("multinom", "nnet")


def _note_separation(chances: Array, outcome: _Outcome) -> None:
    errors = np.abs(chances - (outcome.counts > 0)).max(axis=1)
    if errors.min() < _NO_MISS:
        note(
            f"The predictors tell '{outcome.classes[errors.argmin()]}' from the other classes"
            " without a miss, so some coefficients have no finite best value, and their standard"
            " errors mean nothing. Predictions still work; decay = 0.01 gives stable estimates."
        )
