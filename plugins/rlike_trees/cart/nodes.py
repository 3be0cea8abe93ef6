"""A tree as linked nodes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array

_NO_CLASSES = np.empty(0)


class Split(NamedTuple):
    variable: int
    cut: float
    below: int
    """The side for values under the cut."""
    levels: Array | None
    """For a factor, in place of a cut: the side of each level."""
    merit: float
    """A primary split's improvement, or a surrogate's agreement."""
    rows: int
    """The rows that a primary split could judge, or that a surrogate had to place."""
    adjusted: float = 0.0
    """How far a surrogate gets from going with the majority to perfect agreement."""


class Node:
    """Node k has the children 2k and 2k + 1."""

    def __init__(self, number: int, count: int, weight: float, risk: float, value: float) -> None:
        self.number = number
        self.count = count
        self.weight = weight
        self.risk = risk
        """The loss from misclassifying its rows, or their sum of squares."""
        self.value = value
        """The mean, or the class counted from 0."""
        self.tallies: Array = _NO_CLASSES
        self.complexity = 0.0
        """The cost of a split at which this node becomes a leaf."""
        self.splits: list[Split] = []
        """The split that is used, then its competitors."""
        self.surrogates: list[Split] = []
        self.children: list[Node] = []

    @property
    def depth(self) -> int:
        return self.number.bit_length() - 1

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in the order that they are printed."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if not node.children]

    def snip(self) -> None:
        self.children, self.splits, self.surrogates = [], [], []


def positions_of(numbers: Array, nodes: list[Node]) -> Array:
    """Where each numbered node is in the list; for one that was cut off, its nearest ancestor."""
    position = {node.number: i for i, node in enumerate(nodes)}

    def find(number: int) -> int:
        return position[number] if number in position else find(number // 2)

    distinct, inverse = np.unique(numbers, return_inverse=True)
    return np.array([find(number) for number in distinct.tolist()], np.int64)[inverse]
