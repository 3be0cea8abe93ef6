"""What a plugin says about a model, so that code which has never heard of it can use it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from rlike.modeling import ModelFrame, call_of, training_frame
from rlike.modeling.formulas import column_name, free_names
from rlike.modeling.frames import as_model_data, scope_of
from rlike.runtime import call, evaluate
from rlike.runtime.packages import Export
from rlike.values import (
    NULL,
    Atomic,
    Call,
    Character,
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
)
from rlike.values.frames import take_rows
from rlike.values.language import is_call_to, name_of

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
    """Finds the response in other rows, where evaluating `response` would not."""


def formula_training(model: List, frame: ModelFrame | None = None) -> Training:
    """For a model that keeps its `terms` and `call`. A categorical response means classes."""
    frame = frame or training_frame(model)
    terms = frame.terms
    used = [terms.variables[i] for i in (*terms.predictors, *terms.offsets)]
    columns = _original_columns(model, frame, [part for code in used for part in _inputs(code)])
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


def _inputs(code: Value) -> list[Value]:
    """The pieces of a variable that may be columns: `x` and `d$z` in `I(x * d$z)`."""
    if isinstance(code, Symbol) or is_call_to(code, "$"):
        return [code] if free_names(code) else []
    return [part for arg in code.args for part in _inputs(arg)] if isinstance(code, Call) else []


def _original_columns(model: List, frame: ModelFrame, inputs: list[Value]) -> dict[str, Value]:
    """The frame holds `log(age)`; `age` itself is found again through the model's call."""
    columns: dict[str, Value] = {}
    for code in inputs:
        name = name_of(code.args[1] if isinstance(code, Call) else code) or column_name(code)
        column = frame.columns.get(column_name(code)) or _found_again(model, frame, code)
        if column is not None:
            columns[name] = column
    return columns


def _found_again(model: List, frame: ModelFrame, code: Value) -> Value | None:
    env = frame.terms.env
    data = as_model_data(evaluate(call_of(model).argument("data") or NULL, env))
    column = evaluate(code, scope_of(data, env))
    if not isinstance(column, Atomic) or row_count(column) < frame.size and len(column) <= 20:
        return None  # a constant, such as the degree of a polynomial or the breaks of a cut
    labels = row_labels(data if data and is_frame(data) else make_frame({"x": column}))
    rows = as_integer(call("match", frame.rows, labels))
    if rows.has_na():
        raise RError(
            f"cannot find '{column_name(code)}' for the rows that this model was fitted to",
            hint="The data have changed since. Fit the model again.",
        )
    return take_rows(column, rows.data - 1)
