"""Training one network from its start weights, a short burst of steps at a time."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import Array, RError
from rlike_neuralnet import kernels
from rlike_neuralnet.kernels import Batch, Descent, Nodes, Rule
from rlike_neuralnet.network import CUSTOM, Network

_BLOCK = 768
_LANES = 32
_WORK_A_BURST = 2e8
"""Multiplications between chances for Ctrl-C: a twentieth of a second or so."""


def make_batch(network: Network, inputs: Array, targets: Array, cross_entropy: bool) -> Batch:
    # The gradient is linear in the target, so equal inputs can share one case and its mean target.
    # The Titanic's 1,046 passengers are 526 cases.
    rows = np.ascontiguousarray(inputs).view(f"V{8 * inputs.shape[1]}").ravel()
    _, first, case_of, counts = np.unique(rows, True, True, True)
    means = np.array([np.bincount(case_of, column) / counts for column in targets.T])

    calls_back = network.activation.code == CUSTOM  # into R, which had better happen once a layer
    blocks = 1 if calls_back else -(-len(counts) // _BLOCK)
    width = -(-len(counts) // (blocks * _LANES)) * _LANES

    def in_blocks(by_node: Array) -> Array:
        padded = np.zeros((len(by_node), blocks * width))
        padded[:, : len(counts)] = by_node
        blocked = _aligned_zeros(blocks, len(by_node), width)
        blocked[...] = padded.reshape(-1, blocks, width).swapaxes(0, 1)
        return blocked

    weights = in_blocks(counts[None]).reshape(blocks, width)
    return Batch(in_blocks(inputs[first].T), in_blocks(means), weights, cross_entropy)


def _aligned_zeros(*shape: int) -> Array:
    """An array that starts on a cache line, so that no SIMD load straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + size].reshape(shape)


class Training:
    def __init__(
        self, network: Network, batch: Batch, rule: Rule, start: Array, is_free: Array, rate: float
    ) -> None:
        self.network, self.batch, self.rule = network, batch, rule
        space = _aligned_zeros(3, sum(network.sizes), batch.counts.shape[1])
        codes = np.array([activation.code for activation in network.activations])
        first_weights = np.cumsum([0, 0, *(layer.size for layer in network.layers(start))])
        self.nodes = Nodes(np.cumsum([0, *network.sizes]), first_weights, codes, *space)
        gradient, signs, rates = np.zeros((3, len(start)))
        self.descent = Descent(start.copy(), gradient, signs, rates + rate, is_free)
        self.step = 1
        self.reached = self.least_reached = self._measure()

    @property
    def weights(self) -> Array:
        return self.descent.weights

    def advance(self, threshold: float, most_steps: int) -> None:
        """Take at least one step, and stop early if the gradient falls to the threshold."""
        if self.network.activation.code == CUSTOM:
            kernels.update(self.descent, self.rule)
            taken, least = 1, self._measure()
        else:
            burst = int(_WORK_A_BURST / (self.batch.counts.size * len(self.weights))) + 1
            state = self.batch, self.nodes, self.descent, self.rule
            taken, least = kernels.descend(*state, threshold, min(most_steps, burst))
        self.step += taken
        self.reached = _checked(kernels.steepest(self.descent))
        self.least_reached = min(self.least_reached, least)

    def _measure(self) -> float:
        if self.network.activation.code != CUSTOM:
            return _checked(kernels.measure_gradient(self.batch, self.nodes, self.descent))
        nodes = self.nodes
        kernels.load_inputs(self.batch, 0, nodes)
        for layer, activation in enumerate(self.network.activations, start=1):
            kernels.weigh(self.weights, layer, nodes)
            if activation.code == CUSTOM:
                rows = slice(*nodes.starts[layer : layer + 2])
                nodes.slopes[rows] = activation.slope(nodes.values[rows])
                nodes.values[rows] = activation.apply(nodes.values[rows])
            kernels.activate(layer, nodes)
        self.descent.gradient.fill(0)
        kernels.backpropagate(self.batch, 0, nodes, self.descent)
        return _checked(kernels.steepest(self.descent))


def _checked(steepest: float) -> float:
    if not np.isfinite(steepest):
        raise RError(
            "the error derivative contains a NA",
            hint="The weights blew up. Scale the inputs and the response, or lower learningrate.",
        )
    return steepest
