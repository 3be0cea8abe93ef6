"""An R console and tutor for business-analytics students."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rlike.interpreter import Interpreter
    from rlike.plugin.hooks import hookimpl
    from rlike.values import RError

__all__ = ["Interpreter", "RError", "hookimpl"]

_HOMES = {"Interpreter": "interpreter", "RError": "values", "hookimpl": "plugin.hooks"}


def __getattr__(name: str) -> object:
    # On demand, so that `rlike --help` loads no numpy, and plain R code no pluggy.
    if name not in _HOMES:
        raise AttributeError(f"module 'rlike' has no attribute {name!r}")
    return getattr(import_module(f"rlike.{_HOMES[name]}"), name)
