"""The tests and the printed forms of a conditional logit."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    Style,
    Value,
    box,
    broom_table,
    builtin,
    call,
    call_of,
    chi_square_p,
    chosen_positions,
    coefficient_lines,
    deparse,
    deparse_line,
    format_numbers,
    format_pval,
    htest,
    number,
    row_count,
    significant,
    value_lines,
    wald_columns,
    wald_table,
    write,
    write_lines,
)
from rlike_choice.mlogit.design import Specification
from rlike_choice.mlogit.fitting import Ending
from rlike_choice.newton import covariance

_DIGITS = 'digits = max(3, getOption("digits") - 2), width = getOption("width")'
_ENDINGS = {
    Ending.FLAT: "gradient close to zero",
    Ending.NO_GAIN: "successive function values within tolerance limits",
    Ending.TOO_MANY_STEPS: "iteration limit exceeded",
}


@builtin("vcov.mlogit(object, ...)")
def vcov(object_: List) -> Double:
    """The covariances of the coefficients."""
    hessian = object_.field("hessian", Double)
    return Double(covariance(-hessian.array).ravel(), hessian.attrs)


@builtin("logLik.mlogit(object, ...)")
def log_lik(object_: List) -> Double:
    """The log-likelihood."""
    return object_.field("logLik", Double)


@builtin("nobs.mlogit(object, ...)")
def nobs(object_: List) -> int:
    """The number of choices."""
    return len(object_.field("fitted.values", Double))


@builtin("df.residual.mlogit(object, ...)")
def df_residual(object_: List) -> int:
    """The choices less the coefficients."""
    return nobs(object_) - len(object_.field("coefficients", Double))


@builtin("coef.summary.mlogit(object, ...)")
def coef_summary(object_: List) -> Double:
    """The table of coefficients."""
    return object_.field("CoefTable", Double)


def tests_of(model: List) -> Double:
    estimates = model.field("coefficients", Double)
    table = wald_table(estimates.names or [], estimates.data, vcov(model).array.diagonal())
    # R's are 2 * (1 - pnorm(|z|)), whose rounding shows in p-values near 1e-15.
    p_values = 2 * (1 - (1 - table.array[:, 3] / 2))
    return Double(np.append(table.array[:, :3].T, p_values), table.attrs)


def null_log_likelihood(model: List) -> float:
    """Of predicting each alternative's share of the sample for everybody."""
    counts = model.field("freq", Integer).data
    counts = counts[counts > 0]
    return float(counts @ np.log(counts / counts.sum()))


@builtin("summary.mlogit(object, ...)")
def summary(object_: List) -> List:
    """Tests of the coefficients, and McFadden's R-squared if the model has constants."""
    parts: dict[str, Value] = {"CoefTable": tests_of(object_)}
    if Specification.of_model(object_).has_constants:
        fit, null = log_lik(object_), null_log_likelihood(object_)
        statistic = 2 * (number(fit) - null)
        df = row_count(parts["CoefTable"]) - len(object_.field("freq", Integer)) + 1
        parts["lratio"] = htest(
            statistic={"chisq": statistic},
            parameter={"df": df},
            p_value=chi_square_p(statistic, df),
            method="likelihood ratio test",
            data_name=_data_name(object_),
        )
        parts["mfR2"] = Double(1 - fit.data / null, fit.attrs)
    return object_.updated(parts).with_class("summary.mlogit", "mlogit")


def _data_name(model: List) -> str:
    return deparse_line(call_of(model).argument("data") or NULL)


@builtin(f"print.mlogit(x, {_DIGITS}, ...)")
def print_mlogit(x: List, digits: int, width: int) -> Invisible:
    """Show the call and the coefficients."""
    estimates = x.field("coefficients", Double)
    texts = Character(format_numbers(estimates.data, digits)).with_names(estimates.names)
    body = value_lines(texts, Style(quote=False, gap=2, width=width))
    write_lines(["", "Call:", "".join(deparse(call_of(x))), "", "Coefficients:", *body, ""])
    return Invisible(x)


@builtin(f"print.summary.mlogit(x, {_DIGITS}, ...)", ignore=["width"])
def print_summary(x: List, digits: int) -> Invisible:
    """Show the summary of a conditional logit."""
    write_lines(["", "Call:", *deparse(call_of(x)), ""])
    write("Frequencies of alternatives:")
    call("print", call("prop.table", x.field("freq", Integer)), digits=digits)
    table = x.field("CoefTable", Double)
    rows, headings = ((table.axis_labels(axis) or NULL).tolist() for axis in (0, 1))
    lines = ["", *_progress_lines(x.field("est.stat", List)), "", "Coefficients :"]
    lines += [*coefficient_lines(table.array, rows, headings, digits), ""]
    lines.append(f"Log-Likelihood: {significant(number(x.get('logLik')), digits)}")
    if isinstance(test := x.get("lratio"), List):
        statistic = significant(number(test.get("statistic")), digits)
        p_value = format_pval(number(test.get("p.value")), digits)
        lines.append(f"McFadden R^2:  {significant(number(x.get('mfR2')), digits)} ")
        lines.append(f"Likelihood ratio test : chisq = {statistic} (p.value = {p_value})")
    write_lines(lines)
    return Invisible(x)


def _progress_lines(progress: List) -> list[str]:
    steps, code, elapsed = (int(number(progress.get(n))) for n in ("nb.iter", "code", "elaps.time"))
    return [
        "nr method",
        f"{steps} iterations, {elapsed // 3600}h:{elapsed // 60 % 60}m:{elapsed % 60}s ",
        f"g'(-H)^-1g = {number(progress.get('eps')):5.3G} ",
        f"{_ENDINGS[Ending(code)]} ",
    ]


@builtin("hmftest(x, z, ...)")
def hmftest(x: List, z: List) -> List:
    """Hausman and McFadden's test that dropping alternatives leaves the others' odds alone.

    `z` is the model `x` fitted again with `alt.subset`.

    Example:
        set.seed(1)
        trips <- data.frame(cost.bus = runif(99), cost.car = runif(99), cost.rail = runif(99))
        trips$mode <- c("bus", "car", "rail")[max.col(runif(297) - trips)]
        long <- dfidx(trips, shape = "wide", choice = "mode", varying = 1:3)
        head(idx(long), 3)
        full <- mlogit(mode ~ cost, long)
        effects(full, covariate = "cost")
        hmftest(full, mlogit(mode ~ cost, long, alt.subset = c("bus", "car")))
    """
    full, part = (model.field("coefficients", Double) for model in (x, z))
    shared = chosen_positions(full.names or [], part.names_vector)
    gap = part.data - full.data[shared]
    spread = vcov(z).array - vcov(x).array[np.ix_(shared, shared)]
    statistic = float(gap @ np.linalg.pinv(spread) @ gap)
    return htest(
        statistic={"chisq": statistic},
        parameter={"df": len(gap)},
        p_value=chi_square_p(max(statistic, 0), len(gap)),
        method="Hausman-McFadden test",
        data_name=_data_name(x),
        alternative="IIA is rejected",
    )


@builtin("tidy.mlogit(x, conf.int = FALSE, conf.level = 0.95, ...)", package="broom")
def tidy(x: List, conf_int: bool, conf_level: float) -> List:
    """A row for each coefficient."""
    return broom_table(wald_columns(tests_of(x), conf_level if conf_int else None))


@builtin("glance.mlogit(x, ...)", package="broom")
def glance(x: List) -> List:
    """The fit in one row. `rho2` is McFadden's R-squared, and `rho20` that against equal shares."""
    fit = number(log_lik(x))
    equal = -nobs(x) * float(np.log(len(x.field("freq", Integer))))
    figures = {"logLik": fit, "rho2": 1 - fit / null_log_likelihood(x), "rho20": 1 - fit / equal}
    criteria = {name: call(name, x) for name in ("AIC", "BIC", "nobs")}
    return broom_table({name: box(value) for name, value in figures.items()} | criteria)
