"""Multinomial naive Bayes, for counts such as those of the words in a message."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Character,
    Context,
    Double,
    Invisible,
    List,
    RError,
    Training,
    Value,
    Vector,
    as_factor,
    as_list,
    builtin,
    call,
    is_frame,
    level_counts,
    levels_of,
    likeliest,
    missing_column,
    print_under,
    require_finite,
    table_of,
    warn,
    write,
)
from rlike_classifiers import bayes_display, cases

R_PACKAGE = "naivebayes"

_NAME = "multinomial_naive_bayes"
_TITLE = "Multinomial Naive Bayes"


@builtin(f"{_NAME}(x, y, prior = NULL, laplace = 0.5, ...)")
def multinomial_naive_bayes(
    x: Value, y: Vector, prior: Double | None, laplace: float, context: Context
) -> List:
    """Naive Bayes for counts. `x` has a named column for each word, and `y` gives the classes.

    `laplace` is added to every count. `coef` gives each word's probability in each class.

    Example:
        words <- cbind(free = c(3, 2, 0, 1), meeting = c(0, 1, 4, 2))
        m <- multinomial_naive_bayes(words, c("spam", "spam", "ham", "ham"), laplace = 1)
        predict(m, cbind(free = 2, meeting = 1), type = "prob")
    """
    table = table_of(x, f"{_NAME}(): x must be a numeric matrix")
    if table.columns is None:
        raise RError(f"{_NAME}(): x must have unique column names.", hint="Set colnames(x).")
    cases.require_one_each(len(table.data), y, f"{_NAME}(): x and y must have the same length")
    counts, classes = np.nan_to_num(table.data, posinf=np.inf), as_factor(y)
    require_finite(counts, table.columns.tolist(), f"{_NAME}(): x must be finite")
    if (counts < 0).any() or not laplace >= 0:
        raise RError(f"{_NAME}(): counts and 'laplace' must not be negative")
    if classes.has_na() or np.isnan(table.data).any():
        warn(f"{_NAME}(): missing values are excluded from the estimation process.")
    levels, sizes = levels_of(classes), level_counts(classes)
    if np.count_nonzero(sizes) < 2:
        raise RError(f"{_NAME}(): y must contain at least two classes.")
    totals = (cases.indicators(classes) @ counts).T + laplace
    chances = sizes / sizes.sum() if prior is None else cases.checked_prior(prior, len(levels))
    data = {"x": Double.from_array(table.data, table.rows, table.columns), "y": classes}
    with np.errstate(invalid="ignore"):
        params = Double.from_array(totals / totals.sum(axis=0), table.columns, levels)
    components = {
        "data": List.named(data),
        "levels": Character(levels),
        "laplace": laplace,
        "params": params,
        "prior": Double(chances).with_names(levels),
        "call": context.matched_call(),
    }
    return List.named(components).with_class(_NAME)


def _words(model: List) -> list[str]:
    return (model.field("params", Double).axis_labels(0) or Character([])).tolist()


def multinomial_training(model: List) -> Training:
    data = model.field("data", List)
    table = cases.as_table(data.field("x", Vector)).updated({cases.CLASS: data.get("y")})
    return Training("classification", table, _words(model), cases.CLASS)


@builtin(f'predict.{_NAME}(object, newdata = NULL, type = c("class", "prob"), ...)')
def predict_multinomial(
    object_: List, newdata: Value | None, type_: Literal["class", "prob"]
) -> Value:
    """The likeliest class of each row, or with `type = "prob"` the probability of each class.

    A word that only the training rows or only the new ones have is left out, with a warning.
    """
    words, params = _words(object_), object_.field("params", Double)
    newdata = newdata or object_.field("data", List).field("x", Vector)
    if is_frame(newdata):
        names = as_list(newdata).names or []
        if absent := [word for word in words if word not in names]:
            raise missing_column(absent[0], names)
        newdata = call("[", newdata, Character(words))
    table = table_of(newdata, f"predict.{_NAME}(): newdata must be a numeric matrix")
    position = {name: j for j, name in enumerate((table.columns or Character([])).tolist())}
    shared = [i for i, word in enumerate(words) if word in position]
    if not shared:
        raise missing_column(words[0], list(position))
    if len(shared) < len(words):
        warn(f"predict.{_NAME}(): only {len(shared)} of the model's features are in newdata.")
    counts = np.nan_to_num(table.data[:, [position[words[i]] for i in shared]])
    with np.errstate(divide="ignore"):
        # The floor lets a word that does not occur count for nothing where its chance is zero.
        logs = np.maximum(np.log(params.array[shared]), -1e200)
        scores = (counts @ logs + np.log(object_.field("prior", Double).data)).T
    posterior = Double.from_array(cases.shares(scores), None, params.axis_labels(1))
    return posterior if type_ == "prob" else likeliest(posterior)


@builtin(f"coef.{_NAME}(object, ...)")
def coef_multinomial(object_: List) -> Value:
    """Each word's probability in each class."""
    return call("as.data.frame", object_.get("params"))


@builtin(f"print.{_NAME}(x, ...)")
def print_multinomial(x: List) -> Invisible:
    """Show the priors and each word's probability in each class."""
    params = x.field("params", Double)
    bayes_display.print_opening(x, _TITLE)
    labelled = params.with_dimnames(_words(x), params.axis_labels(1), axes=["Features", "Classes"])
    print_under(f"{bayes_display.rule()} \n", labelled)
    write(f"{bayes_display.rule()}\n\n")
    return Invisible(x)


@builtin(f"summary.{_NAME}(object, ...)")
def summary_multinomial(object_: List) -> None:
    """Show the size of the problem and the priors."""
    bayes_display.print_summary(object_, _TITLE, len(_words(object_)))
