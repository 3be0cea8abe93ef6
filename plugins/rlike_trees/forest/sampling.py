"""Which rows each tree of a forest learns from."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Double,
    RError,
    Vector,
    as_factor,
    codes_of,
    is_factor,
    levels_of,
    require_weights,
)
from rlike_trees.forest.model import in_class_order

_DISTINCT_SHARE = 0.632
"""Of the rows, those in a sample with replacement: 1 - 1/e."""


class Stratum(NamedTuple):
    rows: Array
    size: int
    chances: Array | None


class Sampler(NamedTuple):
    strata: list[Stratum]
    replace: bool
    row_count: int

    @classmethod
    def of(
        cls,
        y: Vector,
        sampsize: Double | None,
        strata: Vector | None,
        weights: Double | None,
        replace: bool,
    ) -> Sampler:
        """With several sizes, one is drawn from each level of `strata`, or else of `y`."""
        count, chances = len(y), None if weights is None else weights.data
        require_weights(chances, count, "weights must be non-negative, with one for each row")
        sampsize = sampsize or Double([count if replace else math.ceil(_DISTINCT_SHARE * count)])
        if len(sampsize) == 0 or not (sampsize.data >= 1).all():
            raise RError("Bad sampsize specification")
        groups = [(np.arange(count), sampsize.data[0])]
        if len(sampsize) > 1:
            groups = _groups(y, strata or y, sampsize)
        drawn = [_stratum(rows, size, chances, replace, len(groups) > 1) for rows, size in groups]
        return cls(drawn, replace, count)

    def draw(self, rng: np.random.Generator) -> Array:
        """How many times each row is drawn."""
        rows = [rng.choice(s.rows, s.size, self.replace, s.chances) for s in self.strata]
        return np.bincount(np.concatenate(rows), minlength=self.row_count).astype(float)


def _groups(y: Vector, strata: Vector, sampsize: Double) -> list[tuple[Array, float]]:
    """The rows of each stratum, and how many to draw from them."""
    if not is_factor(y):
        raise RError("sampsize should be of length one")
    if len(strata) != len(y):
        raise RError(f"strata must have one element for each of the {len(y)} rows")
    factor = as_factor(strata)
    names, codes = levels_of(factor), codes_of(factor)
    if len(sampsize) != len(names):
        problem = "many" if len(sampsize) > len(names) else "few"
        hint = f"Give one size for each of {', '.join(names)}."
        raise RError(f"sampsize has too {problem} elements.", hint=hint)
    sizes = in_class_order(sampsize, names, "sampsize")
    return [(np.flatnonzero(codes == code), size) for code, size in enumerate(sizes)]


def _stratum(
    rows: Array, size: float, weights: Array | None, replace: bool, is_class: bool
) -> Stratum:
    if size > len(rows):
        problem = "can not be larger than class frequency" if is_class else "too large"
        raise RError(f"sampsize {problem}", hint=f"There are {len(rows)} rows to draw from.")
    if weights is None:
        return Stratum(rows, int(size), None)
    if np.count_nonzero(weights[rows]) < (1 if replace else int(size)):
        raise RError("sampsize too large", hint="Too few rows have a weight above 0.")
    return Stratum(rows, int(size), weights[rows] / weights[rows].sum())
