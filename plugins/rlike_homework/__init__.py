"""What homework asks of a fitted model: a sensitivity analysis, and a calculator in Excel."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules

R_PACKAGE = "rlike"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, "functions tables")
