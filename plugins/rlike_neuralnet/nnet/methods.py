"""Reading a fitted network: its weights, predictions and printed forms."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Encoding,
    Example,
    Invisible,
    List,
    ModelKind,
    RError,
    Training,
    Unsupported,
    Value,
    Vector,
    as_double,
    box,
    broom_table,
    builtin,
    call,
    deparse_line,
    explanation,
    fitted_model,
    format_number,
    format_numbers,
    formula_training,
    influences,
    is_frame,
    likeliest,
    missing_column,
    named_lines,
    number,
    overview,
    padded,
    performance,
    plain,
    unfactor,
    write_lines,
)
from rlike_neuralnet.nnet.fitting import numeric_matrix
from rlike_neuralnet.nnet.layers import Layout, Output, with_bias

_OUTPUTS: dict[str, tuple[Output, str]] = {
    "linout": ("linear", " linear output units "),
    "entropy": ("entropy", " entropy fitting "),
    "softmax": ("softmax", " softmax modelling "),
}


def _layout(net: List) -> Layout:
    inputs, hidden, outputs = map(int, net.field("n", Double).data)
    kinds = [output for flag, (output, _) in _OUTPUTS.items() if number(net.get(flag))]
    layout = Layout(inputs, hidden, outputs, False, kinds[0] if kinds else "logistic")
    return layout._replace(skip=len(net.field("wts", Double)) > layout.weight_count)


def _inputs(net: List, newdata: Value) -> Double:
    if net.get("terms"):
        design = Encoding.of_model(net).encode(newdata).without_intercept()
        return Double.from_array(design.x, design.rows, None)
    trained = net.field("x", Double)
    if isinstance(newdata, Vector) and not newdata.dim and not is_frame(newdata):
        newdata = call("t", newdata)
    needed, given = trained.axis_labels(1), call("colnames", newdata)
    if needed is not None and isinstance(given, Character) and given.tolist() != needed.tolist():
        for name in needed.tolist():
            if name not in given.tolist():
                raise missing_column(name, given.tolist())
        newdata = call("[", newdata, True, needed, drop=False)
    x = numeric_matrix(newdata, "newdata")
    if x.array.shape[1] != trained.array.shape[1]:
        raise RError(f"'newdata' must have {trained.array.shape[1]} columns, one for each input")
    return x


def _outputs(net: List, newdata: Value | None) -> Double:
    fitted = net.field("fitted.values", Double)
    if newdata is None:
        return as_double(padded(fitted, net.get("na.action")))
    x = _inputs(net, newdata)
    with np.errstate(all="ignore"):
        outputs = _layout(net).forward(net.field("wts", Double).data, with_bias(x.array))[1]
    values = Double.from_array(outputs.T, x.axis_labels(0), fitted.axis_labels(1))
    return Double.masked(values.data, values.is_na(), values.attrs)


@builtin('predict.nnet(object, newdata, type = c("raw", "class"), ...)')
def predict(object_: List, newdata: Value | None, type_: Literal["raw", "class"]) -> Vector:
    """The network's outputs, or with `type = "class"` the likeliest class of each row."""
    outputs, levels = _outputs(object_, newdata), object_.get("lev")
    if type_ == "raw":
        return outputs
    if not isinstance(levels, Character):
        hint = "For classes, fit the network with a formula whose response is a factor."
        raise RError("inappropriate fit for class", hint=hint)
    table = np.column_stack([1 - outputs.data, outputs.data]) if len(levels) == 2 else outputs.array
    return unfactor(likeliest(Double.from_array(table, None, levels)))


@builtin("coef.nnet(object, ...)")
def coef(object_: List) -> Double:
    """The weights, named by the units that they join: b is a bias, and i1 the first input."""
    names = [
        f"{source}->{unit}" for unit, sources in _layout(object_).units() for source in sources
    ]
    return object_.field("wts", Double).with_names(names)


def _size_line(net: List) -> str:
    layout = _layout(net)
    return f"a {'-'.join(map(str, layout[:3]))} network with {layout.weight_count} weights"


def _options_line(net: List) -> str:
    options = [" skip-layer connections "] if _layout(net).skip else []
    options += [text for flag, (_, text) in _OUTPUTS.items() if number(net.get(flag))]
    if (decay := number(net.get("decay"))) > 0:
        options.append(f" decay={format_number(decay)}")
    return f"options were -{''.join(options)}"


@builtin("print.nnet(x, ...)")
def print_nnet(x: List) -> Invisible:
    """Show a network's shape and options."""
    lines = [_size_line(x)]
    if x.get("terms"):
        response = Encoding.of_model(x).terms.response or NULL
        lines.append(" ".join(["inputs:", *x.field("coefnames", Character).tolist(), ""]))
        lines.append(f"output(s): {deparse_line(response)} ")
    write_lines([*lines, _options_line(x)])
    return Invisible(x)


@builtin("summary.nnet(object, ...)")
def summary(object_: List) -> List:
    """A network with its weights, unit by unit."""
    return object_.with_class("summary.nnet", *object_.classes)


@builtin("print.summary.nnet(x, ...)")
def print_summary(x: List) -> Invisible:
    """Show the weights into each unit."""
    texts = iter(format_numbers(x.field("wts", Double).data.round(2)))
    lines = [_size_line(x), _options_line(x)]
    for unit, sources in _layout(x).units():
        lines += named_lines(
            [f"{source}->{unit}" for source in sources], [next(texts) for _ in sources]
        )
    write_lines(lines)
    return Invisible(x)


@builtin("tidy.nnet(x, ...)", package="broom")
def tidy(x: List) -> List:
    """A row for each weight."""
    weights = coef(x)
    return broom_table({"term": weights.names_vector or NULL, "estimate": weights.bare()})


@builtin("glance.nnet(x, ...)", package="broom")
def glance(x: List) -> List:
    """The fit in one row. `value` is the error plus the penalty."""
    figures = {
        "size": _layout(x).hidden,
        "weights": _layout(x).weight_count,
        "decay": number(x.get("decay")),
        "value": number(x.get("value")),
        "converged": not number(x.get("convergence")),
        "nobs": len(x.field("fitted.values", Double).array),
    }
    return broom_table({name: box(figure) for name, figure in figures.items()})


@builtin("explain.nnet(model, ...)", package="rlike")
def explain_nnet(model: List) -> Value:
    """Read a network in plain words."""
    fitted, layout = fitted_model(model), _layout(model)
    penalty = float((model.field("decay", Double).data * coef(model).data ** 2).sum())
    advice = (
        f"Weight decay adds {plain(penalty)} to an error of"
        f" {plain(number(model.get('value')) - penalty)}. More decay gives smaller weights and a"
        " smoother fit, and less lets the network follow noise: choose it on validation data."
        if penalty
        else "It has no weight decay, so nothing stops it from following noise. Try decay = 0.1."
    )
    shape = f"It has {layout.weight_count} weights, with a hidden layer of size {layout.hidden}."
    return explanation(
        overview(fitted), f"{shape} {advice}", performance(fitted), influences(fitted)
    )


def _training(net: List) -> Training:
    if not net.get("terms") or not net.get("lev") and _layout(net).outputs > 1:
        raise Unsupported("this works on an nnet fitted with a formula and one response")
    return formula_training(net)


def _predict(net: List, newdata: List) -> Value:
    outputs = _outputs(net, newdata)
    return outputs if net.get("lev") else outputs.bare()


_QUIETLY = "data = d, size = 2, decay = 0.1, maxit = 30, trace = FALSE"

NNET = ModelKind(
    name="nnet",
    package="nnet",
    r_class="nnet",
    title="neural network with weight decay",
    examples=[
        Example(
            "classification", f"nnet(Species ~ Petal.Length + Sepal.Width, {_QUIETLY})", "iris"
        ),
        Example("regression", f"nnet(len ~ dose + supp, {_QUIETLY}, linout = TRUE)", "ToothGrowth"),
    ],
    capabilities={"formula", "predict", "probabilities"},
    predict=_predict,
    training=_training,
    tuning={"size": (1, 3, 5), "decay": (0, 0.0001, 0.1)},
)
