"""A tree's predictions and residuals."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Context,
    Double,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_double,
    builtin,
    make_factor,
    number,
    padded,
)
from rlike_trees.cart.model import classes_of, encoding_of, predictor_names, require_tree, routes_of
from rlike_trees.problem import Predictors


@builtin(
    'predict.rpart(object, newdata, type = c("vector", "prob", "class", "matrix"),'
    " na.action = na.pass, ...)"
)
def predict_rpart(
    object_: List,
    newdata: Value | None,
    type_: Literal["vector", "prob", "class", "matrix"],
    na_action: Value,
    context: Context,
) -> Vector:
    """Predict from a tree: a mean, the probability of each class, or with type = "class" a class.

    Example:
        tree <- rpart(Ownership ~ ., RidingMowers)
        predict(tree, data.frame(Income = 60, Lot_Size = 20), type = "class")
    """
    classes = classes_of(require_tree(object_))
    kind = "prob" if classes and not context.supplied("type") else type_
    if kind in ("prob", "class") and not classes:
        hint = 'This is a regression tree. For classes, fit it with method = "class".'
        raise RError('Invalid prediction for "rpart" object', hint=hint)
    if newdata is None:
        where = object_.field("where", Integer)
        found = _predictions(object_, classes, kind, where.data - 1, where.names_vector)
        return padded(found, object_.get("na.action"))
    frame, routes = encoding_of(object_).frame(newdata, na_action=na_action), routes_of(object_)
    x = Predictors.of(frame.predictors).as_trained(predictor_names(object_))
    use_surrogate = int(number(object_.field("control", List).get("usesurrogate")))
    reached = routes.descend(x, np.arange(x.shape[1]), use_surrogate)
    rows = frame.rows if len(routes.splits) else None  # R leaves a bare root's predictions unnamed
    return _predictions(object_, classes, kind, reached, rows)


def _predictions(
    model: List, classes: list[str], kind: str, nodes: Array, rows: Character | None
) -> Vector:
    frame = model.field("frame", List)
    values = frame.field("yval", Double).data[nodes]
    if kind == "class":
        factor = make_factor(values.astype(np.int64) - 1, classes)
        return factor.with_attrs({"names": rows, **factor.attrs}) if rows else factor
    if kind == "vector" or not classes:
        return Double(values).with_names(rows)
    details = frame.field("yval2", Double).array[nodes]
    if kind == "matrix":
        return Double.from_array(details, rows, None)
    return Double.from_array(details[:, len(classes) + 1 : -1], rows, classes)


@builtin('residuals.rpart(object, type = c("usual", "pearson", "deviance"), ...)')
def residuals_rpart(object_: List, type_: Literal["usual", "pearson", "deviance"]) -> Vector:
    """The response less its prediction. For classes, the loss from each row's prediction."""
    classes, where = classes_of(require_tree(object_)), object_.field("where", Integer)
    y = as_double(object_.get("y") or NULL)
    if len(y) == 0:
        raise RError("the tree did not keep its response", hint="Fit it again without y = FALSE.")
    fitted = _predictions(object_, classes, "vector", where.data - 1, None).data
    if not classes:
        return padded(Double(y.data - fitted, y.keeping("names")), object_.get("na.action"))
    actual = y.data.astype(np.intp) - 1
    shares = _predictions(object_, classes, "prob", where.data - 1, None).array
    share = shares[np.arange(len(y)), actual]
    if type_ == "usual":
        loss = object_.field("parms", List).field("loss", Double).array
        residuals = loss[actual, fitted.astype(np.intp) - 1]
    else:
        residuals = (1 - share) / share if type_ == "pearson" else -2 * np.log(share)
    return padded(Double(residuals), object_.get("na.action"))
