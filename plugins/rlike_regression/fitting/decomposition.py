"""The `qr` and `effects` components of a fit.

R keeps the whole Householder decomposition, which is as large as the data and slower to make than
the fit itself. Few scripts read it, so it is worked out only if one does.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Attributes,
    Character,
    CompactQR,
    Design,
    Double,
    Integer,
    List,
    Solution,
    number,
)


class _Deferred(Double):
    """Numbers that are computed when first read, with the solution that spares us reading them."""

    def __init__(self, solution: Solution, compute: Callable[[], Array], attrs: Attributes) -> None:
        self.solution, self._compute, self.attrs = solution, compute, attrs

    @cached_property
    def data(self) -> Array:  # type: ignore[override]
        return self._compute().ravel(order="F")


class _EffectNames(Character):
    """The kept columns' names, and then "" for each residual degree of freedom."""

    def __init__(self, names: list[str], length: int) -> None:
        self._names, self._length, self.attrs = names, length, {}

    @cached_property
    def data(self) -> Array:  # type: ignore[override]
        return np.array(self._names + [""] * (self._length - len(self._names)), object)


class Decomposition:
    def __init__(
        self, design: Design, y: Array, weights: Array | None, solution: Solution, tolerance: float
    ) -> None:
        self.design, self.y, self.weights = design, y, weights
        self.solution, self.tolerance = solution, tolerance
        kept = solution.kept.tolist()
        self.pivot = kept + sorted(set(range(len(design.columns))).difference(kept))
        self.names = [design.columns[j] for j in self.pivot]
        self.row_count = len(y) if weights is None else int(np.count_nonzero(weights))

    def qr(self) -> List:
        rows = self.design.rows if self.row_count == len(self.y) else NULL
        shape = {
            "dim": Integer([self.row_count, len(self.pivot)]),
            "dimnames": List([rows, Character(self.names)]),
        }
        parts = {
            "qr": _Deferred(self.solution, lambda: self._compact.packed, shape),
            "qraux": _Deferred(self.solution, lambda: self._compact.heads, {}),
            "pivot": Integer(np.add(self.pivot, 1)),
            "tol": self.tolerance,
            "rank": self.solution.rank,
        }
        return List.named(parts).with_class("qr")

    def effects(self) -> Double:
        names = _EffectNames(self.names[: self.solution.rank], self.row_count)
        return _Deferred(self.solution, self._rotated_response, {"names": names})

    def upper_triangle(self) -> Double:
        """A glm's `R`."""
        size, names = len(self.pivot), Character(self.names)

        def compute() -> Array:
            triangle = np.eye(size)
            triangle[: self.row_count] = np.triu(self._compact.packed[:size])
            return triangle

        shape = {"dim": Integer([size, size]), "dimnames": List([names, names])}
        return _Deferred(self.solution, compute, shape)

    def _weighted(self, columns: Array) -> Array:
        if self.weights is None:
            return columns
        return np.asarray((columns * np.sqrt(self.weights)[:, None])[self.weights > 0])

    @cached_property
    def _compact(self) -> CompactQR:
        return CompactQR.of(self._weighted(self.design.x), self.tolerance)

    def _rotated_response(self) -> Array:
        return self._compact.rotate(self._weighted(self.y[:, None]), back=False)


def solution_of(model: List) -> Solution:
    """The solution behind a fit, even one that has been saved and read back."""
    qr = model.field("qr", List)
    compact, coefficients = qr.field("qr", Double), model.field("coefficients", Double).data
    if isinstance(compact, _Deferred):
        return compact.solution._replace(coefficients=coefficients)
    rank = int(number(qr.get("rank")))
    kept = qr.field("pivot", Integer).data[:rank] - 1
    effects = model.field("effects", Double).data[:rank]
    return Solution(coefficients, kept, np.triu(compact.array[:rank, :rank]), effects)
