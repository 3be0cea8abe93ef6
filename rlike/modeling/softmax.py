"""From scores on a log scale to probabilities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.values import Array


class Softmax(NamedTuple):
    shares: Array
    highest: Array
    """Each case's top score, which was taken off first so that exp() cannot overflow."""
    totals: Array

    @property
    def log_totals(self) -> Array:
        """The log of the sum of exp(score), for each case."""
        return np.asarray(self.highest + np.log(self.totals))


def softmax(scores: Array) -> Softmax:
    """The scores have a row for each class and a column for each case."""
    highest = scores.max(axis=0)
    shares = np.exp(scores - highest)
    totals = shares.sum(axis=0)
    shares /= totals
    return Softmax(shares, highest, totals)
