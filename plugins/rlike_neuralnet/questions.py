"""What `quiz(m)` asks about a network."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np

from rlike.plugin.api import (
    Array,
    ChoiceQuestion,
    Double,
    List,
    ModelQuestion,
    NumberQuestion,
    listed,
    plain,
)
from rlike_neuralnet.explanation import activation_name, layout
from rlike_neuralnet.model import Fitted, node_names, repetition, weight_names
from rlike_neuralnet.network import CUSTOM, IDENTITY, Network

_MOST_TO_WORK_BY_HAND = 5
_PLACES = 4
_SATURATED = 3
"""A sum beyond which every answer, right or wrong, rounds to nearly 0 or 1."""
_FORMULAS = {
    "logistic": "The logistic of s is 1 / (1 + exp(-s)).",
    "tanh": "Then take tanh() of the sum.",
    "relu": "The relu of s is max(s, 0).",
}


def questions(net: List, rng: Random) -> Iterator[ModelQuestion]:
    run = repetition(net, 1)
    yield _weight_count(run.network)
    values = run.network.forward(run.weights, net.field("covariate", Double).array)
    for layer in sorted({0, len(values) - 2}):
        yield from _node_value(run, layer, values[layer], rng)
    yield ChoiceQuestion(
        f"Training stopped after {run.steps:,} steps. What does `threshold` put a limit on?",
        "The largest partial derivative of the error",
        "Training stops once the error is nearly flat in every weight, however large it still is:"
        f" here it is {plain(run.error)}.",
        {
            "The error itself": "The course's handout says so, but it limits the error's slope.",
            "The number of steps": "That is stepmax.",
            "The probability above which a case counts as 1": "That is a cut-off, applied later.",
        },
    )
    if len(run.network.sizes) > 2:
        yield ChoiceQuestion(
            "You train this network again with another seed, and get other weights. Why?",
            "It starts from random weights, and may settle in another local optimum",
            "Training only walks downhill from where it starts. set.seed() repeats a start.",
            {
                "It trains on another random sample of the rows": "Each step uses every row.",
                "It picks another number of hidden nodes": "`hidden` fixes that.",
                "It carries on from the last run's weights": "Each run starts afresh.",
            },
        )


def _weight_count(network: Network) -> NumberQuestion:
    layers = list(pairwise(network.sizes))
    working = " + ".join(f"({before} + 1) * {after}" for before, after in layers)
    return NumberQuestion(
        f"This network has {layout(network)}. How many weights has it, counting the biases?",
        network.weight_count,
        f"A node has a weight for each node before it, and a bias: {working}"
        f" = {network.weight_count}.",
        0,
        [(sum(before * after for before, after in layers), "You left out the biases.")],
        "Every hidden node and every output has a bias.",
    )


def _node_value(run: Fitted, layer: int, incoming: Array, rng: Random) -> Iterator[ModelQuestion]:
    """One step of the forward pass, from figures rounded as the student sees them."""
    network, activation = run.network, run.network.activations[layer]
    if incoming.shape[1] > _MOST_TO_WORK_BY_HAND or activation.code == CUSTOM:
        return
    matrix = network.layers(run.weights)[layer].round(_PLACES)
    sums = matrix[0] + incoming @ matrix[1:]
    telling = np.argwhere((np.abs(sums) < _SATURATED) | (activation.code == IDENTITY))
    if len(telling) == 0:
        return
    row, node = telling[rng.randrange(len(telling))].tolist()
    weights, case = matrix[:, node], incoming[row].round(_PLACES)
    total = float(weights[0] + case @ weights[1:])

    def activated(number: float) -> float:
        return float(activation.apply(np.array([number]))[0])

    sources, nodes = node_names(run.inputs, network.sizes[1:-1], run.outputs)[layer : layer + 2]
    given = listed(f"{name} is {plain(x, 12)}" for name, x in zip(sources, case, strict=True))
    products = "".join(f" + {w:.10g} * {x:.10g}" for w, x in zip(weights[1:], case, strict=True))
    is_linear, function = activation.code == IDENTITY, activation_name(network)
    slips = [(activated(total - weights[0]), "You left out the bias, which R calls Intercept.")]
    if is_linear:
        squashed = float(network.activation.apply(np.array([total]))[0])
        slips.append((squashed, "A linear output is the plain sum, with no activation."))
    else:
        slips.append((total, f"That is the sum. Pass it through the {function} function."))
    yield NumberQuestion(
        f"The node {nodes[node]} {'is linear' if is_linear else f'uses the {function} function'}."
        f" What is its value when {given}?",
        activated(total),
        f"The sum is {weights[0]:.10g}{products.replace('+ -', '- ')} = {plain(total, 5)}."
        + ("" if is_linear else f" The {function} of that is {activated(total):.3f}."),
        slips=slips,
        hint="Add the weighted values to the bias. "
        + _FORMULAS.get("" if is_linear else function, ""),
        show=Double(weights).with_names(weight_names([sources, [nodes[node]]])),
    )
