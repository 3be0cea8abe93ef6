"""ggplot2, with scales' number formats and gridExtra's `grid.arrange`.

A plot is an R list that records what was asked for. Only printing it imports `bridge`, which
translates the record for plotnine.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from rlike.plugin.api import hookimpl

R_PACKAGE = "ggplot2"

_MODULES = "mappings plots vocabulary shortcuts helpers pages formats".split()


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return [import_module(f"{__name__}.{name}") for name in _MODULES]
