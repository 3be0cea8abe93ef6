"""`compare_models`: any fitted models side by side, with the score of guessing."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Double,
    FittedModel,
    Integer,
    LazyDots,
    List,
    RError,
    Value,
    as_character,
    as_list,
    builtin,
    call,
    codes_of,
    deparse_line,
    fitted_model,
    is_frame,
    listed,
    make_frame,
    note,
    number,
)
from rlike_evaluation.counts import Counts, area_under_curve, class_position

R_PACKAGE = "rlike"


@builtin("compare_models(..., data = NULL, cutoff = 0.5, positive = NULL, newdata = NULL)")
def compare_models(
    dots: LazyDots, data: Value | None, cutoff: float, positive: str | None, newdata: Value | None
) -> List:
    """Set fitted models of any kind side by side, on their training rows or on `data`.

    For classes: accuracy, the `baseline` accuracy of always guessing the commonest class,
    sensitivity, specificity and the area under the ROC curve. For numbers: RMSE, the `baseline`
    RMSE of always guessing the training mean, and MAE. AIC is that of the training fit, for models
    that have one. Of two classes the second is `positive`, when its probability is above `cutoff`.

    Example:
        logit <- glm(survived ~ gender + age, family = binomial, data = titanic)
        probit <- update(logit, family = binomial(link = "probit"))
        compare_models(logit, probit)
    """
    models, data = _models(dots), data or newdata
    if not 0 <= cutoff <= 1:
        raise RError("'cutoff' must be a probability between 0 and 1")
    _require_one_outcome(models)
    levels = next((m.levels for m in models.values() if m.task == "classification"), None)
    rows = []
    for name, model in models.items():
        if levels:
            row = _rates(name, model, data, levels, cutoff, positive)
        else:
            row = _errors(model, data)
        # A linear probability model's likelihood is not on a classifier's scale.
        row["AIC"] = NA_REAL if levels and model.task == "regression" else _aic(model)
        rows.append(row)
    if len({row["n"] for row in rows}) > 1:
        note("These models are judged on different numbers of rows, so compare them with care.")
    columns = {
        name: (Integer if name == "n" else Double)([row[name] for row in rows]) for name in rows[0]
    }
    return make_frame(columns, Character(list(models)))


def _models(dots: LazyDots) -> dict[str, FittedModel]:
    given = [
        (name or deparse_line(promise.expr), promise.value()) for name, promise in dots.items()
    ]
    if len(given) == 1 and isinstance(given[0][1], List) and not given[0][1].classes:
        items = enumerate(as_list(given[0][1]).items(), start=1)
        given = [(name or f"model {i}", model) for i, (name, model) in items]
    if not given:
        raise RError("there are no models to compare")
    for name, value in given:
        if is_frame(value):
            raise RError(f"{name} is not a fitted model", hint=f"Write data = {name}.")
    names = as_character(call("make.unique", Character([name for name, _ in given]))).tolist()
    return {name: fitted_model(value) for name, (_, value) in zip(names, given, strict=True)}


def _outcome(response: str) -> str:
    """`y`, `d$y` and `factor(y)` are one outcome, but `log(y)` is another."""
    inner = re.fullmatch(r"(?:as\.)?factor\(([^,]+)(?:,.*)?\)", response)
    return (inner[1] if inner else response).rpartition("$")[2]


def _require_one_outcome(models: Mapping[str, FittedModel]) -> None:
    for name, model in models.items():
        if model.response is None:
            raise RError(f"{name} is a {model.kind.title}, which predicts no outcome")
    outcomes = dict.fromkeys(_outcome(model.response or "") for model in models.values())
    if len(outcomes) > 1:
        note(f"These models predict {listed(outcomes)}. Compare them only if that is one outcome.")


def _aic(model: FittedModel) -> float:
    return number(call("AIC", model.value)) if "likelihood" in model.kind.capabilities else NA_REAL


def _errors(model: FittedModel, data: Value | None) -> dict[str, float]:
    truth = model.observed(data).data
    misses = truth - model.numbers(data)
    truth, misses = truth[~np.isnan(misses)], misses[~np.isnan(misses)]
    _require_rows(misses)
    return {
        "n": len(misses),
        "RMSE": np.sqrt(np.mean(misses**2)),
        "baseline": np.sqrt(np.mean((truth - np.nanmean(model.observed().data)) ** 2)),
        "MAE": np.abs(misses).mean(),
    }


def _require_rows(judged: Array) -> None:
    if len(judged) == 0:
        raise RError("no row has both a prediction and an outcome")


def _classified(
    name: str, model: FittedModel, data: Value | None, count: int
) -> tuple[Array, Array]:
    """Each row's true class, or -1, and a score for each class."""
    if model.task == "regression" and count == 2 and np.isin(model.observed().data, (0, 1)).all():
        scores = model.numbers(data)  # a linear probability model
        truth = np.nan_to_num(model.observed(data).data, nan=-1).astype(np.int64)
        return truth, np.column_stack([1 - scores, scores])
    if model.task != "classification" or len(model.levels) != count:
        raise RError(f"{name} does not predict the same {count} classes as the other models")
    if model.has_probabilities:
        return codes_of(model.observed(data)), model.probabilities(data)
    certain = np.vstack([np.eye(count), np.full(count, np.nan)])
    return codes_of(model.observed(data)), certain[codes_of(model.classes(data))]


def _rates(
    name: str,
    model: FittedModel,
    data: Value | None,
    levels: list[str],
    cutoff: float,
    positive: str | None,
) -> dict[str, float]:
    truth, scores = _classified(name, model, data, len(levels))
    known = (truth >= 0) & ~np.isnan(scores).any(axis=1)
    truth, scores = truth[known], scores[known]
    _require_rows(truth)
    baseline = np.bincount(truth).max() / len(truth)
    if len(levels) > 2:
        if cutoff != 0.5 or positive is not None:
            raise RError("'cutoff' and 'positive' need exactly two classes")
        return {
            "n": len(truth),
            "accuracy": np.mean(scores.argmax(axis=1) == truth),
            "baseline": baseline,
        }
    own = model.levels if model.task == "classification" else levels
    wanted = levels[class_position(positive or levels[1], levels)]
    event = (own if wanted in own else levels).index(wanted)
    counts = Counts.at(np.array([cutoff]), scores[:, event], truth == event, inclusive=False)
    return {
        "n": len(truth),
        "accuracy": counts.accuracy[0],
        "baseline": baseline,
        "sensitivity": counts.sensitivity[0],
        "specificity": counts.specificity[0],
        "AUC": area_under_curve(scores[:, event], truth == event),
    }
