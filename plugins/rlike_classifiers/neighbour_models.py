"""caret's `knn3` and `knnreg`: nearest neighbours as models that keep their rows and predict."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Double,
    Invisible,
    List,
    ModelFrame,
    Promise,
    RError,
    Value,
    Vector,
    builtin,
    call,
    levels_of,
    make_factor,
    model_frame,
    number,
    require_finite,
    session_stream,
    table_of,
    write,
)
from rlike_classifiers import cases
from rlike_classifiers.neighbours import checked_k
from rlike_classifiers.searching import Search
from rlike_classifiers.voting import elected, tally

R_PACKAGE = "caret"

_DOC = """k nearest neighbours as a model, which `predict` applies to new rows.

`knn3` classifies and `knnreg` predicts numbers. Put the predictors on one scale first.

Example:
    m <- knn3(Species ~ ., data = iris, k = 5)
    predict(m, iris[c(1, 71, 120), ])
    predict(knnreg(mpg ~ wt, data = mtcars, k = 3), data.frame(wt = 3))
"""


def _fit(name: str, frame: ModelFrame, k: int) -> List:
    design = cases.numeric_design(frame)
    require_finite(design.x, design.columns, "no missing values are allowed", design.rows)
    y: Vector = cases.classes_of(frame) if name == "knn3" else frame.response
    if name == "knnreg":
        y = Double(table_of(y, "y must be numeric").data[:, 0])
    if y.has_na() or not design.columns:
        raise RError("the model needs predictors, and an outcome with no missing values")
    learnt = List.named({"y": y, "X": Double.from_array(design.x, design.rows, design.columns)})
    k = checked_k(k, frame.size)
    components = {"learn": learnt, "k": float(k), **design.encoding.components()}
    return cases.classifier(components, frame, name)


def _declare(name: str) -> None:
    @builtin(f"{name}(x, y, k = 5, ...)", generic=True, doc=_DOC)
    def from_table(x: Value, y: Vector, k: int) -> List:
        return _fit(name, cases.frame_of_table(x, y, "'x' and 'y' have different lengths"), k)

    @builtin(f"{name}.formula(formula, data, subset, na.action, k = 5, ...)", doc=_DOC)
    def from_formula(
        formula: Value, data: Value | None, subset: Promise | None, na_action: Value | None, k: int
    ) -> List:
        frame = model_frame(formula, data, subset=subset, na_action=na_action, drop_unused=False)
        return _fit(name, frame, k)


_declare("knn3")
_declare("knnreg")


def _outcome(model: List) -> Vector:
    return model.field("learn", List).field("y", Vector)


def _averages(model: List, newdata: Value | None, values: Array) -> Array:
    """The mean of `values` over each new row's neighbours, or NA for an incomplete row."""
    x = cases.new_numbers(model, newdata)[0]
    complete = np.isfinite(x).all(axis=1)
    search = Search(model.field("learn", List).field("X", Double).array, x[complete])
    totals, sizes = tally(search, values, int(number(model.get("k"))))
    result = np.full((len(x), values.shape[1]), NA_REAL)
    result[complete] = totals / sizes[:, None]
    return result


def vote_shares(model: List, newdata: Value | None) -> Double:
    y = _outcome(model)
    return Double.from_array(_averages(model, newdata, cases.indicators(y).T), None, levels_of(y))


@builtin('predict.knn3(object, newdata, type = c("prob", "class"), ...)')
def predict_knn3(object_: List, newdata: Value, type_: Literal["prob", "class"]) -> Value:
    """Each class's share of the vote, or with `type = "class"` the winner."""
    shares = vote_shares(object_, newdata)
    # Whichever is asked for, caret draws as class::knn does, and again to settle each tied vote.
    winners = elected(shares.array)
    leading = shares.array == shares.array.max(axis=1, keepdims=True)
    for row in np.flatnonzero(leading.sum(axis=1) > 1):
        tied = np.flatnonzero(leading[row])
        winners[row] = tied[session_stream().one_index(len(tied))]
    return shares if type_ == "prob" else make_factor(winners, levels_of(_outcome(object_)))


@builtin("predict.knnreg(object, newdata, ...)")
def predict_knnreg(object_: List, newdata: Value) -> Double:
    """The mean outcome of each new row's neighbours."""
    return Double(_averages(object_, newdata, _outcome(object_).data[:, None])[:, 0])


@builtin("print.knn3(x, ...)", "print.knnreg(x, ...)")
def print_neighbour_model(x: List) -> Invisible:
    """Show k, and the sizes of any classes."""
    title = f"{number(x.get('k')):.0f}-nearest neighbor"
    if x.inherits("knnreg"):
        write(f"{title} regression model\n")
    else:
        write(f"{title} model\nTraining set outcome distribution:\n")
        call("print", call("table", _outcome(x)))
        write("\n")
    return Invisible(x)
