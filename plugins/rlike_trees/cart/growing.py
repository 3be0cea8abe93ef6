"""Growing one tree, depth first, and pricing its splits on the way back up.

A split must save `alpha` of risk, counting what later splits below it save. Each node inherits a
ceiling on that saving, so most branches that would be pruned are never grown.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import Loop, inlined
from rlike_trees.cart.nodes import Node
from rlike_trees.cart.routing import NODE, SPLIT, Routes, record, side_by, side_by_surrogate
from rlike_trees.cart.settings import Control, Outcome
from rlike_trees.cart.surrogates import mimic
from rlike_trees.problem import LEFT, NEITHER, RIGHT, Problem
from rlike_trees.splitting import Candidates, Scratch, partition, search

_NOISE = 1e-10
_CELLS_A_CALL = 20_000_000
_NEW, _LEFT_GROWN = range(2)
_PROGRESS = record(at=int, nodes=int, splits=int, alpha=float, largest_merit=float)


class Grown(NamedTuple):
    tree: Routes
    tallies: Array
    """The weight of each class in each node."""
    reached: Array
    """The number of the deepest node that each row came to, perhaps since cut off."""

    def linked(self) -> Node:
        """The root, as objects."""
        splits = self.tree.listed_splits()

        def subtree(at: int) -> Node:
            made = dict(zip(NODE.names or (), self.tree.nodes[at].item(), strict=True))
            count = made["stop"] - made["start"]
            node = Node(made["number"], count, made["weight"], made["risk"], made["value"])
            node.tallies, node.complexity = self.tallies[at], made["complexity"]
            if made["left"]:
                middle = made["first"] + made["primaries"]
                node.splits = splits[made["first"] : middle]
                node.surrogates = splits[middle : middle + made["surrogates"]]
                node.children = [subtree(made["left"]), subtree(made["right"])]
            return node

        return subtree(0)


class Growth(NamedTuple):
    """A tree in the making. All its state is here, so that growth can pause for Ctrl-C."""

    problem: Problem
    control: Control
    row_loss: Array
    order: Array
    variables: Array
    scratch: Scratch
    found: Candidates
    adjusted: Array
    progress: Array
    tree: Routes
    tallies: Array
    reached: Array


def grow(
    problem: Problem, outcome: Outcome, control: Control, order: Array, alpha: float = math.nan
) -> Grown:
    """Grow a tree on the rows in `order`, and shuffle it. `alpha` is by default cp of the risk."""
    width, size = order.shape
    leaves = min(size // control.minbucket, 2**control.maxdepth) + 1
    splits = leaves * (min(control.maxcompete + 1, width) + min(control.maxsurrogate, width))
    found = Candidates.blank(problem)
    sides = np.zeros((splits, found.sides.shape[1]), np.int8)
    g = Growth(
        problem=problem,
        control=control,
        row_loss=outcome.row_loss,
        order=order,
        variables=np.arange(width),
        scratch=Scratch.blank(problem),
        found=found,
        adjusted=np.zeros(width),
        progress=np.zeros(1, _PROGRESS),
        tree=Routes(np.zeros(2 * leaves, NODE), np.zeros(splits, SPLIT), sides),
        tallies=np.zeros((2 * leaves, outcome.classes)),
        reached=np.ones(len(problem.y), np.int64),
    )
    g.progress["alpha"] = alpha
    while not _advance(g):
        pass
    nodes, used = g.tree.nodes[: g.progress[0].nodes], slice(g.progress[0].splits)
    _cap_complexities(nodes["complexity"], nodes["parent"])
    return Grown(Routes(nodes, g.tree.splits[used], sides[used]), g.tallies, g.reached)


def _cap_complexities(complexity: Array, parent: Array) -> None:
    """No node outlasts its parent in pruning."""
    while (excessive := np.flatnonzero(complexity[1:] > complexity[parent[1:]]) + 1).size:
        complexity[excessive] = complexity[parent[excessive]]


@Loop
def _advance(g: Growth) -> bool:
    """Do a fraction of a second's work, and say whether the tree is finished."""
    progress, cells = g.progress[0], 0
    if progress.nodes == 0:
        _plant(g)
    while progress.at >= 0 and cells < _CELLS_A_CALL:
        cells += _visit(g, progress.at)
    return bool(progress.at < 0)


@inlined
def _plant(g: Growth) -> None:
    progress, root = g.progress[0], g.tree.nodes[0]
    root.parent, root.number, root.stop = -1, 1, g.order.shape[1]
    _estimate(g, progress.nodes)  # for a literal 0, numba would compile it a second time
    progress.nodes, root.ceiling = 1, root.risk
    if math.isnan(progress.alpha):
        progress.alpha = g.control.cp * root.risk


@inlined
def _visit(g: Growth, at: int) -> int:
    """Take the next step at one node, and move to the node that is due. Returns the work done."""
    progress, node = g.progress[0], g.tree.nodes[at]
    alpha, stage = progress.alpha, node.stage
    progress.at, node.stage = node.parent, stage + 1
    if stage == _NEW:
        hope, count = min(node.risk, node.ceiling), node.stop - node.start
        if count < g.control.minsplit or node.number >> g.control.maxdepth or hope <= alpha:
            node.complexity = alpha
        elif _choose_splits(g, at):
            _divide(g, at)
            progress.at, g.tree.nodes[node.left].ceiling = node.left, hope - alpha
        return int(count * len(g.order))
    if stage == _LEFT_GROWN:
        # The best that can now happen is for the right child to lose all its risk.
        left = g.tree.nodes[node.left]
        hope = max((node.risk - left.branch_risk) / (left.branch_splits + 1), node.risk - left.risk)
        progress.at, g.tree.nodes[node.right].ceiling = node.right, min(hope, node.ceiling) - alpha
        return 0
    _price(g.tree.nodes, at)
    if node.complexity <= alpha:
        progress.nodes, progress.splits = node.left, node.first
        node.left, node.branch_risk, node.branch_splits = 0, node.risk, 0
    return 0


def _price(nodes: Array, at: int) -> None:
    """Set the node's complexity: the risk saved a split, once weaker children have collapsed."""
    node = nodes[at]
    left, right = nodes[node.left], nodes[node.right]
    for child in (left, right) if left.complexity < right.complexity else (right, left):
        saved = node.risk - (left.branch_risk + right.branch_risk)
        if saved / (left.branch_splits + right.branch_splits + 1) <= child.complexity:
            break
        child.branch_risk, child.branch_splits = child.risk, 0
    node.branch_risk = left.branch_risk + right.branch_risk
    node.branch_splits = left.branch_splits + right.branch_splits + 1
    node.complexity = (node.risk - node.branch_risk) / node.branch_splits


def _estimate(g: Growth, at: int) -> None:
    """Make the node a leaf, with the prediction of least risk."""
    node, tallies, y, weight = g.tree.nodes[at], g.tallies[at], g.problem.y, g.problem.weight
    rows, total, weighted = g.order[0, node.start : node.stop], 0.0, 0.0
    for k in range(len(tallies)):
        tallies[k] = 0.0
    for row in rows:
        g.reached[row] = node.number
        total += weight[row]
        weighted += weight[row] * y[row]
        if len(tallies):
            tallies[int(y[row])] += weight[row]
    value, risk = weighted / total, 0.0
    if not len(tallies):
        for row in rows:
            risk += (y[row] - value) ** 2 * weight[row]
    for predicted in range(len(tallies)):
        loss = 0.0
        for k in range(len(tallies)):
            loss += tallies[k] * g.row_loss[k, predicted]
        if predicted == 0 or loss < risk:
            value, risk = predicted, loss
    node.weight, node.value, node.risk, node.branch_risk = total, value, risk, risk
    node.stage, node.left, node.branch_splits, node.complexity = _NEW, 0, 0, 0.0


@inlined
def _choose_splits(g: Growth, at: int) -> bool:
    """Record the best split and its competitors, if there is any."""
    progress, node, merit = g.progress[0], g.tree.nodes[at], g.found.merit
    search(g.problem, g.order, node.start, node.stop, g.variables, g.scratch, g.found)
    for j in g.variables:
        gain = merit[j] if len(g.row_loss) else merit[j] / node.risk if node.risk else 0.0
        progress.largest_merit = max(progress.largest_merit, gain)
        merit[j] = gain / g.control.cost[j] if gain > _NOISE * progress.largest_merit else 0.0
        g.adjusted[j] = 0.0
    node.first = progress.splits
    node.primaries = _record_best(g, g.control.maxcompete + 1)
    return bool(node.primaries)


def _record_best(g: Growth, wanted: int) -> int:
    """Move the candidates of most merit to the tree's splits, and count them."""
    progress, found = g.progress[0], g.found
    for count in range(wanted):
        best = 0
        for j in g.variables:
            best = j if found.merit[j] > found.merit[best] else best
        if not found.merit[best] > 0:
            return count
        split = g.tree.splits[progress.splits]
        split.variable, split.levels = best, g.problem.levels[best]
        split.cut, split.below = found.cut[best], found.below[best]
        split.merit, split.adjusted = found.merit[best], g.adjusted[best]
        split.rows, found.merit[best] = found.rows[best], 0.0
        for level in range(split.levels):
            g.tree.sides[progress.splits, level] = found.sides[best, level]
        progress.splits += 1
    return wanted


@inlined
def _divide(g: Growth, at: int) -> None:
    """Send the node's rows to two new children."""
    progress, node = g.progress[0], g.tree.nodes[at]
    rows = g.order[0, node.start : node.stop]
    left, right = _place_by_split(g.problem, g.tree, node.first, rows, g.scratch.side)
    node.surrogates, node.majority = 0, NEITHER
    if g.control.maxsurrogate:
        node.majority = LEFT if left > right else RIGHT if right > left else NEITHER
        _choose_surrogates(g, at, left, right)
    if g.control.usesurrogate:
        _place_by_surrogates(g.problem.x, g.tree, at, rows, g.control.usesurrogate, g.scratch.side)
    middle, end = partition(g.order, node.start, node.stop, g.scratch)
    node.left, node.right = progress.nodes, progress.nodes + 1
    for i in range(2):
        child = g.tree.nodes[node.left + i]
        child.parent, child.number = at, 2 * node.number + i
        child.start, child.stop = (middle, end) if i else (node.start, middle)
        _estimate(g, node.left + i)
    progress.nodes += 2


def _place_by_split(
    problem: Problem, tree: Routes, split: int, rows: Array, side: Array
) -> tuple[float, float]:
    """Give each row its side, and return the weight on the left and on the right."""
    left = right = 0.0
    for row in rows:
        side[row] = side_by(tree, split, problem.x, row)
        left += problem.weight[row] * (side[row] == LEFT)
        right += problem.weight[row] * (side[row] == RIGHT)
    return left, right


def _place_by_surrogates(
    x: Array, tree: Routes, at: int, rows: Array, use_surrogate: int, side: Array
) -> None:
    values = x[tree.splits[tree.nodes[at].first].variable]
    for row in rows:  # a level whose rows all weigh nothing has no side, and they stay here
        if math.isnan(values[row]):
            side[row], chooser = side_by_surrogate(tree, at, x, row, use_surrogate)
            if chooser >= 0:
                tree.splits[chooser].rows += 1


@inlined
def _choose_surrogates(g: Growth, at: int, all_left: float, all_right: float) -> None:
    """Record those that beat going with the majority."""
    node, found = g.tree.nodes[at], g.found
    for j in g.variables:
        found.merit[j], found.rows[j] = 0.0, 0
        if j == g.tree.splits[node.first].variable:
            continue
        rows = g.order[j, node.start : node.stop]
        agreed, left, right = mimic(g.problem, j, rows, g.scratch, found)
        if not agreed:
            continue
        if not g.control.over_present:
            left, right = all_left, all_right
        agreement, blind = agreed / (left + right), max(left, right) / (left + right)
        if agreement - blind > _NOISE * (1 - blind):
            found.merit[j], g.adjusted[j] = agreement, (agreement - blind) / (1 - blind)
    node.surrogates = _record_best(g, g.control.maxsurrogate)
