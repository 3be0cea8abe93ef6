"""Reading a fitted `nn` object, which is an ordinary R list."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Function,
    List,
    Logical,
    RError,
    Value,
    as_double,
    call,
)
from rlike_neuralnet.network import ACTIVATIONS, Activation, Network


class Fitted(NamedTuple):
    """One repetition of a fitted network."""

    network: Network
    weights: Array
    inputs: list[str]
    outputs: list[str]
    error: float
    steps: int


def activation_of(function: Function) -> Activation:
    kind = function.attr("type")
    if isinstance(kind, Character) and kind.data[0] in ACTIVATIONS:
        return ACTIVATIONS[kind.data[0]]

    def apply(sums: Array) -> Array:
        values = as_double(call(function, Double.from_array(sums.copy()))).data
        if values.size != sums.size:
            raise RError("'act.fct' must return one value for each that it is given")
        return values.reshape(sums.shape, order="F")

    return Activation.custom(apply)


def repetitions(net: Value) -> list[Fitted]:
    if not isinstance(net, List) or not net.inherits("nn"):
        hint = "Write compute(net, newdata), in that order. For other models, use predict()."
        raise RError("the first argument must be a network from neuralnet()", hint=hint)
    if net.get("weights") is None:
        raise RError(
            "weights were not calculated",
            hint="This network did not converge, so it has no weights. Scale the inputs, or"
            " raise threshold or stepmax, and train it again.",
        )
    variables, results = net.field("model.list", List), net.field("result.matrix", Double).array
    inputs, outputs = (
        variables.field(part, Character).tolist() for part in ("variables", "response")
    )
    activation = activation_of(net.field("act.fct", Function))
    linear = bool(net.field("linear.output", Logical).data[0])
    found = []
    for index, repetition in enumerate(net.field("weights", List).tolist()):
        layers = [as_double(layer) for layer in repetition.tolist()]
        sizes = (len(inputs), *(layer.array.shape[1] for layer in layers))
        weights = np.nan_to_num(np.concatenate([layer.data for layer in layers]))  # NA: excluded
        error, _, steps = results[:3, index]
        found.append(
            Fitted(Network(sizes, activation, linear), weights, inputs, outputs, error, int(steps))
        )
    return found


def repetition(net: Value, number: int) -> Fitted:
    fitted = repetitions(net)
    if not 1 <= number <= len(fitted):
        raise RError(f"'rep' must be from 1 to {len(fitted)}, the repetitions that converged")
    return fitted[number - 1]


def node_names(inputs: list[str], hidden: tuple[int, ...], outputs: list[str]) -> list[list[str]]:
    """What `result.matrix` calls the nodes of each layer."""
    middle = [
        [f"{layer}layhid{node + 1}" for node in range(size)]
        for layer, size in enumerate(hidden, start=1)
    ]
    return [inputs, *middle, outputs]


def weight_names(nodes: list[list[str]]) -> list[str]:
    return [
        f"{source}.to.{node}"
        for before, after in pairwise(nodes)
        for node in after
        for source in ("Intercept", *before)
    ]
