"""Random effects: splitting the error's variance, and the partial demeaning that follows.

The estimators are those of Baltagi, Econometric Analysis of Panel Data, chapters 2, 3 and 9. Each
takes a table whose last column is the response.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    TOLERANCE,
    Array,
    RError,
    Solution,
    least_squares,
    linear_predictor,
    require_memory,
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

    def overall_theta(self, panel: Panel) -> Array:
        """For each row, the share of the grand mean that two-way effects put back."""
        individual, time = (v * g.sizes[g.codes] for g, v in zip(panel, self.effects, strict=True))
        return np.asarray(
            self._theta(individual) + self._theta(time) - self._theta(individual + time)
        )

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
            result += self.overall_theta(panel)[0] * table.mean(axis=0)
        return result

    def whitened(self, table: Array, panel: Panel) -> Array:
        """A table on which least squares is GLS, for two-way effects on an unbalanced panel.

        No demeaning does that. The individuals are demeaned, and the periods' effects are fitted
        by ridge regression, whose penalty adds a row for each period.
        """
        require_memory(3 * panel.size * panel.time.size)
        individual, time = self.effects
        one_way = Components(self.idiosyncratic, [individual])
        periods = panel.time.spread(np.eye(panel.time.size) * np.sqrt(time / self.idiosyncratic))
        table, periods = (one_way.transform(x, panel, "individual") for x in (table, periods))
        effects = np.linalg.solve(periods.T @ periods + np.eye(panel.time.size), periods.T @ table)
        return np.vstack([table - periods @ effects, effects])


def varying_columns(table: Array, transformed: Array) -> Array:
    """The predictors that a transformation leaves with more than rounding error."""
    before, after = (np.einsum("ij,ij->j", t[:, :-1], t[:, :-1]) for t in (table, transformed))
    return np.flatnonzero(after > (TOLERANCE / 1000) ** 2 * before)


def estimate(table: Array, panel: Panel, effect: Effect, method: Method) -> Components:
    """A negative estimate of a variance becomes 0."""
    within = panel.within(table, effect)
    varying = varying_columns(table, within)
    solution, left = regress(within[:, [*varying, -1]])
    room, groupings = panel.size - panel.effect_count(effect), panel.groupings(effect)
    if room <= solution.rank:
        hint = "Random effects need several rows for each individual. Check the index."
        raise RError("model not estimable: too few repeated observations", hint=hint)
    if method == "swar":
        noise = float(left @ left) / (room - solution.rank)
        if panel.is_balanced or effect != "twoways":
            return Components(noise, [max(_swamy_arora(table, g, noise), 0) for g in groupings])
    if method != "nerlove" and not panel.is_balanced:
        return _unbiased(table, panel, effect, method, varying[solution.kept])
    if method == "walhus":
        errors = regress(table)[1][:, None]
    else:
        net = table[:, -1] - linear_predictor(table[:, varying], solution.coefficients)
        errors = net[:, None] - net.mean()
    unexplained = float((panel.within(errors, effect) ** 2).sum())
    if method == "nerlove":
        levels = panel.two_way_effects(errors) if effect == "twoways" else None
        pairs = zip(groupings, levels or [groupings[0].means(errors)], strict=True)
        return Components(unexplained / panel.size, [_spread(*pair) for pair in pairs])
    noise = unexplained / room
    variances = [(g.means(errors) ** 2).mean() - noise / g.sizes[0] for g in groupings]
    return Components(noise, [max(variance, 0) for variance in variances])


def regress(table: Array) -> tuple[Solution, Array]:
    """Least squares of the last column on the others, and its residuals."""
    solution = least_squares(table[:, :-1], table[:, -1])
    return solution, table[:, -1] - linear_predictor(table[:, :-1], solution.coefficients)


def _swamy_arora(table: Array, grouping: Grouping, noise: float) -> float:
    """From the regression of the group means, in Baltagi and Chang's form for unequal groups."""
    sums = grouping.sums(table)
    solution, left = regress(sums / np.sqrt(grouping.sizes)[:, None])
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


def _spread(grouping: Grouping, effects: Array) -> float:
    """The variance of fixed effects, each weighted by its rows."""
    biased = np.cov(effects[:, 0], aweights=grouping.sizes, ddof=0)
    return float(biased * grouping.size / (grouping.size - 1))


def _unbiased(
    table: Array, panel: Panel, effect: Effect, method: Method, varying: Array
) -> Components:
    """Equate sums of squared residuals, within groups and between them, to their expectations.

    The methods differ in the regressions that give the residuals (Wansbeek and Kapteyn, 1989).
    """
    x, y, groupings = table[:, :-1], table[:, -1:], panel.groupings(effect)
    slopes = table[:, varying]
    weights = np.linalg.pinv(panel.within(slopes, effect)).T
    fit = _Fit(
        np.column_stack([np.ones(len(x)), slopes - slopes.mean(axis=0)]),
        np.column_stack([np.full(len(x), 1 / len(x)), weights]),
    )
    if method == "walhus":
        fit = _Fit(x, np.linalg.pinv(x).T)
    room = panel.size - panel.effect_count(effect)
    traces = [room, *(0 for _ in groupings)]
    equations = [fit.equation(y, partial(panel.within, effect=effect), groupings, traces)]
    for own in groupings:
        if method == "swar":
            fit = _Fit(x, np.linalg.pinv(own.averaged(x)).T)
        traces = [own.size, *(panel.size if g is own else own.size for g in groupings)]
        equations.append(fit.equation(y, own.averaged, groupings, traces))
    system = np.array(equations)
    noise, *effects = np.maximum(np.linalg.solve(system[:, :-1], system[:, -1]), 0)
    return Components(noise, effects)


class _Fit(NamedTuple):
    """A linear estimator, whose fitted values are `x @ weights.T @ y`."""

    x: Array
    weights: Array

    def equation(
        self, y: Array, project: Callable[[Array], Array], groups: list[Grouping], traces: list[int]
    ) -> list[float]:
        """What each variance adds to the projected residuals' sum of squares, and then that sum.

        `traces` is what each would add if nothing were estimated.
        """
        x = project(self.x)
        pairs = [(x, self.weights), *((g.sums(x), g.sums(self.weights)) for g in groups)]
        shares = [
            trace - 2 * np.sum(sums * weights) + np.sum((x.T @ x) * (weights.T @ weights))
            for trace, (sums, weights) in zip(traces, pairs, strict=True)
        ]
        return [*shares, np.sum((project(y) - x @ (self.weights.T @ y)) ** 2)]
