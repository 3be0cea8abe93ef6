"""One training step, compiled.

Cases go through in blocks that fit the processor's cache. Within a block each node has a row of
its own, so every inner loop runs over contiguous cases and becomes SIMD instructions.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import kernel
from rlike_neuralnet.network import IDENTITY, LOGISTIC, RELU, TANH

RPROP_PLUS, RPROP_MINUS, BACKPROP = range(3)


class Batch(NamedTuple):
    """The training cases by block, padded with cases that count for nothing."""

    inputs: Array
    targets: Array
    counts: Array
    """How many rows of the data each case stands for."""
    cross_entropy: bool


class Nodes(NamedTuple):
    """Working space for one block, with a row for every node."""

    starts: Array
    """The row of each layer's first node, and then the number of rows."""
    first_weights: Array
    """Where the weights into each layer begin."""
    activations: Array
    values: Array
    slopes: Array
    deltas: Array


class Descent(NamedTuple):
    """The state of the search, with an element for every weight."""

    weights: Array
    gradient: Array
    last_signs: Array
    rates: Array
    is_free: Array


class Rule(NamedTuple):
    algorithm: int
    shrink: float
    grow: float
    least_rate: float
    greatest_rate: float
    decay: float


_LN2_HIGH, _LN2_LOW, _LOG2_E = (
    6.93147180369123816490e-01,
    1.90821492927058770002e-10,
    1.4426950408889634,
)
_OVERFLOW = 709.782712893384


@kernel()
def _exp(x: float) -> float:
    """exp(x) to the last bit or so, without the library call that would stop SIMD."""
    bounded = min(max(x, -708.0), _OVERFLOW)
    twos = np.floor(bounded * _LOG2_E + 0.5)
    r = bounded - twos * _LN2_HIGH - twos * _LN2_LOW
    series = 1 / 479001600 + r * (1 / 6227020800)
    series = 1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * series))
    series = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * series))
    series = 1 / 6 + r * (1 / 24 + r * (1 / 120 + r * series))
    series = 1 + r * (1 + r * (0.5 + r * series))
    # Adding 2^52 leaves the exponent in the low bits, from which a shift makes 2^(twos - 1).
    exponent = np.float64(twos + (2.0**52 + 1022)).view(np.int64)
    half_power = np.int64(exponent << 52).view(np.float64)
    return np.inf if x > _OVERFLOW else 2 * series * half_power


@kernel()
def load_inputs(batch: Batch, block: int, nodes: Nodes) -> None:
    for node in range(nodes.starts[1]):
        source, target = batch.inputs[block, node], nodes.values[node]
        for case in range(len(target)):
            target[case] = source[case]


@kernel()
def _four_rows(rows: Array, first: int, stop: int) -> tuple[Array, Array, Array, Array]:
    """Loops are bound by memory, so they take four nodes a pass. The last repeats if need be."""
    last = stop - 1
    return (
        rows[first],
        rows[min(first + 1, last)],
        rows[min(first + 2, last)],
        rows[min(first + 3, last)],
    )


@kernel()
def weigh(weights: Array, layer: int, nodes: Nodes) -> None:
    """Put each node's weighted sum in its row."""
    first, stop, position = nodes.starts[layer - 1], nodes.starts[layer], nodes.first_weights[layer]
    for node in range(stop, nodes.starts[layer + 1]):
        total, bias = nodes.values[node], weights[position]
        position += 1
        for source in range(first, stop, 4):
            a, b, c, d = _four_rows(nodes.values, source, stop)
            left = stop - source
            wa = weights[position]
            wb = weights[position + 1] if left > 1 else 0.0
            wc = weights[position + 2] if left > 2 else 0.0
            wd = weights[position + 3] if left > 3 else 0.0
            position += min(left, 4)
            for case in range(len(total)):
                so_far = bias if source == first else total[case]
                total[case] = so_far + wa * a[case] + wb * b[case] + wc * c[case] + wd * d[case]


@kernel()
def activate(layer: int, nodes: Nodes) -> None:
    """Turn a layer's sums into its values, and note the slope at each."""
    kind = nodes.activations[layer - 1]
    for node in range(nodes.starts[layer], nodes.starts[layer + 1]):
        value, slope = nodes.values[node], nodes.slopes[node]
        if kind == LOGISTIC:
            for case in range(len(value)):
                output = 1 / (1 + _exp(-value[case]))
                value[case], slope[case] = output, output * (1 - output)
        elif kind == TANH:
            for case in range(len(value)):
                output = 1 - 2 / (1 + _exp(2 * value[case]))
                value[case], slope[case] = output, 1 - output * output
        elif kind == RELU:
            for case in range(len(value)):
                value[case], slope[case] = max(value[case], 0.0), value[case] > 0
        elif kind == IDENTITY:
            for case in range(len(value)):
                slope[case] = 1.0


@kernel(reorder_sums=True)
def _add_gradient(gradient: Array, delta: Array, values: Array, first: int, stop: int) -> None:
    """Add to the gradient of one node's weights, which begins with its bias."""
    for source in range(first, stop, 4):
        a, b, c, d = _four_rows(values, source, stop)
        total = sum_a = sum_b = sum_c = sum_d = 0.0
        for case in range(len(delta)):
            total += delta[case]
            sum_a += delta[case] * a[case]
            sum_b += delta[case] * b[case]
            sum_c += delta[case] * c[case]
            sum_d += delta[case] * d[case]
        gradient[0] += total if source == first else 0.0
        sums = (sum_a, sum_b, sum_c, sum_d)
        for offset in range(min(stop - source, 4)):
            gradient[1 + source - first + offset] += sums[offset]


@kernel()
def _output_deltas(batch: Batch, block: int, nodes: Nodes) -> None:
    first, counts = nodes.starts[-2], batch.counts[block]
    for node in range(first, nodes.starts[-1]):
        value, slope, delta = nodes.values[node], nodes.slopes[node], nodes.deltas[node]
        target = batch.targets[block, node - first]
        for case in range(len(delta)):
            delta[case] = (value[case] - target[case]) * counts[case]
        if not batch.cross_entropy:
            for case in range(len(delta)):
                delta[case] *= slope[case]
        elif nodes.activations[-1] != LOGISTIC:  # whose slope cancels the error's denominator
            for case in range(len(delta)):
                delta[case] *= slope[case] / (value[case] * (1 - value[case]))


@kernel()
def backpropagate(batch: Batch, block: int, nodes: Nodes, descent: Descent) -> None:
    """Add one block's share to the gradient."""
    starts = nodes.starts
    _output_deltas(batch, block, nodes)
    for layer in range(len(starts) - 2, 0, -1):
        first, fan_in = starts[layer - 1], starts[layer] - starts[layer - 1]
        width, position = starts[layer + 1] - starts[layer], nodes.first_weights[layer]
        for node in range(width):
            delta, bias = nodes.deltas[starts[layer] + node], position + node * (fan_in + 1)
            _add_gradient(descent.gradient[bias:], delta, nodes.values, first, starts[layer])
        for source in range(fan_in if layer > 1 else 0):
            blame, slope = nodes.deltas[first + source], nodes.slopes[first + source]
            for node in range(width):
                weight = descent.weights[position + node * (fan_in + 1) + 1 + source]
                delta = nodes.deltas[starts[layer] + node]
                for case in range(len(blame)):
                    blame[case] = (blame[case] if node else 0.0) + weight * delta[case] * slope[
                        case
                    ]


@kernel()
def steepest(descent: Descent) -> float:
    """The largest partial derivative, which is what `threshold` limits. NaN if any is NaN."""
    largest = 0.0
    for i in range(len(descent.gradient)):
        if descent.is_free[i]:
            if np.isnan(descent.gradient[i]):
                return np.nan
            largest = max(largest, abs(descent.gradient[i]))
    return largest


@kernel()
def update(descent: Descent, rule: Rule) -> None:
    """Move the weights. Resilient backpropagation is from Riedmiller and Braun (1993)."""
    weights, rates, last_signs = descent.weights, descent.rates, descent.last_signs
    for i in range(len(weights)):
        if not descent.is_free[i]:
            continue
        if rule.algorithm == BACKPROP:
            weights[i] -= rates[i] * descent.gradient[i]
            rates[i] *= 1 - rule.decay
            continue
        sign = np.sign(descent.gradient[i])
        overshot = sign * last_signs[i] < 0
        if overshot and rule.algorithm == RPROP_PLUS:
            weights[i] += last_signs[i] * rates[i]  # take the last step back, and sit this one out
            sign = 0.0
        if overshot:
            rates[i] = max(rates[i] * rule.shrink, rule.least_rate)
        elif sign * last_signs[i] > 0:
            rates[i] = min(rates[i] * rule.grow, rule.greatest_rate)
        weights[i] -= sign * rates[i]
        last_signs[i] = sign


@kernel()
def measure_gradient(batch: Batch, nodes: Nodes, descent: Descent) -> float:
    for i in range(len(descent.gradient)):
        descent.gradient[i] = 0.0
    for block in range(len(batch.counts)):
        load_inputs(batch, block, nodes)
        for layer in range(1, len(nodes.starts) - 1):
            weigh(descent.weights, layer, nodes)
            activate(layer, nodes)
        backpropagate(batch, block, nodes, descent)
    return steepest(descent)


@kernel()
def descend(
    batch: Batch, nodes: Nodes, descent: Descent, rule: Rule, threshold: float, steps: int
) -> tuple[int, float]:
    """Take up to `steps` steps. Returns how many, and the least `steepest` that any left."""
    least = np.inf
    for step in range(1, steps + 1):
        update(descent, rule)
        reached = measure_gradient(batch, nodes, descent)
        if not reached > threshold:
            return step, reached
        least = min(least, reached)
    return steps, least
