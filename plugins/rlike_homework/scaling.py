"""The way between a column's original units and those that a model was trained on."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Double,
    List,
    RError,
    Unsupported,
    Value,
    as_character,
    as_double,
    as_list,
    listed,
)

_CLEAR_EVIDENCE = 1.0


class Scale(NamedTuple):
    """scaled = (original - centre) / spread"""

    centre: float
    spread: float
    scaled_middle: float = 0.0
    scaled_width: float = 1.0
    """With `scaled_middle`, what a scaled column is like: its mean and standard deviation."""
    by_range: bool = False
    """They are its midpoint and range instead."""

    def apply(self, original: Array) -> Array:
        return (original - self.centre) / self.spread

    def undo(self, scaled: Array) -> Array:
        return scaled * self.spread + self.centre

    def recover(self, scaled: Array) -> Array:
        """As `undo`, without the rounding error that would make 2.9999999999999996 of 3."""
        size = max(abs(self.centre), abs(self.spread))
        return np.round(self.undo(scaled), 12 - math.ceil(math.log10(size))) + 0.0

    def evidence_unscaled(self, column: Array) -> float:
        """Positive if scaling this column would make it more like a scaled one than it is."""
        return self._misfit(column) - self._misfit(self.apply(column))

    def _misfit(self, column: Array) -> float:
        known, usual = column[np.isfinite(column)], self.scaled_width or 1.0
        middle = (known.min() + known.max()) / 2 if self.by_range else known.mean()
        width = np.ptp(known) if self.by_range else known.std()
        shift = abs(middle - self.scaled_middle) / usual if self.centre else 0.0
        return float(shift + abs(math.log(width / usual or 1.0)))


def read_scaling(scaling: Value | None) -> dict[str, Scale]:
    """Each column's scale, from the result of `scale` or of `preProcess`."""
    if scaling is None:
        return {}
    if isinstance(scaling, List) and scaling.inherits("preProcess"):
        return _from_pre_process(scaling)
    if isinstance(scaling, Double) and scaling.keeping("scaled:center", "scaled:scale"):
        return _from_scale(scaling)
    raise RError(
        "'scaling' must be the result of scale() or preProcess()",
        hint="as.data.frame() and [ ] forget the scaling. Keep s <- scale(d), train on"
        " as.data.frame(s), and give scaling = s.",
    )


def scales_in_use(scales: Mapping[str, Scale], columns: Mapping[str, Array]) -> dict[str, Scale]:
    """Those that these training columns went through.

    One scaling serves a network on scaled inputs and a logit on raw ones, side by side.
    """
    shared = [name for name in columns if name in scales]
    if unusable := [name for name in shared if not 0 < abs(scales[name].spread) < math.inf]:
        raise RError(f"the scaling of '{unusable[0]}' divides by {scales[unusable[0]].spread:g}")
    evidence = {name: scales[name].evidence_unscaled(columns[name]) for name in shared}
    # A column that looks much the same either way goes with the others.
    mostly_scaled = np.clip(list(evidence.values()), -_CLEAR_EVIDENCE, _CLEAR_EVIDENCE).sum() <= 0
    limit = _CLEAR_EVIDENCE if mostly_scaled else -_CLEAR_EVIDENCE
    return {name: scales[name] for name in shared if evidence[name] < limit}


def _from_scale(matrix: Double) -> dict[str, Scale]:
    names = matrix.axis_labels(1)
    if names is None:
        raise RError(
            "the scaled columns have no names",
            hint='Scale a data frame, as in scale(d[c("age", "income")]).',
        )
    centres = as_double(matrix.attr("scaled:center") or Double(np.zeros(len(names)))).data
    spreads = as_double(matrix.attr("scaled:scale") or Double(np.ones(len(names)))).data
    columns = np.ma.masked_invalid(matrix.array)
    figures = np.column_stack([centres, spreads, columns.mean(axis=0), columns.std(axis=0)])
    return {name: Scale(*row) for name, row in zip(names.tolist(), figures.tolist(), strict=True)}


def _from_pre_process(plan: List) -> dict[str, Scale]:
    steps = as_list(plan.get("method") or NULL).names or []
    if others := set(steps) - {"center", "scale", "range", "ignore", "remove", "medianImpute"}:
        raise Unsupported(
            f"a scaling cannot include {listed(sorted(others))}",
            hint='Use the methods "center" and "scale", or "range".',
        )
    if "range" in steps:
        ranges = plan.field("ranges", Double)
        names = as_character(ranges.axis_labels(1) or NULL).tolist()
        bottom, top = plan.field("rangeBounds", Double).tolist()
        spreads = np.ptp(ranges.array, axis=0) / (top - bottom)
        return {
            name: Scale(low - bottom * spread, spread, (bottom + top) / 2, top - bottom, True)
            for name, low, spread in zip(names, ranges.array[0], spreads, strict=True)
        }
    means, deviations = _by_name(plan, "mean"), _by_name(plan, "std")
    return {n: Scale(means.get(n, 0.0), deviations.get(n, 1.0)) for n in means | deviations}


def _by_name(plan: List, statistic: str) -> dict[str, float]:
    figures = as_double(plan.get(statistic) or NULL)
    return dict(zip(figures.names or [], figures.tolist(), strict=True))
