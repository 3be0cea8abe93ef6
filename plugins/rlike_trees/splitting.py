"""Finding a node's best split and dividing its rows: the inner loops of trees and forests.

Each predictor is sorted once. A node owns the same stretch, `start:stop`, of every row of `order`,
and `partition` keeps both children sorted. An unsigned index spares a test for a negative one.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array
from rlike.plugin.kernels import inlined
from rlike_trees.problem import LEFT, NEITHER, RIGHT, Criterion, Problem


class Candidates(NamedTuple):
    """The best split on each predictor, as a search leaves it."""

    merit: Array
    cut: Array
    below: Array
    """The side for values under the cut."""
    sides: Array
    """For a factor, the side of each level."""
    rows: Array
    """The rows that have a value."""

    @classmethod
    def blank(cls, problem: Problem) -> Candidates:
        size = len(problem.levels)
        sides = np.zeros((size, max(1, problem.levels.max())), np.int8)
        whole = np.zeros((2, size), np.int64)
        return cls(np.zeros(size), np.zeros(size), whole[0], sides, whole[1])


class Scratch(NamedTuple):
    """Room for one thread to work in, so that no kernel allocates."""

    x: Array
    y: Array
    weight: Array
    left: Array
    right: Array
    by_level: Array
    """For each level of a factor: a tally for each class, then its weight, rows and rank."""
    trial: Array
    side: Array
    """Where each row of the data is sent."""
    spare: Array

    @classmethod
    def blank(cls, problem: Problem) -> Scratch:
        rows, levels = len(problem.y), max(1, problem.levels.max())
        tallies = max(1, len(problem.criterion.class_weight))
        x, y, weight = np.empty((3, rows))
        left, right = np.empty((2, tallies))
        by_level, trial = np.empty((levels, tallies + 3)), np.empty(levels, np.int8)
        side, spare = np.zeros(rows, np.int8), np.empty(rows + 1, np.uint32)
        return cls(x, y, weight, left, right, by_level, trial, side, spare)


_WEIGHT, _ROWS, _RANK = -3, -2, -1
"""The last columns of `Scratch.by_level`."""
_MARGIN = 1e-9
"""The slack in a shortcut that rules cuts out, so that rounding never loses the best."""
_COARSE_STRIDE = 32

Cut = tuple[float, int, int]
"""What a cut gains, the last row under it, and the side that those rows take."""


@inlined
def search(
    problem: Problem, order: Array, start: int, stop: int, tried: Array, s: Scratch, out: Candidates
) -> None:
    """Find how far the best split on each of the `tried` predictors lowers the impurity."""
    criterion = problem.criterion
    for j in tried:
        rows, levels = order[j, start:stop], problem.levels[j]
        is_running = criterion.counts_two_classes and not levels
        n, total = _accumulate(problem, j, rows, s) if is_running else _gather(problem, j, rows, s)
        out.merit[j], out.rows[j] = 0.0, n
        if n < 2 * criterion.min_bucket or s.x[0] == s.x[n - 1]:
            continue
        if levels:
            out.merit[j] = _best_grouping(criterion, s, n, total, out.sides[j, :levels])
            continue
        if is_running:
            out.merit[j], last, out.below[j] = _best_two_class_cut(criterion, s, n, total)
        elif len(criterion.class_weight):
            out.merit[j], last, out.below[j] = _best_class_cut(criterion, s, n, total)
        else:
            out.merit[j], last, out.below[j] = _best_mean_cut(criterion, s, n, total)
        middle = s.x[last] / 2 + s.x[last + 1] / 2
        out.cut[j] = middle if middle > s.x[last] else s.x[last + 1]  # they may be neighbours


def _gather(problem: Problem, j: int, rows: Array, s: Scratch) -> tuple[int, float]:
    """Line up the rows that have a value, all on the right. A numeric response is centred."""
    column, class_weight = problem.x[j], problem.criterion.class_weight
    n, total, mean = 0, 0.0, 0.0
    for k in range(len(s.left)):
        s.left[k] = s.right[k] = 0.0
    for row in rows:
        x, y, weight = column[row], problem.y[row], problem.weight[row]
        if weight > 0 and not math.isnan(x):
            s.x[n], s.y[n], s.weight[n] = x, y, weight
            n += 1
            if len(class_weight):
                s.right[np.uint32(y)] += weight
                total += class_weight[np.uint32(y)] * weight
            else:
                mean += y * weight
                total += weight
    if n and not len(class_weight):
        mean /= total
        for i in range(n):
            s.y[i] -= mean
    return n, total


def _accumulate(problem: Problem, j: int, rows: Array, s: Scratch) -> tuple[int, float]:
    """As `_gather`, but with running totals: of all the weight, and of the second class's."""
    column, n, total, second = problem.x[j], np.uint64(0), 0.0, 0.0
    for row in rows:
        x, weight = column[row], problem.weight[row]
        if weight > 0 and not math.isnan(x):
            total += weight
            second += weight * problem.y[row]
            s.x[n], s.weight[n], s.y[n] = x, total, second
            n += np.uint64(1)
    return int(np.int64(n)), total


def _best_two_class_cut(criterion: Criterion, s: Scratch, n: int, total: float) -> Cut:
    """As `_best_class_cut`, for the commonest case, and three times as fast.

    With running totals any cut can be judged alone, so a coarse pass first sets a high bar.
    """
    firsts, seconds = total - s.y[n - 1], s.y[n - 1]
    s.left[0], s.left[1], s.right[0], s.right[1] = 0.0, 0.0, firsts, seconds
    whole = _impurity(criterion, s.left, s.right, 0.0, total)[0]
    best, last, below = whole, 0, LEFT
    # A cut lowers Gini's index by 2 * excess^2 / (total * under * over), and entropy is never
    # below that index, so a cut whose excess^2 / (under * over) is under the bar cannot win.
    gini = 2 * firsts * seconds / total - _MARGIN * total
    bar = (gini - best) * total / 2
    for stride in (_COARSE_STRIDE, 1):
        for place in range(
            criterion.min_bucket - 1 + stride // 2, n - criterion.min_bucket, stride
        ):
            i = np.uint64(place)
            under, over = s.weight[i], total - s.weight[i]
            excess = s.y[i] * total - seconds * under
            if excess * excess >= bar * under * over and s.x[i] != s.x[place + 1]:
                s.left[0], s.left[1] = under - s.y[i], s.y[i]
                s.right[0], s.right[1] = firsts - s.left[0], seconds - s.left[1]
                impurity, side = _impurity(criterion, s.left, s.right, under, over)
                if impurity < best or (impurity == best and place < last):
                    best, last, below = impurity, place, side
                    bar = (gini - best) * total / 2
    return whole - best, last, below


def _best_mean_cut(criterion: Criterion, s: Scratch, n: int, total: float) -> Cut:
    """The cut that lowers the sum of squares most."""
    best, last, below = 0.0, 0, LEFT
    under, weight_under, weight_over = 0.0, 0.0, total
    for i in range(n - criterion.min_bucket):
        under += s.y[i] * s.weight[i]
        weight_under += s.weight[i]
        weight_over -= s.weight[i]
        promising = under * under * total >= best * (1 - _MARGIN) * weight_under * weight_over
        if promising and s.x[i] != s.x[i + 1] and i + 1 >= criterion.min_bucket:
            gain = under * under / weight_under + under * under / weight_over
            if gain > best:
                best, last, below = gain, i, LEFT if under < 0 else RIGHT
    return best, last, below


def _best_class_cut(criterion: Criterion, s: Scratch, n: int, total: float) -> Cut:
    """The cut that lowers the impurity most."""
    scale, left, right = criterion.class_weight, s.left, s.right
    whole = _impurity(criterion, left, right, 0.0, total)[0]
    best, last, below = whole, 0, LEFT
    under, over, squares_under, squares_over = 0.0, total, 0.0, 0.0
    for each in range(len(scale)):
        squares_over += (scale[each] * right[each]) ** 2
    for i in range(n - criterion.min_bucket):
        k, weight = np.uint32(s.y[i]), s.weight[i]
        moved = scale[k] * weight
        squares_under += moved * (2 * scale[k] * left[k] + moved)
        squares_over -= moved * (2 * scale[k] * right[k] - moved)
        left[k] += weight
        right[k] -= weight
        under += moved
        over -= moved
        if s.x[i] == s.x[i + 1] or i + 1 < criterion.min_bucket:
            continue
        # The running squares give Gini's index, which entropy never falls below, without a
        # division or a loop over the classes. That rules out most cuts.
        needed = (total * (1 - _MARGIN) - best) * under * over
        if squares_under * over + squares_over * under >= needed:
            impurity, side = _impurity(criterion, left, right, under, over)
            if impurity < best:
                best, last, below = impurity, i, side
    return whole - best, last, below


def _impurity(
    criterion: Criterion, left: Array, right: Array, on_left: float, on_right: float
) -> tuple[float, int]:
    """The impurity of two groups, and the first one's side: the lower response goes left."""
    if not len(criterion.class_weight):
        gain = left[0] * left[0] / on_left + right[0] * right[0] / on_right
        return -gain, LEFT if left[0] < right[0] else RIGHT
    impurity, left_mean, right_mean = 0.0, 0.0, 0.0
    for k in range(len(left)):
        p = criterion.class_weight[k] * left[k] / on_left if on_left else 0.0
        q = criterion.class_weight[k] * right[k] / on_right
        impurity += on_left * _disorder(p, criterion.entropy)
        impurity += on_right * _disorder(q, criterion.entropy)
        left_mean += p * k
        right_mean += q * k
    return impurity, LEFT if left_mean < right_mean else RIGHT


def _disorder(share: float, entropy: bool) -> float:
    if entropy:
        return -share * math.log(share) if share > 0 else 0.0
    return share * (1 - share)


def _best_grouping(criterion: Criterion, s: Scratch, n: int, total: float, sides: Array) -> float:
    """The gain from the best division of a factor's levels, which is written into `sides`.

    With a number or two classes, the best division is a cut in the levels ranked by response.
    With more classes every one is tried, moving a level at a time in the order of a Gray code.
    """
    table, trial, left, right = s.by_level[: len(sides)], s.trial, s.left, s.right
    present = _tally_levels(criterion, s, n, table)
    exhaustive = len(left) > 2 and present <= criterion.most_levels
    whole = _impurity(criterion, left, right, 0.0, total)[0] if len(left) > 1 else 0.0
    best, on_left, on_right, rows_left = whole, 0.0, total, 0.0
    for step in range(1, 1 << (present - 1) if exhaustive else present):
        level = _gray_level(trial, step) if exhaustive else _lowest_on_right(table, trial)
        sign, trial[level] = trial[level], -trial[level]
        for k in range(len(left)):
            left[k] += sign * table[level, k]
            right[k] -= sign * table[level, k]
        on_left += sign * table[level, _WEIGHT]
        on_right -= sign * table[level, _WEIGHT]
        rows_left += sign * table[level, _ROWS]
        if criterion.min_bucket <= rows_left <= n - criterion.min_bucket:
            impurity, side = _impurity(criterion, left, right, on_left, on_right)
            if impurity < best:
                best = impurity
                for i in range(len(sides)):
                    sides[i] = trial[i] if side == LEFT else -trial[i]
    return whole - best


def _tally_levels(criterion: Criterion, s: Scratch, n: int, table: Array) -> int:
    """Fill the table, start each level that occurs on the right, and count those levels."""
    for level in range(len(table)):
        for k in range(table.shape[1]):
            table[level, k] = 0.0
    for i in range(n):
        level, weight = int(s.x[i]) - 1, s.weight[i]
        if len(criterion.class_weight):
            table[level, int(s.y[i])] += weight
            weight *= criterion.class_weight[int(s.y[i])]
        else:
            table[level, 0] += s.y[i] * weight
        table[level, _WEIGHT] += weight
        table[level, _ROWS] += 1
    ranked_by, present = 0, 0
    for k in range(len(s.right) if len(s.right) > 2 else 0):
        ranked_by = k if s.right[k] > s.right[ranked_by] else ranked_by
    for level in range(len(table)):
        table[level, _RANK] = table[level, ranked_by] / table[level, _WEIGHT]
        s.trial[level] = RIGHT if table[level, _ROWS] else NEITHER
        present += table[level, _ROWS] > 0
    return present


def _lowest_on_right(table: Array, trial: Array) -> int:
    found = -1
    for level in range(len(table)):
        if trial[level] == RIGHT and (found < 0 or table[level, _RANK] < table[found, _RANK]):
            found = level
    return found


def _gray_level(trial: Array, step: int) -> int:
    """The level that this step moves: among those that occur, the one at its lowest set bit."""
    level = 0
    while trial[level] == NEITHER or step % 2 == 0:
        step >>= trial[level] != NEITHER
        level += 1
    return level


def side_of(value: float, cut: float, below: int, sides: Array, levels: int) -> int:
    """Where a split sends one value."""
    if math.isnan(value):
        return NEITHER
    return int(sides[int(value) - 1]) if levels else below if value < cut else -below


def keep_rows(order: Array, weight: Array, kept: Array) -> int:
    """Copy the rows that have weight from `order` to `kept`, and count them."""
    count = 0
    for j in range(len(order)):
        count = 0
        for row in order[j]:
            kept[j, count] = row
            count += weight[row] > 0
    return count


def partition(order: Array, start: int, stop: int, s: Scratch) -> tuple[int, int]:
    """Put the rows sent left before those sent right, and return where each group ends."""
    middle = end = np.int64(start)
    for j in range(len(order)):
        rows = order[j, start:stop]
        lefts = rights = np.uint64(0)
        for row in rows:  # writing to both places spares a branch that cannot be predicted
            side = s.side[row]
            rows[lefts] = s.spare[rights] = row
            lefts += np.uint64(side == LEFT)
            rights += np.uint64(side == RIGHT)
        for i in range(rights):
            rows[lefts + i] = s.spare[i]
        middle, end = start + np.int64(lefts), start + np.int64(lefts + rights)
    return int(middle), int(end)
