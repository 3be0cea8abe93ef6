"""Growing one tree, and pricing its splits as it goes. Importing this module loads numba."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike_trees.cart.nodes import Node, Split, heavier_side
from rlike_trees.cart.settings import Control, Outcome
from rlike_trees.cart.surrogates import find_surrogates
from rlike_trees.problem import LEFT, RIGHT, Problem
from rlike_trees.splitting import Candidates, Scratch, partition, search

_NOISE = 1e-10


class Branch(NamedTuple):
    """What the pruning of its ancestors needs to know of a grown node."""

    risk: float
    """Of all its leaves."""
    splits: int


class Grower:
    """Grows a tree on the rows in `order`, which it shuffles. A split must save `alpha` of risk."""

    def __init__(
        self, problem: Problem, outcome: Outcome, control: Control, order: Array, alpha: float
    ) -> None:
        self.problem, self.outcome, self.control = problem, outcome, control
        self.order, self.alpha = order, alpha
        self.reached = np.ones(len(problem.y), np.int64)
        """The deepest node that each row came to, which may since have been cut off."""
        self._scratch, self._found = Scratch.blank(problem), Candidates.blank(problem)
        self._all = np.arange(len(order))
        self._largest_merit = 0.0

    def grow(self) -> Node:
        size = self.order.shape[1]
        root = self._node(1, 0, size)
        self._extend(root, 0, size, root.risk)
        for node in root.walk():
            for child in node.children:
                child.complexity = min(child.complexity, node.complexity)
        return root

    def _node(self, number: int, start: int, stop: int) -> Node:
        rows = self.order[0, start:stop].astype(np.intp)
        self.reached[rows] = number
        return self.outcome.node(number, self.problem.y[rows], self.problem.weight[rows])

    def _extend(self, node: Node, start: int, stop: int, ceiling: float) -> Branch:
        """Split the node if it might pay. Its complexity cannot turn out above the `ceiling`."""
        control, alpha = self.control, self.alpha
        hope = min(node.risk, ceiling)
        if node.count < control.minsplit or node.depth >= control.maxdepth or hope <= alpha:
            node.complexity = alpha
            return Branch(node.risk, 0)
        node.splits = self._best_splits(node, start, stop)
        if not node.splits:
            return Branch(node.risk, 0)

        middle, end = self._divide(node, start, stop)
        left = self._node(2 * node.number, start, middle)
        right = self._node(2 * node.number + 1, middle, end)
        node.children = [left, right]
        first = self._extend(left, start, middle, hope - alpha)
        # The best that can now happen is for the right child to lose all its risk.
        hope = max((node.risk - first.risk) / (first.splits + 1), node.risk - left.risk)
        second = self._extend(right, middle, end, min(hope, ceiling) - alpha)
        branch = _price(node, [first, second])
        if node.complexity > alpha:
            return branch
        node.snip()
        return Branch(node.risk, 0)

    def _best_splits(self, node: Node, start: int, stop: int) -> list[Split]:
        found = self._found
        search(self.problem, self.order, start, stop, self._all, self._scratch, found)
        merits = found.merit if self.outcome.classes else found.merit / (node.risk or 1)
        self._largest_merit = max(self._largest_merit, merits.max())
        worth = np.where(merits > _NOISE * self._largest_merit, merits / self.control.cost, 0)
        best = np.argsort(-worth, kind="stable")[: self.control.maxcompete + 1].tolist()
        return [self._split(j, worth[j]) for j in best if worth[j] > 0]

    def _split(self, j: int, merit: float) -> Split:
        found, count = self._found, self.problem.levels[j]
        levels = found.sides[j, :count].copy() if count else None
        return Split(j, found.cut[j], int(found.below[j]), levels, merit, int(found.count[j]))

    def _divide(self, node: Node, start: int, stop: int) -> tuple[int, int]:
        problem, control, side = self.problem, self.control, self._scratch.side
        rows, primary = self.order[0, start:stop].astype(np.intp), node.splits[0]
        side[rows] = sides = primary.sides(problem.x, rows)
        if control.maxsurrogate:
            weights = problem.weight[rows]
            node.majority = heavier_side(
                weights[sides == LEFT].sum(), weights[sides == RIGHT].sum()
            )
            node.surrogates = find_surrogates(
                problem, self.order[:, start:stop], side, primary.variable, control.over_present
            )[: control.maxsurrogate]
            side[rows], placed = node.route(problem.x, rows, control.usesurrogate)
            for i, count in enumerate(placed):
                node.surrogates[i] = node.surrogates[i]._replace(rows=count)
        return partition(self.order, start, stop, self._scratch)


def _price(node: Node, branches: list[Branch]) -> Branch:
    """Set the node's complexity: the risk saved a split, once weaker children have collapsed."""

    def whole() -> Branch:
        left, right = branches
        return Branch(left.risk + right.risk, left.splits + right.splits + 1)

    def saving() -> float:
        risk, splits = whole()
        return (node.risk - risk) / splits

    for i in sorted((1, 0), key=lambda i: node.children[i].complexity):
        if saving() <= node.children[i].complexity:
            break
        branches[i] = Branch(node.children[i].risk, 0)
    node.complexity = saving()
    return whole()
