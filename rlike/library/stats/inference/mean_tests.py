"""Tests of means and variances that assume normal data."""

from __future__ import annotations

import numpy as np

from rlike.library.base.numbers.reductions import precise_mean
from rlike.library.stats import special
from rlike.library.stats.inference.arguments import (
    complete_pairs,
    grouped,
    note_ignored,
    observations,
    several_groups,
    supplied,
)
from rlike.library.stats.inference.formula_methods import (
    FORMULA_ARGUMENTS,
    formula_columns,
    two_sample_test,
)
from rlike.library.stats.inference.htest import (
    ALTERNATIVE,
    Alternative,
    htest,
    interval,
    sided,
    tail_areas,
)
from rlike.library.stats.probability.continuous import Fisher, Student
from rlike.library.stats.probability.distributions import quantile
from rlike.library.stats.records import amended, label
from rlike.library.stats.samples import numbers_of, variance
from rlike.runtime import LazyDots, builtin, call
from rlike.values import Array, Call, Double, List, Promise, RError, Value
from rlike.values.deparse import deparse_line


@builtin(
    f"t.test(x, y = NULL, {ALTERNATIVE}, mu = 0, paired = FALSE, var.equal = FALSE,"
    " conf.level = 0.95, ...)",
    generic=True,
)
def t_test(
    x: Promise,
    y: Promise | None,
    alternative: Alternative,
    mu: float,
    paired: bool,
    var_equal: bool,
    conf_level: float,
    dots: LazyDots,
) -> Value:
    """Student's t test of one mean, of paired differences, or of two means (Welch's by default).

    Example:
        t.test(len ~ supp, data = ToothGrowth)
    """
    note_ignored(dots)
    y = supplied(y)
    if np.isnan(mu):
        raise RError("'mu' must be a single number")
    method, target, samples = _t_design(x, y, paired, var_equal)
    means = {name: precise_mean(sample) for name, sample in samples.items()}
    first, *second = means.values()
    error, df = standard_error(list(samples.values()), var_equal)
    if error < 10 * np.finfo(float).eps * max(map(abs, means.values())):
        raise RError("data are essentially constant")
    t = np.divide(first - sum(second) - mu, error)
    areas = np.array(tail_areas(alternative, conf_level))
    below, above = quantile(Student(df), areas, lower=False, log=False)
    return htest(
        statistic={"t": t},
        parameter={"df": float(df)},
        p_value=t_p_value(t, df, alternative),
        conf_int=interval(mu + (t - below) * error, mu + (t + above) * error, conf_level),
        estimate=means,
        null_value={target: mu},
        stderr=error,
        alternative=alternative,
        method=f"{method} t-test",
        data_name=label(x, y),
    )


def _t_design(
    x: Promise, y: Promise | None, paired: bool, pooled: bool
) -> tuple[str, str, dict[str, Array]]:
    """The kind of t test, what it estimates, and its samples by the names of their means."""
    if y is None:
        if paired:
            raise RError("'y' is missing for paired test")
        return "One Sample", "mean", {"mean of x": observations(x.value())}
    if paired:
        differences = paired_differences(x, y, "not all arguments have the same length")
        return "Paired", "mean difference", {"mean difference": differences}
    samples = {"mean of x": observations(x.value()), "mean of y": observations(y.value(), "y")}
    return f"{'' if pooled else 'Welch'} Two Sample", "difference in means", samples


def paired_differences(x: Promise, y: Promise, complaint: str) -> Array:
    first = numbers_of(x.value(), "'x' must be numeric")
    second = numbers_of(y.value(), "'y' must be numeric")
    return np.subtract(*complete_pairs(first, second, complaint))


def t_p_value(t: float, df: float | Array, alternative: str) -> float:
    return sided(alternative, special.stdtr(df, t), special.stdtr(df, -t))


def standard_error(samples: list[Array], pooled: bool) -> tuple[float, Array]:
    """Of one mean or of the difference of two, with its degrees of freedom."""
    pooled = pooled and len(samples) == 2
    for name, sample in zip("xy", samples, strict=False):
        if len(sample) < 2 - pooled:
            raise RError(f"not enough '{name}' observations")
    n = np.array([len(sample) for sample in samples], float)
    variances = np.array([variance(sample) if len(sample) > 1 else 0 for sample in samples])
    df = (n - 1).sum()
    if df < 1:
        raise RError("not enough observations")
    squares = ((n - 1) @ variances / df if pooled else variances) / n
    if len(samples) == 2 and not pooled:
        df = squares.sum() ** 2 / (squares**2 / (n - 1)).sum()
    return float(np.sqrt(squares.sum())), df


@builtin("t.test.formula" + FORMULA_ARGUMENTS)
def t_test_formula(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    dots: LazyDots,
) -> Value:
    """The t test, for outcome ~ group."""
    columns = formula_columns(formula, data, subset, na_action)
    result, levels = two_sample_test("t.test", columns, dots)
    if not levels:
        return result
    target = "difference in means between group {} and group {}".format(*levels)
    return amended(
        result,
        estimate=result.field("estimate", Double).with_names(
            [f"mean in group {x}" for x in levels]
        ),
        null_value=result.field("null.value", Double).with_names([target]),
    )


@builtin(f"var.test(x, y, ratio = 1, {ALTERNATIVE}, conf.level = 0.95, ...)", generic=True)
def var_test(
    x: Promise, y: Promise, ratio: float, alternative: Alternative, conf_level: float
) -> Value:
    """The F test that two normal samples have the same variance."""
    (top, m), (bottom, n) = _spread(x.value(), "x"), _spread(y.value(), "y")
    law, estimate = Fisher(np.array(m), np.array(n)), np.divide(top, bottom)
    below, above = map(np.array, tail_areas(alternative, conf_level))
    f = estimate / ratio
    return htest(
        statistic={"F": f},
        parameter={"num df": m, "denom df": n},
        p_value=sided(alternative, law.tail(f, True), law.tail(f, False)),
        conf_int=interval(
            estimate / quantile(law, below, lower=False, log=False),
            estimate / quantile(law, above, lower=True, log=False),
            conf_level,
        ),
        estimate={"ratio of variances": estimate},
        null_value={"ratio of variances": ratio},
        alternative=alternative,
        method="F test to compare two variances",
        data_name=label(x, y),
    )


def _spread(x: Value, name: str) -> tuple[float, int]:
    """The variance of a sample or of a linear model's errors, and its degrees of freedom."""
    if isinstance(x, List) and x.inherits("lm"):
        residuals = x.field("residuals", Double).data
        df = int(observations(x.field("df.residual", Value))[0])
        return float(residuals @ residuals) / df, df
    data = observations(x, name)
    data = data[np.isfinite(data)]
    if len(data) < 2:
        raise RError(f"not enough '{name}' observations")
    return variance(data), len(data) - 1


@builtin("bartlett.test(x, g, ...)", generic=True)
def bartlett_test(x: Promise, g: Promise | None) -> Value:
    """Bartlett's test that several normal samples have the same variance."""
    groups, data_name = several_groups(x, g)
    df, k = groups.sizes - 1, len(groups.samples)
    if not df.all():
        raise RError("there must be at least 2 observations in each group")
    variances = np.array(list(map(variance, groups.samples)))
    spread = df.sum() * np.log(df @ variances / df.sum()) - df @ np.log(variances)
    statistic = spread / (1 + ((1 / df).sum() - 1 / df.sum()) / (3 * (k - 1)))
    return htest(
        statistic={"Bartlett's K-squared": statistic},
        parameter={"df": k - 1.0},
        p_value=special.chdtrc(k - 1, max(statistic, 0)),
        data_name=data_name,
        method="Bartlett test of homogeneity of variances",
    )


@builtin("oneway.test(formula, data, subset, na.action, var.equal = FALSE)")
def oneway_test(
    formula: Call,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    var_equal: bool,
) -> Value:
    """The test that several groups have the same mean; by default Welch's, for unequal spreads."""
    columns = formula_columns(formula, data, subset, na_action)
    if len(formula) != 3 or len(columns) < 2:
        raise RError("'formula' missing or incorrect", hint="Write it as outcome ~ group.")
    outcome, *factors = columns.values()
    groups = grouped(outcome, call("interaction", *factors))
    n, k = groups.sizes, len(groups.samples)
    if k < 2:
        raise RError("not enough groups")
    if (n < 2).any():
        raise RError("not enough observations")
    means = np.array(list(map(precise_mean, groups.samples)))
    variances = np.array(list(map(variance, groups.samples)))
    df = n.sum() - k
    weights = n / ((n - 1) @ variances / df if var_equal else variances)
    f = weights @ (means - weights @ means / weights.sum()) ** 2 / (k - 1)
    if not var_equal:
        imbalance = ((1 - weights / weights.sum()) ** 2 / (n - 1)).sum() / (k * k - 1)
        f, df = f / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
    return htest(
        statistic={"F": f},
        parameter={"num df": k - 1.0, "denom df": df},
        p_value=special.fdtrc(k - 1, df, f),
        method="One-way analysis of means"
        + ("" if var_equal else " (not assuming equal variances)"),
        data_name=" and ".join(map(deparse_line, formula.args)),
    )
