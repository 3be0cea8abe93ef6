"""The summary of a panel model, and its printed forms."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Character,
    Double,
    Function,
    Invisible,
    List,
    Logical,
    Promise,
    RError,
    Style,
    Value,
    as_double,
    box,
    broom_table,
    builtin,
    call,
    call_of,
    chi_square_p,
    coefficient_lines,
    deparse,
    deparse_line,
    f_p_value,
    format_number,
    format_pval,
    htest,
    name_of,
    number,
    significant,
    value_lines,
    wald_columns,
    wald_table,
    write_lines,
)
from rlike_panel.frames import dimension_line, dimensions, plain_series
from rlike_panel.problem import (
    Problem,
    as_model,
    coefficient_names,
    effect_of,
    estimator_of,
    panel_of,
)

DIGITS = 'digits = max(3, getOption("digits") - 2), width = getOption("width")'

_EFFECTS = {
    "individual": "Oneway (individual) effect",
    "time": "Oneway (time) effect",
    "twoways": "Twoways effects",
}
_ESTIMATORS = {
    "within": "Within Model",
    "random": "Random Effect Model ",
    "between": "Between Model",
    "fd": "First-Difference Model",
}
_METHODS = {
    "swar": "Swamy-Arora",
    "walhus": "Wallace-Hussain",
    "amemiya": "Amemiya",
    "nerlove": "Nerlove",
}
_FEW_DF = 5  # up to here the residuals are listed, not summarised
_NO_MEAN = 1e-10  # the residuals' mean is shown only where it is not 0
_VARIANCES = {"idios": "idiosyncratic", "id": "individual", "time": "time"}


def covariance_of(model: List, supplied: Value | None) -> Double:
    """The model's own, or a user's: a matrix, or a function such as `vcovHC`."""
    own = model.field("vcov", Double)
    found = call(supplied, model) if isinstance(supplied, Function) else supplied or own
    if not isinstance(found, Double) or found.dim != own.dim:
        raise RError("'vcov' must have a row and a column for each coefficient")
    return found


def tests_of(model: List, covariance: Double) -> Double:
    estimates = model.field("coefficients", Double)
    df = math.inf if estimator_of(model) == "random" else number(model.get("df.residual"))
    return wald_table(estimates.names or [], estimates.data, covariance.array.diagonal(), df)


def formula_text(model: List) -> str:
    return deparse_line(call_of(model).argument("formula") or NULL)


def _response(model: List) -> Array:
    return Problem.of_model(model).transformed()[0][:, -1]


def _r_squared(model: List, y: Array) -> Double:
    """The squared correlation of the transformed response with its fitted values."""
    fitted = y - model.field("residuals", Double).data
    with np.errstate(all="ignore"):
        plain = np.corrcoef(y, fitted)[0, 1] ** 2 if np.ptp(fitted) > 1e-12 * np.ptp(y) else 0.0
        adjusted = 1 - (1 - plain) * np.divide(len(y) - 1, number(model.get("df.residual")))
    return Double.named({"rsq": plain, "adjrsq": adjusted})


def _joint_test(
    model: List, covariance: Double, test: Literal["Chisq", "F"] | None = None, remark: str = ""
) -> List | None:
    """Of all the slopes. Unless told, it is chi-squared for random effects, and otherwise F."""
    estimates = model.field("coefficients", Double)
    start = int(coefficient_names(model)[0] == INTERCEPT)
    slopes, spread = estimates.data[start:], covariance.array[start:, start:]
    if len(slopes) == 0 or not np.isfinite(spread).all() or not spread.diagonal().all():
        return None
    errors = np.sqrt(np.abs(spread.diagonal()))
    ratios, count = slopes / errors, len(slopes)
    wald = float(ratios @ np.linalg.pinv(spread / np.outer(errors, errors)) @ ratios)
    df = _denominator_df(model, covariance)
    is_f = test == "F" if test else estimator_of(model) != "random"
    return htest(
        statistic={"F": wald / count} if is_f else {"Chisq": wald},
        parameter={"df1": count, "df2": df} if is_f else {"df": count},
        p_value={"F": f_p_value(wald / count, count, df)}
        if is_f
        else {"Chisq": chi_square_p(wald, count)},
        method=f"{'F' if is_f else 'Wald'} test for joint significance{remark}",
        data_name=formula_text(model),
        alternative="at least one coefficient is not null",
    )


def _denominator_df(model: List, covariance: Double) -> int:
    """With clustered errors, only the clusters count."""
    panel = panel_of(model)
    clusters = {"group": panel.individual, "time": panel.time}
    grouping = clusters.get(name_of(covariance.attr("cluster") or NULL) or "")
    return grouping.size - 1 if grouping else int(number(model.get("df.residual")))


@builtin('pwaldtest(x, test = c("Chisq", "F"), vcov = NULL, ...)')
def pwaldtest(x: Value, test: Literal["Chisq", "F"], vcov: Promise) -> List:
    """Test whether all of a panel model's slopes are 0. `vcov = vcovHC` makes it robust.

    Example:
        pwaldtest(plm(inv ~ value + capital, Grunfeld), test = "F", vcov = vcovHC)
    """
    model, supplied = as_model(x), None if vcov.value() is NULL else vcov.value()
    remark = f" (robust), vcov: {deparse_line(vcov.expr)}" if supplied else ""
    result = _joint_test(model, covariance_of(model, supplied), test, remark)
    if result is None:
        raise RError("the model has no slopes to test")
    return result


@builtin("summary.plm(object, vcov = NULL, ...)")
def summary(object_: List, vcov: Promise | None) -> List:
    """Tests of a panel model's coefficients. `vcov = vcovHC` makes them robust."""
    supplied = None if vcov is None or vcov.value() is NULL else vcov
    covariance = covariance_of(object_, supplied.value() if supplied else None)
    y = _response(object_)
    parts = {
        "coefficients": tests_of(object_, covariance),
        "r.squared": _r_squared(object_, y),
        "fstatistic": _joint_test(object_, covariance),
        "tss": float(((y - y.mean()) ** 2).sum()),
    }
    if supplied is not None:
        parts["rvcov"] = covariance.with_attr("rvcov.name", box(deparse_line(supplied.expr)))
    return object_.updated(parts).with_class("summary.plm", "plm", "panelmodel")


@builtin("r.squared(object, model = NULL, type, dfcor = FALSE)")
def r_squared(object_: Value, dfcor: bool) -> float:
    """A panel model's R-squared, or with `dfcor = TRUE` the adjusted one."""
    model = as_model(object_)
    return float(_r_squared(model, _response(model)).data[int(dfcor)])


@builtin(f"print.plm(x, {DIGITS}, ...)")
def print_plm(x: List, digits: int, width: int) -> Invisible:
    """Show the formula and the coefficients."""
    formula = deparse(x.get("formula") or NULL)
    estimates = value_lines(x.field("coefficients", Double), Style(digits, width=width))
    write_lines(
        ["", f"Model Formula: {formula[0]}", *formula[1:], "", "Coefficients:", *estimates, ""]
    )
    return Invisible(x)


@builtin(f"print.summary.plm(x, {DIGITS}, ...)", ignore=["width"])
def print_summary(x: List, digits: int) -> Invisible:
    """Show the summary of a panel model."""
    panel, residuals = panel_of(x), x.field("residuals", Double)
    write_lines([*_title_lines(x), "", "Call:", *deparse(call_of(x)), ""])
    write_lines([dimension_line(dimensions(panel))])
    if estimator_of(x) in ("between", "fd"):
        write_lines([f"Observations used in estimation: {len(residuals)}"])
    if estimator_of(x) == "random":
        write_lines(["", "Effects:"])
        call("print", x.field("ercomp", List))
    write_lines(["", "Residuals:"])
    _print_residuals(x, digits)
    dropped = int(x.field("aliased", Logical).is_true().sum())
    remark = f" ({dropped} dropped because of singularities)" if dropped else ""
    table = table_lines(x.field("coefficients", Double), digits)
    write_lines(["", f"Coefficients:{remark}", *table, "", *_fit_lines(x, digits)])
    return Invisible(x)


def _print_residuals(summary: List, digits: int) -> None:
    residuals = summary.field("residuals", Double)
    if number(summary.get("df.residual")) <= _FEW_DF:
        write_lines(value_lines(plain_series(residuals), Style(digits)))
        return
    spread = call("summary", residuals.bare())
    if abs(residuals.data.mean()) > _NO_MEAN:
        call("print", spread, digits=max(3, digits - 3))
    else:
        write_lines(value_lines(call("[", call("unclass", spread), -4), Style(digits)))


def table_lines(table: Double, digits: int) -> list[str]:
    rows, headings = ((table.axis_labels(axis) or NULL).tolist() for axis in (0, 1))
    return coefficient_lines(table.array, rows, headings, digits)


def _title_lines(summary: List) -> list[str]:
    estimator, lines = estimator_of(summary), ["Pooling Model"]
    if estimator != "pooling":
        lines = [f"{_EFFECTS[effect_of(summary)]} {_ESTIMATORS[estimator]}"]
    if estimator == "random":
        method = summary.field("args", List).field("random.method", Character).data[0]
        lines.append(f"   ({_METHODS[method]}'s transformation)")
    if isinstance(name := (summary.get("rvcov") or NULL).attr("rvcov.name"), Character):
        lines += ["", f"Note: Coefficient variance-covariance matrix supplied: {name.data[0]}"]
    return lines


def _fit_lines(summary: List, digits: int) -> list[str]:
    plain, adjusted = summary.field("r.squared", Double).tolist()
    lines = [
        f"Total Sum of Squares:    {significant(number(summary.get('tss')), digits)}",
        f"Residual Sum of Squares: {significant(deviance(summary), digits)}",
        f"R-Squared:      {significant(plain, digits)}",
        f"Adj. R-Squared: {significant(adjusted, digits)}",
    ]
    if isinstance(test := summary.get("fstatistic"), List):
        df = [format_number(each) for each in as_double(test.get("parameter") or NULL).tolist()]
        lines.append(
            f"{'F-statistic' if len(df) == 2 else 'Chisq'}:"
            f" {significant(number(test.get('statistic')), 6)} on {' and '.join(df)} DF,"
            f" p-value: {format_pval(number(test.get('p.value')), digits)}"
        )
    return lines


@builtin("ercomp(object, ...)")
def ercomp(object_: Value) -> Value:
    """The variances of a random-effects model: of the effects, and of the remaining error.

    Example:
        random <- plm(inv ~ value + capital, Grunfeld, model = "random")
        ercomp(random)
        ranef(random)
        r.squared(random)
        head(pmodel.response(random), 3)
    """
    found = as_model(object_).get("ercomp")
    if found is None:
        raise RError("ercomp only relevant for random models")
    return found


@builtin('print.ercomp(x, digits = max(3, getOption("digits") - 3), ...)')
def print_components(x: List, digits: int) -> Invisible:
    """Show the variances, and theta: the share of each mean that the model takes away."""
    variances, theta = x.field("sigma2", Double), x.get("theta") or NULL
    numbers = variances.data
    table = np.column_stack([numbers, np.sqrt(numbers), numbers / numbers.sum()])
    rows = [_VARIANCES[name] for name in variances.names or []]
    write_lines(coefficient_lines(table, rows, ["var", "std.dev", "share"], digits))
    if isinstance(theta, List) and len(theta.tolist()[0]) > 1:
        write_lines(["theta:"])
        call("print", call("t", call("sapply", theta, "summary")))
    elif isinstance(theta, List):
        shares = (f"{significant(number(x), digits)} ({name})" for name, x in theta.items())
        write_lines([f"theta: {' '.join(shares)}"])
    elif len(theta) == 1:
        write_lines([f"theta: {significant(number(theta), digits)}"])
    else:
        write_lines(["theta:"])
        call("print", call("summary", theta))
    return Invisible(x)


@builtin("vcov.plm(object, ...)")
def vcov(object_: List) -> Double:
    """The covariances of the coefficients."""
    return object_.field("vcov", Double)


@builtin("deviance.plm(object, ...)")
def deviance(object_: List) -> float:
    """The residual sum of squares."""
    return float((object_.field("residuals", Double).data ** 2).sum())


@builtin("nobs.plm(object, ...)")
def nobs(object_: List) -> int:
    """The rows of the transformed regression."""
    return len(object_.field("residuals", Double))


@builtin("formula.plm(x, ...)")
def formula(x: List) -> Value:
    """The formula as it was given."""
    return x.get("formula") or NULL


@builtin("tidy.plm(x, conf.int = FALSE, conf.level = 0.95, ...)", package="broom")
def tidy(x: List, conf_int: bool, conf_level: float) -> List:
    """A row for each coefficient."""
    return broom_table(wald_columns(tests_of(x, vcov(x)), conf_level if conf_int else None))


@builtin("glance.plm(x, ...)", package="broom")
def glance(x: List) -> List:
    """The fit in one row."""
    plain, adjusted = _r_squared(x, _response(x)).tolist()
    test = _joint_test(x, vcov(x))
    figures = {
        "r.squared": plain,
        "adj.r.squared": adjusted,
        **{name: number(test.get(name)) if test else math.nan for name in ("statistic", "p.value")},
        "deviance": deviance(x),
        "df.residual": x.get("df.residual"),
        "nobs": nobs(x),
    }
    return broom_table({name: box(figure) for name, figure in figures.items()})
