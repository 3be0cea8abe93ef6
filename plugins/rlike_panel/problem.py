"""A panel model as a least-squares problem: the rows, and what each estimator makes of them."""

from __future__ import annotations

from typing import Literal, NamedTuple, cast

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    Array,
    Character,
    Design,
    Double,
    List,
    ModelFrame,
    RError,
    Value,
    as_double,
    as_list,
    is_text,
    require_finite,
    training_design,
    training_frame,
)
from rlike_panel.components import Components, varying_columns
from rlike_panel.panels import Effect, Panel

Estimator = Literal["within", "random", "between", "pooling", "fd"]


class Problem(NamedTuple):
    table: Array
    """The predictors, and then the response. The rows are sorted by individual and period."""
    columns: list[str]
    panel: Panel
    estimator: Estimator
    effect: Effect
    components: Components | None = None

    @classmethod
    def of_model(cls, model: List) -> Problem:
        design, variances = training_design(model), model.get("ercomp")
        components = None
        if variances is not None:
            noise, *effects = as_list(variances).field("sigma2", Double).tolist()
            components = Components(noise, effects)
        table = with_response(training_frame(model), design)
        estimator, effect = estimator_of(model), effect_of(model)
        return cls(table, design.columns, panel_of(model), estimator, effect, components)

    @property
    def needs_gls(self) -> bool:
        """Whether no demeaning fits this model. R then reports on the rows as they are."""
        return (
            self.estimator == "random" and self.effect == "twoways" and not self.panel.is_balanced
        )

    def transformed(self) -> tuple[Array, Array]:
        """The table to regress, and which of the predictors it still has."""
        table, panel, effect = self.table, self.panel, self.effect
        if self.components is not None and not self.needs_gls:
            return self.components.transform(table, panel, effect), np.arange(len(self.columns))
        if self.estimator == "pooling" or self.needs_gls:
            return table, np.arange(len(self.columns))
        if self.estimator == "between":
            return panel.groupings(effect)[0].means(table), np.arange(len(self.columns))
        if self.estimator == "within":
            changed = panel.within(table, effect)
        else:
            later = panel.followers()
            changed = table[later] - table[later - 1]
            if self.columns[:1] == [INTERCEPT]:
                changed[:, 0] = 1  # a constant change is a trend in the levels
        kept = varying_columns(table, changed)
        return changed[:, [*kept, -1]], kept

    def regression(self, names: list[str]) -> tuple[Array, Array]:
        """The transformed predictors of these names, and the transformed response."""
        table, kept = self.transformed()
        present = [self.columns[i] for i in kept]
        return table[:, [present.index(name) for name in names]], table[:, -1]

    def predictors(self, names: list[str]) -> Array:
        return self.table[:, [self.columns.index(name) for name in names]]

    def net_of(self, coefficients: Double) -> Array:
        """The response less what the predictors explain: effects and errors, as one column."""
        explained = self.predictors(coefficients.names or []) @ coefficients.data
        return np.asarray(self.table[:, -1] - explained)[:, None]


def with_response(frame: ModelFrame, design: Design) -> Array:
    """The design matrix, with the response as one more column."""
    y = frame.response
    if is_text(y) or len(y) != frame.size:
        hint = f"{frame.response_name} is not a column of numbers, which plm needs."
        raise RError("the response must be numeric", hint=hint)
    table = np.empty((frame.size, len(design.columns) + 1), order="F")
    table[:, :-1], table[:, -1] = design.x, as_double(y).data
    require_finite(table[:, -1], [frame.response_name], "NA/NaN/Inf in 'y'", frame.rows)
    require_finite(table[:, :-1], design.columns, rows=frame.rows)
    return table


def as_model(value: Value) -> List:
    if not isinstance(value, List) or value.get("args") is None:
        raise RError("this needs a model fitted by plm()")
    return value


def regression_of(model: List) -> tuple[Array, Array]:
    """The transformed predictors that have coefficients, and the transformed response."""
    return Problem.of_model(model).regression(coefficient_names(model))


def coefficient_names(model: List) -> list[str]:
    return list((model.field("vcov", Double).axis_labels(0) or Character([])).tolist())


def panel_of(model: List) -> Panel:
    return Panel.of(model.field("index", List))


def estimator_of(model: List) -> Estimator:
    return cast(Estimator, model.field("args", List).field("model", Character).data[0])


def effect_of(model: List) -> Effect:
    return cast(Effect, model.field("args", List).field("effect", Character).data[0])
