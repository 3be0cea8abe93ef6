"""Which rows each tree of a forest learns from."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, Double, RError, Vector, as_factor, codes_of, levels_of
from rlike_trees.forest.model import in_class_order


class Stratum(NamedTuple):
    rows: Array
    size: int
    chances: Array | None


class Sampler(NamedTuple):
    strata: list[Stratum]
    replace: bool
    row_count: int

    @classmethod
    def of(cls, sampsize: Double, strata: Vector, weights: Array | None, replace: bool) -> Sampler:
        """With several sizes, one is drawn from each level of `strata`."""
        groups, sizes = [np.arange(len(strata))], sampsize.data
        if len(sizes) > 1:
            factor = as_factor(strata)
            names = levels_of(factor)
            if len(sizes) != len(names):
                problem = "many" if len(sizes) > len(names) else "few"
                hint = f"Give one size for each of {', '.join(names)}."
                raise RError(f"sampsize has too {problem} elements.", hint=hint)
            sizes = in_class_order(sampsize, names, "sampsize")
            groups = [np.flatnonzero(codes_of(factor) == i) for i in range(len(names))]
        if len(sizes) == 0 or not (sizes >= 1).all():
            raise RError("Bad sampsize specification")
        drawn = [
            _stratum(*pair, weights, len(groups) > 1) for pair in zip(groups, sizes, strict=True)
        ]
        if not replace and any(
            s.chances is not None and s.size > (s.chances > 0).sum() for s in drawn
        ):
            raise RError("sampsize too large", hint="Too few rows have a weight above 0.")
        return cls(drawn, replace, len(strata))

    def draw(self, rng: np.random.Generator) -> Array:
        """How many times each row is drawn."""
        rows = [rng.choice(s.rows, s.size, self.replace, s.chances) for s in self.strata]
        return np.bincount(np.concatenate(rows), minlength=self.row_count).astype(float)


def _stratum(rows: Array, size: float, weights: Array | None, is_class: bool) -> Stratum:
    if size > len(rows):
        problem = "can not be larger than class frequency" if is_class else "too large"
        raise RError(f"sampsize {problem}", hint=f"There are {len(rows)} rows to draw from.")
    if weights is None:
        return Stratum(rows, int(size), None)
    if not (weights[rows] >= 0).all() or not 0 < weights[rows].sum() < np.inf:
        raise RError("weights must be non-negative, and not all zero")
    return Stratum(rows, int(size), weights[rows] / weights[rows].sum())
