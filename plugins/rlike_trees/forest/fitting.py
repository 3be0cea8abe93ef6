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
    as_double,
    as_list,
    builtin,
    call,
    codes_of,
    is_factor,
    make_frame,
    model_frame,
    number,
    require_memory,
    row_labels,
    warn,
    with_levels,
    with_progress,
    write_lines,
)
from rlike_trees.forest import inputs
from rlike_trees.forest.growing import Limits, leaves_reached
from rlike_trees.forest.model import Ballot, Forest, checked_cutoff, in_class_order, proximities
from rlike_trees.forest.sampling import Sampler
from rlike_trees.forest.scoring import Score, importance_tables
from rlike_trees.forest.training import Grown, grow_trees
from rlike_trees.problem import Criterion, Problem

_MOST_LEVELS_IN_FULL = 10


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
    table = inputs.as_table(x)
    predictors, levels = inputs.training_predictors(inputs.columns_in(table))
    (width, size), rows = predictors.x.shape, row_labels(table)
    y, response, classes = inputs.training_response(y, size)
    if min(ntree, n_perm, 1 if maxnodes is None else maxnodes) < 1:
        raise RError("ntree, maxnodes and nPerm must be at least 1")
    require_memory(ntree, bytes_each=1000)
    sampler = _sampler(y, sampsize, strata, weights, replace)
    shares = np.ones(len(classes)) / max(len(classes), 1)
    shares = checked_cutoff(cutoff, classes) if cutoff and classes else shares
    criterion = Criterion.of(
        _class_weights(classwt, response, classes), np.ones(size), False, 1, _MOST_LEVELS_IN_FULL
    )
    problem = Problem(predictors.x, levels, response, np.ones(size), criterion)
    cases = (
        None if xtest is None else _test_cases(xtest, ytest, predictors.names, predictors.labels)
    )

    least = (1 if classes else 5) if nodesize is None else nodesize
    limits = Limits(_tried(mtry, width, bool(classes)), least, min(maxnodes or size, size))
    seed = int(number(call("sample.int", 2**31 - 1, 1)))
    score = Score(Ballot(size, classes, shares), response, rows, "OOB")
    growing = grow_trees(problem, sampler, limits, seed, ntree, n_perm * importance)
    grown = _followed(
        with_progress(growing, ntree, "trees"), score, do_trace, keep_inbag or proximity
    )
    forest = Forest(
        [one.tree for one in grown], predictors.names, levels, predictors.labels, shares
    )

    nearness = _nearness(forest, grown, predictors.x.T, rows, oob_prox) if proximity else None
    test = None
    if xtest is not None and cases is not None:
        truth = None if ytest is None else _test_response(ytest, classes)
        labels = row_labels(inputs.as_table(xtest))
        tested = Score(Ballot(len(cases), classes, shares), truth, labels, "Test")
        for tree in forest.trees:
            tested.add(np.arange(len(cases)), tree.prediction[leaves_reached(tree, cases, levels)])
        test = List.named({**tested.components(norm_votes), "proximity": None})
    purity = np.mean([one.purity for one in grown], axis=0)
    damage = [one.damage for one in grown if one.damage is not None]
    drawn = np.array([one.drawn for one in grown]).T
    parts = {
        "call": context.matched_call("randomForest"),
        "type": "classification" if classes else "regression",
        **score.components(norm_votes),
        "oob.times": (Double if classes else Integer)(score.ballot.times),
        **({"classes": Character(classes)} if classes else {}),
        **importance_tables(purity, damage, predictors.names, classes),
        "localImportance": None,
        "proximity": nearness,
        "ntree": float(ntree),
        "mtry": float(limits.mtry),
        "forest": forest.to_r() if keep_forest else None,
        **({} if classes else {"coefs": None}),
        "y": y,
        "test": test,
        "inbag": Integer.from_array(drawn, rows, None) if keep_inbag else None,
    }
    return List.named(parts).with_attr("predictors", table).with_class("randomForest")


def _sampler(
    y: Vector, sampsize: Double | None, strata: Vector | None, weights: Double | None, replace: bool
) -> Sampler:
    size = len(y)
    for name, given in (("weights", weights), ("strata", strata)):
        if given is not None and len(given) != size:
            raise RError(f"{name} must have one element for each of the {size} rows")
    if sampsize is not None and len(sampsize) > 1 and not is_factor(y):
        raise RError("sampsize should be of length one")
    sampsize = sampsize or Double([size if replace else math.ceil(0.632 * size)])
    return Sampler.of(sampsize, strata or y, weights.data if weights else None, replace)


def _nearness(
    forest: Forest, grown: list[Grown], cases: Array, rows: Character, out_of_bag: bool
) -> Value:
    leaves = np.array([leaves_reached(tree, cases, forest.levels) for tree in forest.trees])
    seen = np.array([one.drawn > 0 for one in grown]) & out_of_bag
    return proximities(np.where(seen, -1, leaves), rows)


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


def _test_cases(
    xtest: Value, ytest: Vector | None, names: list[str], labels: dict[str, list[str]]
) -> Array:
    cases = np.ascontiguousarray(inputs.new_cases(xtest, names, labels))
    if np.isnan(cases).any():
        raise RError("NA not permitted in xtest", hint=inputs.FILL_OR_DROP)
    if ytest is not None and len(ytest) != len(cases):
        raise RError("length of ytest must be the same as the rows of xtest")
    return cases


def _test_response(ytest: Vector, classes: list[str]) -> Array:
    if ytest.has_na():
        raise RError("NA not permitted in ytest")
    if classes:
        return codes_of(with_levels("ytest", ytest, classes)).astype(float)
    return as_double(ytest).data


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
