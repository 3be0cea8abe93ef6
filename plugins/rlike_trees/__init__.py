"""Decision trees and random forests: the rpart, rpart.plot and randomForest packages.

`problem` and `splitting` find the best split of a node for both `cart` and `forest`.
"""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, NumberQuestion, hookimpl, submodules

_MODULES = """
    cart.fitting cart.labels cart.prediction cart.printing cart.pruning cart.settings
    forest.fitting forest.prediction forest.inspection forest.preparation plots.diagram
    plots.forests plots.rules plots.skeleton teaching
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_trees.teaching import FOREST, TREE

    return [TREE, FOREST]


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"rpart.plot": ["rpart"]}


@hookimpl
def rlike_questions(model: FittedModel, rng: Random) -> Iterable[NumberQuestion]:
    from rlike_trees.teaching import TREE, tree_questions

    return tree_questions(model.value, rng) if model.kind.name == TREE.name else ()
