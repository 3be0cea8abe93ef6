"""A hierarchy of clusters, in the form that R's `hclust` gives it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    RError,
    Value,
    as_character,
    call,
)
from rlike_clusters.inputs import by_first_appearance, numbers


class Tree(NamedTuple):
    merge: Array
    """A row for each step: -3 means the third observation, and 3 the cluster made at step 3."""
    heights: Array
    order: Array
    """The observations from left to right, counted from 0."""
    labels: Character | None

    @classmethod
    def of(cls, x: Value) -> Tree:
        """From the result of `hclust`, or anything that `as.hclust` converts."""
        if x.inherits("twins") or x.inherits("dendrogram"):
            x = call("as.hclust", x)
        if not isinstance(x, List) or not _is_merge_matrix(x):
            hint = "This needs the result of hclust(), agnes() or diana()."
            if x.inherits("kmeans"):
                hint = "kmeans() makes no tree. Its clusters are in $cluster."
            raise RError("invalid 'tree' ('merge' component)", hint=hint)
        merge, labels = numbers(x, "merge").astype(int), x.get("labels") or NULL
        if len(numbers(x, "height")) != len(merge):
            raise RError("invalid 'tree' ('height' component)")
        order = leaf_order(merge)
        if x.get("order") and np.array_equal(np.sort(numbers(x, "order")) - 1, np.sort(order)):
            order = numbers(x, "order").astype(int) - 1
        names = as_character(labels).bare() if len(labels) == len(order) else None
        return cls(merge, numbers(x, "height"), order, names)

    @property
    def size(self) -> int:
        return len(self.order)

    @property
    def leaf_names(self) -> list[str]:
        return self.labels.tolist() if self.labels else [str(i + 1) for i in range(self.size)]

    def to_hclust(self, rest: dict[str, object]) -> List:
        fields = {
            "merge": Integer.from_array(self.merge),
            "height": Double(self.heights),
            "order": Integer(self.order + 1),
            "labels": self.labels,
        }
        return List.named(fields | rest).with_class("hclust")

    def seams(self) -> tuple[Array, Array]:
        """The leaves in the order of `merge`, and the step that joins each to the next."""
        order = leaf_order(self.merge)
        places = np.argsort(order).tolist()
        steps = np.empty(self.size - 1, np.int64)
        rightmost: list[int] = []
        for step, pair in enumerate(self.merge.tolist()):
            left, right = (places[-node - 1] if node < 0 else rightmost[node - 1] for node in pair)
            steps[left] = step
            rightmost.append(right)
        return order, steps

    def cut(self, counts: list[int]) -> Array:
        """Each observation's cluster, from 0, in a column for each number of clusters."""
        order, steps = self.seams()
        groups = np.zeros((self.size, len(counts)), np.int64)
        for column, k in enumerate(counts):
            groups[order[1:], column] = np.cumsum(steps >= self.size - k)
            groups[:, column] = by_first_appearance(groups[:, column])
        return groups

    def clusters_at(self, height: float) -> int:
        if (np.diff(self.heights) < 0).any():
            raise RError(
                "the 'height' component of 'tree' is not sorted (increasingly)",
                hint="Centroid and median linkage can join lower than before. Cut by k instead.",
            )
        return 1 + int((self.heights > height).sum())


def _is_merge_matrix(x: List) -> bool:
    merge = x.get("merge")
    if not isinstance(merge, Integer | Double) or merge.array.shape[1:] != (2,) or not len(merge):
        return False
    steps = len(merge.array)
    nodes = np.concatenate([np.arange(-steps - 1, 0), np.arange(1, steps)])
    in_time = (merge.array.max(axis=1) <= np.arange(steps)).all()
    return bool(in_time) and np.array_equal(np.sort(merge.data), nodes)


def leaf_order(merge: Array) -> Array:
    pairs, pending, leaves = merge.tolist(), [len(merge)], []
    while pending:
        node = pending.pop()
        if node < 0:
            leaves.append(-node - 1)
        else:
            pending += reversed(pairs[node - 1])
    return np.array(leaves)


def merge_matrix(kept: Array, absorbed: Array) -> Array:
    """R's matrix, from the row that stands for each of the two clusters at each step."""
    nodes = list(range(-1, -len(kept) - 2, -1))
    merge = []
    for step, (i, j) in enumerate(zip(kept.tolist(), absorbed.tolist(), strict=True), 1):
        merge.append((nodes[i], nodes[j]))
        nodes[i] = step
    return np.array(merge)


def singles_first(merge: Array) -> Array:
    """As `hclust` writes each pair: an observation before a cluster, or the older cluster first."""
    return np.where((merge > 0).any(axis=1, keepdims=True), np.sort(merge), merge)
