"""`neuralnet`, described for the tools that work with any model."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Call,
    Character,
    Double,
    Example,
    List,
    ModelKind,
    Symbol,
    Task,
    Training,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_formula,
    call,
    current,
    deparse_line,
    is_text,
    make_factor,
    make_formula,
    make_frame,
    row_names,
)
from rlike_neuralnet.model import repetition
from rlike_neuralnet.variables import targets_of


def _predict(net: List, newdata: List) -> Value:
    """The first repetition's outputs. For classes, these are made to be probabilities."""
    outputs = as_double(call("predict", net, newdata)).array
    if not _has_classes(net):
        return Double(outputs[:, 0])
    chances = outputs.clip(0, 1)
    if chances.shape[1] == 1:
        return Double(chances[:, 0])
    chances += np.finfo(float).tiny  # a row of zeros becomes a tie
    shares = chances / chances.sum(axis=1, keepdims=True)
    return Double.from_array(shares, None, repetition(net, 1).outputs)


def _has_classes(net: List) -> bool:
    """Whether the targets are one 0/1 column, or a dummy for each class."""
    targets = net.field("response", Double).array
    is_one_hot = targets.shape[1] == 1 or (targets.sum(axis=1) == 1).all()
    return bool(is_one_hot and np.isin(targets, (0, 1)).all() and np.ptp(targets) == 1)


def has_one_outcome(net: List) -> bool:
    return net.field("response", Double).array.shape[1] == 1 or _has_classes(net)


def _formula(net: List, outputs: list[str]) -> Call:
    """The net keeps its outputs' names but not its formula, which may have been a variable."""
    written = net.field("call", Call).argument("formula")
    if isinstance(written, Call) and written.name == "~":
        return as_formula(written)
    data = net.field("data", List)
    for name, column in data.items():
        is_categorical = is_text(column)
        if is_categorical and set(as_character(call("as.character", column)).data) == set(outputs):
            return make_formula(Symbol(name), Symbol("."), current().globals)
    parts = [f"`{name}`" if data.get(name) else name for name in outputs]
    return as_formula(Character([" + ".join(parts) + " ~ ."]))


def _training(net: List) -> Training:
    fitted, data = repetition(net, 1), net.field("data", List)
    if not has_one_outcome(net):
        raise Unsupported("this works on a network with one output, or with one for each class")
    formula = _formula(net, fitted.outputs)

    response = deparse_line(formula.args[0]).strip("`")

    def observe(rows: List) -> Vector:
        if isinstance(column := rows.get(response), Vector):
            return column
        targets = targets_of(formula, rows, fitted.outputs).values
        if targets.shape[1] == 1:
            return Double(targets[:, 0])
        return make_factor(targets.argmax(axis=1), fitted.outputs)

    columns = {name: data.field(name, Vector) for name in fitted.inputs}
    rows = make_frame({response: observe(data), **columns}, row_names(data))
    task: Task = "classification" if _has_classes(net) else "regression"
    return Training(task, rows, fitted.inputs, response, observe)


NEURALNET = ModelKind(
    name="neuralnet",
    package="neuralnet",
    r_class="nn",
    title="neural network",
    examples=[
        Example(
            "classification",
            "neuralnet(am ~ wt + qsec, data = d, linear.output = FALSE, threshold = 0.1)",
            "mtcars",
        ),
        Example(
            "classification",
            "neuralnet(Species ~ Petal.Length + Petal.Width, data = d, hidden = 2, threshold = 1)",
            "iris",
        ),
        Example(
            "regression",
            "neuralnet(mpg ~ wt + hp, data = d, hidden = 2, threshold = 0.1)",
            "as.data.frame(scale(mtcars))",
        ),
    ],
    capabilities={"formula", "predict", "probabilities"},
    predict=_predict,
    training=_training,
    tuning={"hidden": (1, 3, 5)},
)
