"""A forest's predictors and response, checked, from training data and from new rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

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
    level_counts,
    levels_of,
    missing_column,
    note,
    require_finite,
    row_count,
    row_labels,
    warn,
    with_levels,
)
from rlike_trees.forest.model import MOST_LEVELS
from rlike_trees.problem import Predictors

_NOT_FINITE = "NA/NaN/Inf in foreign function call (arg {})"
_FILL_OR_DROP = "Drop those rows with na.omit(), or fill the gaps with na.roughfix()."


def as_table(x: Value) -> List:
    if not is_frame(x) and not (isinstance(x, Vector) and x.is_matrix):
        hint = "Give a data frame or matrix. For one column, write d[, 1, drop = FALSE]."
        raise RError("the predictors must have rows and columns", hint=hint)
    return as_list(x if is_frame(x) else call("as.data.frame", x))


def columns_in(table: List) -> dict[str, Vector]:
    return {name: column for name, column in table.items() if isinstance(column, Vector)}


class TrainingData(NamedTuple):
    table: List
    predictors: Predictors
    levels: Array
    """How many levels of each predictor are divided freely; 0 if its values are in order."""
    y: Vector
    """The response as the forest keeps it."""
    response: Array
    """The same as numbers, or as classes counted from 0."""
    classes: list[str]

    @classmethod
    def of(cls, x: Value, y: Vector) -> TrainingData:
        table = as_table(x)
        if row_count(table) == 0:
            raise RError("data (x) has 0 rows")
        columns = columns_in(table)
        predictors = _complete_predictors(columns, row_labels(table))
        levels = _free_levels(predictors, columns)
        return cls(table, predictors, levels, *_response(y, row_count(table)))

    @property
    def size(self) -> int:
        return len(self.response)


class TestData(NamedTuple):
    cases: Array
    response: Array | None
    rows: Character

    @classmethod
    def of(cls, xtest: Value, ytest: Vector | None, training: TrainingData) -> TestData:
        cases = new_cases(xtest, training.predictors.names, training.predictors.labels)
        if np.isnan(cases).any():
            raise RError("NA not permitted in xtest", hint=_FILL_OR_DROP)
        response = None if ytest is None else _test_response(ytest, len(cases), training.classes)
        return cls(np.ascontiguousarray(cases), response, row_labels(as_table(xtest)))


def _test_response(ytest: Vector, size: int, classes: list[str]) -> Array:
    if len(ytest) != size:
        raise RError("length of ytest must be the same as the rows of xtest")
    if ytest.has_na():
        raise RError("NA not permitted in ytest")
    if classes:
        return codes_of(with_levels("ytest", ytest, classes)).astype(float)
    return as_double(ytest).data


def _complete_predictors(columns: Mapping[str, Vector], rows: Character) -> Predictors:
    for name, column in columns.items():
        if column.has_na():
            hint = f"{name} has missing values. {_FILL_OR_DROP}"
            raise RError("NA not permitted in predictors", hint=hint)
    predictors = Predictors.of(columns)
    require_finite(predictors.x.T, predictors.names, _NOT_FINITE.format(1), rows)
    return predictors


def _free_levels(predictors: Predictors, columns: Mapping[str, Vector]) -> Array:
    levels = predictors.levels
    for j in np.flatnonzero(levels > MOST_LEVELS):
        name = predictors.names[j]
        if is_factor(columns[name]):
            raise RError(
                f"Can not handle categorical predictors with more than {MOST_LEVELS} categories.",
                hint=f"{name} has {levels[j]} levels. Leave it out, or merge some.",
            )
        note(f"{name} has {levels[j]} different texts, which are split alphabetically.", about=name)
    return np.where((levels > MOST_LEVELS) | (levels == 1), 0, levels)


def _response(y: Vector, size: int) -> tuple[Vector, Array, list[str]]:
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
    for name, count in zip(classes, level_counts(y), strict=True):
        if count == 0:
            hint = f"No row is {name}. Remove unused levels with droplevels()."
            raise RError("Can't have empty classes in y.", hint=hint)
    return y, codes.astype(float), classes


def _numeric_response(y: Vector) -> Array:
    numbers = as_double(y.bare()).data
    require_finite(numbers, ["the response"], _NOT_FINITE.format(2))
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
    return Predictors.of(chosen).as_trained(names).T
