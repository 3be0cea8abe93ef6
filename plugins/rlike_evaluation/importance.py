"""caret's `varImp`: how much each predictor matters, by the measure that suits the model."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Array,
    Atomic,
    Character,
    Dots,
    Double,
    Invisible,
    List,
    Unsupported,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_integer,
    as_list,
    builtin,
    call,
    codes_of,
    fitted_model,
    levels_of,
    make_frame,
    row_count,
    row_labels,
    take_rows,
    write,
)
from rlike_evaluation.control import setting
from rlike_evaluation.counts import area_under_curve
from rlike_evaluation.methods import OUTCOME

R_PACKAGE = "caret"

_BY_ROC = "ROC curve"


def _overall(names: list[str], values: Array) -> List:
    return make_frame({"Overall": Double(values)}, Character(names))


def _of_tree(model: List, _: Dots) -> List:
    """The improvement of each predictor's splits and of those that it nearly won."""
    predictors = fitted_model(model).predictors
    splits = model.get("splits")
    gains: dict[str, float] = {}
    if isinstance(splits, Double) and len(splits):
        nodes, start = model.field("frame", List), 0
        is_split = as_character(call("as.character", nodes.get("var"))).data != "<leaf>"
        rivals, stand_ins = (
            as_integer(nodes.field(n, Vector)).data[is_split] for n in ("ncompete", "nsurrogate")
        )
        names = (splits.axis_labels(0) or Character([])).tolist()
        for competing, surrogates in zip(rivals + 1, stand_ins, strict=True):
            for row in range(start, start + competing):
                gains[names[row]] = gains.get(names[row], 0) + splits.array[row, 2]
            start += competing + surrogates
    used = as_character(call("sort", Character(list(gains)))).tolist()
    names = used + [name for name in predictors if name not in gains]
    return _overall(names, np.array([gains.get(name, 0) for name in names]))


def _of_forest(model: List, dots: Dots) -> List:
    table = as_double(call("importance", model, dots))
    names, measures = ((table.axis_labels(axis) or Character([])).tolist() for axis in (0, 1))
    if len(measures) <= 2:
        return _overall(names, table.array[:, 0])
    classes = table.array[:, :-2]
    if classes.shape[1] == 2:
        classes = np.repeat(classes.mean(axis=1, keepdims=True), 2, axis=1)
    return make_frame(zip(measures[:-2], map(Double, classes.T), strict=True), Character(names))


def _of_network(model: List, _: Dots) -> List:
    """Garson's measure: each input's share of the weight that reaches each hidden node."""
    inputs, hidden = as_integer(model.field("n", Vector)).data[:2]
    weights = model.field("wts", Double).data[: hidden * (inputs + 1)].reshape(hidden, inputs + 1)
    sizes = np.abs(weights[:, 1:])
    shares = (sizes / sizes.sum(axis=1, keepdims=True)).mean(axis=0)
    return _overall(model.field("coefnames", Character).tolist(), 100 * shares)


def _of_multinomial(model: List, _: Dots) -> List:
    table = as_double(call("rbind", call("coef", model)))
    names = (table.axis_labels(1) or Character([])).tolist()
    return _overall(names[1:], np.abs(table.array[:, 1:]).sum(axis=0))


_MEASURES: dict[str, Callable[[List, Dots], List]] = {
    "rpart": _of_tree,
    "randomForest": _of_forest,
    "multinom": _of_multinomial,
    "nnet": _of_network,
}


def _own_importance(model: List, dots: Dots) -> List | None:
    for name in model.classes:
        if name in _MEASURES:
            return _MEASURES[name](model, dots)
    tidy = fitted_model(model).tidy()
    terms, statistics = tidy.get("term"), tidy.get("statistic")
    if not (isinstance(terms, Character) and isinstance(statistics, Double)):
        return None
    kept = (terms.data != INTERCEPT) & ~statistics.is_na()
    return _overall(terms.data[kept].tolist(), np.abs(statistics.data[kept]))


def _separations(data: List, outcome: str) -> List:
    """For each class, the best area under the ROC curve that a predictor alone gets for it."""
    y = as_factor(data.field(outcome, Vector))
    codes, levels = codes_of(y), levels_of(y)
    columns = {
        name: x
        for name, x in data.items()
        if name != outcome and isinstance(x, Atomic) and len(x) == len(y)
    }
    areas = np.zeros((len(levels), len(columns)))
    for j, column in enumerate(columns.values()):
        x = as_double(as_factor(column) if isinstance(column, Character) else column).data
        for pair in combinations(range(len(levels)), 2):
            rows = np.isin(codes, pair) & ~np.isnan(x)
            area = area_under_curve(x[rows], codes[rows] == pair[0])
            areas[pair, j] = np.maximum(areas[pair, j], max(area, 1 - area))
    labels = as_character(call("make.names", Character(levels))).tolist()
    return make_frame(zip(labels, map(Double, areas), strict=True), Character(list(columns)))


@builtin("varImp(object, ...)", generic=True)
def var_imp(object_: List, dots: Dots) -> List:
    """How much each predictor matters to a model.

    For a regression it is the size of the t or z statistic, and for a tree or a forest how much
    the predictor's splits improve the fit. For a model from `train` it is rescaled to run from 0
    to 100, unless `scale = FALSE`.

    Example:
        varImp(lm(mpg ~ wt + hp + qsec, data = mtcars))
    """
    own = _own_importance(object_, dots)
    if own is None:
        title = fitted_model(object_).kind.title
        hint = "explain(model) says which predictors move its predictions most."
        raise Unsupported(f"rlike has no varImp() for a {title}.", hint=hint)
    return own


@builtin("varImp.train(object, useModel = TRUE, scale = TRUE, ...)")
def var_imp_train(object_: List, use_model: bool, scale: bool, dots: Dots) -> List:
    """The final model's own measure, or else how well each predictor alone parts the classes."""
    final, source = object_.field("finalModel", List), setting(object_, "method")
    table = _own_importance(final, dots) if use_model else None
    if table is None and setting(object_, "modelType") == "Classification":
        table, source = _separations(object_.field("trainingData", List), OUTCOME), _BY_ROC
    if table is None:
        raise Unsupported("rlike has no varImp() for a regression without a measure of its own.")
    if scale and row_count(table):
        values = as_double(call("unlist", table)).data
        table = as_list(call("*", call("/", call("-", table, values.min()), np.ptp(values)), 100))
    parts = {"importance": table, "model": source, "calledFrom": "varImp"}
    return List.named(parts).with_class("varImp.train")


def ranked(importance: List, top: int | None) -> List:
    table = importance.field("importance", List)
    best = np.max([column.data for column in table.tolist()], axis=0)
    # Among equals, caret puts the later predictor first when the measure has several columns.
    order = np.argsort(-best, kind="stable")
    if len(table) > 1:
        order = np.argsort(best, kind="stable")[::-1]
    if len(table) == 2:
        table = make_frame({"Importance": table.tolist()[1]}, row_labels(table))
    return take_rows(table, order[:top])


@builtin("print.varImp.train(x, top = 20, digits = max(3, getOption('digits') - 3), ...)")
def print_var_imp(x: List, top: int, digits: int) -> Invisible:
    """Show the predictors, most important first."""
    table, count = ranked(x, top), row_count(x.field("importance", List))
    write(f"{setting(x, 'model')} variable importance\n\n")
    if len(table) > 1:
        write("  variables are sorted by maximum importance across the classes\n")
    if top < count:
        write(f"  only {top} most important variables shown (out of {count})\n\n")
    call("print", table, digits=digits)
    return Invisible(x)
