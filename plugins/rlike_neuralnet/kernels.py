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

_kernel = kernel(allocates=False)


class Batch(NamedTuple):
    """The training cases by block, padded with cases that count for nothing."""

    inputs: Array
    targets: Array
    counts: Array
    """How many rows of the data each case stands for."""
    cross_entropy: bool


UNIT = np.dtype(
    [
        ("activation", np.int64),
        ("bias", np.int64),  # where its weights begin
        ("first_source", np.int64),  # the nodes that feed it: none, if the inputs do
        ("source_stop", np.int64),
        ("first_target", np.int64),  # the nodes that it feeds: none, if it is an output
        ("target_stop", np.int64),
        ("onward", np.int64),  # its weight in the first of those, and the distance to the next
        ("stride", np.int64),
    ]
)


class Nodes(NamedTuple):
    """The hidden nodes and then the outputs, with working space for one block."""

    units: Array
    """How each is wired, as a `UNIT`."""
    values: Array
    deltas: Array
    """How the error changes with each node's weighted sum."""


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


_LOG2_E = 1.4426950408889634
_LN2_HIGH = 6.93147180369123816490e-01  # so short that its whole multiples are exact
_LN2_LOW = 1.90821492927058770002e-10
_ROUNDER = 2.0**52 + 1023
"""Adding this rounds to a whole number n, and leaves the exponent of 2^n in the low bits."""


@_kernel
def _exp(x: float) -> float:
    """exp(x) to the last bit or so, without the library call that would stop SIMD."""
    bounded = min(max(x, -708.0), 710.0)
    rounded = bounded * _LOG2_E + _ROUNDER
    twos = rounded - _ROUNDER
    r = bounded - twos * _LN2_HIGH - twos * _LN2_LOW
    # Taylor's series, as two halves that the processor can work on at once.
    s = r * r
    even = 1 / 720 + s * (1 / 40320 + s * (1 / 3628800 + s * (1 / 479001600)))
    odd = 1 / 5040 + s * (1 / 362880 + s * (1 / 39916800 + s * (1 / 6227020800)))
    even, odd = 1 / 2 + s * (1 / 24 + s * even), 1 / 6 + s * (1 / 120 + s * odd)
    power = np.int64(np.float64(rounded).view(np.int64) << 52).view(np.float64)
    return float((1 + (r + s * (even + r * odd))) * power)


@_kernel
def _four_rows(rows: Array, first: int) -> tuple[Array, Array, Array, Array]:
    """Loops are bound by memory, so they take four nodes a pass. The last repeats if need be."""
    last = len(rows) - 1
    return (
        rows[first],
        rows[min(first + 1, last)],
        rows[min(first + 2, last)],
        rows[min(first + 3, last)],
    )


@_kernel
def _weigh(total: Array, bias: float, weights: Array, stride: np.int64, rows: Array) -> None:
    """Set `total` to the bias plus each row times its weight. The weights lie `stride` apart."""
    for first in range(0, len(rows), 4):
        a, b, c, d = _four_rows(rows, first)
        left = len(rows) - first
        wa = weights[first * stride]
        wb = weights[(first + 1) * stride] if left > 1 else 0.0
        wc = weights[(first + 2) * stride] if left > 2 else 0.0
        wd = weights[(first + 3) * stride] if left > 3 else 0.0
        for case in range(len(total)):
            so_far = total[case] if first else bias
            total[case] = so_far + wa * a[case] + wb * b[case] + wc * c[case] + wd * d[case]


@_kernel
def _activate(kind: int, value: Array) -> None:
    if kind == LOGISTIC:
        for case in range(len(value)):
            value[case] = 1 / (1 + _exp(-value[case]))
    elif kind == TANH:
        for case in range(len(value)):
            value[case] = 1 - 2 / (1 + _exp(2 * value[case]))
    elif kind == RELU:
        for case in range(len(value)):
            value[case] = max(value[case], 0.0)


@_kernel
def _times_slope(kind: int, value: Array, delta: Array) -> None:
    """Multiply by the activation's slope, which its value tells."""
    if kind == LOGISTIC:
        for case in range(len(delta)):
            delta[case] *= value[case] * (1 - value[case])
    elif kind != IDENTITY:
        for case in range(len(delta)):
            delta[case] *= 1 - value[case] * value[case] if kind == TANH else value[case] > 0


@kernel(reorder_sums=True, allocates=False)
def _add_gradient(gradient: Array, delta: Array, rows: Array) -> None:
    """Add to the gradient of one node's weights, which begins with its bias."""
    for first in range(0, len(rows), 4):
        a, b, c, d = _four_rows(rows, first)
        total = sum_a = sum_b = sum_c = sum_d = 0.0
        for case in range(len(delta)):
            total += delta[case]
            sum_a += delta[case] * a[case]
            sum_b += delta[case] * b[case]
            sum_c += delta[case] * c[case]
            sum_d += delta[case] * d[case]
        gradient[0] += 0.0 if first else total
        sums = (sum_a, sum_b, sum_c, sum_d)
        for offset in range(min(len(rows) - first, 4)):
            gradient[1 + first + offset] += sums[offset]


@_kernel
def _output_delta(
    batch: Batch, block: int, output: int, kind: int, value: Array, delta: Array
) -> None:
    target, counts = batch.targets[block, output], batch.counts[block]
    for case in range(len(delta)):
        delta[case] = (value[case] - target[case]) * counts[case]
    if batch.cross_entropy:
        if kind == LOGISTIC:  # whose slope cancels the error's denominator
            return
        for case in range(len(delta)):
            delta[case] /= value[case] * (1 - value[case])
    _times_slope(kind, value, delta)


@_kernel
def _steepest(descent: Descent) -> float:
    """The largest partial derivative, which is what `threshold` limits. NaN if any is NaN."""
    largest = 0.0
    for i in range(len(descent.gradient)):
        if descent.is_free[i]:
            if np.isnan(descent.gradient[i]):
                return np.nan
            largest = max(largest, abs(descent.gradient[i]))
    return largest


@_kernel
def update(descent: Descent, rule: Rule) -> None:
    """Move the weights, and clear the gradient. Rprop is from Riedmiller and Braun (1993)."""
    weights, rates, last_signs = descent.weights, descent.rates, descent.last_signs
    for i in range(len(weights)):
        slope, descent.gradient[i] = descent.gradient[i], 0.0
        if not descent.is_free[i]:
            continue
        if rule.algorithm == BACKPROP:
            weights[i] -= rates[i] * slope
            rates[i] *= 1 - rule.decay
            continue
        sign = np.sign(slope)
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


@_kernel
def descend(
    batch: Batch, nodes: Nodes, descent: Descent, rule: Rule, threshold: float, steps: int
) -> tuple[int, float]:
    """Take up to `steps` steps. Returns how many, and the least steepest slope that any left.

    The passes are written out here, since each further layer of calls takes a second to compile.
    """
    (units, values, deltas), weights, gradient = nodes, descent.weights, descent.gradient
    adjacent = np.int64(1)  # for a literal 1, numba would compile `_weigh` a second time
    first_output, least = len(units) - batch.targets.shape[1], np.inf
    for step in range(1, steps + 1):
        update(descent, rule)
        for block in range(len(batch.counts)):
            inputs = batch.inputs[block]
            for node in range(len(units)):
                unit = units[node]
                rows = values[unit.first_source : unit.source_stop] if unit.source_stop else inputs
                _weigh(values[node], weights[unit.bias], weights[unit.bias + 1 :], adjacent, rows)
                _activate(unit.activation, values[node])
            for node in range(len(units) - 1, -1, -1):
                unit, value, delta = units[node], values[node], deltas[node]
                if node >= first_output:
                    _output_delta(batch, block, node - first_output, unit.activation, value, delta)
                else:
                    fed = deltas[unit.first_target : unit.target_stop]
                    _weigh(delta, 0.0, weights[unit.onward :], unit.stride, fed)
                    _times_slope(unit.activation, value, delta)
                rows = values[unit.first_source : unit.source_stop] if unit.source_stop else inputs
                _add_gradient(gradient[unit.bias :], delta, rows)
        reached = _steepest(descent)
        if not reached > threshold:
            return step, reached
        least = min(least, reached)
    return steps, least
