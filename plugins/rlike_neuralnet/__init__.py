"""The neuralnet package: feed-forward networks, trained by resilient backpropagation."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, ModelQuestion, hookimpl, submodules

R_PACKAGE = "neuralnet"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, "fitting prediction diagram explanation")


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_neuralnet.kinds import NEURALNET

    return [NEURALNET]


@hookimpl
def rlike_questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    from rlike_neuralnet.questions import questions

    if model.value.inherits("nn"):
        yield from questions(model.value, rng)
