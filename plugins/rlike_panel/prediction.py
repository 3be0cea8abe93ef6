"""Fitted values and predictions of a panel model, and its description for the generic tools."""

from __future__ import annotations

from typing import get_args

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Double,
    Encoding,
    Example,
    List,
    ModelKind,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_integer,
    as_list,
    augmented,
    broom_table,
    builtin,
    call,
    is_frame,
    note,
    take_rows,
    training_frame,
    warn,
)
from rlike_panel.effects import fixed_effects
from rlike_panel.fitting import uses_series, with_series
from rlike_panel.frames import index_of
from rlike_panel.panels import Dimension
from rlike_panel.problem import Problem, coefficient_names


@builtin("fitted.plm(object, model = NULL, effect = NULL, ...)")
def fitted(object_: List) -> Double:
    """The fitted values of the transformed regression. `predict` gives them in the data's units."""
    residuals = object_.field("residuals", Double)
    return Double(response(object_).data - residuals.data)


@builtin("pmodel.response(object, ...)")
def response(object_: List) -> Double:
    """The response as the estimator transforms it."""
    y = Problem.of_model(object_).transformed()[0][:, -1]
    return Double(y.copy(), object_.field("residuals", Double).attrs)


@builtin("model.matrix.plm(object, model = NULL, effect = NULL, ...)")
def model_matrix(object_: List) -> Double:
    """The predictors as the estimator transforms them."""
    names = coefficient_names(object_)
    x, _ = Problem.of_model(object_).regression(names)
    return Double.from_array(x, object_.field("residuals", Double).names_vector, names)


@builtin('predict.plm(object, newdata = NULL, na.fill = !inherits(newdata, "pdata.frame"), ...)')
def predict(object_: List, newdata: Value | None, na_fill: bool) -> Vector:
    """Predictions in the data's units.

    A within model adds each individual's effect if `newdata` is a `pdata.frame`, and otherwise
    their mean. With `na.fill = TRUE`, an individual that it never saw gets the mean too.
    """
    problem, coefficients = Problem.of_model(object_), object_.field("coefficients", Double)
    if newdata is None:
        if problem.estimator != "within" and problem.estimator != "random":
            return fitted(object_)
        residuals = object_.field("residuals", Double)
        left = residuals.data if problem.components is None else problem.net_of(coefficients)[:, 0]
        return Double(problem.table[:, -1] - left, residuals.attrs)
    if problem.estimator == "fd":
        note("A first-difference model predicts changes, so newdata must hold changes too.")
    result = _without_effects(object_, newdata)
    if problem.estimator != "within":
        return result
    effects = float(problem.net_of(coefficients).mean())
    if newdata.inherits("pdata.frame"):
        own = _own_effects(problem, coefficients, index_of(newdata))
        return Double(result.data + np.where(np.isnan(own) & na_fill, effects, own), result.attrs)
    warn(
        "Data supplied in argument 'newdata' is not a pdata.frame; weighted mean of fixed effects"
        " as in original model used for prediction, see ?predict.plm."
    )
    return Double(result.data + effects, result.attrs)


@builtin("augment.plm(x, newdata = NULL, ...)", package="broom")
def augment(x: List, newdata: List | None) -> List:
    """The model's rows with its residuals and fitted values, or else new rows with predictions."""
    if newdata is not None:
        return augmented(newdata, {".fitted": as_double(_predict_quietly(x, newdata))})
    residuals, frame = x.field("residuals", Double).bare(), training_frame(x)
    if len(residuals) != frame.size:
        raise Unsupported("a between or first-difference model has no residual for each row")
    added = {
        ".fitted": Double(as_double(frame.response).data - residuals.data),
        ".resid": residuals,
    }
    return broom_table({**frame.columns, **added})


def _without_effects(model: List, newdata: Value) -> Double:
    encoding, coefficients = Encoding.of_model(model), model.field("coefficients", Double)
    if is_frame(newdata) and uses_series(encoding.terms.formula):
        newdata = with_series(
            as_list(newdata), index_of(newdata, model.field("index", List).names_vector)
        )
    design = encoding.encode(newdata)
    x = design.x[:, [design.columns.index(name) for name in coefficients.names or []]]
    return Double(x @ coefficients.data).with_names(design.rows)


def _own_effects(problem: Problem, coefficients: Double, keys: List) -> Array:
    total = np.zeros(len(keys.item(0)))
    for position, dimension in enumerate(get_args(Dimension)):
        if problem.effect in (dimension, "twoways"):
            effects = fixed_effects(problem, coefficients, dimension)
            if problem.effect == "twoways" and dimension == "time":
                effects = effects - effects[0]
            known = as_integer(call("match", keys.item(position), problem.panel[position].labels))
            total += take_rows(Double(effects), known.data - 1).data
    return total


def _predict_quietly(model: List, newdata: List) -> Value:
    """Rows that have the index's columns get their individual's own effect."""
    problem, coefficients = Problem.of_model(model), model.field("coefficients", Double)
    result, index = _without_effects(model, newdata).data, model.field("index", List)
    if problem.estimator != "within":
        return Double(result)
    own = np.full(len(result), NA_REAL)
    if all(newdata.get(name) for name in index.names or []):
        own = _own_effects(problem, coefficients, index_of(newdata, index.names_vector))
    return Double(result + np.where(np.isnan(own), problem.net_of(coefficients).mean(), own))


PLM = ModelKind(
    name="plm",
    package="plm",
    r_class="plm",
    title="panel regression",
    examples=[
        Example(
            "regression", 'plm(inv ~ value + capital, data = d, model = "random")', "plm::Grunfeld"
        )
    ],
    capabilities={"formula", "predict", "coefficients"},
    predict=_predict_quietly,
)
