"""`neuralnet()`: checking its arguments, training each repetition, and building the result."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Array,
    Call,
    Character,
    Context,
    Double,
    List,
    RError,
    Value,
    as_character,
    as_list,
    builtin,
    call,
    note,
    number_text,
    row_labels,
    warn,
)
from rlike_neuralnet import settings
from rlike_neuralnet.model import activation_of, node_names, weight_names
from rlike_neuralnet.network import Network, total_error
from rlike_neuralnet.prediction import case_labels
from rlike_neuralnet.progress import History, Lifesign
from rlike_neuralnet.variables import (
    Targets,
    input_matrix,
    input_names,
    require_complete,
    targets_of,
)

if TYPE_CHECKING:
    from rlike_neuralnet.training import Training


class Run(NamedTuple):
    """One repetition that reached its goal."""

    start: Array
    weights: Array
    figures: dict[str, float]
    history: History | None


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
    stepmax: int,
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
    from rlike_neuralnet.kernels import Rule
    from rlike_neuralnet.training import Training, make_batch

    model, frame = call("as.formula", formula), as_list(call("as.data.frame", data))
    assert isinstance(model, Call)
    names, targets = input_names(model, frame), targets_of(model, frame)
    inputs = input_matrix(frame, names)
    require_complete(np.hstack([targets.values, inputs]), targets.names + names)
    error_function, act_function = (
        settings.error_function(err_fct, targets),
        settings.activation_function(act_fct),
    )
    cross_entropy = as_character(err_fct).data[0] == "ce"
    sizes = (len(names), *settings.hidden_sizes(hidden), len(targets.names))
    network = Network(sizes, activation_of(act_function), linear_output)
    if min(rep, stepmax, lifesign_step, patience or 1) < 1 or not threshold >= 0:
        raise RError("rep, stepmax, lifesign.step and patience must be positive, and threshold too")
    if patience is not None and validation is None:
        raise RError("'patience' needs 'validation', the data on which to watch the error")

    rate = settings.first_rate(algorithm, learningrate, learningrate_decay)
    factors = settings.pair(learningrate_factor, "learningrate.factor", ("minus", "plus"))
    limits = settings.pair(
        learningrate_limit or List.of([1e-10, 0.1]), "learningrate.limit", ("min", "max")
    )
    rule = Rule(settings.ALGORITHMS.index(algorithm), *factors, *limits, learningrate_decay)
    batch = make_batch(network, inputs, targets.values, cross_entropy)
    fixed = settings.fixed_weights(network, exclude, constant_weights or [])
    is_free = np.isinf(fixed)

    def error_on(cases: Array, wanted: Array, weights: Array) -> float:
        return total_error(network.forward(weights, cases)[-1], wanted, cross_entropy=cross_entropy)

    scorers = {"training": partial(error_on, inputs, targets.values)}
    if validation is not None:
        held_out = (
            input_matrix(validation, names),
            targets_of(model, validation, targets.names).values,
        )
        require_complete(np.hstack(held_out), names + targets.names)
        scorers["validation"] = partial(error_on, *held_out)

    runs = []
    for number in range(1, rep + 1):
        start = settings.start_weights(network, targets, fixed, startweights, number)
        training = Training(network, batch, rule, np.nan_to_num(start), is_free, rate)
        record = History(dict(scorers), patience) if history or validation is not None else None
        layout = f"hidden: {', '.join(map(str, hidden))}    thresh: {number_text(threshold)}"
        sign = Lifesign(lifesign, f"{layout}    rep: {number:>{len(str(rep))}}/{rep}    steps: ")
        if not _train(training, threshold, stepmax, sign, lifesign_step, record):
            sign.progress("stepmax", training.least_reached)
            continue
        weights, steps = training.weights, training.step
        if record is not None and patience is not None:
            weights, steps = record.best_weights, record.best_step
        error = scorers["training"](weights)
        penalties = {"aic": 2.0, "bic": math.log(len(inputs))} if likelihood else {}
        criteria = {name: 2 * error + cost * is_free.sum() for name, cost in penalties.items()}
        sign.finish(steps, {"error": error, **criteria})
        figures = {
            "error": error,
            "reached.threshold": training.reached,
            "steps": steps,
            **criteria,
        }
        runs.append(Run(start, weights, figures, record))

    labels = case_labels(frame, names)
    net = List.named(
        {
            "call": context.matched_call(),
            "response": Double.from_array(targets.values, row_labels(frame), targets.names),
            "covariate": Double.from_array(inputs, labels, names),
            "model.list": List.named(
                {"response": Character(targets.names), "variables": Character(names)}
            ),
            "err.fct": error_function,
            "act.fct": act_function,
            "linear.output": linear_output,
            "data": frame,
            "exclude": exclude,
        }
    ).with_class("nn")
    if len(runs) < rep:
        warn(
            f"Algorithm did not converge in {rep - len(runs)} of {rep} repetition(s)"
            " within the stepmax."
        )
        note(
            "Training ran out of steps. Scale the inputs, raise threshold or stepmax,"
            " or try another seed."
        )
    if not runs:
        return net
    _note_if_stuck(min(run.figures["error"] for run in runs), targets, cross_entropy)
    return net.updated(
        _results(network, runs, inputs, labels, names, targets.names, np.isnan(fixed))
    )


def _train(
    training: Training,
    threshold: float,
    stepmax: int,
    sign: Lifesign,
    every: int,
    record: History | None,
) -> bool:
    """Train until the gradient is small or the validation error stalls; False if out of steps."""
    while True:
        if record is not None:
            record.record(training.weights)
        if training.reached <= threshold or record is not None and record.has_stalled:
            return True
        if training.step >= stepmax:
            return False
        until = stepmax
        if sign.level == "full":
            if training.step % every == 0:
                sign.progress(training.step, training.least_reached)
            until = min(until, (training.step // every + 1) * every)
        training.advance(threshold, until - training.step if record is None else 1)


def _results(
    network: Network,
    runs: list[Run],
    inputs: Array,
    labels: Character | None,
    input_labels: list[str],
    output_labels: list[str],
    is_excluded: Array,
) -> dict[str, Value]:
    def by_layer(weights: Array) -> List:
        shown = np.where(is_excluded, NA_REAL, weights)
        return List([Double.from_array(layer) for layer in network.layers(shown)])

    outputs, effects = [], []
    for run in runs:
        values = network.forward(run.weights, inputs)
        outputs.append(Double.from_array(values[-1], labels, None))
        effects.append(
            Double.from_array(network.generalized_weights(run.weights, values), labels, None)
        )
    rows = [
        *runs[0].figures,
        *weight_names(node_names(input_labels, network.sizes[1:-1], output_labels)),
    ]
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


def _note_if_stuck(error: float, targets: Targets, cross_entropy: bool) -> None:
    means = np.broadcast_to(targets.values.mean(axis=0), targets.values.shape)
    if error > 0.99 * total_error(means, targets.values, cross_entropy=cross_entropy):
        note(
            "This network does no better than predicting the average for every row. Scale the"
            " inputs, or try another seed or a lower threshold."
        )
