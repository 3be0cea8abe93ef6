"""Fitting a network, from a formula or from matrices."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Context,
    Dots,
    Double,
    List,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    design_matrix,
    is_frame,
    is_text,
    levels_of,
    model_frame,
    note,
    require_finite,
    require_memory,
    require_numbers,
    require_weights,
    write_lines,
)
from rlike_neuralnet.nnet.descent import Limits, Position, minimise
from rlike_neuralnet.nnet.layers import Criterion, Layout, Output, with_bias

_TABLES = 4
"""The search holds this many square tables, with a side for each weight."""
_FLAT = 1e-3
"""Predictions that span less than this share of the response are all but constant."""


@builtin(
    "nnet(x, y, weights, size, Wts, mask, linout = FALSE, entropy = FALSE, softmax = FALSE,"
    " censored = FALSE, skip = FALSE, rang = 0.7, decay = 0, maxit = 100, Hess = FALSE,"
    " trace = TRUE, MaxNWts = 1000, abstol = 1e-04, reltol = 1e-08, ...)",
    generic=True,
)
def nnet(
    x: Value,
    y: Value,
    weights: Double | None,
    size: int,
    wts: Double | None,
    linout: bool,
    entropy: bool,
    softmax: bool,
    skip: bool,
    rang: float,
    decay: Double,
    maxit: int,
    trace: bool,
    max_nwts: int,
    abstol: float,
    reltol: float,
    dots: Dots,
    context: Context,
) -> List:
    """A neural network with one hidden layer of `size` units, and a penalty on large weights.

    Give a formula and data, or matrices `x` and `y`. A factor response makes a classifier; for a
    number, set `linout = TRUE`. `decay` multiplies the sum of squared weights: more of it gives a
    smoother fit. `maxit` limits the iterations. Training starts from random weights, so set a seed,
    and it goes best when the inputs are scaled.

    Example:
        set.seed(1)
        net <- nnet(Species ~ ., data = iris, size = 2, decay = 0.1, maxit = 200, trace = FALSE)
        table(predict(net, iris, type = "class"), iris$Species)
    """
    if unknown := [name for name in dots.names if name]:
        note(f"nnet has no argument '{unknown[0]}', so it has no effect. See ?nnet.")
    inputs, targets = numeric_matrix(x, "x"), numeric_matrix(y, "y")
    output = _output(targets.array, linout, entropy, softmax)
    layout = Layout(inputs.array.shape[1], size, targets.array.shape[1], skip, output)
    start = _start(layout, wts, rang, max_nwts)
    criterion = _criterion(layout, inputs, targets, weights, decay)
    if trace:
        write_lines([f"# weights:  {len(start)}"])
    best, converged = _search(criterion, start, Limits(maxit, abstol, reltol), trace and maxit > 0)
    fitted = layout.forward(best.weights, criterion.x)[1].T
    if maxit > 0:
        _note_trouble(layout, fitted, targets.array)
    labels = inputs.axis_labels(0), targets.axis_labels(1)
    parts = {
        "n": Double(layout[:3]),
        **_wiring(layout),
        "decay": decay,
        "entropy": output == "entropy",
        "softmax": output == "softmax",
        "censored": False,
        "linout": output == "linear",
        "value": best.value,
        "wts": Double(best.weights),
        "convergence": int(not converged),
        "fitted.values": Double.from_array(fitted, *labels),
        "residuals": Double.from_array(targets.array - fitted, *labels),
        "call": context.matched_call("nnet.default"),
        "x": inputs,
    }
    return List.named(parts).with_class("nnet")


def _wiring(layout: Layout) -> dict[str, object]:
    """The units, numbered from the bias at 0, and the source of each weight."""
    count, units = 1 + layout.inputs + layout.hidden + layout.outputs, layout.units()
    sources = ["b", *(f"i{n + 1}" for n in range(layout.inputs)), *(unit for unit, _ in units)]
    numbers = {source: number for number, source in enumerate(sources)}
    ends = np.cumsum([len(feeding) for _, feeding in units])
    return {
        "nunits": count,
        "nconn": Double(np.append(np.zeros(layout.inputs + 2), ends)),
        "conn": Double([numbers[each] for _, feeding in units for each in feeding]),
        "nsunits": count if layout.is_squashed else float(count - layout.outputs),
    }


@builtin("nnet.formula(formula, data, weights, ..., subset, na.action, contrasts = NULL)")
def nnet_formula(
    formula: Value,
    data: Value | None,
    weights: Promise | None,
    dots: Dots,
    subset: Promise | None,
    na_action: Value | None,
    contrasts: List | None,
    context: Context,
) -> List:
    """A network from a formula. Factors become dummies."""
    frame = model_frame(formula, data, subset=subset, weights=weights, na_action=na_action)
    design = design_matrix(frame, contrasts).without_intercept()
    y, parts = frame.response, design.encoding.components()
    criterion: dict[str, bool] = {}
    if is_text(y):
        levels = levels_of(as_factor(y))
        if len(levels) < 2:
            hint = f"{frame.response_name} has only one class in these rows."
            raise RError("need two or more classes to fit a classifier", hint=hint)
        parts["lev"] = Character(levels)
        y = Double(codes_of(as_factor(y))) if len(levels) == 2 else class_ind(y)
        criterion = {"entropy" if len(levels) == 2 else "softmax": True}
        criterion = {name: True for name in criterion if name not in dots.names}
    x = Double.from_array(design.x, design.rows, design.columns)
    case_weights = None if frame.weights is None else Double(frame.weights)
    net = as_list(call("nnet", x, y, case_weights, dots, **criterion))
    parts |= {"coefnames": Character(design.columns), "model": frame.to_r()}
    if frame.na_action is not None:
        parts["na.action"] = frame.na_action
    parts["call"] = context.matched_call("nnet.formula")
    return net.updated(parts).with_class("nnet.formula", "nnet")


@builtin("class.ind(cl)")
def class_ind(cl: Vector) -> Double:
    """A matrix of 0 and 1, with a column for each class."""
    factor = as_factor(cl)
    levels = levels_of(factor)
    marks = codes_of(factor)[:, None] == np.arange(len(levels))
    return Double.from_array(marks, cl.names_vector, levels)


def numeric_matrix(value: Value, argument: str) -> Double:
    columns = as_list(value) if is_frame(value) else {argument: value}
    require_numbers(columns, f"'{argument}' must be numeric")
    return as_double(call("as.matrix", value))


def _output(targets: Array, linout: bool, entropy: bool, softmax: bool) -> Output:
    if linout and entropy:
        hint = "linout = TRUE is for a numeric response, not for classes."
        raise RError("entropy fit only for logistic units", hint=hint)
    if softmax and targets.shape[1] < 2:
        raise RError("'softmax = TRUE' requires at least two response categories")
    return "softmax" if softmax else "entropy" if entropy else "linear" if linout else "logistic"


def _start(layout: Layout, given: Double | None, spread: float, most: int) -> Array:
    if layout.hidden < 0 or layout.hidden == 0 and not layout.skip:
        raise RError("no weights to fit", hint="Use size = 1 or more, or else skip = TRUE.")
    count = layout.weight_count
    if count > most:
        hint = f"Use a smaller size or fewer inputs, or set MaxNWts = {count}."
        raise RError(f"too many ({count}) weights", hint=hint)
    require_memory(_TABLES * count**2, hint="Use a smaller size, or fewer inputs.")
    if given is None:
        return (
            as_double(call("runif", count, -spread, spread)).data if spread > 0 else np.zeros(count)
        )
    if len(given) != count or not np.isfinite(given.data).all():
        raise RError("weights vector of incorrect length", hint=f"Wts needs {count} numbers.")
    return given.data


def _criterion(
    layout: Layout, x: Double, y: Double, weights: Double | None, decay: Double
) -> Criterion:
    size, count = len(x.array), layout.weight_count
    if size != len(y.array) or size == 0:
        raise RError("nrows of 'x' and 'y' must match" if size else "no rows to fit")
    for argument, matrix in (("x", x), ("y", y)):
        labels = matrix.axis_labels(1)
        require_finite(matrix.array, labels and labels.tolist(), f"missing values in '{argument}'")
    cases = np.ones(size) if weights is None else weights.data
    require_weights(cases, size, "invalid weights vector")
    if len(decay) not in (1, count) or not (decay.data >= 0).all():
        raise RError(f"'decay' must be one number or {count}, none of them negative")
    penalties = np.broadcast_to(decay.data, count)
    return Criterion(layout, with_bias(x.array), y.array.T, cases, penalties)


def _search(
    criterion: Criterion, start: Array, limits: Limits, trace: bool
) -> tuple[Position, bool]:
    with np.errstate(all="ignore"):
        best, converged = minimise(
            criterion.at, start, limits, _report if trace else lambda *_: None
        )
    if trace:
        ending = "converged" if converged else f"stopped after {limits.iterations} iterations"
        write_lines([f"final  value {best.value:f} ", ending])
    return best, converged


def _report(iteration: int, value: float) -> None:
    if iteration == 1:
        write_lines([f"initial  value {value:f} "])
    elif iteration % 10 == 0:
        write_lines([f"iter{iteration:4d} value {value:f}"])


def _note_trouble(layout: Layout, fitted: Array, targets: Array) -> None:
    if layout.is_squashed and not 0 <= targets.min() <= targets.max() <= 1:
        note(
            "This network's output lies between 0 and 1, but the response does not. Set"
            " linout = TRUE to predict a number, or make the response a factor."
        )
    elif layout.inputs and np.ptp(fitted, axis=0).max() < _FLAT * np.ptp(targets):
        note(
            "The network predicts the same for every row. Scale the inputs, lower decay, or try"
            " another seed."
        )
