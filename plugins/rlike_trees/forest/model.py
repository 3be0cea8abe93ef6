"""The trees of a `randomForest` object, and the tally of their votes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
    Vector,
    as_character,
    as_double,
    make_factor,
)

MOST_LEVELS = 53
"""The levels that go left are the bits of a double."""

_PARTS = ("leftDaughter", "bestvar", "xbestsplit", "nodepred")


class Sapling(NamedTuple):
    """One tree, as arrays over its nodes. Nodes, predictors and classes count from 1, as in R."""

    left: Array
    """The left child, which the right follows; 0 in a leaf."""
    variable: Array
    point: Array
    """The greatest value that goes left, or the levels that do, as bits."""
    prediction: Array


class Forest(NamedTuple):
    trees: Sequence[Sapling]
    names: list[str]
    levels: Array
    labels: Mapping[str, Sequence[str]]
    cutoff: Array

    def to_r(self) -> List:
        sizes = [len(tree.left) for tree in self.trees]
        tables: dict[str, Vector] = {}
        for name, columns in zip(_PARTS, zip(*self.trees, strict=True), strict=True):
            table = np.zeros((max(sizes), len(sizes)), columns[0].dtype, order="F")
            for k, column in enumerate(columns):
                table[: len(column), k] = column
            tables[name] = (Double if table.dtype == float else Integer).from_array(table)
        xlevels = [Character(self.labels[n]) if n in self.labels else 0.0 for n in self.names]
        return List.named(
            {
                "ndbigtree": Integer(sizes),
                **tables,
                "cutoff": Double(self.cutoff) if len(self.cutoff) else None,
                "ncat": Integer(np.maximum(self.levels, 1)).with_names(self.names),
                "nrnodes": max(sizes),
                "ntree": float(len(sizes)),
                "xlevels": List.of(xlevels, self.names),
            }
        )


def require_forest(model: Value) -> List:
    if not isinstance(model, List) or not model.inherits("randomForest"):
        raise RError("x is not of class randomForest", hint="Give a model made by randomForest().")
    return model


def forest_of(model: Value) -> Forest:
    kept = require_forest(model).get("forest")
    if not isinstance(kept, List):
        hint = "Fit it again with keep.forest = TRUE."
        raise RError("No forest component in the object", hint=hint)
    tables = [kept.field(name, Vector).array for name in _PARTS]
    sizes, counts = kept.field("ndbigtree", Integer).tolist(), kept.field("ncat", Integer)
    trees = [Sapling(*(table[:size, k] for table in tables)) for k, size in enumerate(sizes)]
    xlevels = kept.field("xlevels", List).items()
    labels = {name: levels.tolist() for name, levels in xlevels if isinstance(levels, Character)}
    levels, cutoff = counts.data * (counts.data > 1), as_double(kept.get("cutoff") or NULL).data
    return Forest(trees, counts.names or [], levels, labels, cutoff)


def classes_of(model: List) -> list[str]:
    """Empty for a regression."""
    return as_character(model.get("classes") or NULL).tolist()


def out_of_bag_error(model: List) -> float:
    """The share misclassified, or the mean squared error."""
    if classes_of(model):
        return float(model.field("err.rate", Double).array[-1, 0])
    return float(model.field("mse", Double).data[-1])


def checked_cutoff(cutoff: Double, classes: list[str]) -> Array:
    shares = cutoff.data
    if len(shares) != len(classes) or not (shares > 0).all() or shares.sum() > 1 + 1e-8:
        hint = f"Give a share above 0 for each of the {len(classes)} classes, adding up to 1."
        raise RError("Incorrect cutoff specified.", hint=hint)
    return in_class_order(cutoff, classes, "cutoff")


def in_class_order(values: Double, classes: list[str], argument: str) -> Array:
    names = values.names or classes
    if sorted(names) != sorted(classes):
        raise RError(f"Wrong name(s) for {argument}", hint=f"The classes are {', '.join(classes)}.")
    return values.data[[names.index(name) for name in classes]]


class Ballot:
    """What the trees so far say about each row: votes for classes, or else a sum of numbers."""

    def __init__(self, size: int, classes: list[str], cutoff: Array) -> None:
        self.classes, self.cutoff = classes, cutoff
        self.totals = np.zeros((size, max(len(classes), 1)))
        self.times = np.zeros(size, np.int64)

    def add(self, rows: Array, predictions: Array) -> None:
        self.times[rows] += 1
        if self.classes:
            self.totals.ravel()[rows * len(self.classes) + predictions.astype(np.intp) - 1] += 1
        else:
            self.totals.ravel()[rows] += predictions

    def verdicts(self) -> Array:
        """The mean, or the class, from 0, that most exceeds its cutoff. NaN where no tree spoke."""
        with np.errstate(invalid="ignore"):
            if not self.classes:
                return np.asarray(self.totals[:, 0] / self.times)
        return np.where(self.times, (self.totals / self.cutoff).argmax(axis=1), np.nan)

    def predicted(self, rows: Character | None) -> Vector:
        verdicts = self.verdicts()
        if not self.classes:
            return Double.masked(verdicts, self.times == 0).with_names(rows)
        factor = make_factor(np.nan_to_num(verdicts, nan=-1).astype(np.int64), self.classes)
        return factor.with_attrs({"names": rows, **factor.attrs}) if rows else factor

    def votes(self, rows: Character | None, as_shares: bool) -> Double:
        with np.errstate(invalid="ignore"):
            table = self.totals / self.times[:, None] if as_shares else self.totals
        return Double.from_array(table, rows, self.classes).with_class("matrix", "array", "votes")


def proximities(leaves: Array, rows: Character | None) -> Double:
    """How often two rows share a leaf. `leaves` has a row a tree, with -1 for a row left out."""
    size = leaves.shape[1]
    together = np.zeros((size, size))
    for reached in leaves:
        together += (reached[:, None] == reached) & (reached >= 0)
    judged = (leaves >= 0).astype(float)
    together /= np.maximum(judged.T @ judged, 1)
    np.fill_diagonal(together, 1)
    return Double.from_array(together, rows, rows)
