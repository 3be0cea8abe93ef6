"""Using a fitted network: `compute`, `predict`, and the tables that every model offers."""

from __future__ import annotations

import re

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    List,
    Numeric,
    RError,
    Value,
    as_double,
    builtin,
    call,
    counted,
    format_number,
    has_automatic_row_names,
    is_frame,
    make_frame,
    message,
    note,
    row_labels,
)
from rlike_neuralnet.model import Fitted, node_names, repetition, weight_names
from rlike_neuralnet.variables import input_matrix

_MADE_UP = re.compile(r"[VX]\d+|.*\(.*")
"""The names that `as.data.frame` gives columns that had none."""


def case_labels(data: List, inputs: list[str]) -> Character | None:
    """The row names that R keeps: none if they are automatic, or if there is only one input."""
    return None if has_automatic_row_names(data) or len(inputs) == 1 else row_labels(data)


def _inputs(fitted: Fitted, data: Value) -> tuple[Array, Character | None]:
    """The network's inputs from new data, and the names of its rows."""
    wanted = fitted.inputs
    if isinstance(data, Numeric):
        table = _as_matrix(as_double(data), len(wanted))
        if set(wanted).isdisjoint((table.axis_labels(1) or Character([])).tolist()):
            return _by_position(table, wanted), table.axis_labels(0)
        data = call("as.data.frame", table)
    if not isinstance(data, List) or not is_frame(data):
        raise RError("the new data must be a data frame or a numeric matrix")
    given = [_column_meant(name, wanted, data) for name in data.names or []]
    if len(given) == len(wanted) and all(_MADE_UP.fullmatch(n) and n not in wanted for n in given):
        given = wanted
    matrix = input_matrix(data.with_names(given), wanted)
    if len(given) == len(wanted) and given != wanted:
        note(
            f"The columns were matched by name. R takes them by position, so it would feed"
            f" {', '.join(given)} to a network trained on {', '.join(wanted)}, and score badly."
            " That is why the handout's slide shows 41-62% correct. List the columns in the"
            " formula's order, and R agrees."
        )
    unlabelled = has_automatic_row_names(data) or _is_lone_column(data, wanted)
    return matrix, None if unlabelled else row_labels(data)


def _as_matrix(data: Double, width: int) -> Double:
    """A vector is one case, or for a network with one input a column of cases."""
    if data.dim:
        return data
    if width == 1:
        return Double.from_array(data.data[:, None])
    return Double.from_array(data.data[None], None, data.names_vector)


def _by_position(table: Double, inputs: list[str]) -> Array:
    if table.array.shape[1:] != (len(inputs),):
        hint = f"The network takes {counted(len(inputs), 'column')}: {', '.join(inputs)}."
        raise RError("non-conformable arguments", hint=hint)
    return table.array


def _column_meant(name: str, inputs: list[str], data: List) -> str:
    """`data.frame(df$Salt, df$Fat)` calls its columns df.Salt and df.Fat."""
    meant = [each for each in inputs if name.endswith(f".{each}") and data.get(each) is None]
    return max(meant, key=len) if meant and name not in inputs else name


def _is_lone_column(data: Value, inputs: list[str]) -> bool:
    """R picks a single input from a wider table as a bare vector, which loses its labels."""
    return len(inputs) == 1 and is_frame(data) and len(data) > 1


@builtin("predict.nn(object, newdata, rep = 1, all.units = FALSE, ...)")
def predict(object_: Value, newdata: Value | None, rep: int, all_units: bool) -> Value:
    """A network's outputs for new cases. Columns are matched by name."""
    fitted = repetition(object_, rep)
    inputs, labels = _inputs(fitted, newdata or call("$", object_, "covariate"))
    _, *later = fitted.network.forward(fitted.weights, inputs)
    layers = [Double.from_array(values, labels, None) for values in later]
    names = None if newdata and _is_lone_column(newdata, fitted.inputs) else fitted.inputs
    return List([Double.from_array(inputs, labels, names), *layers]) if all_units else layers[-1]


@builtin("compute(x, covariate, rep = 1)")
def compute(x: Value, covariate: Value, rep: int) -> List:
    """Run cases through a network. `$net.result` holds the outputs, and `$neurons` each layer.

    Columns are matched by name; a matrix without names goes by position.

    Example:
        net <- neuralnet(survived ~ gendernum + pclass, titanic, linear.output = FALSE)
        compute(net, data.frame(gendernum = 0, pclass = 1))$net.result
    """
    units = predict(x, covariate, rep, all_units=True)
    assert isinstance(units, List)
    *layers, outputs = units.tolist()
    return List.named({"neurons": List(list(map(_with_bias, layers))), "net.result": outputs})


@builtin("prediction(x, list.glm = NULL)")
def prediction(x: Value) -> List:
    """Each distinct training case with the network's outputs, and with its mean response."""
    first = repetition(x, 1)
    inputs, response = (as_double(call("$", x, name)).array for name in ("covariate", "response"))
    # Sorted by the last column first.
    distinct, case = np.unique(inputs[:, ::-1], axis=0, return_inverse=True)
    distinct, case = distinct[:, ::-1], case.ravel()
    means = np.column_stack([np.bincount(case, y) / np.bincount(case) for y in response.T])
    outputs = {
        f"rep{rep}": as_double(predict(x, Double.from_array(distinct), rep, False)).array
        for rep in range(1, len(call("$", x, "weights")) + 1)
    }
    message(f"Data Error:\t{format_number(((response - means[case]) ** 2).sum() / 2)};")
    rows, columns = [str(i + 1) for i in range(len(distinct))], [*first.inputs, *first.outputs]
    tables = {
        name: Double.from_array(np.hstack([distinct, values]), rows, columns)
        for name, values in {**outputs, "data": means}.items()
    }
    return List.named(tables)


def _with_bias(layer: Double) -> Double:
    columns = layer.axis_labels(1)
    values = np.insert(layer.array, 0, 1.0, axis=1)
    return Double.from_array(values, layer.axis_labels(0), columns and ["", *columns.tolist()])


@builtin("tidy.nn(x, rep = 1, ...)")
def tidy(x: Value, rep: int) -> List:
    """The weights, a row each."""
    fitted = repetition(x, rep)
    names = weight_names(node_names(fitted.inputs, fitted.network.sizes[1:-1], fitted.outputs))
    return make_frame({"term": Character(names), "estimate": Double(fitted.weights)})


@builtin("glance.nn(x, rep = 1, ...)")
def glance(x: Value, rep: int) -> Value:
    """The fit, in one row."""
    fitted, cases = repetition(x, rep), call("nrow", call("$", x, "covariate"))
    return call(
        "data.frame", error=fitted.error, steps=fitted.steps, df=len(fitted.weights), nobs=cases
    )


@builtin("augment.nn(x, newdata = NULL, rep = 1, ...)")
def augment(x: Value, newdata: Value | None, rep: int) -> Value:
    """The data, with the network's outputs as `.fitted`."""
    data, fitted = newdata or call("$", x, "data"), repetition(x, rep)
    outputs = as_double(predict(x, data, rep, all_units=False)).array.T
    names = [".fitted"] if len(outputs) == 1 else [f".fitted.{name}" for name in fitted.outputs]
    return call("cbind", data, make_frame(zip(names, map(Double, outputs), strict=True)))
