"""An `rpart` object, which is an ordinary R list, read into nodes and written back."""

from __future__ import annotations

from collections import defaultdict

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
    Vector,
    as_character,
    as_double,
    as_integer,
    as_list,
    make_frame,
    row_count,
    row_names,
    warn,
)
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.cart.routing import NODE, SPLIT, Routes
from rlike_trees.problem import LEFT, RIGHT, Predictors

LEAF = "<leaf>"
_SPLIT_COLUMNS = ["count", "ncat", "improve", "index", "adj"]


class Tree:
    """A fitted tree. Complexities are shares of the root's risk, as `cp` is."""

    def __init__(
        self,
        root: Node,
        names: list[str],
        labels: dict[str, list[str]],
        classes: list[str],
        prior: Array,
    ) -> None:
        self.root = root
        self.names = names
        """The predictors, as splits number them."""
        self.labels = labels
        self.classes = classes
        """Empty for a regression tree."""
        self.prior = prior

    @property
    def nodes(self) -> list[Node]:
        return list(self.root.walk())

    @property
    def splits(self) -> list[Split]:
        """Those that are used, their competitors and their surrogates."""
        return [split for node in self.nodes for split in node.splits + node.surrogates]

    def name_of(self, split: Split) -> str:
        return self.names[split.variable]

    def numbered(self, numbers: list[int]) -> list[Node]:
        nodes = {node.number: node for node in self.nodes}
        if absent := [str(number) for number in numbers if number not in nodes]:
            warn(f"supplied nodes {','.join(absent)} are not in this tree")
        return [nodes[number] for number in numbers if number in nodes]

    def _mass(self, tallies: Array) -> Array:
        totals = self.root.tallies
        return np.asarray(tallies * (self.prior / np.where(totals > 0, totals, 1)))

    def probabilities(self, node: Node) -> Array:
        mass = self._mass(node.tallies)
        return np.asarray(mass / mass.sum())

    def chance_of_reaching(self, node: Node) -> float:
        return float(self._mass(node.tallies).sum())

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
            tallies, predicted = np.array([n.tallies for n in nodes]), [n.value + 1 for n in nodes]
            mass = self._mass(tallies)
            chances = mass.sum(axis=1, keepdims=True)
            details = np.column_stack([predicted, tallies, mass / chances, chances])
            headings = [""] * (details.shape[1] - 1) + ["nodeprob"]
            columns["yval2"] = Double.from_array(details, None, headings)
        return make_frame(columns, Integer([node.number for node in nodes]))

    def split_tables(self) -> dict[str, Value]:
        """`splits`, and if there are factors `csplit`, in which 1 is left and 3 is right."""
        splits = self.splits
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


def require_tree(model: Value) -> List:
    if not isinstance(model, List) or not model.inherits("rpart"):
        raise RError('Not a legitimate "rpart" object', hint="Give a tree made by rpart().")
    return model


def classes_of(model: List) -> list[str]:
    """Empty for a regression tree."""
    return as_character(model.attr("ylevels") or NULL).tolist()


def tree_of(given: Value) -> Tree:
    model = require_tree(given)
    frame, classes, routes = model.field("frame", List), classes_of(model), routes_of(model)
    tallies = _column(frame, "yval2").reshape(row_count(frame), -1, order="F")[:, 1:]
    columns = ("n", "wt", "dev", "yval", "complexity")
    rows = zip(*(_column(frame, name).tolist() for name in columns), strict=True)
    places = routes.nodes[["number", "first", "primaries", "surrogates"]].tolist()
    splits, nodes = routes.listed_splits(), {}
    for i, (count, weight, risk, value, complexity) in enumerate(rows):
        number, first, primaries, surrogates = places[i]
        node = nodes[number] = Node(number, int(count), weight, risk, value - bool(classes))
        node.tallies, node.complexity = tallies[i, : len(classes)], complexity
        node.splits = splits[first : first + primaries]
        node.surrogates = splits[first + primaries : first + primaries + surrogates]
        if number > 1:
            nodes[number // 2].children.append(node)
    prior = model.field("parms", List).get("prior") if classes else None
    return Tree(
        nodes[1], predictor_names(model), _labels(model), classes, as_double(prior or NULL).data
    )


def routes_of(model: List) -> Routes:
    """Only what is needed to send rows down the tree."""
    frame = model.field("frame", List)
    numbers, counts = as_integer(row_names(frame)).data, _column(frame, "n")
    inner = np.flatnonzero(as_character(frame.field("var", Vector)).data != LEAF)
    nodes, by_number = np.zeros(len(numbers), NODE), np.argsort(numbers)
    right = by_number[np.searchsorted(numbers, 2 * numbers[inner] + 1, sorter=by_number)]
    nodes["number"], nodes["left"][inner], nodes["right"][inner] = numbers, inner + 1, right
    nodes["majority"][inner] = RIGHT * np.sign(counts[right] - counts[inner + 1])
    nodes["primaries"][inner] = 1 + _column(frame, "ncompete")[inner]
    nodes["surrogates"][inner] = _column(frame, "nsurrogate")[inner]
    sizes = nodes["primaries"] + nodes["surrogates"]
    nodes["first"] = sizes.cumsum() - sizes
    splits, sides = _read_splits(model)
    if len(splits) != sizes.sum():
        raise RError('Not a legitimate "rpart" object', hint="Its $splits do not fit its $frame.")
    return Routes(nodes, splits, sides)


def _column(frame: List, name: str) -> Array:
    return as_double(frame.get(name) or NULL).data


def predictor_names(model: List) -> list[str]:
    return model.field("ordered", Logical).names or []


def _labels(model: List) -> dict[str, list[str]]:
    levels = as_list(model.attr("xlevels") or NULL)
    return {name: as_character(labels).tolist() for name, labels in levels.items()}


def _read_splits(model: List) -> tuple[Array, Array]:
    table, names, labels = (
        as_double(model.get("splits") or NULL),
        predictor_names(model),
        _labels(model),
    )
    count, kind, merit, index, adjusted = table.data.reshape(len(_SPLIT_COLUMNS), -1)
    position = {name: j for j, name in enumerate(names)}
    splits = np.zeros(len(count), SPLIT)
    splits["variable"] = [position[name] for name in (table.axis_labels(0) or NULL).tolist()]
    splits["levels"] = np.array([len(labels.get(name, ())) for name in names])[splits["variable"]]
    grouped = splits["levels"] > 0
    splits["below"], splits["cut"] = np.where(grouped, LEFT, kind), index
    splits["rows"], splits["merit"], splits["adjusted"] = count, merit, adjusted
    sides = np.zeros((len(splits), max(map(len, labels.values()), default=1)), np.int8)
    if grouped.any():
        sides[grouped] = model.field("csplit", Integer).array[index[grouped].astype(int) - 1] - 2
    return splits, sides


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
