"""Training one network from its start weights, a short burst of steps at a time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rlike.plugin.api import Array, RError
from rlike_neuralnet import kernels
from rlike_neuralnet.kernels import UNIT, Batch, Descent, Nodes, Rule
from rlike_neuralnet.network import CUSTOM, Network, total_error
from rlike_neuralnet.variables import Cases

_BLOCK = 512
_LANES = 32
_WORK_A_BURST = 2e8
"""Multiplications between chances for Ctrl-C: a twentieth of a second or so."""


class Problem:
    """A network and its cases, which all the repetitions share."""

    def __init__(self, network: Network, cases: Cases, cross_entropy: bool) -> None:
        self.network, self.cross_entropy = network, cross_entropy
        self.inputs, self.targets = cases.inputs, cases.targets.values

    def error(self, weights: Array) -> float:
        outputs = self.network.forward(weights, self.inputs)[-1]
        return total_error(outputs, self.targets, cross_entropy=self.cross_entropy)

    def gradient(self, weights: Array) -> Array:
        return self.network.gradient(weights, self.inputs, self.targets, self.cross_entropy)

    @cached_property
    def batch(self) -> Batch:
        # The gradient is linear in the target, so equal inputs can share one case and its mean
        # target. The Titanic's 1,046 passengers are 526 cases.
        rows = np.ascontiguousarray(self.inputs).view(f"V{self.inputs[0].nbytes}").ravel()
        _, first, case_of, counts = np.unique(
            rows, return_index=True, return_inverse=True, return_counts=True
        )
        means = np.array([np.bincount(case_of, column) / counts for column in self.targets.T])
        inputs, targets = _in_blocks(self.inputs[first].T), _in_blocks(means)
        return Batch(inputs, targets, _in_blocks(counts[None])[:, 0], self.cross_entropy)

    @cached_property
    def nodes(self) -> Nodes:
        units = np.array(list(_units(self.network)), UNIT)
        return Nodes(units, *_aligned_zeros(2, len(units), self.batch.counts.shape[1]))


def _units(network: Network) -> Iterator[tuple[int, ...]]:
    """The fields of a `UNIT` for each node."""
    places = network.layers(np.arange(network.weight_count))
    # The inputs, and what follows the outputs, are layers without nodes.
    starts = np.cumsum([0, 0, *network.sizes[1:], 0])
    for depth, (own, activation) in enumerate(zip(places, network.activations, strict=True)):
        sources, targets = starts[depth : depth + 2], starts[depth + 2 : depth + 4]
        next_bias, width = own.max() + 1, own.shape[1]
        for node, bias in enumerate(own[0]):
            yield activation.code, bias, *sources, *targets, next_bias + 1 + node, width + 1


def _in_blocks(by_node: Array) -> Array:
    """From a row for each node to blocks of one width, padded with zeros."""
    size = by_node.shape[1]
    blocks = max(round(size / _BLOCK), 1)
    width = math.ceil(size / (blocks * _LANES)) * _LANES
    padded = np.pad(by_node, [(0, 0), (0, blocks * width - size)])
    blocked = _aligned_zeros(blocks, len(by_node), width)
    blocked[...] = padded.reshape(-1, blocks, width).swapaxes(0, 1)
    return blocked


def _aligned_zeros(*shape: int) -> Array:
    """An array that starts on a cache line, so that no SIMD load straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + size].reshape(shape)


class Training:
    def __init__(
        self, problem: Problem, rule: Rule, start: Array, is_free: Array, rate: float
    ) -> None:
        self.problem, self.rule, self.weights = problem, rule, start.copy()
        signs, rates = np.zeros(len(start)), np.full(len(start), rate)
        self.descent = Descent(self.weights, problem.gradient(start), signs, rates, is_free)
        self.step = 1
        self.reached = self.least_reached = self._steepest()

    def advance(self, threshold: float, most_steps: int) -> None:
        """Take at least one step, and stop early if the gradient falls to the threshold."""
        problem = self.problem
        if problem.network.activation.code == CUSTOM:  # an R function, which no kernel can call
            kernels.update(self.descent, self.rule)
            self.descent.gradient[:] = problem.gradient(self.weights)
            taken, least = 1, self._steepest()
        else:
            burst = math.ceil(_WORK_A_BURST / (problem.batch.counts.size * len(self.weights)))
            state = problem.batch, problem.nodes, self.descent, self.rule
            taken, least = kernels.descend(*state, threshold, min(most_steps, burst))
        self.step += taken
        self.reached, self.least_reached = self._steepest(), min(self.least_reached, least)

    def _steepest(self) -> float:
        steepest = float(np.abs(self.descent.gradient[self.descent.is_free]).max(initial=0))
        if not math.isfinite(steepest):
            hint = "The weights blew up. Scale the inputs and the response, or lower learningrate."
            raise RError("the error derivative contains a NA", hint=hint)
        return steepest
