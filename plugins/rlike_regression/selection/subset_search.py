"""Finding the subsets of columns that leave the least residual sum of squares, on plain arrays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from rlike.plugin.api import Array

Subset = tuple[int, ...]

_RIDGE = 1e-10  # lets dependent columns be solved for, and changes no ranking that matters
_GAIN = 1e-12  # a replacement must gain this share of the total


class SubsetSearch:
    """Keeps the `count` best subsets of each size up to `largest`, among those that it meets.

    The columns of `x` are the free candidates, with whatever is in every model projected out.
    """

    def __init__(self, x: Array, y: Array, largest: int, count: int, dependent: bool) -> None:
        lengths = np.linalg.norm(x, axis=0)
        x, y = x / np.where(lengths > 0, lengths, 1), y / (np.linalg.norm(y) or 1)
        self.width, self.largest, self.count = x.shape[1], min(largest, x.shape[1]), count
        ridge = dependent * _RIDGE * np.linspace(1, 2, self.width)  # of two twins, the first wins
        self._gram = x.T @ x + np.diag(ridge)
        self._products = x.T @ y
        self._best: list[dict[Subset, float]] = [{} for _ in range(self.width + 1)]
        self._bounds = [math.inf if 0 < n <= largest else -math.inf for n in range(self.width + 1)]
        """What a subset of each size must beat to be kept."""

    def found(self) -> list[Subset]:
        """By size, and then best first."""
        return [subset for kept in self._best for subset in sorted(kept, key=kept.__getitem__)]

    def forward(self, nested: bool) -> None:
        chosen: list[int] = []
        self._offer_prefixes([] if nested else range(self.width))
        while len(chosen) < self.largest:
            chosen.append(self._best_addition(chosen)[1])

    def backward(self, nested: bool) -> None:
        chosen = list(range(self.width))
        while chosen:
            misfit, without = self._removals(chosen)
            self._offer(chosen, misfit)
            self._offer_prefixes([] if nested else chosen)
            del chosen[int(without.argmin())]

    def replace_sequentially(self) -> None:
        """After each addition, swap one column for another for as long as that helps."""
        chosen: list[int] = []
        while len(chosen) < self.largest:
            misfit, column = self._best_addition(chosen)
            chosen.append(column)
            unimproved = 0
            while unimproved < len(chosen):
                trial, column = self._best_addition(chosen[1:])
                improved = trial < misfit - _GAIN
                chosen = [*chosen[1:], column if improved else chosen[0]]
                misfit, unimproved = (trial, 0) if improved else (misfit, unimproved + 1)

    def exhaustive(self) -> None:
        """Branch and bound: no subset fits better than a set that contains it.

        Each branch drops one free column and fixes the more useful ones, so the largest branches
        lack the most useful columns, and are the likeliest to be cut.
        """
        self.replace_sequentially()
        pending: list[tuple[list[int], list[int], float]] = [([], list(range(self.width)), 0.0)]
        self._offer(range(self.width), self._misfit(range(self.width)))
        while pending:
            fixed, free, misfit = pending.pop()
            if misfit >= max(self._bounds[len(fixed) : len(fixed) + len(free)], default=-math.inf):
                continue
            without = self._removals(fixed + free)[1][len(fixed) :]
            order = np.argsort(-without, kind="stable")
            free = [free[i] for i in order.tolist()]
            bounds = self._bounds[len(fixed) : len(fixed) + len(free)]
            loosest = np.maximum.accumulate(bounds[::-1])[::-1]  # of the sizes in each branch
            for i in np.flatnonzero(without[order] < loosest).tolist():
                branch, misfit = (fixed + free[:i], free[i + 1 :]), float(without[order[i]])
                self._offer(branch[0] + branch[1], misfit)
                pending.append((*branch, misfit))

    def _offer(self, columns: Sequence[int], misfit: float) -> None:
        if misfit >= self._bounds[len(columns)]:
            return
        kept = self._best[len(columns)]
        kept.setdefault(tuple(sorted(columns)), misfit)
        if len(kept) > self.count:
            del kept[max(kept, key=kept.__getitem__)]
        if len(kept) == self.count:
            self._bounds[len(columns)] = max(kept.values())

    def _offer_prefixes(self, columns: Sequence[int]) -> None:
        for size in range(1, min(len(columns), self.largest) + 1):
            self._offer(columns[:size], self._misfit(columns[:size]))

    def _misfit(self, columns: Iterable[int]) -> float:
        return self._removals(list(columns))[0]

    def _removals(self, columns: list[int]) -> tuple[float, Array]:
        """The share of the total that these columns leave, and that without each of them."""
        places = np.array(columns, np.int64)
        products, gram = self._products[places], self._gram.take(places, 0).take(places, 1)
        sides = np.eye(len(places), len(places) + 1)
        sides[:, -1] = products
        solved = np.linalg.solve(gram, sides)  # the inverse, and then the slopes
        misfit = 1 - float(solved[:, -1] @ products)
        return misfit, misfit + solved[:, -1] ** 2 / solved.diagonal()

    def _best_addition(self, columns: list[int]) -> tuple[float, int]:
        others = [j for j in range(self.width) if j not in columns]
        across = self._gram[np.ix_(columns, others)]
        projections = np.linalg.solve(self._gram[np.ix_(columns, columns)], across)
        left = self._gram.diagonal()[others] - (across * projections).sum(axis=0)
        gains = (self._products[others] - self._products[columns] @ projections) ** 2 / left
        misfits = (self._misfit(columns) - gains).tolist()
        for column, misfit in zip(others, misfits, strict=True):
            self._offer([*columns, column], misfit)
        return min(zip(misfits, others, strict=True))
