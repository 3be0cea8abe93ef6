"""What homework asks of a fitted model: a sensitivity analysis, and a calculator in Excel."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl

R_PACKAGE = "rlike"


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_homework import functions, tables

    return [functions, tables]
