"""Tests of a regression's form, of constant variance, and for outliers."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    Promise,
    RError,
    Value,
    as_character,
    as_formula,
    builtin,
    call,
    chi_square_p,
    deparse_line,
    f_p_value,
    format_number,
    format_pval,
    frame_for,
    htest,
    make_frame,
    model_frame,
    note,
    number,
    two_sided_p,
    write_lines,
)
from rlike_regression.diagnostics.auxiliary import (
    LeastSquares,
    Tested,
    columns_on_rows,
    variance_score,
)
from rlike_regression.diagnostics.influence import Influence
from rlike_regression.model import regression

R_PACKAGE = "lmtest"

_RESET_ARGUMENTS = (
    '(formula, power = 2:3, type = c("fitted", "regressor", "princomp"), data = NULL,'
    " vcov = NULL, ...)"
)


@builtin("resettest" + _RESET_ARGUMENTS, "reset" + _RESET_ARGUMENTS)
def resettest(
    formula: Promise,
    power: list[float],
    type_: Literal["fitted", "regressor", "princomp"],
    data: Value | None,
) -> List:
    """Ramsey's test of linearity: do powers of the fitted values, or of the predictors, help?

    A small p-value suggests a curve, so try a log or a squared term.

    Example:
    resettest(lm(mpg ~ wt + hp, data = mtcars), power = 2:3, type = "regressor")
    """
    if not power:
        raise RError("'power' must have at least one value")
    tested = Tested.of(formula, data)
    plain = tested.fit
    bases = plain.fitted[:, None] if type_ == "fitted" else _numeric_predictors(tested)
    if type_ == "princomp":
        bases = bases @ np.linalg.eigh(np.atleast_2d(np.cov(bases.T)))[1][:, -1:]
    with np.errstate(all="ignore"):
        extra = np.hstack([bases**exponent for exponent in power])
    if not np.isfinite(extra).all():
        raise RError("NA/NaN/Inf in 'x'", hint="Use whole, positive powers, such as 2:3.")
    curved = LeastSquares.of(np.hstack([tested.x, extra]), tested.y)
    count = extra.shape[1]
    df = len(tested.y) - tested.x.shape[1] - count
    if df < 1:
        raise RError("too few rows to add these powers")
    if curved.rank - plain.rank < count:
        note(
            f"Only {curved.rank - plain.rank} of the {count} powers add anything: a 0/1 column is"
            " its own square. Like R, this counts them all, which makes the p-value too large."
        )
    ratio = (plain.squares - curved.squares) / count / curved.squares * df
    return htest(
        statistic={"RESET": ratio},
        parameter={"df1": count, "df2": df},
        method="RESET test",
        p_value=f_p_value(ratio, count, df),
        data_name=tested.name,
    )


def _numeric_predictors(tested: Tested) -> Array:
    design = tested.model.design
    keys, factors = design.encoding.terms.keys, design.encoding.contrasts
    chosen = [i + 1 for i, key in enumerate(keys) if len(key) == 1 and key.isdisjoint(factors)]
    if not chosen:
        raise RError("the model has no numeric predictors to raise to a power")
    return np.asarray(tested.x[:, np.isin(design.assign, chosen)])


@builtin("bptest(formula, varformula = NULL, studentize = TRUE, data = NULL, weights = NULL)")
def bptest(
    formula: Promise, varformula: Value | None, studentize: bool, data: Value | None
) -> List:
    """The Breusch-Pagan test of constant variance. A small p-value means heteroscedasticity.

    The variance may depend on the model's predictors, or on those of `varformula`.

    Example:
    bptest(lm(Price ~ Age_08_04 + KM, data = ToyotaCorolla))
    """
    tested = Tested.of(formula, data)
    tested.refuse_weights("ncvTest() allows for the weights.")
    z = tested.x
    if varformula is not None:
        z = columns_on_rows(tested.model, model_frame(varformula, data))
    if z.shape[1] < 2:
        raise RError(
            "the auxiliary variance regression requires at least an intercept and a regressor"
        )
    statistic, df = variance_score(tested.fit.residuals, z, studentised=studentize)
    return htest(
        statistic={"BP": statistic},
        parameter={"df": float(df)},
        method=f"{'studentized ' * studentize}Breusch-Pagan test",
        p_value={"BP": float(chi_square_p(statistic, df))},
        data_name=tested.name,
    )


@builtin("ncvTest(model, var.formula, ..., data)", package="car")
def ncv_test(model: List, var_formula: Value | None, data: Value | None) -> List:
    """A test of whether the variance changes with the fitted values, or with `var.formula`.

    Example:
        ncvTest(lm(dist ~ speed, cars))
    """
    if model.inherits("glm"):
        raise RError("requires lm object")
    fit = regression(model)
    if var_formula is None:
        z = np.column_stack([np.ones(len(fit.fitted)), fit.fitted])
    else:
        z = columns_on_rows(fit, frame_for(model, var_formula, data))
    statistic, df = variance_score(fit.residuals("pearson"), z, studentised=False)
    parts = {
        "formula": as_formula(var_formula or Character(["~ fitted.values"])),
        "formula.name": "Variance",
        "ChiSquare": statistic,
        "Df": float(df),
        "p": float(chi_square_p(statistic, df)),
        "test": "Non-constant Variance Score Test",
    }
    return List.named(parts).with_class("chisqTest")


@builtin("print.chisqTest(x, ...)", package="car")
def print_chisq_test(x: List) -> Invisible:
    """Show a score test."""
    title, name = (as_character(x.get(part) or NULL).data[0] for part in ("test", "formula.name"))
    statistic, df, p = (number(x.get(part)) for part in ("ChiSquare", "Df", "p"))
    predictors = deparse_line(as_formula(x.get("formula") or NULL).args[-1])
    write_lines(
        [
            f"{title} ",
            f"{name} formula: ~ {predictors} ",
            f"Chisquare = {format_number(statistic)}, Df = {df:.0f}, p = {format_pval(p, 5)}",
        ]
    )
    return Invisible(x)


@builtin(
    "outlierTest(model, cutoff = 0.05, n.max = 10, order = TRUE, labels = NULL, ...)", package="car"
)
def outlier_test(
    model: Value, cutoff: float, n_max: float, order: bool, labels: list[str] | None
) -> List:
    """List the rows whose studentised residuals are too large for chance, by Bonferroni's test.

    Example:
    outlierTest(lm(Price ~ Age_08_04 + KM, data = ToyotaCorolla))
    """
    influence = Influence(model)
    with np.errstate(all="ignore"):
        residuals = influence.studentised()
    if labels is not None and len(labels) != len(residuals):
        raise RError("Number of labels does not correspond to number of residuals.")
    known = np.flatnonzero(np.isfinite(residuals))
    if len(known) == 0:
        raise RError("the model fits exactly, so it has no studentized residuals")
    p_values = two_sided_p(residuals, influence.model.test_df - 1)
    adjusted = len(known) * p_values
    ranked = known[np.argsort(-np.abs(residuals[known]), kind="stable")]
    shown = ranked if order else known
    shown = shown[adjusted[shown] <= cutoff]
    shown = shown[np.arange(1, len(shown) + 1) <= n_max]
    found = len(shown) > 0
    shown = shown if found else ranked[:1]
    names = (influence.rows.data if labels is None else np.array(labels, object))[shown].tolist()
    parts = {
        "rstudent": Double(residuals[shown]).with_names(names),
        "p": Double(p_values[shown]).with_names(names),
        "bonf.p": Double.masked(adjusted[shown], adjusted[shown] > 1).with_names(names),
        "signif": found,
        "cutoff": cutoff,
    }
    return List.named(parts).with_class("outlierTest")


@builtin("print.outlierTest(x, digits = 5, ...)", package="car")
def print_outlier_test(x: List, digits: int) -> Invisible:
    """Show the outliers, or else the most extreme row."""
    if not number(x.get("signif")):
        cutoff = format_number(number(x.get("cutoff")))
        write_lines(
            [f"No Studentized residuals with Bonferroni p < {cutoff}", "Largest |rstudent|:"]
        )
    residuals = x.field("rstudent", Double)
    columns = {
        "rstudent": residuals.bare(),
        "unadjusted p-value": call("signif", x.field("p", Double).bare(), digits),
        "Bonferroni p": call("signif", x.field("bonf.p", Double).bare(), digits),
    }
    call("print", make_frame(columns, residuals.names_vector))
    return Invisible(x)
