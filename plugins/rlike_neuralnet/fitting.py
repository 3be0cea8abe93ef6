"""`neuralnet()`: checking its arguments, training each repetition, and building the result."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Character,
    Context,
    Double,
    List,
    Logical,
    Value,
    as_formula,
    as_list,
    builtin,
    call,
    note,
    row_labels,
    warn,
    with_progress,
)
from rlike_neuralnet import settings
from rlike_neuralnet.model import activation_of, node_names, weight_names
from rlike_neuralnet.network import Network, total_error
from rlike_neuralnet.prediction import case_labels
from rlike_neuralnet.progress import Lifesign, heading
from rlike_neuralnet.variables import Cases, Targets, training_cases, validation_cases

if TYPE_CHECKING:
    from rlike_neuralnet.repetitions import Run

_HARDLY_BETTER = 0.99


@builtin(
    "neuralnet(formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05, rep = 1,"
    " startweights = NULL, learningrate.limit = NULL,"
    " learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL,"
    ' lifesign = "none", lifesign.step = 1000, algorithm = "rprop+", err.fct = "sse",'
    ' act.fct = "logistic", linear.output = TRUE, exclude = NULL, constant.weights = NULL,'
    " likelihood = FALSE, history = FALSE, validation = NULL, patience = NULL,"
    " learningrate.decay = 0)"
)
def neuralnet(
    formula: Value,
    data: Value,
    hidden: list[int],
    threshold: float,
    stepmax: float,
    rep: int,
    startweights: Value,
    learningrate_limit: List | None,
    learningrate_factor: List,
    learningrate: float | None,
    lifesign: Literal["none", "minimal", "full"],
    lifesign_step: int,
    algorithm: str,
    err_fct: Value,
    act_fct: Value,
    linear_output: bool,
    exclude: Value,
    constant_weights: list[float] | None,
    likelihood: bool,
    history: bool,
    validation: List | None,
    patience: int | None,
    learningrate_decay: float,
    context: Context,
) -> List:
    """Train a neural network. Each run starts from random weights; `set.seed` repeats one.

    hidden: the nodes in each hidden layer, such as 3 or c(2, 4).
    threshold: training stops when no partial derivative of the error is larger than this.
    stepmax: training gives up after this many steps.
    rep: how many networks to train, each from its own start.
    lifesign: "minimal" or "full" reports progress.
    linear.output: FALSE for a 0/1 outcome, so that the output is a probability.
    algorithm: "rprop+", "rprop-", or "backprop" with a learningrate.
    act.fct: "logistic", "tanh", "relu" or a function. err.fct: "sse" or "ce".

    These are rlike's own. history = TRUE keeps the error after each step in `$history`.
    validation: a data frame whose error is kept too. patience: stop once that error has not
    fallen for this many steps, and keep its best weights. learningrate.decay: the share by which
    backprop's rate shrinks each step.

    Example:
        set.seed(1)
        net <- neuralnet(survived ~ age + gendernum + pclass, titanic, hidden = 2,
                         linear.output = FALSE, threshold = 0.1)
        net$result.matrix
    """
    # These load numba.
    from rlike_neuralnet.kernels import Rule
    from rlike_neuralnet.repetitions import Trainer
    from rlike_neuralnet.training import Problem

    model, frame = as_formula(formula), as_list(call("as.data.frame", data))
    cases = training_cases(model, frame)
    error_function = settings.error_function(err_fct, cases.targets)
    act_function = settings.activation_function(act_fct)
    cross_entropy = settings.is_cross_entropy(error_function)
    sizes = (len(cases.names), *settings.hidden_sizes(hidden), len(cases.targets.names))
    network = Network(sizes, activation_of(act_function), linear_output)
    settings.check_stopping(threshold, stepmax, patience, has_validation=validation is not None)
    settings.check_counts(rep, lifesign_step)
    rate = settings.first_rate(algorithm, learningrate, learningrate_decay)
    changes = settings.rate_changes(learningrate_factor, learningrate_limit)
    fixed = settings.fixed_weights(network, exclude, constant_weights or [])
    held_out = None if validation is None else validation_cases(model, validation, cases)
    trainer = Trainer(
        Problem(network, cases, cross_entropy),
        Problem(network, held_out, cross_entropy) if held_out else None,
        rule=Rule(settings.ALGORITHMS.index(algorithm), *changes, learningrate_decay),
        rate=rate,
        is_free=np.isinf(fixed),
        threshold=threshold,
        stepmax=int(min(stepmax, sys.maxsize // 2)),
        patience=patience,
        history=history,
        likelihood=likelihood,
    )
    runs = []
    for number in with_progress(range(1, rep + 1), rep, "repetitions"):
        start = settings.start_weights(network, cases.targets, fixed, startweights, number)
        sign = Lifesign(lifesign, lifesign_step, heading(hidden, threshold, number, rep))
        if run := trainer.run(start, sign):
            runs.append(run)
    _warn_if_unfinished(rep - len(runs), rep)

    labels = case_labels(frame, cases.names)
    parts = {
        "call": context.matched_call(),
        **_variables(cases, row_labels(frame), labels),
        "err.fct": error_function,
        "act.fct": act_function,
        "linear.output": linear_output,
        "data": frame,
        "exclude": exclude,
    }
    if runs:
        _note_if_stuck(min(run.figures["error"] for run in runs), cases.targets, cross_entropy)
        parts |= _results(network, runs, cases, labels, np.isnan(fixed))
    return List.named(parts).with_class("nn")


def _variables(cases: Cases, rows: Character, labels: Character | None) -> dict[str, Value]:
    names, inputs, targets = cases
    both = {"response": Character(targets.names), "variables": Character(names)}
    response = Double.from_array(targets.values, rows, targets.names)
    return {
        "response": Logical(response.data != 0, response.attrs) if targets.is_logical else response,
        "covariate": Double.from_array(inputs, labels, names),
        "model.list": List.named(both),
    }


def _results(
    network: Network, runs: list[Run], cases: Cases, labels: Character | None, is_excluded: Array
) -> dict[str, Value]:
    def by_layer(weights: Array) -> List:
        shown = np.where(is_excluded, NA_REAL, weights)
        return List([Double.from_array(layer) for layer in network.layers(shown)])

    outputs, effects = [], []
    for run in runs:
        values = network.forward(run.weights, cases.inputs)
        outputs.append(Double.from_array(values[-1], labels, None))
        generalized = network.generalized_weights(run.weights, values)
        effects.append(Double.from_array(generalized, labels, None))
    nodes = node_names(cases.names, network.sizes[1:-1], cases.targets.names)
    rows = [*runs[0].figures, *weight_names(nodes)]
    table = np.array([[*run.figures.values(), *run.weights] for run in runs]).T
    histories = [run.history.to_frame() for run in runs if run.history is not None]
    return {
        "net.result": List(outputs),
        "weights": List([by_layer(run.weights) for run in runs]),
        "generalized.weights": List(effects),
        "startweights": List([by_layer(run.start) for run in runs]),
        "result.matrix": Double.from_array(table, rows, None),
        **({"history": List(histories)} if histories else {}),
    }


def _warn_if_unfinished(count: int, rep: int) -> None:
    if count:
        warn(f"Algorithm did not converge in {count} of {rep} repetition(s) within the stepmax.")
        note(
            "Training ran out of steps. Scale the inputs, raise threshold or stepmax,"
            " or try another seed."
        )


def _note_if_stuck(error: float, targets: Targets, cross_entropy: bool) -> None:
    means = np.broadcast_to(targets.values.mean(axis=0), targets.values.shape)
    if error > _HARDLY_BETTER * total_error(means, targets.values, cross_entropy=cross_entropy):
        note(
            "This network does no better than predicting the average for every row. Scale the"
            " inputs, or try another seed or a lower threshold."
        )
