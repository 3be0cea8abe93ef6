"""The rows that a classifier learns from, and new rows in the same form.

A model given `x` and `y` is treated as `y ~ .` on a table of both, so that one route matches
columns by name. Each model keeps its model frame in the attribute `training`, which leaves its
components as R's.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from rlike.plugin.api import (
    EMPTY_ENVIRONMENT,
    NULL,
    Array,
    Atomic,
    Character,
    Design,
    Double,
    Encoding,
    Integer,
    List,
    ModelFrame,
    RError,
    Symbol,
    Training,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    call,
    class_of,
    codes_of,
    design_matrix,
    formula_training,
    has_automatic_row_names,
    is_factor,
    is_frame,
    level_counts,
    levels_of,
    listed,
    make_formula,
    make_frame,
    model_frame,
    require_numbers,
    row_count,
    softmax,
    with_levels,
)

CLASS = ".class"


def frame_of_table(
    x: Value, y: Vector, complaint: str, subset: Value | None = None, na_action: Value | None = None
) -> ModelFrame:
    """`complaint` is for an `x` and a `y` of different lengths."""
    table = as_table(x)
    require_one_each(row_count(table), y, complaint)
    formula = make_formula(Symbol(CLASS), Symbol("."), EMPTY_ENVIRONMENT)
    data = table.updated({CLASS: y.without("dim", "dimnames")})
    rows = data if subset is None else call("[", data, subset, True, drop=False)
    return model_frame(formula, rows, na_action=na_action or "na.pass", drop_unused=False)


def require_one_each(rows: int, y: Vector, complaint: str) -> None:
    if not isinstance(y, Atomic):
        hint = "Give the outcome as one column, such as train$y, not a table."
        raise RError(complaint, hint=hint)
    if len(y) != rows:
        raise RError(complaint, hint=f"There are {rows} training rows and {len(y)} outcomes.")


def as_table(x: Value) -> List:
    if not isinstance(x, Vector):
        raise RError(f'cannot coerce class "{class_of(x)[0]}" to a data.frame')
    if isinstance(x, Atomic) and not x.dim:
        return make_frame({"V1": x})
    return as_list(x if is_frame(x) else call("as.data.frame", x))


def classes_of(frame: ModelFrame) -> Integer:
    """The response as a factor in which at least two classes occur."""
    y = as_factor(frame.response)
    name = "The outcome" if frame.response_name == CLASS else frame.response_name
    if len(y) != frame.size:
        raise RError("the response must be one column", hint=f"{name} has several.")
    occurring = [level for level, n in zip(levels_of(y), level_counts(y), strict=True) if n]
    if len(occurring) < 2:
        hint = f"{name} is always '{occurring[0]}'." if occurring else "No complete row is left."
        raise RError("need at least two classes to classify", hint=hint)
    if not frame.predictors:
        raise RError("the model has no predictors", hint="Name them right of the ~.")
    return y


def bayes_classes(frame: ModelFrame, laplace: float) -> Integer:
    """As `classes_of`, for a model that takes its predictors one at a time."""
    if not laplace >= 0:
        raise RError("'laplace' must not be negative")
    y = classes_of(frame)
    _require_single_columns(frame, "all arguments must have the same length")
    return y


def _require_single_columns(frame: ModelFrame, complaint: str) -> None:
    if wide := [name for name, x in frame.predictors.items() if len(x) != frame.size]:
        raise RError(complaint, hint=f"{wide[0]} is a matrix.")


def indicators(y: Vector) -> Array:
    """A row for each class, with 1 for its cases."""
    return np.asarray(np.arange(len(levels_of(y)))[:, None] == codes_of(y), float)


def is_categorical(column: Vector) -> bool:
    return is_factor(column) or not isinstance(column, Double | Integer)


def numeric_design(frame: ModelFrame) -> Design:
    """Dummies are made for a formula's factors, but a table must hold numbers already."""
    if frame.response_name != CLASS:
        return design_matrix(frame).without_intercept()
    columns = frame.predictors
    require_numbers(columns, "'x' must be numeric")
    _require_single_columns(frame, "'x' must have one number in each cell")
    numbers = {name: as_double(x) for name, x in columns.items()}
    design = design_matrix(frame._replace(columns={**frame.columns, **numbers}))
    return design.without_intercept()._replace(columns=list(columns))


def classifier(components: Mapping[str, object], frame: ModelFrame, r_class: str) -> List:
    present = {name: part for name, part in components.items() if part is not None}
    return List.named(present).with_class(r_class).with_attr("training", frame.to_r())


def kept_frame(model: List) -> ModelFrame:
    kept = model.attr("training")
    if kept is None:
        raise RError("this model was not fitted by rlike", hint="Fit it again here.")
    return ModelFrame.from_r(kept)


def training(model: List) -> Training:
    frame = kept_frame(model)
    found = formula_training(model.updated({"terms": frame.terms.to_r()}), frame)
    return found._replace(task="regression" if model.inherits("knnreg") else "classification")


def new_rows(model: List, newdata: Value | None) -> ModelFrame:
    """The predictors of `newdata`, or else of the training rows."""
    frame = kept_frame(model)
    if newdata is None:
        return frame
    encoding = Encoding.of_frame(frame)
    table = _by_position(newdata, list(frame.predictors)) or as_table(newdata)
    # Categories match by label, so pclass = 1 will do for a factor with the level "1".
    relabelled = {
        name: with_levels(name, column, encoding.xlevels[name])
        for name, column in table.items()
        if name in encoding.xlevels and isinstance(column, Atomic)
    }
    return encoding.frame(table.updated(relabelled))


def _by_position(newdata: Value, names: list[str]) -> List | None:
    """A matrix or one case without column names can only be matched by position."""
    if not isinstance(newdata, Atomic):
        return None
    if not newdata.dim:
        shape = (-1, 1) if len(names) == 1 else (1, -1)
        labels = newdata.names_vector if len(names) > 1 else None
        newdata = newdata.kind.from_array(newdata.data.reshape(shape), None, labels)
    table = as_table(newdata)
    if newdata.axis_labels(1) and names[0] != "V1":
        return table
    if len(table) != len(names):
        hint = f"newdata has {len(table)} columns, and the model uses {listed(names)}."
        raise RError("wrong number of variables", hint=hint)
    return table.with_names(names)


def new_numbers(model: List, newdata: Value | None) -> tuple[Array, Character | None]:
    """The design matrix of new rows, and their names."""
    frame, rows = kept_frame(model), new_rows(model, newdata)
    if frame.response_name != CLASS:
        contrasts = as_list(model.get("contrasts") or NULL)
        return design_matrix(rows, contrasts).without_intercept().x, rows.rows
    x = np.column_stack([as_double(column).data for column in rows.predictors.values()])
    return x, None if has_automatic_row_names(make_frame({}, rows.row_names)) else rows.rows


def shares(log_scores: Array) -> Array:
    """Scores on a log scale, a row for each class, as probabilities with a column for each."""
    with np.errstate(invalid="ignore"):
        return softmax(log_scores).shares.T


def checked_prior(prior: Double, count: int) -> Array:
    hint = f"Give a share for each of the {count} classes, adding up to 1."
    if not (prior.data >= 0).all() or round(prior.data.sum(), 5) != 1:
        raise RError("invalid 'prior'", hint=hint)
    if len(prior) != count:
        raise RError("'prior' is of incorrect length", hint=hint)
    return prior.data
