"""Regression diagnostics, heat maps, corrplot, and the plots of car and R Commander."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_plots import car, commander, correlations, diagnostics, heatmaps

    return [diagnostics, heatmaps, correlations, car, commander]
