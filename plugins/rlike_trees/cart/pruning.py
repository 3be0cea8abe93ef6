"""From a fitted tree to a smaller one."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import Double, Integer, List, Logical, builtin, generic
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node, positions_of


@generic("prune(tree, ...)")
def prune() -> None:
    """Cut a tree back to the splits that lower the relative error by more than `cp`.

    Example:
        deep <- rpart(survived ~ gender + age + pclass, titanic, method = "class", cp = 0.001)
        prune(deep, cp = deep$cptable[which.min(deep$cptable[, "xerror"]), "CP"])
    """


@builtin("prune.rpart(tree, cp, ...)")
def prune_rpart(tree: List, cp: float) -> List:
    """Cut a tree back to the splits that lower the relative error by more than `cp`."""
    whole = tree_of(tree)
    weak = [node for node in whole.nodes if node.children and node.complexity <= cp]
    if not weak:
        return tree
    table = tree.field("cptable", Double)
    kept = table.array[: np.count_nonzero(table.array[:, 0] > cp) + 1].copy()
    kept[-1, 0] = cp
    table = Double.from_array(kept, [str(i + 1) for i in range(len(kept))], table.axis_labels(1))
    pruned = _snipped(tree, whole, weak)
    importance = Double.named(whole.importance()) if whole.root.children else Logical([])
    return pruned.updated({"cptable": table, "variable.importance": importance})


@builtin("snip.rpart(x, toss)")
def snip_rpart(x: List, toss: list[int]) -> List:
    """Make leaves of the nodes with these numbers.

    Example:
        snip.rpart(rpart(Species ~ ., iris), toss = 3)
    """
    tree = tree_of(x)
    return _snipped(x, tree, tree.numbered(toss))


def _snipped(model: List, tree: Tree, tossed: list[Node]) -> List:
    """Make leaves of these nodes of `tree`, and write the result into its model."""
    where = model.field("where", Integer)
    reached = np.array([node.number for node in tree.nodes])[where.data - 1]
    for node in tossed:
        node.snip()
    moved = Integer(positions_of(reached, tree.nodes) + 1, where.attrs)
    return model.updated({"frame": tree.frame(), "where": moved, **tree.split_tables()})
