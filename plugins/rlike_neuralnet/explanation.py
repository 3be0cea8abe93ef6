"""`explain` for a network: its shape, how its training ended, and what its weights are not."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Double,
    List,
    Value,
    builtin,
    counted,
    explanation,
    fitted_model,
    influences,
    listed,
    overview,
    performance,
    plain,
)
from rlike_neuralnet.kinds import has_one_outcome
from rlike_neuralnet.model import Fitted, repetitions
from rlike_neuralnet.network import ACTIVATIONS, LOGISTIC, Network

R_PACKAGE = "rlike"

_LARGE_INPUT = 10


@builtin("explain.nn(model, ...)")
def explain_network(model: List) -> Value:
    """Read a neural network in plain words."""
    runs, fitted = repetitions(model), fitted_model(model)
    own = [_shape(runs[0]), _training(model, runs), _scaling(model, runs[0])]
    if not has_one_outcome(model):
        return explanation(f"This neural network predicts {listed(runs[0].outputs)}.", *own)
    return explanation(
        overview(fitted),
        *own,
        _output_range(runs[0].network, fitted.task == "classification", model),
        performance(fitted),
        influences(fitted),
    )


def layout(network: Network) -> str:
    inputs, *hidden, outputs = network.sizes
    middle = "no hidden layer"
    if len(hidden) == 1:
        middle = f"one hidden layer of {counted(hidden[0], 'node')}"
    elif hidden:
        middle = f"hidden layers of {listed(map(str, hidden))} nodes"
    return f"{counted(inputs, 'input')}, {middle} and {counted(outputs, 'output')}"


def activation_name(network: Network) -> str:
    names = [name for name, known in ACTIVATIONS.items() if known is network.activation]
    return names[0] if names else "activation"


def _shape(run: Fitted) -> str:
    network = run.network
    last = ", except that an output is the plain sum" if network.linear_output else ""
    text = (
        f"It has {layout(network)}, which makes {network.weight_count} weights, counting a bias"
        " for each node. A node multiplies each incoming value by a weight, adds these to its"
        f" bias, and passes the sum through the {activation_name(network)} function{last}."
    )
    if len(network.sizes) == 2:
        return text
    return (
        f"{text} An input reaches the output through the hidden nodes, so a single weight is not"
        " its effect, as a regression's coefficient is. Compare predictions instead."
    )


def _training(net: List, runs: list[Fitted]) -> str:
    reached = net.field("result.matrix", Double).array[1, 0]
    text = (
        f"Training stopped after {counted(runs[0].steps, 'step')}, with an error of"
        f" {plain(runs[0].error)}. The steepest slope of that error was then {plain(reached, 3)}:"
        " `threshold` limits this slope, and not the error itself. Training starts from random"
        " weights, so another seed may end at another network."
    )
    if len(runs) == 1:
        return text
    best = min(range(len(runs)), key=lambda index: runs[index].error)
    return (
        f"{text} This describes repetition 1 of {len(runs)}; number {best + 1} has the least error."
    )


def _scaling(net: List, run: Fitted) -> str | None:
    sizes = np.abs(net.field("covariate", Double).array).max(axis=0)
    large = [name for name, size in zip(run.inputs, sizes, strict=True) if size > _LARGE_INPUT]
    if not large or len(run.network.sizes) == 2:
        return None
    return (
        f"The values of {listed(large)} are large, up to {plain(sizes.max())}. Large inputs can"
        " push a node to the flat ends of its curve, where it stops learning, so try scaling them."
    )


def _output_range(network: Network, is_classifier: bool, net: List) -> str | None:
    is_bounded = not network.linear_output and network.activation.code == LOGISTIC
    if is_classifier and not is_bounded:
        return (
            "Its output can fall outside 0 to 1, so it is not a true probability. For that, use"
            " linear.output = FALSE with the logistic function."
        )
    targets = net.field("response", Double).data
    if is_bounded and (targets.min() < 0 or targets.max() > 1):
        return (
            f"Its output stays between 0 and 1, but the outcome runs from {plain(targets.min())}"
            f" to {plain(targets.max())}. Use linear.output = TRUE, or rescale the outcome."
        )
    return None
