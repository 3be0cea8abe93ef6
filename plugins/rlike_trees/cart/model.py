"""An `rpart` object, which is an ordinary R list, read into nodes and written back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Encoding,
    Integer,
    List,
    Logical,
    RError,
    Terms,
    Value,
    as_character,
    as_double,
    as_integer,
    as_list,
    make_frame,
    number,
)
from rlike_trees.cart.nodes import Node, Split, heavier_side
from rlike_trees.problem import LEFT, Predictors

LEAF = "<leaf>"
_SPLIT_COLUMNS = ["count", "ncat", "improve", "index", "adj"]


class Tree:
    """A fitted tree. Complexities are shares of the root's risk, as `cp` is."""

    def __init__(
        self, root: Node, names: list[str], labels: dict[str, list[str]], classes: list[str]
    ) -> None:
        self.root = root
        self.names = names
        """The predictors, as splits number them."""
        self.labels = labels
        self.classes = classes
        """Empty for a regression tree."""
        self.prior = np.empty(0)

    @property
    def nodes(self) -> list[Node]:
        return list(self.root.walk())

    def name_of(self, split: Split) -> str:
        return self.names[split.variable]

    def _mass(self, node: Node) -> Array:
        totals = self.root.tallies
        return np.asarray(node.tallies * (self.prior / np.where(totals > 0, totals, 1)))

    def probabilities(self, node: Node) -> Array:
        mass = self._mass(node)
        return np.asarray(mass / mass.sum())

    def chance_of_reaching(self, node: Node) -> float:
        return float(self._mass(node).sum())

    def importance(self) -> dict[str, float]:
        """What each predictor gained as a split, with a share of each split that it mimics."""
        totals: dict[str, float] = defaultdict(float)
        inner = [node for node in self.nodes if node.children]
        gains = [node.splits[0].merit * (1 if self.classes else node.risk) for node in inner]
        for node, gain in zip(inner, gains, strict=True):
            totals[self.name_of(node.splits[0])] += gain
        for node, gain in zip(inner, gains, strict=True):
            for surrogate in node.surrogates:
                totals[self.name_of(surrogate)] += gain * surrogate.adjusted
        return dict(sorted(totals.items(), key=lambda item: (-item[1], item[0].casefold())))

    def frame(self) -> List:
        nodes = self.nodes
        columns: dict[str, Value] = {
            "var": Character([self.name_of(n.splits[0]) if n.children else LEAF for n in nodes]),
            "n": Integer([node.count for node in nodes]),
            "wt": Double([node.weight for node in nodes]),
            "dev": Double([node.risk for node in nodes]),
            "yval": Double([node.value + bool(self.classes) for node in nodes]),
            "complexity": Double([node.complexity for node in nodes]),
            "ncompete": Integer([len(node.splits[1:]) for node in nodes]),
            "nsurrogate": Integer([len(node.surrogates) for node in nodes]),
        }
        if self.classes:
            rows = [
                [n.value + 1, *n.tallies, *self.probabilities(n), self.chance_of_reaching(n)]
                for n in nodes
            ]
            headings = [""] * (len(rows[0]) - 1) + ["nodeprob"]
            columns["yval2"] = Double.from_array(np.array(rows), None, headings)
        return make_frame(columns, Integer([node.number for node in nodes]))

    def split_tables(self) -> dict[str, Value]:
        """`splits`, and if there are factors `csplit`, in which 1 is left and 3 is right."""
        splits = [split for node in self.nodes for split in node.splits + node.surrogates]
        groupings: list[Array] = []
        rows = []
        for split in splits:
            kind, index = split.below, split.cut
            if split.levels is not None:
                groupings.append(split.levels)
                kind, index = len(split.levels), len(groupings)
            rows.append([split.rows, kind, split.merit, index, split.adjusted])
        names = [self.name_of(split) for split in splits]
        table = np.array(rows, float).reshape(-1, len(_SPLIT_COLUMNS))
        tables: dict[str, Value] = {"splits": Double.from_array(table, names, _SPLIT_COLUMNS)}
        if groupings:
            width = max(map(len, self.labels.values()))
            padded = [np.pad(sides, (0, width - len(sides))) for sides in groupings]
            tables["csplit"] = Integer.from_array(np.array(padded) + 2)
        return tables


def tree_of(model: Value) -> Tree:
    if not isinstance(model, List) or not model.inherits("rpart"):
        raise RError('Not a legitimate "rpart" object', hint="Give a tree made by rpart().")
    frame, names = model.field("frame", List), model.field("ordered", Logical).names or []
    numbers = as_integer(frame.attr("row.names") or NULL).tolist()
    columns = ("n", "wt", "dev", "yval", "complexity", "ncompete", "nsurrogate")
    rows = zip(*(as_double(frame.get(name) or NULL).tolist() for name in columns), strict=True)
    variables = as_character(frame.get("var") or NULL).tolist()
    details = as_double(frame.get("yval2") or NULL).array
    classes = details.shape[1] // 2 - 1 if details.ndim == 2 else 0
    splits, nodes = _read_splits(model, names), {}
    for i, (count, weight, risk, value, complexity, competitors, surrogates) in enumerate(rows):
        node = nodes[numbers[i]] = Node(numbers[i], int(count), weight, risk, value - bool(classes))
        node.complexity = complexity
        if classes:
            node.tallies = details[i, 1 : classes + 1]
        if variables[i] != LEAF:
            node.splits = list(islice(splits, 1 + int(competitors)))
            node.surrogates = list(islice(splits, int(surrogates)))
        if node.number > 1:
            nodes[node.number // 2].children.append(node)
    for node in nodes.values():
        if node.children:
            node.majority = heavier_side(*(child.count for child in node.children))
    tree = Tree(
        nodes[1], names, _labels(model), as_character(model.attr("ylevels") or NULL).tolist()
    )
    if classes:
        tree.prior = as_double(model.field("parms", List).get("prior") or NULL).data
    return tree


def _labels(model: List) -> dict[str, list[str]]:
    levels = as_list(model.attr("xlevels") or NULL)
    return {name: as_character(labels).tolist() for name, labels in levels.items()}


def _read_splits(model: List, names: list[str]) -> Iterator[Split]:
    table, groupings = model.field("splits", Double), as_integer(model.get("csplit") or NULL).array
    variables, position = table.axis_labels(0) or NULL, {name: j for j, name in enumerate(names)}
    factors = _labels(model)
    for name, row in zip(variables.tolist(), table.array.tolist(), strict=True):
        count, kind, merit, index, adjusted = row
        levels = groupings[int(index) - 1, : int(kind)] - 2 if name in factors else None
        below = LEFT if name in factors else int(kind)
        yield Split(position[name], index, below, levels, merit, int(count), adjusted)


def scales_of(predictors: Predictors) -> Character:
    """Which predictors hold only whole numbers, or 0 and 1, so that rules can be worded simply."""

    def scale(column: Array) -> str:
        values = column[~np.isnan(column)]
        if (values != np.floor(values)).any():
            return "real"
        return "binary" if ((values == 0) | (values == 1)).all() else "whole"

    return Character(list(map(scale, predictors.x))).with_names(predictors.names)


def encoding_of(model: List) -> Encoding:
    return Encoding(Terms.from_r(model.get("terms") or NULL), _labels(model), {})


def reached_by(model: List, tree: Tree, predictors: Predictors) -> Array:
    """The number of the node at which each new row comes to rest."""
    use_surrogate = int(number(model.field("control", List).get("usesurrogate")))
    return tree.root.descend(predictors.x, np.arange(predictors.x.shape[1]), use_surrogate)
