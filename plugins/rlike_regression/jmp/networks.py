"""A neural net's weights by node, read from its R components."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    List,
    RError,
    Unsupported,
    as_character,
    as_double,
    as_list,
    number,
)
from rlike_regression.jmp.tables import equation, table, with_footnote


class Net(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    layers: list[Array]
    """For each, a column a node: its intercept, and then a weight for each node before it."""
    hidden_activation: str
    output_activation: str


def from_neuralnet(net: List) -> Net:
    if net.get("weights") is None:
        hint = "This network did not converge. Scale the inputs, or raise threshold or stepmax."
        raise RError("weights were not calculated", hint=hint)
    names = net.field("model.list", List)
    inputs, outputs = (names.field(part, Character).tolist() for part in ("variables", "response"))
    layers = [
        as_double(layer).array for layer in as_list(net.field("weights", List).item(0)).tolist()
    ]
    kind = as_character((net.get("act.fct") or NULL).attr("type") or NULL).tolist()
    activation = kind[0] if kind and kind != ["function"] else "act.fct"
    is_linear = number(net.get("linear.output"))
    return Net(inputs, outputs, layers, activation, "" if is_linear else activation)


def from_nnet(net: List, response: str) -> Net:
    sizes = as_double(net.get("n") or NULL).data.astype(int).tolist()
    weights, split = net.field("wts", Double).data, (sizes[0] + 1) * sizes[1]
    if len(weights) != split + (sizes[1] + 1) * sizes[2] or not sizes[1]:
        raise Unsupported("JMP has no layout for a net with skip-layer connections.")
    layers = [weights[:split].reshape(sizes[1], -1).T, weights[split:].reshape(sizes[2], -1).T]
    inputs = as_character(net.get("coefnames") or NULL).tolist()
    levels = as_character(net.get("lev") or NULL).tolist()[-sizes[2] :]
    is_linear = number(net.get("linout"))
    last = "softmax" if number(net.get("softmax")) else "" if is_linear else "logistic"
    return Net(inputs, [f"{response}({x})" for x in levels] or [response], layers, "logistic", last)


def network_sections(net: Net) -> dict[str, List]:
    depth = len(net.layers) - 1
    # JMP counts the hidden layers from the output.
    hidden = [
        [f"H{depth - i}_{node + 1}" for node in range(layer.shape[1])]
        for i, layer in enumerate(net.layers[:-1])
    ]
    nodes = [net.inputs, *hidden, net.outputs]
    labels, values, formulas = [], [], []
    for i, layer in enumerate(net.layers):
        sources = [*nodes[i], "Intercept"]
        for node, weights in zip(nodes[i + 1], np.roll(layer, -1, axis=0).T, strict=True):
            labels += [f"{node}:{source}" for source in sources]
            values += weights.tolist()
            formulas.append(equation(f"Input to {node}", sources, weights))
    activations = ["", *[net.hidden_activation] * depth, net.output_activation or "linear"]
    titles = ["Input", *(f"Hidden H{depth - i}" for i in range(depth)), "Output"]
    sizes = {"Nodes": [len(layer) for layer in nodes]}
    estimates = table("Estimates", {"Parameter": labels}, {"Estimate": values})
    remark = "A node passes on its layer's activation function of its input."
    return {
        "layers": table("Layers", {"Layer": titles, "Activation": activations}, sizes),
        "estimates": with_footnote(estimates, "", *formulas, "", remark),
    }
