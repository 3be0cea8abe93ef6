"""A tree as arrays of records, which compiled loops can read, and how rows travel down it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import Loop
from rlike_trees.cart.nodes import Split
from rlike_trees.problem import LEFT, NEITHER, STEPS_A_DESCENT
from rlike_trees.splitting import side_of

_BY_MAJORITY = 2
"""The `usesurrogate` under which a row that no surrogate can place follows the majority."""


def record(**fields: type) -> np.dtype[np.void]:
    return np.dtype((np.record, list(fields.items())))


NODE = record(
    number=int,
    parent=int,
    left=int,  # the children's positions, or 0 in a leaf
    right=int,
    first=int,  # the position of its first split
    primaries=int,
    surrogates=int,
    majority=int,
    weight=float,
    risk=float,
    value=float,
    complexity=float,
    # The rest serve while it grows.
    stage=int,
    start=int,  # its stretch of the sorted rows
    stop=int,
    ceiling=float,  # the most that splitting it could save
    branch_risk=float,  # of the subtree under it
    branch_splits=int,
)
SPLIT = record(
    variable=int, levels=int, below=int, rows=int, cut=float, merit=float, adjusted=float
)


class Routes(NamedTuple):
    nodes: Array
    splits: Array
    """For each inner node: the split that is used, its competitors, and then its surrogates."""
    sides: Array
    """For each split on a factor, the side of each level."""

    def listed_splits(self) -> list[Split]:
        records = zip(self.splits.tolist(), self.sides, strict=True)
        return [
            Split(variable, cut, below, sides[:levels] if levels else None, merit, rows, adjusted)
            for (variable, levels, below, rows, cut, merit, adjusted), sides in records
        ]

    def descend(self, x: Array, rows: Array, use_surrogate: int) -> Array:
        """The position of the node at which each of these rows comes to rest."""
        Loop.expect(STEPS_A_DESCENT * len(rows))
        reached = np.empty(len(rows), np.int64)
        _descend(self, x, rows, use_surrogate, reached)
        return reached


@Loop
def _descend(tree: Routes, x: Array, rows: Array, use_surrogate: int, reached: Array) -> None:
    for i, row in enumerate(rows):
        at = 0
        while tree.nodes[at].left:
            node = tree.nodes[at]
            side = side_by(tree, node.first, x, row)
            if side == NEITHER and use_surrogate:
                side = side_by_surrogate(tree, at, x, row, use_surrogate)[0]
            if side == NEITHER:
                break
            at = node.left if side == LEFT else node.right
        reached[i] = at


def side_by(tree: Routes, at: int, x: Array, row: int) -> int:
    split = tree.splits[at]
    return side_of(x[split.variable, row], split.cut, split.below, tree.sides[at], split.levels)


def side_by_surrogate(
    tree: Routes, at: int, x: Array, row: int, use_surrogate: int
) -> tuple[int, int]:
    """The side for a row that a node's split cannot place, and the surrogate that chose, or -1."""
    node = tree.nodes[at]
    for i in range(node.first + node.primaries, node.first + node.primaries + node.surrogates):
        side = side_by(tree, i, x, row)
        if side != NEITHER:
            return side, i
    return node.majority if use_surrogate == _BY_MAJORITY else NEITHER, -1
