"""`randomForest()`: checking its arguments, and building the result."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from rlike.plugin.api import (
    Array,
    Builtin,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    List,
    ModelFrame,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    make_frame,
    model_frame,
    number,
    require_memory,
    row_labels,
    warn,
    with_progress,
    write_lines,
)
from rlike_trees.forest.growing import Limits, leaves_reached
from rlike_trees.forest.inputs import TestData, TrainingData, as_table
from rlike_trees.forest.model import Ballot, Forest, checked_cutoff, in_class_order, proximities
from rlike_trees.forest.sampling import Sampler
from rlike_trees.forest.scoring import Score, importance_tables
from rlike_trees.forest.training import Grown, grow_trees
from rlike_trees.problem import Criterion, Problem

_MOST_LEVELS_IN_FULL = 10
"""Beyond this, a factor's levels are ranked, rather than divided in every way."""
_LEAST_BYTES_A_TREE = 1000


@builtin(
    "randomForest(x, y = NULL, xtest = NULL, ytest = NULL, ntree = 500, mtry, weights = NULL,"
    " replace = TRUE, classwt = NULL, cutoff, strata, sampsize, nodesize, maxnodes = NULL,"
    " importance = FALSE, localImp = FALSE, nPerm = 1, proximity = FALSE, oob.prox = proximity,"
    " norm.votes = TRUE, do.trace = FALSE, keep.forest = is.null(xtest), corr.bias = FALSE,"
    " keep.inbag = FALSE, ...)",
    generic=True,
)
def random_forest(
    x: Value,
    y: Vector | None,
    xtest: Value | None,
    ytest: Vector | None,
    ntree: int,
    mtry: float | None,
    weights: Double | None,
    replace: bool,
    classwt: Double | None,
    cutoff: Double | None,
    strata: Vector | None,
    sampsize: Double | None,
    nodesize: int | None,
    maxnodes: int | None,
    importance: bool,
    n_perm: int,
    proximity: bool,
    oob_prox: bool,
    norm_votes: bool,
    do_trace: int,
    keep_forest: bool,
    keep_inbag: bool,
    context: Context,
) -> List:
    """Grow many trees, each on a random sample of the rows, and let them vote.

    Give a formula and data, or a table `x` and a response `y`. A factor response is classified.
    Each row is judged by the trees that did not see it, which gives the out-of-bag (OOB) error.

    ntree: the number of trees. mtry: the predictors drawn for each split; by default the square
    root of their number for classes, and a third of it for numbers.
    nodesize: a node this small is not split. maxnodes: the most leaves in a tree.
    sampsize, replace: the rows drawn for each tree; give a size for each class to balance them.
    cutoff: the class whose share of the votes is the greatest multiple of its cutoff wins.
    importance: TRUE also measures how much shuffling each predictor raises the error.

    Example:
        set.seed(1)
        forest <- randomForest(factor(survived) ~ gender + age + pclass, titanic, ntree = 100)
        forest
        importance(forest)
    """
    if y is None:
        raise Unsupported("rlike cannot grow a forest without a response, 'y'.")
    data = TrainingData.of(x, y)
    test = None if xtest is None else TestData.of(xtest, ytest, data)
    if min(ntree, n_perm, 1 if maxnodes is None else maxnodes) < 1:
        raise RError("ntree, maxnodes and nPerm must be at least 1")
    require_memory(ntree * n_perm, bytes_each=_LEAST_BYTES_A_TREE)
    classes, names, rows = data.classes, data.predictors.names, row_labels(data.table)
    sampler = Sampler.of(data.y, sampsize, strata, weights, replace)
    limits, shares = _limits(data, mtry, nodesize, maxnodes), _cutoff(cutoff, classes)

    seed = int(number(call("sample.int", 2**31 - 1, 1)))
    trees = grow_trees(_problem(data, classwt), sampler, limits, seed, ntree, n_perm * importance)
    score = Score(Ballot(data.size, classes, shares), data.response, rows, "OOB")
    keep_draws = keep_inbag or proximity
    grown = _followed(with_progress(trees, ntree, "trees"), score, do_trace, keep_draws)
    forest = Forest([one.tree for one in grown], names, data.levels, data.predictors.labels, shares)

    parts = {
        "call": context.matched_call("randomForest"),
        "type": "classification" if classes else "regression",
        **score.components(norm_votes),
        "oob.times": (Double if classes else Integer)(score.ballot.times),
        **({"classes": Character(classes)} if classes else {}),
        **importance_tables(grown, names, classes),
        "localImportance": None,
        "proximity": _nearness(forest, grown, data, oob_prox) if proximity else None,
        "ntree": float(ntree),
        "mtry": float(limits.mtry),
        "forest": forest.to_r() if keep_forest else None,
        **({} if classes else {"coefs": None}),
        "y": data.y,
        "test": None if test is None else _tested(forest, test, classes, norm_votes),
        "inbag": Integer.from_array(_draws(grown).T, rows, None) if keep_inbag else None,
    }
    return List.named(parts).with_attr("predictors", data.table).with_class("randomForest")


def _limits(
    data: TrainingData, mtry: float | None, nodesize: int | None, maxnodes: int | None
) -> Limits:
    if nodesize is None:
        nodesize = 1 if data.classes else 5
    tried = _tried(mtry, len(data.levels), bool(data.classes))
    return Limits(tried, min(nodesize, data.size), min(maxnodes or data.size, data.size))


def _cutoff(cutoff: Double | None, classes: list[str]) -> Array:
    if cutoff is None or not classes:
        return np.ones(len(classes)) / max(len(classes), 1)
    return checked_cutoff(cutoff, classes)


def _problem(data: TrainingData, classwt: Double | None) -> Problem:
    class_weight, weight = _class_weights(classwt, data.response, data.classes), np.ones(data.size)
    criterion = Criterion.of(
        class_weight, weight, entropy=False, min_bucket=1, most_levels=_MOST_LEVELS_IN_FULL
    )
    return Problem(data.predictors.x, data.levels, data.response, weight, criterion)


def _draws(grown: list[Grown]) -> Array:
    return np.array([one.drawn for one in grown])


def _nearness(forest: Forest, grown: list[Grown], data: TrainingData, out_of_bag: bool) -> Value:
    cases = np.ascontiguousarray(data.predictors.x.T)
    leaves = np.array([leaves_reached(tree, cases, forest.levels) for tree in forest.trees])
    left_out = (_draws(grown) > 0) & out_of_bag
    return proximities(np.where(left_out, -1, leaves), row_labels(data.table))


def _tested(forest: Forest, test: TestData, classes: list[str], norm_votes: bool) -> List:
    everyone = np.arange(len(test.cases))
    score = Score(Ballot(len(everyone), classes, forest.cutoff), test.response, test.rows, "Test")
    for tree in forest.trees:
        score.add(everyone, tree.prediction[leaves_reached(tree, test.cases, forest.levels)])
    return List.named({**score.components(norm_votes), "proximity": None})


def _followed(growing: Iterable[Grown], score: Score, trace: int, keep_draws: bool) -> list[Grown]:
    """Score each tree as it comes, and let go of its rows."""
    grown: list[Grown] = []
    nothing = np.empty(0)
    for count, one in enumerate(growing, start=1):
        score.add(one.unseen, one.predictions)
        drawn = one.drawn if keep_draws else nothing
        grown.append(one._replace(drawn=drawn, unseen=nothing, predictions=nothing))
        if trace > 0 and count % trace == 0:
            write_lines(score.trace(count == trace))
    return grown


def _tried(mtry: float | None, width: int, classifies: bool) -> int:
    if mtry is None:
        return math.isqrt(width) if classifies else max(width // 3, 1)
    if not 1 <= mtry <= width:
        warn("invalid mtry: reset to within valid range")
    return round(min(mtry, width)) if mtry >= 1 else 1


def _class_weights(classwt: Double | None, response: Array, classes: list[str]) -> Array:
    """What a row counts for, so that each class as a whole has its share of `classwt`."""
    if classwt is None or not classes:
        return np.ones(len(classes))
    if len(classwt) != len(classes):
        raise RError("length of classwt not equal to number of classes")
    priors = in_class_order(classwt, classes, "classwt")
    if not (priors > 0).all():
        raise RError("classwt must be positive")
    return np.asarray(priors / priors.sum() * len(response) / np.bincount(response.astype(np.intp)))


@builtin("randomForest.formula(formula, data = NULL, ..., subset, na.action = na.fail)")
def random_forest_formula(
    formula: Value,
    data: Value | None,
    dots: Dots,
    subset: Promise | None,
    na_action: Value,
    context: Context,
) -> List:
    """Grow a random forest from a formula. `?randomForest` describes the arguments."""
    must_be_complete = isinstance(na_action, Builtin) and na_action.name == "na.fail"
    action = "na.pass" if must_be_complete else na_action
    if isinstance(data, Vector) and data.is_matrix:
        data = as_table(data)
    frame = model_frame(formula, data, subset=subset, na_action=action, drop_unused=False)
    if must_be_complete:
        _require_complete(frame)
    x, y = make_frame(frame.predictors, frame.row_names), frame.response.with_names(frame.rows)
    fitted = as_list(call("randomForest.default", x, y, dots))
    written = context.matched_call("randomForest")
    parts = {"call": written, "terms": frame.terms.to_r()}
    fitted = fitted.updated({**parts, "na.action": frame.na_action} if frame.na_action else parts)
    return fitted.with_class("randomForest.formula", "randomForest")


def _require_complete(frame: ModelFrame) -> None:
    for name, column in frame.columns.items():
        if column.has_na():
            raise RError(
                "missing values in object",
                hint=f"{name} has missing values. Add na.action = na.omit to drop those rows,"
                " or na.action = na.roughfix to fill the gaps.",
            )
