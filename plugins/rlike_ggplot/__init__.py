"""ggplot2, with scales' number formats and gridExtra's `grid.arrange`.

A plot is an R list that records what was asked for. Only printing it imports `bridge`, which
translates the record for plotnine.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules

R_PACKAGE = "ggplot2"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, "mappings plots vocabulary shortcuts helpers pages formats")
