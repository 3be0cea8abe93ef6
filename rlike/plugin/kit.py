"""The R functions that serve every plugin's models. They arrive as any plugin's do."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.hooks import hookimpl


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike.plugin import explanation, methods

    return [explanation, methods]
