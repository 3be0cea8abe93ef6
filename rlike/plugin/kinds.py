"""What a plugin says about a model, so that code which has never heard of it can use it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from rlike.modeling import ModelFrame, call_of, training_frame
from rlike.modeling.formulas import column_name
from rlike.modeling.new_data import column_of_table
from rlike.modeling.variables import as_model_data, scope_of
from rlike.runtime import call, current, evaluate
from rlike.runtime.packages import Export
from rlike.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    Vector,
    as_integer,
    is_factor,
    is_frame,
    make_frame,
    row_count,
    row_labels,
    unfactor,
)
from rlike.values.frames import take_rows

Task = Literal["regression", "classification", "clustering", "reduction"]

Capability = Literal["formula", "predict", "probabilities", "coefficients", "likelihood"]
"""What a model can do. Each brings checks from the contract.

formula: `name(formula, data = d, ...)` fits it, so it can be refitted to other rows.
predict: `predict(m, newdata)` works in R.
probabilities: as a classifier it gives each class's probability, and not only the winner.
coefficients: `coef(m)` works, and `tidy(m)` has the columns `term` and `estimate`.
likelihood: `logLik(m)` and `AIC(m)` work.
"""


class Example(NamedTuple):
    """R code that fits a model. The contract runs it on changed copies of the data."""

    task: Task
    fit: str
    """One call, on a data frame named `d`: `lm(mpg ~ wt, data = d)`."""
    data: str
    """Code that gives `d`, such as `mtcars`. Include a factor if the model takes them."""
    case_size: int = 1
    """The rows that make one case, for long data with a row for each alternative."""


class Training(NamedTuple):
    """What one fitted model learnt from."""

    task: Task
    data: List
    """A data frame of the rows used, with a column for each predictor and for the response."""
    predictors: Sequence[str]
    """The columns that new data must have: `age`, where the formula says `log(age)`."""
    response: str | None = None
    """A column's name, or code such as `log(price)`. None for a model without one."""
    observe: Callable[[List], Vector] | None = None
    """Finds each case's response in `data` or in new rows, where it is not simply `response`."""


def formula_training(model: List, frame: ModelFrame | None = None) -> Training:
    """For a model that keeps its `terms` and `call`. A categorical response means classes."""
    frame = frame or training_frame(model)
    terms = frame.terms
    columns = _original_columns(model, frame)
    if terms.response is None:
        return Training("clustering", make_frame(columns, frame.row_names), list(columns))
    y = frame.response
    data = make_frame({frame.response_name: y, **columns}, frame.row_names)
    is_categorical = isinstance(y, Character | Logical) or is_factor(y)
    task: Task = "classification" if is_categorical else "regression"
    return Training(task, data, list(columns), frame.response_name)


class ModelKind(NamedTuple):
    """One family of fitted objects. docs/plugins.md is the guide."""

    name: str
    """The R function that fits it."""
    package: str
    r_class: str
    title: str
    """In a student's words, such as "linear regression"."""
    examples: Sequence[Example]
    """At least one for each task."""
    capabilities: Collection[Capability] = ()
    predict: Callable[[List, List], Value] | None = None
    """From a fitted model and a data frame to a row of predictions for each of its rows.

    Regression: numbers, on the response's scale. Classification: a matrix of probabilities with
    a column for each class, or those of the second class of two, or else a factor. Clustering:
    cluster numbers. Reduction: a matrix of scores.
    """
    training: Callable[[List], Training] = formula_training
    tuning: Mapping[str, Sequence[float]] = MappingProxyType({})
    """R arguments that are worth tuning, with values to try."""
    exports: Sequence[Export] = ()
    """The R functions that `simple_model` made."""

    @property
    def tasks(self) -> set[Task]:
        return {example.task for example in self.examples}

    def __str__(self) -> str:
        return f"{self.package}::{self.name}"


def _inputs(code: Value, env: Environment) -> dict[str, Value]:
    """The pieces of a variable that may be columns, by name: `x` and `d$z` in `I(x * d$z)`."""
    if isinstance(code, Symbol):
        return {code.name: code} if code.name else {}
    if found := column_of_table(code, env):
        return {found[1]: code}
    parts = code.args if isinstance(code, Call) else ()
    return {name: piece for part in parts for name, piece in _inputs(part, env).items()}


def _original_columns(model: List, frame: ModelFrame) -> dict[str, Value]:
    """The frame holds `log(age)`; `age` itself is found again through the model's call."""
    terms = frame.terms
    columns: dict[str, Value | None] = {}
    for position in (*terms.predictors, *terms.offsets):
        inputs = _inputs(terms.variables[position], terms.env)
        found = {name: frame.columns.get(column_name(code)) for name, code in inputs.items()}
        columns |= found if all(found.values()) else _found_again(model, frame, position, inputs)
    return {name: column for name, column in columns.items() if column is not None}


def _found_again(
    model: List, frame: ModelFrame, position: int, inputs: Mapping[str, Value]
) -> dict[str, Value | None]:
    terms, name = frame.terms, frame.terms.names[position]
    changed = RError(
        f"cannot find the data behind '{name}'",
        hint="They have changed since this model was fitted. Fit it again.",
    )
    try:
        with current().conditions.unobserved():
            data = as_model_data(evaluate(call_of(model).argument("data") or NULL, terms.env))
            scope = scope_of(data, terms.env)
            variable = evaluate((terms.predvars or terms.variables)[position], scope)
            values = {name: evaluate(code, scope) for name, code in inputs.items()}
    except RError:
        raise changed from None
    labels = row_labels(data if data and is_frame(data) else make_frame({name: variable}))
    rows = as_integer(call("match", frame.rows, labels)).data - 1
    if not _agree(take_rows(variable, rows), frame.columns[name]):
        raise changed
    # What has another length is a constant, such as a polynomial's degree or a cut's breaks.
    return {
        name: take_rows(x, rows) if isinstance(x, Atomic) and row_count(x) == len(labels) else None
        for name, x in values.items()
    }


def _agree(found: Value, kept: Vector) -> bool:
    if not isinstance(found, Vector) or len(found) != len(kept):
        return False
    if isinstance(found, Double) and isinstance(kept, Double):
        return np.allclose(found.data, kept.data, equal_nan=True)
    return np.array_equal(unfactor(found).data, unfactor(kept).data)
