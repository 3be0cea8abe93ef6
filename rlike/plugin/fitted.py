"""One way to ask any fitted model about itself, whatever its own `predict` arguments are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rlike.modeling import missing_column, with_levels
from rlike.modeling.formulas import free_names
from rlike.plugin.discovery import installed_plugins
from rlike.plugin.estimators import likeliest
from rlike.plugin.kinds import ModelKind, Task, Training
from rlike.runtime import call, current, evaluate
from rlike.syntax import parse_expression
from rlike.values import (
    Array,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    class_of,
    is_frame,
    levels_of,
    row_count,
)
from rlike.values.factors import drop_unused_levels


def model_kinds() -> list[ModelKind]:
    """Every installed plugin's models."""
    return [kind for _, kind in installed_plugins().models]


def fitted_model(value: Value) -> FittedModel:
    """The uniform view of an R object, found by its class."""
    kinds = model_kinds()
    for name in value.classes:
        for kind in kinds:
            if kind.r_class == name and isinstance(value, List):
                return FittedModel(value, kind)
    raise RError(
        f'an object of class "{class_of(value)[0]}" is not a fitted model',
        hint="Give the model itself, such as m after m <- lm(y ~ x, data = d).",
    )


class FittedModel:
    """Wherever `newdata` is None, the training rows are meant. A missing input gives NA."""

    def __init__(self, value: List, kind: ModelKind) -> None:
        self.value = value
        self.kind = kind

    @cached_property
    def training(self) -> Training:
        return self.kind.training(self.value)

    @property
    def task(self) -> Task:
        return self.training.task

    @property
    def data(self) -> List:
        return self.training.data

    @property
    def predictors(self) -> Sequence[str]:
        return self.training.predictors

    @property
    def response(self) -> str | None:
        return self.training.response

    @property
    def has_probabilities(self) -> bool:
        return self.task == "classification" and "probabilities" in self.kind.capabilities

    @cached_property
    def levels(self) -> list[str]:
        """A classifier's classes. Of two, the second is the event that it predicts."""
        return levels_of(drop_unused_levels(as_factor(self._response_in(self.data))))

    def tidy(self) -> List:
        """A row for each of the model's parts, such as its coefficients."""
        return as_list(call("tidy", self.value))

    def glance(self) -> List:
        """One row of figures about the whole fit."""
        return as_list(call("glance", self.value))

    def observed(self, newdata: Value | None = None) -> Vector:
        """The true response: numbers, or a factor with the training levels."""
        y = self._response_in(self._rows(newdata))
        if self.task == "classification":
            return with_levels(self.response or "", y, self.levels)
        return as_double(y).bare()

    def predictions(self, newdata: Value | None = None) -> Vector:
        """What the kind's `predict` gives, whatever the task."""
        if self.kind.predict is None:
            raise RError(f"a {self.kind.title} cannot predict for new rows")
        result = self.kind.predict(self.value, self._rows(newdata))
        assert isinstance(result, Vector)
        return result

    def numbers(self, newdata: Value | None = None) -> Array:
        """One number a row: a regression's prediction, or the probability of the last class."""
        if self.task == "classification":
            return self.probabilities(newdata)[:, -1]
        self._require("regression", "predicts no single number")
        return as_double(self.predictions(newdata)).data

    def probabilities(self, newdata: Value | None = None) -> Array:
        """A row for each case, and a column for each of `levels`."""
        if not self.has_probabilities:
            raise RError(f"this {self.kind.title} gives no class probabilities")
        result = as_double(self.predictions(newdata))
        if len(result.dim or ()) < 2 or result.array.shape[1] == 1:
            return np.column_stack([1 - result.data, result.data])
        labels = (result.axis_labels(1) or Character(self.levels)).tolist()
        return result.array[:, [labels.index(level) for level in self.levels]]

    def classes(self, newdata: Value | None = None) -> Integer:
        """The likeliest class of each case, or its cluster, as a factor. The first wins a tie."""
        if self.task == "clustering":
            return as_factor(self.predictions(newdata).bare())
        self._require("classification", "predicts no classes")
        if not self.has_probabilities:
            return with_levels(self.response or "", self.predictions(newdata), self.levels)
        return likeliest(Double.from_array(self.probabilities(newdata), None, self.levels))

    def _require(self, task: Task, lack: str) -> None:
        if self.task != task:
            raise RError(f"this {self.kind.title} {lack}", hint=f"Its task is {self.task}.")

    def _rows(self, newdata: Value | None) -> List:
        if newdata is None:
            return self.data
        return as_list(newdata if is_frame(newdata) else call("as.data.frame", newdata))

    def _response_in(self, rows: List) -> Vector:
        name, observe = self.response, self.training.observe
        if name is None:
            raise RError(f"a {self.kind.title} has no response")
        if observe is not None:
            return observe(rows)
        y = rows.get(name) or _evaluated(name, rows)
        if not isinstance(y, Vector) or row_count(y) != row_count(rows):
            raise missing_column(name, rows.names or [])
        return y


def _evaluated(response: str, rows: List) -> Value:
    """A response such as `log(price)` or `d$price`, from the columns of these rows alone."""
    columns = rows.names or []
    if not set("($") & set(response):
        raise missing_column(response, columns)
    code = parse_expression(response)
    code = code.args[1] if isinstance(code, Call) and code.name == "$" else code
    needed = free_names(code)
    if needed and set(needed).isdisjoint(columns):
        raise missing_column(needed[0], columns)
    return evaluate(code, Environment.from_list(rows, current().globals))
