"""A forest's predictions."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    Encoding,
    Integer,
    List,
    RError,
    Terms,
    Value,
    Vector,
    builtin,
    padded,
    row_labels,
)
from rlike.plugin.kernels import in_parallel
from rlike_trees.forest import inputs
from rlike_trees.forest.growing import leaves_reached
from rlike_trees.forest.model import (
    Ballot,
    Forest,
    checked_cutoff,
    classes_of,
    forest_of,
    proximities,
)
from rlike_trees.problem import Predictors


@builtin(
    'predict.randomForest(object, newdata, type = "response", norm.votes = TRUE,'
    " predict.all = FALSE, proximity = FALSE, nodes = FALSE, cutoff, ...)"
)
def predict_forest(
    object_: List,
    newdata: Value | None,
    type_: Literal["response", "prob", "vote", "class"],
    norm_votes: bool,
    predict_all: bool,
    proximity: bool,
    nodes: bool,
    cutoff: Double | None,
) -> Value:
    """Predict from a forest: a mean or a class, or with type = "prob" each class's share of votes.

    Without `newdata`, each training row is predicted by the trees that did not see it.

    Example:
        forest <- randomForest(factor(Ownership) ~ ., RidingMowers)
        predict(forest, data.frame(Income = 60, Lot_Size = 20), type = "prob")
    """
    classes, wants_votes = classes_of(object_), type_ in ("prob", "vote")
    if wants_votes and not classes:
        hint = "This forest predicts a number. To classify, fit it with a factor response."
        raise RError("'prob' or 'vote' not meaningful for regression", hint=hint)
    chosen = checked_cutoff(cutoff, classes) if cutoff and classes else None
    as_shares = norm_votes or type_ == "prob"
    if newdata is None:
        if predict_all or nodes or proximity:
            raise RError("predict.all, nodes and proximity need newdata")
        found = _out_of_bag(object_, wants_votes, as_shares, chosen)
        return padded(found, object_.get("na.action"))

    forest = forest_of(object_)
    cases, rows = _cases(object_, forest, newdata)
    ballot = Ballot(len(cases), classes, forest.cutoff if chosen is None else chosen)
    leaves = _poll(forest, cases, ballot, predict_all or nodes or proximity)
    result: Value = ballot.predicted(rows)
    if wants_votes:
        ballot.totals[ballot.times == 0] = NA_REAL
        result = ballot.votes(rows, as_shares)
    if predict_all:
        individual = _individual(forest, leaves, classes).with_dimnames(rows, None)
        result = List.named({"aggregate": result, "individual": individual})
    if proximity:
        result = List.named({"predicted": result, "proximity": proximities(leaves, rows)})
    if nodes:
        trees = [str(k + 1) for k in range(len(leaves))]
        result = result.with_attr("nodes", Integer.from_array(leaves.T + 1, rows, trees))
    return result


def _out_of_bag(model: List, wants_votes: bool, as_shares: bool, cutoff: Array | None) -> Vector:
    predicted = model.field("predicted", Vector)
    if not wants_votes and (cutoff is None or model.get("votes") is None):
        return predicted
    votes, times = model.field("votes", Double).array, model.field("oob.times", Double).data
    ballot = Ballot(len(times), classes_of(model), np.empty(0) if cutoff is None else cutoff)
    with np.errstate(invalid="ignore"):
        ballot.totals = np.nan_to_num(np.rint(votes * (times / votes.sum(axis=1))[:, None]))
    ballot.times, rows = times, predicted.names_vector
    return ballot.votes(rows, as_shares) if wants_votes else ballot.predicted(rows)


def _cases(model: List, forest: Forest, newdata: Value) -> tuple[Array, Character]:
    if model.get("terms") is None:
        cases = inputs.new_cases(newdata, forest.names, forest.labels)
        return cases, row_labels(inputs.as_table(newdata))
    if "dim" in newdata.attrs:
        newdata = inputs.as_table(newdata)
    frame = Encoding(Terms.from_r(model.get("terms") or NULL), forest.labels, {}).frame(newdata)
    return Predictors.of(frame.predictors).as_trained(forest.names).T, frame.rows


def _poll(forest: Forest, cases: Array, ballot: Ballot, keep_leaves: bool) -> Array:
    """Put each complete row to every tree. If asked, return the leaves, with -1 for other rows."""
    complete = np.flatnonzero(~np.isnan(cases).any(axis=1))
    rows = np.ascontiguousarray(cases[complete])
    leaves = np.full((len(forest.trees) * keep_leaves, len(cases)), -1)
    reached = in_parallel(
        lambda tree: leaves_reached(tree, rows, forest.levels), forest.trees, rows.size
    )
    for k, (tree, positions) in enumerate(zip(forest.trees, reached, strict=True)):
        ballot.add(complete, tree.prediction[positions])
        if keep_leaves:
            leaves[k, complete] = positions
    return leaves


def _individual(forest: Forest, leaves: Array, classes: list[str]) -> Vector:
    each = np.array([tree.prediction[row] for tree, row in zip(forest.trees, leaves, strict=True)])
    if not classes:
        return Double.from_array(np.where(leaves < 0, NA_REAL, each).T)
    labels = np.array([None, *classes], object)
    return Character.from_array(labels[np.where(leaves < 0, 0, each).astype(np.intp)].T)
