"""Regression diagnostics, heat maps, corrplot, and the plots of car and R Commander."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, "diagnostics heatmaps correlations car commander")
