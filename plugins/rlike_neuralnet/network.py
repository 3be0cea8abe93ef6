"""A network as arrays: its layers' weights, and what flows through them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array

IDENTITY, LOGISTIC, TANH, RELU, CUSTOM = range(5)


class Activation(NamedTuple):
    code: int
    """Which branch of the training kernel computes it."""
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]

    @classmethod
    def custom(cls, apply: Callable[[Array], Array]) -> Activation:
        """No formula is known for its slope, which is found by central differences."""

        def slope(sums: Array) -> Array:
            step = 1e-4 * np.maximum(1, np.abs(sums))
            points = np.concatenate([sums + count * step for count in (-2, -1, 1, 2)])
            far_down, down, up, far_up = np.split(apply(points), 4)
            return np.asarray((8 * (up - down) - (far_up - far_down)) / (12 * step))

        return cls(CUSTOM, apply, slope)


def _logistic(sums: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-sums)))


def _logistic_slope(sums: Array) -> Array:
    values = _logistic(sums)
    return np.asarray(values * (1 - values))


LINEAR = Activation(IDENTITY, lambda sums: sums, np.ones_like)
ACTIVATIONS = {
    "logistic": Activation(LOGISTIC, _logistic, _logistic_slope),
    "tanh": Activation(TANH, np.tanh, lambda sums: 1 - np.tanh(sums) ** 2),
    "relu": Activation(RELU, lambda sums: np.maximum(sums, 0), lambda sums: 1.0 * (sums > 0)),
}


class Network(NamedTuple):
    sizes: tuple[int, ...]
    """The nodes in each layer, from the inputs to the outputs."""
    activation: Activation
    linear_output: bool

    @property
    def weight_count(self) -> int:
        return sum((before + 1) * after for before, after in pairwise(self.sizes))

    @property
    def activations(self) -> list[Activation]:
        last = LINEAR if self.linear_output else self.activation
        return [*[self.activation] * (len(self.sizes) - 2), last]

    def layers(self, weights: Array) -> list[Array]:
        """Views of the flat weights: a column for each node, with its bias in the first row."""
        shapes = [(before + 1, after) for before, after in pairwise(self.sizes)]
        parts = np.split(weights, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
        return [part.reshape(shape, order="F") for part, shape in zip(parts, shapes, strict=True)]

    def forward(self, weights: Array, inputs: Array) -> list[Array]:
        """Each layer's values, a row for each case, from the inputs to the outputs."""
        values = [inputs]
        for layer, activation in zip(self.layers(weights), self.activations, strict=True):
            values.append(activation.apply(layer[0] + values[-1] @ layer[1:]))
        return values

    def gradient(self, weights: Array, inputs: Array, targets: Array, cross_entropy: bool) -> Array:
        """The slope of `total_error` in each weight, by backpropagation."""
        *sources, outputs = self.forward(weights, inputs)
        blame, gradient = outputs - targets, np.empty(len(weights))
        activations = self.activations
        if cross_entropy and activations[-1].code == LOGISTIC:
            activations[-1] = LINEAR  # its slope cancels the error's denominator
        elif cross_entropy:
            blame /= outputs * (1 - outputs)
        steps = zip(self.layers(weights), self.layers(gradient), activations, sources, strict=True)
        for layer, slopes, activation, source in reversed(list(steps)):
            delta = blame * activation.slope(layer[0] + source @ layer[1:])
            slopes[0], slopes[1:] = delta.sum(axis=0), source.T @ delta
            blame = delta @ layer[1:].T
        return gradient

    def generalized_weights(self, weights: Array, values: Sequence[Array]) -> Array:
        """How each output's log-odds move with each input, at each case."""
        effects = np.eye(self.sizes[-1])[:, None, :]
        steps = zip(self.layers(weights), self.activations, values, strict=False)
        for layer, activation, before in reversed(list(steps)):
            effects = (effects * activation.slope(layer[0] + before @ layer[1:])) @ layer[1:].T
        outputs = values[-1].T[:, :, None]
        return np.hstack(list(effects / (outputs * (1 - outputs))))


def total_error(outputs: Array, targets: Array, *, cross_entropy: bool) -> float:
    if cross_entropy:
        return float(-np.log(np.where(targets == 1, outputs, 1 - outputs)).sum())
    return float(((targets - outputs) ** 2).sum() / 2)
