"""Checking the arguments of `neuralnet()`, and turning them into numbers for training."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Function,
    List,
    RError,
    Unsupported,
    Value,
    as_character,
    as_double,
    as_integer,
    box,
    call,
    current,
    evaluate,
    note,
    number,
    parse_expression,
)
from rlike_neuralnet.network import Network
from rlike_neuralnet.variables import Targets

ALGORITHMS = ("rprop+", "rprop-", "backprop")
_MOST_WEIGHTS = 1_000_000
_MOST_REPETITIONS = 100_000
_FIRST_RATE = 0.1
_RATE_LIMITS = (1e-10, 0.1)
_ACTIVATION_CODE = {
    "logistic": "function(x) 1 / (1 + exp(-x))",
    "tanh": "function(x) tanh(x)",
    "relu": "function(x) pmax(x, 0)",
}
_ERROR_CODE = {
    "sse": "function(x, y) (y - x)^2 / 2",
    "ce": "function(x, y) -(y * log(x) + (1 - y) * log(1 - x))",
}


def hidden_sizes(hidden: list[int]) -> list[int]:
    if hidden == [0]:
        return []
    if not hidden or min(hidden) < 1:
        raise RError("Argument 'hidden' contains at least one 0.")
    return hidden


def activation_function(choice: Value) -> Function:
    if isinstance(choice, Function):
        return choice
    return _function_named(choice, _ACTIVATION_CODE, "Unknown activation function.")


def error_function(choice: Value, targets: Targets) -> Function:
    if isinstance(choice, Function):
        hint = 'Use "sse" or "ce".'
        raise Unsupported("rlike does not support a function for 'err.fct'", hint=hint)
    function = _function_named(choice, _ERROR_CODE, "Unknown error function.")
    if is_cross_entropy(function) and not np.isin(targets.values, (0, 1)).all():
        raise RError("Error function 'ce' only implemented for binary response.")
    return function


def is_cross_entropy(function: Function) -> bool:
    return as_character(function.attr("type") or NULL).tolist() == ["ce"]


def check_stopping(
    threshold: float, stepmax: float, patience: int | None, *, has_validation: bool
) -> None:
    if not threshold >= 0:
        raise RError("Argument 'threshold' must be a number, and not negative.")
    if not stepmax >= 1:
        raise RError("Argument 'stepmax' must be at least 1.")
    if patience is not None and (patience < 1 or not has_validation):
        hint = "It watches the error on the rows of 'validation' for that many steps."
        raise RError("'patience' must be at least 1, and needs 'validation'", hint=hint)


def check_counts(rep: int, lifesign_step: int) -> None:
    if not 1 <= rep <= _MOST_REPETITIONS:
        raise RError(f"Argument 'rep' must be from 1 to {_MOST_REPETITIONS:,}.")
    if lifesign_step < 1:
        raise RError("Argument 'lifesign.step' must be at least 1.")


def _function_named(choice: Value, known: dict[str, str], complaint: str) -> Function:
    name = choice.data[0] if isinstance(choice, Character) and len(choice) == 1 else None
    if name not in known:
        raise RError(complaint, hint=f"The choices are {', '.join(known)}.")
    function = evaluate(parse_expression(known[name]), current().base)
    assert isinstance(function, Function)
    return function.with_attr("type", box(name))


def first_rate(algorithm: str, learningrate: float | None, decay: float) -> float:
    if algorithm in ("sag", "slr"):
        raise Unsupported(f'rlike does not support algorithm = "{algorithm}"')
    if algorithm not in ALGORITHMS:
        raise RError("Unknown algorithm.", hint=f"The choices are {', '.join(ALGORITHMS)}.")
    if not 0 <= decay < 1 or decay and algorithm != "backprop":
        raise RError("'learningrate.decay' must be from 0 to 1, with algorithm = \"backprop\"")
    if algorithm != "backprop":
        return _FIRST_RATE
    if learningrate is None:
        raise RError(
            "Argument 'learningrate' must be a numeric value, "
            "if the backpropagation algorithm is used."
        )
    return learningrate


def fixed_weights(network: Network, exclude: Value, constants: list[float]) -> Array:
    """For each weight: its constant value, NaN if it is left out, or Inf if it is to be trained."""
    if network.weight_count > _MOST_WEIGHTS:
        raise RError(f"a network can have at most {_MOST_WEIGHTS:,} weights")
    places = as_integer(exclude).array - 1
    try:
        if places.ndim == 2:  # a row for each weight: its layer, its source and its node
            numbered = network.layers(np.arange(network.weight_count))
            places = np.array([numbered[layer][source, node] for layer, source, node in places])
        fixed = np.full(network.weight_count, np.inf)
        fixed[places] = np.nan
        fixed[places[: len(constants)]] = constants
    except (IndexError, ValueError):
        raise RError("'exclude' and 'constant.weights' must name weights of this network") from None
    return fixed


def start_weights(
    network: Network, targets: Targets, fixed: Array, given: Value, repetition: int
) -> Array:
    """This repetition's share of `startweights`, or else R's normal draws."""
    start, is_free = fixed.copy(), np.isinf(fixed)
    count = int(is_free.sum())
    supplied = as_double(call("unlist", given)).data
    if len(supplied) >= repetition * count:
        start[is_free] = supplied[(repetition - 1) * count : repetition * count]
        return start
    if given is not NULL:
        note(
            f"Repetition {repetition} starts at random: startweights needs {count} values for each."
        )
    start[is_free] = as_double(call("rnorm", count)).data
    if is_free.all():  # each class starts from the draws that R would give it
        last = network.layers(start)[-1]
        last[:, targets.r_order] = last.copy()
    return start


def rate_changes(factor: List, limit: List | None) -> tuple[float, float, float, float]:
    """What rprop multiplies a rate by to shrink and to grow it, and the least and greatest rate."""
    factors = _pair(factor, "learningrate.factor", ("minus", "plus"))
    return *factors, *_pair(limit or List.of(_RATE_LIMITS), "learningrate.limit", ("min", "max"))


def _pair(given: List, argument: str, names: tuple[str, str]) -> tuple[float, float]:
    """Two numbers, by name or else in order."""
    if len(given) != 2:
        raise RError(f"Argument '{argument}' must consist of two components.")
    first, second = (number(given.get(name) or given.item(i)) for i, name in enumerate(names))
    if not (first > 0 and second > 0):
        raise RError(f"Argument '{argument}' must hold two positive numbers.")
    return first, second
