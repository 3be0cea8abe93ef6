"""`nnet::nnet`: one hidden layer, trained by a quasi-Newton method with weight decay."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl, submodules

R_PACKAGE = "nnet"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, "fitting methods")


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_neuralnet.nnet.methods import NNET

    return [NNET]
