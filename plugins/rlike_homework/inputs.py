"""One predictor of a model, in its original units."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from rlike.plugin.api import (
    Array,
    Atomic,
    Character,
    Double,
    Logical,
    Mask,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    call,
    codes_of,
    drop_unused_levels,
    is_factor,
    is_text,
    levels_of,
    listed,
    number_text,
    row_count,
    unfactor,
    with_levels,
)
from rlike_homework.scaling import Scale

_FEW_VALUES = 8
_BANDS = 10


class Input:
    """Its values are floats, or for a factor or text, strings. TRUE and FALSE are 1 and 0."""

    def __init__(self, name: str, column: Value, scale: Scale | None, *, as_levels: bool) -> None:
        if not isinstance(column, Atomic) or len(column) != row_count(column):
            raise Unsupported(
                f"the predictor '{name}' is not a single column",
                hint="Fit the model to a data frame with a column for each predictor.",
            )
        self.name = name
        self.scale = scale
        self.is_text = is_text(column)
        self.is_logical = isinstance(column, Logical)
        self.is_time = column.inherits("Date") or column.inherits("POSIXct")
        self._column = column
        self._as_levels = as_levels
        self.values: Array = (unfactor(column) if self.is_text else as_double(column)).data
        if scale:
            self.values = scale.recover(self.values)

    @cached_property
    def distinct(self) -> Array:
        if self.is_text:
            return np.array(levels_of(drop_unused_levels(as_factor(self._column))), object)
        return np.unique(self.values[np.isfinite(self.values)])

    @property
    def has_levels(self) -> bool:
        """Whether only the training values will do, as for text and for `factor(pclass)`."""
        return self.is_text or self.is_logical or self._as_levels

    @property
    def is_discrete(self) -> bool:
        return self.has_levels or len(self.distinct) <= _FEW_VALUES

    @property
    def typical(self) -> Array:
        """The commonest level, or the median: one value, which occurs in the data."""
        if self.is_text:
            codes = codes_of(drop_unused_levels(as_factor(self._column)))
            return self.distinct[[np.bincount(codes[codes >= 0]).argmax()]]
        return np.atleast_1d(np.nanquantile(self.values, 0.5, method="lower"))

    def grid(self, count: int) -> Array:
        """About this many round values within the training range."""
        if self.is_discrete:
            return self.distinct
        low, high = self.distinct[[0, -1]]
        breaks = as_double(call("pretty", Double([low, high]), n=count)).data.round(12)
        inside = breaks[(breaks >= low) & (breaks <= high)]
        return inside if len(inside) > 1 else np.array([low, high])

    def near(self, value: float | str) -> Mask:
        """The training rows at this value or, on a continuous scale, within a band around it."""
        if self.is_discrete and (self.has_levels or value in self.distinct):
            return np.asarray(self.values == value)
        low, high = self.distinct[[0, -1]]
        gaps = np.abs(self.values - value)
        reach = (high - low) / _BANDS / 2
        reach = max(reach, np.nanmin(gaps)) if self.is_discrete else reach
        return np.asarray((gaps <= reach) & (low <= value <= high))

    def read(self, given: Value) -> Array:
        """The values that a user asked for."""
        if not isinstance(given, Atomic) or len(given) == 0 or given.has_na():
            raise RError(f"'at' must give {self.name} a value, and not NA")
        if self.is_text:
            return unfactor(with_levels(self.name, given, self.distinct.tolist())).data
        numbers = as_double(given).data if not isinstance(unfactor(given), Character) else None
        if numbers is None or not np.isfinite(numbers).all():
            example = self.labels(self.typical)[0]
            raise RError(
                f"{self.name} takes finite numbers",
                hint=f"Write it without quotes, as in at = list({self.name} = {example}).",
            )
        if self.has_levels and len(unseen := np.setdiff1d(numbers, self.distinct)):
            raise RError(
                f"{self.name} was never {number_text(unseen[0])} in training",
                hint=f"Its values were {listed(self.labels(self.distinct))}.",
            )
        return numbers

    def labels(self, values: Array) -> list[str]:
        return as_character(call("as.character", self._like_training(values))).tolist()

    def for_model(self, values: Array) -> Vector:
        """A column of new data, of the type and in the units that the model knows."""
        column = self._like_training(self.scale.apply(values) if self.scale else values)
        # After d$x <- scale(d$x), the column is a matrix.
        return column.from_array(column.data[:, None]) if self._column.dim else column

    def _like_training(self, values: Array) -> Vector:
        if is_factor(self._column):
            factor = with_levels(self.name, Character(values), levels_of(self._column))
            return factor.with_class(*self._column.classes)
        if self.is_text or self.is_logical:
            return self._column.like(values)
        return Double(values, self._column.keeping("class", "tzone", "units"))
