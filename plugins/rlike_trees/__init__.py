"""Decision trees and random forests: the rpart, rpart.plot and randomForest packages."""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_trees.cart import fitting, labels, prediction, printing, settings

    return [fitting, labels, prediction, printing, settings]
