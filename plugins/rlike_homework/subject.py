"""A fitted model as its user thinks of it: original units in, and one number out."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Double,
    Integer,
    List,
    RError,
    Symbol,
    Unsupported,
    Value,
    as_double,
    closest,
    codes_of,
    fitted_model,
    is_factor,
    listed,
    make_frame,
    name_of,
    walk,
)
from rlike_homework.inputs import Input
from rlike_homework.scaling import Scale, scales_in_use

FACTOR_MAKERS = ("factor", "as.factor", "ordered", "as.ordered", "as.character", "relevel")

Cases = Mapping[str, Array]
"""A column of values for each input."""


class Subject:
    def __init__(self, model: Value, scales: Mapping[str, Scale], level: str | None) -> None:
        self.fitted = fitted = fitted_model(model)
        if not fitted.predictors:
            raise RError("the model has no predictors to vary")
        if any(example.case_size > 1 for example in fitted.kind.examples):
            raise Unsupported(
                f"this {fitted.kind.title} takes several rows for each case, so has no such table",
                hint="Change a column of the long data, and give that to predict().",
            )
        self.level = self._chosen_level(level)
        """The class whose probability is predicted, for a classifier."""
        self.scales = scales_in_use(scales, self._numeric_columns())
        factors = _made_factors(fitted.value)
        self.inputs = {
            name: Input(
                name,
                fitted.data.get(name) or NULL,
                self.scales.get(name),
                as_levels=name in factors,
            )
            for name in fitted.predictors
        }

    @property
    def output_scale(self) -> Scale | None:
        return self.scales.get(self.fitted.response or "")

    @property
    def outcome(self) -> str:
        """What is predicted, as a label."""
        response = self.fitted.response
        if response is None:
            return "Cluster" if self.fitted.task == "clustering" else "First score"
        return f"Predicted {response}" if self.level is None else f"P({response} = {self.level})"

    def new_data(self, cases: Cases) -> List:
        return make_frame({name: x.for_model(cases[name]) for name, x in self.inputs.items()})

    def predict(self, cases: Cases) -> Array:
        fitted, rows = self.fitted, self.new_data(cases)
        if self.level is None:
            result = as_double(fitted.predictions(rows))
            return self._in_original_units(result.array[:, 0] if result.dim else result.data)
        position = fitted.levels.index(self.level)
        if fitted.has_probabilities:
            return fitted.probabilities(rows)[:, position]
        return np.asarray(codes_of(fitted.classes(rows)) == position, float)

    def observed(self) -> Array | None:
        """What `predict` aims at, for each training row."""
        if self.fitted.response is None:
            return None
        truth = self.fitted.observed()
        if self.level is None:
            return self._in_original_units(truth.data)
        return np.asarray(codes_of(truth) == self.fitted.levels.index(self.level), float)

    def _in_original_units(self, outputs: Array) -> Array:
        return self.output_scale.undo(outputs) if self.output_scale else outputs

    def _numeric_columns(self) -> dict[str, Array]:
        """The training columns that may have been scaled. Classes are not."""
        fitted = self.fitted
        names = {*fitted.predictors, fitted.response if self.level is None else None}
        return {
            name: as_double(column).data
            for name, column in fitted.data.items()
            if name in names and isinstance(column, Double | Integer) and not is_factor(column)
        }

    def _chosen_level(self, level: str | None) -> str | None:
        if self.fitted.task != "classification":
            if level is not None:
                raise RError(f"'class' does not apply: this {self.fitted.kind.title} has none")
            return None
        levels = self.fitted.levels
        if level is not None and level not in levels:
            raise RError(f"there is no class '{level}'", hint=f"They are {listed(levels)}.")
        return levels[-1] if level is None else level


def _made_factors(model: List) -> set[str | None]:
    """The columns that the formula makes into factors, as in `factor(pclass)`."""
    calls = (node for node in walk(model.get("terms") or NULL) if isinstance(node, Call))
    return {column_in(c.args[0]) for c in calls if c.name in FACTOR_MAKERS and c.args}


def column_in(code: Value) -> str | None:
    """The column that `age`, `d$age` or `d[["age"]]` names."""
    if isinstance(code, Call) and code.name in ("$", "[[", "["):
        index = code.args[-1]
        return name_of(index) if code.name == "$" or isinstance(index, Character) else None
    return code.name if isinstance(code, Symbol) else None


def input_named(name: str, inputs: Mapping[str, Input]) -> Input:
    if name not in inputs:
        near = closest(name, inputs)
        raise RError(
            f"'{name}' is not a predictor of the model",
            hint=f"Did you mean '{near}'?" if near else f"Its predictors are {listed(inputs, 15)}.",
        )
    return inputs[name]
