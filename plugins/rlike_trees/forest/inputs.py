"""A forest's predictors and response, checked, from training data and from new rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    List,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    call,
    codes_of,
    is_factor,
    is_frame,
    is_text,
    levels_of,
    missing_column,
    note,
    row_count,
    warn,
    with_levels,
)
from rlike_trees.forest.model import MOST_LEVELS
from rlike_trees.problem import Predictors

FILL_OR_DROP = "Drop those rows with na.omit(), or fill the gaps with na.roughfix()."


def as_table(x: Value) -> List:
    if not is_frame(x) and not (isinstance(x, Vector) and x.is_matrix):
        hint = "Give a data frame or matrix. For one column, write d[, 1, drop = FALSE]."
        raise RError("the predictors must have rows and columns", hint=hint)
    return as_list(x if is_frame(x) else call("as.data.frame", x))


def columns_in(table: List) -> dict[str, Vector]:
    return {name: column for name, column in table.items() if isinstance(column, Vector)}


def training_predictors(columns: Mapping[str, Vector]) -> tuple[Predictors, Array]:
    """The predictors, and how many levels of each are divided freely."""
    for name, column in columns.items():
        if row_count(column) == 0:
            raise RError("data (x) has 0 rows")
        if column.has_na():
            hint = f"{name} has missing values. {FILL_OR_DROP}"
            raise RError("NA not permitted in predictors", hint=hint)
    predictors = Predictors.of(columns)
    levels = predictors.levels
    for j, name in enumerate(predictors.names):
        if np.isnan(predictors.x[j]).any():
            raise RError("NA/NaN/Inf in foreign function call (arg 1)", hint=f"{name} has Inf.")
        if levels[j] > MOST_LEVELS and is_factor(columns[name]):
            raise RError(
                f"Can not handle categorical predictors with more than {MOST_LEVELS} categories.",
                hint=f"{name} has {levels[j]} levels. Leave it out, or merge some.",
            )
        if levels[j] > MOST_LEVELS:
            note(
                f"{name} has {levels[j]} different texts, which are split alphabetically.",
                about=name,
            )
    return predictors, np.where((levels > MOST_LEVELS) | (levels == 1), 0, levels)


def training_response(y: Vector, size: int) -> tuple[Vector, Array, list[str]]:
    """The response as it is kept, as numbers, and its classes if it has any."""
    if len(y) != size:
        hint = f"There are {size} rows of predictors, and {len(y)} responses."
        raise RError("length of response must be the same as predictors", hint=hint)
    if isinstance(y, List):
        raise RError("the response must be a vector", hint="Take the column itself, as in d$y.")
    if y.has_na():
        raise RError("NA not permitted in response", hint="Drop those rows with na.omit().")
    if isinstance(y, Character):
        note("The response is text, so rlike classifies. R would stop: wrap it in factor().")
        y = as_factor(y)
    if not is_factor(y):
        return y, _numeric_response(y), []
    codes, classes = codes_of(y), levels_of(y)
    if len(classes) < 2:
        hint = f"Every row's response is {classes[0]}."
        raise RError("Need at least two classes to do classification.", hint=hint)
    for name, count in zip(classes, np.bincount(codes, minlength=len(classes)), strict=True):
        if count == 0:
            hint = f"No row is {name}. Remove unused levels with droplevels()."
            raise RError("Can't have empty classes in y.", hint=hint)
    return y, codes.astype(float), classes


def _numeric_response(y: Vector) -> Array:
    numbers = as_double(y.bare()).data
    if np.isinf(numbers).any():
        raise RError("NA/NaN/Inf in foreign function call (arg 2)", hint="The response has Inf.")
    if len(np.unique(numbers)) <= 5:
        warn(
            "The response has five or fewer unique values.  Are you sure you want to do regression?"
        )
        note("To classify, make the response a factor, as in factor(y) ~ x.")
    return numbers.copy()


def new_cases(newdata: Value, names: list[str], labels: Mapping[str, Sequence[str]]) -> Array:
    """New rows as a matrix. Columns are found by name, unless a matrix has none."""
    columns = columns_in(as_table(newdata))
    if not is_frame(newdata) and isinstance(newdata, Vector) and not newdata.axis_labels(1):
        if len(columns) != len(names):
            raise RError("number of variables in newdata does not match that in the training data")
        columns = dict(zip(names, columns.values(), strict=True))
    chosen = {}
    for name in names:
        if name not in columns:
            hint = missing_column(name, list(columns)).hint
            raise RError("variables in the training data missing in newdata", hint=hint)
        column = columns[name]
        if name not in labels and is_text(column):
            raise RError(
                "Type of predictors in new data do not match that of the training data.",
                hint=f"{name} was a number in training.",
            )
        chosen[name] = with_levels(name, column, labels[name]) if name in labels else column
    return Predictors.of(chosen).x.T
