"""`rpart()`: from a formula to a fitted tree."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    List,
    Logical,
    ModelFrame,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_factor,
    as_integer,
    as_logical,
    builtin,
    call,
    codes_of,
    is_frame,
    is_text,
    levels_of,
    model_frame,
    note,
    number,
    require_finite,
    require_rows,
    require_weights,
    row_count,
    row_labels,
    take_rows,
)
from rlike_trees.cart.growing import grow
from rlike_trees.cart.model import Tree, scales_of
from rlike_trees.cart.nodes import Node, Split, positions_of
from rlike_trees.cart.settings import ClassOutcome, Control, Outcome, chosen_limits
from rlike_trees.cart.validation import cp_table
from rlike_trees.problem import Criterion, Predictors, Problem

_MOST_LEVELS = 26


@builtin(
    "rpart(formula, data, weights, subset, na.action = rpart::na.rpart, method, model = FALSE,"
    " x = FALSE, y = TRUE, parms, control, cost, ...)"
)
def rpart(
    formula: Value,
    data: Value | None,
    weights: Promise | None,
    subset: Promise | None,
    na_action: Value,
    method: str | None,
    model: bool,
    x: bool,
    y: bool,
    parms: List | None,
    control: List | None,
    cost: Double | None,
    dots: Dots,
    context: Context,
) -> List:
    """Grow a classification or regression tree.

    method: "class" for a category, also one coded 0/1; "anova" for a number.
    parms: list(split = "information") for entropy in place of Gini's index; also the `prior`
    share of each class, and a `loss` matrix with a row for each true class.
    control: the limits of `rpart.control`, which can also be given directly, as in cp = 0.001.

    Rows with a missing predictor are kept, and follow a similar split on another predictor.

    Example:
        tree <- rpart(survived ~ gender + age + pclass, titanic, method = "class")
        tree
        predict(tree, data.frame(gender = "female", age = 30, pclass = 2))
    """
    frame = model_frame(
        formula, data, subset=subset, weights=weights, na_action=na_action, drop_unused=False
    )
    if any(len(term) > 1 for term in frame.terms.terms):
        hint = "Join the predictors with +. A tree finds interactions by itself."
        raise RError("Trees cannot handle interaction terms", hint=hint)
    method = _method(method, frame.response)
    predictors, weight = Predictors.of(frame.predictors), _weights(frame)
    response, classes, outcome = _response(frame, method, weight, parms)
    limits = chosen_limits(control, dots)
    settings, folds = Control.of(limits, _costs(cost, predictors)), _folds(limits, frame)
    if not classes and number(limits.get("minbucket")) < 1:
        note("R would make no split, since minbucket is 0. Add minbucket = 1 for R to agree.")
    if outcome.classes > 2:
        _require_few_levels(predictors)

    criterion = Criterion.of(
        outcome.split_weight, weight, outcome.entropy, settings.minbucket, _MOST_LEVELS
    )
    predictors.x[np.isinf(predictors.x)] = np.nan  # R learns nothing from Inf
    problem = Problem(predictors.x, predictors.levels, response, weight, criterion)
    root, reached, table = _fit(problem, outcome, settings, folds)
    tree = Tree(root, predictors.names, predictors.labels, classes, outcome.prior)
    _name_ordered_levels(tree)

    observed = Integer(response + 1) if classes else frame.response.with_names(frame.rows)
    parts: dict[str, Value | None] = {
        "frame": tree.frame(),
        "where": Integer(positions_of(reached, tree.nodes) + 1).with_names(frame.rows),
        "call": context.matched_call(),
        "terms": frame.terms.to_r(),
        "cptable": table,
        "method": Character([method]),
        "parms": outcome.parms(),
        "control": limits,
        "functions": List([]),
        "numresp": Integer([outcome.classes + 2 if classes else 1]),
        **(tree.split_tables() if root.children else {}),
        "variable.importance": Double.named(tree.importance()) if root.children else None,
        "model": frame.to_r() if model else None,
        "y": observed if y else None,
        "x": Double.from_array(predictors.x.T, frame.rows, predictors.names) if x else None,
        "wt": Double(weight) if x else None,
        "ordered": Logical(predictors.ordered).with_names(predictors.names),
        "na.action": frame.na_action,
    }
    fitted = List.named({name: part for name, part in parts.items() if part is not None})
    return _with_labels(fitted, predictors, classes).with_class("rpart")


def _with_labels(fitted: List, predictors: Predictors, classes: list[str]) -> List:
    levels = {name: Character(labels) for name, labels in predictors.labels.items()}
    return (
        fitted.with_attr("xlevels", List.named(levels))
        .with_attr("scales", scales_of(predictors))
        .with_attr("ylevels", Character(classes) if classes else None)
    )


def _fit(
    problem: Problem, outcome: Outcome, control: Control, folds: Array | None
) -> tuple[Node, Array, Double]:
    trees = 1 if folds is None else 1 + len(np.unique(folds))
    problem.expect_growth(trees)
    order = problem.sorted_rows()
    grown = grow(problem, outcome, control, order.copy())
    root = grown.linked()
    table = cp_table(root, problem, outcome, control, order, folds)
    for node in root.walk():
        node.complexity *= 1 / root.risk if root.risk else np.nan
    return root, grown.reached, table


def _method(given: str | None, response: Vector) -> str:
    if given is None:
        given = "class" if is_text(response) else "anova"
        given = "poisson" if response.is_matrix and response.array.shape[1] > 1 else given
    fits = [name for name in ("anova", "class", "poisson", "exp") if name.startswith(given)]
    if len(fits) != 1:
        raise RError("Invalid method", hint='Use "class" for a category, or "anova" for a number.')
    if fits[0] in ("poisson", "exp"):
        raise Unsupported(f'rlike cannot grow trees with method = "{fits[0]}".')
    return fits[0]


def _weights(frame: ModelFrame) -> Array:
    require_rows(frame, "No observations in the data set")
    require_weights(frame.weights, frame.size, "negative weights not allowed")
    weight = np.ones(frame.size) if frame.weights is None else frame.weights.copy()
    if not weight.any():
        raise RError("all the weights are 0")
    return weight


def _response(
    frame: ModelFrame, method: str, weight: Array, parms: List | None
) -> tuple[Array, list[str], Outcome]:
    name, response = frame.response_name, frame.response
    if response.has_na():
        raise RError(f"the response {name} has missing values", hint="Leave out na.action.")
    if method == "anova":
        if isinstance(response, Character):
            raise RError(f"the response {name} is text", hint='Use method = "class".')
        numbers = as_double(response.bare()).data - (0.0 if frame.offset is None else frame.offset)
        require_finite(numbers, [name], f"the response {name} has infinite values", frame.rows)
        return numbers, [], Outcome()
    factor = as_factor(response)
    codes, classes = codes_of(factor), levels_of(factor)
    totals = np.bincount(codes, weight, len(classes))
    if np.count_nonzero(totals) < 2:
        hint = f"Every row has {name} = {classes[codes[0]]}, so there is nothing to tell apart."
        raise RError("the response has only one class", hint=hint)
    return codes.astype(float), classes, ClassOutcome(totals, parms)


def _folds(limits: List, frame: ModelFrame) -> Array | None:
    xval = as_integer(limits.get("xval") or NULL).data
    if len(xval) == 1:
        if xval[0] <= 0:
            return None
        dealt = Integer(np.arange(frame.size) % xval[0] + 1)
        xval = as_integer(call("sample", dealt, frame.size)).data
    elif frame.na_action and len(xval) == frame.size + len(frame.na_action):
        xval = np.delete(xval, as_integer(frame.na_action).data - 1)
    if len(xval) != frame.size:
        raise RError(
            "Wrong length for 'xval'", hint="Give the number of folds, or each row's fold."
        )
    return xval if xval.min() < xval.max() else None


def _costs(cost: Double | None, predictors: Predictors) -> Array:
    if cost is None:
        return np.ones(len(predictors.names))
    if len(cost) != len(predictors.names):
        raise RError("Cost vector is the wrong length")
    if not (cost.data > 0).all():
        raise RError("Cost vector must be positive")
    return cost.data


def _require_few_levels(predictors: Predictors) -> None:
    for name, levels, column in zip(predictors.names, predictors.levels, predictors.x, strict=True):
        if levels > _MOST_LEVELS and len(np.unique(column[column > 0])) > _MOST_LEVELS:
            raise RError(
                f"{name} has {levels} levels, too many to split among three or more classes",
                hint=f"Leave {name} out, or merge its levels into at most {_MOST_LEVELS}.",
            )


def _name_ordered_levels(tree: Tree) -> None:
    """An ordered factor is cut like a number, but reported by its levels."""

    def by_level(split: Split) -> Split:
        labels = tree.labels.get(tree.name_of(split))
        if labels is None or split.levels is not None:
            return split
        under = np.arange(1, len(labels) + 1) <= split.cut
        return split._replace(levels=np.where(under, split.below, -split.below))

    for node in tree.nodes:
        node.splits = list(map(by_level, node.splits))
        node.surrogates = list(map(by_level, node.surrogates))


@builtin("na.rpart(x)")
def na_rpart(x: List) -> Value:
    """Drop the rows of a model frame that lack the response, or every predictor.

    Example:
        rpart(Ozone ~ Solar.R, airquality, na.action = function(rows) na.rpart(rows))
    """
    if not is_frame(x):
        raise RError("'x' must be a model frame")
    size = row_count(x)
    response, *others = (
        as_logical(call("is.na", column)).data.reshape(-1, max(size, 1)).all(axis=0)
        for name, column in x.items()
        if name != "(weights)"
    )
    dropped = response | np.all(others, axis=0) if others and size else np.zeros(size, bool)
    if not dropped.any():
        return x
    record = Integer(np.flatnonzero(dropped) + 1).with_names(row_labels(x).data[dropped])
    kept = take_rows(x, np.flatnonzero(~dropped))
    return kept.with_attr("na.action", record.with_class("na.rpart", "omit"))
