"""The R methods that simple models share, and an `augment` for any model."""

from __future__ import annotations

import numpy as np

from rlike.display import Style, value_lines
from rlike.modeling import call_of, dropped_rows_text, padded
from rlike.modeling.tables import augmented, broom_table
from rlike.plugin.assessment import confusion_of, errors_of
from rlike.plugin.estimators import PythonObject, learnt_forms, likeliest
from rlike.plugin.fitted import FittedModel, fitted_model
from rlike.runtime import Invisible, LazyDots, builtin, call, match_choice, write_lines
from rlike.values import (
    NULL,
    Character,
    Double,
    Integer,
    List,
    Numeric,
    RError,
    Value,
    Vector,
    as_double,
    box,
    levels_of,
    row_count,
)
from rlike.values.deparse import deparse

R_PACKAGE = "rlike"

_DIGITS = 'digits = max(3L, getOption("digits") - 3L)'
_TYPES = {
    "regression": ["response"],
    "classification": ["class", "prob"],
    "clustering": ["class"],
}


@builtin("predict.rlike_model(object, newdata = NULL, type = NULL, ...)")
def predict(object_: List, newdata: Value | None, type_: Value, dots: LazyDots) -> Vector:
    """A model's predictions. Columns are matched by name, and a missing value gives NA.

    For a classifier, `type = "prob"` gives each class's probability.
    """
    if dots.names:
        raise RError(
            f"unused argument ({dots.names[0] or deparse(dots.promises[0].expr)[0]})",
            hint="This model's predict() takes newdata and type.",
        )
    model = fitted_model(object_)
    wanted = match_choice(type_, _TYPES[model.task], "type")
    if wanted == "prob" and not model.has_probabilities:
        raise RError(f"this {model.kind.title} gives no class probabilities")
    if newdata is None and wanted != "prob":
        return padded(object_.field("fitted.values", Vector), object_.get("na.action"))
    result = model.predictions(newdata)
    if newdata is None:
        return padded(result, object_.get("na.action"))
    return likeliest(result) if wanted == "class" and result.dim else result


@builtin(f"print.rlike_model(x, {_DIGITS}, ...)")
def print_model(x: List, digits: int) -> Invisible:
    """Show a model's call, and its coefficients if it has any."""
    write_lines(_heading(x) + _section("Coefficients:", x.get("coefficients"), digits))
    return Invisible(x)


@builtin("summary.rlike_model(object, ...)")
def summary(object_: List) -> List:
    """A model with the figures of its fit to the training rows."""
    model = fitted_model(object_)
    parts = {
        "model": object_,
        "coefficients": object_.get("coefficients"),
        "statistics": Double.named(_statistics(model)),
    }
    if model.task == "regression":
        quartiles = np.quantile(object_.field("residuals", Double).data, np.linspace(0, 1, 5))
        parts["residuals"] = Double(quartiles).with_names(["Min", "1Q", "Median", "3Q", "Max"])
    elif model.task == "classification":
        parts["table"] = call("table", actual=model.observed(), predicted=model.classes())
    else:
        parts["table"] = call("table", cluster=model.classes())
    return List.named(parts).with_class("summary.rlike_model")


@builtin(f"print.summary.rlike_model(x, {_DIGITS}, ...)")
def print_summary(x: List, digits: int) -> Invisible:
    """Show a model's summary."""
    write_lines(
        _heading(x.field("model", List))
        + _section("Residuals:", x.get("residuals"), digits)
        + _section("Coefficients:", x.get("coefficients"), digits)
        + _section("On the training rows:", x.get("statistics"), digits)
    )
    if table := x.get("table"):
        write_lines([""])
        call("print", table)
    return Invisible(x)


def _heading(fit: List) -> list[str]:
    title, dropped = fitted_model(fit).kind.title, dropped_rows_text(fit.get("na.action"))
    size = f"{title[:1].upper()}{title[1:]}, fitted to {nobs(fit)} rows"
    return [size, *([f"  ({dropped})"] if dropped else []), "", "Call:", *deparse(call_of(fit))]


def _section(heading: str, value: Value | None, digits: int) -> list[str]:
    if value is None or value is NULL or isinstance(value, PythonObject):
        return []
    return ["", heading, *value_lines(value, Style(digits=digits))]


def _statistics(model: FittedModel) -> dict[str, float]:
    if model.task == "regression":
        errors = errors_of(model)
        return {"r.squared": errors.r_squared, "rmse": errors.rmse, "mae": errors.mae}
    if model.task == "classification":
        table = confusion_of(model)
        return {"accuracy": table.accuracy, "baseline": table.baseline}
    return {"clusters": len(levels_of(model.classes()))}


@builtin("nobs.rlike_model(object, ...)")
def nobs(object_: List) -> int:
    """The number of rows that a model was fitted to."""
    return row_count(object_.field("model", List))


@builtin("tidy.rlike_model(x, ...)", package="broom")
def tidy(x: List) -> List:
    """A row for each coefficient; or else, for each single number that the model learnt."""
    estimates = x.get("coefficients")
    if not isinstance(estimates, Numeric):
        parts = [(name, x.get(name)) for name in learnt_forms(x)]
        single = {
            n: part.data[0]
            for n, part in parts
            if isinstance(part, Double | Integer) and len(part) == 1
        }
        estimates = Double.named(single)
    terms = estimates.names or [str(number + 1) for number in range(len(estimates))]
    return broom_table({"term": Character(terms), "estimate": as_double(estimates).bare()})


@builtin("glance.rlike_model(x, ...)", package="broom")
def glance(x: List) -> List:
    """The fit to the training rows, in one row."""
    figures = {name: box(figure) for name, figure in _statistics(fitted_model(x)).items()}
    return broom_table({**figures, "nobs": Integer([nobs(x)])})


@builtin("augment.default(x, data = NULL, newdata = NULL, ...)", package="broom")
def augment(x: Value, data: List | None, newdata: List | None) -> List:
    """The rows with a model's predictions: `.fitted`, and `.resid` or `.prob.` for each class."""
    model = fitted_model(x)
    rows = newdata or data or model.data
    added: dict[str, Vector] = {}
    if model.task == "regression":
        added[".fitted"] = Double(model.numbers(rows))
        if model.response in (rows.names or []):
            added[".resid"] = Double(model.observed(rows).data - added[".fitted"].data)
    elif model.task == "reduction":
        scores = as_double(model.predictions(rows)).array.T
        added = {f".fitted{number}": Double(x) for number, x in enumerate(scores, start=1)}
    else:
        name = ".cluster" if model.task == "clustering" else ".fitted"
        added[name] = model.classes(rows).without("names")
    if model.has_probabilities:
        columns = zip(model.levels, model.probabilities(rows).T, strict=True)
        added |= {f".prob.{level}": Double(column) for level, column in columns}
    if len(next(iter(added.values()))) < row_count(rows):  # long data: several rows a case
        return broom_table(added)
    return augmented(rows, added)
