"""Random effects: splitting the error's variance, and the partial demeaning that follows.

The estimators are those of Baltagi, Econometric Analysis of Panel Data, chapters 2, 3 and 9. Each
takes a table whose last column is the response.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    TOLERANCE,
    Array,
    RError,
    Solution,
    Unsupported,
    least_squares,
    linear_predictor,
    unscaled_covariance,
)
from rlike_panel.panels import Effect, Grouping, Panel

Method = Literal["swar", "walhus", "amemiya", "nerlove"]


class Components(NamedTuple):
    idiosyncratic: float
    effects: Sequence[float]
    """The variance of the effect, or of the individual's and then the period's."""

    def thetas(self, panel: Panel, effect: Effect) -> list[Array]:
        """The share of each group's mean to take away."""
        pairs = zip(panel.groupings(effect), self.effects, strict=True)
        return [self._theta(grouping.sizes * variance) for grouping, variance in pairs]

    def overall_theta(self, panel: Panel) -> float:
        """The share of the grand mean that two-way effects put back."""
        individual, time = (theta[0] for theta in self.thetas(panel, "twoways"))
        both = np.dot(self.effects, [panel.time.size, panel.individual.size])
        return float(individual + time - self._theta(both))

    def _theta(self, between: Array) -> Array:
        with np.errstate(invalid="ignore"):
            kept = np.sqrt(self.idiosyncratic / (self.idiosyncratic + between))
        return np.where(np.isnan(kept), 0, 1 - kept)

    def transform(self, table: Array, panel: Panel, effect: Effect) -> Array:
        result = table
        for grouping, theta in zip(
            panel.groupings(effect), self.thetas(panel, effect), strict=True
        ):
            result = result - grouping.spread(theta[:, None] * grouping.means(table))
        if effect == "twoways":
            result += self.overall_theta(panel) * table.mean(axis=0)
        return result


def varying_columns(table: Array, transformed: Array) -> Array:
    """The predictors that a transformation leaves with more than rounding error."""
    before, after = (np.einsum("ij,ij->j", t[:, :-1], t[:, :-1]) for t in (table, transformed))
    return np.flatnonzero(after > (TOLERANCE / 1000) ** 2 * before)


def estimate(table: Array, panel: Panel, effect: Effect, method: Method) -> Components:
    """A negative estimate of a variance becomes 0."""
    if not panel.is_balanced and (effect == "twoways" or method != "swar"):
        asked = "two-way random effects" if method == "swar" else f'random.method = "{method}"'
        raise Unsupported(f"rlike's plm needs a balanced panel for {asked}")
    within = panel.within(table, effect)
    varying = varying_columns(table, within)
    solution, left = _regress(within[:, [*varying, -1]])
    room, groupings = panel.size - panel.effect_count(effect), panel.groupings(effect)
    if room <= solution.rank:
        hint = "Random effects need several rows for each individual. Check the index."
        raise RError("model not estimable: too few repeated observations", hint=hint)
    if method == "swar":
        noise = float(left @ left) / (room - solution.rank)
        return Components(noise, [max(_swamy_arora(table, g, noise), 0) for g in groupings])
    if method == "walhus":
        errors = _regress(table)[1][:, None]
    else:
        errors = (table[:, -1] - linear_predictor(table[:, varying], solution.coefficients))[
            :, None
        ]
        errors -= errors.mean()
    unexplained = float((panel.within(errors, effect) ** 2).sum())
    if method == "nerlove":
        return Components(
            unexplained / panel.size, [g.means(errors).var(ddof=1) for g in groupings]
        )
    noise = unexplained / room
    variances = [(g.means(errors) ** 2).mean() - noise / g.sizes[0] for g in groupings]
    return Components(noise, [max(variance, 0) for variance in variances])


def _regress(table: Array) -> tuple[Solution, Array]:
    solution = least_squares(table[:, :-1], table[:, -1])
    return solution, table[:, -1] - linear_predictor(table[:, :-1], solution.coefficients)


def _swamy_arora(table: Array, grouping: Grouping, noise: float) -> float:
    """From the regression of the group means, in Baltagi and Chang's form for unequal groups."""
    sums = grouping.sums(table)
    solution, left = _regress(sums / np.sqrt(grouping.sizes)[:, None])
    if grouping.size <= solution.rank:
        raise RError(
            f"model not estimable: {table.shape[1] - 1} coefficient(s) (incl. intercept) to be"
            f" estimated but only {grouping.size} individual(s) in data for the between model"
            " necessary for Swamy-Arora random-effect model estimation",
            hint='Use fewer predictors, or random.method = "walhus".',
        )
    x = sums[:, solution.kept]
    spent = np.trace(unscaled_covariance(solution.triangle) @ (x.T @ x))
    return float((left @ left - (grouping.size - solution.rank) * noise) / (len(table) - spent))
