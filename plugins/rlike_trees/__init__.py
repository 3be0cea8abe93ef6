"""Decision trees and random forests: the rpart, rpart.plot and randomForest packages.

`problem` and `splitting` find the best split of a node for both `cart` and `forest`.
"""

from __future__ import annotations

from collections.abc import Iterable
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, NumberQuestion, hookimpl


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_trees import teaching
    from rlike_trees.cart import fitting, labels, prediction, printing, settings
    from rlike_trees.forest import fitting as forest_fitting
    from rlike_trees.forest import inspection, preparation
    from rlike_trees.forest import prediction as forest_prediction
    from rlike_trees.plots import diagram, forests, rules, skeleton

    return [
        *(fitting, labels, prediction, printing, settings),
        *(forest_fitting, forest_prediction, inspection, preparation),
        *(diagram, forests, rules, skeleton, teaching),
    ]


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
