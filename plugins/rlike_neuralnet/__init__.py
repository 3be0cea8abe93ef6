"""The neuralnet package: feed-forward networks, trained by resilient backpropagation."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl

R_PACKAGE = "neuralnet"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_neuralnet import diagram, fitting, prediction

    return [fitting, prediction, diagram]


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_neuralnet.kinds import NEURALNET

    return [NEURALNET]
