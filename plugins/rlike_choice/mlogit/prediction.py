"""What a conditional logit predicts: probabilities, and how a variable moves them."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Design,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_list,
    builtin,
    call,
    generic,
    is_frame,
    make_factor,
    make_frame,
    row_count,
    row_labels,
    softmax,
)
from rlike_choice.likelihoods import ChoiceSets
from rlike_choice.mlogit.design import Grid, Specification, choice_sets


def probabilities(model: List, newdata: Value) -> Double:
    """A row for each case. One with a missing value gets NA."""
    grid, sets = _choice_sets(model, newdata)
    with np.errstate(invalid="ignore"):
        chances = sets.probabilities(model.field("coefficients", Double).data).T
    chances[grid.case[~sets.available[grid.alternative, grid.case]]] = NA_REAL
    return Double.from_array(chances, grid.cases, grid.alternatives)


def _choice_sets(model: List, data: Value) -> tuple[Grid, ChoiceSets]:
    specification = Specification.of_model(model)
    variables = specification.variables(data)
    grid = Grid.of(_indexed(data, model), specification.alternatives)
    return grid, choice_sets(grid, specification.columns(variables, grid.alternative))


def _indexed(newdata: Value, model: List) -> Value:
    """New rows without an index have its columns, or else list the alternatives in turn."""
    if not is_frame(newdata):
        raise RError("'newdata' must be a data frame", hint="Prepare it with dfidx().")
    table, trained = as_list(newdata), model.field("model", List).field("idx", List)
    if is_frame(table.get("idx") or NULL):
        return table
    case, *_, alternative = trained.names or []
    if table.get(case) and table.get(alternative):
        return call("list", idx=call("[", table, call("c", case, alternative)))
    labels = Specification.of_model(model).alternatives
    if row_count(table) % len(labels):
        hint = f"Give each case a row for each of {', '.join(labels)}, or use dfidx()."
        raise RError(
            "the number of rows of the data.frame should be a multiple of the number of"
            " alternatives",
            hint=hint,
        )
    cases, which = np.divmod(np.arange(row_count(table)), len(labels))
    index = make_frame({"case": Integer(cases + 1), "alternative": make_factor(which, labels)})
    return List.named({"idx": index})


@builtin("model.matrix.mlogit(object, ...)")
def model_matrix(object_: List) -> Double:
    """The column behind each coefficient, with a row for each case and alternative."""
    specification, data = Specification.of_model(object_), object_.field("model", List)
    which = Grid.of(data, specification.alternatives).alternative
    columns = specification.columns(specification.variables(data), which)
    return Double.from_array(
        np.column_stack(list(columns.values())), row_labels(data), list(columns)
    )


@builtin("predict.mlogit(object, newdata = NULL, returnData = FALSE, ...)")
def predict(object_: List, newdata: Value | None) -> Value:
    """Each alternative's probability in `newdata`, or else for a case at the sample's means."""
    if newdata is not None:
        return call("drop", probabilities(object_, newdata))
    specification = Specification.of_model(object_)
    utilities = _utilities(object_, specification, _average_case(object_, specification))
    return Double(softmax(utilities).shares).with_names(specification.alternatives)


@builtin(
    'fitted.mlogit(object, type = c("outcome", "probabilities", "linpred"), outcome = NULL, ...)'
)
def fitted(
    object_: List, type_: Literal["outcome", "probabilities", "linpred"], outcome: bool | None
) -> Double:
    """The probability of what each case chose, or with `outcome = FALSE` of every alternative."""
    if outcome is not None:
        type_ = "outcome" if outcome else "probabilities"
    return object_.field("fitted.values" if type_ == "outcome" else type_, Double)


@builtin("residuals.mlogit(object, outcome = TRUE, ...)")
def residuals(object_: List, outcome: bool) -> Double:
    """1 for the chosen alternative and 0 for the others, less the probability."""
    if outcome:
        return Double(1 - object_.field("fitted.values", Double).data)
    return object_.field("residuals", Double)


@builtin("logsum(coef, X = NULL, formula = NULL, data = NULL, type = NULL, output = NULL)")
def logsum(coef: List, data: Value | None) -> Double:
    """Each case's expected greatest utility. Over the price's coefficient, it is consumer surplus.

    Example:
        shop <- data.frame(brand = c("A", "B", "B", "A"), price.A = c(2, 4, 2, 3), price.B = 3)
        logsum(mlogit(brand ~ price, dfidx(shop, shape = "wide", choice = "brand", varying = 2:3)))
    """
    grid, sets = _choice_sets(coef, data or coef.field("model", List))
    utilities = sets.utilities(coef.field("coefficients", Double).data)
    return Double(softmax(utilities).log_totals).with_names(grid.cases)


@generic("effects(object, ...)", package="stats")
def effects_of_any() -> None:
    """How each variable moves the probabilities of a model fitted by `mlogit`."""


@builtin('effects.mlogit(object, covariate = NULL, type = c("aa", "ar", "rr", "ra"), data = NULL)')
def effects(
    object_: List, covariate: str, type_: Literal["aa", "ar", "rr", "ra"], data: Value | None
) -> Double:
    """Marginal effects on the probabilities, at the sample's means. "rr" gives elasticities.

    For a trait of the alternatives, each row is the alternative whose trait changes. `data` gives
    another case than the average one, with a row for each alternative.
    """
    specification = Specification.of_model(object_)
    labels, means = specification.alternatives, _average_case(object_, specification, data)
    holders = [part for part in means if covariate in part.columns]
    if not holders:
        known = ", ".join(name for part in means for name in part.columns)
        raise RError(f"the model has no covariate '{covariate}'", hint=f"It has {known}.")
    utilities = _utilities(object_, specification, means)
    raised = [
        part._replace(x=part.x + np.equal(part.columns, covariate)) if part.columns else part
        for part in means
    ]
    slopes = _utilities(object_, specification, raised) - utilities
    chances = softmax(utilities).shares
    changes = (slopes * chances)[:, None] * (np.eye(len(labels)) - chances)
    if type_[1] == "r":
        changes *= holders[0].x[:, [holders[0].columns.index(covariate)]]
    if type_[0] == "r":
        changes /= chances
    if covariate in means[1].columns:
        return Double(changes.sum(axis=0)).with_names(labels)
    return Double.from_array(changes, labels, labels)


def _average_case(
    model: List, specification: Specification, data: Value | None = None
) -> list[Design]:
    """The variables of each part, with a row of means for each alternative."""
    long = data or model.field("model", List)
    which = Grid.of(_indexed(long, model), specification.alternatives).alternative
    groups = [which == position for position in range(len(specification.alternatives))]
    return [
        part._replace(x=np.array([np.nanmean(part.x[rows], axis=0) for rows in groups]))
        for part in specification.variables(long)
    ]


def _utilities(model: List, specification: Specification, case: list[Design]) -> Array:
    columns = specification.columns(case, np.arange(len(specification.alternatives)))
    return np.asarray(model.field("coefficients", Double).data @ list(columns.values()))
