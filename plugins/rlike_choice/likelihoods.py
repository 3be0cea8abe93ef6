"""The two logits on plain arrays. In both, the first axis of a table runs over alternatives."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, Mask, softmax, wide_product
from rlike_choice.newton import Point

_BLOCK = 2048  # cases at a time, so that the work stays in the processor's cache


def baseline_utilities(x: Array, coefficients: Array) -> Array:
    """From a row of coefficients for each class but the first, whose utility is 0."""
    utilities = np.zeros((len(coefficients) + 1, len(x)))
    np.matmul(coefficients, x.T, out=utilities[1:])
    return utilities


class BaselineLogit(NamedTuple):
    """Cases have traits, and each class has its own coefficients for them."""

    x: Array
    counts: Array
    """How often each class (row) was seen in each case (column)."""
    decay: float

    def at(self, coefficients: Array) -> Point:
        others, width = len(self.counts) - 1, self.x.shape[1]
        slopes = coefficients.reshape(others, width)
        value = -self.decay * float(coefficients @ coefficients)
        gradient = -2 * self.decay * slopes
        information = 2 * self.decay * np.eye(len(coefficients))
        own = np.zeros((len(coefficients), width))
        for start in range(0, len(self.x), _BLOCK):
            x, counts = self.x[start : start + _BLOCK], self.counts[:, start : start + _BLOCK]
            totals = counts.sum(axis=0)
            utilities = baseline_utilities(x, slopes)
            choice = softmax(utilities)
            chances, log_totals = choice.shares, choice.log_totals
            value += float((counts * (utilities - log_totals)).sum())
            gradient += wide_product(counts[1:] - totals * chances[1:], x.T)
            # Between classes j and k the information is X' diag(n p_j (1[j = k] - p_k)) X.
            weighted = x.T * np.sqrt(totals)
            spread = (chances[1:, None] * weighted).reshape(len(coefficients), len(x))
            information -= wide_product(spread, spread)
            own += wide_product(spread, weighted)
        for start in range(0, len(coefficients), width):
            block = slice(start, start + width)
            information[block, block] += own[block]
        return Point(coefficients, value, gradient.ravel(), information)


class ChoiceSets(NamedTuple):
    """Alternatives have traits, which may differ from case to case."""

    x: Array
    """Alternatives by cases by columns."""
    available: Mask

    def utilities(self, coefficients: Array) -> Array:
        return np.where(self.available, self.x @ coefficients, -np.inf)

    def probabilities(self, coefficients: Array) -> Array:
        return softmax(self.utilities(coefficients)).shares


class ConditionalLogit(NamedTuple):
    """McFadden's model, where one set of coefficients values every alternative."""

    sets: ChoiceSets
    chosen: Array
    weights: Array

    def at(self, coefficients: Array) -> Point:
        x, picked = self.sets.x, (self.chosen, np.arange(len(self.chosen)))
        utilities = self.sets.utilities(coefficients)
        choice = softmax(utilities)
        chances, log_totals = choice.shares, choice.log_totals
        centred = x - np.einsum("ac,ack->ck", chances, x)
        spread = (centred * np.sqrt(chances * self.weights)[..., None]).reshape(-1, x.shape[2])
        value = float(self.weights @ (utilities[picked] - log_totals))
        return Point(coefficients, value, self.weights @ centred[picked], spread.T @ spread)
