"""lmtest's `coeftest` and `coefci`: tests and intervals under any covariance matrix."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Dots,
    Double,
    Invisible,
    List,
    Value,
    Vector,
    as_character,
    box,
    broom_table,
    builtin,
    call,
    chosen_positions,
    interval_table,
    number,
    t_quantile,
    tails,
    wald_columns,
    wald_table,
    write,
)
from rlike_regression.diagnostics.covariance import estimates_of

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


def _limits(tests: Double, level: float) -> Array:
    reach = t_quantile(tails(level), number(tests.attr("df")))
    return np.asarray(tests.array[:, :1] + tests.array[:, 1:2] * reach)


@builtin("confint.coeftest(object, parm = NULL, level = 0.95, ...)")
def confint_coeftest(object_: Double, parm: Vector | None, level: float) -> Double:
    """The confidence intervals that go with the tests."""
    names = _names(object_)
    chosen = chosen_positions(names, parm)
    return interval_table(_limits(object_, level)[chosen], [names[i] for i in chosen], level)


@builtin("coef.coeftest(object, ...)")
def coef_coeftest(object_: Double) -> Double:
    """The estimates that were tested."""
    return Double(object_.array[:, 0]).with_names(_names(object_))


@builtin("tidy.coeftest(x, conf.int = FALSE, conf.level = 0.95, ...)", package="broom")
def tidy_coeftest(x: Double, conf_int: bool, conf_level: float) -> List:
    """The tests as a table."""
    columns = wald_columns(x)
    if conf_int:
        columns["conf.low"], columns["conf.high"] = map(Double, _limits(x, conf_level).T)
    return broom_table(columns)
