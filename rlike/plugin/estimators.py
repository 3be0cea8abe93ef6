"""Between R and a simple model's two functions: clean arrays go in, and R values come out."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from rlike.modeling import INTERCEPT, Encoding, ModelFrame, design_matrix
from rlike.modeling.checks import require_finite, require_rows
from rlike.runtime import call
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Mask,
    Numeric,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    codes_of,
    is_factor,
    levels_of,
    make_factor,
    make_frame,
)
from rlike.values.conversion import from_python, to_python
from rlike.values.errors import InternalError
from rlike.values.missing import incomplete_rows

SimpleTask = Literal["regression", "classification", "clustering"]
Inputs = Literal["matrix", "frame"]

SHARED_CLASS = "rlike_model"

_RESERVED = {"call", "terms", "xlevels", "contrasts", "model", "na.action", "levels"}


class PythonObject(Environment):
    """A part of a fit that R cannot hold. To R it is an empty environment."""

    __slots__ = ("held",)

    def __init__(self, held: object) -> None:
        super().__init__(None)
        self.held = held


class Estimator(NamedTuple):
    name: str
    task: SimpleTask
    fitter: Callable[..., Mapping[str, Any]]
    predictor: Callable[[dict[str, Any], Any], Any]
    inputs: Inputs
    has_probabilities: bool

    def fit(self, frame: ModelFrame, settings: dict[str, object], fitted_by: Call) -> List:
        """The R list for these rows."""
        _require_usable(frame)
        y, levels = self._response(frame)
        design = design_matrix(frame).without_intercept() if self.inputs == "matrix" else None
        encoding = design.encoding if design else Encoding.of_frame(frame)
        if "rng" in inspect.signature(self.fitter).parameters:
            seed = as_double(call("runif", 2)).data * 2**32
            settings = {**settings, "rng": np.random.default_rng(seed.astype(np.uint32))}
        x = design.x if design else _as_pandas(frame, encoding)
        learnt = self.fitter(x, **settings) if y is None else self.fitter(x, y, **settings)
        model = self._stored(learnt, design.columns if design else list(frame.predictors))
        shared = encoding.components()
        model = model.updated(
            {
                **({"levels": Character(levels)} if levels else {}),
                **shared,
                **({"na.action": frame.na_action} if frame.na_action else {}),
                "call": fitted_by,
                "model": frame.to_r(shared["terms"]),
            }
        )
        return model.updated(self._by_row(model, frame)).with_class(self.name, SHARED_CLASS)

    def predict(self, model: List, newdata: List) -> Vector:
        """As a `ModelKind` predicts."""
        return self._predict_frame(model, Encoding.of_model(model).frame(newdata))

    def _response(self, frame: ModelFrame) -> tuple[Array | None, list[str]]:
        if self.task == "clustering":
            if frame.terms.response is not None:
                raise RError(f"{self.name}() takes no response", hint="Write ~ x1 + x2.")
            return None, []
        y, name = frame.response, frame.response_name
        if len(y) != frame.size:
            raise RError(f"the response '{name}' must be one column")
        if self.task == "regression":
            if not isinstance(y, Numeric) or is_factor(y):
                hint = f"{name} holds categories, and {self.name}() predicts a number."
                raise RError(f"the response '{name}' must be numeric", hint=hint)
            return as_double(y).data.copy(), []
        if isinstance(y, Double) and (y.data % 1).any():
            hint = f"{name} holds measurements, and {self.name}() predicts a class."
            raise RError(f"the response '{name}' must be a factor", hint=hint)
        factor = as_factor(y)
        levels = levels_of(factor)
        if len(levels) < 2:
            hint = f"{name} is {levels[0]} in every row."
            raise RError("the response needs at least two classes", hint=hint)
        return codes_of(factor), levels

    def _stored(self, learnt: Mapping[str, Any], columns: list[str]) -> List:
        """What `fit` returned, as R values, with a record of which to turn back into what."""
        if not isinstance(learnt, Mapping):
            raise self._bug(f"fit() must return a dict, not a {type(learnt).__name__}")
        if taken := _RESERVED & set(learnt):
            raise self._bug(f"fit() returned '{min(taken)}', a name that rlike fills in")
        parts = {name: _to_r(part) for name, part in learnt.items()}
        estimates = parts.get("coefficients")
        if isinstance(estimates, Double) and not estimates.dim and not estimates.names:
            labels = {len(columns): columns, len(columns) + 1: [INTERCEPT, *columns]}
            parts["coefficients"] = estimates.with_names(labels.get(len(estimates)))
        forms = {name: _form_of(learnt[name], parts[name]) for name in learnt}
        return List.named(parts).with_attr("learnt", Character.named(forms))

    def _by_row(self, model: List, frame: ModelFrame) -> dict[str, Value]:
        result = self._predict_frame(model, frame)
        if self.task == "regression":
            misses = as_double(frame.response).data - result.data
            return {"fitted.values": result, "residuals": Double(misses, result.attrs)}
        return {"fitted.values": likeliest(result) if result.dim else result}

    def _predict_frame(self, model: List, frame: ModelFrame) -> Vector:
        encoding, known = Encoding.of_model(model), ~_incomplete(frame)
        rows = frame if known.all() else frame.take(np.flatnonzero(known))
        _require_finite(rows)
        levels = model.field("levels", Character).tolist() if self.task == "classification" else []
        by_class = bool(levels) and self.has_probabilities
        result = np.full((frame.size, len(levels)) if by_class else frame.size, NA_REAL)
        if rows.size:
            learnt = {n: _from_r(model.field(n, Value), f) for n, f in learnt_forms(model).items()}
            answer = np.asarray(self.predictor(learnt, self._encoded(rows, encoding)))
            result[known] = self._checked(answer, result[known].shape, len(levels))
        if by_class:
            return Double.from_array(result, frame.rows, levels)
        if self.task == "regression":
            return Double(result).with_names(frame.rows)
        codes = np.nan_to_num(result, nan=-1).astype(np.int64)
        labelled = make_factor(codes, levels) if levels else Integer.masked(codes + 1, codes < 0)
        return labelled.with_names(frame.rows)

    def _encoded(self, frame: ModelFrame, encoding: Encoding) -> Any:
        if self.inputs == "frame":
            return _as_pandas(frame, encoding)
        return encoding.design(frame).without_intercept().x

    def _checked(self, answer: Array, shape: tuple[int, ...], classes: int) -> Array:
        if answer.dtype.kind not in "biuf":
            raise self._bug(f"predict() must return numbers, not {answer.dtype}")
        answer = answer.astype(float)
        if shape[1:] == (2,) and answer.ndim == 1:
            answer = np.column_stack([1 - answer, answer])
        if answer.shape not in (shape, (*shape, 1)):
            raise self._bug(f"predict() must return an array of shape {shape}, not {answer.shape}")
        if self.task != "regression" and len(shape) == 1:
            limit = classes or np.inf
            if ((answer % 1 != 0) | (answer < 0) | (answer >= limit)).any():
                raise self._bug(
                    "predict() must return class or cluster numbers counted from 0, unless the"
                    ' model declares the capability "probabilities"'
                )
        return answer.reshape(shape)

    def _bug(self, problem: str) -> InternalError:
        return InternalError(
            f"The plugin that provides {self.name}() has a bug: {problem}",
            hint="Please tell its author.",
        )


def learnt_forms(model: List) -> dict[str, str]:
    """The components that `fit` returned, each an "array", a "scalar" or an "object"."""
    forms = as_character(model.attr("learnt") or NULL)
    return dict(zip(forms.names or [], forms.tolist(), strict=True))


def likeliest(probabilities: Vector) -> Integer:
    """The winning class in each row of a labelled matrix."""
    chances = probabilities.array
    codes = np.where(np.isnan(chances).any(axis=1), -1, chances.argmax(axis=1))
    classes = make_factor(codes, probabilities.axis_labels(1) or [])
    return classes.with_names(probabilities.axis_labels(0))


def _to_r(part: object) -> Value:
    """Only what would come back unchanged is converted."""
    is_array = isinstance(part, np.ndarray) and part.dtype.kind in "biuf" and part.ndim > 0
    is_scalar = isinstance(part, bool | int | float | str | np.number | np.bool_ | None)
    return from_python(part) if is_array or is_scalar else PythonObject(part)


def _form_of(part: object, value: Value) -> str:
    if isinstance(value, PythonObject):
        return "object"
    return "array" if isinstance(part, np.ndarray) else "scalar"


def _from_r(value: Value, form: str) -> object:
    if isinstance(value, PythonObject):
        return value.held
    if form == "object":
        hint = "Saving it to a file lost a part that only Python can hold. Fit it again."
        raise RError("this model is incomplete", hint=hint)
    if isinstance(value, Double):  # to Python, NA is just NaN
        return value.array.copy() if form == "array" else float(value.data[0])
    return np.atleast_1d(to_python(value)) if form == "array" else to_python(value)


def _as_pandas(frame: ModelFrame, encoding: Encoding) -> Any:
    columns = frame.predictors.items()
    return to_python(
        make_frame({n: as_factor(x) if n in encoding.xlevels else x for n, x in columns})
    )


def _incomplete(frame: ModelFrame) -> Mask:
    return incomplete_rows(make_frame(frame.columns, frame.row_names))


def _require_usable(frame: ModelFrame) -> None:
    require_rows(frame)
    if not frame.predictors:
        raise RError("the formula has no predictors", hint="Put some columns right of the ~.")
    if frame.offset is not None:
        raise RError("this model takes no offset()")
    for name, column in frame.columns.items():
        if column.has_na():
            raise RError(f"'{name}' has missing values", hint="Use na.action = na.omit.")
    _require_finite(frame)


def _require_finite(frame: ModelFrame) -> None:
    for name, column in frame.columns.items():
        if isinstance(column, Double):
            names = [name] * (len(column) // max(frame.size, 1))
            require_finite(column.array, names, f"'{name}' has infinite values", frame.rows)
