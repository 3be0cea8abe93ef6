"""A panel's rows, grouped by individual and by period, and the means that can be swept out."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import Array, Character, List, Vector, make_factor, require_memory

Dimension = Literal["individual", "time"]
Effect = Literal["individual", "time", "twoways"]


class Grouping(NamedTuple):
    codes: Array
    """Each row's group, from 0. Every group has a row."""
    sizes: Array
    labels: Character

    @classmethod
    def of(cls, factor: Vector) -> Grouping:
        levels = factor.attrs["levels"]
        assert isinstance(levels, Character)
        codes = factor.data - 1
        sizes = np.bincount(codes, minlength=len(levels))
        if sizes.all():
            return cls(codes, sizes, levels)
        used = sizes > 0
        return cls((np.cumsum(used) - 1)[codes], sizes[used], Character(levels.data[used]))

    @property
    def size(self) -> int:
        """The number of groups."""
        return len(self.sizes)

    def among(self, rows: Array) -> Grouping:
        """The groups of some of the rows."""
        return Grouping.of(make_factor(self.codes[rows], self.labels))

    def sums(self, table: Array) -> Array:
        """A row for each group, from a matrix with a row for each of the panel's."""
        sums = [np.bincount(self.codes, column, self.size) for column in table.T]
        return np.reshape(sums, (-1, self.size)).T

    def means(self, table: Array) -> Array:
        return np.asarray(self.sums(table) / self.sizes[:, None])

    def spread(self, by_group: Array) -> Array:
        """Each group's row, repeated for the rows of the panel."""
        return np.asarray(by_group.T.take(self.codes, axis=1).T)

    def averaged(self, table: Array) -> Array:
        return self.spread(self.means(table))

    def centred(self, table: Array) -> Array:
        return np.asarray(table - self.averaged(table))


class Panel(NamedTuple):
    individual: Grouping
    time: Grouping

    @classmethod
    def of(cls, index: List) -> Panel:
        """From a data frame of two factors."""
        individual, time = index.tolist()[:2]
        return cls(Grouping.of(individual), Grouping.of(time))

    @property
    def size(self) -> int:
        return len(self.time.codes)

    @property
    def is_balanced(self) -> bool:
        return bool(
            (self.individual.sizes == self.time.size).all()
            and (self.time.sizes == self.individual.size).all()
        )

    def along(self, dimension: Dimension) -> Grouping:
        return self.time if dimension == "time" else self.individual

    def groupings(self, effect: Effect) -> list[Grouping]:
        return list(self) if effect == "twoways" else [self.along(effect)]

    def effect_count(self, effect: Effect) -> int:
        """The degrees of freedom that fixed effects use."""
        return 1 + sum(grouping.size - 1 for grouping in self.groupings(effect))

    def within(self, table: Array, effect: Effect) -> Array:
        """What is left of each column after fixed effects."""
        if effect != "twoways":
            return self.along(effect).centred(table)
        individual, time = self.two_way_effects(table)
        return np.asarray(table - self.individual.spread(individual) - self.time.spread(time))

    def two_way_effects(self, table: Array) -> tuple[Array, Array]:
        """Least squares on both sets of dummies, solving equations for the smaller set alone."""
        is_long = self.time.size > self.individual.size
        many, few = (self.time, self.individual) if is_long else self
        require_memory(3 * many.size * few.size)
        cells = np.bincount(many.codes * few.size + few.codes, minlength=many.size * few.size)
        overlap = cells.reshape(many.size, few.size).astype(np.float64)
        normal = np.diag(few.sizes) - (overlap.T / many.sizes) @ overlap
        of_few = np.linalg.lstsq(normal, few.sums(many.centred(table)), rcond=1e-11)[0]
        of_many = many.means(table - few.spread(of_few))
        return (of_few, of_many) if is_long else (of_many, of_few)

    def followers(self) -> Array:
        """The rows that come after another of the same individual, once the rows are sorted."""
        return np.flatnonzero(np.diff(self.individual.codes) == 0) + 1
