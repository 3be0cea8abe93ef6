"""Which panel model? Tests for effects, and for whether they may be taken as random."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Call,
    Character,
    Double,
    LazyDots,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    as_formula,
    as_list,
    builtin,
    call,
    chi_square_p,
    deparse_line,
    f_p_value,
    htest,
    make_frame,
    normal_cdf,
    number,
    positions_by_group,
)
from rlike_panel.components import regress
from rlike_panel.panels import Effect, Grouping
from rlike_panel.problem import (
    Estimator,
    Problem,
    as_model,
    coefficient_names,
    effect_of,
    estimator_of,
    regression_of,
)
from rlike_panel.summaries import covariance_of, deviance, formula_text

LagrangeTest = Literal["honda", "bp", "ghm", "kw"]

_LAGRANGE = 'effect = c("individual", "time", "twoways"), type = c("honda", "bp", "ghm", "kw")'
_AUTHORS = {
    "honda": "Honda",
    "bp": "Breusch-Pagan",
    "ghm": "Gourieroux, Holly and Monfort",
    "kw": "King and Wu",
}


def _pair(x: Promise, other: Value | None, rival: Estimator, dots: LazyDots) -> tuple[List, List]:
    """Two models as given, or else the within model and its rival, from a formula and data."""
    if not isinstance(x.value(), Call):
        return as_model(x.value()), as_list(other or NULL)
    data = [] if other is None else [other]
    within, second = (call("plm", x, *data, dots, model=name) for name in ("within", rival))
    return as_list(within), as_list(second)


@builtin("pFtest(x, z, ...)")
def pftest(x: Promise, z: Value | None, dots: LazyDots) -> List:
    """The F test of fixed effects: a within model `x` against a pooled one `z`.

    A small p-value says that the individuals differ, so pooling them is wrong.

    Example:
        pFtest(inv ~ value + capital, data = Grunfeld)
    """
    within, pooled = _pair(x, z, "pooling", dots)
    if estimator_of(within) != "within":
        hint = "Give the within model first: pFtest(within, pooled)."
        raise RError("the two arguments should be a 'within' and a 'pooling' model", hint=hint)
    df2 = int(number(within.get("df.residual")))
    df1 = int(number(pooled.get("df.residual"))) - df2
    with np.errstate(all="ignore"):
        statistic = float(
            np.divide(deviance(pooled) - deviance(within), deviance(within) * df1) * df2
        )
    return htest(
        statistic={"F": statistic},
        p_value=f_p_value(statistic, df1, df2),
        method=f"F test for {effect_of(within)} effects",
        parameter={"df1": df1, "df2": df2},
        data_name=formula_text(within),
        alternative="significant effects",
    )


@builtin('pooltest(x, data, model = "within", ...)')
def pooltest(x: Promise, data: Value, model: Literal["within", "pooling"], dots: LazyDots) -> List:
    """Chow's test of whether every individual has the same coefficients.

    Example:
        pooltest(inv ~ value + capital, data = Grunfeld, model = "within")
    """
    if not isinstance(x.value(), Call):
        raise Unsupported("rlike's pooltest() takes a formula and data, not fitted models")
    within, pooled = _pair(x, data, "pooling", dots)
    if effect_of(within) != "individual":
        raise Unsupported("rlike's pooltest() compares individuals, not periods")
    common = within if model == "within" else pooled
    problem = Problem.of_model(pooled)
    individuals = problem.panel.individual
    fits = [
        regress(problem.table[rows])
        for rows in positions_by_group(individuals.codes, individuals.size)
    ]
    squares = sum(float(left @ left) for _, left in fits)
    df2 = problem.panel.size - sum(solution.rank for solution, _ in fits)
    df1 = int(number(common.get("df.residual"))) - df2
    if min(df1, df2) < 1:
        raise RError("insufficient number of observations for at least one individual")
    statistic = (deviance(common) - squares) / df1 / (squares / df2)
    return htest(
        statistic={"F": statistic},
        parameter={"df1": df1, "df2": df2},
        p_value=f_p_value(statistic, df1, df2),
        data_name=deparse_line(x.expr),
        alternative="unstability",
        method="F statistic",
    )


@builtin('phtest(x, x2, ..., method = c("chisq", "aux"), vcov = NULL)')
def phtest(
    x: Promise,
    x2: Value | None,
    dots: LazyDots,
    method: Literal["chisq", "aux"],
    vcov: Promise | None,
) -> List:
    """Hausman's test, of a within model against a random-effects one.

    A small p-value says that the effects are correlated with the predictors: keep fixed effects.
    `method = "aux"` tests by a regression, which `vcov = vcovHC` makes robust.

    Example:
        phtest(inv ~ value + capital, data = Grunfeld)
    """
    first, second = _pair(x, x2, "random", dots)
    names = [coefficient_names(as_model(model)) for model in (first, second)]
    shared = [name for name in names[0] if name in names[1] and name != INTERCEPT]
    if not shared:
        raise RError("no common coefficients in models")
    robust = None if vcov is None or vcov.value() is NULL else vcov
    if method == "aux":
        gaps, covariance = _auxiliary(first, second, shared, robust.value() if robust else None)
        title = "Regression-based Hausman test"
        title += f", vcov: {deparse_line(robust.expr)}" if robust else ""
    else:
        if robust:
            raise RError("'vcov' needs method = \"aux\"")
        (b1, v1), (b2, v2) = _estimates(first, shared), _estimates(second, shared)
        gaps, covariance, title = b1 - b2, v1 - v2, "Hausman Test"
    try:
        statistic = abs(float(gaps @ np.linalg.solve(covariance, gaps)))
    except np.linalg.LinAlgError:
        hint = "The two models give the same estimates. Compare a within and a random model."
        raise RError("system is exactly singular", hint=hint) from None
    return htest(
        statistic={"chisq": statistic},
        p_value=chi_square_p(statistic, len(shared)),
        parameter={"df": len(shared)},
        method=title,
        data_name=formula_text(first),
        alternative="one model is inconsistent",
    )


def _auxiliary(
    within: List, random: List, names: list[str], vcov: Value | None
) -> tuple[Array, Array]:
    """What the demeaned predictors add to the random-effects regression (Wooldridge, 2010)."""
    if (estimator_of(within), estimator_of(random)) != ("within", "random"):
        raise RError('method = "aux" needs a within model, and then a random-effects one')
    x, y = regression_of(random)
    added = {
        f"w{j}": Double(w) for j, w in enumerate(Problem.of_model(within).regression(names)[0].T)
    }
    columns = {"y": Double(y), **{f"x{j}": Double(each) for j, each in enumerate(x.T)}, **added}
    formula = as_formula(Character([f"y ~ 0 + {' + '.join(list(columns)[1:])}"]))
    data = make_frame({**dict(random.field("index", List).items()), **columns})
    pooled = as_list(call("plm", formula, data, model="pooling"))
    return _estimates(pooled.updated({"vcov": covariance_of(pooled, vcov)}), list(added))


def _estimates(model: List, names: list[str]) -> tuple[Array, Array]:
    coefficients = model.field("coefficients", Double)
    chosen = [(coefficients.names or []).index(name) for name in names]
    return coefficients.data[chosen], model.field("vcov", Double).array[np.ix_(chosen, chosen)]


@builtin(f"plmtest.formula(x, data, ..., {_LAGRANGE})")
def plmtest_formula(
    x: Promise, data: Value, dots: LazyDots, effect: Effect, type_: LagrangeTest
) -> List:
    """Fit the pooled model, and test it for random effects."""
    return plmtest(call("plm", x, data, dots, model="pooling"), effect, type_)


@builtin(f"plmtest(x, {_LAGRANGE}, ...)", generic=True)
def plmtest(x: Value, effect: Effect, type_: LagrangeTest) -> List:
    """Lagrange multiplier tests of random effects, from the residuals of the pooled model.

    `type = "bp"` is Breusch and Pagan's. A small p-value says that there are effects.

    Example:
        plmtest(plm(inv ~ value + capital, Grunfeld, model = "pooling"), type = "bp")
    """
    model = as_model(x)
    if type_ == "ghm" and effect != "twoways":
        raise RError('test of type "ghm" is only available for effect = "twoways"')
    problem = Problem.of_model(model)
    _, residuals = regress(problem.table)
    scores, pairs = np.transpose([_score(residuals, g) for g in problem.panel.groupings(effect)])
    subject = {"individual": "", "time": "time effects ", "twoways": "two-ways effects "}[effect]
    return htest(
        **_combined(scores, pairs, type_),
        method=f"Lagrange Multiplier Test - {subject}({_AUTHORS[type_]})",
        data_name=formula_text(model),
        alternative="significant effects",
    )


def _score(residuals: Array, grouping: Grouping) -> tuple[float, float]:
    """Honda's statistic in Baltagi and Li's form, and the pairs of rows that share a group."""
    pairs = float(grouping.sizes @ (grouping.sizes - 1))
    with np.errstate(all="ignore"):
        excess = (grouping.sums(residuals[:, None]) ** 2).sum() / (residuals @ residuals) - 1
        return float(len(residuals) * excess / np.sqrt(2 * pairs)), pairs


def _combined(scores: Array, pairs: Array, test: LagrangeTest) -> dict[str, object]:
    if test == "bp":
        total = float(scores @ scores)
        p_value = chi_square_p(total, len(scores))
        return {"statistic": {"chisq": total}, "p_value": p_value, "parameter": {"df": len(scores)}}
    if test == "ghm":
        total = float((scores.clip(min=0) ** 2).sum())
        mixed = (total == 0) / 4 + chi_square_p(total, 1) / 2 + chi_square_p(total, 2) / 4
        mixture = {"df0": 0.0, "df1": 1.0, "df2": 2.0, "w0": 0.25, "w1": 0.5, "w2": 0.25}
        return {"statistic": {"chibarsq": total}, "p_value": float(mixed), "parameter": mixture}
    weights = pairs if test == "kw" else np.ones(len(scores))
    normal = float(np.sqrt(weights / weights.sum()) @ scores)
    return {"statistic": {"normal": normal}, "p_value": normal_cdf(np.array([-normal]))}
