"""Tests and intervals for coefficients, under any covariance matrix: `coeftest` and its kin."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Dots,
    Double,
    Invisible,
    List,
    Promise,
    Value,
    Vector,
    as_character,
    as_list,
    box,
    broom_table,
    builtin,
    call,
    chosen_positions,
    deparse_line,
    interval_table,
    number,
    wald_columns,
    wald_limits,
    wald_table,
    write,
)
from rlike_regression.diagnostics.covariance import coefficients_of, estimates_of
from rlike_regression.intervals import profile_intervals
from rlike_regression.model import GeneralisedRegression

R_PACKAGE = "lmtest"


@builtin("coeftest(x, vcov. = NULL, df = NULL, ..., save = FALSE)", generic=True)
def coeftest(x: Value, vcov: Value | None, df: float | None, dots: Dots) -> Double:
    """Test each coefficient, with the standard errors of `vcov.`: a matrix, or a function.

    Example:
    library(lmtest); library(sandwich)
    fit <- lm(Price ~ Age_08_04 + KM, data = ToyotaCorolla)
    coeftest(fit, vcov = vcovHC)
    """
    estimates, names = estimates_of(x, vcov, dots)
    if df is None:
        df = math.inf if x.inherits("glm") else estimates.df
    df = df if df > 0 else math.inf
    cells = wald_table(names, estimates.values, estimates.covariance.diagonal(), df).array.copy()
    cells[~estimates.known] = NA_REAL
    letter = "z" if df == math.inf else "t"
    headings = ["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"]
    table = Double.from_array(cells, names, headings).with_class("coeftest")
    about = {"method": box(f"{letter} test of coefficients"), "df": box(float(df))}
    if x.inherits("lm"):
        about |= {"nobs": call("nobs", x), "logLik": call("logLik", x)}
    return table.with_attrs({**table.attrs, **about})


@builtin("print.coeftest(x, ...)")
def print_coeftest(x: Double, dots: Dots) -> Invisible:
    """Show the tests of the coefficients."""
    write(f"\n{''.join(as_character(x.attr('method') or NULL).tolist())}:\n\n")
    call("printCoefmat", x.with_attrs(x.keeping("dim", "dimnames")), dots)
    write("\n")
    return Invisible(x)


@builtin("coefci(x, parm = NULL, level = 0.95, vcov. = NULL, df = NULL, ...)", generic=True)
def coefci(
    x: Value, parm: Vector | None, level: float, vcov: Value | None, df: float | None, dots: Dots
) -> Double:
    """Confidence intervals for the coefficients, with the standard errors of `vcov.`.

    Example:
        coefci(lm(dist ~ speed, cars))
    """
    return confint_coeftest(coeftest(x, vcov, df, dots), parm, level)


def _names(tests: Double) -> list[str]:
    return as_character(tests.axis_labels(0) or NULL).tolist()


@builtin("confint.coeftest(object, parm = NULL, level = 0.95, ...)")
def confint_coeftest(object_: Double, parm: Vector | None, level: float) -> Double:
    """The confidence intervals that go with the tests."""
    names = _names(object_)
    chosen = chosen_positions(names, parm)
    limits = wald_limits(object_, level, number(object_.attr("df")))
    return interval_table(limits[chosen], [names[i] for i in chosen], level)


@builtin("coef.coeftest(object, ...)")
def coef_coeftest(object_: Double) -> Double:
    """The estimates that were tested."""
    return Double(object_.array[:, 0]).with_names(_names(object_))


@builtin("tidy.coeftest(x, conf.int = FALSE, conf.level = 0.95, ...)", package="broom")
def tidy_coeftest(x: Double, conf_int: bool, conf_level: float) -> List:
    """The tests as a table."""
    return broom_table(wald_columns(x, conf_level if conf_int else None, number(x.attr("df"))))


@builtin(
    'Confint(object, estimate = TRUE, parm, level = 0.95, vcov., type = c("LR", "Wald"),'
    " exponentiate = FALSE, ...)",
    package="car",
)
def estimates_with_limits(
    object_: Value,
    estimate: bool,
    parm: Vector | None,
    level: float,
    vcov: Promise | None,
    type_: Literal["LR", "Wald"],
    exponentiate: bool,
) -> Double:
    """Each coefficient beside its confidence limits. `exponentiate` gives a logit's odds ratios.

    Example:
        Confint(lm(dist ~ speed, cars), level = 0.9)
    """
    values, names = coefficients_of(object_)
    if vcov is None and type_ == "LR" and object_.inherits("glm"):
        limits = profile_intervals(GeneralisedRegression(as_list(object_)), parm, level)
    else:
        covariance = None if vcov is None else vcov.value()
        limits = coefci(object_, parm, level, covariance, None, Dots([], ()))
    if vcov is not None:
        write(f"Standard errors computed by {deparse_line(vcov.expr)} \n")
    cells, rows = limits.array, _names(limits)
    headings = as_character(limits.axis_labels(1) or NULL).tolist()
    if estimate:
        cells = np.column_stack([values[[names.index(row) for row in rows]], cells])
        headings = ["Estimate", *headings]
    if exponentiate:
        write("\nExponentiated Coefficients and Confidence Bounds\n")
    return Double.from_array(np.exp(cells) if exponentiate else cells, rows, headings)
