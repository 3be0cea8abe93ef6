"""Judging models: partitions, preprocessing, error measures, ROC and lift curves, and tuning.

Models are reached through `fitted_model` and `model_kinds`, so any plugin's will do. Only
`methods` and `importance` name some, to give caret's own grids and figures for them.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl, submodules

_MODULES = """
    bootstrap bootstrap_intervals caret_plots comparison confusion control cutoffs dummies errors
    gains importance lattice lift partitions preprocessing rates resamples roc roc_inference
    roc_plots roc_points rocr screening train_display trained training
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"caret": ["ggplot2", "lattice"]}


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_evaluation.trained import TRAIN

    return [TRAIN]
