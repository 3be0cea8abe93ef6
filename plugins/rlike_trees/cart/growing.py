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
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.cart.settings import Control, Outcome
from rlike_trees.cart.surrogates import mimic
from rlike_trees.problem import LEFT, NEITHER, RIGHT, Problem
from rlike_trees.splitting import Candidates, Scratch, partition, search, side_of

_NOISE = 1e-10
_CELLS_A_CALL = 20_000_000
_NEW, _LEFT_GROWN = range(2)


def _record(whole: str, real: str) -> np.dtype[np.void]:
    fields = [(name, "i8") for name in whole.split()] + [(name, "f8") for name in real.split()]
    return np.dtype((np.record, fields))


# `left` is the position of the left child, which the right follows, or 0 in a leaf. A node's splits
# begin at `first`. `branch_risk` and `branch_splits` describe the subtree under it.
_NODE = _record(
    "number start stop parent left stage first primaries surrogates majority branch_splits",
    "weight risk value complexity ceiling branch_risk",
)
_SPLIT = _record("variable below rows", "cut merit adjusted")
_PROGRESS = _record("at nodes splits", "alpha largest_merit")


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
    nodes: Array
    tallies: Array
    splits: Array
    sides: Array
    reached: Array


def grow(
    problem: Problem, outcome: Outcome, control: Control, order: Array, alpha: float = math.nan
) -> tuple[Node, Array]:
    """Grow a tree on the rows in `order`, which is shuffled. `alpha` is by default cp of the risk.

    Also returns the number of the deepest node that each row came to, perhaps since cut off.
    """
    width, size = order.shape
    leaves = min(size // control.minbucket, 2**control.maxdepth) + 1
    splits = leaves * (min(control.maxcompete + 1, width) + min(control.maxsurrogate, width))
    found = Candidates.blank(problem)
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
        nodes=np.zeros(2 * leaves, _NODE),
        tallies=np.zeros((2 * leaves, outcome.classes)),
        splits=np.zeros(splits, _SPLIT),
        sides=np.zeros((splits, found.sides.shape[1]), np.int8),
        reached=np.ones(len(problem.y), np.int64),
    )
    g.progress["alpha"] = alpha
    while not _advance(g):
        pass
    return _linked(g, 0, math.inf), g.reached


def _linked(g: Growth, at: int, limit: float) -> Node:
    """The subtree at one position. No node outlasts its parent in pruning."""
    record = dict(zip(_NODE.names or (), g.nodes[at].item(), strict=True))
    count, left, first = record["stop"] - record["start"], record["left"], record["first"]
    node = Node(record["number"], count, record["weight"], record["risk"], record["value"])
    node.tallies, node.complexity = g.tallies[at], min(record["complexity"], limit)
    if left:
        middle = first + record["primaries"]
        node.splits = [_split(g, i) for i in range(first, middle)]
        node.surrogates = [_split(g, middle + i) for i in range(record["surrogates"])]
        node.majority = record["majority"]
        node.children = [_linked(g, child, node.complexity) for child in (left, left + 1)]
    return node


def _split(g: Growth, at: int) -> Split:
    variable, below, rows, cut, merit, adjusted = g.splits[at].item()
    levels = g.problem.levels[variable]
    return Split(
        variable, cut, below, g.sides[at, :levels] if levels else None, merit, rows, adjusted
    )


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
    progress, root = g.progress[0], g.nodes[0]
    root.parent, root.number, root.stop = -1, 1, g.order.shape[1]
    _estimate(g, progress.nodes)
    progress.nodes, root.ceiling = 1, root.risk
    if math.isnan(progress.alpha):
        progress.alpha = g.control.cp * root.risk


@inlined
def _visit(g: Growth, at: int) -> int:
    """Take the next step at one node, and move to the node that is due. Returns the work done."""
    progress, node = g.progress[0], g.nodes[at]
    alpha, stage = progress.alpha, node.stage
    progress.at, node.stage = node.parent, stage + 1
    if stage == _NEW:
        hope, count = min(node.risk, node.ceiling), node.stop - node.start
        if count < g.control.minsplit or node.number >> g.control.maxdepth or hope <= alpha:
            node.complexity = alpha
        elif _choose_splits(g, at):
            _divide(g, at)
            progress.at, g.nodes[node.left].ceiling = node.left, hope - alpha
        return int(count * len(g.order))
    if stage == _LEFT_GROWN:
        # The best that can now happen is for the right child to lose all its risk.
        left = g.nodes[node.left]
        hope = max((node.risk - left.branch_risk) / (left.branch_splits + 1), node.risk - left.risk)
        progress.at, g.nodes[node.left + 1].ceiling = node.left + 1, min(hope, node.ceiling) - alpha
        return 0
    _price(g.nodes, at)
    if node.complexity <= alpha:
        progress.nodes, progress.splits = node.left, node.first
        node.left, node.branch_risk, node.branch_splits = 0, node.risk, 0
    return 0


def _price(nodes: Array, at: int) -> None:
    """Set the node's complexity: the risk saved a split, once weaker children have collapsed."""
    node = nodes[at]
    left, right = nodes[node.left], nodes[node.left + 1]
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
    node, tallies, y, weight = g.nodes[at], g.tallies[at], g.problem.y, g.problem.weight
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
    progress, node, merit = g.progress[0], g.nodes[at], g.found.merit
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
        split = g.splits[progress.splits]
        split.variable, split.cut, split.below = best, found.cut[best], found.below[best]
        split.merit, split.adjusted = found.merit[best], g.adjusted[best]
        split.rows, found.merit[best] = found.rows[best], 0.0
        for level in range(g.problem.levels[best]):
            g.sides[progress.splits, level] = found.sides[best, level]
        progress.splits += 1
    return wanted


@inlined
def _divide(g: Growth, at: int) -> None:
    """Send the node's rows to two new children."""
    progress, node, side = g.progress[0], g.nodes[at], g.scratch.side
    rows, left, right = g.order[0, node.start : node.stop], 0.0, 0.0
    for row in rows:
        side[row] = _side_by(g.problem, g.splits, g.sides, node.first, row)
        left += g.problem.weight[row] * (side[row] == LEFT)
        right += g.problem.weight[row] * (side[row] == RIGHT)
    node.surrogates, node.majority = 0, NEITHER
    if g.control.maxsurrogate:
        node.majority = LEFT if left > right else RIGHT if right > left else NEITHER
        _choose_surrogates(g, at, left, right)
    values = g.problem.x[g.splits[node.first].variable]
    for row in rows:  # a level whose rows all weigh nothing has no side, and they stay here
        if math.isnan(values[row]) and g.control.usesurrogate:
            side[row] = _side_by_surrogate(g, at, row)
    middle, end = partition(g.order, node.start, node.stop, g.scratch)
    node.left = progress.nodes
    for i in range(2):
        child = g.nodes[node.left + i]
        child.parent, child.number = at, 2 * node.number + i
        child.start, child.stop = (middle, end) if i else (node.start, middle)
        _estimate(g, node.left + i)
    progress.nodes += 2


@inlined
def _choose_surrogates(g: Growth, at: int, all_left: float, all_right: float) -> None:
    """Record those that beat going with the majority."""
    node, found = g.nodes[at], g.found
    for j in g.variables:
        found.merit[j], found.rows[j] = 0.0, 0
        if j == g.splits[node.first].variable:
            continue
        rows = g.order[j, node.start : node.stop]
        agreed, left, right = mimic(g.problem, j, rows, g.scratch, found)
        if not g.control.over_present:
            left, right = all_left, all_right
        agreement, blind = agreed / (left + right), max(left, right) / (left + right)
        if agreement - blind > _NOISE * (1 - blind):
            found.merit[j], g.adjusted[j] = agreement, (agreement - blind) / (1 - blind)
    node.surrogates = _record_best(g, g.control.maxsurrogate)


def _side_by(problem: Problem, splits: Array, sides: Array, at: int, row: int) -> int:
    split = splits[at]
    value, levels = problem.x[split.variable, row], problem.levels[split.variable]
    return side_of(value, split.cut, split.below, sides[at], levels)


@inlined
def _side_by_surrogate(g: Growth, at: int, row: int) -> int:
    node = g.nodes[at]
    for i in range(node.first + node.primaries, node.first + node.primaries + node.surrogates):
        side = _side_by(g.problem, g.splits, g.sides, i, row)
        if side != NEITHER:
            g.splits[i].rows += 1
            return side
    return int(node.majority) if g.control.usesurrogate == 2 else NEITHER
