"""Trees and forests for code that knows no particular model: tables, explanations, questions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

import numpy as np

from rlike.plugin.api import (
    NULL,
    Call,
    Character,
    Double,
    Example,
    Integer,
    List,
    Logical,
    ModelFrame,
    ModelKind,
    NumberQuestion,
    Symbol,
    Task,
    Terms,
    Training,
    Value,
    Vector,
    as_character,
    as_factor,
    as_list,
    builtin,
    call,
    call_of,
    explanation,
    fitted_model,
    formula_training,
    listed,
    make_frame,
    number,
    overview,
    percent,
    performance,
    plain,
    training_frame,
    with_arguments,
)
from rlike_trees.cart.labels import node_labels
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node
from rlike_trees.forest.inputs import columns_in
from rlike_trees.forest.model import classes_of, out_of_bag_error
from rlike_trees.plots.wording import Condition, Rule, Wording

R_PACKAGE = "broom"

_RULES_SHOWN = 4
_KEEP_GAPS = Call.of("::", Symbol("rpart"), Symbol("na.rpart"))


def _tree_training(model: List) -> Training:
    lenient = {"na.action": call_of(model).argument("na.action") or _KEEP_GAPS}
    frame = training_frame(model.updated({"call": with_arguments(call_of(model), lenient)}))
    if model.attr("ylevels") is not None:
        classes = as_factor(frame.response)
        frame = frame._replace(columns={**frame.columns, frame.response_name: classes})
    return formula_training(model, frame)


def _forest_training(model: List) -> Training:
    table, y = as_list(model.attr("predictors") or NULL), model.field("y", Vector).without("names")
    terms = model.get("terms")
    if terms is not None:
        read = Terms.from_r(terms)
        frame = ModelFrame.of_table(table, read)
        return formula_training(model, frame._replace(columns={read.names[0]: y, **frame.columns}))
    name = ".y" if table.get("y") else "y"
    task: Task = "classification" if classes_of(model) else "regression"
    return Training(task, table.updated({name: y}), list(columns_in(table)), name)


def _forest_predictions(model: List, newdata: List) -> Value:
    return call("predict", model, newdata, type="prob" if classes_of(model) else "response")


_CARS = "transform(mtcars, gear = factor(gear))"

TREE = ModelKind(
    name="rpart",
    package="rpart",
    r_class="rpart",
    title="decision tree",
    examples=[
        Example("classification", "rpart(Species ~ ., data = d)", "iris"),
        Example("regression", "rpart(mpg ~ wt + hp + gear, data = d, minsplit = 8)", _CARS),
    ],
    capabilities=("formula", "predict", "probabilities"),
    predict=lambda model, newdata: call("predict", model, newdata),
    training=_tree_training,
    tuning={"cp": (0.001, 0.01, 0.1)},
)

FOREST = ModelKind(
    name="randomForest",
    package="randomForest",
    r_class="randomForest",
    title="random forest",
    examples=[
        Example("classification", "randomForest(Species ~ ., data = d, ntree = 20)", "iris"),
        Example("regression", "randomForest(mpg ~ wt + hp + gear, data = d, ntree = 20)", _CARS),
    ],
    capabilities=("formula", "predict", "probabilities"),
    predict=_forest_predictions,
    training=_forest_training,
    tuning={"mtry": (1, 2, 3)},
)


@builtin("tidy.rpart(x, ...)")
def tidy_tree(x: List) -> List:
    """A tree as a table, with a row for each node."""
    tree = tree_of(x)
    nodes, labels = tree.nodes, node_labels(tree, 7, 0)
    values = [tree.classes[int(node.value)] if tree.classes else node.value for node in nodes]
    return make_frame(
        {
            "node": Integer([node.number for node in nodes]),
            "split": Character([labels[node.number] for node in nodes]),
            "n": Integer([node.count for node in nodes]),
            "loss": Double([node.risk for node in nodes]),
            "prediction": (Character if tree.classes else Double)(values),
            "leaf": Logical([not node.children for node in nodes]),
        }
    )


@builtin("glance.rpart(x, ...)")
def glance_tree(x: List) -> List:
    """A tree's size and errors, in one row."""
    root, last = tree_of(x).root, x.field("cptable", Double).array[-1]
    figures = {
        "leaves": len(root.leaves()),
        "depth": max(leaf.depth for leaf in root.leaves()),
        "cp": last[0],
        **dict(zip(("rel.error", "xerror", "xstd"), last[2:], strict=False)),
        "nobs": root.count,
    }
    return make_frame(List.named(figures).items())


@builtin("tidy.randomForest(x, ...)")
def tidy_forest(x: List) -> List:
    """The importance of each predictor in a forest, as a table."""
    table = x.field("importance", Double)
    headings = as_character(table.axis_labels(1) or NULL).tolist()
    measures = zip(headings, map(Double, table.array.T), strict=True)
    return make_frame([("term", table.axis_labels(0) or NULL), *measures])


def _out_of_bag(model: List) -> dict[str, float]:
    if classes_of(model):
        return {"oob.error": out_of_bag_error(model)}
    return {name: model.field(name, Double).data[-1] for name in ("mse", "rsq")}


@builtin("glance.randomForest(x, ...)")
def glance_forest(x: List) -> List:
    """A forest's settings and out-of-bag error, in one row."""
    settings = {name: x.get(name) for name in ("ntree", "mtry")}
    return make_frame(
        List.named({**settings, **_out_of_bag(x), "nobs": len(x.get("y") or NULL)}).items()
    )


@builtin("explain.rpart(model, ...)", package="rlike")
def explain_tree(model: List) -> Value:
    """Read a tree in plain words: its main rules, and whether to prune it."""
    tree, fitted = tree_of(model), fitted_model(model)
    title = f"{'classification' if tree.classes else 'regression'} tree"
    wording = Wording.of(model, tree, roundint=True)
    leaves = sorted(wording.rules(), key=lambda pair: -pair[0].count)
    rules = "It made no split, so it predicts the same for everyone. Lower cp or minsplit."
    if tree.root.children:
        which = "The rules that cover most rows" if len(leaves) > _RULES_SHOWN else "They are"
        lines = [_rule(tree, leaf, rule) for leaf, rule in leaves[:_RULES_SHOWN]]
        rules = "\n".join([f"It has {len(leaves)} leaves, and each is a rule. {which}:", *lines])
    return explanation(overview(fitted, title), rules, performance(fitted), _pruning_advice(model))


def _rule(tree: Tree, leaf: Node, conditions: Rule) -> str:
    def worded(name: str, c: Condition) -> str:
        ends = (("at least", c.low), ("under", c.high))
        bounds = " but ".join(f"{words} {plain(end)}" for words, end in ends if math.isfinite(end))
        return f"{name} is {bounds or ' or '.join(c.levels or ())}"

    outcome = f"{plain(leaf.value)}, the mean of its {leaf.count:,} rows"
    if tree.classes:
        share = percent(leaf.tallies[int(leaf.value)] / leaf.weight)
        outcome = f"{tree.classes[int(leaf.value)]}, as are {share} of its {leaf.count:,} rows"
    return f"- If {' and '.join(worded(*item) for item in conditions.items())}, predict {outcome}."


def _pruning_advice(model: List) -> str | None:
    table = model.field("cptable", Double).array
    if table.shape[1] < 5 or len(table) < 2:
        return None
    good_enough = table[table[:, 3].argmin(), 3:].sum()
    row = int(np.argmax(table[:, 3] <= good_enough))
    if row == len(table) - 1:
        return "In cross-validation no smaller tree does as well, so it needs no pruning."
    cp = (table[row, 0] + (table[row - 1, 0] if row else 2 * table[0, 0])) / 2
    return (
        f"A tree of size {table[row, 1] + 1:.0f} is within one standard error of the best in"
        f" cross-validation, so the other splits may be overfitting. prune(tree, cp = {plain(cp)})"
        " gives it."
    )


@builtin("explain.randomForest(model, ...)", package="rlike")
def explain_forest(model: List) -> Value:
    """Read a forest in plain words: how it was grown, its honest error, and what matters."""
    fitted, errors = fitted_model(model), _out_of_bag(model)
    table = model.field("importance", Double)
    names = as_character(table.axis_labels(0) or NULL).data[np.argsort(-table.array[:, -1])]
    if fitted.task == "classification":
        counts = model.field("confusion", Double).array[:, :-1].sum(axis=1)
        verdict = (
            f"it misclassifies {percent(errors['oob.error'])}. Always guessing the commonest class"
            f" would misclassify {percent(1 - counts.max() / max(counts.sum(), 1))}."
        )
    else:
        verdict = (
            f"its typical miss (RMSE) is {plain(math.sqrt(errors['mse']))}, and it explains"
            f" {percent(errors['rsq'])} of the variance."
        )
    return explanation(
        overview(fitted),
        f"It combines {number(model.get('ntree')):.0f} trees. Each learnt from a random sample of"
        f" the rows, and drew {number(model.get('mtry')):.0f} of the {len(names)} predictors afresh"
        " for each split.",
        f"When each row is predicted only by trees that never saw it (out of bag), {verdict}",
        f"Its splits gain most from {listed(names[:3])}, in that order.",
    )


def tree_questions(model: List, rng: Random) -> Iterator[NumberQuestion]:
    tree = tree_of(model)
    leaves = len(tree.root.leaves())
    yield NumberQuestion(
        "How many rules does this tree have?",
        answer=leaves,
        solution=f"Each leaf, marked with a star, ends one rule. There are {leaves}.",
        decimals=0,
        slips=[
            (leaves - 1, "That is the number of splits."),
            (2 * leaves - 1, "Count only leaves."),
        ],
        show="m",
    )
    if tree.classes:
        node = rng.choice([node for node in tree.nodes if node.children] or [tree.root])
        shares = tree.probabilities(node)
        squares = " + ".join(f"{plain(share)}^2" for share in shares)
        yield NumberQuestion(
            f"What is the Gini impurity of node {node.number}?",
            answer=float(1 - shares @ shares),
            solution=f"It is 1 less the sum of the squared class shares: 1 - ({squares}).",
            slips=[(float(shares @ shares), "Subtract that sum of squares from 1.")],
            show="m",
        )
