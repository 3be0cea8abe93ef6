"""How well any model fits its training rows, and which predictors it leans on."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.fitted import FittedModel
from rlike.values import Array, Value, as_double, codes_of, row_count
from rlike.values.frames import take_rows

_MOST_ROWS_SHUFFLED = 1000


class Errors(NamedTuple):
    """A regression's, on the rows that it predicts."""

    rmse: float
    mae: float
    baseline_rmse: float
    """From predicting the mean for every row."""

    @property
    def r_squared(self) -> float:
        return 1 - (self.rmse / self.baseline_rmse) ** 2 if self.baseline_rmse else math.nan


class Confusion(NamedTuple):
    counts: Array
    """A row for each true class, and a column for each predicted one."""

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def correct(self) -> int:
        return int(self.counts.trace())

    @property
    def accuracy(self) -> float:
        return self._share(self.correct)

    @property
    def majority(self) -> int:
        return int(self.counts.sum(axis=1).argmax())

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the commonest class."""
        return self._share(int(self.counts[self.majority].sum()))

    def recall(self, level: int) -> float:
        return float(self.counts[level, level] / self.counts[level].sum())

    def _share(self, count: int) -> float:
        return count / self.total if self.total else math.nan


def errors_of(model: FittedModel) -> Errors:
    y = as_double(model.observed()).data
    misses = y - model.numbers()
    y, misses = y[~np.isnan(misses)], misses[~np.isnan(misses)]
    return Errors(float(np.sqrt(np.mean(misses**2))), float(np.abs(misses).mean()), float(y.std()))


def confusion_of(model: FittedModel) -> Confusion:
    truth, guess, size = codes_of(model.observed()), codes_of(model.classes()), len(model.levels)
    cells = (truth * size + guess)[(truth >= 0) & (guess >= 0)]
    return Confusion(np.bincount(cells, minlength=size * size).reshape(size, size))


def reliance(model: FittedModel) -> dict[str, float]:
    """How far the predictions move when each predictor is shuffled, largest first.

    The shuffle has its own seed, so that explaining a model changes none of R's later draws.
    """
    rng = np.random.default_rng(0)
    rows = take_rows(model.data, rng.permutation(row_count(model.data))[:_MOST_ROWS_SHUFFLED])
    usual, order = _outputs(model, rows), rng.permutation(row_count(rows))
    shifts = {}
    for name in model.predictors:
        shuffled = rows.updated({name: take_rows(rows.field(name, Value), order)})
        shifts[name] = float(np.nanmean(np.abs(_outputs(model, shuffled) - usual)))
    return dict(sorted(shifts.items(), key=lambda item: -item[1]))


def _outputs(model: FittedModel, rows: Value) -> Array:
    if model.task == "regression":
        return model.numbers(rows)
    if model.has_probabilities:
        return model.probabilities(rows)
    return np.eye(len(model.levels))[codes_of(model.classes(rows))]
