"""What fitted models have in common: they are lists, with a call and perhaps dropped rows."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.modeling.design import Design, Encoding
from rlike.modeling.formulas import environment_of
from rlike.modeling.frames import ModelFrame
from rlike.runtime import call, current, evaluate
from rlike.values import (
    NULL,
    Call,
    Character,
    List,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_integer,
    row_count,
)
from rlike.values.deparse import deparse
from rlike.values.frames import take_rows

_FRAME_ARGUMENTS = ("data", "subset", "weights", "na.action", "offset")


def number(value: Value | None) -> float:
    """A component or a result that is one number."""
    numbers = as_double(value or NULL)
    if len(numbers) == 0:
        raise RError("argument is of length zero", hint="Is this a fitted model?")
    return float(numbers.data[0])


def call_of(model: Value) -> Call:
    """The call that fitted the model."""
    found = call("getCall", model)
    if not isinstance(found, Call):
        raise RError("need an object with call component", hint="Is this a fitted model?")
    return found


def call_lines(model: List) -> list[str]:
    """The recorded call of a model or a summary, as its print method shows it."""
    return deparse(model.get("call") or NULL)


def with_arguments(original: Call, changes: Mapping[str, Value]) -> Call:
    """The call with arguments replaced or added by name. NULL takes one away."""
    pending = dict(changes)
    pairs = [
        (name, pending.pop(name) if name in pending else arg, name in changes)
        for name, arg in zip(original.names, original.args, strict=True)
    ]
    pairs += [(name, arg, True) for name, arg in pending.items()]
    kept = [(name, arg) for name, arg, changed in pairs if not (changed and arg is NULL)]
    return Call(original.function, [arg for _, arg in kept], [name for name, _ in kept])


def training_frame(model: List) -> ModelFrame:
    """The rows that a model was fitted to: those it kept, or else found again through its call."""
    kept = model.get("model")
    if kept is not None and "terms" in kept.attrs:
        return ModelFrame.from_r(kept)
    return frame_for(model, model.get("terms") or NULL)


def frame_for(model: List, formula: Value, data: Value | None = None) -> ModelFrame:
    """The frame of another formula, on the data, subset and weights that the model's call names."""
    fitted_by = call_of(model)
    given = {name: fitted_by.argument(name) or NULL for name in _FRAME_ARGUMENTS}
    function = current().catalogue.export("stats", "model.frame.default") or NULL
    request = with_arguments(Call.of(function, formula, **{"drop.unused.levels": True}), given)
    if data is not None:
        request = with_arguments(request, {"data": data})
    return ModelFrame.from_r(evaluate(request, environment_of(model.get("terms") or NULL)))


def training_design(model: List) -> Design:
    return Encoding.of_model(model).design(training_frame(model))


def padded(values: Vector, na_action: Value | None) -> Vector:
    """Put NA back for the rows that `na.exclude` dropped, so results line up with the data."""
    if na_action is None or not na_action.inherits("exclude"):
        return values
    dropped = as_integer(na_action)
    positions = np.zeros(row_count(values) + len(dropped), np.int64)
    positions[dropped.data - 1] = -1
    positions[positions == 0] = np.arange(row_count(values))
    result = take_rows(values, positions)
    labels = result.axis_labels(0) if result.dim else result.names_vector
    if labels is None or dropped.names_vector is None:
        return result
    filled = labels.data.copy()
    filled[dropped.data - 1] = as_character(dropped.names_vector).data
    if result.dim:
        return result.with_dimnames(Character(filled), result.axis_labels(1))
    return result.with_names(Character(filled))


def dropped_rows_text(na_action: Value | None) -> str:
    """As `naprint`: the remark in a summary, or "" when no row was dropped."""
    count = len(na_action or NULL)
    return f"{count} observation{'s' * (count > 1)} deleted due to missingness" if count else ""
