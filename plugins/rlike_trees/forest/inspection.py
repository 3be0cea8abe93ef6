"""Looking into a forest: its errors, its important predictors, and its single trees."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    builtin,
    call,
    call_lines,
    format_number,
    generic,
    make_frame,
    number,
    write_lines,
)
from rlike_trees.forest.model import classes_of, forest_of, require_forest


@builtin("print.randomForest(x, ...)")
def print_forest(x: List) -> Invisible:
    """Print a forest's settings and its out-of-bag error."""
    classes, test = classes_of(x), x.get("test")
    write_lines(["", "Call:", f" {' '.join(call_lines(x))} "])
    _line("Type of random forest", "classification" if classes else "regression")
    _line("Number of trees", format_number(number(x.get("ntree"))))
    _line("No. of variables tried at each split", format_number(number(x.get("mtry"))))
    write_lines([""])
    if classes:
        _class_errors(x, "OOB estimate of  error rate")
    else:
        _line("Mean of squared residuals", format_number(x.field("mse", Double).data[-1]))
        _line("% Var explained", _two_places(100 * x.field("rsq", Double).data[-1]))
    if isinstance(test, List) and test.get("err.rate"):
        _class_errors(test, "Test set error rate")
    elif isinstance(test, List) and test.get("mse"):
        _line("Test set MSE", _two_places(test.field("mse", Double).data[-1]))
        _line("% Var explained", _two_places(100 * test.field("rsq", Double).data[-1]))
    return Invisible(x)


def _line(label: str, text: str) -> None:
    margin = 36 if label.startswith(("Type", "Number")) else 35
    write_lines([f"{label:>{margin}}: {text}"])


def _two_places(value: float) -> str:
    return format_number(round(value, 2))


def _class_errors(part: List, label: str) -> None:
    _line(label, f"{_two_places(100 * part.field('err.rate', Double).array[-1, 0])}%")
    write_lines(["Confusion matrix:"])
    call("print", part.field("confusion", Double))


@generic("importance(x, ...)")
def importance() -> None:
    """How much each predictor matters to a forest.

    type = 1: how much shuffling it raises the out-of-bag error, in standard errors unless
    scale = FALSE. This needs a forest fitted with importance = TRUE.
    type = 2: how much its splits lower the Gini impurity, or the sum of squares.

    Example:
        importance(randomForest(mpg ~ ., mtcars, importance = TRUE))
    """


@builtin("importance.randomForest(x, type = NULL, class = NULL, scale = TRUE, ...)")
def forest_importance(x: Value, type_: int | None, class_: str | None, scale: bool) -> Double:
    """How much each predictor matters to a forest. See `?importance`."""
    model = require_forest(x)
    kept, errors = model.field("importance", Double), as_double(model.get("importanceSD") or NULL)
    table, headings = kept.array.copy(), as_character(kept.axis_labels(1) or NULL).tolist()
    if scale and len(errors):
        spread = errors.data.reshape(len(table), -1, order="F")
        table[:, :-1] /= np.where(spread < np.finfo(float).eps, 1, spread)
    if type_ not in (None, 1, 2):
        raise RError("Wrong type specified", hint="Use 1 for accuracy, or 2 for impurity.")
    if type_ == 1 and not len(errors):
        raise RError("That measure has not been computed", hint="Fit with importance = TRUE.")
    chosen = list(range(len(headings))) if type_ is None else [-2 if type_ == 1 else -1]
    if class_ is not None and type_ is not None:
        if type_ == 2:
            raise RError("No class-specific measure for that type")
        if class_ not in classes_of(model):
            raise RError(f"Class {class_} not found.")
        chosen = [headings.index(class_)]
    return Double.from_array(table[:, chosen], kept.axis_labels(0), [headings[i] for i in chosen])


@builtin("getTree(rfobj, k = 1, labelVar = FALSE)")
def get_tree(rfobj: Value, k: int, label_var: bool) -> Vector:
    """One tree of a forest, with a row for each node. Values up to the split point go left.

    Example:
        getTree(randomForest(Species ~ ., iris), k = 1, labelVar = TRUE)
    """
    forest, classes = forest_of(rfobj), classes_of(require_forest(rfobj))
    if not 1 <= k <= len(forest.trees):
        raise RError(f"There are fewer than {k} trees in the forest")
    tree = forest.trees[k - 1]
    inner, rows = tree.left > 0, Character([str(i + 1) for i in range(len(tree.left))])
    numbers = {
        "left daughter": tree.left,
        "right daughter": tree.left + inner,
        "split var": tree.variable,
        "split point": tree.point,
        "status": np.where(inner, 1 if classes else -3, -1),
        "prediction": tree.prediction * ~inner if classes else tree.prediction,
    }
    if not label_var:
        return Double.from_array(np.column_stack(list(numbers.values())), rows, list(numbers))
    columns: dict[str, Vector] = {name: Double(column) for name, column in numbers.items()}
    columns["split var"] = as_factor(Character(np.array([None, *forest.names])[tree.variable]))
    if classes:
        columns["prediction"] = Character(
            np.array([None, *classes])[numbers["prediction"].astype(int)]
        )
    return make_frame(columns, rows)


@builtin("varUsed(x, by.tree = FALSE, count = TRUE)")
def var_used(x: Value, by_tree: bool, count: bool) -> Vector:
    """How often a forest splits on each predictor; with count = FALSE, which it splits on.

    Example:
        forest <- randomForest(Species ~ ., iris, ntree = 10)
        varUsed(forest)
        treesize(forest)
    """
    forest = forest_of(x)
    uses = np.array(
        [np.bincount(t.variable, minlength=len(forest.names) + 1)[1:] for t in forest.trees]
    )
    if count:
        return Double.from_array(uses.T) if by_tree else Double(uses.sum(axis=0))
    if by_tree:
        return List([Integer(np.flatnonzero(row) + 1) for row in uses])
    return Integer(np.flatnonzero(uses.any(axis=0)) + 1)


@builtin("treesize(x, terminal = TRUE)")
def treesize(x: Value, terminal: bool) -> Vector:
    """The leaves in each tree of a forest, or with terminal = FALSE all the nodes."""
    sizes = np.array([len(tree.left) for tree in forest_of(x).trees])
    return Double((sizes + 1) / 2) if terminal else Integer(sizes)
