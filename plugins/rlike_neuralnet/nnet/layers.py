"""The network's arithmetic. Tables have a row for each unit and a column for each case."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import Array, softmax

Output = Literal["logistic", "linear", "entropy", "softmax"]
"""The output units. The first two are fitted by squared error, and the others by likelihood."""

_SATURATED = 15  # beyond this, R's logistic units give exactly 0 or 1
_LEAST_PROBABILITY = 1e-80
_CASES_AT_ONCE = 2048
"""So few that they stay in the cache, and that BLAS does not share them among threads."""


class Layout(NamedTuple):
    """Weights are listed unit by unit: the bias, then the hidden units, then the inputs."""

    inputs: int
    hidden: int
    outputs: int
    skip: bool
    output: Output

    @property
    def weight_count(self) -> int:
        feeding = 1 + self.hidden + self.inputs * self.skip
        return self.hidden * (1 + self.inputs) + self.outputs * feeding

    @property
    def is_squashed(self) -> bool:
        return self.output in ("logistic", "entropy")

    def units(self) -> list[tuple[str, list[str]]]:
        """Each unit that takes weights, and the units that feed it."""
        inputs = [f"i{n + 1}" for n in range(self.inputs)]
        hidden = [f"h{n + 1}" for n in range(self.hidden)]
        outputs = [f"o{n + 1}" for n in range(self.outputs)] if self.outputs > 1 else ["o"]
        feeding = ["b", *hidden, *(inputs if self.skip else [])]
        return [(unit, ["b", *inputs]) for unit in hidden] + [(unit, feeding) for unit in outputs]

    def split(self, weights: Array) -> tuple[Array, Array]:
        cut = self.hidden * (self.inputs + 1)
        first = weights[:cut].reshape(self.hidden, self.inputs + 1)
        return first, weights[cut:].reshape(self.outputs, -1)

    def forward(self, weights: Array, x: Array) -> tuple[Array, Array]:
        """What the output units are fed, and what they give. `x` starts with a row of ones."""
        first, second = self.split(weights)
        fed = np.concatenate([x[:1], _logistic(first @ x), x[1:] if self.skip else x[:0]])
        sums = second @ fed
        if self.output == "softmax":
            return fed, softmax(sums).shares
        return fed, sums if self.output == "linear" else _logistic(sums)


def with_bias(x: Array) -> Array:
    """From a row for each case to the table that `forward` takes."""
    return np.ascontiguousarray(np.vstack([np.ones(len(x)), x.T]))


def _logistic(sums: Array) -> Array:
    values: Array = 1 / (1 + np.exp(-np.maximum(sums, -2 * _SATURATED)))
    values[sums < -_SATURATED] = 0
    values[sums > _SATURATED] = 1
    return values


class Criterion:
    """The error over the training cases, plus `decay` times the sum of squared weights."""

    def __init__(
        self, layout: Layout, x: Array, targets: Array, case_weights: Array, decay: Array
    ) -> None:
        self.x, self.decay = x, decay
        parts = (
            slice(start, start + _CASES_AT_ONCE) for start in range(0, x.shape[1], _CASES_AT_ONCE)
        )
        self.blocks = [
            _Block(layout, x[:, i].copy(), targets[:, i].copy(), case_weights[i]) for i in parts
        ]

    def at(self, weights: Array) -> tuple[float, Callable[[], Array]]:
        """The value, and a way to get the gradient, which a rejected step does not need."""
        passes = [(block, *block.layout.forward(weights, block.x)) for block in self.blocks]

        def gradient() -> Array:
            slopes = (block.gradient(weights, fed, outputs) for block, fed, outputs in passes)
            return np.asarray(sum(slopes) + 2 * self.decay * weights)

        error = sum(block.error(outputs) for block, _, outputs in passes)
        return float(error + self.decay @ weights**2), gradient


class _Block(NamedTuple):
    """Some of the training cases."""

    layout: Layout
    x: Array
    targets: Array
    case_weights: Array

    def error(self, outputs: Array) -> float:
        return float(np.einsum("ij,j->", self._errors(outputs), self.case_weights))

    def _errors(self, outputs: Array) -> Array:
        targets = self.targets
        if self.layout.output == "softmax":
            return np.asarray(-targets * _log(outputs))
        if self.layout.output == "entropy":
            return _divergence(targets, outputs) + _divergence(1 - targets, 1 - outputs)
        return np.asarray((outputs - targets) ** 2)

    def gradient(self, weights: Array, fed: Array, outputs: Array) -> Array:
        layout, targets = self.layout, self.targets
        expected = outputs * targets.sum(axis=0) if layout.output == "softmax" else outputs
        blame = (expected - targets) * self.case_weights
        if layout.output == "linear":
            blame *= 2
        elif layout.output == "logistic":
            blame *= 2 * outputs * (1 - outputs)
        hidden = slice(1, 1 + layout.hidden)
        passed = layout.split(weights)[1][:, hidden].T @ blame * fed[hidden] * (1 - fed[hidden])
        return np.concatenate([(passed @ self.x.T).ravel(), (blame @ fed.T).ravel()])


def _log(probabilities: Array) -> Array:
    return np.asarray(np.log(np.maximum(probabilities, _LEAST_PROBABILITY)))


def _divergence(targets: Array, outputs: Array) -> Array:
    return np.asarray(targets * (_log(targets) - _log(outputs)))
