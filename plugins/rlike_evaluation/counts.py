"""The four cells of a two-class confusion matrix, at many cutoffs at once, and their ratios."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, Mask, RError, listed


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """Division as in R, where 0/0 is NaN without complaint."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.divide(top, bottom))


class Counts(NamedTuple):
    tp: Array
    fp: Array
    tn: Array
    fn: Array

    @classmethod
    def at(cls, cutoffs: Array, scores: Array, is_case: Mask, *, inclusive: bool) -> Counts:
        """Scores above each cutoff are called positive; if `inclusive`, so are those equal."""
        fn, tn = (
            np.searchsorted(np.sort(group), cutoffs, "left" if inclusive else "right") * 1.0
            for group in (scores[is_case], scores[~is_case])
        )
        return cls(is_case.sum() - fn, (~is_case).sum() - tn, tn, fn)

    @classmethod
    def of_each_class(cls, table: Array) -> Counts:
        """Each class against the rest, from a table with the predictions in its rows."""
        tp = table.diagonal() * 1.0
        fp, fn = table.sum(axis=1) - tp, table.sum(axis=0) - tp
        return cls(tp, fp, table.sum() - tp - fp - fn, fn)

    @property
    def total(self) -> Array:
        return np.asarray(self.tp + self.fp + self.tn + self.fn)

    @property
    def sensitivity(self) -> Array:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Array:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def fallout(self) -> Array:
        return ratio(self.fp, self.tn + self.fp)

    @property
    def miss_rate(self) -> Array:
        return ratio(self.fn, self.tp + self.fn)

    @property
    def precision(self) -> Array:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Array:
        return ratio(self.tn, self.tn + self.fn)

    @property
    def accuracy(self) -> Array:
        return ratio(self.tp + self.tn, self.total)

    @property
    def positive_rate(self) -> Array:
        return ratio(self.tp + self.fp, self.total)

    def f_measure(self, alpha: float = 0.5) -> Array:
        return ratio(1, ratio(alpha, self.precision) + ratio(1 - alpha, self.sensitivity))


def placements(scores: Array, is_case: Mask) -> tuple[Array, Array]:
    """The share of controls below each case, and of cases above each control. A tie is half."""
    _, rank = np.unique(scores, return_inverse=True)
    cases, controls = (np.bincount(rank, group) for group in (is_case, ~is_case))
    below, above = controls.cumsum() - controls / 2, cases.sum() - (cases.cumsum() - cases / 2)
    return ratio(below, controls.sum())[rank[is_case]], ratio(above, cases.sum())[rank[~is_case]]


def area_under_curve(scores: Array, is_case: Mask) -> float:
    """The chance that a case outscores a control."""
    cases, controls = np.sort(scores[is_case]), np.sort(scores[~is_case])
    wins = np.searchsorted(controls, cases, "left") + np.searchsorted(controls, cases, "right")
    return float(ratio(wins.sum() / 2, len(cases) * len(controls)))


def agreement(table: Array) -> dict[str, float]:
    """Accuracy, and Cohen's kappa: how much of the way from chance to perfection it goes."""
    accuracy = float(ratio(table.trace(), table.sum()))
    chance = float(ratio(table.sum(axis=0) @ table.sum(axis=1), table.sum() ** 2))
    return {"Accuracy": accuracy, "Kappa": float(ratio(accuracy - chance, 1 - chance))}


def class_position(name: str, levels: list[str]) -> int:
    if name not in levels:
        raise RError(f"'{name}' is not one of the classes", hint=f"They are {listed(levels)}.")
    return levels.index(name)
