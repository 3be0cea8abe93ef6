"""The recipe of a `neuralnet`: a table for each node."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Environment,
    Function,
    List,
    Logical,
    Unsupported,
    as_character,
    as_double,
    as_list,
    call,
    current,
    deparse_line,
    listed,
)
from rlike_homework.calculator.expressions import Cell, Constant, Expression
from rlike_homework.calculator.recipe import Recipe, agrees
from rlike_homework.calculator.translation import Translator, Untranslatable, function
from rlike_homework.subject import Subject


def network_recipe(subject: Subject) -> Recipe:
    net = subject.fitted.value
    layers = as_list(net.field("weights", List).item(0)).tolist()
    outputs = net.field("model.list", List).field("response", Character).tolist()
    activation = net.field("act.fct", Function)
    is_linear = bool(net.field("linear.output", Logical).data[0])
    description = f"{subject.fitted.response} from {listed(subject.inputs, 30)}"
    recipe = Recipe(subject, "Neural network", description)
    nodes = recipe.inputs
    for depth, layer in enumerate(layers, start=1):
        weights, is_last = np.nan_to_num(as_double(layer).array.T), depth == len(layers)  # NA: cut
        hidden = f"Hidden {depth}." if len(layers) > 2 else "Hidden "
        names = [f"Output {name}" for name in outputs] if is_last else None
        names = names or [f"{hidden}{node + 1}" for node in range(len(weights))]
        squash = None if is_last and is_linear else activation
        sources: dict[str, Expression] = {"(Bias)": Constant(1), **nodes}
        nodes = {
            name: _node(recipe, name, sources, row, squash)
            for name, row in zip(names, weights.tolist(), strict=True)
        }
    chosen = outputs.index(subject.level) if len(outputs) > 1 else 0
    output, sample = list(nodes.values())[chosen], recipe.training_sample()
    expected = call("predict", net, subject.new_data(sample))
    assert isinstance(expected, Double)
    if not agrees(output, recipe.results(sample), expected.array[:, chosen]):
        raise _refusal(activation)
    is_first_class = subject.level is not None and subject.level != subject.fitted.levels[-1]
    recipe.finish(output, opposite=is_first_class and len(outputs) == 1)
    return recipe


def _node(
    recipe: Recipe,
    name: str,
    sources: dict[str, Expression],
    weights: list[float],
    activation: Function | None,
) -> Cell:
    terms = [(label, w, x) for (label, x), w in zip(sources.items(), weights, strict=True)]
    prefix = f"{name}: "
    total = recipe.weighted_sum(name, ("From", "Weight"), terms, prefix)
    if activation is None:
        return total
    match as_character(activation.attr("type") or NULL).tolist():
        case ["logistic"]:
            return recipe.logistic(total, "Output", prefix)
        case ["tanh"]:
            return recipe.step(f"{prefix}Output = tanh(sum)", function("tanh", total))
        case ["relu"]:
            return recipe.step(f"{prefix}Output = max(sum, 0)", function("pmax", total, 0))
    return recipe.step(f"{prefix}Output", _own_activation(activation, total))


def _own_activation(activation: Function, total: Cell) -> Expression:
    parameters = as_list(call("formals", activation)).names or []
    home = call("environment", activation)
    env = home if isinstance(home, Environment) else current().globals
    if len(parameters) != 1:
        raise _refusal(activation)
    try:
        return Translator({parameters[0]: total}, env).number(call("body", activation))
    except Untranslatable:
        raise _refusal(activation) from None


def _refusal(activation: Function) -> Unsupported:
    return Unsupported(
        f"the activation {deparse_line(activation)} cannot be written as an Excel formula",
        hint='Train the network with act.fct = "logistic" or "tanh".',
    )
