"""`tidy` and `glance` for the classifiers."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Character,
    Double,
    Integer,
    List,
    Value,
    as_character,
    as_double,
    broom_table,
    builtin,
    call,
    fitted_model,
    row_count,
)
from rlike_classifiers.exact_bayes import counted_profiles
from rlike_classifiers.kinds import KINDS

R_PACKAGE = "broom"


def _long(matrix: Double, rows: str, columns: str, cells: str) -> dict[str, Value]:
    down, across = ((matrix.axis_labels(axis) or Character([])).data for axis in (0, 1))
    return {
        rows: Character(np.tile(down, len(across))),
        columns: Character(np.repeat(across, len(down))),
        cells: matrix.bare(),
    }


@builtin("tidy.lda(x, ...)", "tidy.qda(x, ...)")
def tidy_discriminant(x: List) -> List:
    """Each predictor's mean in each class."""
    return broom_table(_long(x.field("means", Double), "class", "term", "mean"))


@builtin("tidy.multinomial_naive_bayes(x, ...)")
def tidy_multinomial(x: List) -> List:
    """Each word's probability in each class."""
    return broom_table(_long(x.field("params", Double), "term", "class", "estimate"))


@builtin("tidy.naiveBayes(x, ...)")
def tidy_naive_bayes(x: List) -> List:
    """For each class, the probability of each category, and the mean and sd of each number."""
    rows, levels = [], x.field("levels", Character).tolist()
    for term, value in x.field("tables", List).items():
        table = as_double(value)
        parts = (table.axis_labels(1) or Character(["mean", "sd"])).tolist()
        for level, estimates in zip(levels, table.array, strict=True):
            rows += [(term, level, *pair) for pair in zip(parts, estimates, strict=True)]
    *labels, estimates = zip(*rows, strict=True)
    columns = dict(zip(("term", "class", "level"), map(Character, labels), strict=True))
    return broom_table({**columns, "estimate": Double(estimates)})


@builtin("tidy.naive_bayes(x, ...)")
def tidy_mixed_bayes(x: List) -> List:
    """The kind of distribution that each predictor is given."""
    kinds = as_character(call("get_cond_dist", x))
    return broom_table({"term": Character(kinds.names or []), "distribution": kinds.bare()})


@builtin("tidy.exact_bayes(x, ...)")
def tidy_exact_bayes(x: List) -> List:
    """The rows of each class that have each combination of the predictors."""
    return broom_table(dict(counted_profiles(x, "n.").items()))


@builtin("tidy.knn3(x, ...)", "tidy.knnreg(x, ...)")
def tidy_neighbours(x: List) -> List:
    """Each predictor's mean and spread. The widest counts most in the distances."""
    learnt = x.field("learn", List).field("X", Double)
    return broom_table(
        {
            "term": learnt.axis_labels(1) or Character([]),
            "mean": Double(learnt.array.mean(axis=0)),
            "sd": Double(learnt.array.std(axis=0, ddof=1)),
        }
    )


@builtin(*(f"glance.{kind.r_class}(x, ...)" for kind in KINDS))
def glance_classifier(x: List) -> List:
    """The fit to the training rows, and their number."""
    model = fitted_model(x)
    truth = model.observed()
    if model.task == "regression":
        fit = {"rmse": np.sqrt(np.mean((truth.data - model.numbers()) ** 2))}
    else:
        fit = {"accuracy": np.mean((truth.data == model.classes().data)[~truth.is_na()])}
    figures = {name: Double([figure]) for name, figure in fit.items()}
    return broom_table({**figures, "nobs": Integer([row_count(model.data)])})
