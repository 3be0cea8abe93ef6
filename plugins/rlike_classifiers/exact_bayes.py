"""Exact Bayes: the classes of the training rows that match a new row on every predictor."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Context,
    Double,
    Integer,
    Invisible,
    List,
    ModelFrame,
    Promise,
    Value,
    Vector,
    as_factor,
    builtin,
    call,
    codes_of,
    count_table,
    counted,
    levels_of,
    likeliest,
    make_frame,
    model_frame,
    note,
    print_under,
    row_count,
    take_rows,
    unfactor,
)
from rlike_classifiers import cases

R_PACKAGE = "rlike"

_PROFILES_SHOWN = 30


@builtin("exact_bayes(formula, data, subset, na.action)")
def exact_bayes(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    context: Context,
) -> List:
    """Exact Bayes: find the training rows just like a new one, and count their classes.

    It assumes nothing, but has no answer for a combination of predictors that it never saw.
    `predict` gives classes, or with `type = "raw"` probabilities, and `show_work` the fractions.

    Example:
        m <- exact_bayes(survived ~ gender + pclass, data = titanic)
        m
        show_work(m, data.frame(gender = "female", pclass = 3))
    """
    frame = model_frame(formula, data, subset=subset, na_action=na_action)
    y = cases.bayes_classes(frame, laplace=0)
    _, first = np.unique(_profiles(frame), return_index=True)
    profiles = make_frame({name: take_rows(x, first) for name, x in frame.predictors.items()})
    components = {
        "apriori": count_table([y], [frame.response_name]),
        "profiles": profiles,
        "counts": Integer.from_array(matching_counts(frame, frame)[first], None, levels_of(y)),
        "levels": Character(levels_of(y)),
        "call": context.matched_call(),
        "terms": frame.terms.to_r(),
    }
    return cases.classifier(components, frame, "exact_bayes")


def _profiles(*frames: ModelFrame) -> Array:
    """A number for each row of the frames in turn, shared by rows with equal predictors."""
    names = frames[0].predictors
    stacked = [call("c", *(unfactor(frame.columns[name]) for frame in frames)) for name in names]
    numbers = np.zeros(sum(frame.size for frame in frames), np.int64)
    for column in stacked:
        assert isinstance(column, Vector)
        values = as_factor(column)
        pairs = numbers * (len(levels_of(values)) + 1) + codes_of(values) + 1
        numbers = np.unique(pairs, return_inverse=True)[1]
    return numbers


def matching_counts(training: ModelFrame, rows: ModelFrame) -> Array:
    """For each row, how many training rows of each class are just like it."""
    y, numbers = as_factor(training.response), _profiles(training, rows)
    counts = np.zeros((numbers.max() + 1, len(levels_of(y)) + 1), np.int64)
    np.add.at(counts, (numbers[: training.size], codes_of(y)), 1)
    return counts[numbers[training.size :], :-1]


@builtin('predict.exact_bayes(object, newdata, type = c("class", "raw"), ...)')
def predict_exact_bayes(
    object_: List, newdata: Value | None, type_: Literal["class", "raw"]
) -> Value:
    """The commonest class among the matching training rows, or with `type = "raw"` their shares."""
    counts = matching_counts(cases.kept_frame(object_), cases.new_rows(object_, newdata))
    totals = counts.sum(axis=1, keepdims=True)
    if unmatched := int((totals == 0).sum()):
        note(
            f"Exact Bayes gives NA for {counted(unmatched, 'row')} that no training row matches."
            " naiveBayes() needs no exact match."
        )
    shares = np.where(totals > 0, counts / np.maximum(totals, 1), Double.na)
    posterior = Double.from_array(shares, None, object_.field("levels", Character))
    return posterior if type_ == "raw" else likeliest(posterior)


def counted_profiles(model: List, prefix: str) -> List:
    """Each combination of the predictors, with a column of counts for each class."""
    counts = model.field("counts", Integer).array.T
    pairs = zip(model.field("levels", Character).tolist(), counts, strict=True)
    columns = {f"{prefix}{name}": Integer(column) for name, column in pairs}
    return model.field("profiles", List).updated(columns)


@builtin("print.exact_bayes(x, ...)")
def print_exact_bayes(x: List) -> Invisible:
    """Show how many training rows of each class have each combination of the predictors."""
    print_under("Exact Bayes classifier\n\nCall:\n", x.get("call"))
    table = counted_profiles(x, f"{cases.kept_frame(x).response_name}=")
    heading = "\nRows with each combination of predictors"
    if row_count(table) > _PROFILES_SHOWN:
        heading += f" (the first {_PROFILES_SHOWN} of {row_count(table):,})"
    print_under(f"{heading}:\n", call("head", table, _PROFILES_SHOWN))
    return Invisible(x)
