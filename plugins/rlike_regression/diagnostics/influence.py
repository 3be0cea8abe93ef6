"""How much each row sways a regression: leverage, Cook's distance and their kin.

The formulas are those of Belsley, Kuh and Welsch (1980) and, for a glm, Williams (1987).
"""

from __future__ import annotations

from functools import cached_property
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    Logical,
    Value,
    Vector,
    as_character,
    as_double,
    builtin,
    call,
    call_lines,
    f_p_value,
    format_numbers,
    generic,
    grid_lines,
    padded,
    take_rows,
    write,
    write_lines,
)
from rlike_regression.fitting.links import EPSILON
from rlike_regression.layout import present
from rlike_regression.model import Regression, ResidualType, regression


class Influence:
    """The measures for each row whose weight is not zero. Dividing by zero gives NaN, as in R."""

    def __init__(self, fit: Value | Regression) -> None:
        self.model = model = fit if isinstance(fit, Regression) else regression(fit)
        basis = model.whitened(model.design.x)
        basis *= np.sqrt(model.working_weights)[:, None]
        self._basis = basis if model.used.all() else basis[model.used]
        hat = np.einsum("ij,ij->i", self._basis, self._basis)
        self.hat = np.where(hat > 1 - 100 * EPSILON, 1, hat)
        self._slack = np.where(self.hat == 1, np.nan, 1 - hat)

    def residuals(self, kind: ResidualType = "deviance") -> Array:
        return np.asarray(self.model.residuals(kind)[self.model.used])

    def left_out_residuals(self, kind: ResidualType = "deviance") -> Array:
        """How far each row is from a fit without it."""
        return np.asarray(self.residuals(kind) / self._slack)

    @cached_property
    def sigma(self) -> Array:
        """The residual standard error without each row."""
        residuals = self.residuals()
        squares = residuals @ residuals - np.nan_to_num(residuals * self.left_out_residuals())
        with np.errstate(all="ignore"):
            return np.asarray(np.sqrt(squares / (self.model.df_residual - 1)))

    def standardised(self, kind: ResidualType = "deviance") -> Array:
        return np.asarray(self.residuals(kind) / np.sqrt(self.model.dispersion * self._slack))

    def studentised(self) -> Array:
        deviance, pearson = self.residuals(), self.residuals("pearson")
        sizes = np.sqrt(deviance**2 + self.hat * pearson**2 / self._slack)
        scale = self.sigma if self.model.family.has_dispersion else 1
        return np.asarray(np.sign(deviance) * sizes / scale)

    def cooks_distance(self) -> Array:
        scale = self.model.dispersion * self.model.rank
        return np.asarray(self.left_out_residuals("pearson") ** 2 * self.hat / scale)

    def dffits(self) -> Array:
        return np.asarray(self.left_out_residuals() * np.sqrt(self.hat) / self.sigma)

    def covariance_ratio(self) -> Array:
        residuals = self.residuals()
        variance = residuals @ residuals / self.model.df_residual
        return np.asarray((self.sigma**2 / variance) ** self.model.rank / self._slack)

    def dfbeta(self) -> Array:
        directions = self._basis @ np.linalg.inv(self.model.solution.triangle).T
        return np.asarray(directions * np.nan_to_num(self.left_out_residuals())[:, None])

    def dfbetas(self) -> Array:
        spreads = np.sqrt(self.model.unscaled_covariance.diagonal())
        return np.asarray(self.dfbeta() / np.outer(self.sigma, spreads))

    @cached_property
    def rows(self) -> Character:
        rows, used = self.model.design.rows, self.model.used
        return rows if used.all() else Character(rows.data[used])

    def by_row(self, values: Array, *, excluded: float | None = None) -> Vector:
        """Named for R. A row that `na.exclude` dropped gets NA, or else `excluded`."""
        named = (
            Double(values).with_names(self.rows)
            if values.ndim == 1
            else Double.from_array(values).with_dimnames(self.rows, self.model.kept_names)
        )
        whole = padded(named, self.model.na_action)
        if excluded is None:
            return whole
        return Double(np.where(whole.is_na(), excluded, whole.data), whole.attrs)


@generic("hatvalues(model, ...)")
def hatvalues() -> None:
    """Each row's leverage: how unusual its predictors are, from 0 to 1."""


@generic("cooks.distance(model, ...)")
def cooks_distance() -> None:
    """How far all the fitted values move when each row is left out."""


@generic("rstandard(model, ...)")
def rstandard() -> None:
    """The residuals, each divided by its standard error."""


@generic("rstudent(model, ...)")
def rstudent() -> None:
    """The residuals, each scaled by a fit that leaves its row out."""


@generic("dfbeta(model, ...)")
def dfbeta() -> None:
    """How far each coefficient moves when each row is left out."""


@generic("dfbetas(model, ...)")
def dfbetas() -> None:
    """How far each coefficient moves, in standard errors, when each row is left out."""


@generic("influence(model, ...)")
def influence_generic() -> None:
    """Each row's leverage, and how the fit changes without it."""


@builtin("hatvalues.lm(model, ...)")
def hatvalues_lm(model: List) -> Vector:
    """Each row's leverage."""
    influence = Influence(model)
    return influence.by_row(influence.hat, excluded=0)


@builtin("cooks.distance.lm(model, infl, res, sd, hat, ...)")
def cooks_distance_lm(model: List) -> Vector:
    """Cook's distance for each row."""
    influence = Influence(model)
    return influence.by_row(influence.cooks_distance())


@builtin('rstandard.lm(model, infl, sd, type = c("sd.1", "predictive"), ...)')
def rstandard_lm(model: List, type_: Literal["sd.1", "predictive"]) -> Vector:
    """Standardised residuals. `type = "predictive"` gives the leave-one-out errors instead."""
    influence = Influence(model)
    measure = influence.standardised if type_ == "sd.1" else influence.left_out_residuals
    return influence.by_row(measure())


@builtin('rstandard.glm(model, infl, type = c("deviance", "pearson"), ...)')
def rstandard_glm(model: List, type_: Literal["deviance", "pearson"]) -> Vector:
    """Standardised deviance or Pearson residuals."""
    influence = Influence(model)
    return influence.by_row(influence.standardised(type_))


@builtin("rstudent.lm(model, infl, res, ...)")
def rstudent_lm(model: List) -> Vector:
    """Studentised residuals."""
    influence = Influence(model)
    return influence.by_row(influence.studentised())


@builtin("stdres(object)", package="MASS")
def stdres(object_: List) -> Value:
    """Another name for `rstandard`.

    Example:
        fit <- lm(dist ~ speed, cars)
        head(cbind(stdres(fit), studres(fit)), 3)
    """
    return call("rstandard", object_)


@builtin("studres(object)", package="MASS")
def studres(object_: List) -> Value:
    """Another name for `rstudent`."""
    return call("rstudent", object_)


@builtin("dffits(model, infl, res)")
def dffits(model: List) -> Vector:
    """How far each row's own fitted value moves, in standard errors, when it is left out.

    Example:
        fit <- lm(dist ~ speed, cars)
        head(cbind(hatvalues(fit), cooks.distance(fit), rstandard(fit), rstudent(fit)), 3)
        head(cbind(dffits(fit), covratio(fit), dfbeta(fit), dfbetas(fit)), 3)
        names(influence(fit))
        head(influence.measures(fit)$is.inf, 3)
    """
    influence = Influence(model)
    return influence.by_row(influence.dffits())


@builtin("covratio(model, infl, res)")
def covratio(model: List) -> Vector:
    """How the precision of the coefficients changes when each row is left out."""
    influence = Influence(model)
    return influence.by_row(influence.covariance_ratio())


@builtin("dfbeta.lm(model, infl, ...)")
def dfbeta_lm(model: List) -> Vector:
    """The change in each coefficient without each row."""
    influence = Influence(model)
    return influence.by_row(influence.dfbeta(), excluded=0)


@builtin("dfbetas.lm(model, infl, ...)")
def dfbetas_lm(model: List) -> Vector:
    """The change in each coefficient without each row, in standard errors."""
    influence = Influence(model)
    return influence.by_row(influence.dfbetas(), excluded=0)


@builtin("lm.influence(model, do.coef = TRUE)", "influence.lm(model, do.coef = TRUE, ...)")
def lm_influence(model: List, do_coef: bool) -> List:
    """Each row's leverage and residual, and the coefficients' change and the error without it."""
    influence = Influence(model)
    overall = np.sqrt(influence.model.deviance / max(influence.model.df_residual, 1))
    parts = {
        "hat": influence.by_row(influence.hat, excluded=0),
        "coefficients": influence.by_row(influence.dfbeta(), excluded=0) if do_coef else None,
        "sigma": influence.by_row(influence.sigma, excluded=overall),
        "wt.res": influence.by_row(influence.residuals()),
    }
    return present(parts)


@builtin("influence.glm(model, do.coef = TRUE, ...)")
def influence_glm(model: List, do_coef: bool) -> List:
    """As for `lm`, with deviance and Pearson residuals."""
    parts, influence = dict(lm_influence(model, do_coef).items()), Influence(model)
    parts["dev.res"] = parts.pop("wt.res")
    return List.named({**parts, "pear.res": influence.by_row(influence.residuals("pearson"))})


@builtin("influence.measures(model, infl)")
def influence_measures(model: List) -> List:
    """The usual measures side by side, with a star on each row that one of them singles out."""
    influence = Influence(model)
    rank, df = influence.model.rank, influence.model.df_residual
    shifts, pull, ratio = influence.dfbetas(), influence.dffits(), influence.covariance_ratio()
    distance, hat = influence.cooks_distance(), influence.hat
    flags = [
        np.abs(shifts) > 1,
        np.abs(pull) > 3 * np.sqrt(rank / df),
        np.abs(1 - ratio) > 3 * rank / df,
        f_p_value(distance, rank, df) < 0.5,
        hat > 3 * rank / (rank + df),
    ]
    names = ["1_" if name == INTERCEPT else name for name in influence.model.kept_names]
    short = as_character(call("abbreviate", Character(names))).tolist()
    headings = [*(f"dfb.{name}" for name in short), "dffit", "cov.r", "cook.d", "hat"]
    table = Double.from_array(np.column_stack([shifts, pull, ratio, distance, hat]))
    parts = {
        "infmat": table.with_dimnames(influence.rows, headings),
        "is.inf": Logical.from_array(np.column_stack(flags)).with_dimnames(
            influence.rows, headings
        ),
        "call": model.get("call"),
    }
    return List.named(parts).with_class("infl")


@builtin('print.infl(x, digits = max(3L, getOption("digits") - 4L), ...)')
def print_influence(x: List, digits: int) -> Invisible:
    """Show the influence measures."""
    table, starred = x.field("infmat", Double), x.field("is.inf", Logical).array.any(axis=1)
    rows, headings = (as_character(table.axis_labels(axis) or NULL).tolist() for axis in (0, 1))
    columns = [format_numbers(column, digits) for column in table.array.T]
    write(f"Influence measures of\n\t {' '.join(call_lines(x))} :\n\n")
    write_lines(
        grid_lines([*columns, np.where(starred, "*", " ").tolist()], rows, [*headings, "inf"])
    )
    return Invisible(x)


@builtin('summary.infl(object, digits = max(2L, getOption("digits") - 5L), ...)')
def summarise_influence(object_: List, digits: int) -> Value | Invisible:
    """Show the rows that some measure singles out, with a star on that measure."""
    table, flags = object_.field("infmat", Double), object_.field("is.inf", Logical).array == 1
    rows = np.flatnonzero(flags.any(axis=1))
    write(f"Potentially influential observations of\n\t {' '.join(call_lines(object_))} :\n")
    if len(rows) == 0:
        write("NONE\n")
        return Double([])
    chosen = as_double(take_rows(table, rows))
    cells = np.array(format_numbers(chosen.data.round(digits)), object)
    cells += np.where(flags[rows].ravel(order="F"), "_*", "").astype(object)
    write("\n")
    call("print", Character(cells, chosen.attrs), quote=False)
    return Invisible(chosen)
