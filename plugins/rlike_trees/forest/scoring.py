"""A forest's errors as it gains trees, and the importance of its predictors."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import Array, Character, Double, Value
from rlike_trees.forest.model import Ballot
from rlike_trees.forest.training import Grown


class Score:
    """Follows the errors on one set of rows. `y` holds numbers, or classes counted from 0."""

    def __init__(self, ballot: Ballot, y: Array | None, rows: Character | None, title: str) -> None:
        self.ballot, self.y, self.rows, self.title = ballot, y, rows, title
        self.errors: list[Array] = []
        """After each tree: overall, then within each class."""

    def add(self, rows: Array, predictions: Array) -> None:
        self.ballot.add(rows, predictions)
        if self.y is None:
            return
        with np.errstate(invalid="ignore"):
            if self.ballot.classes:
                table = self._confusion(self.y)
                seen = np.append(table.sum(), table.sum(axis=1))
                self.errors.append((seen - np.append(table.trace(), table.diagonal())) / seen)
            else:
                misses = (self.ballot.verdicts() - self.y)[self.ballot.times > 0]
                self.errors.append((misses**2).sum(keepdims=True) / len(misses))

    def _confusion(self, y: Array) -> Array:
        size = len(self.ballot.classes)
        cells = (y * size + self.ballot.verdicts())[self.ballot.times > 0].astype(np.intp)
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    def components(self, norm_votes: bool) -> dict[str, Value]:
        classes, errors = self.ballot.classes, np.array(self.errors)
        parts: dict[str, Value] = {"predicted": self.ballot.predicted(self.rows)}
        if self.y is not None and classes:
            parts["err.rate"] = Double.from_array(errors, None, [self.title, *classes])
            table = np.column_stack([self._confusion(self.y), errors[-1, 1:]])
            parts["confusion"] = Double.from_array(table, classes, [*classes, "class.error"])
        elif self.y is not None:
            with np.errstate(all="ignore"):
                parts |= {
                    "mse": Double(errors[:, 0]),
                    "rsq": Double(1 - errors[:, 0] / self.y.var()),
                }
        if classes:
            parts["votes"] = self.ballot.votes(self.rows, norm_votes)
        return parts

    def trace(self, is_first: bool) -> list[str]:
        """The lines of `do.trace`, after the latest tree."""
        count, errors, classes = len(self.errors), self.errors[-1], self.ballot.classes
        if classes:
            heading = ["ntree      OOB" + "".join(f"{k + 1:7}" for k in range(len(classes)))]
            line = f"{count:5}: " + "".join(f"{100 * error:6.2f}%" for error in errors)
        else:
            heading = ["     |      Out-of-bag   |", "Tree |      MSE  %Var(y) |"]
            spread = np.var(self.y) if self.y is not None else np.nan
            line = f"{count:4} | {errors[0]:8.4g} {100 * errors[0] / (spread or np.nan):8.2f} |"
        return [*heading, line] if is_first else [line]


def importance_tables(
    grown: list[Grown], names: list[str], classes: list[str]
) -> dict[str, Value | None]:
    """The means over the trees, and the standard errors of the damage from shuffling."""
    purity = np.mean([one.purity for one in grown], axis=0)
    damage = [one.damage for one in grown if one.damage is not None]
    by_purity = "MeanDecreaseGini" if classes else "IncNodePurity"
    if not damage:
        table = Double.from_array(purity[:, None], names, [by_purity])
        return {"importance": table, "importanceSD": None}
    headings = [*classes, "MeanDecreaseAccuracy"] if classes else ["%IncMSE"]
    means, errors = np.mean(damage, axis=0), np.std(damage, axis=0) / np.sqrt(len(damage))
    table = Double.from_array(np.column_stack([means, purity]), names, [*headings, by_purity])
    if not classes:
        return {"importance": table, "importanceSD": Double(errors[:, 0]).with_names(names)}
    return {"importance": table, "importanceSD": Double.from_array(errors, names, headings)}
