"""Using what `train` returns: its predictions, its tables and its explanation."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Dots,
    Double,
    Encoding,
    Example,
    Invisible,
    List,
    ModelKind,
    RError,
    Task,
    Training,
    Value,
    Vector,
    as_character,
    as_evaluated,
    as_list,
    broom_table,
    builtin,
    call,
    explanation,
    fitted_model,
    formula_training,
    incomplete_rows,
    listed,
    make_frame,
    missing_column,
    note,
    number,
    overview,
    performance,
    plain,
    row_count,
    row_labels,
    row_names,
    training_frame,
)
from rlike_evaluation.control import scheme_title, setting
from rlike_evaluation.methods import OUTCOME
from rlike_evaluation.tuning import Fit, as_columns, candidate, worded

R_PACKAGE = "caret"


def final_fit(model: List) -> Fit:
    levels = model.get("levels")
    classes = levels.tolist() if isinstance(levels, Character) else []
    return Fit(model.field("finalModel", List), model.get("preProcess") or NULL, classes)


def final_inputs(model: List, newdata: Value | None) -> List:
    """The columns that the final model was fitted to, before any preprocessing."""
    if model.inherits("train.formula"):
        encoding = Encoding.of_model(model)
        frame = training_frame(model) if newdata is None else encoding.frame(newdata)
        return as_columns(encoding.design(frame).without_intercept(), frame)
    kept = model.field("trainingData", List)
    table = kept if newdata is None else as_list(call("as.data.frame", newdata))
    names = [name for name in kept.names or [] if name != OUTCOME]
    if absent := [name for name in names if table.get(name) is None]:
        raise missing_column(absent[0], table.names or [])
    return make_frame({name: table.field(name, Value) for name in names}, row_names(table))


@builtin('predict.train(object, newdata = NULL, type = "raw", na.action = na.omit, ...)')
def predict_train(
    object_: List, newdata: Value | None, type_: Literal["raw", "prob"], na_action: Value
) -> Value:
    """The chosen model's predictions, or with `type = "prob"` the probability of each class."""
    fit, x = final_fit(object_), final_inputs(object_, newdata)
    if object_.inherits("train.formula") and incomplete_rows(x).any():
        size, x = row_count(x), as_list(call(na_action, x))
        if row_count(x) < size:
            note(
                f"Only {row_count(x):,} of the {size:,} rows are complete, and the others get no"
                " prediction. Add na.action = na.pass to keep the rows in line."
            )
    is_named = not (fit.model.inherits("knn3") or fit.model.inherits("knnreg"))
    if type_ == "prob":
        if not fit.levels:
            raise RError("only classification models that produce probabilities are allowed")
        return make_frame(fit.probabilities(x), row_names(x) if is_named else None)
    predicted = fit.predictions(x)
    return predicted.with_names(row_labels(x) if is_named and not fit.levels else None)


def _uniform(model: List, newdata: List) -> Value:
    fit, x = final_fit(model), final_inputs(model, newdata)
    if not fit.levels:
        return fit.predictions(x)
    columns = [column.data for column in fit.probabilities(x).values()]
    return Double.from_array(np.column_stack(columns), None, fit.levels)


def _training(model: List) -> Training:
    if model.inherits("train.formula"):
        return formula_training(model)
    data = model.field("trainingData", List)
    task: Task = "classification" if final_fit(model).levels else "regression"
    return Training(task, data, (data.names or [])[:-1], OUTCOME)


_FOLDS = 'data = d, method = "glm", trControl = trainControl("cv", 2))'

TRAIN = ModelKind(
    name="train",
    package="caret",
    r_class="train",
    title="tuned model",
    examples=[
        Example("classification", f"train(gender ~ age + pclass, {_FOLDS}", "titanic"),
        Example(
            "regression", f"train(mpg ~ wt + cyl, {_FOLDS}", "transform(mtcars, cyl = factor(cyl))"
        ),
    ],
    capabilities={"predict", "probabilities"},
    predict=_uniform,
    training=_training,
)


@builtin("summary.train(object, ...)")
def summary_train(object_: List, dots: Dots) -> Value | Invisible:
    """The summary of the final model."""
    return as_evaluated(call("summary", object_.get("finalModel"), dots))


@builtin("fitted.train(object, ...)")
def fitted_train(object_: List) -> Vector:
    """The final model's predictions for the training rows."""
    x = final_inputs(object_, None)
    return final_fit(object_).predictions(x).with_names(row_labels(x))


@builtin("residuals.train(object, ...)")
def residuals_train(object_: List) -> Value:
    """The training outcomes less the final model's predictions."""
    if final_fit(object_).levels:
        raise RError("residuals() only produces values on numeric outcomes")
    return call("-", object_.field("trainingData", List).get(OUTCOME), fitted_train(object_))


def _resampled(model: List) -> dict[str, Value]:
    """The chosen candidate's average for each measure."""
    best = int(row_names(model.field("bestTune", List)).data[0]) - 1
    row = candidate(model.field("results", List), best)
    return {name: row[name] for name in as_character(model.get("perfNames") or NULL).tolist()}


@builtin("getTrainPerf(x)")
def get_train_perf(x: List) -> List:
    """The resampled performance of the chosen model."""
    figures = {f"Train{name}": value for name, value in _resampled(x).items()}
    return make_frame({**figures, "method": x.field("method", Character)})


@builtin("tidy.train(x, ...)", package="broom")
def tidy_train(x: List) -> List:
    """Each candidate's resampled performance."""
    return broom_table(dict(x.field("results", List).items()))


@builtin("glance.train(x, ...)", package="broom")
def glance_train(x: List) -> List:
    """The chosen settings and their resampled performance."""
    return broom_table({**candidate(x.field("bestTune", List), 0), **_resampled(x)})


@builtin("explain.train(model, ...)", package="rlike")
def explain_train(model: List) -> Value:
    """Read a tuned model in plain words."""
    fitted, count = fitted_model(model), row_count(model.field("results", List))
    title = fitted_model(model.field("finalModel", List)).kind.title
    choice = estimate = None
    if count > 1:
        chosen = listed(worded(candidate(model.field("bestTune", List), 0), " = "))
        choice = f"Of the {count} candidates, it chose {chosen}, by {setting(model, 'metric')}."
    if count:
        figures = listed(f"{n} {plain(number(x))}" for n, x in _resampled(model).items())
        estimate = (
            f"On rows that were held out, it averaged {figures}. That is the better guide to how"
            f" it will do on new rows. The resampling was:"
            f" {scheme_title(model.field('control', List))}."
        )
    return explanation(overview(fitted, title), choice, performance(fitted), estimate)
