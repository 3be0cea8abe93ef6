"""Regression diagnostics, heat maps, corrplot, and the plots of car and R Commander."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules

_MODULES = "diagnostics heatmaps correlations scatterplots outliers commander parallel"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)
